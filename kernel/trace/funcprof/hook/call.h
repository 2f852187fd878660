/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The calls on a task's shadow stack, whose return addresses funcprof has displaced.
 * Contexts as in hook.h.
 *
 * The stack is apart from fgraph's, but most calls return through fgraph's trampoline,
 * return_to_handler. A call's *mark* tells how the two stacks interleave: it is one more
 * than the top of fgraph's stack when the call was pushed.
 */
#ifndef _FUNCPROF_CALL_H
#define _FUNCPROF_CALL_H

#include <linux/ftrace.h>
#include <linux/rethook.h>
#include <linux/sched.h>

#include <asm/sections.h>

#ifdef CONFIG_FUNCPROF_TIME

/**
 * struct funcprof_call - a place on a shadow stack
 * @ret: the displaced return address
 * @retp: what unwinders find the call by, as in struct ftrace_ret_stack
 * @kind: which short entry pushed it, as in fused_frame.h; or that @argument is set
 * @mark: see above. It is 0 in a call that returns through funcprof_return, in a
 *	place that is free, and in the first place, which is never used.
 * @frame: its accounting
 * @argument: one of its arguments, for collectors/by_arg/
 *
 * On 64-bit machines, all that the short entry and return touch is in one cache line.
 */
struct funcprof_call {
	unsigned long		ret;
	unsigned long		*retp;
	u32			kind;
	u32			mark;
	struct funcprof_frame	frame;
#ifdef CONFIG_FUNCPROF_BY_ARG
	unsigned long		argument;
#endif
} __aligned(8 * sizeof(long));

/* The kind of a call on the shared path that holds its @n'th argument, from 1. */
#define FUNCPROF_CALL_ARGUMENT(n)	((n) << 4)

#define to_call(ptr)	container_of_const(ptr, struct funcprof_call, frame)

/* funcprof_64.S: the fused path's return trampoline. */
void funcprof_return(void);

static __always_inline unsigned long funcprof_graph_handler(void)
{
	return (unsigned long)dereference_kernel_function_descriptor(return_to_handler);
}

/* Whether @ret is no real return address, but a trampoline's. */
static __always_inline bool funcprof_is_handler(unsigned long ret)
{
	return (IS_ENABLED(CONFIG_FUNCPROF_TRAMPOLINES) && ret == (unsigned long)funcprof_return) ||
	       ret == funcprof_graph_handler();
}

/* Whether @ret is a kretprobe's trampoline, on an architecture that can tell. */
static __always_inline bool funcprof_is_probe_handler(unsigned long ret)
{
	return IS_ENABLED(CONFIG_RETHOOK) && is_rethook_trampoline(ret);
}

/* unwind.c; interrupts may be on. */
unsigned long funcprof_first_return(unsigned long ret, unsigned long *retp);
unsigned long funcprof_displaced_caller(void);

/* @ret, which the current task's open @frame returns to, as it was before anyone displaced it. */
static __always_inline unsigned long funcprof_real_return(const struct funcprof_frame *frame,
							  unsigned long ret)
{
	if (likely(!funcprof_is_handler(ret) && !funcprof_is_probe_handler(ret)))
		return ret;
	return funcprof_first_return(ret, to_call(frame)->retp);
}

/* The mark for a call that @task pushes now. */
static __always_inline u32 funcprof_mark(const struct task_struct *task)
{
	return task->curr_ret_stack + 1;
}

/* Whether the call that has reached return_to_handler is funcprof's. Interrupts may be on. */
static __always_inline bool funcprof_call_returns(const struct task_struct *task)
{
	/* Pairs with the release in give_stack(). */
	const struct funcprof_call *next = READ_ONCE(task->funcprof.stack.next);

	return next && next[-1].mark == funcprof_mark(task);
}

/* Whether the current task's top call is the one that fgraph has found to return to @ret. */
static __always_inline bool funcprof_call_follows(unsigned long ret)
{
	return funcprof_graph_handler() == ret && funcprof_call_returns(current);
}

static __always_inline struct funcprof_call *funcprof_top_call(const struct task_struct *task)
{
	return task->funcprof.stack.next - 1;
}

/* An architecture pauses a task's graph tracing around calls that do not return normally. */
static __always_inline bool funcprof_may_push(const struct task_struct *task)
{
	/* Only the task itself pauses, so a plain read will do. */
	return likely(task->funcprof.stack.next < task->funcprof.stack.end) &&
	       likely(!task->tracing_graph_pause.counter);
}

/* With @marked, the call is to return through return_to_handler. */
static __always_inline struct funcprof_call *funcprof_push(struct task_struct *task,
							   unsigned long ret, unsigned long *retp,
							   u32 kind, bool marked)
{
	struct funcprof_call *call = task->funcprof.stack.next++;

	/* Until it is claimed, an NMI may use the place. */
	barrier();
	call->ret = ret;
	call->retp = retp;
	call->kind = kind;
	if (marked)
		call->mark = funcprof_mark(task);
	/* An unwinder needs all that once the return address is displaced. */
	barrier();
	return call;
}

/* Free the place of @call, the top one. Its return address must have been read. */
static __always_inline void funcprof_pop(struct task_struct *task, struct funcprof_call *call,
					 bool marked)
{
	if (marked)
		call->mark = 0;
	barrier();
	task->funcprof.stack.next = call;
}

#endif /* CONFIG_FUNCPROF_TIME */

#endif /* _FUNCPROF_CALL_H */
