// SPDX-License-Identifier: GPL-2.0
/* The table of functions, for report and top. Its columns are also its sort keys. */
#include <stdlib.h>
#include <string.h>

#include "base/text.h"
#include "profile/stats.h"
#include "view/functions.h"
#include "view/summary.h"

/* Total time cannot be added up by module: one function's holds its callees'. */
#define MODULE_METRICS ((METRICS_COUNTS & ~METRICS_OPTIONAL) | BIT(METRIC_SELF))

static const struct {
	struct column column;
	enum metric share_of;
} other_columns[NR_KEYS] = {
	[COL_FUNCTION] = { .column = { "function", CELL_TEXT } },
	[COL_MODULE] = { .column = { "module", CELL_TEXT } },
	[COL_OFFSET] = { .column = { "offset", CELL_COUNT } },
	[COL_CPU] = { .column = { "cpu", CELL_COUNT } },
	[COL_SOURCE] = { .column = { "source", CELL_TEXT } },
	[COL_HITS_PERCENT] = { { "hits_percent", CELL_PERCENT }, METRIC_HITS },
	[COL_TOTAL_PERCENT] = { { "total_percent", CELL_PERCENT }, METRIC_TOTAL },
	[COL_SELF_PERCENT] = { { "self_percent", CELL_PERCENT }, METRIC_SELF },
	[COL_INTERVAL] = { .column = { "interval", CELL_COUNT } },
};

static struct column column_of(int key)
{
	if (key >= NR_METRICS)
		return other_columns[key].column;
	return (struct column){ funcprof_metric_names[key],
				METRICS_COUNTS & BIT(key) ? CELL_COUNT : CELL_DURATION };
}

/* The metric that a column shows, or -1. */
static int metric_of(int key)
{
	if (key < NR_METRICS)
		return key;
	return column_of(key).type == CELL_PERCENT ? (int)other_columns[key].share_of : -1;
}

const char *const *funcprof_key_names(void)
{
	static const char *names[NR_KEYS + 1];

	for (int key = 0; key < COL_INTERVAL; key++)
		names[key] = column_of(key).name;
	return names;
}

bool funcprof_has_key(const struct keys *keys, int key)
{
	for (size_t i = 0; i < keys->count; i++)
		if (keys->items[i] == key)
			return true;
	return false;
}

static void add_key(struct keys *keys, int key)
{
	if (!funcprof_has_key(keys, key))
		keys->items[keys->count++] = key;
}

static int find_key(const char *option, const char *word)
{
	char title[CELL_TEXT_MAX];

	for (int key = 0; key < COL_INTERVAL; key++) {
		struct column column = column_of(key);

		if (!strcmp(word, funcprof_column_title(&column, title)))
			return key;
	}
	return funcprof_choose(option, word, funcprof_key_names());
}

int funcprof_parse_keys(const char *option, const char *list, struct keys *keys)
{
	struct strings words __free(strings) = {};
	int key = 0;

	funcprof_strings_split(&words, list, ", ");
	if (!words.count)
		return find_key(option, "");
	for (size_t i = 0; i < words.count && key >= 0; i++) {
		key = find_key(option, words.items[i]);
		if (key >= 0)
			add_key(keys, key);
	}
	return key < 0 ? -1 : 0;
}

static bool available(const struct function_table *table, int key)
{
	int metric = metric_of(key);

	if (metric >= 0)
		return funcprof_has(table->profile, metric);
	if (key == COL_CPU)
		return table->view->per_cpu;
	if (key == COL_MODULE)
		return !table->profile->stock;
	if (key == COL_INTERVAL)
		return table->view->interval;
	return !table->view->by_module && (key == COL_FUNCTION || !table->profile->stock);
}

static int check_keys(const struct function_table *table, const struct keys *keys)
{
	for (size_t i = 0; i < keys->count; i++) {
		const char *name = column_of(keys->items[i]).name;

		/* Linux has not always printed s^2, and one script should do for all its tables. */
		if (available(table, keys->items[i]) ||
		    (keys->items[i] == METRIC_STDDEV && table->profile->stock && table->timed))
			continue;
		if (keys->items[i] == COL_CPU)
			return funcprof_error("the column cpu needs --per-cpu");
		if (table->view->by_module)
			return funcprof_error("modules have no %s, only hits and self_ns", name);
		return funcprof_error("%s has no %s%s", table->profile->name, name,
				      !table->profile->stock ? "" :
				      ": the stock profiler gives only hits, total, avg and stddev");
	}
	return 0;
}

static void add_available(struct function_table *table, const int *keys)
{
	for (; *keys >= 0; keys++)
		if (available(table, *keys))
			add_key(&table->keys, *keys);
}

static void choose_for_people(struct function_table *table, bool timed)
{
	static const int full[] = { METRIC_TOTAL, METRIC_SELF, COL_SELF_PERCENT, METRIC_SLEEP,
				    METRIC_HITS, METRIC_AVG, METRIC_P99, METRIC_MAX, -1 };
	static const int stock[] = { METRIC_TOTAL, COL_TOTAL_PERCENT, METRIC_HITS, METRIC_AVG,
				     METRIC_STDDEV, -1 };
	static const int counts[] = { METRIC_HITS, COL_HITS_PERCENT, -1 };

	add_available(table, (const int []){ COL_CPU, -1 });
	if (timed && funcprof_is_sampled(table->profile))
		add_available(table, (const int []){ METRIC_TOTAL, METRIC_ERROR, -1 });
	add_available(table, !timed ? counts : available(table, METRIC_SELF) ? full : stock);
	for (size_t i = 0; i < table->sort.count; i++)
		if (table->sort.items[i] != COL_FUNCTION)
			add_key(&table->keys, table->sort.items[i]);
	add_key(&table->keys, table->view->by_module ? COL_MODULE : COL_FUNCTION);
}

/* The columns of funcprof/functions, even those that this profile leaves empty. */
static void choose_for_programs(struct function_table *table)
{
	for (int key = COL_FUNCTION; key <= COL_OFFSET; key++)
		if (!table->view->by_module || key == COL_MODULE)
			add_key(&table->keys, key);
	for (int key = 0; key <= METRIC_OVERHEAD; key++)
		if (!table->view->by_module || available(table, key))
			add_key(&table->keys, key);
	add_available(table, (const int []){ COL_CPU, -1 });
	if (table->view->srcline || (table->view->format == FORMAT_JSON && !table->view->interval))
		add_available(table, (const int []){ COL_SOURCE, -1 });
}

/*
 * The errors come last, so that they move no other column. A CSV that ends in a column of the
 * command's own, such as the source, keeps that ending unless it is sampled.
 */
static bool ends_with_errors(const struct function_table *table)
{
	if (table->view->format != FORMAT_CSV)
		return table->view->format != FORMAT_TABLE;
	return funcprof_is_sampled(table->profile) ||
	       table->keys.items[table->keys.count - 1] == METRIC_OVERHEAD;
}

static int choose_keys(struct function_table *table, bool timed)
{
	const struct function_view *view = table->view;

	if (check_keys(table, &view->sort) || check_keys(table, &view->columns))
		return -1;
	table->sort = view->sort;
	table->keys = view->columns;
	if (!table->sort.count)
		add_key(&table->sort, !timed ? METRIC_HITS : view->by_module ? METRIC_SELF :
									      METRIC_TOTAL);
	if (!table->keys.count && view->format == FORMAT_TABLE)
		choose_for_people(table, timed);
	else if (!table->keys.count)
		choose_for_programs(table);
	if (view->format == FORMAT_CSV)
		add_available(table, (const int []){ COL_INTERVAL, -1 });
	if (!view->columns.count && ends_with_errors(table))
		add_available(table, (const int []){ METRIC_ERROR, METRIC_PARTIAL, -1 });
	for (size_t i = 0; i < table->keys.count; i++)
		table->columns[i] = column_of(table->keys.items[i]);
	return 0;
}

/* Figures sort largest first; names and places, in rising order. */
static int compare_by(int key, const struct function_row *a, const struct function_row *b)
{
	switch (key) {
	case COL_FUNCTION:
		return strcmp(a->function->name, b->function->name);
	case COL_MODULE:
		return strcmp(a->function->module, b->function->module);
	case COL_OFFSET:
		return cmp_u64(a->function->offset, b->function->offset);
	case COL_CPU:
		return cmp_u64(a->cpu, b->cpu);
	case COL_SOURCE:
		return strverscmp(a->function->source ?: "", b->function->source ?: "");
	}
	return cmp_u64(b->value[metric_of(key)], a->value[metric_of(key)]);
}

static int compare_rows(const void *a, const void *b, void *data)
{
	static const int ties[] = { METRIC_HITS, COL_FUNCTION, COL_MODULE, COL_OFFSET, COL_CPU };
	const struct function_table *table = data;
	int order = 0;

	for (size_t i = 0; i < table->sort.count && !order; i++)
		order = compare_by(table->sort.items[i], a, b);
	for (size_t i = 0; i < ARRAY_SIZE(ties) && !order; i++)
		order = compare_by(ties[i], a, b);
	return table->view->reverse ? -order : order;
}

static bool is_wanted(const struct function_view *view, const struct function *function)
{
	return funcprof_filter_passes(&view->filter, function->name, function->module) &&
	       (!view->search || strstr(function->name, view->search) ||
		funcprof_pattern_matches(view->search, function->name, function->module));
}

static struct profile *add_up_modules(const struct profile *profile,
				      const struct function_view *view)
{
	struct profile *modules = funcprof_profile_new(profile->name);

	modules->metrics = profile->metrics & MODULE_METRICS;
	for (size_t i = 0; i < profile->nr_functions; i++) {
		const struct function *function = profile->functions[i];
		struct function *module;

		if (!is_wanted(view, function))
			continue;
		module = funcprof_intern(modules, "", function->module, 0);
		funcprof_add_row(modules, module);
		funcprof_combine(module->value, function->value);
		for (size_t j = 0; j < function->nr_cpus && view->per_cpu; j++)
			funcprof_add_cpu_row(module, function->cpus[j].cpu,
					     function->cpus[j].value);
	}
	for (size_t i = 0; i < modules->nr_functions; i++)
		funcprof_tidy(modules->functions[i]);
	return modules;
}

static void add_row(struct function_table *table, const struct function *function,
		    const u64 *value, u32 cpu)
{
	table->rows = funcprof_grow(table->rows, table->nr_matching, sizeof(*table->rows));
	table->rows[table->nr_matching++] = (struct function_row){ function, value, cpu };
}

static int collect_rows(struct function_table *table)
{
	for (size_t i = 0; i < table->profile->nr_functions; i++) {
		const struct function *function = table->profile->functions[i];

		if (!table->view->by_module && !is_wanted(table->view, function))
			continue;
		if (!table->view->per_cpu)
			add_row(table, function, function->value, 0);
		for (size_t j = 0; j < function->nr_cpus && table->view->per_cpu; j++)
			add_row(table, function, function->cpus[j].value, function->cpus[j].cpu);
		if (!table->nr_matching && funcprof_completed(function->value))
			return funcprof_error("%s lacks the rows of funcprof/per_cpu",
					      table->profile->name);
	}
	if (table->nr_matching)
		qsort_r(table->rows, table->nr_matching, sizeof(*table->rows), compare_rows, table);
	return 0;
}

static void get_name(struct function_table *table, const struct function_row *row,
		     struct cell *cell)
{
	char *name __free(free) = NULL;
	struct function shown = *row->function;

	cell->text = shown.name;
	if (table->view->format != FORMAT_TABLE)
		return;
	if (funcprof_has_key(&table->keys, COL_MODULE))
		shown.module = "";
	if (funcprof_has_key(&table->keys, COL_SOURCE))
		shown.source = NULL;
	shown.ambiguous &= !funcprof_has_key(&table->keys, COL_OFFSET);
	name = funcprof_display_name(&shown);
	free(table->text);
	table->text = funcprof_asprintf("%s%s%s", name, funcprof_is_rough(row->value) ? " *" : "",
					row->value[METRIC_PARTIAL] ? " +" : "");
	cell->text = table->text;
}

static void get_figure(const struct function_table *table, const struct function_row *row,
		       int key, struct cell *cell)
{
	int metric = metric_of(key);

	cell->number = row->value[metric];
	/* Programs have always had zeros for the times of a profile that only counted. */
	if ((table->view->format == FORMAT_TABLE || table->timed) && !cell->number &&
	    metric > METRIC_UNTIMED && metric != METRIC_PARTIAL)
		cell->missing = !funcprof_completed(row->value);
	if (key == metric)
		return;
	cell->real = table->sums[metric] ? 100.0 * row->value[metric] / table->sums[metric] : 0;
	cell->style = cell->real >= 5 ? STYLE_RED : cell->real >= 0.5 ? STYLE_GREEN : STYLE_PLAIN;
}

static void get_cell(void *data, size_t index, size_t column, struct cell *cell)
{
	struct function_table *table = data;
	const struct function_row *row = &table->rows[index];
	int key = table->keys.items[column];

	if (!available(table, key))
		cell->missing = true;
	else if (key == COL_FUNCTION)
		get_name(table, row, cell);
	else if (key == COL_MODULE)
		cell->text = row->function->module;
	else if (key == COL_OFFSET)
		cell->number = row->function->offset;
	else if (key == COL_CPU)
		cell->number = row->cpu;
	else if (key == COL_SOURCE)
		cell->text = row->function->source;
	else if (key == COL_INTERVAL)
		cell->number = table->view->interval;
	else
		get_figure(table, row, key, cell);
}

int funcprof_function_table(struct function_table *table, const struct profile *profile,
			    const struct function_view *view)
{
	*table = (struct function_table){ .view = view, .profile = profile };
	if (view->by_module && profile->stock)
		return funcprof_error("%s is from the stock profiler, which names no modules",
				      profile->name);
	if (view->by_module) {
		table->modules = add_up_modules(profile, view);
		table->profile = table->modules;
	}
	table->sums[METRIC_HITS] = funcprof_sum(profile, METRIC_HITS);
	table->sums[METRIC_TOTAL] = funcprof_sum(profile, METRIC_TOTAL);
	table->sums[METRIC_SELF] = funcprof_sum(profile, METRIC_SELF);
	table->timed = funcprof_is_timed(profile);
	if (choose_keys(table, table->timed) || collect_rows(table))
		return -1;
	table->table = (struct table){
		.columns = table->columns,
		.nr_columns = table->keys.count,
		.nr_rows = min_u64(table->nr_matching, view->top ?: U64_MAX),
		.get = get_cell,
		.data = table,
		.name = view->by_module ? "modules" : "functions",
	};
	return 0;
}

void funcprof_function_table_free(struct function_table *table)
{
	json_decref(table->table.head);
	funcprof_profile_free(table->modules);
	free(table->rows);
	free(table->text);
	*table = (struct function_table){};
}

/* Among the comments of a table for people, or else on stderr. */
static void remark(const struct function_table *table, const char *text)
{
	if (table->view->format == FORMAT_TABLE)
		funcprof_print_comment(STYLE_DIM, "%s", text);
	else
		funcprof_note("%s", text);
}

static void explain_gaps(const struct function_table *table)
{
	char *cpus __free(free) = NULL;
	u64 unlabelled = funcprof_get_u64(&table->profile->settings, UNLABELLED_SETTING);
	bool timeless = false;

	for (size_t i = 0; i < table->table.nr_rows && table->timed; i++)
		timeless |= !funcprof_completed(table->rows[i].value) &&
			    !table->rows[i].value[METRIC_TOTAL];
	if (timeless && !table->view->interval)
		remark(table, "A row has no times if all its calls were still open, or untimed.");
	if (!table->nr_matching && table->profile->nr_functions && !table->view->interval)
		remark(table, "-f, -m and -x together leave no row.");
	if (!unlabelled || !table->view->per_cpu)
		return;
	cpus = funcprof_asprintf("The text does not say which CPU %llu table%s of; %s", unlabelled,
				 unlabelled == 1 ? " is" : "s are", "the numbers are a guess.");
	remark(table, cpus);
}

void funcprof_function_table_print(const struct function_table *table)
{
	bool has_marks = table->view->format == FORMAT_TABLE &&
			 funcprof_has_key(&table->keys, COL_FUNCTION);
	bool rough = false, partial = false;

	for (size_t i = 0; i < table->table.nr_rows && has_marks; i++) {
		rough |= funcprof_is_rough(table->rows[i].value);
		partial |= table->rows[i].value[METRIC_PARTIAL] > 0;
	}
	explain_gaps(table);
	if (rough)
		funcprof_print_comment(STYLE_DIM, "* marks a rough time: " ROUGH_REASON);
	if (partial)
		funcprof_print_comment(STYLE_DIM, "+ marks a partial row: " PARTIAL_REASON);
	if (table->view->format == FORMAT_TABLE)
		putchar('\n');
	funcprof_table_print(&table->table, table->view->format, stdout);
}
