// SPDX-License-Identifier: GPL-2.0
/* What happened between two readings of one running profile. */
#include <math.h>

#include "profile/stats.h"

/* These cannot be had by subtraction. */
#define METRICS_WHOLE_RUN (BIT(METRIC_MIN) | BIT(METRIC_MAX) | BIT(METRIC_STDDEV))

static void subtract_buckets(struct function *to, const struct function *before,
			     const struct function *after)
{
	size_t old = 0;

	for (size_t i = 0; i < after->nr_buckets; i++) {
		struct bucket bucket = after->buckets[i];

		while (old < before->nr_buckets && before->buckets[old].low_ns < bucket.low_ns)
			old++;
		if (old < before->nr_buckets && before->buckets[old].low_ns == bucket.low_ns)
			bucket.count = sub_sat(bucket.count, before->buckets[old].count);
		funcprof_add_bucket(to, bucket);
	}
}

/* Variances subtract. But a few timed calls tell little, however alike they are. */
static u64 error_between(const u64 *before, const u64 *after, const u64 *change)
{
	double a = before[METRIC_ERROR], b = after[METRIC_ERROR];
	u64 timed = sub_sat(change[METRIC_HITS], change[METRIC_UNTIMED]);

	if (!b || !change[METRIC_UNTIMED])
		return 0;
	return max_u64(round_sat(sqrt(fmax(b * b - a * a, 0))),
		       1 + change[METRIC_TOTAL] / (timed ?: 1));
}

static void add_change(struct profile *interval, const struct function *before,
		       const struct function *after)
{
	u64 calls = sub_sat(funcprof_completed(after->value), funcprof_completed(before->value));
	struct function *function;
	u64 *value;

	if (!calls && after->value[METRIC_HITS] <= before->value[METRIC_HITS] &&
	    after->value[METRIC_TOTAL] <= before->value[METRIC_TOTAL])
		return;
	function = funcprof_intern(interval, after->name, after->module, after->offset);
	funcprof_add_row(interval, function);
	value = function->value;
	for (int metric = 0; metric < NR_METRICS; metric++)
		if (!(METRICS_PER_CALL & BIT(metric)))
			value[metric] = sub_sat(after->value[metric], before->value[metric]);
	value[METRIC_PARTIAL] = after->value[METRIC_PARTIAL];
	value[METRIC_ERROR] = error_between(before->value, after->value, value);
	/* The calls that complete in an interval need not be those that began in it. */
	value[METRIC_AVG] = calls ? (value[METRIC_SUM] ?: value[METRIC_TOTAL]) / calls : 0;
	subtract_buckets(function, before, after);
	funcprof_set_percentiles(function);
}

bool funcprof_was_restarted(const struct profile *before, const struct profile *after)
{
	return funcprof_sum(after, METRIC_HITS) < funcprof_sum(before, METRIC_HITS) ||
	       funcprof_get_u64(&after->status, "duration_ns") <
	       funcprof_get_u64(&before->status, "duration_ns");
}

void funcprof_hold_up(struct profile *after, const struct profile *before)
{
	for (size_t i = 0; i < before->nr_functions; i++) {
		const struct function *then = before->functions[i];
		struct function *now = funcprof_intern(after, then->name, then->module,
						       then->offset);
		struct function fallen = {};

		funcprof_add_row(after, now);
		for (int metric = 0; metric < NR_METRICS; metric++)
			if (!((METRICS_PER_CALL | BIT(METRIC_OPEN)) & BIT(metric)))
				now->value[metric] = max_u64(now->value[metric],
							     then->value[metric]);
		subtract_buckets(&fallen, now, then);
		for (size_t j = 0; j < fallen.nr_buckets; j++)
			funcprof_add_bucket(now, fallen.buckets[j]);
		funcprof_tidy_buckets(now, false);
		free(fallen.buckets);
	}
}

struct profile *funcprof_interval(const struct profile *before, const struct profile *after)
{
	static const struct function never_called;
	struct profile *interval = funcprof_profile_new(after->name);
	bool restarted = funcprof_was_restarted(before, after);

	interval->stock = after->stock;
	interval->metrics = after->metrics & ~(METRICS_WHOLE_RUN | BIT(METRIC_OPEN));
	for (size_t i = 0; i < after->nr_functions; i++) {
		const struct function *now = after->functions[i];
		const struct function *then = funcprof_find(before, now->name, now->module,
							    now->offset);

		add_change(interval, then && !restarted ? then : &never_called, now);
	}
	for (size_t i = 0; i < after->status.count; i++) {
		const struct pair *pair = &after->status.items[i];

		if (funcprof_is_counter(pair->key) && !restarted)
			funcprof_set(&interval->status, pair->key, "%llu",
				     sub_sat(funcprof_get_u64(&after->status, pair->key),
					     funcprof_get_u64(&before->status, pair->key)));
		else
			funcprof_set(&interval->status, pair->key, "%s", pair->value);
	}
	if (funcprof_get(&after->settings, "given_up"))
		funcprof_set(&interval->settings, "given_up", "%s",
			     funcprof_get(&after->settings, "given_up"));
	funcprof_mark_ambiguous(interval);
	return interval;
}
