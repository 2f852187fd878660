// SPDX-License-Identifier: GPL-2.0
/* diff as a gate, on made-up runs of 1,000 functions whose noise is known. */
#include <math.h>

#include "base/student.h"
#include "profile/diff.h"
#include "tests/test.h"

#define FUNCTIONS 1000
#define TRIALS 20
#define HOT "f3"

/* Standard deviations between runs, as shares of a time. */
#define PACE 0.05
#define OWN 0.03
/* One time in this many is stalled, and up to doubled. */
#define STALLS 200

static double normal(void)
{
	return sqrt(-2 * log(1 - drand48())) * cos(2 * M_PI * drand48());
}

/* Function N has 1/N of the time of the first, in calls of 1 us. HOT's take @slowed times that. */
static struct profile *make_run(double slowed)
{
	struct profile *run = funcprof_profile_new("run");
	double pace = exp(PACE * normal());

	run->metrics = BIT(METRIC_HITS) | BIT(METRIC_TOTAL) | BIT(METRIC_SELF) | BIT(METRIC_AVG) |
		       BIT(METRIC_STDDEV);
	for (int i = 1; i <= FUNCTIONS; i++) {
		char *name __free(free) = funcprof_asprintf("f%d", i);
		struct function *row = funcprof_intern(run, name, "vmlinux", i);
		double ns = 1000 * pace * exp(OWN * normal()) * (strcmp(name, HOT) ? 1 : slowed);
		u64 hits = 100000 / i;
		double stall = lrand48() % STALLS ? 0 : drand48() * ns * hits;

		funcprof_add_row(run, row);
		row->value[METRIC_HITS] = hits;
		row->value[METRIC_TOTAL] = round_sat(ns * hits + stall);
		row->value[METRIC_SELF] = row->value[METRIC_TOTAL];
		row->value[METRIC_AVG] = row->value[METRIC_TOTAL] / hits;
		row->value[METRIC_STDDEV] = round_sat(hypot(ns / 10, stall / sqrt(hits)));
	}
	return run;
}

struct outcome {
	int failed, named;	/* trials in which any function rose by over 10%, and HOT did */
	int covered;		/* those in which every interval held its true change */
};

static struct outcome try_gate(size_t runs, double slowed)
{
	struct outcome outcome = {};

	for (int seed = 1; seed <= TRIALS; seed++) {
		struct comparison comparison = {
			.metric = METRIC_AVG, .filter = &(struct filter){}
		};
		bool failed = false, covered = true;

		srand48(seed);
		for (size_t i = 0; i < runs; i++) {
			funcprof_runs_add(&comparison.sides[BEFORE], make_run(1));
			funcprof_runs_add(&comparison.sides[AFTER], make_run(slowed));
		}
		funcprof_compare(&comparison);
		assert_int_equal(comparison.tested, FUNCTIONS);
		for (const struct change *at = comparison.changes;
		     at < comparison.changes + comparison.count; at++) {
			bool hot = !strcmp(at->after->name, HOT);
			bool rose = at->verdict == VERDICT_UP &&
				    at->size * 10 > at->before->value[METRIC_AVG];
			double change = (double)at->after->value[METRIC_AVG] -
					(double)at->before->value[METRIC_AVG];

			failed |= rose;
			outcome.named += rose && hot;
			covered &= fabs(change - (hot ? 1000 * (slowed - 1) : 0)) <= at->noise;
		}
		outcome.failed += failed;
		outcome.covered += covered;
		funcprof_comparison_free(&comparison);
	}
	return outcome;
}

TEST(students_limits_are_those_of_the_tables)
{
	static const double table[][3] = {
		{ 0.05, 1, 12.706 }, { 0.05, 2, 4.303 }, { 0.05, 4, 2.776 }, { 0.01, 5, 4.032 },
		{ 0.001, 8, 5.041 }, { 0.001, 120, 3.373 }, { 0.05, INFINITY, 1.960 },
	};

	for (size_t i = 0; i < ARRAY_SIZE(table); i++)
		assert_float_equal(funcprof_student_limit(table[i][0], table[i][1]), table[i][2],
				   0.001);
}

TEST(five_runs_a_side_of_the_same_work_pass)
{
	struct outcome outcome = try_gate(5, 1);

	assert_in_range(outcome.failed, 0, 1);
	assert_in_range(outcome.covered, TRIALS - 1, TRIALS);
}

TEST(five_runs_a_side_find_a_hot_function_that_is_30_percent_slower)
{
	assert_in_range(try_gate(5, 1.3).named, TRIALS - 2, TRIALS);
}

TEST(one_run_a_side_of_the_same_work_passes)
{
	assert_in_range(try_gate(1, 1).failed, 0, 1);
}

TEST(one_run_a_side_finds_a_hot_function_that_is_twice_as_slow)
{
	assert_in_range(try_gate(1, 2).named, TRIALS - 2, TRIALS);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(students_limits_are_those_of_the_tables),
		cmocka_unit_test(five_runs_a_side_of_the_same_work_pass),
		cmocka_unit_test(five_runs_a_side_find_a_hot_function_that_is_30_percent_slower),
		cmocka_unit_test(one_run_a_side_of_the_same_work_passes),
		cmocka_unit_test(one_run_a_side_finds_a_hot_function_that_is_twice_as_slow),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
