/* SPDX-License-Identifier: GPL-2.0 */
/* Reading trace_stat/function<N>, one CPU after another, from among other text. */
#ifndef FUNCPROF_STOCK_H
#define FUNCPROF_STOCK_H

#include "profile/input.h"

/* Which CPU each table is of. Starts zeroed. */
struct cpu_labels {
	int named[PROFILE_MAX_CPUS];	/* by a command or a heading, for the tables to come */
	size_t nr_named, nr_used;
	bool mentioned;			/* the line before speaks of one CPU, which is @mention */
	int mention;
	bool globbed;			/* a command has named them all, with a star */
	size_t nr_tables, nr_guessed;
	int next;			/* for a table with no label */
	bool seen[PROFILE_MAX_CPUS];
};

/* stock-cpus.c: takes note of a line that is part of no table. */
void funcprof_note_cpu_label(struct cpu_labels *labels, const char *line);
/* The one CPU that @text names, as "function3" or "CPU 3"; or -1. */
int funcprof_cpu_in(const char *text);
/* The CPU of a new table, whose first line names the CPU @own, or -1. Returns -1 after an error. */
int funcprof_next_cpu(struct cpu_labels *labels, struct input *input, int own);
/* At the end: puts right the numbers in a shell's order, or notes that they are a guess. */
void funcprof_settle_cpus(const struct cpu_labels *labels, struct profile *profile);

/* Starts zeroed, but for @profile. */
struct stock_reader {
	struct profile *profile;
	struct cpu_labels labels;
	bool needs_header;		/* amid funcprof's own tables, rows alone are none */
	u32 lacking;			/* the metrics that some row did not have */

	/* The table in hand */
	bool in_table, has_header, has_rows;
	int cpu;
	size_t nr_times;		/* how many of Time, Avg and s^2 it has */
	size_t indent;			/* where its names begin */
	bool aligned;			/* its header is as wide as the kernel printed it */
	bool spaced;			/* a blank line came before its first row */
	bool interrupted;		/* a blank line or other text has followed its last row */
	bool after_text;		/* other text has */
	char *unfinished;		/* a row that may go on in the next line */
};

/* stock.c: for each line, blank ones too. Returns 1 for part of a table, 0 for any other, or -1. */
int funcprof_stock_line(struct stock_reader *stock, struct input *input, const char *line);
/* Before a heading or a table of another kind, and at the end. */
int funcprof_stock_end_table(struct stock_reader *stock, struct input *input);

#endif
