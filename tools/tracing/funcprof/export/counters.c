// SPDX-License-Identifier: GPL-2.0
/* What funcprof monitor tells Prometheus: counters since its start. */
#include <string.h>

#include "base/units.h"
#include "export/counters.h"
#include "export/series.h"
#include "profile/groups.h"
#include "profile/stats.h"

#define HISTOGRAM "function_duration_seconds"
/* A histogram's limits go from this to 10 s, with these steps in each factor of ten. */
#define FIRST_LIMIT_NS 100
#define DECADES 8
static const unsigned int tenths[] = { 10, 15, 20, 30, 50, 70 };

/* The rows of one of a collector's tables, over all intervals. */
struct table_sum {
	const struct descriptor *descriptor;
	const struct table_kind *kind;
	struct strings keys;
	struct profile *rows;		/* METRIC_MAX is that of the last interval */
	struct pairs status;		/* the collector's, if this is its main table */
};

static const struct family function_families[] = {
	{ METRIC_HITS, "function_calls_total", "Calls entered." },
	{ METRIC_TOTAL, "function_time_seconds_total", "Entry to return; an estimate." },
	{ METRIC_SELF, "function_self_seconds_total", "The function's own CPU time; an estimate." },
	{ METRIC_SLEEP, "function_sleep_seconds_total", "Its time spent switched out." },
};

static const struct family row_families[] = {
	{ METRIC_HITS, "events_total", "How many there were." },
	{ METRIC_TOTAL, "time_seconds_total", "The sum of their durations." },
	{ METRIC_MAX, "max_seconds", "The longest of them in the last interval." },
};

static struct table_sum *sum_for(struct counters *counters, const struct descriptor *descriptor,
				 const struct section *section)
{
	struct table_sum *sum;

	for (size_t i = 0; i < counters->nr_tables; i++)
		if (counters->tables[i].kind == section->kind &&
		    counters->tables[i].descriptor == descriptor)
			return &counters->tables[i];
	counters->tables = funcprof_grow(counters->tables, counters->nr_tables, sizeof(*sum));
	sum = &counters->tables[counters->nr_tables++];
	sum->descriptor = descriptor;
	sum->kind = section->kind;
	sum->rows = funcprof_profile_new("");
	funcprof_common_columns(&sum->keys, section->kind->keys, section, section);
	return sum;
}

static void add_table(struct table_sum *sum, const struct profile *profile,
		      const struct section *section)
{
	struct profile *rows __free(profile) = funcprof_table_as_profile(profile, section,
									 &sum->keys);

	for (size_t i = 0; i < sum->rows->nr_functions; i++)
		sum->rows->functions[i]->value[METRIC_MAX] = 0;
	for (size_t i = 0; i < rows->nr_functions; i++) {
		const struct function *from = rows->functions[i];
		struct function *to = funcprof_intern(sum->rows, from->name, from->module, 0);

		funcprof_add_row(sum->rows, to);
		to->value[METRIC_HITS] += from->value[METRIC_HITS];
		to->value[METRIC_TOTAL] += from->value[METRIC_TOTAL];
		to->value[METRIC_MAX] = from->value[METRIC_MAX];
	}
	if (sum->kind == sum->descriptor->tables)
		funcprof_merge_status(&sum->status, funcprof_part_status(profile, sum->descriptor));
}

int funcprof_count_collectors(struct counters *counters, const struct profile *profile)
{
	const struct descriptor *descriptor;

	for (int i = 0; (descriptor = funcprof_descriptor(i)); i++) {
		if (funcprof_check_tables(profile, descriptor))
			return -1;
		for (const struct table_kind *kind = descriptor->tables; kind->file; kind++) {
			const struct section *section = funcprof_part(profile, descriptor,
								      kind->file);

			if (section && kind->keys && !kind->minor)
				add_table(sum_for(counters, descriptor, section), profile, section);
		}
	}
	return 0;
}

/* The rows of one profile that get series. */
struct choice {
	const struct profile *profile;
	struct function **rows;
	bool *taken;			/* by a symbol's index */
	size_t count;
};

static struct choice new_choice(const struct profile *profile)
{
	return (struct choice){ profile, funcprof_calloc(profile->nr_functions, sizeof(void *)),
				funcprof_calloc(profile->nr_symbols, sizeof(bool)), 0 };
}

DEFINE_FREE(choice, struct choice, free(it->rows); free(it->taken))

/* Up to @most in all, as @ranking has them by @metric. An unhooked function would look idle. */
static void choose(struct choice *choice, const struct profile *ranking, enum metric metric,
		   const struct filter *filter, size_t most)
{
	struct function **ranked __free(free) = funcprof_rank_by(ranking, metric);

	for (size_t i = 0; i < ranking->nr_functions && choice->count < most; i++) {
		struct function *row = funcprof_find(choice->profile, ranked[i]->name,
						     ranked[i]->module, ranked[i]->offset);

		if (!row || choice->taken[row->index] || row->value[METRIC_PARTIAL] ||
		    (filter && !funcprof_filter_passes(filter, row->name, row->module)))
			continue;
		choice->taken[row->index] = true;
		choice->rows[choice->count++] = row;
	}
}

/* A bucket that @limit_ns cuts is taken to be filled evenly. */
static u64 calls_up_to(const struct function *function, u64 limit_ns)
{
	u64 calls = 0;

	for (size_t i = 0; i < function->nr_buckets; i++) {
		const struct bucket *bucket = &function->buckets[i];

		if (bucket->high_ns <= limit_ns)
			calls += bucket->count;
		else if (bucket->low_ns < limit_ns)
			calls += (u64)((double)bucket->count * (limit_ns - bucket->low_ns) /
				       (bucket->high_ns - bucket->low_ns));
	}
	return calls;
}

static void put_part(struct writer *writer, const char *name, const struct function *function,
		     const char *limit, u64 value)
{
	funcprof_start_line(writer, name);
	funcprof_put_function_labels(writer, function);
	funcprof_put_label(writer, "le", limit);
	funcprof_end_line(writer, value, !strcmp(name, HISTOGRAM "_sum"));
}

static void put_histogram(struct writer *writer, const struct function *function)
{
	u64 calls = calls_up_to(function, U64_MAX), decade_ns = FIRST_LIMIT_NS;
	char limit[UNITS_MAX];

	for (size_t i = 0; i <= DECADES * ARRAY_SIZE(tenths); i++) {
		u64 ns = decade_ns * tenths[i % ARRAY_SIZE(tenths)] / 10;

		snprintf(limit, sizeof(limit), "%g", (double)ns / NSEC_PER_SEC);
		put_part(writer, HISTOGRAM "_bucket", function, limit, calls_up_to(function, ns));
		if ((i + 1) % ARRAY_SIZE(tenths) == 0)
			decade_ns *= 10;
	}
	put_part(writer, HISTOGRAM "_bucket", function, "+Inf", calls);
	put_part(writer, HISTOGRAM "_sum", function, NULL, function->value[METRIC_SUM]);
	put_part(writer, HISTOGRAM "_count", function, NULL, calls);
}

/* Half are the largest since the start, which seldom change, and half the largest of late. */
static void put_functions(struct writer *writer, const struct counters *counters)
{
	const struct profile *profile = counters->export.profile;
	struct choice choice __free(choice) = new_choice(profile);
	u64 top = counters->export.top, unhooked = 0;
	size_t histograms;

	if (counters->histograms.include.count)
		choose(&choice, profile, METRIC_HITS, &counters->histograms, MAX_HISTOGRAMS);
	histograms = choice.count;
	choose(&choice, profile, METRIC_SELF, NULL, histograms + top / 2);
	choose(&choice, counters->interval, METRIC_SELF, NULL, histograms + top);
	choose(&choice, profile, METRIC_SELF, NULL, histograms + top);

	for (size_t i = 0; i < ARRAY_SIZE(function_families); i++)
		funcprof_put_family(writer, &function_families[i], choice.rows, choice.count);
	if (histograms)
		fputs("# HELP funcprof_" HISTOGRAM " How long calls took; an estimate.\n"
		      "# TYPE funcprof_" HISTOGRAM " histogram\n", writer->out);
	for (size_t i = 0; i < histograms; i++)
		put_histogram(writer, choice.rows[i]);

	for (size_t i = 0; i < profile->nr_functions; i++)
		unhooked += !!profile->functions[i]->value[METRIC_PARTIAL];
	funcprof_put_single(writer, "unhooked_functions", "Functions that --overhead gave up.",
			    unhooked, false);
	funcprof_put_single(writer, "omitted_functions", "Functions that --top left out.",
			    profile->nr_functions - unhooked - choice.count, false);
}

static void put_table(struct writer *writer, const struct table_sum *sum)
{
	const char *series = sum->kind->series ?: sum->kind->file;
	struct choice choice __free(choice) = new_choice(sum->rows);
	char name[2 * SECTION_NAME_MAX];

	choose(&choice, sum->rows, METRIC_TOTAL, NULL, writer->export->top / 2);
	choose(&choice, sum->rows, METRIC_MAX, NULL, writer->export->top);
	for (size_t i = 0; i < sum->keys.count; i++)
		funcprof_strings_add(&writer->keys, sum->keys.items[i]);
	funcprof_strings_add(&writer->keys, "kind");

	for (size_t i = 0; i < ARRAY_SIZE(row_families); i++) {
		struct family family = row_families[i];

		snprintf(name, sizeof(name), "%s_%s_%s", sum->descriptor->prefix, series,
			 family.name);
		family.name = name;
		funcprof_put_family(writer, &family, choice.rows, choice.count);
	}
	snprintf(name, sizeof(name), "%s_%s_omitted_rows", sum->descriptor->prefix, series);
	funcprof_put_single(writer, name, "Rows that --top left out.",
			    sum->rows->nr_functions - choice.count, false);
	funcprof_strings_free(&writer->keys);
}

static void put_own_figures(struct writer *writer, const struct counters *counters)
{
	const struct profile *profile = counters->export.profile;
	const struct {
		const char *name, *help;
		u64 value;
		bool is_ns;
	} figures[] = {
		{ "monitor_running", "0 once it has ended.", counters->running, false },
		{ "monitor_timestamp_seconds", "When this was written.", counters->export.date,
		  false },
		{ "monitor_interval_seconds", "How often it is.", counters->interval_ns, true },
		{ "monitor_saves_total", "Profiles saved.", counters->saved, false },
		{ "monitor_failed_saves_total", "Profiles that had to wait for the next.",
		  counters->failed_saves, false },
		{ "monitor_cpu_seconds_total", "The command's CPU time.", counters->own_cpu_ns,
		  true },
		{ "overhead_seconds_total", "The CPU time that the profiler took in the kernel.",
		  funcprof_overhead_ns(profile), true },
		{ "busy_seconds_total", "The time that CPUs were not idle, with both of those.",
		  funcprof_get_u64(&profile->status, "busy_ns"), true },
		{ "profiled_seconds_total", "The time that these counters cover.",
		  funcprof_get_u64(&profile->status, "duration_ns"), true },
		{ "calls_total", "Calls of all functions.", funcprof_sum(profile, METRIC_HITS),
		  false },
	};

	for (size_t i = 0; i < ARRAY_SIZE(figures); i++)
		funcprof_put_single(writer, figures[i].name, figures[i].help, figures[i].value,
				    figures[i].is_ns);
}

void funcprof_write_counters(const struct counters *counters, FILE *out)
{
	static const struct family lost_calls = {
		.name = "lost_calls_total", .help = "Calls that were not recorded in full."
	}, lost_events = {
		.name = "lost_events_total", .help = "What a collector could not record."
	};
	struct writer writer = { .export = &counters->export, .out = out };
	size_t lines = 0;

	funcprof_put_info(&writer);
	put_own_figures(&writer, counters);
	funcprof_put_losses(&writer, &lost_calls, &counters->export.profile->status, NULL,
			    &(size_t){ 0 });
	put_functions(&writer, counters);
	for (size_t i = 0; i < counters->nr_tables; i++)
		funcprof_put_losses(&writer, &lost_events, &counters->tables[i].status,
				    counters->tables[i].descriptor->folder, &lines);
	for (size_t i = 0; i < counters->nr_tables; i++)
		put_table(&writer, &counters->tables[i]);
}

void funcprof_counters_free(struct counters *counters)
{
	for (size_t i = 0; i < counters->nr_tables; i++) {
		funcprof_strings_free(&counters->tables[i].keys);
		funcprof_profile_free(counters->tables[i].rows);
		funcprof_pairs_free(&counters->tables[i].status);
	}
	free(counters->tables);
	funcprof_filter_free(&counters->histograms);
	funcprof_export_free(&counters->export);
}
