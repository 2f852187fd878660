/* SPDX-License-Identifier: GPL-2.0 */
/* Reading the rows of the kernel's tables into a profile. Private to the loader. */
#ifndef FUNCPROF_TABLES_H
#define FUNCPROF_TABLES_H

#include "profile/descriptor.h"
#include "profile/input.h"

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

/* What a serial console or a mail program adds to the lines that cross it. */
struct console {
	u64 nr_printks;
	size_t held;			/* the length of a line that a printk interrupted */
	char line[2 * PROFILE_MAX_LINE + 1];
};

/* Returns the clean line, or NULL if there is none yet. */
char *funcprof_console_line(struct console *console, char *line);

/* headings.c: the name of the section that a line begins, or NULL. It may be in @buffer. */
char *funcprof_heading(char *line, char buffer[SECTION_NAME_MAX]);
/* If grep has put the name of one of funcprof's files before *@line, moves that past it. */
bool funcprof_grepped(char **line, char section[SECTION_NAME_MAX]);
bool funcprof_is_own_table(const char *section);

#endif
