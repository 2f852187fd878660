/* SPDX-License-Identifier: GPL-2.0 */
#undef TRACE_SYSTEM
#define TRACE_SYSTEM funcprof

#if !defined(_TRACE_FUNCPROF_IRQ_H) || defined(TRACE_HEADER_MULTI_READ)
#define _TRACE_FUNCPROF_IRQ_H

#include <linux/tracepoint.h>
#include <trace/misc/funcprof.h>

#ifdef CONFIG_FUNCPROF_IRQSOFF

DECLARE_EVENT_CLASS(funcprof_section,
		    TP_PROTO(u64 duration_ns, unsigned long start, unsigned long end),
		    TP_ARGS(duration_ns, start, end),
		    TP_STRUCT__entry(__field(u64, duration_ns)
				     __field(void *, start)
				     __field(void *, end)),
		    TP_fast_assign(__entry->duration_ns = duration_ns;
				   __entry->start = (void *)start;
				   __entry->end = (void *)end;),
		    TP_printk("duration_ns=%llu start=%pS end=%pS",
			      __entry->duration_ns, show_funcprof_code(__entry->start),
			      show_funcprof_code(__entry->end))
);

/* Interrupts come on, and were off for funcprof/irqsoff/threshold or longer. */
DEFINE_EVENT(funcprof_section, funcprof_irqsoff,
	     TP_PROTO(u64 duration_ns, unsigned long start, unsigned long end),
	     TP_ARGS(duration_ns, start, end)
);

/* The same for preemption, and funcprof/preemptoff/threshold. */
DEFINE_EVENT(funcprof_section, funcprof_preemptoff,
	     TP_PROTO(u64 duration_ns, unsigned long start, unsigned long end),
	     TP_ARGS(duration_ns, start, end)
);

#endif /* CONFIG_FUNCPROF_IRQSOFF */

#ifdef CONFIG_FUNCPROF_IRQS

/*
 * A handler has returned that waited for funcprof/irqs/threshold or longer.
 * @irq is -1 for a CPU's own vector.
 */
TRACE_EVENT(funcprof_irq_delay,
	    TP_PROTO(int irq, const char *name, u64 delay_ns, u64 run_ns),
	    TP_ARGS(irq, name, delay_ns, run_ns),
	    TP_STRUCT__entry(__field(u64, delay_ns)
			     __field(u64, run_ns)
			     __field(int, irq)
			     __string(name, name)),
	    TP_fast_assign(__entry->delay_ns = delay_ns;
			   __entry->run_ns = run_ns;
			   __entry->irq = irq;
			   __assign_str(name);),
	    TP_printk("irq=%d name=%s delay_ns=%llu run_ns=%llu",
		      __entry->irq, __get_str(name), __entry->delay_ns, __entry->run_ns)
);

#endif /* CONFIG_FUNCPROF_IRQS */

#endif /* _TRACE_FUNCPROF_IRQ_H */

#undef TRACE_INCLUDE_FILE
#define TRACE_INCLUDE_FILE funcprof_irq

/* This part must be outside protection */
#include <trace/define_trace.h>
