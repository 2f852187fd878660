// SPDX-License-Identifier: GPL-2.0
/*
 * The tallies of count and sample mode.
 *
 * A trampoline counts with interrupts on, so it can be preempted, and go on at any
 * later time on any CPU. That is safe since all CPUs share the slots, a slot never changes
 * hands, the count is one instruction, and the memory outlasts a Tasks RCU grace period.
 */
#include <linux/ftrace.h>
#include <linux/funcprof_gate.h>
#include <linux/percpu.h>
#include <linux/sizes.h>

#include "../../../trace.h"
#include "hook/sample/sampler.h"
#include "hook/scope.h"
#include "hook/tables/tally.h"
#include "lib/memory.h"

/* The records that this many counters become at the stop fit in a CPU's spare pages. */
#define BLOCKS		3
#define BLOCK_BYTES	SZ_32K
#define BLOCK_COUNTERS	(BLOCK_BYTES / sizeof(long))
#define COUNTERS	(BLOCKS * BLOCK_COUNTERS)

/* With this cap, the tallies and the records of every function in a kernel fit. */
#define MIN_MEMORY_KB	4096

static_assert(sizeof(struct tally_slot) == 1 << FUNCPROF_SITE_SHIFT);

#define SLOTS_BYTES	(FUNCPROF_TALLY_SLOTS * sizeof(struct tally_slot))

struct funcprof_tallies {
	struct tally_slot	*slots;
	long __percpu		*blocks[BLOCKS];
	atomic_t		nr_counters;
	struct rcu_head		rcu;
};

struct tally_slot *funcprof_tally_slots __read_mostly;

static struct funcprof_tallies *newest;

long *funcprof_tally_here(unsigned long ip)
{
	unsigned long site = ip + MCOUNT_INSN_SIZE;
	size_t index = funcprof_tally_index(site);
	struct tally_slot *slot = &newest->slots[index];
	unsigned int number;

	if (index < 2)
		return NULL;
	if (READ_ONCE(slot->counter) && READ_ONCE(slot->site) != site)
		slot = &newest->slots[index ^ 1];

	if (!READ_ONCE(slot->counter) && atomic_read(&newest->nr_counters) < COUNTERS) {
		/* If another CPU gets the slot first, this counter stays unused. */
		number = atomic_fetch_inc(&newest->nr_counters);
		if (number < COUNTERS &&
		    !cmpxchg(&slot->counter, NULL,
			     newest->blocks[number / BLOCK_COUNTERS] + number % BLOCK_COUNTERS))
			WRITE_ONCE(slot->site, site);
	}

	return funcprof_tally_find(ip);
}

static void tallies_free(struct rcu_head *rcu)
{
	struct funcprof_tallies *tallies = container_of(rcu, struct funcprof_tallies, rcu);
	unsigned int i;

	for (i = 0; i < BLOCKS; i++)
		free_percpu(tallies->blocks[i]);
	kvfree(tallies->slots);
	kvfree(tallies);
}

static size_t tallies_bytes(void)
{
	return SLOTS_BYTES + (size_t)num_possible_cpus() * BLOCKS * BLOCK_BYTES;
}

static bool tallies_alloc(struct funcprof_tallies *tallies)
{
	unsigned int i;

	for (i = 0; i < BLOCKS; i++) {
		tallies->blocks[i] = __alloc_percpu_gfp(BLOCK_BYTES, sizeof(long), FUNCPROF_GFP);
		if (!tallies->blocks[i])
			return false;
	}
	tallies->slots = funcprof_alloc(SLOTS_BYTES);
	return tallies->slots;
}

/* Give @profile tallies, if it has a use for them and there is memory to spare. */
void funcprof_tallies_create(struct funcprof_profile *profile)
{
	enum funcprof_mode mode = profile->settings.mode;
	struct funcprof_tallies *tallies;

	if ((mode != FUNCPROF_MODE_COUNT && mode != FUNCPROF_MODE_SAMPLE) ||
	    profile->base.max_memory_kb < MIN_MEMORY_KB || !funcprof_can_spare(tallies_bytes()))
		return;

	tallies = funcprof_alloc(sizeof(*tallies));
	if (!tallies)
		return;
	if (!tallies_alloc(tallies))
		return tallies_free(&tallies->rcu);

	WRITE_ONCE(profile->tallies, tallies);
	newest = tallies;
	WRITE_ONCE(funcprof_tally_slots, tallies->slots);
}

/*
 * No ftrace site may lead to them any more: sample mode's trampoline reads a slot whatever
 * the gate says. An ftrace that has shut itself down leaves the sites as they are.
 */
void funcprof_tallies_destroy(struct funcprof_profile *profile)
{
	if (profile->tallies && !ftrace_is_dead())
		call_rcu_tasks(&profile->tallies->rcu, tallies_free);
	WRITE_ONCE(profile->tallies, NULL);
}

size_t funcprof_tallies_bytes(const struct funcprof_profile *profile)
{
	return profile->tallies ? tallies_bytes() : 0;
}

/* About how many functions have one. */
size_t funcprof_tallies_count(const struct funcprof_profile *profile)
{
	return profile->tallies ? atomic_read(&profile->tallies->nr_counters) : 0;
}

/* Forget the calls of calibration, which has used only the first block. */
void funcprof_tallies_clear(struct funcprof_profile *profile)
{
	int cpu;

	if (!profile->tallies)
		return;
	for_each_possible_cpu(cpu)
		memset(per_cpu_ptr(profile->tallies->blocks[0], cpu), 0,
		       funcprof_tallies_count(profile) * sizeof(long));
}

/* Call @visit for each function that has hits in its tally on @cpu. */
int funcprof_tallies_walk(struct funcprof_profile *profile, int cpu, funcprof_tally_visitor *visit,
			  void *data)
{
	unsigned long site, hits;
	struct tally_slot *slot;
	int i, err;

	/* Such a CPU has only the calls of tasks that migrated from inside the trampoline. */
	if (!profile->tallies || !funcprof_scope_has_cpu(cpu))
		return 0;

	for (i = 0; i < FUNCPROF_TALLY_SLOTS; i++) {
		slot = &profile->tallies->slots[i];
		/* Pairs with the cmpxchg() in funcprof_tally_here(). */
		site = smp_load_acquire(&slot->site);
		hits = site ? READ_ONCE(*per_cpu_ptr(slot->counter, cpu)) : 0;
		err = hits ? visit(site - MCOUNT_INSN_SIZE, hits, cpu, data) : 0;
		if (err)
			return err;
	}
	cond_resched();
	return 0;
}

static int fold(unsigned long ip, unsigned long hits, int cpu, void *data)
{
	struct funcprof_table *table = data;
	struct funcprof_record *record = funcprof_table_get(table, ip);

	if (!record) {
		table->lost[FUNCPROF_LOST_MEMORY] += max_t(long, hits, 0);
		return 0;
	}
	record->hits += hits;
	if (table->record_size == sizeof(struct funcprof_sampler))
		record->untimed += hits;
	else
		table->passes[FUNCPROF_ROUTE_TALLY] += hits;
	return 0;
}

/*
 * Move the hits into the records, where a late count cannot change them. The hook is stopped.
 * In sample mode, only tasks that migrated in the trampoline have left anything: +1 on one
 * CPU, and -1 on another.
 */
void funcprof_tallies_fold(struct funcprof_profile *profile)
{
	struct funcprof_tables *store;
	int cpu;

	for_each_possible_cpu(cpu) {
		store = funcprof_tables_of(profile, cpu);
		if (store)
			funcprof_tallies_walk(profile, cpu, fold, &store->normal);
	}
	funcprof_tallies_destroy(profile);
}

/* Replace the address of each function that is going with one that no call will match. */
void funcprof_tallies_retire(struct funcprof_profile *profile, const struct funcprof_going *going)
{
	struct tally_slot *slot;
	unsigned long site, ip;
	int i;

	for (i = 0; profile->tallies && i < FUNCPROF_TALLY_SLOTS; i++) {
		slot = &profile->tallies->slots[i];
		site = READ_ONCE(slot->site);
		if (!site)
			continue;
		ip = site - MCOUNT_INSN_SIZE;
		funcprof_retire(going, &ip);
		WRITE_ONCE(slot->site, ip + MCOUNT_INSN_SIZE);
	}
}
