// SPDX-License-Identifier: GPL-2.0
/*
 * funcprof/irqsoff/ and funcprof/preemptoff/.
 */
#include "collectors/irqsoff/sections.h"
#include "core/format.h"
#include "lib/memory.h"

#define SUMMARY_COLUMNS								\
	"cpu samples total_ns min_ns avg_ns max_ns p50_ns p90_ns p99_ns "	\
	"below inside above inside_ns outside_ns"

#define WORST_COLUMNS								\
	"rank max_ns count total_ns start start_module start_offset "		\
	"end end_module end_offset cpu pid task start_time end_time"

/* In the cpu column: the row is of all CPUs. */
#define ALL_CPUS	(-1)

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
		err = funcprof_read_duration(control, word, &list->ns[list->count++]);
		if (err)
			return err;
	}
	return 0;
}

static int limits_show(struct seq_file *m, const struct funcprof_control *control)
{
	const struct funcprof_limits *limits = &to_sections(control->collector)->limits;

	put_durations(m, limits->ns, limits->count);
	return 0;
}

static int limits_store(const struct funcprof_control *control, const char *text)
{
	struct funcprof_sections *sections = to_sections(control->collector);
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

	sections->limits = limits;
	return 0;
}

static int range_show(struct seq_file *m, const struct funcprof_control *control)
{
	const struct funcprof_sections *sections = to_sections(control->collector);

	put_durations(m, (u64[]){ sections->least_ns, sections->most_ns },
		      sections->most_ns == U64_MAX ? 1 : 2);
	return 0;
}

static int range_store(const struct funcprof_control *control, const char *text)
{
	struct funcprof_sections *sections = to_sections(control->collector);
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

	sections->least_ns = bounds.ns[0];
	sections->most_ns = bounds.ns[1];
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
	struct funcprof_stats		stats;
	struct funcprof_chunk		chunks[FUNCPROF_MAX_CHUNKS];
	struct funcprof_section_counts	counts;
};

static void copy_cpu(struct funcprof_store *store, void *data)
{
	struct cpu_copy *copy = data;

	copy->stats = to_section_store(store)->stats;
	funcprof_stats_detach(&copy->stats, copy->chunks);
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
	return funcprof_summary_add(&row->summary, &copy->stats, arena);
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
static int take_cpus(struct funcprof_snapshot *snapshot, struct funcprof_collection *collection)
{
	struct cpu_copy *copy __free(kvfree) = funcprof_alloc(sizeof(*copy));
	struct funcprof_arena *arena = &snapshot->symtab.arena;
	struct funcprof_limits *limits = funcprof_arena_alloc(arena, sizeof(*limits));
	struct cpu_row *all, *row;
	int cpu;

	snapshot->rows = funcprof_arena_alloc(arena, (nr_cpu_ids + 1) * sizeof(void *));
	if (!copy || !limits || !snapshot->rows)
		return -ENOMEM;
	all = new_cpu_row(snapshot, ALL_CPUS, limits);
	if (!all)
		return -ENOMEM;

	for (cpu = 0; funcprof_next_store(collection, &cpu); cpu++) {
		/* They are the same in every store. */
		*limits = to_section_store(collection->stores[cpu])->limits_ns;
		funcprof_on_cpu(collection, cpu, copy_cpu, copy);
		if (!funcprof_stats_total(&copy->stats))
			continue;
		row = new_cpu_row(snapshot, cpu, limits);
		if (!row || add_cpu(row, copy, arena) || add_cpu(all, copy, arena))
			return -ENOMEM;
	}
	return 0;
}

static void put_cpu_column(struct seq_file *m, int cpu)
{
	if (cpu == ALL_CPUS)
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
	funcprof_put_durations(m, &row->summary, snapshot->khz);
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

static int take(struct funcprof_snapshot *snapshot, const struct funcprof_view *view)
{
	bool of_cpus = view->show == summary_show || view->show == histogram_show;
	struct funcprof_collection *collection;

	guard(mutex)(&view->collector->mutex);
	collection = view->collector->collection;
	if (!collection)
		return 0;
	snapshot->khz = collection->clock.khz;
	return of_cpus ? take_cpus(snapshot, collection) :
			 funcprof_worst_take(snapshot, collection);
}

static const struct funcprof_view views[] = {
	{ "summary", take, SUMMARY_COLUMNS "\n", summary_show },
	{ "histogram", take, "cpu low_ns high_ns count\n", histogram_show },
	{ "worst", take, WORST_COLUMNS "\n", funcprof_worst_show },
	{ "stacks", take, "rank depth frame frame_module frame_offset\n",
	  funcprof_worst_show_stack },
	{}
};

int __init funcprof_sections_register(struct funcprof_sections *sections)
{
	struct funcprof_collector *collector = &sections->collector;
	const struct funcprof_control controls[] = {
		{ "limits", limits_show, limits_store },
		{ "range", range_show, range_store },
		{
			FUNCPROF_NUMBER("top", &sections->nr_worst),
			.min = 1,
			.max = FUNCPROF_MAX_WORST,
			.remedy = "Write a number from 1 to " __stringify(FUNCPROF_MAX_WORST),
		},
		{}
	};
	int err;

	set_default_limits(&sections->limits);
	collector->views = views;
	err = funcprof_register(collector);
	return err || !collector->dir ? err :
					funcprof_add_controls(collector, collector->dir, controls);
}
