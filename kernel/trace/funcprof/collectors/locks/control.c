// SPDX-License-Identifier: GPL-2.0
/*
 * The lock-wait collector: the steps of its life, and its status.
 */
#include "collectors/locks/locks.h"

static struct funcprof_collector lock_collector;

static int locks_prepare(struct funcprof_collection *collection)
{
	struct funcprof_locks *locks = to_locks(collection);
	struct funcprof_lock_scope *scope = &locks->scope;
	size_t position;
	int err;

	err = funcprof_parse_words(funcprof_lock_names, funcprof_lock_scope_add, scope, &position);
	if (err == -EINVAL)
		return funcprof_fail(collection, err,
				     "A lock in lock_names is gone; write that file again");
	err = err ?: funcprof_task_scope_init(&scope->tasks, &funcprof_lock_tasks, collection);

	locks->settings = funcprof_lock_settings;
	locks->narrowed = locks->settings.types != FUNCPROF_ALL_LOCK_TYPES || scope->nr_locks ||
			  funcprof_task_scope_is_set(&scope->tasks);
	locks->filter = funcprof_ns_to_ticks(locks->settings.filter_ns, collection->clock.khz);
	funcprof_lock_alias_init();
	return err;
}

/* Whatever is loaded there next is not the lock that was asked for. */
static void locks_retire(const struct funcprof_going *going)
{
	struct funcprof_lock_scope *scope = &to_locks(going->collection)->scope;
	unsigned int i;

	for (i = 0; i < scope->nr_locks; i++) {
		if (funcprof_is_going(going, scope->locks[i].start))
			WRITE_ONCE(scope->locks[i].size, 0);
	}
}

static void locks_release(struct funcprof_collection *collection)
{
	funcprof_task_scope_free(&to_locks(collection)->scope.tasks);
}

const struct funcprof_lock_settings *funcprof_shown_lock_settings(void)
{
	struct funcprof_collection *collection = lock_collector.collection;

	return collection ? &to_locks(collection)->settings : &funcprof_lock_settings;
}

static int locks_status_show(struct seq_file *m, const struct funcprof_control *control)
{
	struct funcprof_status status = funcprof_status_of(&lock_collector);
	struct funcprof_collection *collection = lock_collector.collection;

	seq_printf(m, "state: %s\n", status.state);
	seq_printf(m, "clock: %s\n", collection ? status.clock->name : "none");
	seq_printf(m, "duration_ns: %llu\n", status.duration_ns);
	seq_printf(m, "duration_filter_ns: %llu\n", funcprof_shown_lock_settings()->filter_ns);
	seq_printf(m, "open: %lu\n", collection ? funcprof_waits_open(to_locks(collection)) : 0);
	funcprof_show_counters(m, &lock_collector, &status);
	seq_printf(m, "memory_kb: %zu\n", status.usage.bytes / SZ_1K);
	funcprof_show_health(m, &status);
	seq_printf(m, "clock_khz: %u\n", collection ? status.clock->khz : 0);
	seq_printf(m, "lost_cpus: %u\n", status.lost_cpus);
	return 0;
}

static struct funcprof_collector lock_collector = {
	FUNCPROF_COLLECTOR(lock_collector, locks),
	.steps = {
		.prepare	= locks_prepare,
		.hook		= funcprof_waits_hook,
		.record		= funcprof_waits_record,
		.retire		= locks_retire,
		.unhook		= funcprof_waits_unhook,
		.release	= locks_release,
	},
	.collection_size = sizeof(struct funcprof_locks),
	.store_size	= sizeof(struct funcprof_lock_store),
	/* Enough for some 400 new rows on a CPU before its interrupts come on again. */
	.reserve	= SZ_256K,
	.live		= &funcprof_lock_store,
	.counters = {
		[FUNCPROF_WAITS_FILTERED]	= "filtered",
		[FUNCPROF_WAITS_LOST_MEMORY]	= "lost_memory",
		[FUNCPROF_WAITS_LOST_WAITERS]	= "lost_waiters",
		[FUNCPROF_WAITS_LOST_NESTED]	= "lost_nested",
	},
	.layout		= &funcprof_lock_layout,
	.controls	= funcprof_lock_controls,
	.show_status	= locks_status_show,
	.max_memory_kb	= 8192,
};

static int __init locks_init(void)
{
	funcprof_lock_stack_init();
	return funcprof_register(&lock_collector);
}
device_initcall(locks_init);
