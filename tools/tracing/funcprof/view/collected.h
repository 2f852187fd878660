/* SPDX-License-Identifier: GPL-2.0 */
/* A collector's main table, with each row's stacks and histogram. */
#ifndef FUNCPROF_VIEW_COLLECTED_H
#define FUNCPROF_VIEW_COLLECTED_H

#include "collectors/collectors.h"
#include "view/table.h"

struct row_view {
	const char *sort;		/* "total", "count", "p99" and so on; NULL for the usual */
	u64 top;			/* or 0 for all rows */
	bool histograms;
};

/* On stdout, as descriptor->brief says. An error if @profile lacks it, or if it is damaged. */
int funcprof_print_collected(const struct profile *profile, const struct descriptor *descriptor,
			     const struct row_view *view, enum format format);

#endif
