/* SPDX-License-Identifier: GPL-2.0 */
/* What changed between two profiles. */
#ifndef FUNCPROF_DIFF_H
#define FUNCPROF_DIFF_H

#include "profile/pattern.h"

enum verdict {
	VERDICT_SAME, VERDICT_NOISE, VERDICT_UP, VERDICT_DOWN, VERDICT_NEW, VERDICT_GONE,
	VERDICT_PARTIAL,		/* --overhead unhooked it, so there is no telling */
	NR_VERDICTS
};

struct change {
	const struct function *before, *after;	/* one may be NULL */
	u64 size;				/* how far the metric moved, up or down */
	bool rose;
	/* Two standard errors of that, sampling included; negative if the profiles cannot tell. */
	double noise;
	enum verdict verdict;
};

static inline const struct function *funcprof_changed(const struct change *change)
{
	return change->after ?: change->before;
}

/* For aligned profiles: one change for each function, the largest first. Free it. */
struct change *funcprof_diff(const struct profile *before, const struct profile *after,
			     enum metric metric, const struct filter *filter, size_t *count);

#endif
