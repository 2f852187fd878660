/* SPDX-License-Identifier: GPL-2.0 */
/* Reading the rows of the kernel's tables into a profile. Private to the loader. */
#ifndef FUNCPROF_TABLES_H
#define FUNCPROF_TABLES_H

#include "profile/input.h"
#include "profile/rows.h"

#define PROFILE_MAGIC "funcprof profile "
#define PROFILE_VERSION 1

enum own_table { TABLE_FUNCTIONS, TABLE_PER_CPU, TABLE_HISTOGRAMS, TABLE_PATHS, NR_TABLES };

extern const char *const funcprof_table_names[NR_TABLES];

/* The columns besides the metrics, numbered after them. */
enum {
	COLUMN_OFFSET = NR_METRICS, COLUMN_CPU, COLUMN_LOW, COLUMN_HIGH, COLUMN_COUNT, COLUMN_ID,
	COLUMN_PARENT, COLUMN_CALLER_OFFSET, COLUMN_SITE,
	NR_NUMERIC_COLUMNS,
	COLUMN_FUNCTION = NR_NUMERIC_COLUMNS, COLUMN_MODULE, COLUMN_CALLER, COLUMN_CALLER_MODULE,
	NR_COLUMNS
};

struct layout {
	enum own_table kind;
	size_t nr_fields;
	int field[NR_COLUMNS];		/* where each column is, or -1 */
	u32 metrics;
};

/* False if @header is not that of a table that we know. */
bool funcprof_read_header(struct layout *layout, const struct fields *header);
int funcprof_read_row(struct profile *profile, struct input *input, const struct layout *layout,
		      const struct fields *row);

/* The stock profiler's trace_stat/function<N>, one CPU after another. */
struct stock_reader {
	struct profile *profile;
	int cpu, named_cpu;		/* being read; named for the next header; or -1 */
	bool in_table, timed;
	bool seen[PROFILE_MAX_CPUS];
};

/* Takes note of a line, such as a command or tail's heading, that names one CPU's file. */
void funcprof_stock_hint(struct stock_reader *stock, const char *line);
/* Returns 1 for a header or a row, 0 for any other line, or -1. */
int funcprof_stock_line(struct stock_reader *stock, struct input *input,
			const struct fields *fields);

/* What a serial console adds to the lines that cross it. */
struct console {
	size_t held;			/* the length of a line that a printk interrupted */
	char line[2 * PROFILE_MAX_LINE + 1];
};

/* Returns the clean line, or NULL if there is none yet. */
char *funcprof_console_line(struct console *console, char *line);

#endif
