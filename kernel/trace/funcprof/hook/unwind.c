// SPDX-License-Identifier: GPL-2.0
/*
 * Finding the real return addresses that funcprof and fgraph have displaced. Any context.
 *
 * One address can be displaced several times: by both of them, and again at each tail
 * call. Only the first to do so saved a real address, so the others are passed over.
 */
#include <linux/bitfield.h>

#include "hook/call.h"
#include "hook/fgraph.h"

/*
 * An unwinder keeps one int for us. It holds how far down each stack the search
 * has come, as one more than the index, so that 0 is the start.
 */
#define OURS	GENMASK(30, 16)
#define THEIRS	GENMASK(15, 0)

/* The next call for @retp with a real address, from the place @cursor down; or NULL. */
static const struct funcprof_call *find_ours(const struct funcprof_stack *stack,
					     unsigned int cursor, unsigned long *retp)
{
	/* Pairs with the release in give_stack(). */
	const struct funcprof_call *call = smp_load_acquire(&stack->next);

	if (!call)
		return NULL;
	if (cursor)
		call = &stack->base[cursor - 1];
	while (--call > stack->base) {
		if (call->retp == retp && !funcprof_is_handler(call->ret))
			return call;
	}
	return NULL;
}

/* The same on fgraph's stack: the address, or 0. *@offset moves down to its frame. */
static unsigned long find_theirs(struct task_struct *task, int *offset, unsigned long *retp)
{
	while (*offset > 0) {
		int above = *offset;
		unsigned long ret = fgraph_ret_addr(task, offset, funcprof_graph_handler(), retp);

		if (!funcprof_is_handler(ret))
			return ret;
		if (*offset >= above)
			break;
	}
	return 0;
}

/* fgraph.c describes the arguments. */
unsigned long ftrace_graph_ret_addr(struct task_struct *task, int *idx, unsigned long ret,
				    unsigned long *retp)
{
	const struct funcprof_stack *stack = &task->funcprof.stack;
	const struct funcprof_call *call;
	unsigned long theirs = 0;
	int offset;

	if (!funcprof_is_handler(ret) || !idx)
		return ret;

	call = find_ours(stack, FIELD_GET(OURS, *idx), retp);
	offset = FIELD_GET(THEIRS, *idx) ? FIELD_GET(THEIRS, *idx) - 1 : task->curr_ret_stack;
	if (!call || call->mark)
		theirs = find_theirs(task, &offset, retp);

	/* Where @retp is always NULL, both stacks have a match. The inner one is meant. */
	if (theirs && (!call || call->mark - 1 <= offset)) {
		*idx = (*idx & OURS) | FIELD_PREP(THEIRS, offset + 1);
		return theirs;
	}
	if (!call)
		return ret;
	*idx = (*idx & THEIRS) | FIELD_PREP(OURS, call - stack->base + 1);
	return call->ret;
}

/* What this task's return address at @retp was, before the profiler and probes made it @ret. */
unsigned long funcprof_first_return(unsigned long ret, unsigned long *retp)
{
	struct llist_node *probe = NULL;
	unsigned long displaced;
	int idx = 0;

	do {
		displaced = ret;
		if (funcprof_is_probe_handler(ret))
			ret = rethook_find_ret_addr(current, (unsigned long)retp, &probe) ?: ret;
		else
			ret = ftrace_graph_ret_addr(current, &idx, ret, retp);
	} while (ret != displaced);
	return ret;
}

/* The real return address of the top call on fgraph's stack, or 0. */
unsigned long funcprof_graph_top_return(struct task_struct *task)
{
	const struct ftrace_ret_stack *frame = ftrace_graph_get_ret_stack(task, 0);
	int idx = 0;

	return frame ? ftrace_graph_ret_addr(task, &idx, frame->ret, frame->retp) : 0;
}

static bool is_caller(unsigned long ret)
{
	return !funcprof_is_handler(ret) && !in_lock_functions(ret);
}

/* Whether this task made @call after it made the one in fgraph's @frame. */
static bool is_inner(const struct funcprof_call *call, const struct ftrace_ret_stack *frame)
{
	unsigned long here = (unsigned long)__builtin_frame_address(0);

	if (call->mark)
		return call->mark - 1 > (const unsigned long *)frame - current->ret_stack;
	return (unsigned long)call->retp - here <= (unsigned long)frame->retp - here;
}

/* This task's innermost displaced return address outside the lock functions, or 0. */
unsigned long funcprof_displaced_caller(void)
{
	const struct funcprof_stack *stack = &current->funcprof.stack;
	/* Pairs with the release in give_stack(). */
	const struct funcprof_call *call = smp_load_acquire(&stack->next);
	const struct ftrace_ret_stack *frame;
	int i = 0;

	while ((frame = ftrace_graph_get_ret_stack(current, i)) && !is_caller(frame->ret))
		i++;
	while (call && --call > stack->base) {
		if (is_caller(call->ret))
			return !frame || is_inner(call, frame) ? call->ret : frame->ret;
	}
	return frame ? frame->ret : 0;
}
