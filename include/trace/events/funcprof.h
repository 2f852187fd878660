/* SPDX-License-Identifier: GPL-2.0 */
#undef TRACE_SYSTEM
#define TRACE_SYSTEM funcprof

#if !defined(_TRACE_FUNCPROF_H) || defined(TRACE_HEADER_MULTI_READ)
#define _TRACE_FUNCPROF_H

#include <linux/sched.h>
#include <linux/tracepoint.h>
#include <trace/misc/funcprof.h>

#ifndef _TRACE_FUNCPROF_TYPES
#define _TRACE_FUNCPROF_TYPES

/* The values of retval_type, which user space relies on. */
#define FUNCPROF_RETVAL_UNKNOWN	0
#define FUNCPROF_RETVAL_NUMBER	1
#define FUNCPROF_RETVAL_ADDRESS	2

/* Documentation/trace/funcprof/slow-calls.rst describes the members. */
struct funcprof_slow_call {
	unsigned long	func;
	unsigned long	caller;
	u64		duration_ns;
	u64		sleep_ns;
	u64		runq_ns;
	u64		irq_ns;
	long		retval;
	u8		retval_type;
};

#endif

/* A profiled call has returned after funcprof/slow_threshold or longer. */
TRACE_EVENT(slow_call,
	    TP_PROTO(const struct funcprof_slow_call *slow),
	    TP_ARGS(slow),
	    TP_STRUCT__entry(__field(unsigned long, func)
			     __field(unsigned long, caller)
			     __field(u64, duration_ns)
			     __field(u64, sleep_ns)
			     __field(u64, runq_ns)
			     __field(u64, irq_ns)
			     __field(long, retval)
			     __array(char, comm, TASK_COMM_LEN)
			     __field(u8, retval_type)),
	    TP_fast_assign(__entry->func = slow->func;
			   __entry->caller = slow->caller;
			   __entry->duration_ns = slow->duration_ns;
			   __entry->sleep_ns = slow->sleep_ns;
			   __entry->runq_ns = slow->runq_ns;
			   __entry->irq_ns = slow->irq_ns;
			   __entry->retval = slow->retval;
			   __entry->retval_type = slow->retval_type;
			   memcpy(__entry->comm, current->comm, TASK_COMM_LEN);),
	    TP_printk("func=%ps caller=%pS duration_ns=%llu sleep_ns=%llu runq_ns=%llu irq_ns=%llu retval=%ld%s",
		      show_funcprof_code((void *)__entry->func),
		      show_funcprof_code((void *)__entry->caller), __entry->duration_ns,
		      __entry->sleep_ns, __entry->runq_ns, __entry->irq_ns, __entry->retval,
		      __entry->retval_type == FUNCPROF_RETVAL_NUMBER ? "" :
		      (__entry->retval_type == FUNCPROF_RETVAL_ADDRESS ? " (address)" :
									 " (unknown)")));

#endif /* _TRACE_FUNCPROF_H */

/* This part must be outside protection */
#include <trace/define_trace.h>
