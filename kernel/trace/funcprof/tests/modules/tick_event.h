/* SPDX-License-Identifier: GPL-2.0 */
#undef TRACE_SYSTEM
#define TRACE_SYSTEM funcprof_test

#if !defined(_FUNCPROF_TICK_EVENT_H) || defined(TRACE_HEADER_MULTI_READ)
#define _FUNCPROF_TICK_EVENT_H

#include <linux/tracepoint.h>

TRACE_EVENT(fpw_tick,
	    TP_PROTO(u64 number, const void *source),
	    TP_ARGS(number, source),
	    TP_STRUCT__entry(__field(u64, number)
			     __field(const void *, source)),
	    TP_fast_assign(__entry->number = number;
			   __entry->source = source;),
	    TP_printk("number=%llu source=%p", __entry->number, __entry->source));

#endif

#undef TRACE_INCLUDE_PATH
#define TRACE_INCLUDE_PATH .
#define TRACE_INCLUDE_FILE tick_event
#include <trace/define_trace.h>
