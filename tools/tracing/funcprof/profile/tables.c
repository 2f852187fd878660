// SPDX-License-Identifier: GPL-2.0
/* Reading the rows of funcprof's tables into a profile. */
#include <string.h>

#include "base/units.h"
#include "profile/stats.h"
#include "profile/tables.h"

const char *const funcprof_table_names[NR_TABLES] = {
	"functions", "per_cpu", "histograms", "paths"
};

static const char *column_name(int column)
{
	static const char *const names[NR_COLUMNS] = {
		[COLUMN_OFFSET] = "offset", "cpu", "low_ns", "high_ns", "count", "id", "parent",
		"caller_offset", "site", "function", "module", "caller", "caller_module",
	};

	return column < NR_METRICS ? funcprof_metric_names[column] : names[column];
}

bool funcprof_read_header(struct layout *layout, const struct fields *header)
{
	const int *field = layout->field;

	if (funcprof_find_field(header, "function") < 0)
		return false;
	layout->nr_fields = header->count;
	layout->metrics = 0;
	for (int column = 0; column < NR_COLUMNS; column++) {
		layout->field[column] = funcprof_find_field(header, column_name(column));
		if (column < NR_METRICS && field[column] >= 0)
			layout->metrics |= BIT(column);
	}
	if (field[COLUMN_LOW] >= 0 && field[COLUMN_HIGH] >= 0 && field[COLUMN_COUNT] >= 0)
		layout->kind = TABLE_HISTOGRAMS;
	else if (field[METRIC_HITS] < 0)
		return false;
	else if (field[COLUMN_ID] >= 0 && field[COLUMN_PARENT] >= 0)
		layout->kind = TABLE_PATHS;
	else
		layout->kind = field[COLUMN_CPU] >= 0 ? TABLE_PER_CPU : TABLE_FUNCTIONS;
	return true;
}

static const char *text_of(const struct layout *layout, const struct fields *row, int column)
{
	return layout->field[column] < 0 ? "" : row->items[layout->field[column]];
}

static int add_path(struct profile *profile, struct input *input, struct function *function,
		    struct function *caller, const u64 *number)
{
	struct path *path;
	u32 index;

	if (number[COLUMN_ID] != profile->nr_paths + 1)
		return funcprof_input_error(input, "path %zu is missing: the next is %llu",
					    profile->nr_paths + 1, number[COLUMN_ID]);
	if (number[COLUMN_PARENT] >= number[COLUMN_ID])
		return funcprof_input_error(input, "path %llu comes before its parent",
					    number[COLUMN_ID]);
	if (profile->nr_paths == PROFILE_MAX_PATHS)
		return funcprof_input_limit(input, PROFILE_MAX_PATHS, "paths");
	if (profile->paths[number[COLUMN_PARENT]].depth == PROFILE_MAX_DEPTH)
		return funcprof_input_limit(input, PROFILE_MAX_DEPTH, "calls deep");

	index = funcprof_add_path(profile, number[COLUMN_PARENT], function);
	path = &profile->paths[index];
	path->caller = caller;
	path->site = number[COLUMN_SITE];
	path->hits = number[METRIC_HITS];
	path->total_ns = number[METRIC_TOTAL];
	path->self_ns = number[METRIC_SELF];
	path->sleep_ns = number[METRIC_SLEEP];
	path->irq_ns = number[METRIC_IRQ];
	path->runq_ns = number[METRIC_RUNQ];
	return 0;
}

int funcprof_read_row(struct profile *profile, struct input *input, const struct layout *layout,
		      const struct fields *row)
{
	const char *caller_name = text_of(layout, row, COLUMN_CALLER);
	struct function *function, *caller = NULL;
	u64 number[NR_NUMERIC_COLUMNS] = {};

	if (row->count != layout->nr_fields)
		return funcprof_input_error(input, "damaged row: %zu fields, not the %zu of %s",
					    row->count, layout->nr_fields,
					    "its header; mend or delete the line");
	for (int column = 0; column < NR_NUMERIC_COLUMNS; column++) {
		const char *text = text_of(layout, row, column);

		if (*text && !funcprof_scan_u64(text, &number[column]))
			return funcprof_input_error(input, "damaged row: %s is '%.40s', not %s",
						    column_name(column), text,
						    "a 64-bit number; mend or delete the line");
	}
	if (profile->nr_symbols >= PROFILE_MAX_FUNCTIONS)
		return funcprof_input_limit(input, PROFILE_MAX_FUNCTIONS, "functions");
	function = funcprof_intern(profile, text_of(layout, row, COLUMN_FUNCTION),
				   text_of(layout, row, COLUMN_MODULE), number[COLUMN_OFFSET]);

	if (layout->field[COLUMN_MODULE] < 0 && layout->metrics & BIT(METRIC_AVG) &&
	    !(layout->metrics & BIT(METRIC_OPEN)))
		funcprof_infer_open_calls(number);

	switch (layout->kind) {
	case TABLE_FUNCTIONS:
		/* A module that was loaded twice has two rows for each function. */
		funcprof_add_row(profile, function);
		funcprof_combine(function->value, number);
		return 0;
	case TABLE_PER_CPU:
		if (number[COLUMN_CPU] >= PROFILE_MAX_CPUS)
			return funcprof_input_limit(input, PROFILE_MAX_CPUS, "CPUs");
		funcprof_add_cpu_row(function, number[COLUMN_CPU], number);
		return 0;
	case TABLE_HISTOGRAMS:
		if (number[COLUMN_LOW] > number[COLUMN_HIGH])
			return funcprof_input_error(input, "damaged row: low_ns is above high_ns");
		funcprof_add_bucket(function, (struct bucket){ number[COLUMN_LOW],
				    number[COLUMN_HIGH], number[COLUMN_COUNT] });
		return 0;
	default:
		if (*caller_name && strcmp(caller_name, "-"))
			caller = funcprof_intern(profile, caller_name,
						 text_of(layout, row, COLUMN_CALLER_MODULE),
						 number[COLUMN_CALLER_OFFSET]);
		profile->paths_have_runq = layout->metrics & BIT(METRIC_RUNQ);
		return add_path(profile, input, function, caller, number);
	}
}
