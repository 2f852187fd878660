/* SPDX-License-Identifier: GPL-2.0 */
/* Lock waits as a table, with each row's stacks and histogram. */
#ifndef FUNCPROF_VIEW_LOCKS_H
#define FUNCPROF_VIEW_LOCKS_H

#include "collectors/collectors.h"
#include "view/table.h"

/* "total", "count" and so on, then NULL. */
extern const char *const funcprof_lock_sort_keys[];

struct lock_view {
	int sort;			/* an index into funcprof_lock_sort_keys */
	u64 top;			/* or 0 for all rows */
	bool histograms;
};

/* On stdout. An error if @profile has none, or if they are damaged. */
int funcprof_print_locks(const struct profile *profile, const struct lock_view *view,
			 enum format format);

#endif
