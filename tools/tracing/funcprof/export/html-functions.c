// SPDX-License-Identifier: GPL-2.0
/* The HTML report's table of functions. */
#include <stdlib.h>

#include "export/html.h"
#include "profile/stats.h"

static const struct offer {
	enum metric metric;
	bool even_if_zero;
	const char *help;
} offers[] = {
	{ METRIC_HITS, true, "Calls entered" },
	{ METRIC_OPEN, false, "Calls that had not returned" },
	{ METRIC_UNTIMED, false, "Calls counted but not timed" },
	{ METRIC_TOTAL, true, "Entry to return, over completed calls" },
	{ METRIC_ERROR, false, "How far the estimated total may be off, 95 times in 100" },
	{ METRIC_SELF, true, "Total less sleep, interrupts and profiled callees" },
	{ METRIC_SLEEP, true, "The part of total spent switched out" },
	{ METRIC_RUNQ, false, "The part of sleep spent waiting for a CPU" },
	{ METRIC_IRQ, false, "The part of total spent under interrupts" },
	{ METRIC_MIN, true, "The shortest completed call" },
	{ METRIC_AVG, true, "The mean of the completed calls" },
	{ METRIC_P50, true, "Their median" },
	{ METRIC_P90, true, "Their 90th percentile" },
	{ METRIC_P99, true, "Their 99th percentile" },
	{ METRIC_MAX, true, "The longest completed call" },
	{ METRIC_STDDEV, true, "Their standard deviation" },
};

#define MAX_COLUMNS (2 + ARRAY_SIZE(offers))

struct listing {
	const struct profile *profile;
	struct column columns[MAX_COLUMNS];
	const char *help[MAX_COLUMNS];
	enum metric metrics[MAX_COLUMNS];
	size_t nr_columns;
	char *place;		/* the text of the last cell that needed an offset */
};

static void get_cell(void *data, size_t row, size_t column, struct cell *cell)
{
	struct listing *listing = data;
	const struct function *function = listing->profile->functions[row];
	enum metric metric = listing->metrics[column];

	if (listing->columns[column].type != CELL_TEXT) {
		cell->number = function->value[metric];
		cell->missing = !(BIT(metric) & METRICS_COUNTS) && !cell->number &&
				!funcprof_completed(function->value);
	} else if (column && function->ambiguous) {
		free(listing->place);
		listing->place = funcprof_asprintf("%s+%#llx", function->module, function->offset);
		cell->text = listing->place;
	} else {
		cell->text = column ? function->module : function->name;
	}
}

static size_t get_histogram(void *data, size_t row, const struct bucket **buckets)
{
	const struct function *function = ((struct listing *)data)->profile->functions[row];

	*buckets = function->buckets;
	return function->nr_buckets;
}

static const char *get_warning(void *data, size_t row)
{
	const u64 *value = ((struct listing *)data)->profile->functions[row]->value;

	if (value[METRIC_PARTIAL])
		return "A partial row: " PARTIAL_REASON;
	return funcprof_is_rough(value) ? "A rough time: " ROUGH_REASON : NULL;
}

static void add_column(struct listing *listing, const char *name, enum cell_type type,
		       const char *help)
{
	listing->help[listing->nr_columns] = help;
	listing->columns[listing->nr_columns++] = (struct column){ name, type };
}

int funcprof_html_functions(const struct export *export, FILE *out)
{
	const struct profile *profile = export->profile;
	enum metric rank = funcprof_ranking_metric(profile);
	struct listing listing = { .profile = profile };
	struct table table = {
		.columns = listing.columns,
		.nr_rows = profile->nr_functions,
		.get = get_cell,
		.data = &listing,
	};
	struct html_table section = {
		.title = "Functions",
		.note = funcprof_has_stacks(profile) ? NULL :
			"Record with --paths to get a flame graph too.",
		.table = &table,
		.is_functions = true,
		.help = listing.help,
		.histogram = get_histogram,
		.warning = get_warning,
	};

	if (!profile->nr_functions && funcprof_has_collector_data(profile))
		return 0;
	add_column(&listing, "function", CELL_TEXT, "");
	if (!profile->stock)
		add_column(&listing, "module", CELL_TEXT, "With an offset if the name is shared");
	for (size_t i = 0; i < ARRAY_SIZE(offers); i++) {
		enum metric metric = offers[i].metric;

		if (!funcprof_has(profile, metric) || (rank == METRIC_HITS && metric != rank) ||
		    !(offers[i].even_if_zero || funcprof_sum(profile, metric)))
			continue;
		if (metric == rank)
			section.sort = listing.nr_columns;
		listing.metrics[listing.nr_columns] = metric;
		add_column(&listing, funcprof_metric_names[metric],
			   BIT(metric) & METRICS_COUNTS ? CELL_COUNT : CELL_DURATION,
			   offers[i].help);
	}
	table.nr_columns = listing.nr_columns;
	funcprof_html_table(out, &section);
	free(listing.place);
	return 0;
}
