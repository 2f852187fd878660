// SPDX-License-Identifier: GPL-2.0
/* Histograms as tables, with bars for people. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/units.h"
#include "profile/pattern.h"
#include "view/histogram.h"
#include "view/summary.h"

#define REPORT_ROWS 32

static void get_bar_cell(void *data, size_t row, size_t column, struct cell *cell)
{
	struct bars *bars = data;
	const struct bucket *bucket = &bars->rows[row];
	/* Where the user chose the limits, the rare long ones are what matters. */
	double share = bars->fixed_limits ? log1p(bucket->count) / log1p(bars->tallest) :
					    (double)bucket->count / bars->tallest;
	size_t length = ceil(share * HISTOGRAM_BAR);
	const struct cell cells[] = {
		{ .number = bucket->low_ns },
		{ .number = bucket->high_ns, .missing = bucket->high_ns == U64_MAX },
		{ .number = bucket->count }, { .real = 100 * (bucket->count / bars->calls) },
		{ .text = bars->bar, .style = STYLE_GREEN },
	};

	*cell = cells[column];
	memset(bars->bar, '#', length);
	bars->bar[length] = '\0';
}

static void add_bar(struct bars *bars, struct bucket bucket)
{
	bars->rows = funcprof_grow(bars->rows, bars->table.nr_rows, sizeof(bucket));
	bars->rows[bars->table.nr_rows++] = bucket;
}

/* Buckets are joined whole, so each row's limits and count stay exact. */
static void join_buckets(struct bars *bars, const struct bucket *buckets, size_t count,
			 double rows_per_doubling)
{
	double group = -1;

	bars->table.nr_rows = 0;
	for (size_t i = 0; i < count; i++) {
		struct bucket *last = i ? &bars->rows[bars->table.nr_rows - 1] : NULL;
		double previous = group;

		group = floor(log2(buckets[i].high_ns) * rows_per_doubling);
		if (last && group == previous) {
			last->high_ns = buckets[i].high_ns;
			last->count = add_sat(last->count, buckets[i].count);
			continue;
		}
		if (last && last->high_ns < buckets[i].low_ns)
			add_bar(bars, (struct bucket){ last->high_ns, buckets[i].low_ns, 0 });
		add_bar(bars, buckets[i]);
	}
}

void funcprof_bars(struct bars *bars, const struct bucket *buckets, size_t count, size_t max_rows)
{
	static const double rows_per_doubling[] = { 64, 4, 2, 1, 0.5 };
	bool given = max_rows == BARS_AS_GIVEN;

	*bars = (struct bars){
		.table = { bars->columns, ARRAY_SIZE(bars->columns), .get = get_bar_cell,
			   .data = bars },
		.columns = {
			{ "from_ns", CELL_DURATION }, { "below_ns", CELL_DURATION },
			{ given ? "sections" : "calls", CELL_COUNT }, { "share", CELL_PERCENT },
			{ "", CELL_TEXT },
		},
		.fixed_limits = given,
	};
	for (size_t i = 0; i < count && given; i++)
		add_bar(bars, buckets[i]);
	for (size_t i = 0; i < ARRAY_SIZE(rows_per_doubling) && !given; i++)
		if (!i || bars->table.nr_rows > max_rows)
			join_buckets(bars, buckets, count, rows_per_doubling[i]);
	for (size_t i = 0; i < bars->table.nr_rows; i++) {
		bars->calls += bars->rows[i].count;
		bars->tallest = max_u64(bars->tallest, bars->rows[i].count);
	}
}

void funcprof_bars_free(struct bars *bars)
{
	free(bars->rows);
}

char *funcprof_describe_calls(const struct profile *profile, const struct function *function)
{
	char *name __free(free) = funcprof_display_name(function), duration[UNITS_MAX];
	static const enum metric shown[] = {
		METRIC_MIN, METRIC_AVG, METRIC_P50, METRIC_P90, METRIC_P99, METRIC_MAX
	};
	struct strings parts __free(strings) = {};
	u64 calls = 0;

	for (size_t i = 0; i < function->nr_buckets; i++)
		calls = add_sat(calls, function->buckets[i].count);
	funcprof_strings_addf(&parts, "%s: %llu timed calls", name, calls);
	for (size_t i = 0; i < ARRAY_SIZE(shown) && calls; i++)
		if (funcprof_has(profile, shown[i]))
			funcprof_strings_addf(&parts, "%.3s %s", funcprof_metric_names[shown[i]],
					      funcprof_format_duration(duration,
								       function->value[shown[i]]));
	return funcprof_strings_join(&parts, ", ");
}

void funcprof_print_bars(const struct bucket *buckets, size_t count, size_t max_rows)
{
	struct bars bars;

	funcprof_bars(&bars, buckets, count, max_rows);
	funcprof_table_print(&bars.table, FORMAT_TABLE, stdout);
	funcprof_bars_free(&bars);
}

static void print_bars(const struct profile *profile, const struct function *function)
{
	char *title __free(free) = funcprof_describe_calls(profile, function);

	putchar('\n');
	funcprof_print_comment(STYLE_BOLD, "%s", title);
	funcprof_print_bars(function->buckets, function->nr_buckets, REPORT_ROWS);
}

struct bucket_row {
	const struct function *function;
	const struct bucket *bucket;
};

static void get_bucket_cell(void *data, size_t index, size_t column, struct cell *cell)
{
	const struct bucket_row *row = (const struct bucket_row *)data + index;
	const struct cell cells[] = {
		{ .text = row->function->name }, { .text = row->function->module },
		{ .number = row->function->offset }, { .number = row->bucket->low_ns },
		{ .number = row->bucket->high_ns }, { .number = row->bucket->count },
	};

	*cell = cells[column];
}

int funcprof_print_histograms(const struct profile *profile, const char *pattern,
			      enum format format)
{
	static const struct column columns[] = {
		{ "function", CELL_TEXT }, { "module", CELL_TEXT }, { "offset", CELL_COUNT },
		{ "low_ns", CELL_DURATION }, { "high_ns", CELL_DURATION }, { "count", CELL_COUNT },
	};
	struct table table = { .columns = columns, .nr_columns = ARRAY_SIZE(columns),
			       .get = get_bucket_cell, .name = "histograms" };
	struct bucket_row *rows __free(free) = NULL;

	if (funcprof_require_match(profile, pattern))
		return -1;
	for (size_t i = 0; i < profile->nr_functions; i++) {
		const struct function *function = profile->functions[i];

		if (!funcprof_pattern_matches(pattern, function->name, function->module))
			continue;
		for (size_t j = 0; j < function->nr_buckets; j++) {
			rows = funcprof_grow(rows, table.nr_rows, sizeof(*rows));
			rows[table.nr_rows].function = function;
			rows[table.nr_rows++].bucket = &function->buckets[j];
		}
	}
	if (!rows)
		return funcprof_error("%s has no histogram of '%s': %s", profile->name, pattern,
				      profile->stock ? "the stock profiler keeps none" :
				      "no call was timed, or funcprof/histograms was not captured");
	funcprof_start_pager();
	funcprof_print_summary(profile, format);
	table.data = rows;
	if (format != FORMAT_TABLE)
		funcprof_table_print(&table, format, stdout);
	for (size_t i = 0; i < table.nr_rows && format == FORMAT_TABLE; i++)
		if (rows[i].bucket == rows[i].function->buckets)
			print_bars(profile, rows[i].function);
	return 0;
}
