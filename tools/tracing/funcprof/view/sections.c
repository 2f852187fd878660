// SPDX-License-Identifier: GPL-2.0
/* A profile's other sections, which collectors add. */
#include <stdlib.h>
#include <string.h>

#include "base/text.h"
#include "base/units.h"
#include "profile/rows.h"
#include "view/sections.h"

struct section_table {
	struct table table;
	struct rows rows;
	struct column columns[FIELDS_MAX];
	char *text;
};

static void get_cell(void *data, size_t row, size_t column, struct cell *cell)
{
	struct section_table *table = data;
	const char *text = funcprof_rows_cell(&table->rows, row, column);

	if (table->columns[column].type != CELL_TEXT) {
		cell->missing = !funcprof_scan_u64(text, &cell->number);
		return;
	}
	free(table->text);
	table->text = funcprof_unescape(text);
	cell->text = table->text;
}

static enum cell_type type_of(const struct rows *rows, size_t column)
{
	u64 number;

	for (size_t row = 0; row < rows->nr_rows; row++) {
		const char *text = funcprof_rows_cell(rows, row, column);

		if (!funcprof_scan_u64(text, &number) && strcmp(text, "-"))
			return CELL_TEXT;
	}
	return strcmp(strrchr(rows->names[column], '_') ?: "", "_ns") ? CELL_COUNT : CELL_DURATION;
}

static bool open_table(struct section_table *table, const struct section *section, u64 top)
{
	*table = (struct section_table){};
	if (!funcprof_rows_parse(&table->rows, section->text))
		return false;
	for (size_t i = 0; i < table->rows.nr_columns; i++)
		table->columns[i] = (struct column){ table->rows.names[i],
						     type_of(&table->rows, i) };
	table->table = (struct table){
		.columns = table->columns,
		.nr_columns = table->rows.nr_columns,
		.nr_rows = min_u64(table->rows.nr_rows, top ?: U64_MAX),
		.get = get_cell,
		.data = table,
	};
	return true;
}

static void close_table(struct section_table *table)
{
	funcprof_rows_free(&table->rows);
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

int funcprof_print_section(const struct profile *profile, const char *name, enum format format,
			   u64 top)
{
	const struct section *section = funcprof_section(profile, name);
	struct section_table table;

	if (!section) {
		const char *names[PROFILE_MAX_SECTIONS + 1] = {};

		if (!profile->nr_sections)
			return funcprof_error("%s has no other sections", profile->name);
		for (size_t i = 0; i < profile->nr_sections && i < PROFILE_MAX_SECTIONS; i++)
			names[i] = profile->sections[i].name;
		return funcprof_choose("section", name, names);
	}
	if (open_table(&table, section, top))
		funcprof_table_print(&table.table, format, stdout);
	else if (format == FORMAT_TABLE)
		print_text(section->text);
	else
		return funcprof_error("the section '%s' is no table; leave out --format", name);
	close_table(&table);
	return 0;
}

void funcprof_print_sections(const struct profile *profile, u64 top)
{
	for (size_t i = 0; i < profile->nr_sections; i++) {
		/* Rows of buckets are for programs, and for the verb that draws them. */
		if (!strcmp(strrchr(profile->sections[i].name, '_') ?: "", "_histograms"))
			continue;
		putchar('\n');
		funcprof_print_comment(STYLE_BOLD, "%s", profile->sections[i].name);
		funcprof_print_section(profile, profile->sections[i].name, FORMAT_TABLE, top);
	}
}

json_t *funcprof_sections_json(const struct profile *profile)
{
	json_t *object = json_object();
	struct section_table table;

	for (size_t i = 0; i < profile->nr_sections; i++) {
		const struct section *section = &profile->sections[i];

		json_object_set_new(object, section->name,
				    open_table(&table, section, 0) ?
				    funcprof_table_json(&table.table) :
				    funcprof_json_text(section->text));
		close_table(&table);
	}
	return object;
}

void funcprof_with_section(const struct profile *profile, const char *name,
			   void (*use)(const struct table *table, void *data), void *data)
{
	const struct section *section = funcprof_section(profile, name);
	struct section_table table;

	if (!section || !open_table(&table, section, 0))
		return;
	use(&table.table, data);
	close_table(&table);
}
