/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Setting a CPU's gate; <linux/funcprof_gate.h> has its positions. Contexts as in hook.h.
 */
#ifndef _FUNCPROF_GATE_H
#define _FUNCPROF_GATE_H

#include "hook.h"

/*
 * The calls that the trampolines have turned away on each CPU. They count with interrupts
 * on, in one instruction.
 */
DECLARE_PER_CPU(unsigned long, funcprof_shut_out);
DECLARE_PER_CPU(unsigned long, funcprof_no_root);

/* A call passes FUNCPROF_GATE_ROOTS if the bit for its site is set. Sites share bits. */
extern unsigned long funcprof_root_bits[BITS_TO_LONGS(FUNCPROF_ROOT_BITS)];

/* The running total of what those calls have cost this CPU. */
static __always_inline u64 funcprof_gate_cost(void)
{
	const struct funcprof_cost *residues = funcprof_run.residues;

	return raw_cpu_read(funcprof_shut_out) * residues[FUNCPROF_ROUTE_SHUT_OUT].total +
	       raw_cpu_read(funcprof_no_root) * residues[FUNCPROF_ROUTE_NO_ROOT].total;
}

/*
 * Add the cost of the calls turned away since the last time to @task's overhead. It is due
 * before a frame of @task opens or closes, and before its context leaves or comes back.
 */
static __always_inline void funcprof_settle(struct funcprof_cpu *cpu, struct funcprof_task *task)
{
	if (IS_ENABLED(CONFIG_FUNCPROF_TRAMPOLINES) && cpu->lane.gate >= FUNCPROF_GATE_ROOTS) {
		u64 cost = funcprof_gate_cost();

		task->overhead += cost - cpu->settled;
		cpu->settled = cost;
	}
}

unsigned int funcprof_gate_for(const struct funcprof_cpu *cpu, const struct task_struct *task);
void funcprof_gate_set(struct funcprof_cpu *cpu, unsigned int gate);
void funcprof_rearm(struct funcprof_cpu *cpu);

#endif /* _FUNCPROF_GATE_H */
