/* SPDX-License-Identifier: GPL-2.0 */
/* One table, printed for people, as CSV or as JSON. */
#ifndef FUNCPROF_TABLE_H
#define FUNCPROF_TABLE_H

#include <jansson.h>
#include <stdio.h>

#include "view/terminal.h"

DEFINE_FREE(json, json_t *, json_decref(*it))

enum format { FORMAT_TABLE, FORMAT_CSV, FORMAT_JSON };

/* "table", "csv", "json", NULL */
extern const char *const funcprof_format_names[];

/* The member of struct cell that holds it, and how people see it. */
enum cell_type {
	CELL_TEXT,		/* text */
	CELL_COUNT,		/* number */
	CELL_DURATION,		/* number, in ns: 1.50 ms */
	CELL_MOMENT,		/* number, in ns: 6.130000250 */
	CELL_CHANGE,		/* change, in ns: +1.50 ms */
	CELL_COUNT_CHANGE,	/* change: +15 */
	CELL_PERCENT,		/* real: 12.5% */
	CELL_PERCENT_CHANGE,	/* real: +12.5% */
};

struct column {
	const char *name;	/* in CSV and JSON; people see it without "_ns" */
	enum cell_type type;
};

struct cell {
	union {
		const char *text;
		u64 number;
		s64 change;
		double real;
	};
	bool missing;		/* "-" for people, empty in CSV, null in JSON */
	enum style style;
};

#define CELL_TEXT_MAX 64

/* The cells are asked for when needed, and maybe twice, so a table takes no memory. */
struct table {
	const struct column *columns;
	size_t nr_columns, nr_rows;
	/* Fills in a zeroed @cell. Its text must last until the next call. */
	void (*get)(void *data, size_t row, size_t column, struct cell *cell);
	void *data;
	/* JSON is one object: the members of @head, if any, then "@name": [rows]. */
	const char *name;
	json_t *head;
	bool one_line;		/* JSON takes one line, as a record of a stream */
	bool continued;		/* CSV has no header line */
};

void funcprof_table_print(const struct table *table, enum format format, FILE *out);

/* The pieces, for those who lay a table out themselves. */
const char *funcprof_cell_text(const struct cell *cell, enum cell_type type,
			       char buffer[CELL_TEXT_MAX]);
const char *funcprof_column_title(const struct column *column, char buffer[CELL_TEXT_MAX]);
/* The width of each column, for people. Free it. */
size_t *funcprof_table_widths(const struct table *table);
/* The rows as a JSON array, to put in another table's head. */
json_t *funcprof_table_json(const struct table *table);

/* Values that jansson would refuse: text that is not UTF-8, and numbers past 2^63. */
json_t *funcprof_json_text(const char *text);
json_t *funcprof_json_u64(u64 number);

#endif
