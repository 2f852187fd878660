// SPDX-License-Identifier: GPL-2.0
/*
 * Registering a collector: its folder, and the files that every collector has.
 */
#include <linux/rculist.h>
#include <linux/timekeeping.h>
#include <linux/tracefs.h>

#include "../../trace.h"
#include "core/files.h"
#include "core/items.h"

static int explain_start(const struct funcprof_control *control, const char *text, int err)
{
	if (!err)
		return 0;
	if (control->collector->failure)
		return __funcprof_refuse(control, text, 0, err, control->collector->failure);
	return funcprof_refuse(control, text, err,
			       "Out of memory; free some, or lower max_memory_kb");
}

int funcprof_enable_show(struct seq_file *m, const struct funcprof_control *control)
{
	seq_printf(m, "%d\n", control->collector->running);
	return 0;
}

/* Start or stop, because @text was written to @control. */
int funcprof_enable(const struct funcprof_control *control, const char *text, bool on)
{
	if (on)
		return explain_start(control, text, funcprof_start(control->collector));
	funcprof_stop(control->collector);
	return 0;
}

static int enable_store(const struct funcprof_control *control, const char *text)
{
	unsigned int on;

	if (kstrtouint(text, 10, &on) || on > 1)
		return funcprof_refuse(control, text, -EINVAL, "Write 1 or 0");
	return funcprof_enable(control, text, on);
}

/* Both reset and free. Only the first is allowed while the collector runs. */
static int reset_store(const struct funcprof_control *control, const char *text)
{
	if (strcmp(text, "1"))
		return funcprof_refuse(control, text, -EINVAL, "Write 1 to discard the data");
	return explain_start(control, text, funcprof_reset(control->collector));
}

static int threshold_store(const struct funcprof_control *control, const char *text)
{
	u64 ns;
	int err = funcprof_read_duration(control, text, &ns);

	if (!err)
		funcprof_set_threshold(control->collector, ns);
	return err;
}

struct funcprof_status funcprof_status_of(struct funcprof_collector *collector)
{
	struct funcprof_collection *collection = collector->collection;
	struct funcprof_status status = { .state = "off" };
	unsigned int i;
	int cpu;

	if (!collection)
		return status;

	status.state = collector->running ? "running" : "stopped";
	status.clock = &collection->clock;
	status.duration_ns = collector->running ? ktime_get_ns() - collection->start_ns :
						  collection->duration_ns;
	status.clock_unstable = collector->running ? funcprof_clock_is_unstable(status.clock) :
						     collection->clock_unstable;
	status.lost_cpus = READ_ONCE(collection->lost_cpus);
	status.usage.bytes = collection->retired.arena.bytes;
	for (cpu = 0; funcprof_next_store(collection, &cpu); cpu++) {
		status.usage.bytes += collection->stores[cpu]->fixed_bytes;
		funcprof_usage_add(&status.usage, &collection->stores[cpu]->pool);
	}
	for_each_possible_cpu(cpu) {
		for (i = 0; i < FUNCPROF_COUNTERS; i++) {
			/* A count that is made meanwhile may or may not be seen. */
			status.counters[i] += data_race(per_cpu_ptr(collection->counters, cpu)[i]);
		}
	}
	return status;
}

void funcprof_show_counters(struct seq_file *m, const struct funcprof_collector *collector,
			    const struct funcprof_status *status)
{
	unsigned int i;

	for (i = 0; i < FUNCPROF_COUNTERS && collector->counters[i]; i++)
		seq_printf(m, "%s: %llu\n", collector->counters[i], status->counters[i]);
}

/* The lines that tell why memory was short, and of a bad clock. */
void funcprof_show_health(struct seq_file *m, const struct funcprof_status *status)
{
	seq_printf(m, "memory_limit_reached: %d\n", status->usage.at_limit);
	seq_printf(m, "memory_failures: %lu\n", status->usage.failures);
	seq_printf(m, "clock_unstable: %d\n", status->clock_unstable);
}

int funcprof_standard_status_show(struct seq_file *m, const struct funcprof_control *control)
{
	struct funcprof_status status = funcprof_status_of(control->collector);
	struct funcprof_clock clock;

	if (status.clock)
		clock = *status.clock;
	else
		funcprof_clock_choose(&clock, !READ_ONCE(funcprof_local_clock));

	seq_printf(m, "state: %s\n", status.state);
	seq_printf(m, "clock: %s\n", clock.name);
	seq_printf(m, "clock_khz: %u\n", clock.khz);
	seq_printf(m, "duration_ns: %llu\n", status.duration_ns);
	seq_printf(m, "memory_kb: %zu\n", status.usage.bytes / SZ_1K);
	funcprof_show_counters(m, control->collector, &status);
	seq_printf(m, "lost_cpus: %u\n", status.lost_cpus);
	funcprof_show_health(m, &status);
	return 0;
}

static int __init create_files(struct funcprof_collector *collector)
{
	const struct funcprof_control standard[] = {
		{ "enable", funcprof_enable_show, enable_store, .any_time = true },
		{ "reset", NULL, reset_store, .any_time = true },
		{ "free", NULL, reset_store },
		{ "status", collector->show_status ?: funcprof_standard_status_show },
		{
			FUNCPROF_NUMBER("max_memory_kb", &collector->max_memory_kb),
			.min = FUNCPROF_MIN_MEMORY_KB,
			.max = FUNCPROF_MAX_MEMORY_KB,
			.remedy = "Write a number of KiB from " __stringify(FUNCPROF_MIN_MEMORY_KB)
				  " to " __stringify(FUNCPROF_MAX_MEMORY_KB),
		}, {
			collector->has_threshold ? "threshold" : NULL,
			funcprof_duration_show, threshold_store, &collector->threshold_ns,
			.any_time = true,
		},
		{}
	};

	return funcprof_add_controls(collector, collector->dir, standard) ?:
	       funcprof_add_controls(collector, collector->dir, collector->controls) ?:
	       funcprof_add_views(collector, collector->dir, collector->views) ?:
	       (collector->layout ? funcprof_item_files_create(collector) : 0);
}

int __init funcprof_register(struct funcprof_collector *collector)
{
	static struct dentry *top __initdata;

	list_add_tail_rcu(&collector->list, &funcprof_collectors);
	/* It fails under lockdown, and has said so. */
	if (tracing_init_dentry())
		return 0;

	top = top ?: tracefs_create_dir("funcprof", NULL);
	collector->dir = top && collector->name ? tracefs_create_dir(collector->name, top) : top;
	return collector->dir ? create_files(collector) : -ENOMEM;
}
