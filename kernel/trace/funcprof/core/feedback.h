/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Keeping funcprof's trace events from causing each other for ever. Interrupts are off.
 */
#ifndef _FUNCPROF_FEEDBACK_H
#define _FUNCPROF_FEEDBACK_H

#include <linux/funcprof.h>
#include <linux/percpu.h>
#include <linux/sched/clock.h>

/**
 * struct funcprof_feedback - one CPU's latest hard interrupts
 * @streak: how many in a row, before the latest, ran an irq_work
 * @ran_work: whether the latest has
 * @muted: whether it is still running, and may emit no more events
 * @muted_ns: when one was last muted, by local_clock()
 * @exit_ns: when that one reached funcprof_irq_exit()
 */
struct funcprof_feedback {
	unsigned int	streak;
	bool		ran_work;
	bool		muted;
	u64		muted_ns;
	u64		exit_ns;
};

DECLARE_PER_CPU(struct funcprof_feedback, funcprof_feedback);

static __always_inline void funcprof_feedback_enter(enum funcprof_kind kind)
{
	struct funcprof_feedback *feedback = raw_cpu_ptr(&funcprof_feedback);

	if (kind != FUNCPROF_HARDIRQ)
		return;
	feedback->streak = feedback->ran_work ? feedback->streak + 1 : 0;
	feedback->ran_work = false;
}

static __always_inline void funcprof_feedback_exit(enum funcprof_kind kind)
{
	struct funcprof_feedback *feedback = raw_cpu_ptr(&funcprof_feedback);

	if (kind == FUNCPROF_HARDIRQ && unlikely(feedback->muted)) {
		feedback->muted = false;
		feedback->exit_ns = local_clock_noinstr();
	}
}

/* Whether an event that is due now must be left out, and counted instead. */
static inline bool funcprof_feedback_mutes(void)
{
	return raw_cpu_read(funcprof_feedback.muted);
}

bool funcprof_feedback_mutes_call(u64 ns);
bool funcprof_feedback_mutes_section(u64 ns);

#endif /* _FUNCPROF_FEEDBACK_H */
