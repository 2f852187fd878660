// SPDX-License-Identifier: GPL-2.0
/*
 * How far chance may have moved each function between two sets of runs.
 *
 * The aim is that identical work shows no change at all, in any function, 19 times in 20. So
 * the functions share that one chance in 20, and each gets a wider margin the more there are.
 *
 * Much of what differs between runs is their *pace*: the whole machine is quicker or slower.
 * That is one chance event for all functions, and needs no correction for their number.
 */
#include <math.h>

#include "base/student.h"
#include "profile/diff.h"
#include "profile/stats.h"

#define CHANCE 0.05

/* A run's pace is that of its median function, of at least so many with so many calls. */
#define CROWD_FUNCTIONS 20
#define CROWD_CALLS 10
/* With one run a side, a change of pace up to this may be the machine's. */
#define MAX_UNEXPLAINED_PACE 0.5
/* With sets of runs, a wider margin than this many times the usual would hide real changes. */
#define MAX_DRIFT 1.5
/* The standard deviation of a normal distribution, over its median deviation. */
#define DEVIATION_PER_MEDIAN 1.4826

/* Past this many calls, stock's s^2 can be wrong by any factor: its divisor has 32 bits. */
#define STOCK_SAFE_CALLS 2072
/* So its deviation is then taken to be at most this many means. */
#define STOCK_MAX_DEVIATION 10

struct noise {
	struct comparison *comparison;
	enum metric metric;
	bool has_pace;
	double paces[NR_SIDES][MAX_RUNS];	/* each over the mean of its side's */
	double pace_margin;			/* as a share of a value */
	double scatter;				/* with one run a side: the same, of one function */
	double drift;				/* with sets of runs: see find_drift() */
	bool overflowed;			/* for the function in hand */
};

/* What one side says of a value. */
struct estimate {
	double runs, variance;			/* of one run's value */
};

static int compare_doubles(const void *a, const void *b)
{
	double left = *(const double *)a, right = *(const double *)b;

	return (left > right) - (left < right);
}

static double median(double *values, size_t count)
{
	qsort(values, count, sizeof(*values), compare_doubles);
	return (values[(count - 1) / 2] + values[count / 2]) / 2;
}

static struct estimate estimate_from(const double *values, size_t count)
{
	double mean = 0, squares = 0;

	for (size_t i = 0; i < count; i++)
		mean += values[i] / count;
	for (size_t i = 0; i < count; i++)
		squares += (values[i] - mean) * (values[i] - mean);
	return (struct estimate){ count, count > 1 ? squares / (count - 1) : 0 };
}

/* For the difference of two means, by Welch. A side of one run is taken to vary as the other. */
static double margin_between(struct estimate a, struct estimate b, double chance)
{
	double x = a.variance / a.runs, y = b.variance / b.runs;

	if (a.runs + b.runs < 3 || !a.runs || !b.runs)
		return INFINITY;
	if (a.runs == 1 || b.runs == 1)
		return funcprof_student_limit(chance, a.runs + b.runs - 2) *
		       sqrt(fmax(a.variance, b.variance) * (1 / a.runs + 1 / b.runs));
	if (!(x + y))
		return 0;
	return sqrt(x + y) * funcprof_student_limit(chance, (x + y) * (x + y) * 1.000000001 /
						    (x * x / (a.runs - 1) + y * y / (b.runs - 1)));
}

static bool is_in_crowd(const struct function *row, enum metric metric)
{
	return row && row->value[metric] && !row->value[METRIC_PARTIAL] &&
	       row->value[METRIC_HITS] >= CROWD_CALLS;
}

/* The logarithm of each function's value in @run over its mean before. Returns how many. */
static size_t log_ratios(const struct noise *noise, const struct profile *run, double *ratios)
{
	const struct profile *before = noise->comparison->sides[BEFORE].mean;
	size_t count = 0;

	for (size_t i = 0; i < before->nr_functions; i++) {
		const struct function *then = before->functions[i];
		const struct function *now = funcprof_find_row(run, then);

		if (is_in_crowd(then, noise->metric) && is_in_crowd(now, noise->metric))
			ratios[count++] = log((double)now->value[noise->metric] /
					      then->value[noise->metric]);
	}
	return count;
}

static void find_paces(struct noise *noise)
{
	double *ratios __free(free) = NULL;
	struct comparison *comparison = noise->comparison;
	double means[NR_SIDES] = {};
	struct estimate sides[NR_SIDES];
	size_t count = 0;

	ratios = funcprof_calloc(comparison->sides[BEFORE].mean->nr_functions, sizeof(*ratios));
	for (enum side side = BEFORE; side < NR_SIDES; side++) {
		const struct runs *runs = &comparison->sides[side];

		for (size_t i = 0; i < runs->count; i++) {
			count = log_ratios(noise, runs->items[i], ratios);
			if (count < CROWD_FUNCTIONS)
				return;
			noise->paces[side][i] = exp(median(ratios, count));
			means[side] += noise->paces[side][i] / runs->count;
		}
		for (size_t i = 0; i < runs->count; i++)
			noise->paces[side][i] /= means[side];
		sides[side] = estimate_from(noise->paces[side], runs->count);
	}
	noise->has_pace = true;
	comparison->shift = means[AFTER] / means[BEFORE] - 1;
	if (funcprof_has_sets(comparison)) {
		noise->pace_margin = margin_between(sides[BEFORE], sides[AFTER], CHANCE);
		return;
	}

	noise->pace_margin = fmin(fabs(log1p(comparison->shift)), log1p(MAX_UNEXPLAINED_PACE));
	for (size_t i = 0; i < count; i++)
		ratios[i] = fabs(ratios[i] - log1p(comparison->shift));
	noise->scatter = DEVIATION_PER_MEDIAN * median(ratios, count);
}

/* The variance of one run's value that its own calls show, if they are independent. */
static double variance_of_calls(struct noise *noise, const struct profile *profile,
				const u64 value[NR_METRICS])
{
	double calls = funcprof_completed(value), stddev = value[METRIC_STDDEV];
	double most = STOCK_MAX_DEVIATION * (double)value[METRIC_AVG];
	/* total_error_ns is two deviations. A part of the total is taken to have its share. */
	double sampling = value[METRIC_ERROR] / 2.0 * value[noise->metric] /
			  (value[METRIC_TOTAL] ?: 1);

	if (!(METRICS_OF_ALL_CALLS & BIT(noise->metric)))
		return 0;
	if (profile->stock && calls > STOCK_SAFE_CALLS && stddev > most) {
		noise->overflowed = true;
		stddev = most;
	}

	/* Only whole calls have a recorded variance. A part is taken to vary in proportion. */
	if (noise->metric == METRIC_AVG)
		stddev /= calls ?: 1;
	else if (value[METRIC_SUM])
		stddev *= (double)value[noise->metric] / value[METRIC_SUM];
	return stddev * stddev * calls + sampling * sampling;
}

/* From the runs of one side, at their own pace or at one @steady pace. */
static struct estimate spread_of_runs(const struct noise *noise, enum side side,
				      const struct function *mean, bool steady)
{
	const struct runs *runs = &noise->comparison->sides[side];
	double values[MAX_RUNS];
	size_t count = 0;

	for (size_t i = 0; i < runs->count; i++)
		if (funcprof_value_in(runs->items[i], mean, noise->metric, &values[count]))
			values[count++] /= steady ? noise->paces[side][i] : 1;
	return estimate_from(values, count);
}

static double margin_of_runs(const struct noise *noise, const struct change *change, bool steady,
			     double chance)
{
	return margin_between(spread_of_runs(noise, BEFORE, change->before, steady),
			      spread_of_runs(noise, AFTER, change->after, steady), chance);
}

/*
 * Runs that follow one another share the machine's state, so two sets can differ by more than
 * their own spread foretells. Half of all functions should be within their margin for an even
 * chance. Returns how much wider the margins must be for that.
 */
static double find_drift(const struct noise *noise)
{
	double *ratios __free(free) = NULL;
	const struct comparison *comparison = noise->comparison;
	size_t count = 0;

	ratios = funcprof_calloc(comparison->count, sizeof(*ratios));
	for (size_t i = 0; i < comparison->count; i++) {
		const struct change *change = &comparison->changes[i];
		double margin;

		if (!is_in_crowd(change->before, noise->metric) ||
		    !is_in_crowd(change->after, noise->metric))
			continue;
		margin = margin_of_runs(noise, change, false, 0.5);
		if (margin)
			ratios[count++] = change->size / margin;
	}
	return count < CROWD_FUNCTIONS ? 1 : fmin(fmax(median(ratios, count), 1), MAX_DRIFT);
}

static double noise_of_sets(const struct noise *noise, const struct change *change, double chance)
{
	double level = (change->before->value[noise->metric] / 2.0 +
			change->after->value[noise->metric] / 2.0);
	double plain = margin_of_runs(noise, change, false, chance);

	if (!noise->has_pace)
		return plain;
	/* A time that does not follow the pace, such as a sleep, is better judged without it. */
	return fmin(plain,
		    level * noise->pace_margin + margin_of_runs(noise, change, true, chance));
}

/* The noise that the calls show by themselves; or -1 if they cannot. */
static double noise_of_calls(struct noise *noise, const struct change *change, double chance)
{
	const struct runs *sides = noise->comparison->sides;
	const u64 *a = change->before->value, *b = change->after->value;
	u32 metrics = sides[BEFORE].mean->metrics & sides[AFTER].mean->metrics;
	double calls = min_u64(funcprof_completed(a), funcprof_completed(b));

	if (!(METRICS_OF_ALL_CALLS & BIT(noise->metric)) ||
	    !(metrics & BIT(METRIC_STDDEV) || a[METRIC_ERROR] || b[METRIC_ERROR]) ||
	    (funcprof_completed(a) < 2 && funcprof_completed(b) < 2))
		return -1;
	return funcprof_student_limit(chance, calls * sides[BEFORE].count - 1 +
					      calls * sides[AFTER].count - 1) *
	       sqrt(variance_of_calls(noise, sides[BEFORE].mean, a) / sides[BEFORE].count +
		    variance_of_calls(noise, sides[AFTER].mean, b) / sides[AFTER].count);
}

/* With one run a side, the other functions are all that shows how runs differ. */
static double noise_in_crowd(const struct noise *noise, const struct change *change, double chance,
			     double of_calls)
{
	double least = min_u64(change->before->value[noise->metric],
			       change->after->value[noise->metric]);
	double margin = funcprof_student_limit(chance, INFINITY) * noise->scatter;

	if (!is_in_crowd(change->before, METRIC_HITS) || !is_in_crowd(change->after, METRIC_HITS))
		return INFINITY;
	return least * expm1(noise->pace_margin + margin) + fmax(of_calls, 0);
}

static double noise_of(struct noise *noise, const struct change *change, double chance)
{
	double of_calls = noise_of_calls(noise, change, chance);

	/* A few runs can agree by luck, but hardly better than their calls let them. */
	if (funcprof_has_sets(noise->comparison))
		return fmax(noise->drift * noise_of_sets(noise, change, chance), of_calls);
	return noise->has_pace ? noise_in_crowd(noise, change, chance, of_calls) : of_calls;
}

/* How much a function matters, whichever way it has changed. */
static double weight_of(const struct comparison *comparison, const struct change *change)
{
	enum metric metric = METRICS_COUNTS & BIT(comparison->metric) ? METRIC_HITS :
			     funcprof_has(comparison->sides[BEFORE].mean, METRIC_SELF) &&
			     funcprof_has(comparison->sides[AFTER].mean, METRIC_SELF) ?
			     METRIC_SELF : METRIC_TOTAL;

	return 1.0 + change->before->value[metric] + change->after->value[metric];
}

void funcprof_find_noise(struct comparison *comparison)
{
	struct change *change, *end = comparison->changes + comparison->count;
	struct noise noise = { .comparison = comparison, .metric = comparison->metric };
	double weights = 0;

	if (!(METRICS_COUNTS & BIT(comparison->metric)))
		find_paces(&noise);
	noise.drift = noise.has_pace && funcprof_has_sets(comparison) ? find_drift(&noise) : 1;
	for (change = comparison->changes; change < end; change++) {
		if (change->verdict != VERDICT_NOISE)
			continue;
		comparison->tested++;
		weights += weight_of(comparison, change);
	}

	/* Half of the chance is shared out evenly, and half by weight. */
	for (change = comparison->changes; change < end; change++) {
		if (change->verdict != VERDICT_NOISE)
			continue;
		noise.overflowed = false;
		change->noise = noise_of(&noise, change, CHANCE / 2 / comparison->tested +
					 CHANCE / 2 * weight_of(comparison, change) / weights);
		comparison->overflowed += noise.overflowed;
	}
}
