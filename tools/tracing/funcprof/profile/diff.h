/* SPDX-License-Identifier: GPL-2.0 */
/* What changed between two sets of runs. Either may be a single profile. */
#ifndef FUNCPROF_DIFF_H
#define FUNCPROF_DIFF_H

#include "profile/runs.h"

enum verdict {
	VERDICT_SAME, VERDICT_NOISE, VERDICT_UP, VERDICT_DOWN, VERDICT_NEW, VERDICT_GONE,
	VERDICT_PARTIAL,		/* --overhead unhooked it, so there is no telling */
	NR_VERDICTS
};

struct change {
	const struct function *before, *after;	/* the means; one may be NULL */
	u64 size;				/* how far the metric moved, up or down */
	bool rose;
	/* How far chance may have moved it. Negative for no allowance; infinite for no telling. */
	double noise;
	enum verdict verdict;
};

static inline const struct function *funcprof_changed(const struct change *change)
{
	return change->after ?: change->before;
}

struct comparison {
	struct runs sides[NR_SIDES];
	enum metric metric;
	const struct filter *filter;
	u64 min_hits;			/* leave out what has fewer in a run, on both sides */

	/* The results */
	struct change *changes;		/* one for each function, the largest first */
	size_t count;
	size_t tested;			/* how many the noise is corrected for */
	size_t too_rare;		/* how many @min_hits left out */
	size_t clones;			/* see funcprof_join_clones() */
	size_t stalled;			/* see funcprof_mark_stalls() */
	size_t overflowed;		/* how many have a stock s^2 that cannot be trusted */
	double shift;			/* how much the median function rose: 0.1 for 10% */
};

/* Aligns the runs, averages them, and fills in the results. */
void funcprof_compare(struct comparison *comparison);
void funcprof_comparison_free(struct comparison *comparison);

static inline bool funcprof_has_sets(const struct comparison *comparison)
{
	return comparison->sides[BEFORE].count > 1 || comparison->sides[AFTER].count > 1;
}

/* noise.c: the part of that which gives each change its noise. */
void funcprof_find_noise(struct comparison *comparison);

#endif
