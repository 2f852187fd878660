/* SPDX-License-Identifier: GPL-2.0 */
/* The rows of a collector's tables, grouped by key, and the durations of such a group. */
#ifndef FUNCPROF_GROUPS_H
#define FUNCPROF_GROUPS_H

#include "profile/descriptor.h"

/* A percentile that cannot be had. */
#define UNKNOWN_NS U64_MAX

struct member {
	char *key;			/* its key's cells, between spaces */
	const struct linked *table;
	size_t row;
};

/* Sorted by key, and then as they came. Starts zeroed. */
struct members {
	struct member *items;
	size_t count;
};

/* A table, and its parts by the row that they belong to. */
struct linked {
	const struct section *section;
	const struct section *bar_section, *detail_section;	/* or NULL */
	struct members bars, details;
};

/* @section has a kind. */
void funcprof_link(struct linked *table, const struct profile *profile,
		   const struct section *section);
void funcprof_unlink(struct linked *table);

/* Adds the rows of @table, by those columns. */
void funcprof_add_members(struct members *members, const struct linked *table,
			  const struct strings *keys);
void funcprof_members_free(struct members *members);
/* How many members from @first on have its key. */
size_t funcprof_group_size(const struct members *members, size_t first);
/* The rows of a part that belong to @row, and to the durations @name if that is not "". */
struct members funcprof_parts_of(const struct linked *table, const struct members *parts,
				 size_t row, const char *name);

/* Which of @durations' figures is in @column, or NR_METRICS. */
enum metric funcprof_figure_in(const struct durations *durations, const char *column);
/* Fills in the figures and buckets of @sum, which is zeroed. Free its buckets. */
void funcprof_add_up(const struct member *group, size_t count, const struct durations *durations,
		     struct function *sum);

/* Adds those of @list that both tables have. */
void funcprof_common_columns(struct strings *common, const char *list, const struct section *a,
			     const struct section *b);

/*
 * A table as a profile, to compare or rank its rows as functions are. Each name is that of a
 * label: the cells of @keys, and then the name of its durations if they have one.
 */
struct profile *funcprof_table_as_profile(const struct profile *profile,
					  const struct section *section,
					  const struct strings *keys);

/* An error if a table of the collector is damaged. */
int funcprof_check_tables(const struct profile *profile, const struct descriptor *descriptor);

#endif
