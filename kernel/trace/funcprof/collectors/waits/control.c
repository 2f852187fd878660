// SPDX-License-Identifier: GPL-2.0
/*
 * The collector of time off the CPU: its settings, and the steps of its life.
 */
#include "collectors/waits/waits.h"

static struct funcprof_collector wait_collector;

static struct funcprof_task_settings tasks;
static unsigned int user_stacks;
static u64 filter_ns;

static int waits_prepare(struct funcprof_collection *collection)
{
	struct funcprof_waits *waits = to_waits(collection);
	static unsigned int last_run;
	int err;

	waits->run = ++last_run;
	waits->filter_ns = filter_ns;
	waits->filter = funcprof_ns_to_ticks(filter_ns, collection->clock.khz);
	err = funcprof_task_scope_init(&waits->scope, &tasks, collection) ?:
	      funcprof_slots_create(&waits->waiters, sizeof(struct funcprof_waiter));
	if (err || !user_stacks)
		return err;

	waits->user_frames = funcprof_alloc(array_size(funcprof_slots_count(&waits->waiters),
						       sizeof(*waits->user_frames)));
	return waits->user_frames ? 0 : -ENOMEM;
}

static void waits_release(struct funcprof_collection *collection)
{
	struct funcprof_waits *waits = to_waits(collection);

	funcprof_task_scope_free(&waits->scope);
	funcprof_slots_destroy(&waits->waiters);
	kvfree(no_free_ptr(waits->user_frames));
}

static void waits_unhook(struct funcprof_collection *collection)
{
	funcprof_switches_unhook(collection);
	to_waits(collection)->open = funcprof_switches_open(to_waits(collection));
	waits_release(collection);
}

static int waits_status_show(struct seq_file *m, const struct funcprof_control *control)
{
	struct funcprof_collection *collection = wait_collector.collection;

	funcprof_standard_status_show(m, control);
	seq_printf(m, "duration_filter_ns: %llu\n",
		   collection ? to_waits(collection)->filter_ns : filter_ns);
	seq_printf(m, "open: %lu\n", collection ? funcprof_switches_open(to_waits(collection)) : 0);
	return 0;
}

static const struct funcprof_control controls[] = {
	{ FUNCPROF_DURATION("duration_filter", &filter_ns) },
	{
		FUNCPROF_NUMBER("user_stacks", &user_stacks),
		.max = IS_ENABLED(CONFIG_USER_STACKTRACE_SUPPORT),
		.remedy = IS_ENABLED(CONFIG_USER_STACKTRACE_SUPPORT) ? "Write 1 or 0" :
			  "This architecture cannot walk user stacks; write 0",
	},
	{ FUNCPROF_PIDS(&tasks.pids) },
	{ FUNCPROF_CGROUP(&tasks.cgroup) },
	{}
};

static struct funcprof_collector wait_collector = {
	FUNCPROF_COLLECTOR(wait_collector, waits),
	.steps = {
		.prepare	= waits_prepare,
		.hook		= funcprof_switches_hook,
		.record		= funcprof_switches_record,
		.unhook		= waits_unhook,
		.release	= waits_release,
	},
	.collection_size = sizeof(struct funcprof_waits),
	.store_size	= sizeof(struct funcprof_wait_store),
	.reserve	= SZ_128K,
	.live		= &funcprof_wait_store,
	.counters = {
		[FUNCPROF_OFF_CPU_FILTERED]		= "filtered",
		[FUNCPROF_OFF_CPU_LOST_MEMORY]		= "lost_memory",
		[FUNCPROF_OFF_CPU_LOST_TASKS]		= "lost_tasks",
		[FUNCPROF_OFF_CPU_LOST_USER_STACKS]	= "lost_user_stacks",
	},
	.layout		= &funcprof_wait_layout,
	.controls	= controls,
	.show_status	= waits_status_show,
	.max_memory_kb	= 16384,
};

static int __init waits_init(void)
{
	funcprof_switches_init();
	return funcprof_register(&wait_collector);
}
device_initcall(waits_init);
