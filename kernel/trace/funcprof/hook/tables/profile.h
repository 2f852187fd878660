/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A profile: what one run, from a start to the next, has recorded.
 */
#ifndef _FUNCPROF_PROFILE_H
#define _FUNCPROF_PROFILE_H

#include "hook/tables/paths.h"

/* What a start copies. The values are unsigned int so that one parser can set them. */
struct funcprof_settings {
	unsigned int	mode;		/* enum funcprof_mode */
	unsigned int	compensate;
	unsigned int	path_root;	/* enum funcprof_path_root */
	unsigned int	subtree_depth;
	unsigned int	tree_calls;	/* see trail.h; 0 for no trees */
};

/* For the next start; the profiler's mutex guards them. */
extern struct funcprof_settings funcprof_settings;

/**
 * struct funcprof_conditions - what happened to the machine in a run, and bears on its figures
 * @ftrace_disabled: kernel.ftrace_enabled was 0 at some time, so calls were missed
 * @steal_ns: the time that a hypervisor took from the CPUs
 * @guest_ns: the time that the CPUs ran guests
 * @busy_ns: the time that they were not idle
 */
struct funcprof_conditions {
	bool	ftrace_disabled;
	u64	steal_ns;
	u64	guest_ns;
	u64	busy_ns;
};

/**
 * struct funcprof_profile - the profiler's collection, running or stopped
 * @base: its clock, and its stores, which are struct funcprof_tables
 * @settings: what it was started with
 * @at_boot: whether the kernel parameter started it
 * @costs: the whole cost of each route, as measured at the start
 * @last_route: the route that was in use at the stop
 * @overhead_ns: what it cost, once stopped
 * @conditions: those of the run, once stopped
 * @lost_cpu_offline: that loss, which happens where there is no table
 * @tallies: see tally.h; NULL unless it is running in count or sample mode
 * @new_trees: the trails of slow calls, as the hook adds them
 * @trees: those that a reader has numbered, the oldest first
 * @discarded_trees: how many came before those
 * @lost_trees: the slow calls whose trail was broken
 */
struct funcprof_profile {
	struct funcprof_collection	base;
	struct funcprof_settings	settings;
	bool				at_boot;
	struct funcprof_cost		costs[FUNCPROF_ROUTES];
	enum funcprof_route		last_route;
	u64				overhead_ns;
	struct funcprof_conditions	conditions;
	atomic_long_t			lost_cpu_offline;
	struct funcprof_tallies		*tallies;
	struct llist_head		new_trees;
	struct llist_node		*trees;
	unsigned long			discarded_trees;
	atomic_long_t			lost_trees;
};

#define to_profile(collection)	container_of(collection, struct funcprof_profile, base)

/* The collector whose hook this is; collectors/functions/ defines it. */
extern struct funcprof_collector funcprof_profiler;

/* Running, stopped or NULL. */
static inline struct funcprof_profile *funcprof_profile(void)
{
	return funcprof_profiler.collection ? to_profile(funcprof_profiler.collection) : NULL;
}

/* NULL until @cpu has been online. */
static inline struct funcprof_tables *funcprof_tables_of(struct funcprof_profile *profile, int cpu)
{
	struct funcprof_store *store = funcprof_store_of(&profile->base, cpu);

	return store ? to_tables(store) : NULL;
}

#endif /* _FUNCPROF_PROFILE_H */
