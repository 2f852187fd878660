// SPDX-License-Identifier: GPL-2.0
/*
 * A profile for node_exporter's text-file collector. All are gauges: each recording starts
 * from zero.
 */
#include "export/series.h"
#include "profile/groups.h"

static const struct family families[] = {
	{ METRIC_HITS, "function_calls", "Calls entered during the recording." },
	{ METRIC_OPEN, "function_open_calls", "Calls that had not returned at its end." },
	{ METRIC_UNTIMED, "function_untimed_calls", "Calls counted but not timed." },
	{ METRIC_TOTAL, "function_time_seconds", "Entry to return, over completed calls." },
	{ METRIC_ERROR, "function_time_error_seconds",
	  "Its 95% margin: calls were sampled, so the times are estimates." },
	{ METRIC_PARTIAL, "function_partial", "Above 0 if its figures stop part-way." },
	{ METRIC_SELF, "function_self_seconds", "The function's own CPU time." },
	{ METRIC_SLEEP, "function_sleep_seconds", "The part of its time spent switched out." },
	{ METRIC_RUNQ, "function_runq_seconds", "The part of its sleep spent waiting for a CPU." },
	{ METRIC_IRQ, "function_irq_seconds", "The part of its time spent under interrupts." },
	{ METRIC_AVG, "function_avg_seconds", "The mean duration of a completed call." },
	{ METRIC_P50, "function_p50_seconds", "The median duration of a completed call." },
	{ METRIC_P90, "function_p90_seconds", "The 90th percentile of the durations." },
	{ METRIC_P99, "function_p99_seconds", "The 99th percentile of the durations." },
	{ METRIC_MAX, "function_max_seconds", "The longest completed call." },
};

/* For the rows of a collector's table, after its name. */
static const struct family row_families[] = {
	{ METRIC_HITS, "events", "How many there were during the recording." },
	{ METRIC_TOTAL, "time_seconds", "The sum of their durations." },
	{ METRIC_AVG, "avg_seconds", "Their mean duration." },
	{ METRIC_P50, "p50_seconds", "Their median duration." },
	{ METRIC_P90, "p90_seconds", "The 90th percentile of their durations." },
	{ METRIC_P99, "p99_seconds", "The 99th percentile of their durations." },
	{ METRIC_MAX, "max_seconds", "The longest of them." },
};

static const struct family lost_calls = {
	.name = "lost_calls", .help = "Calls that were not recorded in full."
};

static const struct family lost_events = {
	.name = "lost_events", .help = "What a collector could not record."
};

static void put_times(struct writer *writer)
{
	u64 duration = funcprof_get_u64(&writer->export->profile->status, "duration_ns");

	if (writer->export->date)
		funcprof_put_single(writer, "profile_timestamp_seconds", "When it was recorded.",
				    writer->export->date, false);
	if (duration)
		funcprof_put_single(writer, "profile_duration_seconds",
				    "How long the recording ran.", duration, true);
}

static void put_table(struct writer *writer, const struct section *section, const char *prefix)
{
	const struct table_kind *kind = section->kind;
	char name[2 * SECTION_NAME_MAX];
	struct function **ranked __free(free) = NULL;
	struct profile *rows __free(profile) = NULL;
	size_t count;

	funcprof_common_columns(&writer->keys, kind->keys, section, section);
	rows = funcprof_table_as_profile(writer->export->profile, section, &writer->keys);
	funcprof_strings_add(&writer->keys, "kind");
	ranked = funcprof_rank_by(rows, METRIC_TOTAL);
	count = min_u64(writer->export->top ?: U64_MAX, rows->nr_functions);

	snprintf(name, sizeof(name), "%s_%s_omitted_rows", prefix, kind->series ?: kind->file);
	funcprof_put_single(writer, name, "Rows that --top left out.", rows->nr_functions - count,
			    false);
	for (const struct family *at = row_families; at < row_families + ARRAY_SIZE(row_families);
	     at++) {
		snprintf(name, sizeof(name), "%s_%s_%s", prefix, kind->series ?: kind->file,
			 at->name);
		if (funcprof_has(rows, at->metric))
			funcprof_put_family(writer, &(struct family){ at->metric, name, at->help },
					    ranked, count);
	}
	funcprof_strings_free(&writer->keys);
}

static int put_collectors(struct writer *writer)
{
	const struct profile *profile = writer->export->profile;
	const struct descriptor *descriptor;
	size_t lines = 0;

	for (int i = 0; (descriptor = funcprof_descriptor(i)); i++)
		funcprof_put_losses(writer, &lost_events, funcprof_part_status(profile, descriptor),
				    descriptor->folder ?: descriptor->prefix, &lines);
	for (int i = 0; (descriptor = funcprof_descriptor(i)); i++) {
		if (funcprof_check_tables(profile, descriptor))
			return -1;
		for (const struct table_kind *kind = descriptor->tables; kind->file; kind++)
			if (kind->keys && !kind->minor &&
			    funcprof_part(profile, descriptor, kind->file))
				put_table(writer, funcprof_part(profile, descriptor, kind->file),
					  descriptor->prefix);
	}
	return 0;
}

int funcprof_export_prometheus(const struct export *export, FILE *out)
{
	const struct profile *profile = export->profile;
	size_t count = min_u64(export->top ?: U64_MAX, profile->nr_functions);
	enum metric rank = funcprof_ranking_metric(profile);
	struct function **ranked __free(free) = funcprof_rank_by(profile, rank);
	struct writer writer = { .export = export, .out = out };

	funcprof_put_info(&writer);
	put_times(&writer);
	funcprof_put_losses(&writer, &lost_calls, &profile->status, NULL, &(size_t){ 0 });
	funcprof_put_single(&writer, "omitted_functions", "Functions that --top left out.",
			    profile->nr_functions - count, false);
	for (size_t i = 0; i < ARRAY_SIZE(families); i++) {
		enum metric metric = families[i].metric;

		if (metric == METRIC_ERROR && !funcprof_is_sampled(profile))
			continue;
		if (funcprof_has(profile, metric) && (metric == METRIC_HITS || rank != METRIC_HITS))
			funcprof_put_family(&writer, &families[i], ranked, count);
	}
	return put_collectors(&writer);
}
