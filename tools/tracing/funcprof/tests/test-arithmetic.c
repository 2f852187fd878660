// SPDX-License-Identifier: GPL-2.0
/* Percentiles, merge, diff and trees, against answers that can be worked out on paper. */
#include "profile/diff.h"
#include "profile/stats.h"
#include "profile/tree.h"
#include "tests/model.h"

#define FUNCTIONS "function module offset hits total_ns min_ns avg_ns max_ns stddev_ns sum_ns\n"

TEST(a_percentile_is_the_middle_of_the_bucket_that_reaches_it)
{
	struct function f = { .value = { [METRIC_MIN] = 100, [METRIC_MAX] = 1010 } };

	funcprof_add_bucket(&f, (struct bucket){ 1000, 1100, 2 });
	funcprof_add_bucket(&f, (struct bucket){ 100, 110, 50 });
	funcprof_add_bucket(&f, (struct bucket){ 200, 220, 48 });
	funcprof_tidy(&f);
	funcprof_set_percentiles(&f);
	assert_int_equal(f.value[METRIC_P50], 105);
	assert_int_equal(f.value[METRIC_P90], 210);
	/* The middle of the last bucket is above the longest call. */
	assert_int_equal(f.value[METRIC_P99], 1010);
	free(f.buckets);
}

static void add_overlapping_buckets(struct function *f)
{
	funcprof_add_bucket(f, (struct bucket){ 64, 80, 10 });
	funcprof_add_bucket(f, (struct bucket){ 72, 88, 20 });
}

TEST(overlapping_buckets_are_shared_out_or_widened)
{
	static const struct bucket shared[] = { { 64, 72, 5 }, { 72, 80, 15 }, { 80, 88, 10 } };
	static const struct bucket wide = { 64, 88, 30 };
	struct function a = {}, b = {};

	add_overlapping_buckets(&a);
	funcprof_tidy_buckets(&a, false);
	assert_int_equal(a.nr_buckets, ARRAY_SIZE(shared));
	assert_memory_equal(a.buckets, shared, sizeof(shared));

	add_overlapping_buckets(&b);
	funcprof_tidy_buckets(&b, true);
	assert_int_equal(b.nr_buckets, 1);
	assert_memory_equal(b.buckets, &wide, sizeof(wide));
	free(a.buckets);
	free(b.buckets);
}

/* Calls of 100, 200 and 300 ns, and of 1,000 and 1,400. All five deviate by sqrt(325,000). */
TEST(merge_pools_the_calls)
{
	struct profile *sum = merged(load_text(FUNCTIONS "f vmlinux 1 3 600 100 200 300 100 600\n"),
				     load_text(FUNCTIONS
					       "f vmlinux 1 2 2400 1000 1200 1400 283 2400\n"));
	const u64 *value = row_named(sum, "f")->value;

	assert_int_equal(value[METRIC_HITS], 5);
	assert_int_equal(value[METRIC_TOTAL], 3000);
	assert_int_equal(value[METRIC_MIN], 100);
	assert_int_equal(value[METRIC_AVG], 600);
	assert_int_equal(value[METRIC_MAX], 1400);
	assert_int_equal(value[METRIC_STDDEV], 570);
	funcprof_profile_free(sum);
}

TEST(a_sum_stops_at_the_end_of_the_range)
{
	const char *text =
		"function module offset hits total_ns\nf vmlinux 1 1 18446744073709551000\n";
	struct profile *sum = merged(load_text(text), load_text(text));

	assert_true(row_named(sum, "f")->value[METRIC_TOTAL] == U64_MAX);
	funcprof_profile_free(sum);
}

/*
 * The standard error of both totals is sqrt(100 * 30^2 + 100 * 40^2) = 500. The two share the
 * chance of 0.05, and Student's limit for 0.025 at 198 degrees of freedom is 2.259.
 */
TEST(diff_calls_a_change_real_only_beyond_its_noise)
{
	struct profile *a = load_text(FUNCTIONS
				      "beyond vmlinux 1 100 100000 1 1000 9999 30 100000\n"
				      "within vmlinux 2 100 100000 1 1000 9999 30 100000\n"
				      "gone vmlinux 3 1 50 50 50 50 0 50\n");
	struct profile *b = load_text(FUNCTIONS "beyond vmlinux 1 100 98860 1 988 9999 40 98860\n"
						"within vmlinux 2 100 101120 1 1011 9999 40 101120\n"
						"new vmlinux 4 1 70 70 70 70 0 70\n");
	static const enum verdict verdicts[] = {
		VERDICT_DOWN, VERDICT_NOISE, VERDICT_NEW, VERDICT_GONE
	};
	static const u64 sizes[] = { 1140, 1120, 70, 50 };
	struct comparison comparison = compare_totals(a, b);
	const struct change *changes = comparison.changes;

	assert_int_equal(comparison.count, ARRAY_SIZE(verdicts));
	for (size_t i = 0; i < ARRAY_SIZE(verdicts); i++) {
		assert_int_equal(changes[i].verdict, verdicts[i]);
		assert_int_equal(changes[i].size, sizes[i]);
	}
	assert_float_equal(changes->noise, 2.259 * 500, 2);
	funcprof_comparison_free(&comparison);
}

/* a calls b from two sites, and b calls itself; c calls b too. */
static const char paths[] = FUNCTIONS "a vmlinux 1 1 1000 1 1 1 0 1000\n"
	"b vmlinux 2 7 900 1 1 1 0 1100\nc vmlinux 3 1 400 1 1 1 0 400\n"
	"id parent function module offset caller caller_module caller_offset site hits total_ns\n"
	"1 0 a vmlinux 1 - - 0 0 1 1000\n"
	"2 1 b vmlinux 2 a vmlinux 1 8 2 500\n"
	"3 1 b vmlinux 2 a vmlinux 1 16 1 100\n"
	"4 2 b vmlinux 2 b vmlinux 2 4 3 200\n"
	"5 0 c vmlinux 3 - - 0 0 1 400\n"
	"6 5 b vmlinux 2 c vmlinux 3 8 1 300\n";

/* @expected has depth:name=hits/total_ns for each node. */
static void assert_tree(struct tree_query query, const char *expected)
{
	struct profile *profile = load_text(paths);
	struct strings nodes = {};
	struct tree tree = {};
	char *text;

	query.sort = METRIC_TOTAL;
	assert_false(funcprof_tree(&tree, profile, &query));
	for (const struct tree_node *node = tree.nodes; node < tree.nodes + tree.count; node++)
		funcprof_strings_addf(&nodes, "%u:%s=%llu/%llu", node->depth, node->function->name,
				      node->hits, node->total_ns);
	text = funcprof_strings_join(&nodes, " ");
	assert_string_equal(text, expected);
	free(text);
	free(tree.nodes);
	funcprof_strings_free(&nodes);
	funcprof_profile_free(profile);
}

TEST(a_tree_of_callees_joins_call_sites)
{
	assert_tree((struct tree_query){ .max_depth = 9 },
		    "0:a=1/1000 1:b=3/600 2:b=3/200 0:c=1/400 1:b=1/300");
}

TEST(a_tree_is_cut_by_depth_and_by_share)
{
	assert_tree((struct tree_query){}, "0:a=1/1000 0:c=1/400");
	assert_tree((struct tree_query){ .max_depth = 9, .min_percent = 25 },
		    "0:a=1/1000 1:b=3/600 0:c=1/400");
}

TEST(a_tree_of_callers_counts_a_recursions_time_once)
{
	struct tree_query query = { .direction = TREE_CALLERS, .pattern = "b", .max_depth = 1 };

	assert_tree(query, "0:b=7/900 1:a=3/600 1:c=1/300 1:b=3/0");
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(a_percentile_is_the_middle_of_the_bucket_that_reaches_it),
		cmocka_unit_test(overlapping_buckets_are_shared_out_or_widened),
		cmocka_unit_test(merge_pools_the_calls),
		cmocka_unit_test(a_sum_stops_at_the_end_of_the_range),
		cmocka_unit_test(diff_calls_a_change_real_only_beyond_its_noise),
		cmocka_unit_test(a_tree_of_callees_joins_call_sites),
		cmocka_unit_test(a_tree_is_cut_by_depth_and_by_share),
		cmocka_unit_test(a_tree_of_callers_counts_a_recursions_time_once),
	};

	funcprof_mute(true);
	return cmocka_run_group_tests(tests, NULL, NULL);
}
