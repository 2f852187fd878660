/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Raising a hard interrupt on this CPU, on any architecture.
 */
#ifndef _FUNCPROF_TEST_RAISE_H
#define _FUNCPROF_TEST_RAISE_H

#include <linux/hrtimer.h>
#include <linux/irq_work.h>

#include "compat/linux.h"

static inline enum hrtimer_restart fpw_run_irq_work(struct hrtimer *timer)
{
	irq_work_run();
	return HRTIMER_NORESTART;
}

/* Have @work run at once. Where it has no interrupt of its own, it would wait for a tick. */
static __always_inline void fpw_raise(struct irq_work *work)
{
	struct hrtimer timer;

	irq_work_queue(work);
	if (arch_irq_work_has_interrupt())
		return;

	funcprof_timer_setup_on_stack(&timer, fpw_run_irq_work, CLOCK_MONOTONIC,
				      HRTIMER_MODE_REL_PINNED_HARD);
	hrtimer_start(&timer, 0, HRTIMER_MODE_REL_PINNED_HARD);
	while (irq_work_is_busy(work))
		cpu_relax();
	hrtimer_cancel(&timer);
	destroy_hrtimer_on_stack(&timer);
}

#endif /* _FUNCPROF_TEST_RAISE_H */
