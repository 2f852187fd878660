/* SPDX-License-Identifier: GPL-2.0 */
/* For tests of the arithmetic on profiles: making them from text, and finding things in them. */
#ifndef FUNCPROF_TESTS_MODEL_H
#define FUNCPROF_TESTS_MODEL_H

#include "profile/diff.h"
#include "profile/merge.h"
#include "tests/test.h"

static inline struct profile *load_text(const char *text)
{
	struct profile *profile = funcprof_load_memory("test", text, strlen(text));

	if (!profile)
		fail_msg("%s", funcprof_last_error());
	return profile;
}

static inline struct profile *merged(struct profile *sum, struct profile *from)
{
	if (funcprof_merge(&sum, from))
		fail_msg("%s", funcprof_last_error());
	return sum;
}

static inline const struct function *row_named(const struct profile *profile, const char *name)
{
	for (size_t i = 0; i < profile->nr_functions; i++)
		if (!strcmp(profile->functions[i]->name, name))
			return profile->functions[i];
	fail_msg("no row is named '%s'", name);
	abort();
}

/* It takes over both profiles. */
static inline struct comparison compare_totals(struct profile *before, struct profile *after)
{
	static const struct filter all;
	struct comparison comparison = { .metric = METRIC_TOTAL, .filter = &all };

	funcprof_runs_add(&comparison.sides[BEFORE], before);
	funcprof_runs_add(&comparison.sides[AFTER], after);
	funcprof_compare(&comparison);
	return comparison;
}

#endif
