// SPDX-License-Identifier: GPL-2.0
/* The table of what changed, and what to know before trusting it. */
#include <limits.h>
#include <math.h>

#include "profile/stats.h"
#include "view/changes.h"
#include "view/summary.h"

/* With fewer on a side, the noise is so uncertain that it hides most changes. */
#define ENOUGH_RUNS 5
/* A smaller change of the median function is not worth a sentence. */
#define NOTABLE_SHIFT 0.05

enum {
	DIFF_FUNCTION, DIFF_MODULE, DIFF_OFFSET, DIFF_METRIC, DIFF_VERDICT, DIFF_BEFORE, DIFF_AFTER,
	DIFF_CHANGE, DIFF_PERCENT, DIFF_NOISE, DIFF_HITS_BEFORE, DIFF_HITS_AFTER, DIFF_LOW,
	DIFF_HIGH, NR_DIFF_COLUMNS
};

struct change_table {
	const struct comparison *comparison;
	const struct change_view *view;
	const struct change **rows;
	struct column columns[NR_DIFF_COLUMNS];
	int keys[NR_DIFF_COLUMNS];
	struct table table;
	char *text;
};

static bool is_count(const struct comparison *comparison)
{
	return METRICS_COUNTS & BIT(comparison->metric);
}

static struct cell value_cell(const struct function *function, enum metric metric)
{
	return (struct cell){ .number = function ? function->value[metric] : 0,
			      .missing = !function };
}

static bool has_noise(const struct change *change)
{
	return change->noise >= 0 && isfinite(change->noise);
}

/* The change, moved by @noises times its noise. Nothing falls by more than all it has. */
static struct cell percent_cell(const struct change *change, enum metric metric, int noises)
{
	u64 before = value_cell(change->before, metric).number;
	double delta = change->rose ? (double)change->size : -(double)change->size;

	if (!before || !change->after || (noises && !has_noise(change)))
		return (struct cell){ .missing = true };
	delta += noises ? noises * change->noise : 0;
	return (struct cell){ .real = fmax(100 * delta / before, -100) + 0.0 };
}

char *funcprof_describe_change(const struct change *change, enum metric metric)
{
	char *name __free(free) = funcprof_display_name(change->after);
	struct cell middle = percent_cell(change, metric, 0);
	struct cell low = percent_cell(change, metric, -1);

	if (middle.missing)
		return funcprof_asprintf("%s: from 0", name);
	if (low.missing)
		return funcprof_asprintf("%s: %+.1f%%", name, middle.real);
	return funcprof_asprintf("%s: %+.1f%% (%+.1f%% to %+.1f%%)", name, middle.real, low.real,
				 percent_cell(change, metric, 1).real);
}

static void get_cell(void *data, size_t row, size_t column, struct cell *cell)
{
	static const char *const verdicts[][2] = {
		[VERDICT_SAME] = { "same", "same" }, [VERDICT_NOISE] = { "noise", "noise" },
		[VERDICT_UP] = { "slower", "more" }, [VERDICT_DOWN] = { "faster", "fewer" },
		[VERDICT_NEW] = { "new", "new" }, [VERDICT_GONE] = { "gone", "gone" },
		[VERDICT_PARTIAL] = { "partial", "partial" },
	};
	static const enum style styles[] = {
		[VERDICT_NOISE] = STYLE_DIM, [VERDICT_UP] = STYLE_RED, [VERDICT_DOWN] = STYLE_GREEN,
		[VERDICT_NEW] = STYLE_YELLOW, [VERDICT_GONE] = STYLE_YELLOW,
		[VERDICT_PARTIAL] = STYLE_DIM,
	};
	struct change_table *table = data;
	const struct change *change = table->rows[row];
	const struct function *function = funcprof_changed(change);
	bool stock = table->comparison->sides[AFTER].mean->stock;
	enum metric metric = table->comparison->metric;
	enum style style = styles[change->verdict];
	const struct cell cells[] = {
		{ .text = function->name },
		{ .text = function->module, .missing = stock },
		{ .number = function->offset, .missing = stock },
		{ .text = funcprof_metric_names[metric] },
		{ .text = verdicts[change->verdict][is_count(table->comparison)], .style = style },
		value_cell(change->before, metric),
		value_cell(change->after, metric),
		{ .change = (s64)min_u64(change->size, LLONG_MAX) * (change->rose ? 1 : -1),
		  .style = style },
		percent_cell(change, metric, 0),
		{ .number = round_sat(change->noise), .missing = !has_noise(change) },
		value_cell(change->before, METRIC_HITS),
		value_cell(change->after, METRIC_HITS),
		percent_cell(change, metric, -1),
		percent_cell(change, metric, 1),
	};

	*cell = cells[table->keys[column]];
	if (table->keys[column] == DIFF_FUNCTION &&
	    (table->view->format == FORMAT_TABLE || table->view->section)) {
		free(table->text);
		table->text = funcprof_display_name(function);
		cell->text = table->text;
	}
}

static void choose_columns(struct change_table *table)
{
	static const int for_people[] = {
		DIFF_VERDICT, DIFF_CHANGE, DIFF_PERCENT, DIFF_LOW, DIFF_HIGH, DIFF_NOISE,
		DIFF_BEFORE, DIFF_AFTER, DIFF_HITS_BEFORE, DIFF_HITS_AFTER, DIFF_FUNCTION,
	};
	bool count = is_count(table->comparison), people = table->view->format == FORMAT_TABLE;
	enum cell_type figure = count ? CELL_COUNT : CELL_DURATION;
	const struct column all[NR_DIFF_COLUMNS] = {
		{ table->view->section ? "key" : "function", CELL_TEXT },
		{ "module", CELL_TEXT }, { "offset", CELL_COUNT },
		{ "metric", CELL_TEXT }, { "verdict", CELL_TEXT }, { "before", figure },
		{ "after", figure }, { "change", count ? CELL_COUNT_CHANGE : CELL_CHANGE },
		{ "change_percent", CELL_PERCENT_CHANGE }, { "noise", figure },
		{ "hits_before", CELL_COUNT }, { "hits_after", CELL_COUNT },
		{ "low_percent", CELL_PERCENT_CHANGE }, { "high_percent", CELL_PERCENT_CHANGE },
	};
	/* People get the noise of sets only as an interval. */
	u32 left_out = !funcprof_has_sets(table->comparison) ? BIT(DIFF_LOW) | BIT(DIFF_HIGH) :
		       people ? BIT(DIFF_NOISE) : 0;

	if (table->view->section)
		left_out |= BIT(DIFF_MODULE) | BIT(DIFF_OFFSET);
	for (size_t i = 0; i < (people ? ARRAY_SIZE(for_people) : NR_DIFF_COLUMNS); i++) {
		int key = people ? for_people[i] : (int)i;

		if (left_out & BIT(key))
			continue;
		table->keys[table->table.nr_columns] = key;
		table->columns[table->table.nr_columns++] = all[key];
	}
}

static void make_table(struct change_table *table, const struct comparison *comparison,
		       const struct change_view *view)
{
	u32 hidden = (view->format == FORMAT_TABLE ? BIT(VERDICT_SAME) : 0) |
		     (view->no_noise ? BIT(VERDICT_NOISE) : 0);

	*table = (struct change_table){
		.comparison = comparison,
		.view = view,
		.rows = funcprof_calloc(comparison->count, sizeof(*table->rows)),
		.table = { .columns = table->columns, .get = get_cell, .data = table,
			   .name = "changes" },
	};
	choose_columns(table);
	for (size_t i = 0; i < comparison->count; i++)
		if (!(hidden & BIT(comparison->changes[i].verdict)))
			table->rows[table->table.nr_rows++] = &comparison->changes[i];
	table->table.nr_rows = min_u64(table->table.nr_rows, view->top ?: U64_MAX);
}

DEFINE_FREE(change_table, struct change_table, free(it->rows); free(it->text))

void funcprof_describe_doubts(const struct comparison *comparison, struct strings *lines)
{
	size_t before = comparison->sides[BEFORE].count, after = comparison->sides[AFTER].count;

	if (!funcprof_has_sets(comparison))
		funcprof_strings_addf(lines, "One run a side cannot show how runs differ. %s",
				      "Use record --repeat 5, then --before and --after.");
	else if (min_u64(before, after) < ENOUGH_RUNS)
		funcprof_strings_addf(lines, "%zu and %zu runs are too few to decide %s %d a side.",
				      before, after, "on any but large changes; record",
				      ENOUGH_RUNS);
	if (fabs(comparison->shift) >= NOTABLE_SHIFT)
		funcprof_strings_addf(lines, "The median function changed by %+.0f%%%s.",
				      100 * comparison->shift, funcprof_has_sets(comparison) ? "" :
				      ": the kernel, or the machine? It counts as noise");
	if (comparison->stalled)
		funcprof_strings_addf(lines, "%s: %zu row%s.",
				      "Without a run that took far longer than the others",
				      comparison->stalled, comparison->stalled == 1 ? "" : "s");
	if (comparison->overflowed)
		funcprof_strings_addf(lines, "The stock s^2 may have %s in %zu function%s; %s",
				      "overflowed", comparison->overflowed,
				      comparison->overflowed == 1 ? "" : "s",
				      "a deviation of ten means stands in.");
	if (comparison->clones)
		funcprof_strings_addf(lines, "%s: %zu function%s.",
				      "Cloned differently, and added up under the plain name",
				      comparison->clones, comparison->clones == 1 ? "" : "s");
}

static bool any_is_sampled(const struct runs *runs)
{
	for (size_t i = 0; i < runs->count; i++)
		if (funcprof_is_sampled(runs->items[i]))
			return true;
	return false;
}

static void print_heading(const struct comparison *comparison, const char *section)
{
	const struct runs *before = &comparison->sides[BEFORE], *after = &comparison->sides[AFTER];
	struct strings lines __free(strings) = {};
	size_t verdicts[NR_VERDICTS] = {};

	for (size_t i = 0; i < comparison->count; i++)
		verdicts[comparison->changes[i].verdict]++;
	funcprof_strings_addf(&lines, "%s%s%s from %s to %s", section ?: "", section ? ": " : "",
			      funcprof_metric_names[comparison->metric], before->mean->name,
			      after->mean->name);
	funcprof_strings_addf(&lines, "%zu up, %zu down, %zu new, %zu gone, %zu %s, %zu same",
			      verdicts[VERDICT_UP], verdicts[VERDICT_DOWN], verdicts[VERDICT_NEW],
			      verdicts[VERDICT_GONE], verdicts[VERDICT_NOISE], "within the noise",
			      verdicts[VERDICT_SAME]);
	if (funcprof_has_sets(comparison))
		funcprof_strings_addf(&lines, "Means of %zu and %zu runs. %s %zu rows at once.",
				      before->count, after->count,
				      "The intervals hold 19 times in 20, for all",
				      comparison->tested);
	if (comparison->too_rare)
		funcprof_strings_addf(&lines, "%zu left out by --min-hits.", comparison->too_rare);
	if (verdicts[VERDICT_PARTIAL])
		funcprof_strings_addf(&lines, "%zu partial, and so not judged: %s",
				      verdicts[VERDICT_PARTIAL],
				      "--overhead unhooked them part-way.");
	if (any_is_sampled(before) || any_is_sampled(after))
		funcprof_strings_addf(&lines, "Sampled: %s",
				      "times are estimates, and the noise includes their error.");
	if (after->mean->stock)
		funcprof_strings_addf(&lines, "With the stock profiler's figures: %s",
				      "no self time, percentiles or modules.");
	funcprof_describe_doubts(comparison, &lines);
	for (size_t i = 0; i < lines.count; i++)
		funcprof_print_comment(STYLE_DIM, "%s", lines.items[i]);
	putchar('\n');
}

void funcprof_print_changes(const struct comparison *comparison, const struct change_view *view,
			    json_t *head)
{
	struct change_table table __free(change_table) = {};

	make_table(&table, comparison, view);
	table.table.head = head;
	funcprof_start_pager();
	if (view->format == FORMAT_TABLE)
		print_heading(comparison, view->section);
	funcprof_table_print(&table.table, view->format, stdout);
}

void funcprof_use_changes(const struct comparison *comparison, const struct change_view *view,
			  void (*use)(const struct table *table, void *data), void *data)
{
	struct change_table table __free(change_table) = {};

	make_table(&table, comparison, view);
	use(&table.table, data);
}

json_t *funcprof_changes_json(const struct comparison *comparison, const struct change_view *view)
{
	struct change_table table __free(change_table) = {};

	make_table(&table, comparison, view);
	return funcprof_table_json(&table.table);
}
