// SPDX-License-Identifier: GPL-2.0
/*
 * Starting, stopping and freeing a collection of lock waits.
 */
#include <linux/cpu.h>
#include <linux/module.h>
#include <linux/sizes.h>
#include <linux/timekeeping.h>

#include "collectors/functions/control.h"
#include "collectors/locks/locks.h"
#include "lib/memory.h"

/* Enough for some 400 new rows on a CPU before its interrupts come on again. */
#define RESERVE_BYTES	SZ_256K

/* Guards the settings, the collection and the names of its records. */
DEFINE_MUTEX(funcprof_locks_mutex);

struct funcprof_lock_settings funcprof_lock_settings = {
	.groups		= BIT(FUNCPROF_BY_CALLER),
	.types		= FUNCPROF_ALL_LOCK_TYPES,
	.max_memory_kb	= 8192,
};

char *funcprof_lock_lists[FUNCPROF_LOCK_LISTS];
struct funcprof_locks *funcprof_locks;
bool funcprof_locks_running;

static void destroy(struct funcprof_locks *locks)
{
	int cpu;

	if (!locks)
		return;
	for_each_possible_cpu(cpu) {
		struct funcprof_lock_table *table;

		table = locks->cpus ? funcprof_lock_table(locks, cpu) : NULL;
		if (table)
			funcprof_pool_destroy(&table->pool);
		kvfree(table);
	}
	free_percpu(locks->cpus);
	funcprof_lock_scope_free(&locks->scope);
	funcprof_arena_free(&locks->names);
	kvfree(locks);
}

/* Returns false for lack of memory. */
static bool make_table(struct funcprof_locks *locks, int cpu)
{
	size_t cap = min_t(u64, (u64)locks->settings.max_memory_kb * SZ_1K, SIZE_MAX);
	struct funcprof_lock_table *table = funcprof_alloc_node(sizeof(*table), cpu_to_node(cpu));
	int err;

	if (!table)
		return false;
	table->cursor.pool = &table->pool;
	err = funcprof_pool_init(&table->pool, cpu, RESERVE_BYTES, cap);
	/* Pairs with the acquire in funcprof_lock_table(). */
	smp_store_release(&per_cpu_ptr(locks->cpus, cpu)->table, table);
	return !err;
}

/* The collection that a CPU gets a table in as it comes online; under the hotplug lock. */
static struct funcprof_locks *following;

/* A lack of memory is no reason to keep a CPU down: its waits count as lost. */
static int locks_prepare_cpu(unsigned int cpu)
{
	if (following && !funcprof_lock_table(following, cpu))
		make_table(following, cpu);
	return 0;
}

static int make_tables(struct funcprof_locks *locks)
{
	int cpu;

	locks->cpus = alloc_percpu_gfp(struct funcprof_lock_cpu, FUNCPROF_GFP);
	if (!locks->cpus)
		return -ENOMEM;

	guard(cpus_read_lock)();
	for_each_online_cpu(cpu) {
		if (!make_table(locks, cpu))
			return -ENOMEM;
	}
	following = locks;
	return 0;
}

static void make_no_more_tables(void)
{
	guard(cpus_read_lock)();
	following = NULL;
}

static int __init funcprof_locks_watch_cpus(void)
{
	return min(cpuhp_setup_state_nocalls(CPUHP_BP_PREPARE_DYN, "trace/funcprof:locks",
					     locks_prepare_cpu, NULL), 0);
}
subsys_initcall(funcprof_locks_watch_cpus);

static int prepare(struct funcprof_locks *locks)
{
	struct funcprof_lock_scope *scope = &locks->scope;
	unsigned int list;
	size_t error_at;
	int err;

	for (list = 0; list < FUNCPROF_LOCK_LISTS; list++) {
		err = funcprof_lock_scope_parse(scope, list, funcprof_lock_lists[list], &error_at);
		if (err)
			return err;
	}
	locks->settings = funcprof_lock_settings;
	locks->narrowed = locks->settings.types != FUNCPROF_ALL_LOCK_TYPES || scope->nr_locks ||
			  scope->nr_pids || scope->cgroup;
	funcprof_clock_choose(&locks->clock, !READ_ONCE(funcprof_settings.local_clock));
	locks->filter = funcprof_ns_to_ticks(locks->settings.filter_ns, locks->clock.khz);
	funcprof_lock_alias_init();
	return make_tables(locks);
}

/* On failure the last collection stays. -EINVAL: something that a list names is gone. */
int funcprof_locks_start(void)
{
	struct funcprof_locks *locks;
	int err;

	lockdep_assert_held(&funcprof_locks_mutex);
	if (funcprof_locks_running)
		return 0;

	locks = funcprof_alloc(sizeof(*locks));
	if (!locks)
		return -ENOMEM;
	err = prepare(locks) ?: funcprof_waits_attach(locks);
	if (err) {
		make_no_more_tables();
	} else {
		locks->started_ns = ktime_get_ns();
		funcprof_locks_running = true;
		swap(locks, funcprof_locks);
	}
	destroy(locks);
	return err;
}

void funcprof_locks_stop(void)
{
	struct funcprof_locks *locks = funcprof_locks;
	int cpu;

	lockdep_assert_held(&funcprof_locks_mutex);
	if (!funcprof_locks_running)
		return;

	locks->stopped_ns = ktime_get_ns();
	locks->clock_unstable = funcprof_clock_is_unstable(&locks->clock);
	funcprof_waits_detach(locks);
	make_no_more_tables();
	funcprof_locks_running = false;
	for_each_possible_cpu(cpu) {
		struct funcprof_lock_table *table = funcprof_lock_table(locks, cpu);

		if (table)
			funcprof_pool_settle(&table->pool);
	}
	funcprof_lock_scope_free(&locks->scope);
	/* While the cgroups are still there. If this fails, a reader tries again. */
	funcprof_locks_name(locks);
}

/* The collection must be stopped. */
void funcprof_locks_free(void)
{
	lockdep_assert_held(&funcprof_locks_mutex);
	destroy(funcprof_locks);
	funcprof_locks = NULL;
}

#ifdef CONFIG_MODULES

static bool is_going(unsigned long address, const struct module *mod)
{
	/* A module's init sections go once it is live, and the rest after it is going. */
	return mod->state == MODULE_STATE_LIVE ? within_module_init(address, mod) :
						 within_module(address, mod);
}

static bool refers_to(const struct funcprof_lock_record *record, const struct module *mod)
{
	unsigned int i = record->key.nr_frames + record->key.nr_owner_frames;

	while (i--) {
		if (is_going(record->frames[i], mod))
			return true;
	}
	return is_going(record->key.lock, mod);
}

static void retire_records(struct funcprof_lock_record *record, const struct module *mod)
{
	for (; record; record = record->older) {
		if (refers_to(record, mod))
			WRITE_ONCE(record->retired, true);
		cond_resched();
	}
}

/* Keep the names of what is about to be freed, and let its addresses start afresh. */
static int locks_module_event(struct notifier_block *block, unsigned long state, void *mod)
{
	struct funcprof_lock_scope *scope;
	unsigned int i;
	int cpu;

	if (state != MODULE_STATE_LIVE && state != MODULE_STATE_GOING)
		return NOTIFY_DONE;

	guard(mutex)(&funcprof_locks_mutex);
	if (!funcprof_locks)
		return NOTIFY_DONE;

	funcprof_locks_name(funcprof_locks);
	for_each_possible_cpu(cpu)
		retire_records(funcprof_lock_records(funcprof_locks, cpu), mod);
	scope = &funcprof_locks->scope;
	for (i = 0; i < scope->nr_locks; i++) {
		if (is_going(scope->locks[i].start, mod))
			WRITE_ONCE(scope->locks[i].size, 0);
	}
	return NOTIFY_OK;
}

static int __init funcprof_locks_watch_modules(void)
{
	static struct notifier_block notifier = {
		.notifier_call = locks_module_event,
		.priority = INT_MIN,
	};

	return register_module_notifier(&notifier);
}
device_initcall(funcprof_locks_watch_modules);

#endif /* CONFIG_MODULES */
