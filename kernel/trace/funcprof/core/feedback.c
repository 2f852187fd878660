// SPDX-License-Identifier: GPL-2.0
/*
 * Keeping funcprof's trace events from causing each other for ever.
 *
 * perf and BPF can wake their reader for every event, with an irq_work. Under a low
 * threshold, the interrupt that runs that irq_work is worth an event itself:
 *
 *	event -> irq_work -> interrupt -> event -> ...
 *
 * and the CPU never gets back to its task. So once several interrupts in a row have
 * run an irq_work, the next one that does emits no more events.
 */
#include <linux/irq_work.h>

#include "core/feedback.h"

#define MAX_STREAK	8

DEFINE_PER_CPU(struct funcprof_feedback, funcprof_feedback);

void __funcprof_irq_work(void)
{
	struct funcprof_feedback *feedback = raw_cpu_ptr(&funcprof_feedback);

	/* One that waits for the tick, or runs in a thread, raises no interrupt. */
	if (!arch_irq_work_has_interrupt() || !in_hardirq())
		return;

	feedback->ran_work = true;
	if (feedback->streak >= MAX_STREAK) {
		feedback->muted = true;
		feedback->muted_ns = local_clock_noinstr();
	}
}

/*
 * For a call that returns now, after @ns. The entry code makes a few calls after an
 * interrupt's exit hook, which take less time than the interrupt did. So calls that
 * began since the exit of a muted one stay muted for as long again.
 */
bool funcprof_feedback_mutes_call(u64 ns)
{
	const struct funcprof_feedback *feedback = raw_cpu_ptr(&funcprof_feedback);
	u64 since_exit = local_clock_noinstr() - feedback->exit_ns;

	return feedback->muted ||
	       (ns <= since_exit && since_exit < feedback->exit_ns - feedback->muted_ns);
}

/* For a section that ends now, after @ns. That of a muted interrupt ends after its exit. */
bool funcprof_feedback_mutes_section(u64 ns)
{
	u64 muted_ns = raw_cpu_read(funcprof_feedback.muted_ns);

	return funcprof_feedback_mutes() || (muted_ns && local_clock_noinstr() - muted_ns <= ns);
}
