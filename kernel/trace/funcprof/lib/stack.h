/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Walking the current stack no further than is needed. Any context.
 */
#ifndef _FUNCPROF_STACK_H
#define _FUNCPROF_STACK_H

#include <linux/sched.h>
#include <linux/stacktrace.h>

#include "lib/lockdep.h"

/* A piece of kernel text. */
struct funcprof_text {
	unsigned long	start;
	unsigned long	size;
};

static inline bool funcprof_text_has(const struct funcprof_text *text, unsigned long address)
{
	return address - text->start < text->size;
}

/* Pass each return address to @take, from the innermost, until it returns false. */
static __always_inline void funcprof_walk_stack(bool (*take)(void *data, unsigned long address),
						void *data)
{
	guard(funcprof_lockdep)();

#ifdef CONFIG_ARCH_STACKWALK
	arch_stack_walk(take, data, current, NULL);
#else
	unsigned long all[32];
	unsigned int count = stack_trace_save(all, ARRAY_SIZE(all), 0), i = 0;

	while (i < count && take(data, all[i]))
		i++;
#endif
}

#endif /* _FUNCPROF_STACK_H */
