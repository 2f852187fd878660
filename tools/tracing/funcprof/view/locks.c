// SPDX-License-Identifier: GPL-2.0
/* Lock waits as a table, with each row's stacks and histogram. */
#include <stdlib.h>
#include <string.h>

#include "base/text.h"
#include "base/units.h"
#include "profile/trouble.h"
#include "view/histogram.h"
#include "view/locks.h"

#define HISTOGRAM_ROWS 16
#define INDENT "        "

const char *const funcprof_lock_sort_keys[] = {
	"total", "count", "avg", "min", "max", "p50", "p90", "p99", "failed", NULL
};

/* The columns, in their order. People see those that are @brief. */
static const struct known_column {
	struct column column;
	bool brief;
} known[] = {
	{ { "count", CELL_COUNT }, true }, { { "total_ns", CELL_DURATION }, true },
	{ { "avg_ns", CELL_DURATION }, true }, { { "max_ns", CELL_DURATION }, true },
	{ { "min_ns", CELL_DURATION }, false }, { { "p50_ns", CELL_DURATION }, false },
	{ { "p90_ns", CELL_DURATION }, false }, { { "p99_ns", CELL_DURATION }, false },
	{ { "failed", CELL_COUNT }, false }, { { "type", CELL_TEXT }, true },
	{ { "caller", CELL_TEXT }, true }, { { "module", CELL_TEXT }, true },
	{ { "offset", CELL_COUNT }, false }, { { "lock", CELL_TEXT }, true },
	{ { "lock_id", CELL_TEXT }, false }, { { "pid", CELL_COUNT }, true },
	{ { "task", CELL_TEXT }, true }, { { "cgroup", CELL_TEXT }, true },
	{ { "owner_pid", CELL_COUNT }, true }, { { "owner", CELL_TEXT }, true },
	{ { "stack", CELL_TEXT }, false }, { { "owner_stack", CELL_TEXT }, false },
};

struct lock_order {
	u64 key;
	size_t row;
};

size_t funcprof_lock_table_histogram(void *data, size_t row, const struct bucket **buckets)
{
	const struct lock_table *table = data;

	return funcprof_locks_histogram(table->locks, table->order[row].row, buckets);
}

static char *histogram_text(struct lock_table *table, size_t row)
{
	const struct bucket *buckets;
	size_t count = funcprof_lock_table_histogram(table, row, &buckets);
	struct strings parts = {};
	char *text;

	for (size_t i = 0; i < count; i++)
		funcprof_strings_addf(&parts, "%llu-%llu:%llu", buckets[i].low_ns,
				      buckets[i].high_ns, buckets[i].count);
	text = funcprof_strings_join(&parts, " ");
	funcprof_strings_free(&parts);
	return text;
}

static void get_lock_cell(void *data, size_t row, size_t column, struct cell *cell)
{
	struct lock_table *table = data;
	int source = table->sources[column];
	const char *text = source < 0 ? NULL : funcprof_rows_cell(&table->locks->waits,
								  table->order[row].row, source);

	if (text && table->columns[column].type != CELL_TEXT) {
		cell->missing = !funcprof_scan_u64(text, &cell->number);
	} else if (text && !strcmp(text, "-")) {
		cell->missing = true;
	} else {
		free(table->text);
		table->text = text ? funcprof_unescape(text) : histogram_text(table, row);
		cell->text = table->text;
	}
}

/* The largest first, and otherwise as the kernel had them. */
static int compare_order(const void *left, const void *right)
{
	const struct lock_order *a = left, *b = right;

	return cmp_u64(b->key, a->key) ?: cmp_u64(a->row, b->row);
}

static void add_lock_column(struct lock_table *table, struct column column, int source)
{
	table->columns[table->table.nr_columns] = column;
	table->sources[table->table.nr_columns++] = source;
}

void funcprof_lock_table(struct lock_table *table, const struct lock_waits *locks,
			 const struct lock_view *view)
{
	const char *key = funcprof_lock_sort_keys[view->sort], *sorted = "";
	const struct rows *waits = &locks->waits;

	*table = (struct lock_table){
		.table = { .columns = table->columns, .get = get_lock_cell, .data = table,
			   .nr_rows = min_u64(waits->nr_rows, view->top ?: U64_MAX),
			   .name = "waits" },
		.locks = locks,
		.order = funcprof_calloc(waits->nr_rows + 1, sizeof(*table->order)),
	};
	for (size_t i = 0; i < ARRAY_SIZE(known); i++) {
		const char *name = known[i].column.name;
		int source = funcprof_rows_column(waits, name);

		if (!strncmp(name, key, strlen(key)))
			sorted = name;
		if (source >= 0 &&
		    (known[i].brief || view->format != FORMAT_TABLE || name == sorted))
			add_lock_column(table, known[i].column, source);
	}
	if (view->histograms && view->format != FORMAT_TABLE)
		add_lock_column(table, (struct column){ "histogram", CELL_TEXT }, -1);

	for (size_t i = 0; i < waits->nr_rows; i++)
		table->order[i] = (struct lock_order){ funcprof_rows_number(waits, i, sorted), i };
	qsort(table->order, waits->nr_rows, sizeof(*table->order), compare_order);
}

void funcprof_lock_table_free(struct lock_table *table)
{
	free(table->order);
	free(table->text);
}

char *funcprof_describe_locks(const struct lock_waits *locks)
{
	u64 filter_ns = funcprof_rows_number(&locks->status, 0, "duration_filter_ns");
	u64 open = funcprof_rows_number(&locks->status, 0, "open"), count = 0, total_ns = 0;
	char duration[UNITS_MAX], *text;
	struct strings parts = {};

	for (size_t row = 0; row < locks->waits.nr_rows; row++) {
		count = add_sat(count, funcprof_rows_number(&locks->waits, row, "count"));
		total_ns = add_sat(total_ns, funcprof_rows_number(&locks->waits, row, "total_ns"));
	}
	funcprof_strings_addf(&parts, "%llu wait%s, %s in all", count, count == 1 ? "" : "s",
			      funcprof_format_duration(duration, total_ns));
	if (filter_ns)
		funcprof_strings_addf(&parts, "%llu shorter than %s left out",
				      funcprof_rows_number(&locks->status, 0, "filtered"),
				      funcprof_format_duration(duration, filter_ns));
	if (open)
		funcprof_strings_addf(&parts, "%llu more had not ended", open);
	text = funcprof_strings_join(&parts, "; ");
	funcprof_strings_free(&parts);
	return text;
}

void funcprof_describe_lock_losses(const struct lock_waits *locks, struct strings *lines)
{
	static const char *const losses[][2] = {
		{ "lost_memory", "for lack of memory: " },
		{ "lost_waiters", "because too many tasks waited at once" },
		{ "lost_nested", "in NMIs that came while another wait was being recorded" },
	};
	struct profile *holder = funcprof_profile_new("");
	struct pairs *status = &holder->status;

	for (size_t i = 0; i < locks->status.nr_columns && locks->status.nr_rows; i++)
		funcprof_set(status, locks->status.names[i], "%s",
			     funcprof_rows_cell(&locks->status, 0, i));
	for (size_t i = 0; i < ARRAY_SIZE(losses); i++) {
		u64 lost = funcprof_get_u64(status, losses[i][0]);

		if (lost)
			funcprof_strings_addf(lines, "%llu lock waits were lost %s%s", lost,
					      losses[i][1],
					      strcmp(losses[i][0], "lost_memory") ? "" :
					      funcprof_memory_cause(status));
	}
	funcprof_describe_doubts(status, "locks ", lines);
	funcprof_profile_free(holder);
}

void funcprof_warn_of_lock_losses(const struct lock_waits *locks)
{
	struct strings lines = {};

	funcprof_describe_lock_losses(locks, &lines);
	for (size_t i = 0; i < lines.count; i++)
		funcprof_warn("%s", lines.items[i]);
	funcprof_strings_free(&lines);
}

/* The lines that @table prints for people. */
static struct strings table_lines(const struct table *table)
{
	struct strings lines = {};
	char *text = NULL;
	FILE *memory = funcprof_open_text(&text, NULL);

	funcprof_table_print(table, FORMAT_TABLE, memory);
	fclose(memory);
	funcprof_strings_split(&lines, text, "\n");
	free(text);
	return lines;
}

static void print_stack(const struct lock_table *table, size_t row, const char *column,
			const char *title)
{
	const struct rows *waits = &table->locks->waits;
	int source = funcprof_rows_column(waits, column);
	struct strings frames = {};

	if (source < 0)
		return;
	funcprof_strings_split(&frames, funcprof_rows_cell(waits, table->order[row].row, source),
			       ";");
	for (size_t i = 0; i < frames.count; i++) {
		const char *frame = strcmp(frames.items[i], "-") ? frames.items[i] : "(no stack)";

		printf(INDENT "%-8s", i ? "" : title);
		funcprof_put_printable(stdout, frame, strlen(frame));
		putchar('\n');
	}
	funcprof_strings_free(&frames);
}

static void print_wait_bars(struct lock_table *table, size_t row)
{
	const struct bucket *buckets;
	size_t count = funcprof_lock_table_histogram(table, row, &buckets);
	struct strings lines;
	struct bars bars;

	funcprof_bars(&bars, buckets, count, HISTOGRAM_ROWS);
	lines = table_lines(&bars.table);
	/* Its header speaks of calls. */
	for (size_t i = 1; i < lines.count; i++)
		printf(INDENT "%s\n", lines.items[i]);
	funcprof_strings_free(&lines);
	funcprof_bars_free(&bars);
}

static void print_with_details(struct lock_table *table, bool histograms)
{
	struct strings lines = table_lines(&table->table);

	for (size_t i = 0; i < lines.count; i++) {
		printf("%s%s\n", i > 1 ? "\n" : "", lines.items[i]);
		if (!i)
			continue;
		print_stack(table, i - 1, "stack", "waiter");
		print_stack(table, i - 1, "owner_stack", "owner");
		if (histograms)
			print_wait_bars(table, i - 1);
	}
	funcprof_strings_free(&lines);
}

static json_t *status_json(const struct rows *status)
{
	json_t *object = json_object();

	for (size_t i = 0; i < status->nr_columns; i++) {
		const char *name = status->names[i];

		json_object_set_new(object, name,
				    funcprof_json_u64(funcprof_rows_number(status, 0, name)));
	}
	return json_pack("{so}", "status", object);
}

void funcprof_print_locks(const struct lock_waits *locks, const struct lock_view *view)
{
	bool details = view->histograms || funcprof_rows_column(&locks->waits, "stack") >= 0 ||
		       funcprof_rows_column(&locks->waits, "owner_stack") >= 0;
	char *summary = funcprof_describe_locks(locks);
	struct lock_table table;

	funcprof_lock_table(&table, locks, view);
	funcprof_warn_of_lock_losses(locks);
	if (view->format == FORMAT_CSV)
		funcprof_note("%s", summary);
	funcprof_start_pager();
	if (view->format == FORMAT_TABLE)
		funcprof_print_comment(STYLE_DIM, "%s", summary);
	else if (view->format == FORMAT_JSON)
		table.table.head = status_json(&locks->status);

	if (view->format == FORMAT_TABLE && details)
		print_with_details(&table, view->histograms);
	else
		funcprof_table_print(&table.table, view->format, stdout);
	json_decref(table.table.head);
	funcprof_lock_table_free(&table);
	free(summary);
}
