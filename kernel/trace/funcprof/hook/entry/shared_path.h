/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The ways into the shared path. Any context.
 */
#ifndef _FUNCPROF_SHARED_H
#define _FUNCPROF_SHARED_H

#include "hook/fgraph.h"

/* From ftrace's callback, with its arguments. */
void funcprof_shared_callback(unsigned long ip, unsigned long parent_ip, struct ftrace_ops *ops,
			      struct ftrace_regs *fregs);

/* From function_graph_enter() and ftrace_return_to_handler(), with theirs. */
int funcprof_shared_graph_enter(unsigned long ret, unsigned long ip, unsigned long frame_pointer,
				unsigned long *retp, struct ftrace_regs *fregs);
unsigned long funcprof_shared_return(FUNCPROF_RETURN_ARG arg);

/* From the fused entry. Returns whether the call is to return through return_to_handler. */
bool funcprof_shared_enter(unsigned long ret, unsigned long ip, unsigned long *retp);

static __always_inline unsigned long funcprof_return_value(FUNCPROF_RETURN_ARG arg)
{
#ifdef CONFIG_HAVE_FUNCTION_GRAPH_FREGS
	return ftrace_regs_get_return_value(arg);
#else
	return 0;
#endif
}

#endif /* _FUNCPROF_SHARED_H */
