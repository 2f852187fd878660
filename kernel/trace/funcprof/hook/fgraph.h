/* SPDX-License-Identifier: GPL-2.0 */
/*
 * What fgraph.c, ftrace.c and funcprof know of each other.
 */
#ifndef _FUNCPROF_FGRAPH_H
#define _FUNCPROF_FGRAPH_H

#include <linux/ftrace.h>
#include <linux/funcprof.h>

#include "../compat/linux.h"

struct trace_array;
struct tracer;

#ifdef CONFIG_FUNCPROF
/* kernel.ftrace_enabled is being set to 0. */
void funcprof_ftrace_disabled(void);

/* Whether @ops is funcprof's, and so needs none of the arguments that old trampolines lack. */
bool funcprof_owns_ops(const struct ftrace_ops *ops);
#else
static inline void funcprof_ftrace_disabled(void) { }

static inline bool funcprof_owns_ops(const struct ftrace_ops *ops)
{
	return false;
}
#endif

/* unwind.c */
unsigned long funcprof_graph_top_return(struct task_struct *task);

#ifdef CONFIG_FUNCPROF_TIME

/* What an architecture's return_to_handler passes on. */
#ifdef CONFIG_HAVE_FUNCTION_GRAPH_FREGS
#define FUNCPROF_RETURN_ARG	struct ftrace_regs *
#else
#define FUNCPROF_RETURN_ARG	unsigned long
#endif

/*
 * fgraph's ftrace_return_to_handler() and ftrace_graph_ret_addr(); compat/ has its entry.
 * funcprof has the functions of those names, and passes on what is not its own.
 */
unsigned long fgraph_return(FUNCPROF_RETURN_ARG arg);
unsigned long fgraph_ret_addr(struct task_struct *task, int *idx, unsigned long ret,
			      unsigned long *retp);

/* stacks.c: @task has been copied from its parent, or is being freed. */
void funcprof_stack_fork(struct task_struct *task);
void funcprof_stack_exit(struct task_struct *task);

/* timed.c */
int funcprof_graph_caller_command(int command);

/* options.c */
void funcprof_graph_set_flag(struct trace_array *tr, u32 bit, bool set);
u32 funcprof_tracer_flags(struct trace_array *tr, const struct tracer *tracer, u32 flags);

/* On while a run times calls. */
DECLARE_STATIC_KEY_FALSE(funcprof_graph_key);

void __funcprof_list_begin(void);
void __funcprof_list_end(void);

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

#else

static inline void funcprof_stack_fork(struct task_struct *task) { }
static inline void funcprof_stack_exit(struct task_struct *task) { }
static inline void funcprof_list_begin(void) { }
static inline void funcprof_list_end(void) { }
static inline void funcprof_graph_set_flag(struct trace_array *tr, u32 bit, bool set) { }

static inline int funcprof_graph_caller_command(int command)
{
	return command;
}

static inline u32 funcprof_tracer_flags(struct trace_array *tr, const struct tracer *tracer,
					u32 flags)
{
	return flags;
}

#endif

#endif /* _FUNCPROF_FGRAPH_H */
