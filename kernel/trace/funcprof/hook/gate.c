// SPDX-License-Identifier: GPL-2.0
/*
 * Setting a CPU's gate, whenever something changes that decides which calls are taken.
 *
 * An open gate is always right, only slow: the full entry judges the call, and sets the
 * gate for the next.
 */
#include "hook/gate.h"

static_assert(!offsetof(struct funcprof_cpu, dest.gate));
static_assert(offsetof(struct funcprof_cpu, dest.tally_mask) == FUNCPROF_CPU_TALLY_MASK);

DEFINE_PER_CPU(u64, funcprof_shut_out);
DEFINE_PER_CPU(u64, funcprof_no_root);
DEFINE_PER_CPU(u64, funcprof_tallied);

#ifdef CONFIG_FUNCPROF_FUSED
unsigned long funcprof_root_bits[BITS_TO_LONGS(FUNCPROF_ROOT_BITS)];
#endif

/* The rare calls in an NMI are judged one by one, so that it need not settle. */
static __always_inline unsigned int turn_away(const struct funcprof_cpu *cpu, unsigned int gate)
{
	return cpu->may_shut && !cpu->nmi_depth ? gate : FUNCPROF_GATE_OPEN;
}

static __always_inline unsigned int gate_for_timing(const struct funcprof_cpu *cpu,
						    const struct task_struct *task)
{
#ifdef CONFIG_FUNCPROF_TIME
	const struct funcprof_task *state = &task->funcprof;

	if (!funcprof_in_scope(cpu, state))
		return turn_away(cpu, FUNCPROF_GATE_SHUT);
	if (funcprof_run.subtree && state->context.top == &state->root)
		return turn_away(cpu, FUNCPROF_GATE_ROOTS);
	if (funcprof_run.subtree && funcprof_at_subtree_depth(state))
		return turn_away(cpu, FUNCPROF_GATE_SHUT);
	if (funcprof_sampling())
		return cpu->short_entry && !cpu->nmi_depth ? funcprof_sample_gate(state) :
							     FUNCPROF_GATE_OPEN;
	if (cpu->short_entry && funcprof_may_arm(state))
		return FUNCPROF_GATE_ARMED;
#endif
	return FUNCPROF_GATE_OPEN;
}

/* The position that suits what @task runs now. */
unsigned int funcprof_gate_for(const struct funcprof_cpu *cpu, const struct task_struct *task)
{
	if (!cpu->dest.table || cpu->dest.busy)
		return FUNCPROF_GATE_OPEN;
	if (funcprof_run.settings.mode != FUNCPROF_MODE_COUNT)
		return gate_for_timing(cpu, task);
	if (!funcprof_in_scope(cpu, &task->funcprof))
		return turn_away(cpu, FUNCPROF_GATE_UNCOUNTED);
	return cpu->tallies ? FUNCPROF_GATE_TALLY : FUNCPROF_GATE_ARMED;
}

void funcprof_gate_set(struct funcprof_cpu *cpu, unsigned int gate)
{
	struct funcprof_dest *dest = &cpu->dest;

	funcprof_settle(cpu, &current->funcprof);
	funcprof_disarm(cpu);
	funcprof_gate_move(cpu, gate);

	if (gate >= FUNCPROF_GATE_SAMPLE)
		cpu->settled = funcprof_gate_cost();
	if (gate != FUNCPROF_GATE_ARMED && gate != FUNCPROF_GATE_TALLY)
		return;

	if (funcprof_run.settings.mode == FUNCPROF_MODE_COUNT)
		dest->armed_counts = dest->table->hash;
	else if (!funcprof_run.clock.native)
		dest->armed_local = dest->table;
	else if (dest->table->path_slots)
		dest->armed_paths = dest->table;
	else
		dest->armed = dest->table->hash;
}

/* Set the gate for what this CPU runs now. */
void funcprof_rearm(struct funcprof_cpu *cpu)
{
	/* The last calls of a task that is being switched out must not set it for the next. */
	unsigned int gate = cpu->owner == current ? funcprof_gate_for(cpu, current) :
						    FUNCPROF_GATE_OPEN;

	if (gate != cpu->dest.gate)
		funcprof_gate_set(cpu, gate);
}
