/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A profile: what one run, from a start to the next, has recorded.
 */
#ifndef _FUNCPROF_PROFILE_H
#define _FUNCPROF_PROFILE_H

#include "hook/tables/paths.h"
#include "lib/clock.h"
#include "lib/symbols.h"

/* What a start copies. The values are unsigned int so that one parser can set them. */
struct funcprof_settings {
	unsigned int	mode;		/* enum funcprof_mode */
	unsigned int	compensate;
	unsigned int	max_memory_kb;
	unsigned int	path_root;	/* enum funcprof_path_root */
	unsigned int	local_clock;
	unsigned int	subtree_depth;
};

/**
 * struct funcprof_conditions - what happened to the machine in a run, and bears on its figures
 * @ftrace_disabled: kernel.ftrace_enabled was 0 at some time, so calls were missed
 * @clock_unstable: Linux stopped trusting the profile's clock
 * @steal_ns: the time that a hypervisor took from the CPUs
 * @guest_ns: the time that the CPUs ran guests
 * @busy_ns: the time that they were not idle
 */
struct funcprof_conditions {
	bool	ftrace_disabled;
	bool	clock_unstable;
	u64	steal_ns;
	u64	guest_ns;
	u64	busy_ns;
};

/**
 * struct funcprof_profile - a running or stopped profile
 * @settings: what it was started with
 * @clock: what its ticks are
 * @costs: the whole cost of each route, as measured at the start
 * @last_route: the route that was in use at the stop
 * @start_ns: ktime_get_ns() at the start
 * @duration_ns: how long it ran, once stopped
 * @overhead_ns: what it cost, once stopped
 * @conditions: those of the run, once stopped
 * @lost_cpu_offline: that loss, which happens where there is no table
 * @retired: the names of freed module text; under funcprof_mutex
 * @tallies: see tally.h; NULL unless it is running in count or sample mode
 * @stores: by CPU; NULL until the CPU has been online. Hotplug can set one at any
 *	time while the profile runs; see funcprof_store_of().
 */
struct funcprof_profile {
	struct funcprof_settings	settings;
	struct funcprof_clock		clock;
	struct funcprof_cost		costs[FUNCPROF_ROUTES];
	enum funcprof_route		last_route;
	u64				start_ns;
	u64				duration_ns;
	u64				overhead_ns;
	struct funcprof_conditions	conditions;
	atomic_long_t			lost_cpu_offline;
	struct funcprof_symtab		retired;
	struct funcprof_tallies		*tallies;
	struct funcprof_store		*stores[];
};

static inline struct funcprof_store *funcprof_store_of(struct funcprof_profile *profile, int cpu)
{
	/* Pairs with the release in make_store(). */
	return smp_load_acquire(&profile->stores[cpu]);
}

#endif /* _FUNCPROF_PROFILE_H */
