// SPDX-License-Identifier: GPL-2.0
/* A collector's main table, with each row's stacks and histogram. */
#include <ctype.h>
#include <string.h>

#include "base/text.h"
#include "view/collected.h"
#include "view/histogram.h"
#include "view/sections.h"

#define HISTOGRAM_ROWS 16
#define INDENT "        "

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

	/* A wait for a CPU has a cause, but no wake-up. */
	if (source < 0 || (!strcmp(column, "waker_stack") &&
			   !strcmp(funcprof_rows_cell(waits, table->order[row], source), "-")))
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

static void print_with_details(struct section_table *table, const struct brief *brief,
			       bool histograms)
{
	struct strings lines __free(strings) = table_lines(&table->table);

	for (size_t i = 0; i < lines.count; i++) {
		printf("%s%s\n", i > 1 ? "\n" : "", lines.items[i]);
		if (!i)
			continue;
		for (size_t j = 0; j < ARRAY_SIZE(brief->stacks) && brief->stacks[j].key; j++)
			print_stack(table, i - 1, brief->stacks[j].key, brief->stacks[j].text);
		if (histograms)
			print_wait_bars(table, i - 1);
	}
}

static bool has_stacks(const struct rows *rows, const struct brief *brief)
{
	for (size_t i = 0; i < ARRAY_SIZE(brief->stacks) && brief->stacks[i].key; i++)
		if (funcprof_rows_column(rows, brief->stacks[i].key) >= 0)
			return true;
	return false;
}

static char *choose_columns(const struct descriptor *descriptor, const struct row_view *view,
			    enum format format, const char *sorted)
{
	const struct brief *brief = &descriptor->brief;

	if (format != FORMAT_TABLE)
		return funcprof_asprintf("%s%s", descriptor->pages->columns,
					 view->histograms ? " histogram" : "");
	return funcprof_asprintf("%s %s %s", brief->figures,
				 funcprof_lists(brief->figures, sorted) ? "" : sorted, brief->keys);
}

static char *sort_column(const struct descriptor *descriptor, const char *key)
{
	if (!key)
		return funcprof_strdup(descriptor->pages->sort);
	return funcprof_asprintf(funcprof_lists("count failed", key) ? "%s" : "%s_ns", key);
}

int funcprof_print_collected(const struct profile *profile, const struct descriptor *descriptor,
			     const struct row_view *view, enum format format)
{
	char *sorted __free(free) = sort_column(descriptor, view->sort);
	char *summary __free(free) = NULL, *columns __free(free) = NULL;
	const struct section *section;
	struct section_table table;

	section = funcprof_part(profile, descriptor, descriptor->tables->file);
	if (!section)
		return funcprof_error("%s has no %c%s; use funcprof record --%s", profile->name,
				      tolower(*descriptor->title), descriptor->title + 1,
				      descriptor->folder);
	if (funcprof_check_tables(profile, descriptor))
		return -1;
	columns = choose_columns(descriptor, view, format, sorted);
	summary = funcprof_describe_run(profile, descriptor);
	funcprof_section_table(&table, profile, section, columns, descriptor->pages->durations);
	funcprof_section_table_sort(&table, sorted);
	table.table.nr_rows = min_u64(table.table.nr_rows, view->top ?: U64_MAX);
	table.table.name = descriptor->tables->file;

	funcprof_warn_of_collector(profile, descriptor);
	if (format == FORMAT_CSV)
		funcprof_note("%s", summary);
	funcprof_start_pager();
	if (format == FORMAT_TABLE)
		funcprof_print_comment(STYLE_DIM, "%s", summary);
	else if (format == FORMAT_JSON)
		table.table.head = funcprof_status_json(profile, descriptor);

	if (format == FORMAT_TABLE &&
	    (view->histograms || has_stacks(&section->rows, &descriptor->brief)))
		print_with_details(&table, &descriptor->brief, view->histograms);
	else
		funcprof_table_print(&table.table, format, stdout);
	json_decref(table.table.head);
	funcprof_section_table_free(&table);
	return 0;
}
