/* SPDX-License-Identifier: GPL-2.0 */
/* Histograms as tables, with bars for people. */
#ifndef FUNCPROF_HISTOGRAM_H
#define FUNCPROF_HISTOGRAM_H

#include "profile/profile.h"
#include "view/table.h"

#define HISTOGRAM_BAR 40

struct bars {
	struct table table;

	/* private */
	struct column columns[5];
	bool fixed_limits;
	struct bucket *rows;
	double calls;
	u64 tallest;
	char bar[HISTOGRAM_BAR + 1];
};

/* As @max_rows: the buckets are the user's limits for sections, and the bars are logarithmic. */
#define BARS_AS_GIVEN SIZE_MAX

/* Joins neighbouring buckets until they fit in about @max_rows. A gap is a row of 0. */
void funcprof_bars(struct bars *bars, const struct bucket *buckets, size_t count, size_t max_rows);
void funcprof_bars_free(struct bars *bars);
void funcprof_print_bars(const struct bucket *buckets, size_t count, size_t max_rows);

/* "1290 calls: min 448 ns, p50 ...". Free it. */
char *funcprof_describe_calls(const struct profile *profile, const struct function *function);

/* On stdout, those of the functions that match @pattern. */
int funcprof_print_histograms(const struct profile *profile, const char *pattern,
			      enum format format);

#endif
