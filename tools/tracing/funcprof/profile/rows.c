// SPDX-License-Identifier: GPL-2.0
/* Tables as tracefs prints them: a header line, then rows of fields between white space. */
#include <stdlib.h>
#include <string.h>

#include "base/units.h"
#include "profile/rows.h"

static bool is_space(char c)
{
	return c == ' ' || c == '\t';
}

void funcprof_split_fields(char *line, struct fields *fields)
{
	for (fields->count = 0; fields->count < FIELDS_MAX;) {
		while (is_space(*line))
			line++;
		if (!*line)
			return;
		fields->items[fields->count++] = line;
		while (*line && !is_space(*line))
			line++;
		if (*line)
			*line++ = '\0';
	}
}

int funcprof_find_field(const struct fields *fields, const char *name)
{
	const struct rows header = { .names = (char **)fields->items, .nr_columns = fields->count };

	return funcprof_rows_column(&header, name);
}

bool funcprof_is_number(const char *text)
{
	return *text && !text[strspn(text, "0123456789")];
}

bool funcprof_is_figure(const char *cell)
{
	u64 number;

	return funcprof_scan_u64(cell, &number) || !strcmp(cell, "-");
}

void funcprof_put_fields(FILE *out, struct strings *fields)
{
	for (size_t i = 0; i < fields->count; i++)
		fprintf(out, "%s%c", fields->items[i], i + 1 < fields->count ? ' ' : '\n');
	funcprof_strings_free(fields);
}

static bool is_header(const struct fields *fields)
{
	for (size_t i = 0; i < fields->count; i++) {
		const char *name = fields->items[i];

		if (funcprof_is_number(name) ||
		    name[strspn(name, "abcdefghijklmnopqrstuvwxyz0123456789_")])
			return false;
	}
	return fields->count > 1;
}

bool funcprof_rows_parse(struct rows *rows, const char *text)
{
	struct fields fields;
	size_t count = 0;
	char *rest;

	*rows = (struct rows){ .text = funcprof_strdup(text) };
	for (rest = rows->text; rest;) {
		funcprof_split_fields(strsep(&rest, "\n"), &fields);
		if (!fields.count)
			continue;
		if (count ? fields.count != rows->nr_columns : !is_header(&fields)) {
			count = 0;
			break;
		}
		rows->nr_columns = fields.count;
		for (size_t i = 0; i < fields.count; i++) {
			rows->names = funcprof_grow(rows->names, count, sizeof(*rows->names));
			rows->names[count++] = fields.items[i];
		}
	}
	if (!count) {
		funcprof_rows_free(rows);
		return false;
	}
	rows->cells = rows->names + rows->nr_columns;
	rows->nr_rows = count / rows->nr_columns - 1;
	return true;
}

void funcprof_rows_free(struct rows *rows)
{
	free(rows->names);
	free(rows->text);
	*rows = (struct rows){};
}

int funcprof_rows_column(const struct rows *rows, const char *name)
{
	for (size_t i = 0; i < rows->nr_columns; i++)
		if (!strcmp(rows->names[i], name))
			return i;
	return -1;
}

const char *funcprof_rows_text(const struct rows *rows, size_t row, const char *column)
{
	int index = funcprof_rows_column(rows, column);

	return index < 0 || row >= rows->nr_rows ? "" : funcprof_rows_cell(rows, row, index);
}

u64 funcprof_rows_number(const struct rows *rows, size_t row, const char *column)
{
	u64 number;

	return funcprof_scan_u64(funcprof_rows_text(rows, row, column), &number) ? number : 0;
}

void funcprof_put_line(FILE *out, const struct rows *rows, size_t line)
{
	for (size_t i = 0; i < rows->nr_columns; i++)
		fprintf(out, "%s%c", rows->names[line * rows->nr_columns + i],
			i + 1 < rows->nr_columns ? ' ' : '\n');
}

char *funcprof_rows_edited(const struct rows *rows,
			   char *(*edit)(void *data, const struct rows *rows, size_t row,
					 size_t column), void *data)
{
	char *text = NULL;
	FILE *out = funcprof_open_text(&text, NULL);

	funcprof_put_line(out, rows, 0);
	for (size_t row = 0; row < rows->nr_rows; row++) {
		for (size_t i = 0; i < rows->nr_columns; i++) {
			char *cell __free(free) = edit(data, rows, row, i);

			fprintf(out, "%s%c", cell ?: funcprof_rows_cell(rows, row, i),
				i + 1 < rows->nr_columns ? ' ' : '\n');
		}
	}
	fclose(out);
	return text;
}
