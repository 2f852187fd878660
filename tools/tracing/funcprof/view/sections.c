// SPDX-License-Identifier: GPL-2.0
/* A profile's other sections, which collectors add. */
#include <stdlib.h>
#include <string.h>

#include "base/text.h"
#include "base/units.h"
#include "profile/trees.h"
#include "view/sections.h"
#include "view/summary.h"

/* In place of a column of the section. */
enum { SOURCE_NONE = -1, SOURCE_HISTOGRAM = -2, SOURCE_FRAMES = -3 };

/* A moment, unlike every other column whose name ends in _ns. */
#define STAMP_COLUMN "time_ns"

size_t funcprof_section_histogram(void *data, size_t row, const struct bucket **buckets)
{
	struct section_table *table = data;
	const struct member member = { NULL, &table->linked, table->order[row] };

	free(table->row.buckets);
	table->row = (struct function){};
	if (table->durations)
		funcprof_add_up(&member, 1, table->durations, &table->row);
	*buckets = table->row.buckets;
	return table->row.nr_buckets;
}

static char *histogram_text(struct section_table *table, size_t row)
{
	const struct bucket *buckets;
	size_t count = funcprof_section_histogram(table, row, &buckets);
	struct strings parts __free(strings) = {};

	for (size_t i = 0; i < count; i++)
		funcprof_strings_addf(&parts, "%llu-%llu:%llu", buckets[i].low_ns,
				      buckets[i].high_ns, buckets[i].count);
	return funcprof_strings_join(&parts, " ");
}

/* A time as the trace prints it; a place with its line, if that is known; NULL for "-". */
static char *readable_text(const struct rows *rows, size_t row, const char *column)
{
	const char *text = funcprof_rows_text(rows, row, column), *source;
	u64 ns = funcprof_rows_number(rows, row, column);
	char name[SECTION_NAME_MAX], *joined __free(free) = NULL;

	if (funcprof_ends_with(column, "_time"))
		return funcprof_asprintf("%llu.%06llu", ns / NSEC_PER_SEC,
					 ns % NSEC_PER_SEC / NSEC_PER_USEC);
	snprintf(name, sizeof(name), "%s_source", column);
	source = funcprof_rows_text(rows, row, name);
	if (!*source || !strcmp(source, "-"))
		return strcmp(text, "-") ? funcprof_unescape(text) : NULL;
	joined = funcprof_asprintf("%.*s %s", (int)strcspn(text, "+"), text, source);
	return funcprof_unescape(joined);
}

/* Between semicolons, as a stack is in one cell. */
static char *frames_text(const struct section_table *table, size_t row)
{
	const struct linked *linked = &table->linked;
	struct members frames = funcprof_parts_of(linked, &linked->details, table->order[row], "");
	struct strings names __free(strings) = {};

	for (size_t i = 0; i < frames.count; i++) {
		char *frame __free(free) = NULL, *name __free(free) = NULL;
		const struct rows *rows = &linked->detail_section->rows;
		size_t at = frames.items[i].row;

		frame = readable_text(rows, at, "frame");
		name = funcprof_name_in(frame ?: "?", funcprof_rows_text(rows, at, "frame_module"));
		funcprof_strings_add(&names, name);
	}
	return names.count ? funcprof_strings_join(&names, ";") : NULL;
}

static void get_cell(void *data, size_t row, size_t column, struct cell *cell)
{
	struct section_table *table = data;
	const struct rows *rows = &table->linked.section->rows;
	int source = table->sources[column];
	const char *text = source < 0 ? "-" : funcprof_rows_cell(rows, table->order[row], source);

	if (table->columns[column].type != CELL_TEXT) {
		cell->missing = !funcprof_scan_u64(text, &cell->number);
		return;
	}
	free(table->text);
	if (source == SOURCE_HISTOGRAM)
		table->text = histogram_text(table, row);
	else if (source == SOURCE_FRAMES)
		table->text = frames_text(table, row);
	else if (table->chosen)
		table->text = readable_text(rows, table->order[row], rows->names[source]);
	else
		table->text = funcprof_unescape(text);
	cell->text = table->text;
}

static void add_column(struct section_table *table, const char *title, const char *name, int source)
{
	bool text = source == SOURCE_HISTOGRAM || source == SOURCE_FRAMES ||
		    (source >= 0 && (table->linked.section->is_text[source] ||
				     (table->chosen && funcprof_ends_with(name, "_time"))));
	enum cell_type number = funcprof_ends_with(name, "_ns") ? CELL_DURATION : CELL_COUNT;
	size_t at = table->table.nr_columns++;

	if (!strcmp(name, STAMP_COLUMN))
		number = CELL_MOMENT;
	table->columns[at] = (struct column){ title, text ? CELL_TEXT : number };
	table->sources[at] = source;
}

static void add_columns(struct section_table *table, const char *columns)
{
	const struct section *section = table->linked.section;
	const char *newer = section->kind ? section->kind->newer : NULL;

	for (size_t i = 0; i < section->rows.nr_columns && !columns; i++)
		add_column(table, section->rows.names[i], section->rows.names[i], i);
	if (!columns && newer && funcprof_rows_column(&section->rows, newer) < 0)
		add_column(table, newer, newer, SOURCE_NONE);

	funcprof_strings_split(&table->titles, columns ?: "", " ");
	for (size_t i = 0; i < table->titles.count; i++) {
		char *name = table->titles.items[i], *title = strsep(&name, "=");
		int source = funcprof_rows_column(&section->rows, name ?: title);

		if (!strcmp(title, "histogram"))
			add_column(table, title, title, SOURCE_HISTOGRAM);
		else if (!strcmp(title, "frames"))
			add_column(table, title, title, SOURCE_FRAMES);
		else if (source >= 0 || funcprof_lists(newer, title))
			add_column(table, title, name ?: title, source);
	}
}

void funcprof_section_table(struct section_table *table, const struct profile *profile,
			    const struct section *section, const char *columns,
			    const char *durations)
{
	*table = (struct section_table){
		.table = { .columns = table->columns, .nr_rows = section->rows.nr_rows,
			   .get = get_cell, .data = table },
		.order = funcprof_calloc(section->rows.nr_rows + 1, sizeof(*table->order)),
		.linked.section = section,
		.chosen = columns,
	};
	for (size_t i = 0; i < section->rows.nr_rows; i++)
		table->order[i] = i;
	add_columns(table, columns);
	if (durations || funcprof_lists(columns, "frames"))
		funcprof_link(&table->linked, profile, section);
	if (!durations)
		return;
	table->durations = section->kind->durations;
	table->durations += !!strcmp(table->durations->name, durations);
}

struct sorting {
	const struct rows *rows;
	const char *column;
};

static int compare_rows(const void *left, const void *right, void *data)
{
	size_t a = *(const size_t *)left, b = *(const size_t *)right;
	const struct sorting *by = data;

	return cmp_u64(funcprof_rows_number(by->rows, b, by->column),
		       funcprof_rows_number(by->rows, a, by->column)) ?: cmp_u64(a, b);
}

void funcprof_section_table_sort(struct section_table *table, const char *column)
{
	struct sorting by = { &table->linked.section->rows, column };

	qsort_r(table->order, by.rows->nr_rows, sizeof(*table->order), compare_rows, &by);
}

void funcprof_section_table_free(struct section_table *table)
{
	funcprof_unlink(&table->linked);
	funcprof_strings_free(&table->titles);
	free(table->row.buckets);
	free(table->order);
	free(table->text);
}

static void print_text(const char *text)
{
	while (*text) {
		size_t length = strcspn(text, "\n");

		funcprof_put_printable(stdout, text, length);
		putchar('\n');
		text += length + !!text[length];
	}
}

/* The column that says which function a row is about, or NULL. */
static const char *function_column(const struct rows *rows)
{
	static const char *const names[] = { "function", "origin", "caller", "start" };

	for (size_t i = 0; i < ARRAY_SIZE(names); i++)
		if (funcprof_rows_column(rows, names[i]) >= 0)
			return names[i];
	return NULL;
}

static void filter_rows(struct section_table *table, const struct filter *filter)
{
	const struct rows *rows = &table->linked.section->rows;
	const char *column = function_column(rows);
	size_t kept = 0;

	if (!column || !funcprof_is_filtering(filter))
		return;
	for (size_t row = 0; row < rows->nr_rows; row++) {
		char *name __free(free) = funcprof_strdup(funcprof_rows_text(rows, row, column));
		const char *module = funcprof_rows_text(rows, row, strcmp(column, "start") ?
							"module" : "start_module");

		*strchrnul(name, '+') = '\0';
		if (funcprof_filter_passes(filter, name, module))
			table->order[kept++] = row;
	}
	table->table.nr_rows = kept;
}

/* Returns how many rows pass @filter. */
static size_t print_rows(const struct profile *profile, const struct section *section,
			 const struct filter *filter, enum format format, u64 top)
{
	struct section_table table;
	size_t count;

	funcprof_section_table(&table, profile, section, NULL, NULL);
	filter_rows(&table, filter);
	count = table.table.nr_rows;
	table.table.nr_rows = min_u64(count, top ?: U64_MAX);
	if (section->rows.nr_columns)
		funcprof_table_print(&table.table, format, stdout);
	else
		print_text(section->text);
	funcprof_section_table_free(&table);
	return count;
}

int funcprof_print_section(const struct profile *profile, const char *name,
			   const struct filter *filter, enum format format, u64 top)
{
	const struct section *section = funcprof_section(profile, name);

	if (!section) {
		const char *names[PROFILE_MAX_SECTIONS + 1] = {};

		if (!profile->nr_sections)
			return funcprof_error("%s has no other sections", profile->name);
		for (size_t i = 0; i < profile->nr_sections && i < PROFILE_MAX_SECTIONS; i++)
			names[i] = profile->sections[i]->name;
		return funcprof_choose("section", name, names);
	}
	if (!section->rows.nr_columns && format != FORMAT_TABLE)
		return funcprof_error("the section '%s' is no table; leave out --format", name);
	if (funcprof_is_filtering(filter) && !function_column(&section->rows))
		funcprof_warn("%s names no function, so -f, -x and -m do not apply", name);
	if (print_rows(profile, section, filter, format, top) || !section->rows.nr_columns)
		return 0;
	if (section->rows.nr_rows)
		funcprof_note("-f, -m and -x leave none of the %zu rows of %s",
			      section->rows.nr_rows, name);
	else
		funcprof_note("%s has no row: nothing of the kind happened during the run", name);
	return 0;
}

static void print_briefly(const struct profile *profile, const struct section *section,
			  const struct filter *filter, u64 top)
{
	static const struct filter none;
	u64 most = top ?: section->kind ? section->kind->top : 0;

	/* A lock's caller, say, is not what -f was meant for unless the section is asked for. */
	if (funcprof_rows_column(&section->rows, "function") < 0)
		filter = &none;
	if (!strcmp(section->name, TREES_SECTION))
		puts("funcprof slow -i shows them.");
	else if (print_rows(profile, section, filter, FORMAT_TABLE, most) > most && most && !top)
		funcprof_print_comment(STYLE_DIM, "--section %s has all %zu rows.", section->name,
				       section->rows.nr_rows);
}

void funcprof_print_sections(const struct profile *profile, const struct filter *filter, u64 top)
{
	for (size_t i = 0; i < profile->nr_sections; i++) {
		/* Rows of buckets are for programs, and for the verb that draws them. */
		if (funcprof_ends_with(profile->sections[i]->name, "_histograms"))
			continue;
		putchar('\n');
		funcprof_print_comment(STYLE_BOLD, "%s", profile->sections[i]->name);
		print_briefly(profile, profile->sections[i], filter, top);
	}
}

json_t *funcprof_status_json(const struct profile *profile, const struct descriptor *descriptor)
{
	return json_pack("{so}", "status",
			 funcprof_pairs_json(funcprof_part_status(profile, descriptor), true));
}

json_t *funcprof_section_json(const struct profile *profile, const struct section *section)
{
	struct section_table table;
	json_t *rows;

	if (!section->rows.nr_columns)
		return funcprof_json_text(section->text);
	funcprof_section_table(&table, profile, section, NULL, NULL);
	rows = funcprof_table_json(&table.table);
	funcprof_section_table_free(&table);
	return rows;
}

json_t *funcprof_sections_json(const struct profile *profile)
{
	json_t *object = json_object();

	for (size_t i = 0; i < profile->nr_sections; i++)
		json_object_set_new(object, profile->sections[i]->name,
				    funcprof_section_json(profile, profile->sections[i]));
	return object;
}
