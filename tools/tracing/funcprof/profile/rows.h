/* SPDX-License-Identifier: GPL-2.0 */
/* Tables as tracefs prints them: a header line, then rows of fields between white space. */
#ifndef FUNCPROF_ROWS_H
#define FUNCPROF_ROWS_H

#include "base/text.h"

#define FIELDS_MAX 128

struct fields {
	char *items[FIELDS_MAX];
	size_t count;			/* any past FIELDS_MAX are dropped */
};

/* Splits @line in place. */
void funcprof_split_fields(char *line, struct fields *fields);
/* The index of the field that reads @name, or -1. */
int funcprof_find_field(const struct fields *fields, const char *name);
bool funcprof_is_number(const char *text);
/* A number of 64 bits, or the "-" that stands for none. */
bool funcprof_is_figure(const char *cell);

/* Writes them as one line, unless there are none, and empties the list. */
void funcprof_put_fields(FILE *out, struct strings *fields);

/* A whole table, such as a profile's section. */
struct rows {
	char **names;			/* of the columns; @cells follow them */
	char **cells;			/* row after row */
	size_t nr_columns, nr_rows;
	char *text;			/* holds the strings */
};

/* False, quietly and with nothing to free, if @text is not such a table. */
bool funcprof_rows_parse(struct rows *rows, const char *text);
void funcprof_rows_free(struct rows *rows);

static inline const char *funcprof_rows_cell(const struct rows *rows, size_t row, size_t column)
{
	return rows->cells[row * rows->nr_columns + column];
}

/* The index of the column @name, or -1. */
int funcprof_rows_column(const struct rows *rows, const char *name);
/* "" if there is no such row or column. */
const char *funcprof_rows_text(const struct rows *rows, size_t row, const char *column);
/* 0 if that is not a number. */
u64 funcprof_rows_number(const struct rows *rows, size_t row, const char *column);

/* Writes the header, which is line 0, or the row before @line. */
void funcprof_put_line(FILE *out, const struct rows *rows, size_t line);
/* The table as text, to be freed. @edit gives a cell's new text, to be freed too; or NULL. */
char *funcprof_rows_edited(const struct rows *rows,
			   char *(*edit)(void *data, const struct rows *rows, size_t row,
					 size_t column), void *data);

#endif
