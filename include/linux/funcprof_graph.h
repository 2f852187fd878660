/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The fused path, for an architecture that keeps its own fgraph trampolines.
 * These stand in for function_graph_enter() and ftrace_return_to_handler(),
 * and pass on to those what they do not handle.
 */
#ifndef _LINUX_FUNCPROF_GRAPH_H
#define _LINUX_FUNCPROF_GRAPH_H

#ifndef CONFIG_FUNCPROF_FUSED

#define funcprof_graph_enter	function_graph_enter
#define funcprof_graph_return	ftrace_return_to_handler

#elif !defined(__ASSEMBLY__)

#include <linux/ftrace.h>

int funcprof_graph_enter(unsigned long ret, unsigned long func, unsigned long frame_pointer,
			 unsigned long *retp);
#ifdef CONFIG_HAVE_FUNCTION_GRAPH_FREGS
unsigned long funcprof_graph_return(struct ftrace_regs *fregs);
#else
unsigned long funcprof_graph_return(unsigned long frame_pointer);
#endif

#endif

#endif /* _LINUX_FUNCPROF_GRAPH_H */
