/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Watchers: what looks at single timed calls, in time and paths mode. Contexts as in hook.h;
 * no watcher is called in an NMI.
 *
 * While there is one, a CPU's short_limit is 0, so the short return leaves each call to
 * return_watched(). That adds a plain call to its trail, and leaves the rest to the full return.
 * Arguments are seen only on the shared path. A watcher sends the functions whose arguments it
 * wants there, by hooking them with an ftrace_ops that does nothing.
 */
#ifndef _FUNCPROF_WATCH_H
#define _FUNCPROF_WATCH_H

#include "hook/call.h"
#include "hook/hook.h"

enum funcprof_watcher {
	FUNCPROF_WATCH_TRAILS	= BIT(0),	/* trail.c */
	FUNCPROF_WATCH_ERRORS	= BIT(1),	/* collectors/errors/ */
	FUNCPROF_WATCH_VALUES	= BIT(2),	/* collectors/by_arg/; it needs no lean frame */
};

/* As many as every architecture passes in registers. */
#define FUNCPROF_ARGUMENTS	6

/* Whether it has ftrace_regs_get_argument(). */
#define FUNCPROF_HAS_ARGUMENTS \
	(IS_ENABLED(CONFIG_DYNAMIC_FTRACE_WITH_ARGS) && IS_ENABLED(CONFIG_64BIT))

static __always_inline unsigned long funcprof_argument(struct ftrace_regs *fregs, unsigned int n)
{
#ifdef CONFIG_DYNAMIC_FTRACE_WITH_ARGS
	return ftrace_regs_get_argument(fregs, n);
#else
	return 0;
#endif
}

/* refresh.c; it may sleep. */
void funcprof_watch(enum funcprof_watcher watcher, bool on);

#ifdef CONFIG_FUNCPROF_TIME

/* watch.c: the top call has just been opened, on the shared path. */
void funcprof_watch_entry(struct funcprof_cpu *cpu, unsigned long ip, struct ftrace_regs *fregs);
/* @call took @total ticks. It has been unlinked, but not yet popped. */
void funcprof_watch_return(struct funcprof_cpu *cpu, struct funcprof_call *call, u64 total,
			   unsigned long value);

/* The collectors' parts of those two. Those of a return may call traceable code. */
void funcprof_errors_return(struct funcprof_call *call, u64 total, unsigned long value);
void funcprof_values_entry(struct funcprof_call *call, unsigned long ip, struct ftrace_regs *fregs);
void funcprof_values_return(struct funcprof_call *call, u64 total, unsigned long value);

#endif /* CONFIG_FUNCPROF_TIME */

#endif /* _FUNCPROF_WATCH_H */
