// SPDX-License-Identifier: GPL-2.0
/* Lock waits as a table, with each row's stacks and histogram. */
#include <string.h>

#include "base/text.h"
#include "view/histogram.h"
#include "view/locks.h"
#include "view/sections.h"

#define HISTOGRAM_ROWS 16
#define INDENT "        "

const char *const funcprof_lock_sort_keys[] = {
	"total", "count", "avg", "min", "max", "p50", "p90", "p99", "failed", NULL
};

/* People see these, and between them the one that the rows are sorted by. */
#define BRIEF_FIGURES "count total_ns avg_ns max_ns"
#define BRIEF_KEYS "type caller module lock pid task cgroup owner_pid owner"

/* The lines that @table prints for people. */
static struct strings table_lines(const struct table *table)
{
	char *text __free(free) = NULL;
	struct strings lines = {};
	FILE *memory = funcprof_open_text(&text, NULL);

	funcprof_table_print(table, FORMAT_TABLE, memory);
	fclose(memory);
	funcprof_strings_split(&lines, text, "\n");
	return lines;
}

static void print_stack(const struct section_table *table, size_t row, const char *column,
			const char *title)
{
	const struct rows *waits = &table->linked.section->rows;
	int source = funcprof_rows_column(waits, column);
	struct strings frames __free(strings) = {};

	if (source < 0)
		return;
	funcprof_strings_split(&frames, funcprof_rows_cell(waits, table->order[row], source), ";");
	for (size_t i = 0; i < frames.count; i++) {
		const char *frame = strcmp(frames.items[i], "-") ? frames.items[i] : "(no stack)";

		printf(INDENT "%-8s", i ? "" : title);
		funcprof_put_printable(stdout, frame, strlen(frame));
		putchar('\n');
	}
}

static void print_wait_bars(struct section_table *table, size_t row)
{
	const struct bucket *buckets;
	size_t count = funcprof_section_histogram(table, row, &buckets);
	struct strings lines __free(strings) = {};
	struct bars bars;

	funcprof_bars(&bars, buckets, count, HISTOGRAM_ROWS);
	lines = table_lines(&bars.table);
	/* Its header speaks of calls. */
	for (size_t i = 1; i < lines.count; i++)
		printf(INDENT "%s\n", lines.items[i]);
	funcprof_bars_free(&bars);
}

static void print_with_details(struct section_table *table, bool histograms)
{
	struct strings lines __free(strings) = table_lines(&table->table);

	for (size_t i = 0; i < lines.count; i++) {
		printf("%s%s\n", i > 1 ? "\n" : "", lines.items[i]);
		if (!i)
			continue;
		print_stack(table, i - 1, "stack", "waiter");
		print_stack(table, i - 1, "owner_stack", "owner");
		if (histograms)
			print_wait_bars(table, i - 1);
	}
}

static char *choose_columns(const struct lock_view *view, enum format format, const char *sorted)
{
	if (format != FORMAT_TABLE)
		return funcprof_strdup(view->histograms ? LOCK_COLUMNS " histogram" : LOCK_COLUMNS);
	return funcprof_asprintf(BRIEF_FIGURES " %s " BRIEF_KEYS,
				 funcprof_lists(BRIEF_FIGURES, sorted) ? "" : sorted);
}

int funcprof_print_locks(const struct profile *profile, const struct lock_view *view,
			 enum format format)
{
	const struct section *waits = funcprof_part(profile, &funcprof_locks, "waits");
	const char *key = funcprof_lock_sort_keys[view->sort];
	struct section_table table;
	char sorted[16], *summary __free(free) = NULL, *columns __free(free) = NULL;

	if (!waits)
		return funcprof_error("%s has no lock waits; use funcprof record --locks",
				      profile->name);
	if (funcprof_check_tables(profile, &funcprof_locks))
		return -1;
	snprintf(sorted, sizeof(sorted), funcprof_lists("count failed", key) ? "%s" : "%s_ns", key);
	columns = choose_columns(view, format, sorted);
	summary = funcprof_describe_run(profile, &funcprof_locks);
	funcprof_section_table(&table, profile, waits, columns, "");
	funcprof_section_table_sort(&table, sorted);
	table.table.nr_rows = min_u64(table.table.nr_rows, view->top ?: U64_MAX);
	table.table.name = "waits";

	funcprof_warn_of_collector(profile, &funcprof_locks);
	if (format == FORMAT_CSV)
		funcprof_note("%s", summary);
	funcprof_start_pager();
	if (format == FORMAT_TABLE)
		funcprof_print_comment(STYLE_DIM, "%s", summary);
	else if (format == FORMAT_JSON)
		table.table.head = funcprof_status_json(profile, &funcprof_locks);

	if (format == FORMAT_TABLE &&
	    (view->histograms || funcprof_rows_column(&waits->rows, "stack") >= 0 ||
	     funcprof_rows_column(&waits->rows, "owner_stack") >= 0))
		print_with_details(&table, view->histograms);
	else
		funcprof_table_print(&table.table, format, stdout);
	json_decref(table.table.head);
	funcprof_section_table_free(&table);
	return 0;
}
