// SPDX-License-Identifier: GPL-2.0
/*
 * The state of the run and of each CPU, and the rare paths of hook.h.
 */
#include "hook/gate.h"
#include "lib/lockdep.h"

struct funcprof_run funcprof_run __read_mostly = {
	.fuse = true,
	.sleep_time = true,
	.graph_time = true,
	.sample_period = 256,
};

struct funcprof_record *funcprof_no_slot __ro_after_init = &funcprof_no_record;

DEFINE_PER_CPU(struct funcprof_cpu, funcprof_cpu) = {
	.dest.armed.slots = &funcprof_no_slot,
	.dest.armed_counts.slots = &funcprof_no_slot,
};

void __funcprof_attach(struct funcprof_task *task, unsigned int generation)
{
	funcprof_context_begin(task, FUNCPROF_TASK);
	task->depth = 0;
	task->chosen = false;
	task->root.node = NULL;
	task->absent[0].context = task->context;
	task->absent[0].since = 0;
	task->generation = generation;
}

/* Run @func, which may call traceable code. The hook's own state must be consistent. */
void funcprof_call_out(struct funcprof_cpu *cpu, void (*func)(void *data), void *data)
{
	guard(funcprof_lockdep)();
	cpu->dest.busy = true;
	funcprof_disarm(cpu);
	barrier();
	func(data);
	barrier();
	cpu->dest.busy = false;
	funcprof_rearm(cpu);
}

static void kick_pool(void *pool)
{
	funcprof_pool_kick(pool);
}

void __funcprof_refill(struct funcprof_cpu *cpu)
{
	funcprof_call_out(cpu, kick_pool, cpu->dest.table->cursor.pool);
}

/* A call came while this CPU had no table. If it should have been recorded, count it. */
void funcprof_unrecorded(struct funcprof_cpu *cpu)
{
	if (!READ_ONCE(funcprof_run.recording))
		return;

	if (!cpu->store)
		atomic_long_inc(&funcprof_run.profile->lost_cpu_offline);
	else if (cpu->nmi_depth > 1)
		cpu->store->nmi.lost[FUNCPROF_LOST_NESTED_NMI]++;
}
