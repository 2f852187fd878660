// SPDX-License-Identifier: GPL-2.0
/*
 * Prometheus's text format, for node_exporter's text-file collector. All are
 * gauges: each recording starts from zero. The names are an interface.
 */
#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "base/text.h"
#include "base/units.h"
#include "export/export.h"
#include "export/quote.h"
#include "profile/groups.h"
#include "profile/stats.h"

#define LOSS_PREFIX "lost_"

static const struct family {
	enum metric metric;
	const char *name, *help;
} families[] = {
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

#define OWN_LABELS "function module offset reason kernel arch build_id mode le quantile"

struct writer {
	const struct export *export;
	FILE *out;
	bool labelled;		/* the line in hand has a label */
	struct strings keys;	/* the labels of a collector's rows; none for functions */
};

int funcprof_add_label(struct export *export, const char *text)
{
	char *name __free(free) = NULL;
	size_t length = 0;
	bool taken;

	while (isalnum((unsigned char)text[length]) || text[length] == '_')
		length++;
	if (!length || text[length] != '=' || isdigit((unsigned char)*text))
		return funcprof_error("--label: '%s' is not NAME=VALUE, with a name such as disk_2",
				      text);
	name = funcprof_strndup(text, length);
	taken = !strncmp(name, "__", 2) || funcprof_lists(OWN_LABELS, name);
	if (taken || funcprof_strings_has(&export->label_names, name))
		return funcprof_error("--label: the name '%s' is taken; choose another", name);
	funcprof_strings_add(&export->label_names, name);
	funcprof_strings_add(&export->label_values, text + length + 1);
	return 0;
}

static void put_help(struct writer *writer, const char *name, const char *help)
{
	fprintf(writer->out, "# HELP funcprof_%s %s\n# TYPE funcprof_%s gauge\n", name, help, name);
}

static void put_label(struct writer *writer, const char *name, const char *value)
{
	if (!value || !*value)
		return;
	fprintf(writer->out, "%c%s=", writer->labelled ? ',' : '{', name);
	funcprof_put_label_value(writer->out, value);
	writer->labelled = true;
}

/* One whose name --label can have taken. */
static void put_own_label(struct writer *writer, const char *name, const char *value)
{
	char *own __free(free) = funcprof_asprintf("row_%s", name);
	const struct strings *taken = &writer->export->label_names;

	put_label(writer, funcprof_strings_has(taken, name) ? own : name, value);
}

static void start_line(struct writer *writer, const char *name)
{
	const struct export *export = writer->export;

	fprintf(writer->out, "funcprof_%s", name);
	writer->labelled = false;
	for (size_t i = 0; i < export->label_names.count; i++)
		put_label(writer, export->label_names.items[i], export->label_values.items[i]);
}

static void end_line(struct writer *writer, u64 value, bool is_ns)
{
	fputs(writer->labelled ? "} " : " ", writer->out);
	if (is_ns && value)
		fprintf(writer->out, "%llu.%09llu\n", value / NSEC_PER_SEC, value % NSEC_PER_SEC);
	else
		fprintf(writer->out, "%llu\n", value);
}

static void put_single(struct writer *writer, const char *name, const char *help, u64 value,
		       bool is_ns)
{
	put_help(writer, name, help);
	start_line(writer, name);
	end_line(writer, value, is_ns);
}

static void put_info(struct writer *writer)
{
	static const char *const keys[] = { "kernel", "arch", "build_id", "mode" };
	const struct pairs *status = &writer->export->profile->status;
	u64 duration = funcprof_get_u64(status, "duration_ns");

	put_help(writer, "profile_info", "Always 1; the labels say what was profiled.");
	start_line(writer, "profile_info");
	for (size_t i = 0; i < ARRAY_SIZE(keys); i++)
		put_label(writer, keys[i], funcprof_get(status, keys[i]));
	end_line(writer, 1, false);
	if (writer->export->date)
		put_single(writer, "profile_timestamp_seconds", "When it was recorded.",
			   writer->export->date, false);
	if (duration)
		put_single(writer, "profile_duration_seconds", "How long the recording ran.",
			   duration, true);
}

/* The profiler's if @collector is NULL. @lines counts those of the family so far. */
static void put_losses(struct writer *writer, const struct pairs *status, const char *collector,
		       size_t *lines)
{
	const char *name = collector ? "lost_events" : "lost_calls";

	for (size_t i = 0; i < status->count; i++) {
		const struct pair *pair = &status->items[i];
		u64 count;

		if (strncmp(pair->key, LOSS_PREFIX, strlen(LOSS_PREFIX)) ||
		    !funcprof_scan_u64(pair->value, &count))
			continue;
		if (!(*lines)++)
			put_help(writer, name, collector ? "What a collector could not record." :
							   "Calls that were not recorded in full.");
		start_line(writer, name);
		put_own_label(writer, "collector", collector);
		put_label(writer, "reason", pair->key + strlen(LOSS_PREFIX));
		end_line(writer, count, false);
	}
}

/* A duration of single calls says nothing if none was completed: it has no series, not 0. */
static bool is_known(const struct function *function, enum metric metric)
{
	return !(BIT(metric) & METRICS_PER_CALL) || funcprof_completed(function->value);
}

static void put_function_labels(struct writer *writer, const struct function *function)
{
	char offset[UNITS_MAX];

	put_label(writer, "function", function->name);
	put_label(writer, "module", function->module);
	/* It changes with every build, so only where the name will not do. */
	if (function->ambiguous) {
		snprintf(offset, sizeof(offset), "%llu", function->offset);
		put_label(writer, "offset", offset);
	}
}

static void put_row_labels(struct writer *writer, const struct function *row)
{
	struct strings cells __free(strings) = {};

	funcprof_strings_split(&cells, row->name, " ");
	for (size_t i = 0; i < cells.count && i < writer->keys.count; i++) {
		char *text __free(free) = funcprof_unescape(cells.items[i]);

		put_own_label(writer, writer->keys.items[i], text);
	}
}

static void put_family(struct writer *writer, const struct family *family,
		       struct function *const *functions, size_t count)
{
	put_help(writer, family->name, family->help);
	for (size_t i = 0; i < count; i++) {
		if (!is_known(functions[i], family->metric))
			continue;
		start_line(writer, family->name);
		(writer->keys.count ? put_row_labels : put_function_labels)(writer, functions[i]);
		end_line(writer, functions[i]->value[family->metric],
			 !(BIT(family->metric) & METRICS_COUNTS));
	}
}

static int compare_rank(const void *left, const void *right, void *data)
{
	const struct function *a = *(struct function *const *)left;
	const struct function *b = *(struct function *const *)right;
	enum metric metric = *(enum metric *)data;

	return cmp_u64(b->value[metric], a->value[metric]) ?: cmp_u64(a->index, b->index);
}

/* The functions of @profile, the largest @metric first. Free the array. */
static struct function **rank_by(const struct profile *profile, enum metric metric)
{
	struct function **ranked = funcprof_calloc(profile->nr_functions, sizeof(*ranked));

	for (size_t i = 0; i < profile->nr_functions; i++)
		ranked[i] = profile->functions[i];
	qsort_r(ranked, profile->nr_functions, sizeof(*ranked), compare_rank, &metric);
	return ranked;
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
	ranked = rank_by(rows, METRIC_TOTAL);
	count = min_u64(writer->export->top ?: U64_MAX, rows->nr_functions);

	snprintf(name, sizeof(name), "%s_%s_omitted_rows", prefix, kind->series ?: kind->file);
	put_single(writer, name, "Rows that --top left out.", rows->nr_functions - count, false);
	for (const struct family *at = row_families; at < row_families + ARRAY_SIZE(row_families);
	     at++) {
		snprintf(name, sizeof(name), "%s_%s_%s", prefix, kind->series ?: kind->file,
			 at->name);
		if (funcprof_has(rows, at->metric))
			put_family(writer, &(struct family){ at->metric, name, at->help }, ranked,
				   count);
	}
	funcprof_strings_free(&writer->keys);
}

static int put_collectors(struct writer *writer)
{
	const struct profile *profile = writer->export->profile;
	const struct descriptor *descriptor;
	size_t lines = 0;

	for (int i = 0; (descriptor = funcprof_descriptor(i)); i++)
		put_losses(writer, funcprof_part_status(profile, descriptor),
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
	struct function **ranked __free(free) = rank_by(profile, rank);
	struct writer writer = { .export = export, .out = out };

	put_info(&writer);
	put_losses(&writer, &profile->status, NULL, &(size_t){ 0 });
	put_single(&writer, "omitted_functions", "Functions that --top left out.",
		   profile->nr_functions - count, false);
	for (size_t i = 0; i < ARRAY_SIZE(families); i++) {
		enum metric metric = families[i].metric;

		if (metric == METRIC_ERROR && !funcprof_is_sampled(profile))
			continue;
		if (funcprof_has(profile, metric) && (metric == METRIC_HITS || rank != METRIC_HITS))
			put_family(&writer, &families[i], ranked, count);
	}
	return put_collectors(&writer);
}
