/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A profile's other sections, which collectors add. Any that is a table is shown
 * without further code: its columns of numbers as such, in units if named *_ns.
 */
#ifndef FUNCPROF_SECTIONS_H
#define FUNCPROF_SECTIONS_H

#include "profile/groups.h"
#include "profile/pattern.h"
#include "view/table.h"

struct section_table {
	struct table table;		/* its data is this struct */
	struct column columns[FIELDS_MAX + 1];
	size_t *order;			/* the section's row for each of the table's */
	struct linked linked;
	const struct durations *durations;	/* what the histograms are of */

	/* private */
	struct strings titles;
	int sources[FIELDS_MAX + 1];
	bool chosen;
	struct function row;
	char *text;
};

/*
 * With no @columns it has all of the section's, as they are. Otherwise it has those of that list
 * which the section has, each as NAME or TITLE=NAME, and made easier to read: a *_time is in
 * seconds, and a place has its source line. "histogram" is the row's buckets as text, and
 * "frames" the stack that another table holds for it.
 * @durations names those that the histograms are of, or is NULL.
 */
void funcprof_section_table(struct section_table *table, const struct profile *profile,
			    const struct section *section, const char *columns,
			    const char *durations);
/* The largest first, and otherwise as the section has them. */
void funcprof_section_table_sort(struct section_table *table, const char *column);
void funcprof_section_table_free(struct section_table *table);
/* @table is a struct section_table. Returns the number of buckets, which last until the next. */
size_t funcprof_section_histogram(void *table, size_t row, const struct bucket **buckets);

/* On stdout: the rows whose function passes @filter, at most @top unless that is 0. */
int funcprof_print_section(const struct profile *profile, const char *name,
			   const struct filter *filter, enum format format, u64 top);
/* All of them, each under its name, for people. @filter applies to those that name functions. */
void funcprof_print_sections(const struct profile *profile, const struct filter *filter, u64 top);
/* An object with one member, "status": that of the collector. */
json_t *funcprof_status_json(const struct profile *profile, const struct descriptor *descriptor);
/* An array of its rows, or else its text. */
json_t *funcprof_section_json(const struct profile *profile, const struct section *section);
/* An object with that for each. */
json_t *funcprof_sections_json(const struct profile *profile);

#endif
