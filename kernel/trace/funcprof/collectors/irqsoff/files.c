// SPDX-License-Identifier: GPL-2.0
/*
 * funcprof/irqsoff/ and funcprof/preemptoff/.
 */
#include "collectors/irqsoff/sections.h"
#include "core/collector_files.h"
#include "lib/memory.h"

#define SUMMARY_COLUMNS								\
	"cpu samples total_ns min_ns avg_ns max_ns p50_ns p90_ns p99_ns "	\
	"below inside above inside_ns outside_ns"

#define WORST_COLUMNS								\
	"rank max_ns count total_ns start start_module start_offset "		\
	"end end_module end_offset cpu pid task start_time end_time"

static const u16 default_limits_us[] = {
	2, 4, 6, 8, 10, 15, 20, 30, 40, 50, 75, 100, 150, 200, 250, 300, 350, 400, 450, 500,
	550, 600, 700, 800, 900, 1000, 2000, 5000, 9000,
};

static void set_default_limits(struct funcprof_limits *limits)
{
	for (limits->count = 0; limits->count < ARRAY_SIZE(default_limits_us); limits->count++)
		limits->ns[limits->count] = (u64)default_limits_us[limits->count] * NSEC_PER_USEC;
}

static void put_durations(struct seq_file *m, const u64 *ns, unsigned int count)
{
	unsigned int i;

	for (i = 0; i < count; i++) {
		u32 rest;
		u64 us = div_u64_rem(ns[i], NSEC_PER_USEC, &rest);

		seq_printf(m, "%s%llu%s", i ? " " : "", rest ? ns[i] : us, rest ? "ns" : "us");
	}
	seq_putc(m, '\n');
}

/* Read the durations between the white space or commas of @text. */
static int parse_durations(const struct funcprof_control *control, const char *text,
			   struct funcprof_limits *list)
{
	char *copy __free(kfree) = kstrdup(text, FUNCPROF_GFP);
	char *rest = copy, *word;

	if (!copy)
		return -ENOMEM;

	list->count = 0;
	while ((word = strsep(&rest, " \t\n,"))) {
		int err;

		if (!*word)
			continue;
		if (list->count == FUNCPROF_MAX_LIMITS)
			return funcprof_refuse_at(control, text, word - copy, -EINVAL,
						  "Too many durations; the most is "
						  __stringify(FUNCPROF_MAX_LIMITS));
		err = funcprof_store_duration(control, word, &list->ns[list->count++]);
		if (err)
			return err;
	}
	return 0;
}

static int limits_show(struct seq_file *m, const struct funcprof_control *control)
{
	const struct funcprof_limits *limits = &to_sections(funcprof_irq_owner(control))->limits;

	guard(mutex)(&funcprof_irq_mutex);
	put_durations(m, limits->ns, limits->count);
	return 0;
}

static int limits_store(const struct funcprof_control *control, const char *text)
{
	struct funcprof_sections *sections = to_sections(funcprof_irq_owner(control));
	struct funcprof_limits limits;
	int err = parse_durations(control, text, &limits);
	unsigned int i;

	if (err)
		return err;
	if (!limits.count)
		set_default_limits(&limits);
	for (i = 0; i < limits.count; i++) {
		if (limits.ns[i] <= (i ? limits.ns[i - 1] : 0))
			return funcprof_refuse(control, text, -EINVAL,
					       "The limits must rise: each above the one before, and the first above 0");
	}

	guard(mutex)(&funcprof_irq_mutex);
	if (sections->collector.running)
		return funcprof_irq_refuse_busy(control, text);
	sections->limits = limits;
	return 0;
}

static int range_show(struct seq_file *m, const struct funcprof_control *control)
{
	const struct funcprof_sections *sections = to_sections(funcprof_irq_owner(control));

	guard(mutex)(&funcprof_irq_mutex);
	put_durations(m, (u64[]){ sections->least_ns, sections->most_ns },
		      sections->most_ns == U64_MAX ? 1 : 2);
	return 0;
}

static int range_store(const struct funcprof_control *control, const char *text)
{
	struct funcprof_sections *sections = to_sections(funcprof_irq_owner(control));
	struct funcprof_limits bounds = { .ns = { 0, U64_MAX } };
	int err = parse_durations(control, text, &bounds);

	if (err)
		return err;
	if (bounds.count > 2)
		return funcprof_refuse(control, text, -EINVAL,
				       "Write a lower bound, and perhaps an upper one: 10us 5ms");
	if (bounds.ns[0] > bounds.ns[1])
		return funcprof_refuse(control, text, -EINVAL,
				       "The range is upside down; write the lower bound first");

	guard(mutex)(&funcprof_irq_mutex);
	if (sections->collector.running)
		return funcprof_irq_refuse_busy(control, text);
	sections->least_ns = bounds.ns[0];
	sections->most_ns = bounds.ns[1];
	return 0;
}

static int top_show(struct seq_file *m, const struct funcprof_control *control)
{
	guard(mutex)(&funcprof_irq_mutex);
	seq_printf(m, "%u\n", to_sections(funcprof_irq_owner(control))->nr_worst);
	return 0;
}

static int top_store(const struct funcprof_control *control, const char *text)
{
	struct funcprof_sections *sections = to_sections(funcprof_irq_owner(control));
	unsigned int count;

	if (kstrtouint(text, 10, &count) || !count || count > FUNCPROF_MAX_WORST)
		return funcprof_refuse(control, text, -EINVAL,
				       "Write a number from 1 to " __stringify(FUNCPROF_MAX_WORST));

	guard(mutex)(&funcprof_irq_mutex);
	if (sections->collector.running)
		return funcprof_irq_refuse_busy(control, text);
	sections->nr_worst = count;
	return 0;
}

/* All sections of one CPU, or of all. */
struct cpu_row {
	int				cpu;
	const struct funcprof_limits	*limits;
	struct funcprof_summary		summary;
	struct funcprof_section_counts	counts;
};

struct cpu_copy {
	struct funcprof_irq_stats_copy	times;
	struct funcprof_section_counts	counts;
};

static void copy_cpu(struct funcprof_irq_store *store, void *data)
{
	struct cpu_copy *copy = data;

	funcprof_irq_copy_stats(&copy->times, &to_section_store(store)->stats);
	copy->counts = to_section_store(store)->counts;
}

static int add_cpu(struct cpu_row *row, const struct cpu_copy *copy, struct funcprof_arena *arena)
{
	unsigned int i;

	for (i = 0; i < FUNCPROF_SIDES; i++)
		row->counts.sides[i] += copy->counts.sides[i];
	for (i = 0; i <= row->limits->count; i++)
		row->counts.buckets[i] += copy->counts.buckets[i];
	row->counts.inside_ticks += copy->counts.inside_ticks;
	return funcprof_summary_add(&row->summary, &copy->times.stats, arena);
}

static struct cpu_row *new_cpu_row(struct funcprof_snapshot *snapshot, int cpu,
				   const struct funcprof_limits *limits)
{
	struct cpu_row *row = funcprof_arena_alloc(&snapshot->symtab.arena, sizeof(*row));

	if (row) {
		row->cpu = cpu;
		row->limits = limits;
		snapshot->rows[snapshot->nr_rows++] = row;
	}
	return row;
}

/* First all CPUs together, then each that has had a section. */
static int take_cpus(struct funcprof_snapshot *snapshot, struct funcprof_irq_collector *collector)
{
	struct cpu_copy *copy __free(kvfree) = funcprof_alloc(sizeof(*copy));
	struct funcprof_arena *arena = &snapshot->symtab.arena;
	struct funcprof_limits *limits = funcprof_arena_alloc(arena, sizeof(*limits));
	struct cpu_row *all, *row;
	int cpu;

	if (!copy || !limits || funcprof_irq_reserve_rows(snapshot, nr_cpu_ids + 1))
		return -ENOMEM;
	all = new_cpu_row(snapshot, FUNCPROF_ALL_CPUS, limits);
	if (!all)
		return -ENOMEM;

	for (cpu = 0; funcprof_irq_find_store(collector->run, &cpu); cpu++) {
		/* They are the same in every store. */
		*limits = to_section_store(collector->run->stores[cpu])->limits_ns;
		funcprof_irq_on_cpu(collector, cpu, copy_cpu, copy);
		if (!funcprof_stats_total(&copy->times.stats))
			continue;
		row = new_cpu_row(snapshot, cpu, limits);
		if (!row || add_cpu(row, copy, arena) || add_cpu(all, copy, arena))
			return -ENOMEM;
	}
	return 0;
}

static void put_cpu_column(struct seq_file *m, int cpu)
{
	if (cpu == FUNCPROF_ALL_CPUS)
		seq_puts(m, "all");
	else
		seq_printf(m, "%d", cpu);
}

static void summary_show(struct seq_file *m, const struct funcprof_snapshot *snapshot,
			 const void *data)
{
	const struct cpu_row *row = data;
	const struct funcprof_section_counts *counts = &row->counts;
	unsigned int i;

	put_cpu_column(m, row->cpu);
	funcprof_put_number(m, row->summary.moments.count);
	funcprof_irq_put_spread(m, &row->summary, snapshot->khz);
	for (i = 0; i < FUNCPROF_SIDES; i++)
		funcprof_put_number(m, counts->sides[i]);
	funcprof_put_ticks(m, counts->inside_ticks, snapshot->khz);
	funcprof_put_ticks(m, row->summary.moments.sum - counts->inside_ticks, snapshot->khz);
	seq_putc(m, '\n');
}

static void histogram_show(struct seq_file *m, const struct funcprof_snapshot *snapshot,
			   const void *data)
{
	const struct cpu_row *row = data;
	unsigned int i;

	for (i = 0; i <= row->limits->count; i++) {
		put_cpu_column(m, row->cpu);
		funcprof_put_number(m, i ? row->limits->ns[i - 1] : 0);
		if (i < row->limits->count)
			funcprof_put_number(m, row->limits->ns[i]);
		else
			seq_puts(m, " -");
		funcprof_put_number(m, row->counts.buckets[i]);
		seq_putc(m, '\n');
	}
}

static const struct funcprof_control controls[] __initconst = {
	{ "limits",	limits_show,	limits_store },
	{ "range",	range_show,	range_store },
	{ "top",	top_show,	top_store },
	{}
};

static const struct funcprof_irq_table tables[] = {
	{
		.name	= "summary",
		.header	= SUMMARY_COLUMNS "\n",
		.take	= take_cpus,
		.show	= summary_show,
	}, {
		.name	= "histogram",
		.header	= "cpu low_ns high_ns count\n",
		.take	= take_cpus,
		.show	= histogram_show,
	}, {
		.name	= "worst",
		.header	= WORST_COLUMNS "\n",
		.take	= funcprof_worst_take,
		.show	= funcprof_worst_show,
	}, {
		.name	= "stacks",
		.header	= "rank depth frame frame_module frame_offset\n",
		.take	= funcprof_worst_take,
		.show	= funcprof_worst_show_stack,
	},
	{}
};

static int __init section_files_init(void)
{
	unsigned int kind;
	int err = 0;

	for (kind = 0; kind < FUNCPROF_SECTION_KINDS && !err; kind++) {
		struct funcprof_sections *sections = &funcprof_sections[kind];

		set_default_limits(&sections->limits);
		err = funcprof_irq_create_files(&sections->collector, controls, tables);
	}
	return err;
}
device_initcall(section_files_init);
