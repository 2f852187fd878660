// SPDX-License-Identifier: GPL-2.0
/*
 * Giving each CPU its store, and taking it away: at a start and a stop, as the CPU
 * comes and goes, and while the machine sleeps.
 *
 * A start and a stop use an IPI. The hotplug callbacks would do the same, but in each
 * CPU's hotplug thread, which a real-time task can keep from running.
 */
#include <linux/cpu.h>
#include <linux/smp.h>

#include "hook/frame.h"
#include "hook/stacks.h"
#include "hook/trail.h"

static enum cpuhp_state hotplug_state;

static void set_store(struct funcprof_tables *store)
{
	guard(irqsave)();
	/* An NMI takes a table to mean that there is a store. */
	funcprof_cpu_route(this_cpu_ptr(&funcprof_cpu), NULL, FUNCPROF_ROUTE_SHARED);
	barrier();
	this_cpu_write(funcprof_cpu.store, store);
	funcprof_cpu_refresh();
}

/* Give this CPU its store in @profile, or none if that is NULL. */
static void take_store(void *profile)
{
	set_store(profile ? funcprof_tables_of(profile, smp_processor_id()) : NULL);
}

/* Both callbacks run on @cpu. */
static int cpu_online_callback(unsigned int cpu)
{
	funcprof_busy_hotplug(cpu, true);

	/*
	 * A run is no reason to keep a CPU down: its calls count as lost. But calibration
	 * needs a store on whichever CPU it runs.
	 */
	funcprof_stacks_give_idle(cpu);
	if (!funcprof_store_add(&funcprof_run.profile->base, cpu))
		return READ_ONCE(funcprof_run.recording) ? 0 : -ENOMEM;

	/* If the idle task went down inside profiled calls, they will never return. */
	funcprof_trail_abandon(&idle_task(cpu)->funcprof);
	idle_task(cpu)->funcprof.generation = 0;
	take_store(funcprof_run.profile);
	return 0;
}

static int cpu_offline_callback(unsigned int cpu)
{
	take_store(NULL);
	funcprof_busy_hotplug(cpu, false);
	return 0;
}

int funcprof_cpus_start(void)
{
	int cpu, state;

	guard(cpus_read_lock)();
	for_each_online_cpu(cpu) {
		funcprof_stacks_give_idle(cpu);
		/* It lacks a store only if it has come online since the core gave them out. */
		if (!funcprof_store_add(&funcprof_run.profile->base, cpu))
			return -ENOMEM;
	}
	state = cpuhp_setup_state_nocalls_cpuslocked(CPUHP_AP_ONLINE_DYN, "trace/funcprof:online",
						     cpu_online_callback, cpu_offline_callback);
	if (state < 0)
		return state;

	hotplug_state = state;
	on_each_cpu(take_store, funcprof_run.profile, true);
	return 0;
}

void funcprof_cpus_stop(void)
{
	int cpu;

	guard(cpus_read_lock)();
	cpuhp_remove_state_nocalls_cpuslocked(hotplug_state);
	on_each_cpu(take_store, NULL, true);

	/* One that was held half-way up at the start has gone down without our callback. */
	for_each_cpu_andnot(cpu, cpu_possible_mask, cpu_online_mask) {
		struct funcprof_cpu *state = per_cpu_ptr(&funcprof_cpu, cpu);

		funcprof_disarm(state);
		state->dest.table = NULL;
		state->store = NULL;
		state->fused = false;
	}
}

/* Before the machine sleeps, the last CPU gives up its store as the others have. */
void funcprof_last_cpu_suspend(bool sleeping)
{
	static struct funcprof_tables *store;

	if (sleeping)
		store = this_cpu_read(funcprof_cpu.store);
	if (store)
		set_store(sleeping ? NULL : store);
}
