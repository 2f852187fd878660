/* SPDX-License-Identifier: GPL-2.0 */
/* Several runs of the same work, each with a profile. */
#ifndef FUNCPROF_RUNS_H
#define FUNCPROF_RUNS_H

#include "profile/pattern.h"

#define MAX_RUNS 500

/* The metrics that add up the calls' durations, or a part of each, or average them. */
#define METRICS_OF_ALL_CALLS (BIT(METRIC_TOTAL) | BIT(METRIC_SUM) | BIT(METRIC_SELF) | \
			      BIT(METRIC_SLEEP) | BIT(METRIC_IRQ) | BIT(METRIC_RUNQ) | \
			      BIT(METRIC_AVG))

enum side { BEFORE, AFTER, NR_SIDES };

/* It owns its profiles. Starts zeroed. */
struct runs {
	struct profile **items;
	size_t count;
	struct profile *mean;		/* see funcprof_runs_average() */
};

void funcprof_runs_add(struct runs *runs, struct profile *profile);
void funcprof_runs_free(struct runs *runs);

static inline bool funcprof_are_like_lengths(u64 a_ns, u64 b_ns)
{
	return min_u64(a_ns, b_ns) >= max_u64(a_ns, b_ns) / 10 * 9;
}

/*
 * A monitor's last interval is short, and one after a failed save is long. Either would pass for
 * noise, so this drops them, with a note. Returns the length of the others.
 */
u64 funcprof_keep_like_intervals(struct runs *runs);

/* The row of @profile that is for the same function as @like, or NULL. */
const struct function *funcprof_find_row(const struct profile *profile,
					 const struct function *like);
/*
 * Sets *@value to what one run has for the function. Where it was not called, a count or a sum
 * is 0, and a figure of single calls is unknown: the result is then false, as in a stalled run.
 */
bool funcprof_value_in(const struct profile *run, const struct function *like, enum metric metric,
		       double *value);
/* For aligned runs: sets runs->mean, which has a row of averages for each function of any. */
void funcprof_runs_average(struct runs *runs);

/* As funcprof_align(), for all the runs of both sides. */
void funcprof_align_sides(struct runs sides[NR_SIDES]);
/*
 * clones.c: where two builds have different clones of a function, such as f.isra.4 and
 * f.isra.7, makes them one row under its plain name. Returns for how many functions.
 */
size_t funcprof_join_clones(struct runs sides[NR_SIDES], const struct filter *filter);
/*
 * stalls.c: for aligned runs, marks a function's row in at most one run a side, if it is far
 * longer there than in the others. Means and noise leave it out. Returns for how many functions.
 */
size_t funcprof_mark_stalls(struct runs sides[NR_SIDES], enum metric metric,
			    const struct filter *filter);

#endif
