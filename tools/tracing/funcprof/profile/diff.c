// SPDX-License-Identifier: GPL-2.0
/* What changed between two profiles. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "profile/diff.h"
#include "profile/stats.h"

/* The metrics that add up the calls' durations, or a part of each. */
#define METRICS_SUMS (BIT(METRIC_TOTAL) | BIT(METRIC_SUM) | BIT(METRIC_SELF) | \
		      BIT(METRIC_SLEEP) | BIT(METRIC_IRQ) | BIT(METRIC_RUNQ))

/* The variance of the metric itself, taking the calls as independent. */
static double variance(const u64 value[NR_METRICS], enum metric metric)
{
	double calls = funcprof_completed(value), stddev = value[METRIC_STDDEV];

	if (metric == METRIC_AVG)
		return calls ? stddev * stddev / calls : 0;
	/* Only whole calls have a recorded variance. A part is taken to vary in proportion. */
	if (value[METRIC_SUM])
		stddev *= (double)value[metric] / value[METRIC_SUM];
	return stddev * stddev * calls;
}

/* The 95% margin of a sampled metric. A part of the total is taken to have its share of it. */
static double margin(const u64 value[NR_METRICS], enum metric metric)
{
	return (double)value[METRIC_ERROR] * value[metric] / (value[METRIC_TOTAL] ?: 1);
}

static double noise(const struct change *change, enum metric metric)
{
	const u64 *a = change->before->value, *b = change->after->value;

	if (metric != METRIC_AVG && !(METRICS_SUMS & BIT(metric)))
		return -1;
	if (funcprof_completed(a) < 2 && funcprof_completed(b) < 2)
		return -1;
	return hypot(2 * sqrt(variance(a, metric) + variance(b, metric)),
		     hypot(margin(a, metric), margin(b, metric)));
}

static void judge(struct change *change, enum metric metric, bool has_variance)
{
	u64 a = change->before ? change->before->value[metric] : 0;
	u64 b = change->after ? change->after->value[metric] : 0;

	change->rose = b > a;
	change->size = b > a ? b - a : a - b;
	change->noise = -1;
	if (change->before && change->after && has_variance)
		change->noise = noise(change, metric);
	if (!change->before || !change->after)
		change->verdict = change->after ? VERDICT_NEW : VERDICT_GONE;
	else if (change->before->value[METRIC_PARTIAL] || change->after->value[METRIC_PARTIAL])
		change->verdict = VERDICT_PARTIAL;
	else if (!change->size)
		change->verdict = VERDICT_SAME;
	else if (change->size <= change->noise)
		change->verdict = VERDICT_NOISE;
	else
		change->verdict = change->rose ? VERDICT_UP : VERDICT_DOWN;
}

static int compare_changes(const void *left, const void *right)
{
	const struct function *a = funcprof_changed(left), *b = funcprof_changed(right);

	return cmp_u64(((const struct change *)right)->size, ((const struct change *)left)->size) ?:
	       strcmp(a->name, b->name) ?: strcmp(a->module, b->module) ?:
	       cmp_u64(a->offset, b->offset);
}

static const struct function *find_row(const struct profile *profile, const struct function *like)
{
	const struct function *found = funcprof_find(profile, like->name, like->module,
						     like->offset);

	return found && found->has_row ? found : NULL;
}

struct change *funcprof_diff(const struct profile *before, const struct profile *after,
			     enum metric metric, const struct filter *filter, size_t *count)
{
	size_t rows = before->nr_functions + after->nr_functions;
	struct change *changes = funcprof_calloc(rows, sizeof(*changes));

	*count = 0;
	for (size_t i = 0; i < rows; i++) {
		bool old = i < before->nr_functions;
		const struct function *function = old ? before->functions[i] :
						  after->functions[i - before->nr_functions];
		struct change *change = &changes[*count];

		change->before = find_row(before, function);
		change->after = find_row(after, function);
		if ((!old && change->before) ||
		    !funcprof_filter_passes(filter, function->name, function->module))
			continue;
		judge(change, metric, before->metrics & after->metrics & BIT(METRIC_STDDEV));
		(*count)++;
	}
	qsort(changes, *count, sizeof(*changes), compare_changes);
	return changes;
}
