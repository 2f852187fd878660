// SPDX-License-Identifier: GPL-2.0
/*
 * Where an architecture's code for fgraph arrives: each call goes on to funcprof, to fgraph,
 * or to both. Any context.
 */
#include <linux/ftrace.h>

#include "../../../ftrace_internal.h"
#include "hook/call.h"
#include "hook/entry/fused_generic.h"
#include "hook/entry/shared_path.h"

int funcprof_graph_enter(unsigned long ret, unsigned long func, unsigned long frame_pointer,
			 unsigned long *retp, struct ftrace_regs *given)
{
	struct ftrace_regs *fregs = funcprof_graph_regs(given);

	if (!static_branch_likely(&funcprof_graph_key))
		return fgraph_enter_regs(ret, func, frame_pointer, retp, fregs);

	/* Without callbacks, the calls of both come here, and cannot cheaply be told apart. */
	if (!FTRACE_OPS_GRAPH_STUB || !funcprof_may_fuse() || READ_ONCE(ftrace_graph_active))
		return funcprof_shared_graph_enter(ret, func, frame_pointer, retp, fregs);

	/* After a tail call the address is the same whether or not the call is taken. */
	return funcprof_fuse_entry(ret, func, retp) == funcprof_graph_handler() ? 0 : -EBUSY;
}

unsigned long ftrace_return_to_handler(FUNCPROF_RETURN_ARG arg)
{
	unsigned long ret;

	if (FUNCPROF_FUSED_GENERIC && likely(funcprof_call_returns(current)))
		return funcprof_fuse_return(funcprof_return_value(arg));

	/* Calls return long after a stop, so the key alone cannot guard this. */
	if (static_branch_unlikely(&funcprof_graph_key) || funcprof_call_returns(current))
		return funcprof_shared_return(arg);

	/* Not every architecture can return to return_to_handler's bare address: sparc adds 8. */
	ret = fgraph_return(arg);
	return unlikely(funcprof_call_follows(ret)) ? funcprof_shared_return(arg) : ret;
}
