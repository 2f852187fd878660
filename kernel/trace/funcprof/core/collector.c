// SPDX-License-Identifier: GPL-2.0
/*
 * A collector's life: starting, stopping and discarding, and a store for each CPU that comes.
 */
#include <linux/cpu.h>
#include <linux/rculist.h>
#include <linux/sizes.h>
#include <linux/smp.h>
#include <linux/timekeeping.h>

#include "core/items.h"
#include "lib/memory.h"

LIST_HEAD(funcprof_collectors);
unsigned int funcprof_local_clock;

struct visit {
	void			(*func)(struct funcprof_store *store, void *data);
	struct funcprof_store	*store;
	void			*data;
};

static void visit_ipi(void *info)
{
	struct visit *visit = info;

	visit->func(visit->store, visit->data);
}

static void visit_cpu(struct funcprof_collection *collection, int cpu,
		      void (*func)(struct funcprof_store *store, void *data), void *data)
{
	struct visit visit = { func, collection->stores[cpu], data };

	lockdep_assert_held(&collection->collector->mutex);
	lockdep_assert_cpus_held();
	if (collection->collector->running && cpu_online(cpu))
		smp_call_function_single(cpu, visit_ipi, &visit, true);
	else
		visit_ipi(&visit);
}

/*
 * Call @func with the store of @cpu: while the collector runs, on that CPU and with interrupts
 * off, and so between two hooks that keep them off. @func must be brief.
 */
void funcprof_on_cpu(struct funcprof_collection *collection, int cpu,
		     void (*func)(struct funcprof_store *store, void *data), void *data)
{
	guard(cpus_read_lock)();
	visit_cpu(collection, cpu, func, data);
}

static void set_threshold(struct funcprof_store *store, void *unused)
{
	u64 ns = store->collection->collector->threshold_ns;

	store->threshold = ns ? funcprof_ns_to_ticks(ns, store->clock.khz) : U64_MAX;
}

void funcprof_set_threshold(struct funcprof_collector *collector, u64 ns)
{
	int cpu;

	guard(cpus_read_lock)();
	collector->threshold_ns = ns;
	for (cpu = 0; collector->running && funcprof_next_store(collector->collection, &cpu); cpu++)
		visit_cpu(collector->collection, cpu, set_threshold, NULL);
}

/* @size zeroed bytes that begin with a store, whose pool is filled; or NULL for lack of memory. */
struct funcprof_store *funcprof_store_create(struct funcprof_collection *collection, int cpu,
					     size_t size)
{
	size_t cap = min_t(u64, (u64)collection->max_memory_kb * SZ_1K, SIZE_MAX);
	struct funcprof_store *store = funcprof_alloc_node(size, cpu_to_node(cpu));

	if (!store)
		return NULL;
	store->cursor.pool = &store->pool;
	if (!funcprof_pool_init(&store->pool, cpu, min(collection->collector->reserve, cap), cap))
		return store;
	funcprof_store_destroy(store);
	return NULL;
}

void funcprof_store_destroy(struct funcprof_store *store)
{
	funcprof_pool_destroy(&store->pool);
	kvfree(store);
}

/* Give @cpu a store unless it has one. Returns false for lack of memory. Needs the hotplug lock. */
bool funcprof_store_add(struct funcprof_collection *collection, int cpu)
{
	const struct funcprof_collector *collector = collection->collector;
	struct funcprof_store *store = collection->stores[cpu];

	if (store)
		return true;
	store = collector->steps.create_store ? collector->steps.create_store(collection, cpu) :
		funcprof_store_create(collection, cpu, collector->store_size);
	if (!store)
		return false;

	store->collection = collection;
	store->clock = collection->clock;
	set_threshold(store, NULL);
	/* Pairs with the acquire in funcprof_store_of(). */
	smp_store_release(&collection->stores[cpu], store);
	return true;
}

static void collection_destroy(struct funcprof_collection *collection)
{
	const struct funcprof_steps *steps;
	int cpu;

	if (!collection)
		return;
	steps = &collection->collector->steps;
	for (cpu = 0; funcprof_next_store(collection, &cpu); cpu++)
		(steps->destroy_store ?: funcprof_store_destroy)(collection->stores[cpu]);
	if (steps->release)
		steps->release(collection);
	funcprof_symtab_free(&collection->retired);
	funcprof_arena_free(&collection->names);
	free_percpu(collection->counters);
	kvfree(collection);
}

static struct funcprof_collection *collection_create(struct funcprof_collector *collector)
{
	size_t size = max(collector->collection_size, sizeof(struct funcprof_collection));
	struct funcprof_collection *collection = funcprof_alloc(size + nr_cpu_ids * sizeof(void *));

	if (!collection)
		return NULL;
	collection->collector = collector;
	collection->max_memory_kb = collector->max_memory_kb;
	collection->stores = (void *)collection + size;
	funcprof_clock_choose(&collection->clock, !READ_ONCE(funcprof_local_clock));
	collection->counters = __alloc_percpu_gfp(FUNCPROF_COUNTERS * sizeof(u64), sizeof(u64),
						  FUNCPROF_GFP);
	if (collection->counters)
		return collection;
	kvfree(collection);
	return NULL;
}

/* Give a store to each CPU that is online, and to each that comes online from now on. */
static int follow_cpus(struct funcprof_collection *collection)
{
	int cpu;

	guard(cpus_read_lock)();
	for_each_online_cpu(cpu) {
		if (!funcprof_store_add(collection, cpu))
			return -ENOMEM;
	}
	collection->collector->following = collection;
	return 0;
}

static void unfollow_cpus(struct funcprof_collector *collector)
{
	guard(cpus_read_lock)();
	collector->following = NULL;
}

static void give_store(struct funcprof_store *store, void *live)
{
	*(struct funcprof_store **)live = store;
}

static void take_store(struct funcprof_store *store, void *live)
{
	give_store(NULL, live);
}

/* Give each CPU its store of @collection, or none. After that no hook uses the one before. */
static void set_running(struct funcprof_collection *collection, bool running)
{
	struct funcprof_collector *collector = collection->collector;
	int cpu;

	guard(cpus_read_lock)();
	collector->running = true;
	for_each_possible_cpu(cpu) {
		if (collector->live)
			visit_cpu(collection, cpu, running ? give_store : take_store,
				  per_cpu_ptr(collector->live, cpu));
	}
	collector->running = running;
}

/* Begin a new collection in place of the last, which may be running if there is no record step. */
static int replace_collection(struct funcprof_collector *collector)
{
	struct funcprof_collection *old = collector->collection, *collection;
	const struct funcprof_steps *steps = &collector->steps;
	int err;

	collector->failure = NULL;
	collection = collection_create(collector);
	if (!collection)
		return -ENOMEM;
	err = (steps->prepare ? steps->prepare(collection) : 0) ?: follow_cpus(collection);
	if (!err && !collector->running) {
		err = steps->hook(collection);
		if (err)
			unfollow_cpus(collector);
	}
	if (err) {
		collection_destroy(collection);
		return err;
	}

	/* If it can be, the work of freeing is kept out of the new collection. */
	if (!collector->running)
		collection_destroy(no_free_ptr(old));
	collector->collection = collection;
	collection->start_ns = ktime_get_ns();
	set_running(collection, true);
	if (steps->record)
		steps->record(collection, true);
	collection_destroy(old);
	return 0;
}

int funcprof_start(struct funcprof_collector *collector)
{
	lockdep_assert_held(&collector->mutex);
	return collector->running ? 0 : replace_collection(collector);
}

void funcprof_stop(struct funcprof_collector *collector)
{
	struct funcprof_collection *collection = collector->collection;
	int cpu;

	lockdep_assert_held(&collector->mutex);
	if (!collector->running)
		return;

	if (collector->steps.record)
		collector->steps.record(collection, false);
	set_running(collection, false);
	collection->duration_ns = ktime_get_ns() - collection->start_ns;
	collection->clock_unstable = funcprof_clock_is_unstable(&collection->clock);
	unfollow_cpus(collector);
	collector->steps.unhook(collection);
	for (cpu = 0; funcprof_next_store(collection, &cpu); cpu++)
		funcprof_pool_settle(&collection->stores[cpu]->pool);
	/* A name can be of something that is soon gone, such as a cgroup. */
	if (collector->layout)
		funcprof_items_name(collection);
}

/* The collector must be stopped. */
void funcprof_discard(struct funcprof_collector *collector)
{
	lockdep_assert_held(&collector->mutex);
	collection_destroy(no_free_ptr(collector->collection));
}

/* Discard the data. A running collector goes on, unless it has to pause and then fails to start. */
int funcprof_reset(struct funcprof_collector *collector)
{
	if (!collector->running) {
		funcprof_discard(collector);
		return 0;
	}
	if (collector->steps.record)
		funcprof_stop(collector);
	return replace_collection(collector);
}

/* @cpu runs no hook now, and is about to. */
void funcprof_resume_cpu(struct funcprof_collector *collector, int cpu)
{
	struct funcprof_store *store;

	if (!collector->running || !collector->live)
		return;
	store = collector->following->stores[cpu];
	if (store && collector->steps.resume_store)
		collector->steps.resume_store(store);
	*per_cpu_ptr(collector->live, cpu) = store;
}

/* Before @cpu comes online. A lack of memory is no reason to keep it down. */
static int prepare_cpu(unsigned int cpu)
{
	struct funcprof_collector *collector;

	list_for_each_entry_lockless(collector, &funcprof_collectors, list) {
		struct funcprof_collection *collection = collector->following;

		if (collection && !funcprof_store_add(collection, cpu))
			WRITE_ONCE(collection->lost_cpus, collection->lost_cpus + 1);
		funcprof_resume_cpu(collector, cpu);
	}
	return 0;
}

static int __init watch_cpus(void)
{
	return min(cpuhp_setup_state_nocalls(CPUHP_BP_PREPARE_DYN, "trace/funcprof:prepare",
					     prepare_cpu, NULL), 0);
}
subsys_initcall(watch_cpus);
