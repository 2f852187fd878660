/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The fused path's frames on fgraph's shadow stack. Interrupts are off.
 */
#ifndef _FUNCPROF_FUSED_FRAME_H
#define _FUNCPROF_FUSED_FRAME_H

#include "fgraph.h"
#include "frame.h"
#include "fused.h"

/* A fused frame, as it lies on the shadow stack, whose slots are only words. */
struct fused_frame {
	struct ftrace_ret_stack	ret_stack;
	unsigned long		word;
} __packed __aligned(sizeof(long));

static_assert(sizeof(struct fused_frame) == FUNCPROF_FRAME_WORDS * sizeof(long));

static __always_inline bool has_room(const struct task_struct *task)
{
	return (unsigned int)task->curr_ret_stack < funcprof_stack_limit(task->ret_stack);
}

static __always_inline struct fused_frame *stack_end(const struct task_struct *task)
{
	return (struct fused_frame *)&task->ret_stack[(unsigned int)task->curr_ret_stack];
}

static __always_inline struct fused_frame *push(struct task_struct *task, unsigned long *retp,
						unsigned long word)
{
	struct fused_frame *top = stack_end(task);

	/*
	 * An NMI that unwinds needs the word as soon as the frame is claimed. An
	 * NMI just before the claim may overwrite it, with one that is as good for
	 * unwinding but could be fgraph's: so write it on both sides.
	 */
	top->word = word;
	barrier();
	task->curr_ret_stack += FUNCPROF_FRAME_WORDS;
	barrier();
	top->word = word;
	top->ret_stack.ret = *retp;
	top->ret_stack.retp = funcprof_entry_key(retp);
	barrier();
	*retp = (unsigned long)return_to_handler;
	return top;
}

static __always_inline void pop(struct task_struct *task, struct fused_frame *top,
				unsigned long *retp)
{
	*retp = top->ret_stack.ret;
	/* From here an NMI may reuse the frame. */
	barrier();
	task->curr_ret_stack -= FUNCPROF_FRAME_WORDS;
}

static __always_inline bool may_push(const struct task_struct *task)
{
	/* Only the task itself pauses, so a plain read will do. */
	return likely(has_room(task)) && likely(!task->tracing_graph_pause.counter);
}

/* With @local, the clock is not the native one. */
static __always_inline void enter_short(struct task_struct *task, struct fused_frame *top,
					struct funcprof_record *record, bool local)
{
	funcprof_frame_link(&task->funcprof, &top->ret_stack.funcprof, record);
	top->ret_stack.funcprof.start = local ? local_clock_noinstr() :
						funcprof_clock_native(&funcprof_run.clock);
}

#endif /* _FUNCPROF_FUSED_FRAME_H */
