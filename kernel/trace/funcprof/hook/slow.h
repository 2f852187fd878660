/* SPDX-License-Identifier: GPL-2.0 */
/*
 * How the hook hands a slow call to collectors/slow/.
 *
 * The short return knows nothing of this. A CPU's short_limit is never above
 * its slow_limit, so a slow call always takes the full return.
 */
#ifndef _FUNCPROF_SLOW_H
#define _FUNCPROF_SLOW_H

#include <linux/tracepoint-defs.h>

#include "hook/call.h"
#include "hook/hook.h"

#ifdef CONFIG_FUNCPROF_SLOW

DECLARE_TRACEPOINT(slow_call);

void funcprof_slow_report(struct funcprof_cpu *cpu, struct funcprof_call *call, u64 total,
			  unsigned long retval);

/* @call took @total ticks. It has been recorded, but not yet popped. */
static __always_inline void funcprof_slow_check(struct funcprof_cpu *cpu,
						struct funcprof_call *call, u64 total,
						unsigned long retval)
{
	if (tracepoint_enabled(slow_call) && unlikely(total >= cpu->slow_limit))
		funcprof_slow_report(cpu, call, total, retval);
}

#else

static inline void funcprof_slow_check(struct funcprof_cpu *cpu, struct funcprof_call *call,
				       u64 total, unsigned long retval) { }

#endif /* CONFIG_FUNCPROF_SLOW */

#endif /* _FUNCPROF_SLOW_H */
