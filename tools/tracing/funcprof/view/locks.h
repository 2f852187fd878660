/* SPDX-License-Identifier: GPL-2.0 */
/* Lock waits as a table, with each row's stacks and histogram. */
#ifndef FUNCPROF_VIEW_LOCKS_H
#define FUNCPROF_VIEW_LOCKS_H

#include "profile/locks.h"
#include "view/table.h"

/* "total", "count" and so on, then NULL. */
extern const char *const funcprof_lock_sort_keys[];

struct lock_view {
	int sort;			/* an index into funcprof_lock_sort_keys */
	u64 top;			/* or 0 for all rows */
	bool histograms;
	enum format format;
};

struct lock_table {
	struct table table;		/* its data is this struct */

	/* private */
	const struct lock_waits *locks;
	struct lock_order *order;
	struct column columns[FIELDS_MAX + 1];
	int sources[FIELDS_MAX + 1];	/* the columns of locks->waits; -1 is the histogram */
	char *text;
};

void funcprof_lock_table(struct lock_table *table, const struct lock_waits *locks,
			 const struct lock_view *view);
void funcprof_lock_table_free(struct lock_table *table);
/* @table is a struct lock_table. Returns the number of buckets. */
size_t funcprof_lock_table_histogram(void *table, size_t row, const struct bucket **buckets);

/* "2 waits, 25.0 ms in all; 1 shorter than 3.00 ms left out". Free it. */
char *funcprof_describe_locks(const struct lock_waits *locks);
/* Adds a line for each way in which waits were lost. */
void funcprof_describe_lock_losses(const struct lock_waits *locks, struct strings *lines);
void funcprof_warn_of_lock_losses(const struct lock_waits *locks);

/* On stdout. */
void funcprof_print_locks(const struct lock_waits *locks, const struct lock_view *view);

#endif
