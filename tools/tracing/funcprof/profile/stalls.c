// SPDX-License-Identifier: GPL-2.0
/*
 * A machine now and then stalls, as when its host takes the CPU away. One run then has a far
 * longer time for whichever function it was in. Taken for spread, that would hide any change.
 */
#include <math.h>

#include "profile/runs.h"

/* With fewer runs a side, the others say too little about what is usual. */
#define MIN_RUNS 5
/* A stalled run is above the mean of the others by this many deviations, and by this share. */
#define STALL_DEVIATIONS 5
#define STALL_SHARE 0.1

/* One function on one side. */
struct longest {
	struct function *row;		/* in the run where it took longest */
	double others;			/* its mean in the other runs */
	double squares;			/* of their distances from that, as shares of it */
};

/* Returns false unless every run has a time for the function. */
static bool find_longest(const struct runs *runs, const struct function *like, enum metric metric,
			 struct longest *longest)
{
	struct function *rows[MAX_RUNS];

	for (size_t i = 0; i < runs->count; i++) {
		rows[i] = funcprof_find(runs->items[i], like->name, like->module, like->offset);
		if (!rows[i] || !rows[i]->value[metric])
			return false;
		if (!longest->row || rows[i]->value[metric] > longest->row->value[metric])
			longest->row = rows[i];
	}
	for (size_t i = 0; i < runs->count; i++)
		if (rows[i] != longest->row)
			longest->others += rows[i]->value[metric] / (runs->count - 1.0);
	for (size_t i = 0; i < runs->count; i++)
		if (rows[i] != longest->row)
			longest->squares += pow(rows[i]->value[metric] / longest->others - 1, 2);
	return true;
}

static bool mark_stalls_of(struct runs sides[NR_SIDES], const struct function *like,
			   enum metric metric)
{
	struct longest found[NR_SIDES] = {};
	double deviation, limit;

	if (!find_longest(&sides[BEFORE], like, metric, &found[BEFORE]) ||
	    !find_longest(&sides[AFTER], like, metric, &found[AFTER]))
		return false;
	/* Each side has lost one degree of freedom to its longest run, and one to its mean. */
	deviation = sqrt((found[BEFORE].squares + found[AFTER].squares) /
			 (sides[BEFORE].count + sides[AFTER].count - 4.0));
	limit = 1 + fmax(STALL_DEVIATIONS * deviation, STALL_SHARE);
	for (struct longest *at = found; at < found + NR_SIDES; at++)
		at->row->stalled = at->row->value[metric] > limit * at->others;
	return found[BEFORE].row->stalled || found[AFTER].row->stalled;
}

size_t funcprof_mark_stalls(struct runs sides[NR_SIDES], enum metric metric,
			    const struct filter *filter)
{
	const struct profile *first = sides[BEFORE].items[0];
	size_t count = 0;

	if (sides[BEFORE].count < MIN_RUNS || sides[AFTER].count < MIN_RUNS ||
	    !(METRICS_OF_ALL_CALLS & BIT(metric)))
		return 0;
	for (size_t i = 0; i < first->nr_functions; i++) {
		const struct function *function = first->functions[i];

		if (funcprof_filter_passes(filter, function->name, function->module))
			count += mark_stalls_of(sides, function, metric);
	}
	return count;
}
