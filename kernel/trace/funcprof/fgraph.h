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
struct trace_array;
struct tracer;

#ifdef CONFIG_FUNCPROF
/* kernel.ftrace_enabled is being set to 0. */
void funcprof_ftrace_disabled(void);
#else
static inline void funcprof_ftrace_disabled(void) { }
#endif

#ifdef CONFIG_FUNCPROF_TIME

/* The size of a task's shadow stack, in bytes. */
#define FUNCPROF_STACK_SIZE	MAX(SZ_16K, PAGE_SIZE)

/* A 32-bit machine may have to do with less, so there the word below a stack gives its size. */
#define FUNCPROF_STACK_HEADER	(!IS_ENABLED(CONFIG_64BIT))

/* The words at the end of a stack, where fgraph keeps a variable for each user. */
#define FUNCPROF_STACK_VARS	16

static __always_inline size_t funcprof_stack_words(const unsigned long *stack)
{
	return FUNCPROF_STACK_HEADER ? stack[-1] : FUNCPROF_STACK_SIZE / sizeof(long);
}

/* A frame is a struct ftrace_ret_stack with one word on top that describes it. */
#define FUNCPROF_FRAME_WORDS	(sizeof(struct ftrace_ret_stack) / sizeof(long) + 1)

/*
 * That word in a frame of the fused path: "reserved, for no client". fgraph's
 * own frames look like this only while it is still pushing them.
 */
#define FUNCPROF_FUSED_WORD	(FUNCPROF_FRAME_WORDS - 1)

/* A frame fits below this offset. fgraph keeps a margin and its variables above. */
static __always_inline size_t funcprof_stack_limit(const unsigned long *stack)
{
	return funcprof_stack_words(stack) - FUNCPROF_STACK_VARS - 2 * FUNCPROF_FRAME_WORDS;
}

/* stacks.c */
unsigned long *funcprof_stack_alloc(struct task_struct *task);
void funcprof_stack_free(unsigned long *stack);
int funcprof_stacks_give(void);
size_t funcprof_stacks_bytes(void);

DECLARE_STATIC_KEY_FALSE(funcprof_graph_key);

void funcprof_caller(void);
void __funcprof_list_begin(void);
void __funcprof_list_end(void);
void __funcprof_graph_begin(void);
void __funcprof_graph_entered(unsigned long ip);
void __funcprof_graph_returned(struct ftrace_ret_stack *ret_stack, struct ftrace_graph_ret *trace);

/* options.c */
void funcprof_graph_set_flag(struct trace_array *tr, u32 bit, bool set);
u32 funcprof_tracer_flags(struct trace_array *tr, const struct tracer *tracer, u32 flags);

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
static inline void funcprof_graph_users_changed(void) { }
static inline void funcprof_graph_set_flag(struct trace_array *tr, u32 bit, bool set) { }

static inline u32 funcprof_tracer_flags(struct trace_array *tr, const struct tracer *tracer,
					u32 flags)
{
	return flags;
}

static inline int funcprof_stacks_give(void)
{
	return 0;
}

static inline size_t funcprof_stacks_bytes(void)
{
	return 0;
}

#endif

#endif /* _FUNCPROF_FGRAPH_H */
