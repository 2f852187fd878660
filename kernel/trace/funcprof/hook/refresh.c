// SPDX-License-Identifier: GPL-2.0
/*
 * Keeping each CPU's view of the running profile in step with the settings.
 */
#include <linux/smp.h>

#include "hook/frame.h"
#include "hook/watch.h"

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

/* The slow-call threshold in ticks, rounded up, or U64_MAX. Calibration must see none. */
static u64 slow_ticks(void)
{
	u64 ns = atomic64_read(&funcprof_run.slow_ns);

	if (!ns || !READ_ONCE(funcprof_run.recording))
		return U64_MAX;
	/* The least threshold means every call, even one that compensation leaves at 0. */
	return ns == 1 ? 0 : funcprof_ns_to_ticks(ns, funcprof_run.clock.khz);
}

/* Calibration is watched too, so that the watchers' cost is part of a call's. */
static void set_limits(struct funcprof_cpu *cpu, u64 limit)
{
	const struct funcprof_settings *settings = &funcprof_run.settings;
	unsigned int watchers = atomic_read(&funcprof_run.watchers);
	bool sees_all;

	if (settings->tree_calls)
		watchers |= FUNCPROF_WATCH_TRAILS;
	if (settings->mode != FUNCPROF_MODE_TIME && settings->mode != FUNCPROF_MODE_PATHS)
		watchers = 0;
	sees_all = watchers & ~FUNCPROF_WATCH_VALUES;

	cpu->watchers = watchers;
	cpu->short_limit = sees_all ? 0 : limit;
	cpu->watched_limit = sees_all ? limit : 0;
}

/* Send this CPU's calls down @route, into @table if there is one. */
void funcprof_cpu_route(struct funcprof_cpu *cpu, struct funcprof_table *table,
			enum funcprof_route route)
{
	bool counting = funcprof_run.settings.mode == FUNCPROF_MODE_COUNT;
	bool fast = route == FUNCPROF_ROUTE_FAST || route == FUNCPROF_ROUTE_SEARCHED;
	/* In sample mode a call gets to the full entry past its counter, so calibration's must. */
	bool counters = funcprof_sampling() && !funcprof_run.settings.subtree_depth;
	u64 slow_limit = slow_ticks();

	/* An NMI looks at the table first, so that goes away first and comes back last. */
	funcprof_settle(cpu, &current->funcprof);
	funcprof_disarm(cpu);
	if (!table)
		cpu->dest.table = NULL;
	barrier();
	cpu->owner = current;
	cpu->fused = !counting && funcprof_route_is_fused(route) && cpu->store;
	cpu->short_entry = fast || route == FUNCPROF_ROUTE_MIXED || funcprof_route_counts(route) ||
			   (route == FUNCPROF_ROUTE_FULL && counters) ||
			   route == FUNCPROF_ROUTE_UNDER_SPLIT;
	cpu->may_shut = (counting || cpu->fused) && route != FUNCPROF_ROUTE_SKIPPED;
	cpu->tallies = route == FUNCPROF_ROUTE_TALLY;
	cpu->slow_limit = slow_limit;
	set_period(cpu);
	set_limits(cpu, fast ? min(slow_limit, FUNCPROF_SHORT) : 0);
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

void funcprof_watch(enum funcprof_watcher watcher, bool on)
{
	if (on)
		atomic_or(watcher, &funcprof_run.watchers);
	else
		atomic_andnot(watcher, &funcprof_run.watchers);
	funcprof_refresh();
}
