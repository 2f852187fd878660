// SPDX-License-Identifier: GPL-2.0
/*
 * What a run has cost: how often each route was taken, times what calibration found for it.
 */
#include "collectors/functions/snapshot.h"
#include "hook/gate.h"
#include "hook/tables/tally.h"

struct usage {
	const struct funcprof_tables	*store;
	int				cpu;
	u64				passes[FUNCPROF_ROUTES];
	u64				spent;
};

/* Forget the calls that calibration and earlier runs have had turned away or tallied. */
void funcprof_overhead_begin(void)
{
	int cpu;

	for_each_possible_cpu(cpu) {
		WRITE_ONCE(per_cpu(funcprof_shut_out, cpu), 0);
		WRITE_ONCE(per_cpu(funcprof_no_root, cpu), 0);
		WRITE_ONCE(per_cpu(funcprof_tallied, cpu), 0);
	}
}

static void copy_usage(void *data)
{
	struct usage *usage = data;
	const struct funcprof_tables *store = usage->store;
	enum funcprof_route route;

	for (route = 0; route < FUNCPROF_ROUTES; route++)
		usage->passes[route] = store->normal.passes[route] + store->nmi.passes[route];
	usage->passes[FUNCPROF_ROUTE_SHUT_OUT] = per_cpu(funcprof_shut_out, usage->cpu);
	usage->passes[FUNCPROF_ROUTE_NO_ROOT] = per_cpu(funcprof_no_root, usage->cpu);
	usage->passes[FUNCPROF_ROUTE_TALLIED] += per_cpu(funcprof_tallied, usage->cpu);
	usage->spent = store->normal.spent + store->nmi.spent;
}

static u64 hits_in(struct funcprof_table *table)
{
	const struct funcprof_record *record;
	u64 hits = 0;

	for (record = funcprof_table_records(table); record; record = record->older) {
		/* Its CPU may be counting. A call more or less does not matter to an estimate. */
		hits += data_race(record->hits);
		cond_resched();
	}
	return hits;
}

static int add_tally(unsigned long ip, unsigned long hits, int cpu, void *sum)
{
	*(u64 *)sum += hits;
	return 0;
}

static void add_usage(struct funcprof_profile *profile, int cpu, struct usage *sum, u64 *hits)
{
	struct funcprof_tables *store = funcprof_tables_of(profile, cpu);
	struct usage usage = { .store = store, .cpu = cpu };
	enum funcprof_route route;
	u64 tallied = 0;

	if (!store)
		return;

	funcprof_tables_read(cpu, copy_usage, &usage);
	if (profile->settings.mode == FUNCPROF_MODE_COUNT)
		funcprof_tallies_walk(profile, cpu, add_tally, &tallied);
	usage.passes[FUNCPROF_ROUTE_TALLY] += tallied;

	for (route = 0; route < FUNCPROF_ROUTES; route++)
		sum->passes[route] += usage.passes[route];
	sum->spent += usage.spent;
	/* Read last, so that they include every call in the passes. */
	if (profile->settings.mode != FUNCPROF_MODE_SAMPLE)
		*hits += hits_in(&store->normal) + hits_in(&store->nmi) + tallied;
}

/* What the profile, which must be running or just stopping, has cost so far. */
u64 funcprof_overhead_ns(void)
{
	struct funcprof_profile *profile = funcprof_profile();
	bool counting = profile->settings.mode == FUNCPROF_MODE_COUNT;
	enum funcprof_route route;
	struct usage sum = {};
	u64 hits = 0, ticks;
	int cpu;

	for_each_possible_cpu(cpu)
		add_usage(profile, cpu, &sum, &hits);

	/* But in sample mode, the common route has no count: it has the hits that took no other. */
	for (route = 0; route <= FUNCPROF_ROUTE_TALLY; route++)
		hits -= min(hits, sum.passes[route]);
	sum.passes[counting ? FUNCPROF_ROUTE_COUNT : FUNCPROF_ROUTE_FAST] += hits;

	ticks = sum.spent;
	for (route = 0; route < FUNCPROF_ROUTES; route++)
		ticks += sum.passes[route] * profile->costs[route].total;
	return funcprof_ticks_to_ns(ticks, profile->base.clock.khz);
}
