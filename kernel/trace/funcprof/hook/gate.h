/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Setting a CPU's gate; <linux/funcprof_gate.h> has its positions. Contexts as in hook.h.
 */
#ifndef _FUNCPROF_GATE_H
#define _FUNCPROF_GATE_H

#include "hook/sample/sample.h"

/* The calls that have been turned away at each CPU's gate. Counted as funcprof_tallied is. */
DECLARE_PER_CPU(u64, funcprof_shut_out);
DECLARE_PER_CPU(u64, funcprof_no_root);

/* A call passes FUNCPROF_GATE_ROOTS if the bit for its site is set. Sites share bits. */
extern unsigned long funcprof_root_bits[BITS_TO_LONGS(FUNCPROF_ROOT_BITS)];

static __always_inline unsigned int funcprof_root_bit(unsigned long ip)
{
	return ((ip + MCOUNT_INSN_SIZE) >> FUNCPROF_SITE_SHIFT) % FUNCPROF_ROOT_BITS;
}

/* What funcprof_caller does with a call of @ip, for architectures that lack that trampoline. */
static __always_inline bool funcprof_gate_turns_away(const struct funcprof_cpu *cpu,
						     unsigned long ip)
{
	if (cpu->dest.gate == FUNCPROF_GATE_SHUT)
		raw_cpu_inc(funcprof_shut_out);
	else if (cpu->dest.gate == FUNCPROF_GATE_ROOTS &&
		 !test_bit(funcprof_root_bit(ip), funcprof_root_bits))
		raw_cpu_inc(funcprof_no_root);
	else
		return false;
	return true;
}

/* The running total of what those calls have cost this CPU. */
static __always_inline u64 funcprof_gate_cost(void)
{
	const struct funcprof_cost *fixed_costs = funcprof_run.fixed_costs;

	return raw_cpu_read(funcprof_shut_out) * fixed_costs[FUNCPROF_ROUTE_SHUT_OUT].total +
	       raw_cpu_read(funcprof_no_root) * fixed_costs[FUNCPROF_ROUTE_NO_ROOT].total +
	       raw_cpu_read(funcprof_tallied) * fixed_costs[FUNCPROF_ROUTE_TALLIED].total;
}

/*
 * Add the cost of those calls since the last time to @task's overhead. It is due
 * before a frame of @task opens or closes, and before its context leaves or comes back.
 */
static __always_inline void funcprof_settle(struct funcprof_cpu *cpu, struct funcprof_task *task)
{
	if (cpu->dest.gate >= FUNCPROF_GATE_SAMPLE) {
		u64 cost = funcprof_gate_cost();

		task->overhead += cost - cpu->settled;
		cpu->settled = cost;
	}
}

/* Whether the short entry may time @task's calls. */
static __always_inline bool funcprof_may_arm(const struct funcprof_task *task)
{
#ifdef CONFIG_FUNCPROF_TIME
	return task->stack.next && !ftrace_graph_is_dead();
#else
	return false;
#endif
}

/*
 * Whether the gate can stay as it is when a context of @task takes over from another,
 * and neither has a timed call open. @same_scope says that both are in scope, or neither.
 */
static __always_inline bool funcprof_gate_stays(const struct funcprof_cpu *cpu,
						const struct funcprof_task *task, bool same_scope)
{
	return same_scope && (cpu->dest.gate != FUNCPROF_GATE_ARMED || funcprof_may_arm(task));
}

unsigned int funcprof_gate_for(const struct funcprof_cpu *cpu, const struct task_struct *task);
void funcprof_gate_set(struct funcprof_cpu *cpu, unsigned int gate);
void funcprof_rearm(struct funcprof_cpu *cpu);

/* Which of sample mode's two positions suits @task's top frame. */
static __always_inline unsigned int funcprof_sample_gate(const struct funcprof_task *task)
{
	return task->context.top->sample.split == FUNCPROF_SPLITTING ? FUNCPROF_GATE_CALLEES :
								       FUNCPROF_GATE_SAMPLE;
}

/* All that a move between those two needs. */
static __always_inline void funcprof_gate_move(struct funcprof_cpu *cpu, unsigned int gate)
{
	bool tallied = gate == FUNCPROF_GATE_SAMPLE && cpu->tallies;

	cpu->dest.gate = gate;
	cpu->dest.tally_mask = tallied ? FUNCPROF_TALLY_MASK : 0;
}

/* Whether the gate is at one of those, and for the current task. */
static __always_inline bool funcprof_gate_samples(const struct funcprof_cpu *cpu)
{
	return (cpu->dest.gate == FUNCPROF_GATE_SAMPLE ||
		cpu->dest.gate == FUNCPROF_GATE_CALLEES) && likely(cpu->owner == current);
}

/* As funcprof_rearm(), when only @task's top frame has changed. */
static __always_inline void funcprof_follow_top(struct funcprof_cpu *cpu,
						const struct funcprof_task *task)
{
	if (funcprof_run.subtree)
		funcprof_rearm(cpu);
	else if (funcprof_gate_samples(cpu))
		funcprof_gate_move(cpu, funcprof_sample_gate(task));
}

#endif /* _FUNCPROF_GATE_H */
