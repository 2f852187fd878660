/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The known-answer module for the function profiler. The functions meant to be
 * profiled are named fpw_*; the commands that call them, run_*.
 */
#ifndef _FUNCPROF_WORKLOAD_H
#define _FUNCPROF_WORKLOAD_H

#include "../commands.h"

extern const struct fpw_command fpw_call_commands[];
extern const struct fpw_command fpw_wait_commands[];
extern const struct fpw_command fpw_interrupt_commands[];

/* Turns of fpw_loop() in 2^20 nanoseconds. */
extern unsigned long fpw_loop_rate;
/* What fpw_work() takes to find its number of turns, in turns. */
extern long fpw_setup_turns;

static __always_inline void fpw_loop(unsigned long turns)
{
	while (turns--)
		OPTIMIZER_HIDE_VAR(turns);
}

/* Use @ns of CPU time: interrupts come on top. Exact where instructions are counted. */
static __always_inline void fpw_work(u64 ns)
{
	long turns = (ns * fpw_loop_rate >> 20) - fpw_setup_turns;

	if (turns > 0)
		fpw_loop(turns);
}

/* The online CPU after this one, or else the first. */
static __always_inline int fpw_next_cpu(void)
{
	unsigned int cpu = cpumask_next(raw_smp_processor_id(), cpu_online_mask);

	return cpu < nr_cpu_ids ? cpu : cpumask_first(cpu_online_mask);
}

/* After a call, keeps it from becoming a jump. */
#define fpw_no_tail_call()	barrier()

void fpw_leaf(u64 ns);
void other_twin(void);
void release_blocked(void);

#endif /* _FUNCPROF_WORKLOAD_H */
