// SPDX-License-Identifier: GPL-2.0
/* The interrupt collectors' tables, for people and for programs. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/text.h"
#include "base/units.h"
#include "view/histogram.h"
#include "view/irqs.h"
#include "view/sections.h"
#include "view/summary.h"

#define HANDLER_BARS 16

const struct pick funcprof_summary_picks[] = {
	PICK_TEXT("cpu"), PICK_COUNT("samples"), PICK_DURATION("total_ns"),
	PICK_DURATION("avg_ns"), PICK_DURATION("p50_ns"), PICK_DURATION("p90_ns"),
	PICK_DURATION("p99_ns"), PICK_DURATION("max_ns"), PICK_COUNT("below"),
	PICK_COUNT("inside"), PICK_COUNT("above"), {}
};

const struct pick funcprof_worst_picks[] = {
	PICK_COUNT("rank"), PICK_DURATION("max_ns"), PICK_COUNT("count"), PICK_COUNT("cpu"),
	PICK_COUNT("pid"), PICK_TEXT("task"), PICK_TEXT("end_time"), PICK_TEXT("start"),
	PICK_TEXT("end"), {}
};

const struct pick funcprof_stack_picks[] = {
	PICK_COUNT("rank"), PICK_COUNT("depth"), PICK_TEXT("frame"),
	{ "frame_module", "module", CELL_TEXT }, {}
};

static const struct pick handler_picks[] = {
	PICK_TEXT("irq"), PICK_TEXT("name"), PICK_COUNT("hits"), PICK_DURATION("delay_avg_ns"),
	PICK_DURATION("delay_p99_ns"), PICK_DURATION("delay_max_ns"), PICK_COUNT("cpu"),
	PICK_TEXT("call_time"), PICK_DURATION("run_avg_ns"), PICK_DURATION("run_max_ns"),
	PICK_DURATION("run_total_ns"), PICK_COUNT("unhandled"), {}
};

/* A time as the trace prints it; a place with its line, if that is known. */
static char *describe_cell(const struct rows *rows, size_t row, const char *column)
{
	const char *text = funcprof_rows_text(rows, row, column), *source;
	u64 ns = funcprof_rows_number(rows, row, column);
	char name[IRQ_SECTION_MAX], *joined, *plain;

	if (!strcmp(strrchr(column, '_') ?: "", "_time"))
		return funcprof_asprintf("%llu.%06llu", ns / NSEC_PER_SEC,
					 ns % NSEC_PER_SEC / NSEC_PER_USEC);
	snprintf(name, sizeof(name), "%s_source", column);
	source = funcprof_rows_text(rows, row, name);
	if (!*source || !strcmp(source, "-"))
		return funcprof_unescape(text);
	joined = funcprof_asprintf("%.*s %s", (int)strcspn(text, "+"), text, source);
	plain = funcprof_unescape(joined);
	free(joined);
	return plain;
}

static void get_picked(void *data, size_t row, size_t column, struct cell *cell)
{
	struct picked *picked = data;
	const struct pick *pick = &picked->picks[column];

	if (pick->type != CELL_TEXT) {
		const char *text = funcprof_rows_text(&picked->rows, row, pick->column);

		cell->missing = !funcprof_scan_u64(text, &cell->number);
		return;
	}
	free(picked->text);
	picked->text = describe_cell(&picked->rows, row, pick->column);
	cell->text = picked->text;
}

bool funcprof_pick(struct picked *picked, const struct profile *profile, enum irq_kind kind,
		   const char *file, const struct pick *picks)
{
	size_t count = 0;

	*picked = (struct picked){ .picks = picks };
	if (!funcprof_irq_rows(profile, kind, file, &picked->rows))
		return false;
	for (; picks[count].column; count++)
		picked->columns[count] = (struct column){ picks[count].title ?: picks[count].column,
							  picks[count].type };
	picked->table = (struct table){
		.columns = picked->columns,
		.nr_columns = count,
		.nr_rows = picked->rows.nr_rows,
		.get = get_picked,
		.data = picked,
	};
	return true;
}

void funcprof_picked_free(struct picked *picked)
{
	funcprof_rows_free(&picked->rows);
	free(picked->text);
}

char *funcprof_describe_irq_run(const struct profile *profile, enum irq_kind kind)
{
	struct profile *holder = funcprof_irq_status(profile, kind);
	const struct pairs *status = &holder->status;
	char duration[UNITS_MAX], *text;

	funcprof_format_duration(duration, funcprof_get_u64(status, "duration_ns"));
	if (status->count)
		text = funcprof_asprintf("%s: watched for %s, by the %s clock at %llu kHz",
					 funcprof_irq_kinds[kind].title, duration,
					 funcprof_get(status, "clock") ?: "unknown",
					 funcprof_get_u64(status, "clock_khz"));
	else
		text = funcprof_strdup(funcprof_irq_kinds[kind].title);
	funcprof_profile_free(holder);
	return text;
}

static void print_picked(const struct profile *profile, enum irq_kind kind, const char *file,
			 const struct pick *picks)
{
	struct picked picked;

	if (!funcprof_pick(&picked, profile, kind, file, picks))
		return;
	putchar('\n');
	funcprof_table_print(&picked.table, FORMAT_TABLE, stdout);
	funcprof_picked_free(&picked);
}

struct limits {
	struct bucket *buckets;
	double sum, tallest;
	char bar[HISTOGRAM_BAR + 1];
};

/* The rare long sections are what matters, so the bars are logarithmic. */
static void get_limit_cell(void *data, size_t row, size_t column, struct cell *cell)
{
	struct limits *limits = data;
	const struct bucket *bucket = &limits->buckets[row];
	size_t length = ceil(log1p(bucket->count) / log1p(limits->tallest) * HISTOGRAM_BAR);
	const struct cell cells[] = {
		{ .number = bucket->low_ns },
		{ .number = bucket->high_ns, .missing = bucket->high_ns == U64_MAX },
		{ .number = bucket->count }, { .real = 100 * (bucket->count / limits->sum) },
		{ .text = limits->bar, .style = STYLE_GREEN },
	};

	*cell = cells[column];
	memset(limits->bar, '#', HISTOGRAM_BAR);
	limits->bar[min_u64(length, HISTOGRAM_BAR)] = '\0';
}

static void print_limits(struct bucket *buckets, size_t count)
{
	static const struct column columns[] = {
		{ "from_ns", CELL_DURATION }, { "below_ns", CELL_DURATION },
		{ "sections", CELL_COUNT }, { "share", CELL_PERCENT }, { "", CELL_TEXT },
	};
	struct limits limits = { .buckets = buckets };
	const struct table table = { .columns = columns, .nr_columns = ARRAY_SIZE(columns),
				     .nr_rows = count, .get = get_limit_cell, .data = &limits };

	for (size_t i = 0; i < count; i++) {
		limits.sum += buckets[i].count;
		limits.tallest = fmax(limits.tallest, buckets[i].count);
	}
	funcprof_table_print(&table, FORMAT_TABLE, stdout);
}

static void print_histogram(const struct rows *histograms, const struct rows *owners, size_t row,
			    const char *which)
{
	struct bucket *buckets;
	size_t count = funcprof_irq_buckets(histograms, owners, row, which, &buckets);
	struct bars bars;

	if (!count)
		return;
	putchar('\n');
	if (which) {
		char *name = funcprof_unescape(funcprof_rows_text(owners, row, "name"));

		funcprof_print_comment(STYLE_BOLD, "%s %s: %s",
				       funcprof_rows_text(owners, row, "irq"), name, which);
		funcprof_bars(&bars, buckets, count, HANDLER_BARS);
		funcprof_table_print(&bars.table, FORMAT_TABLE, stdout);
		funcprof_bars_free(&bars);
		free(name);
	} else {
		funcprof_print_comment(STYLE_BOLD, "CPU %s",
				       funcprof_rows_text(owners, row, "cpu"));
		print_limits(buckets, count);
	}
	free(buckets);
}

/* Those of the first @most CPUs or handlers. */
static void print_histograms(const struct profile *profile, enum irq_kind kind, size_t most)
{
	bool handlers = kind == IRQ_DISPATCH;
	struct rows owners, histograms;

	funcprof_irq_rows(profile, kind, handlers ? "handlers" : "summary", &owners);
	funcprof_irq_rows(profile, kind, handlers ? "histograms" : "histogram", &histograms);
	for (size_t row = 0; row < owners.nr_rows && row < most; row++) {
		print_histogram(&histograms, &owners, row, handlers ? "delay" : NULL);
		if (handlers)
			print_histogram(&histograms, &owners, row, "run");
	}
	funcprof_rows_free(&owners);
	funcprof_rows_free(&histograms);
}

static void print_for_people(const struct profile *profile, enum irq_kind kind, const char *file)
{
	if (!file && kind == IRQ_DISPATCH)
		file = "handlers";

	if (!file || !strcmp(file, "summary"))
		print_picked(profile, kind, "summary", funcprof_summary_picks);
	if (!file || !strncmp(file, "histogram", strlen("histogram")))
		print_histograms(profile, kind, file ? SIZE_MAX : 1);
	if (!file || !strcmp(file, "worst") || !strcmp(file, "stacks"))
		print_picked(profile, kind, "worst", funcprof_worst_picks);
	if (file && !strcmp(file, "stacks"))
		print_picked(profile, kind, file, funcprof_stack_picks);
	if (file && (!strcmp(file, "handlers") || !strcmp(file, "per_cpu")))
		print_picked(profile, kind, file, handler_picks);
}

struct member {
	json_t *object;
	const char *key;
};

static void add_member(const struct table *table, void *data)
{
	struct member *member = data;

	json_object_set_new(member->object, member->key, funcprof_table_json(table));
}

static void print_member(const struct table *table, void *data)
{
	struct member *member = data;
	struct table whole = *table;

	whole.head = member->object;
	whole.name = member->key;
	funcprof_table_print(&whole, FORMAT_JSON, stdout);
}

/* One object: the status, and the table @file or else all of them. */
static void print_json(const struct profile *profile, enum irq_kind kind, const char *file)
{
	const char *const *tables = funcprof_irq_kinds[kind].tables;
	struct profile *holder = funcprof_irq_status(profile, kind);
	struct member member = { .object = json_object() };
	char name[IRQ_SECTION_MAX];
	json_t *summary;

	summary = funcprof_summary_json(holder);
	json_object_set(member.object, "status", json_object_get(summary, "status"));
	for (size_t i = 1; !file && tables[i]; i++) {
		member.key = tables[i];
		funcprof_with_section(profile, funcprof_irq_section(name, kind, member.key),
				      add_member, &member);
	}
	member.key = file ?: tables[0];
	funcprof_with_section(profile, funcprof_irq_section(name, kind, member.key), print_member,
			      &member);
	json_decref(member.object);
	json_decref(summary);
	funcprof_profile_free(holder);
}

int funcprof_print_irq_data(const struct profile *profile, enum irq_kind kind, const char *file,
			    enum format format)
{
	const char *main_file = file ?: funcprof_irq_kinds[kind].tables[0];
	char name[IRQ_SECTION_MAX], *run;
	struct strings losses = {};
	struct rows rows;

	funcprof_irq_section(name, kind, main_file);
	if (!funcprof_irq_rows(profile, kind, main_file, &rows))
		return funcprof_error("%s has no table %s; 'funcprof record --%s' saves it",
				      profile->name, name, funcprof_irq_kinds[kind].name);
	funcprof_rows_free(&rows);

	funcprof_start_pager();
	funcprof_irq_losses(profile, kind, &losses);
	for (size_t i = 0; i < losses.count; i++) {
		if (format == FORMAT_TABLE)
			funcprof_print_comment(STYLE_RED, "%s", losses.items[i]);
		else
			funcprof_warn("%s", losses.items[i]);
	}
	funcprof_strings_free(&losses);

	if (format == FORMAT_CSV)
		return funcprof_print_section(profile, name, format, 0);
	if (format == FORMAT_JSON) {
		print_json(profile, kind, file);
		return 0;
	}
	run = funcprof_describe_irq_run(profile, kind);
	funcprof_print_comment(STYLE_DIM, "%s", run);
	free(run);
	print_for_people(profile, kind, file);
	return 0;
}
