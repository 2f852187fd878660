// SPDX-License-Identifier: GPL-2.0
/*
 * Starting, stopping and resetting an interrupt collector.
 */
#include <linux/cpu.h>
#include <linux/sizes.h>
#include <linux/slab.h>
#include <linux/smp.h>
#include <linux/timekeeping.h>

#include "collector.h"

#define CREATE_TRACE_POINTS
#include <trace/events/funcprof_irq.h>

/* Guards every collector's settings and run. */
DEFINE_MUTEX(funcprof_irq_mutex);

struct visit {
	void				(*func)(struct funcprof_irq_store *store, void *data);
	struct funcprof_irq_store	*store;
	void				*data;
};

static void visit_ipi(void *info)
{
	struct visit *visit = info;

	visit->func(visit->store, visit->data);
}

/*
 * Call @func with the store of @cpu: while the collector runs, on that CPU and
 * with interrupts off. That is a section like any other, so @func must be brief.
 */
void funcprof_irq_on_cpu(const struct funcprof_irq_collector *collector, int cpu,
			 void (*func)(struct funcprof_irq_store *store, void *data), void *data)
{
	struct visit visit = { func, collector->run->stores[cpu], data };

	lockdep_assert_held(&funcprof_irq_mutex);
	guard(cpus_read_lock)();
	if (collector->running && cpu_online(cpu))
		smp_call_function_single(cpu, visit_ipi, &visit, true);
	else
		visit_ipi(&visit);
}

static void store_threshold(struct funcprof_irq_store *store, void *data)
{
	u64 ns = *(u64 *)data;

	store->threshold = ns ? funcprof_ns_to_ticks(ns, store->clock.khz) : U64_MAX;
}

void funcprof_irq_set_threshold(struct funcprof_irq_collector *collector, u64 ns)
{
	int cpu;

	collector->threshold_ns = ns;
	if (!collector->running)
		return;
	for_each_possible_cpu(cpu)
		funcprof_irq_on_cpu(collector, cpu, store_threshold, &ns);
}

static void run_free(struct funcprof_irq_run *run)
{
	int cpu;

	if (!run)
		return;
	for_each_possible_cpu(cpu) {
		if (run->stores[cpu])
			funcprof_pool_destroy(&run->stores[cpu]->pool);
		kvfree(run->stores[cpu]);
	}
	funcprof_symtab_free(&run->retired);
	kvfree(run);
}

static struct funcprof_irq_run *run_create(struct funcprof_irq_collector *collector)
{
	size_t cap = (size_t)collector->max_memory_kb * SZ_1K;
	struct funcprof_irq_run *run;
	int cpu;

	run = kvzalloc(struct_size(run, stores, nr_cpu_ids), GFP_KERNEL);
	if (!run)
		return NULL;
	funcprof_clock_choose(&run->clock, true);

	for_each_possible_cpu(cpu) {
		struct funcprof_irq_store *store;

		store = collector->create(collector, cpu, run->clock.khz);
		run->stores[cpu] = store;
		if (!store ||
		    funcprof_pool_init(&store->pool, cpu, min(collector->reserve, cap), cap)) {
			run_free(run);
			return NULL;
		}
		store->cursor.pool = &store->pool;
		store->clock = run->clock;
		store_threshold(store, &collector->threshold_ns);
	}
	return run;
}

struct handover {
	struct funcprof_irq_store	**live;
	bool				start;
};

static void hand_over(struct funcprof_irq_store *store, void *data)
{
	struct handover *handover = data;

	*handover->live = handover->start ? store : NULL;
}

/* Give each CPU its store of the run, or none. After that no hook uses the one before. */
static void set_live(struct funcprof_irq_collector *collector, bool start)
{
	int cpu;

	for_each_possible_cpu(cpu) {
		struct handover handover = { per_cpu_ptr(collector->live, cpu), start };

		funcprof_irq_on_cpu(collector, cpu, hand_over, &handover);
	}
}

/* Begin a new run, in place of the last one, which may be live. A failure changes nothing. */
int funcprof_irq_start(struct funcprof_irq_collector *collector)
{
	struct funcprof_irq_run *old = collector->run, *run = run_create(collector);
	int err;

	if (!run)
		return -ENOMEM;
	err = collector->running ? 0 : collector->hook();
	if (err) {
		run_free(run);
		return err;
	}

	/* Freeing pages takes long sections: keep them out of the new run if they can be. */
	if (!collector->running)
		run_free(no_free_ptr(old));

	collector->run = run;
	collector->running = true;
	run->start_ns = ktime_get_ns();
	set_live(collector, true);
	run_free(old);
	return 0;
}

void funcprof_irq_stop(struct funcprof_irq_collector *collector)
{
	struct funcprof_irq_run *run = collector->run;
	int cpu;

	if (!collector->running)
		return;

	set_live(collector, false);
	run->duration_ns = ktime_get_ns() - run->start_ns;
	collector->running = false;
	collector->unhook();
	for_each_possible_cpu(cpu)
		funcprof_pool_settle(&run->stores[cpu]->pool);
}

/* Discard the data. A collector that is running goes on. */
int funcprof_irq_reset(struct funcprof_irq_collector *collector)
{
	if (collector->running)
		return funcprof_irq_start(collector);

	run_free(collector->run);
	collector->run = NULL;
	return 0;
}
