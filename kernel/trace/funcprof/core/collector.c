// SPDX-License-Identifier: GPL-2.0
/*
 * Starting, stopping and resetting an interrupt collector, and following CPU hotplug.
 */
#include <linux/cpu.h>
#include <linux/sizes.h>
#include <linux/smp.h>
#include <linux/timekeeping.h>

#include "core/collector.h"
#include "core/suspend.h"
#include "lib/memory.h"

#define CREATE_TRACE_POINTS
#include <trace/events/funcprof_irq.h>

/* Guards every collector's settings and run. */
DEFINE_MUTEX(funcprof_irq_mutex);

/* Changed under that mutex and the CPU hotplug lock, so hotplug may walk it. */
static LIST_HEAD(running_collectors);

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

static void visit_cpu(const struct funcprof_irq_collector *collector, int cpu, struct visit *visit)
{
	lockdep_assert_held(&funcprof_irq_mutex);
	lockdep_assert_cpus_held();
	visit->store = collector->run->stores[cpu];
	if (collector->running && cpu_online(cpu))
		smp_call_function_single(cpu, visit_ipi, visit, true);
	else
		visit_ipi(visit);
}

/*
 * Call @func with the store of @cpu: while the collector runs, on that CPU and
 * with interrupts off. That is a section like any other, so @func must be brief.
 */
void funcprof_irq_on_cpu(const struct funcprof_irq_collector *collector, int cpu,
			 void (*func)(struct funcprof_irq_store *store, void *data), void *data)
{
	guard(cpus_read_lock)();
	visit_cpu(collector, cpu, &(struct visit){ .func = func, .data = data });
}

static void store_threshold(struct funcprof_irq_store *store, void *data)
{
	u64 ns = *(u64 *)data;

	store->threshold = ns ? funcprof_ns_to_ticks(ns, store->clock.khz) : U64_MAX;
}

void funcprof_irq_set_threshold(struct funcprof_irq_collector *collector, u64 ns)
{
	int cpu;

	guard(cpus_read_lock)();
	collector->threshold_ns = ns;
	if (!collector->running)
		return;
	for (cpu = 0; funcprof_irq_find_store(collector->run, &cpu); cpu++)
		visit_cpu(collector, cpu, &(struct visit){ .func = store_threshold, .data = &ns });
}

static void store_free(struct funcprof_irq_store *store)
{
	funcprof_pool_destroy(&store->pool);
	kvfree(store);
}

static void run_free(struct funcprof_irq_run *run)
{
	int cpu;

	if (!run)
		return;
	for (cpu = 0; funcprof_irq_find_store(run, &cpu); cpu++)
		store_free(run->stores[cpu]);
	funcprof_symtab_free(&run->retired);
	kvfree(run);
}

/* Returns false for lack of memory. */
static bool add_store(struct funcprof_irq_collector *collector, struct funcprof_irq_run *run,
		      int cpu)
{
	struct funcprof_irq_store *store = collector->create(collector, cpu, run->clock.khz);
	size_t cap = (size_t)collector->max_memory_kb * SZ_1K;

	if (!store)
		return false;
	if (funcprof_pool_init(&store->pool, cpu, min(collector->reserve, cap), cap)) {
		store_free(store);
		return false;
	}
	store->cursor.pool = &store->pool;
	store->clock = run->clock;
	store_threshold(store, &collector->threshold_ns);
	/* Pairs with the acquire in funcprof_irq_store_of(). */
	smp_store_release(&run->stores[cpu], store);
	return true;
}

/* A run with a store for each online CPU, or NULL. */
static struct funcprof_irq_run *run_create(struct funcprof_irq_collector *collector)
{
	struct funcprof_irq_run *run = funcprof_alloc(struct_size(run, stores, nr_cpu_ids));
	int cpu;

	if (!run)
		return NULL;
	funcprof_clock_choose(&run->clock, true);

	for_each_online_cpu(cpu) {
		if (!add_store(collector, run, cpu)) {
			run_free(run);
			return NULL;
		}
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

		visit_cpu(collector, cpu, &(struct visit){ .func = hand_over, .data = &handover });
	}
}

/* The hooks are in place. */
static int replace_run(struct funcprof_irq_collector *collector)
{
	struct funcprof_irq_run *old = collector->run, *run;

	guard(cpus_read_lock)();
	run = run_create(collector);
	if (!run)
		return -ENOMEM;

	if (!collector->running) {
		/* Freeing pages takes long sections: keep them out of the new run. */
		run_free(no_free_ptr(old));
		list_add(&collector->list, &running_collectors);
	}
	collector->run = run;
	collector->running = true;
	run->start_ns = ktime_get_ns();
	set_live(collector, true);
	run_free(old);
	return 0;
}

/* Begin a new run, in place of the last one, which may be live. A failure changes nothing. */
int funcprof_irq_start(struct funcprof_irq_collector *collector)
{
	int err = collector->running ? 0 : collector->hook();

	if (err)
		return err;
	err = replace_run(collector);
	if (!collector->running)
		collector->unhook();
	return err;
}

void funcprof_irq_stop(struct funcprof_irq_collector *collector)
{
	struct funcprof_irq_run *run = collector->run;
	int cpu;

	if (!collector->running)
		return;

	scoped_guard(cpus_read_lock) {
		set_live(collector, false);
		collector->running = false;
		list_del(&collector->list);
	}
	run->duration_ns = ktime_get_ns() - run->start_ns;
	run->clock_unstable = funcprof_clock_is_unstable(&run->clock);
	collector->unhook();
	for (cpu = 0; funcprof_irq_find_store(run, &cpu); cpu++)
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

/* @cpu runs no hook now, and is about to. */
static void resume_cpu(struct funcprof_irq_collector *collector, int cpu)
{
	struct funcprof_irq_store *store = collector->run->stores[cpu];

	if (store && collector->resume)
		collector->resume(store);
	*per_cpu_ptr(collector->live, cpu) = store;
}

/* Before @cpu comes online. A lack of memory is no reason to keep it down. */
static int prepare_cpu(unsigned int cpu)
{
	struct funcprof_irq_collector *collector;

	list_for_each_entry(collector, &running_collectors, list) {
		struct funcprof_irq_run *run = collector->run;

		if (!run->stores[cpu] && !add_store(collector, run, cpu))
			WRITE_ONCE(run->lost_cpus, run->lost_cpus + 1);
		resume_cpu(collector, cpu);
	}
	return 0;
}

/* Nothing is recorded while the machine sleeps, which is also no section: it delays nobody. */
static void collectors_suspend(void)
{
	struct funcprof_irq_collector *collector;

	list_for_each_entry(collector, &running_collectors, list)
		this_cpu_write(*collector->live, NULL);
}

static void collectors_resume(void)
{
	struct funcprof_irq_collector *collector;

	list_for_each_entry(collector, &running_collectors, list)
		resume_cpu(collector, smp_processor_id());
}

static int __init collectors_init(void)
{
	static struct funcprof_suspend_ops ops = {
		.suspend	= collectors_suspend,
		.resume		= collectors_resume,
	};

	funcprof_watch_suspend(&ops);
	return min(cpuhp_setup_state_nocalls(CPUHP_BP_PREPARE_DYN, "trace/funcprof:irq",
					     prepare_cpu, NULL), 0);
}
subsys_initcall(collectors_init);
