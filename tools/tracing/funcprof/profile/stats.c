// SPDX-License-Identifier: GPL-2.0
/* Arithmetic on rows and histograms. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/units.h"
#include "profile/stats.h"

/* The common grid for histograms: one bucket for each of 0 to 7 ns, then 8 to a doubling. */
#define GRID_STEPS 8
#define GRID_SIZE (GRID_STEPS * 62)

/* The mean of the completed calls, with its fraction. */
static double mean_of(const u64 value[NR_METRICS])
{
	u64 calls = funcprof_completed(value), sum = value[METRIC_SUM] ?: value[METRIC_TOTAL];
	double mean = calls ? (double)sum / calls : 0;

	/* trace_stat does not say how many calls completed, so there the two can differ. */
	if (!value[METRIC_SUM] && value[METRIC_AVG] && fabs(mean - value[METRIC_AVG]) > 1)
		return value[METRIC_AVG];
	return mean;
}

static double squared_deviations(const u64 value[NR_METRICS])
{
	double stddev = value[METRIC_STDDEV];

	return stddev * stddev * (funcprof_completed(value) - 1);
}

/* Pools the variances as Chan, Golub and LeVeque do. Both rows have completed calls. */
static void combine_per_call(u64 into[NR_METRICS], const u64 from[NR_METRICS])
{
	double a = funcprof_completed(into), b = funcprof_completed(from);
	double mean = mean_of(into), shift = mean_of(from) - mean;
	double squares = squared_deviations(into) + squared_deviations(from) +
			 shift * shift * a * b / (a + b);

	into[METRIC_AVG] = round_sat(floor(mean + shift * b / (a + b) + 0.000001));
	into[METRIC_STDDEV] = round_sat(sqrt(squares / (a + b - 1)));
	into[METRIC_MIN] = min_u64(into[METRIC_MIN], from[METRIC_MIN]);
	into[METRIC_MAX] = max_u64(into[METRIC_MAX], from[METRIC_MAX]);
}

void funcprof_combine(u64 into[NR_METRICS], const u64 from[NR_METRICS])
{
	u64 a = funcprof_completed(into), b = funcprof_completed(from);
	u32 copied = !a ? METRICS_PER_CALL : b > a ? METRICS_PERCENTILES : 0;

	if (a && b)
		combine_per_call(into, from);
	for (int metric = 0; metric < NR_METRICS; metric++) {
		if (copied & BIT(metric))
			into[metric] = from[metric];
		else if (metric == METRIC_ERROR)
			into[metric] = round_sat(ceil(hypot(into[metric], from[metric])));
		else if (!(METRICS_PER_CALL & BIT(metric)))
			into[metric] = add_sat(into[metric], from[metric]);
	}
}

void funcprof_infer_open_calls(u64 value[NR_METRICS])
{
	/* The total has seven digits, and may have lost the rest. */
	double completed = value[METRIC_TOTAL] * 1.000001 / (value[METRIC_AVG] ?: 1);

	value[METRIC_OPEN] = value[METRIC_TOTAL] && !value[METRIC_AVG] ? 0 :
			     sub_sat(value[METRIC_HITS], round_sat(completed));
}

void funcprof_add_bucket(struct function *function, struct bucket bucket)
{
	if (!bucket.count)
		return;
	/* A clock tick can be shorter than a nanosecond, and both limits round alike. */
	bucket.low_ns = min_u64(bucket.low_ns, U64_MAX - 1);
	bucket.high_ns = max_u64(bucket.high_ns, bucket.low_ns + 1);
	function->buckets = funcprof_grow(function->buckets, function->nr_buckets, sizeof(bucket));
	function->buckets[function->nr_buckets++] = bucket;
}

void funcprof_add_cpu_row(struct function *function, u32 cpu, const u64 value[NR_METRICS])
{
	struct cpu_row *row;

	function->cpus = funcprof_grow(function->cpus, function->nr_cpus, sizeof(*row));
	row = &function->cpus[function->nr_cpus++];
	row->cpu = cpu;
	memcpy(row->value, value, sizeof(row->value));
}

static size_t grid_index(u64 ns)
{
	int shift = ns < GRID_STEPS ? 0 : 63 - __builtin_clzll(ns / GRID_STEPS);

	return shift * GRID_STEPS + (ns >> shift);
}

static u64 grid_low(size_t index)
{
	if (index >= GRID_SIZE)
		return U64_MAX;
	if (index < GRID_STEPS)
		return index;
	return (u64)(GRID_STEPS + index % GRID_STEPS) << (index / GRID_STEPS - 1);
}

/*
 * Buckets from clocks of different rates overlap. Share their counts out over
 * the grid, in proportion; a histogram that is on it already does not blur again.
 */
static void regrid(struct function *function)
{
	u64 counts[GRID_SIZE] = {};

	for (size_t i = 0; i < function->nr_buckets; i++) {
		const struct bucket *bucket = &function->buckets[i];
		size_t at = grid_index(bucket->low_ns);
		u64 given = 0;

		for (; grid_low(at + 1) < bucket->high_ns; at++) {
			double part = (double)(grid_low(at + 1) - bucket->low_ns) /
				      (bucket->high_ns - bucket->low_ns);
			u64 due = min_u64(round_sat(part * bucket->count), bucket->count);

			counts[at] = add_sat(counts[at], due - given);
			given = due;
		}
		counts[at] = add_sat(counts[at], bucket->count - given);
	}
	function->nr_buckets = 0;
	for (size_t at = 0; at < GRID_SIZE; at++)
		funcprof_add_bucket(function,
				    (struct bucket){ grid_low(at), grid_low(at + 1), counts[at] });
}

static int compare_buckets(const void *left, const void *right)
{
	const struct bucket *a = left, *b = right;

	return cmp_u64(a->low_ns, b->low_ns) ?: cmp_u64(a->high_ns, b->high_ns);
}

void funcprof_tidy_buckets(struct function *function, bool widen)
{
	struct bucket *last = function->buckets;
	bool overlap = false;

	if (function->nr_buckets < 2)
		return;
	qsort(function->buckets, function->nr_buckets, sizeof(*last), compare_buckets);
	for (size_t i = 1; i < function->nr_buckets; i++) {
		const struct bucket *next = &function->buckets[i];

		if (widen ? next->low_ns >= last->high_ns : compare_buckets(last, next)) {
			overlap |= next->low_ns < last->high_ns;
			*++last = *next;
		} else {
			last->high_ns = max_u64(last->high_ns, next->high_ns);
			last->count = add_sat(last->count, next->count);
		}
	}
	function->nr_buckets = last + 1 - function->buckets;
	if (overlap)
		regrid(function);
}

static int compare_cpus(const void *a, const void *b)
{
	return cmp_u64(((const struct cpu_row *)a)->cpu, ((const struct cpu_row *)b)->cpu);
}

static void tidy_cpus(struct function *function)
{
	struct cpu_row *last = function->cpus;

	qsort(function->cpus, function->nr_cpus, sizeof(*last), compare_cpus);
	for (size_t i = 1; i < function->nr_cpus; i++) {
		if (function->cpus[i].cpu == last->cpu)
			funcprof_combine(last->value, function->cpus[i].value);
		else
			*++last = function->cpus[i];
	}
	function->nr_cpus = last + 1 - function->cpus;
}

void funcprof_tidy(struct function *function)
{
	funcprof_tidy_buckets(function, false);
	if (function->nr_cpus > 1)
		tidy_cpus(function);
}

static u64 percentile(const struct function *function, int percent)
{
	const struct bucket *bucket = function->buckets;
	double calls = 0, seen;
	u64 ns;

	for (size_t i = 0; i < function->nr_buckets; i++)
		calls += bucket[i].count;
	for (seen = bucket->count; seen * 100 < calls * percent; seen += bucket->count)
		bucket++;
	ns = bucket->low_ns + (bucket->high_ns - bucket->low_ns) / 2;
	return min_u64(max_u64(ns, function->value[METRIC_MIN]),
		       function->value[METRIC_MAX] ?: U64_MAX);
}

void funcprof_set_percentiles(struct function *function)
{
	if (!function->nr_buckets)
		return;
	function->value[METRIC_P50] = percentile(function, 50);
	function->value[METRIC_P90] = percentile(function, 90);
	function->value[METRIC_P99] = percentile(function, 99);
}

u64 funcprof_sum(const struct profile *profile, enum metric metric)
{
	u64 sum = 0;

	for (size_t i = 0; i < profile->nr_functions; i++)
		sum = add_sat(sum, profile->functions[i]->value[metric]);
	return sum;
}

double funcprof_cost_ns(const struct profile *profile)
{
	u64 picoseconds;

	if (!funcprof_scan_decimal(funcprof_get(&profile->status, "cost_ns") ?: "", 1000,
				   &picoseconds))
		return 0;
	return picoseconds / 1000.0;
}

u64 funcprof_overhead_ns(const struct profile *profile)
{
	if (funcprof_get(&profile->status, "overhead_ns"))
		return funcprof_get_u64(&profile->status, "overhead_ns");
	return round_sat(funcprof_cost_ns(profile) * funcprof_sum(profile, METRIC_HITS));
}

/* Where the profile does not say how busy the machine was, the work is the profiled code alone. */
double funcprof_work_ns(const struct profile *profile)
{
	u64 cost = funcprof_overhead_ns(profile), self = funcprof_sum(profile, METRIC_SELF);

	if (funcprof_get(&profile->status, "busy_ns"))
		return sub_sat(funcprof_get_u64(&profile->status, "busy_ns"), cost);
	return funcprof_get_u64(&profile->status, "compensate") ? self : sub_sat(self, cost);
}

double funcprof_slowdown(const struct profile *profile)
{
	double cost = funcprof_overhead_ns(profile), work = funcprof_work_ns(profile);

	return cost > 0 && work > 0 ? (work + cost) / work : 0;
}

/* On a real CPU the hook can cost nearly twice what compensation takes out. */
bool funcprof_is_rough(const u64 *value)
{
	return value[METRIC_OVERHEAD] > value[METRIC_SUM] / 4;
}

bool funcprof_is_counter(const char *key)
{
	return !strncmp(key, "lost_", strlen("lost_")) ||
	       funcprof_lists("clamped duration_ns steal_ns guest_ns busy_ns overhead_ns", key) ||
	       funcprof_lists("filtered open unwatched", key);
}
