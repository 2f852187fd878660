/* SPDX-License-Identifier: GPL-2.0 */
/*
 * What fgraph.c, ftrace.c and funcprof know of each other.
 */
#ifndef _FUNCPROF_FGRAPH_H
#define _FUNCPROF_FGRAPH_H

#include <linux/ftrace.h>
#include <linux/funcprof.h>
#include <linux/sizes.h>

struct ftrace_ret_stack;

#ifdef CONFIG_FUNCPROF_TIME

/* The size of a task's shadow stack, in bytes. */
#define FUNCPROF_STACK_SIZE	MAX(SZ_16K, PAGE_SIZE)

/* A frame is a struct ftrace_ret_stack with one word on top that describes it. */
#define FUNCPROF_FRAME_WORDS	(sizeof(struct ftrace_ret_stack) / sizeof(long) + 1)

/*
 * That word in a frame of the fused path: "reserved, for no client". fgraph's
 * own frames look like this only while it is still pushing them.
 */
#define FUNCPROF_FUSED_WORD	(FUNCPROF_FRAME_WORDS - 1)

/* A frame fits below this offset. fgraph keeps a margin and 16 variables above. */
#define FUNCPROF_STACK_LIMIT	(FUNCPROF_STACK_SIZE / sizeof(long) - 16 - 2 * FUNCPROF_FRAME_WORDS)

DECLARE_STATIC_KEY_FALSE(funcprof_graph_key);

void funcprof_caller(void);
void __funcprof_list_begin(void);
void __funcprof_list_end(void);
void __funcprof_graph_begin(void);
void __funcprof_graph_entered(unsigned long ip);
void __funcprof_graph_returned(struct ftrace_ret_stack *ret_stack, struct ftrace_graph_ret *trace);
void funcprof_graph_sleep_time(bool enable);

/* Called before a new user's functions are hooked, and after an old one's are not. */
void funcprof_graph_users_changed(void);

/* These two bracket ftrace's walk through its list of callbacks. */
static __always_inline void funcprof_list_begin(void)
{
	if (static_branch_unlikely(&funcprof_graph_key))
		__funcprof_list_begin();
}

static __always_inline void funcprof_list_end(void)
{
	if (static_branch_unlikely(&funcprof_graph_key))
		__funcprof_list_end();
}

/* fgraph starts to dispatch an entry or a return. */
static __always_inline void funcprof_graph_begin(void)
{
	if (static_branch_unlikely(&funcprof_graph_key))
		__funcprof_graph_begin();
}

/* fgraph has finished with an entry, whether or not it pushed a frame. */
static __always_inline void funcprof_graph_entered(unsigned long ip)
{
	if (static_branch_unlikely(&funcprof_graph_key))
		__funcprof_graph_entered(ip);
}

/* It is about to pop @ret_stack. */
static __always_inline void funcprof_graph_returned(struct ftrace_ret_stack *ret_stack,
						    struct ftrace_graph_ret *trace)
{
	if (static_branch_unlikely(&funcprof_graph_key))
		__funcprof_graph_returned(ret_stack, trace);
}

#else

static inline void funcprof_list_begin(void) { }
static inline void funcprof_list_end(void) { }
static inline void funcprof_graph_begin(void) { }
static inline void funcprof_graph_entered(unsigned long ip) { }
static inline void funcprof_graph_returned(struct ftrace_ret_stack *ret_stack,
					   struct ftrace_graph_ret *trace) { }
static inline void funcprof_graph_sleep_time(bool enable) { }
static inline void funcprof_graph_users_changed(void) { }

#endif

#endif /* _FUNCPROF_FGRAPH_H */
