// SPDX-License-Identifier: GPL-2.0
/* What changed between two sets of runs. */
#include <stdlib.h>
#include <string.h>

#include "profile/diff.h"

static u64 value_of(const struct function *row, enum metric metric)
{
	return row ? row->value[metric] : 0;
}

/* Its verdict is VERDICT_NOISE if that is still to be found out. */
static struct change change_between(const struct function *before, const struct function *after,
				    enum metric metric)
{
	u64 a = value_of(before, metric), b = value_of(after, metric);
	struct change change = { before, after, b > a ? b - a : a - b, b > a, -1, VERDICT_NOISE };

	if (!before || !after)
		change.verdict = after ? VERDICT_NEW : VERDICT_GONE;
	else if (before->value[METRIC_PARTIAL] || after->value[METRIC_PARTIAL])
		change.verdict = VERDICT_PARTIAL;
	return change;
}

static void list_changes(struct comparison *comparison)
{
	const struct profile *before = comparison->sides[BEFORE].mean;
	const struct profile *after = comparison->sides[AFTER].mean;
	size_t rows = before->nr_functions + after->nr_functions;

	comparison->changes = funcprof_calloc(rows, sizeof(*comparison->changes));
	for (size_t i = 0; i < rows; i++) {
		bool old = i < before->nr_functions;
		const struct function *function = old ? before->functions[i] :
						  after->functions[i - before->nr_functions];
		const struct function *a = funcprof_find_row(before, function);
		const struct function *b = funcprof_find_row(after, function);

		if ((!old && a) ||
		    !funcprof_filter_passes(comparison->filter, function->name, function->module))
			continue;
		if (max_u64(value_of(a, METRIC_HITS), value_of(b, METRIC_HITS)) <
		    comparison->min_hits)
			comparison->too_rare++;
		else
			comparison->changes[comparison->count++] =
				change_between(a, b, comparison->metric);
	}
}

static int compare_changes(const void *left, const void *right)
{
	const struct function *a = funcprof_changed(left), *b = funcprof_changed(right);

	return cmp_u64(((const struct change *)right)->size, ((const struct change *)left)->size) ?:
	       strcmp(a->name, b->name) ?: strcmp(a->module, b->module) ?:
	       cmp_u64(a->offset, b->offset);
}

void funcprof_compare(struct comparison *comparison)
{
	funcprof_align_sides(comparison->sides);
	comparison->clones = funcprof_join_clones(comparison->sides, comparison->filter);
	comparison->stalled = funcprof_mark_stalls(comparison->sides, comparison->metric,
						   comparison->filter);
	funcprof_runs_average(&comparison->sides[BEFORE]);
	funcprof_runs_average(&comparison->sides[AFTER]);
	list_changes(comparison);
	funcprof_find_noise(comparison);

	for (size_t i = 0; i < comparison->count; i++) {
		struct change *change = &comparison->changes[i];

		if (change->verdict == VERDICT_NOISE && !change->size)
			change->verdict = VERDICT_SAME;
		else if (change->verdict == VERDICT_NOISE && change->size > change->noise)
			change->verdict = change->rose ? VERDICT_UP : VERDICT_DOWN;
	}
	qsort(comparison->changes, comparison->count, sizeof(*comparison->changes),
	      compare_changes);
}

void funcprof_comparison_free(struct comparison *comparison)
{
	funcprof_runs_free(&comparison->sides[BEFORE]);
	funcprof_runs_free(&comparison->sides[AFTER]);
	free(comparison->changes);
	comparison->changes = NULL;
}
