// SPDX-License-Identifier: GPL-2.0
/*
 * The way into the fused path from an architecture's own fgraph trampolines.
 * Any context.
 */
#include <linux/funcprof_graph.h>

#include "frame.h"
#include "fused.h"

/* In place of a return address: the call is fgraph's. */
#define SHARED	0

void funcprof_enter_shared(unsigned long *retp)
{
	*retp = SHARED;
}

void funcprof_return_shared(unsigned long *retp)
{
	*retp = SHARED;
}

int funcprof_graph_enter(unsigned long ret, unsigned long func, unsigned long frame_pointer,
			 unsigned long *retp)
{
	struct funcprof_entry entry __uninitialized;
	unsigned long flags;

	entry.site = func;
	entry.ret = ret;
	entry.key = retp;

	raw_local_irq_save(flags);
	/* A call that ftrace is dispatching has another tracer too. */
	if (likely(!current->funcprof.context.dispatch))
		funcprof_fused_enter(&entry.ret);
	else
		funcprof_enter_shared(&entry.ret);
	raw_local_irq_restore(flags);

	if (unlikely(entry.ret == SHARED))
		return function_graph_enter(ret, entry.site, frame_pointer, entry.key);
	/* After a tail call the address is the same with a frame and without. */
	return entry.ret == (unsigned long)return_to_handler ? 0 : -EBUSY;
}

static __always_inline unsigned long fused_return(unsigned long value)
{
	struct funcprof_return call __uninitialized;
	unsigned long flags;

	call.value = value;
	raw_local_irq_save(flags);
	funcprof_fused_return(&call.ret);
	raw_local_irq_restore(flags);
	return call.ret;
}

#ifdef CONFIG_HAVE_FUNCTION_GRAPH_FREGS
unsigned long funcprof_graph_return(struct ftrace_regs *fregs)
{
	unsigned long ret = fused_return(ftrace_regs_get_return_value(fregs));

	return likely(ret != SHARED) ? ret : ftrace_return_to_handler(fregs);
}
#else
unsigned long funcprof_graph_return(unsigned long frame_pointer)
{
	unsigned long ret = fused_return(0);

	return likely(ret != SHARED) ? ret : ftrace_return_to_handler(frame_pointer);
}
#endif
