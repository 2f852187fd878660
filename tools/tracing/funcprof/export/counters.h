/* SPDX-License-Identifier: GPL-2.0 */
/* What funcprof monitor tells Prometheus: counters since its start. */
#ifndef FUNCPROF_COUNTERS_H
#define FUNCPROF_COUNTERS_H

#include "export/export.h"
#include "profile/pattern.h"

#define MAX_HISTOGRAMS 20

/* Starts zeroed, but for the first three. */
struct counters {
	struct export export;		/* its profile is the latest reading; its top is above 0 */
	const struct profile *interval;	/* since the reading before */
	struct filter histograms;	/* the functions that get one, if it includes any */

	bool running;
	u64 interval_ns, saved, failed_saves, own_cpu_ns;

	/* private */
	struct table_sum *tables;
	size_t nr_tables;
};

/* Adds what the collectors have in @profile, which is for one interval. */
int funcprof_count_collectors(struct counters *counters, const struct profile *profile);
void funcprof_write_counters(const struct counters *counters, FILE *out);
void funcprof_counters_free(struct counters *counters);

#endif
