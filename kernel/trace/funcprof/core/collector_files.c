// SPDX-License-Identifier: GPL-2.0
/*
 * The files that every interrupt collector has.
 */
#include <linux/sizes.h>
#include <linux/timekeeping.h>
#include <linux/tracefs.h>

#include "core/collector_files.h"
#include "lib/memory.h"

#define MIN_MEMORY_KB	64
#define MAX_MEMORY_KB	65536

struct owned_control {
	struct funcprof_control		control;
	struct funcprof_irq_collector	*collector;
};

struct owned_view {
	struct funcprof_view		view;
	struct funcprof_irq_collector	*collector;
	const struct funcprof_irq_table	*table;
};

struct funcprof_irq_collector *funcprof_irq_owner(const struct funcprof_control *control)
{
	return container_of(control, struct owned_control, control)->collector;
}

int funcprof_irq_refuse_busy(const struct funcprof_control *control, const char *text)
{
	return funcprof_refuse(control, text, -EBUSY,
			       "The collector is running; write 0 to its enable file first");
}

static int explain_start(const struct funcprof_control *control, const char *text, int err)
{
	if (!err)
		return 0;
	return funcprof_refuse(control, text, err,
			       "Not enough memory to start; free some, or lower max_memory_kb");
}

static int enable_show(struct seq_file *m, const struct funcprof_control *control)
{
	guard(mutex)(&funcprof_irq_mutex);
	seq_printf(m, "%d\n", funcprof_irq_owner(control)->running);
	return 0;
}

static int enable_store(const struct funcprof_control *control, const char *text)
{
	struct funcprof_irq_collector *collector = funcprof_irq_owner(control);
	unsigned int enable;

	if (kstrtouint(text, 10, &enable) || enable > 1)
		return funcprof_refuse(control, text, -EINVAL, "Write 1 or 0");

	guard(mutex)(&funcprof_irq_mutex);
	if (!enable)
		funcprof_irq_stop(collector);
	else if (!collector->running)
		return explain_start(control, text, funcprof_irq_start(collector));
	return 0;
}

static int reset_store(const struct funcprof_control *control, const char *text)
{
	if (strcmp(text, "1"))
		return funcprof_refuse(control, text, -EINVAL, "Write 1 to discard the data");

	guard(mutex)(&funcprof_irq_mutex);
	return explain_start(control, text, funcprof_irq_reset(funcprof_irq_owner(control)));
}

static int threshold_show(struct seq_file *m, const struct funcprof_control *control)
{
	guard(mutex)(&funcprof_irq_mutex);
	seq_printf(m, "%lluns\n", funcprof_irq_owner(control)->threshold_ns);
	return 0;
}

static int threshold_store(const struct funcprof_control *control, const char *text)
{
	u64 ns;
	int err = funcprof_store_duration(control, text, &ns);

	if (err)
		return err;

	guard(mutex)(&funcprof_irq_mutex);
	funcprof_irq_set_threshold(funcprof_irq_owner(control), ns);
	return 0;
}

static int memory_show(struct seq_file *m, const struct funcprof_control *control)
{
	guard(mutex)(&funcprof_irq_mutex);
	seq_printf(m, "%u\n", funcprof_irq_owner(control)->max_memory_kb);
	return 0;
}

static int memory_store(const struct funcprof_control *control, const char *text)
{
	struct funcprof_irq_collector *collector = funcprof_irq_owner(control);
	unsigned int kb;

	if (kstrtouint(text, 10, &kb) || kb < MIN_MEMORY_KB || kb > MAX_MEMORY_KB)
		return funcprof_refuse(control, text, -EINVAL,
				       "Write a number of KiB from " __stringify(MIN_MEMORY_KB)
				       " to " __stringify(MAX_MEMORY_KB));

	guard(mutex)(&funcprof_irq_mutex);
	if (collector->running)
		return funcprof_irq_refuse_busy(control, text);
	collector->max_memory_kb = kb;
	return 0;
}

struct totals {
	u64			lost[FUNCPROF_IRQ_LOSSES];
	struct funcprof_usage	usage;
};

static void add_totals(struct funcprof_irq_store *store, void *data)
{
	struct totals *totals = data;
	unsigned int i;

	for (i = 0; i < FUNCPROF_IRQ_LOSSES; i++)
		totals->lost[i] += store->lost[i];
	funcprof_usage_add(&totals->usage, &store->pool);
}

static int status_show(struct seq_file *m, const struct funcprof_control *control)
{
	struct funcprof_irq_collector *collector = funcprof_irq_owner(control);
	const struct funcprof_irq_run *run;
	struct funcprof_clock clock;
	struct totals totals = {};
	bool unstable = false;
	u64 duration = 0;
	unsigned int i;
	int cpu;

	guard(mutex)(&funcprof_irq_mutex);
	run = collector->run;
	if (run) {
		clock = run->clock;
		duration = collector->running ? ktime_get_ns() - run->start_ns : run->duration_ns;
		unstable = collector->running ? funcprof_clock_is_unstable(&clock) :
						run->clock_unstable;
		for (cpu = 0; funcprof_irq_find_store(run, &cpu); cpu++)
			funcprof_irq_on_cpu(collector, cpu, add_totals, &totals);
	} else {
		funcprof_clock_choose(&clock, true);
	}

	seq_printf(m, "state: %s\n", collector->running ? "running" : run ? "stopped" : "off");
	seq_printf(m, "clock: %s\n", clock.name);
	seq_printf(m, "clock_khz: %u\n", clock.khz);
	seq_printf(m, "duration_ns: %llu\n", duration);
	seq_printf(m, "memory_kb: %zu\n", totals.usage.bytes / SZ_1K);
	for (i = 0; i < FUNCPROF_IRQ_LOSSES && collector->losses[i]; i++)
		seq_printf(m, "lost_%s: %llu\n", collector->losses[i], totals.lost[i]);
	seq_printf(m, "lost_cpus: %u\n", run ? READ_ONCE(run->lost_cpus) : 0);
	funcprof_show_health(m, &totals.usage, unstable);
	return 0;
}

static const struct funcprof_control common_controls[] __initconst = {
	{ "enable",		enable_show,	enable_store },
	{ "reset",		NULL,		reset_store },
	{ "threshold",		threshold_show,	threshold_store },
	{ "max_memory_kb",	memory_show,	memory_store },
	{ "status",		status_show },
	{}
};

static int take_table(struct funcprof_snapshot *snapshot, const struct funcprof_view *view)
{
	const struct owned_view *owned = container_of(view, struct owned_view, view);
	struct funcprof_irq_run *run;

	guard(mutex)(&funcprof_irq_mutex);
	run = owned->collector->run;
	if (!run)
		return 0;

	snapshot->khz = run->clock.khz;
	return funcprof_symtab_init(&snapshot->symtab, 1024, &run->retired) ?:
	       owned->table->take(snapshot, owned->collector);
}

/* Make room for the pointers to @most rows. */
int funcprof_irq_reserve_rows(struct funcprof_snapshot *snapshot, size_t most)
{
	snapshot->rows = funcprof_arena_alloc(&snapshot->symtab.arena,
					      array_size(most + 1, sizeof(void *)));
	return snapshot->rows ? 0 : -ENOMEM;
}

/* A space, then @text as one field. */
void funcprof_irq_put_text(struct seq_file *m, const char *text)
{
	seq_putc(m, ' ');
	seq_escape_str(m, *text ? text : "-", ESCAPE_OCTAL | ESCAPE_NAP | ESCAPE_APPEND, " ;\\");
}

/* Seven columns: total, min, avg, max, p50, p90 and p99. */
void funcprof_irq_put_spread(struct seq_file *m, const struct funcprof_summary *summary, u32 khz)
{
	funcprof_put_ticks(m, summary->moments.sum, khz);
	funcprof_put_ticks(m, summary->min, khz);
	funcprof_put_number(m, funcprof_mean_ns(&summary->moments, khz));
	funcprof_put_ticks(m, summary->max, khz);
	funcprof_put_ticks(m, funcprof_summary_percentile(summary, 50), khz);
	funcprof_put_ticks(m, funcprof_summary_percentile(summary, 90), khz);
	funcprof_put_ticks(m, funcprof_summary_percentile(summary, 99), khz);
}

static int __init create_controls(struct funcprof_irq_collector *collector, struct dentry *dir,
				  const struct funcprof_control *control)
{
	for (; control && control->name; control++) {
		struct owned_control *owned = funcprof_alloc(sizeof(*owned));

		if (!owned)
			return -ENOMEM;
		*owned = (struct owned_control){ *control, collector };
		funcprof_create_control(dir, &owned->control);
	}
	return 0;
}

int __init funcprof_irq_create_files(struct funcprof_irq_collector *collector,
				     const struct funcprof_control *controls,
				     const struct funcprof_irq_table *table)
{
	struct dentry *dir;

	if (!funcprof_dir)
		return 0;
	dir = tracefs_create_dir(collector->name, funcprof_dir);
	if (!dir)
		return -ENOMEM;

	for (; table->name; table++) {
		struct owned_view *owned = funcprof_alloc(sizeof(*owned));

		if (!owned)
			return -ENOMEM;
		*owned = (struct owned_view){
			.view.take = take_table,
			.view.header = table->header,
			.view.show = table->show,
			.collector = collector,
			.table = table,
		};
		funcprof_create_view(table->name, dir, &owned->view);
	}
	return create_controls(collector, dir, common_controls) ?:
	       create_controls(collector, dir, controls);
}
