// SPDX-License-Identifier: GPL-2.0
/*
 * Each CPU's view of the running profile: keeping it in step with the settings.
 */
#include <linux/smp.h>

#include "hook/frame.h"
#include "hook/slow.h"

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

/* Run @func, which may call traceable code. The hook's own state must be consistent. */
void funcprof_call_out(struct funcprof_cpu *cpu, void (*func)(void *data), void *data)
{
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

/* The route that most calls take with the present settings. Any context. */
enum funcprof_route funcprof_current_route(void)
{
	const struct funcprof_run *run = &funcprof_run;
	enum funcprof_route counted = READ_ONCE(run->profile->tallies) ? FUNCPROF_ROUTE_TALLY :
									 FUNCPROF_ROUTE_COUNT;

	if (run->settings.mode == FUNCPROF_MODE_COUNT)
		return counted;
	if (!funcprof_can_fuse() || !READ_ONCE(run->fuse))
		return FUNCPROF_ROUTE_SHARED;
	if (run->subtree && run->settings.subtree_depth)
		return FUNCPROF_ROUTE_FULL;
	if (funcprof_sampling())
		return counted;
	return READ_ONCE(run->graph_time) ? FUNCPROF_ROUTE_FAST : FUNCPROF_ROUTE_MIXED;
}

static void set_period(struct funcprof_cpu *cpu)
{
	/* Calibration has every call timed, but for those that it rigs. */
	u32 period = READ_ONCE(funcprof_run.recording) ? READ_ONCE(funcprof_run.sample_period) : 1;

	cpu->period = period;
	cpu->long_call = period == 1 ? 0 :
			 funcprof_rough_div((u64)period * funcprof_run.clock.khz,
					    NSEC_PER_MSEC / FUNCPROF_LONG_CALL_NS);
	cpu->sleep.paid_until = 0;
}

/* Send this CPU's calls down @route, into @table if there is one. */
void funcprof_cpu_route(struct funcprof_cpu *cpu, struct funcprof_table *table,
			enum funcprof_route route)
{
	bool counting = funcprof_run.settings.mode == FUNCPROF_MODE_COUNT;
	bool fast = route == FUNCPROF_ROUTE_FAST || route == FUNCPROF_ROUTE_SEARCHED;
	/* In sample mode a call gets to the full entry past its counter, so calibration's must. */
	bool counters = funcprof_sampling() && !funcprof_run.settings.subtree_depth;
	u64 slow_limit = funcprof_slow_limit();

	/* An NMI looks at the table first, so that goes away first and comes back last. */
	funcprof_settle(cpu, &current->funcprof);
	funcprof_disarm(cpu);
	if (!table)
		cpu->dest.table = NULL;
	barrier();
	cpu->owner = current;
	cpu->fused = !counting && funcprof_route_is_fused(route) && cpu->store;
	cpu->short_entry = fast || route == FUNCPROF_ROUTE_MIXED || funcprof_route_counts(route) ||
			   (route == FUNCPROF_ROUTE_FULL && counters);
	cpu->may_shut = (counting || cpu->fused) && route != FUNCPROF_ROUTE_SKIPPED;
	cpu->tallies = route == FUNCPROF_ROUTE_TALLY;
	cpu->slow_limit = slow_limit;
	set_period(cpu);
	cpu->short_limit = fast ? min(slow_limit, FUNCPROF_SHORT) : 0;
	barrier();
	cpu->dest.table = table;
	funcprof_rearm(cpu);
}

/* Bring this CPU in step with the settings. Calls traceable code. */
void funcprof_cpu_refresh(void)
{
	struct funcprof_cpu *cpu = this_cpu_ptr(&funcprof_cpu);
	bool recording = cpu->store && READ_ONCE(funcprof_run.recording);

	if (!funcprof_attach(current))
		return;

	current->funcprof.chosen = funcprof_scope_has_task(current);
	cpu->chosen = funcprof_scope_has_cpu(smp_processor_id());
	cpu->interrupts = cpu->chosen && funcprof_scope_has_interrupts();
	cpu->all_tasks = cpu->interrupts && !funcprof_scope_has_ftrace_list();
	funcprof_cpu_route(cpu, recording ? &cpu->store->normal : NULL, funcprof_current_route());

	/* Open calls are active exactly while there is a table for them to be active in. */
	if (recording)
		funcprof_frames_activate(cpu, &current->funcprof);
	else
		funcprof_frames_deactivate(&current->funcprof);
}

static void refresh_ipi(void *unused)
{
	funcprof_cpu_refresh();
}

/* Make every CPU see changed settings. Once it returns, no hook works by the old ones. */
void funcprof_refresh(void)
{
	/* Either this sees the start, or the start's own refresh sees the change. */
	smp_mb();
	if (READ_ONCE(funcprof_run.generation))
		on_each_cpu(refresh_ipi, NULL, true);
}
