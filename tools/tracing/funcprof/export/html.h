/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The sections of the HTML report. Sorting, filtering and the drawing of histograms come
 * with each table. A collector's descriptor lists its own.
 */
#ifndef FUNCPROF_HTML_H
#define FUNCPROF_HTML_H

#include "export/export.h"
#include "view/table.h"

struct html_table {
	const char *title;
	const char *note;		/* optional: a sentence under the title */
	/*
	 * As for the terminal. Columns named avg_ns or pNN_ns are marked in the
	 * histograms. Those named stack, *_stack, chain or frames hold names
	 * between semicolons, which an open row shows one to a line.
	 */
	const struct table *table;
	const char *const *help;	/* optional: a tooltip for each column */
	size_t sort;			/* the column to sort by at first; past the last for none */
	bool is_functions;		/* its rows are the profile's, which others lead to */

	/* These are optional, and are given table->data. */

	/* Returns the number of buckets. A last one with no limit ends at U64_MAX. */
	size_t (*histogram)(void *data, size_t row, const struct bucket **buckets);
	/* Why the row's numbers need care, or NULL. */
	const char *(*warning)(void *data, size_t row);
};

void funcprof_html_table(FILE *out, const struct html_table *section);
/* The same without the heading. */
void funcprof_html_rows(FILE *out, const struct html_table *section);

/* For a section that is no table: up to its content, which "</section>" must follow. */
void funcprof_html_heading(FILE *out, const char *title, const char *note);

/* The sections. Each returns 0, or -1 after an error. */
int funcprof_html_changes(const struct export *export, FILE *out);
int funcprof_html_over_time(const struct export *export, FILE *out);
int funcprof_html_functions(const struct export *export, FILE *out);
int funcprof_html_trees(const struct export *export, FILE *out);
int funcprof_html_collectors(const struct export *export, FILE *out);
/* Data for the functions' open rows, which web/function.js parses when it is first needed. */
int funcprof_html_calls(const struct export *export, FILE *out);
int funcprof_html_sources(const struct export *export, FILE *out);

#endif
