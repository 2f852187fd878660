// SPDX-License-Identifier: GPL-2.0
/*
 * What holds for any profile, on seeded random ones. A run is a list of durations for each of
 * a few names, and its profile has them as functions, as a chain of calls and in each collector.
 */
#include <math.h>

#include "profile/diff.h"
#include "profile/groups.h"
#include "profile/tree.h"
#include "tests/model.h"

#define SEEDS 40
#define RUNS 4
#define NAMES 5
#define MOST_CALLS 30

struct calls {
	u64 ns[RUNS * MOST_CALLS];	/* rising */
	size_t count;
	u64 total;
};

struct run {
	struct calls of[NAMES];
};

static int compare_ns(const void *a, const void *b)
{
	return cmp_u64(*(const u64 *)a, *(const u64 *)b);
}

static void add_call(struct calls *calls, u64 ns)
{
	calls->ns[calls->count++] = ns;
	calls->total += ns;
	qsort(calls->ns, calls->count, sizeof(ns), compare_ns);
}

/* Fills in RUNS runs, and after them one with all their calls. Some lack some names. */
static void make_runs(struct run runs[RUNS + 1], unsigned int seed)
{
	memset(runs, 0, (RUNS + 1) * sizeof(*runs));
	for (int run = 0; run < RUNS; run++) {
		for (int name = 0; name < NAMES; name++) {
			int count = name && rand_r(&seed) % 3 == 0 ? 0 :
				    1 + rand_r(&seed) % MOST_CALLS;

			while (count--) {
				u64 ns = 64 + rand_r(&seed) % (100 << 3 * name);

				add_call(&runs[run].of[name], ns);
				add_call(&runs[RUNS].of[name], ns);
			}
		}
	}
}

static u64 percentile(const struct calls *calls, size_t percent)
{
	return calls->ns[(calls->count * percent + 99) / 100 - 1];
}

static u64 deviation(const struct calls *calls)
{
	double mean = (double)calls->total / calls->count, squares = 0;

	for (size_t i = 0; i < calls->count; i++)
		squares += (calls->ns[i] - mean) * (calls->ns[i] - mean);
	return calls->count > 1 ? round_sat(sqrt(squares / (calls->count - 1))) : 0;
}

#define FIGURES "total_ns min_ns avg_ns max_ns p50_ns p90_ns p99_ns"

static void put_figures(FILE *out, const struct calls *calls)
{
	fprintf(out, " %zu %llu %llu %llu %llu %llu %llu %llu", calls->count, calls->total,
		calls->ns[0], calls->total / calls->count, calls->ns[calls->count - 1],
		percentile(calls, 50), percentile(calls, 90), percentile(calls, 99));
}

/* As the kernel's: eight buckets to a doubling. */
static void put_bars(FILE *out, const char *owner, const struct calls *calls)
{
	for (size_t i = 0, first; i < calls->count;) {
		int shift = 60 - __builtin_clzll(calls->ns[i]);
		u64 step = calls->ns[i] >> shift;

		for (first = i; i < calls->count && calls->ns[i] >> shift == step;)
			i++;
		fprintf(out, "%s %llu %llu %zu\n", owner, step << shift, (step + 1) << shift,
			i - first);
	}
}

enum part { FUNCTIONS, HISTOGRAMS, PATHS, WAITS, WAIT_BARS, WORST, STACKS, SLOW, PARTS };

static void put_rows(FILE *out, enum part part, int name, int number, const struct calls *calls)
{
	u64 longest = calls->ns[calls->count - 1];
	char owner[32];

	snprintf(owner, sizeof(owner), part <= HISTOGRAMS ? "f%d vmlinux 0" : "%d",
		 part <= HISTOGRAMS ? name : number);
	if (part == HISTOGRAMS || part == WAIT_BARS)
		put_bars(out, owner, calls);
	if (part == FUNCTIONS || part == WAITS) {
		fputs(owner, out);
		put_figures(out, calls);
	}
	if (part == FUNCTIONS)
		fprintf(out, " %llu %llu\n", deviation(calls), calls->total);
	if (part == WAITS)
		fprintf(out, " mutex f%d\n", name);
	if (part == PATHS)
		fprintf(out, "%d %d f%d vmlinux 0 %zu %llu\n", number, !!name, name, calls->count,
			calls->total);
	if (part == WORST)
		fprintf(out, "%d %llu %zu %llu f%d+0x1 task%llu\n", number, longest, calls->count,
			calls->total, name, longest);
	if (part == STACKS)
		fprintf(out, "%d 0 frame%llu\n", number, longest);
	for (size_t i = 0; part == SLOW && i < calls->count; i++)
		fprintf(out, "%llu f%d\n", calls->ns[i], name);
}

static struct profile *profile_of(const struct run *run)
{
	static const char *const headers[PARTS] = {
		"functions <==\nfunction module offset hits " FIGURES " stddev_ns sum_ns",
		"histograms <==\nfunction module offset low_ns high_ns count",
		"paths <==\nid parent function module offset hits total_ns",
		"lock_waits <==\nid count " FIGURES " type caller",
		"lock_histograms <==\nid low_ns high_ns count",
		"irqsoff_worst <==\nrank max_ns count total_ns start task",
		"irqsoff_stacks <==\nrank depth frame",
		"slow_calls <==\nduration_ns function",
	};
	struct profile *profile;
	char *text = NULL;
	FILE *out = funcprof_open_text(&text, NULL);

	fputs("funcprof profile 1\n", out);
	for (enum part part = 0; part < PARTS; part++) {
		fprintf(out, "==> %s\n", headers[part]);
		for (int name = 0, number = 0; name < NAMES; name++)
			if (run->of[name].count)
				put_rows(out, part, name, ++number, &run->of[name]);
	}
	fputs("==> end <==\n", out);
	fclose(out);
	profile = load_text(text);
	free(text);
	return profile;
}

/* @order counts through the permutations of the runs. */
static struct profile *merge_runs(const struct run *runs, int order)
{
	int left[RUNS] = { 0, 1, 2, 3 };
	struct profile *sum = NULL;

	for (int count = RUNS; count; order /= count--) {
		struct profile *next = profile_of(&runs[left[order % count]]);

		left[order % count] = left[count - 1];
		sum = sum ? merged(sum, next) : next;
	}
	return sum;
}

static struct profile *rows_of(const struct profile *profile, const char *section, const char *key)
{
	struct strings keys = {};
	struct profile *rows;

	funcprof_strings_add(&keys, key);
	rows = funcprof_table_as_profile(profile, funcprof_section(profile, section), &keys);
	funcprof_strings_free(&keys);
	return rows;
}

static void assert_figures(const struct profile *profile, const struct run *all)
{
	for (int name = 0; name < NAMES; name++) {
		const struct calls *calls = &all->of[name];
		const u64 *value;

		if (!calls->count)
			continue;
		value = row_named(profile, (char []){ 'f', (char)('0' + name), 0 })->value;
		assert_int_equal(value[METRIC_HITS], calls->count);
		assert_int_equal(value[METRIC_TOTAL], calls->total);
		assert_int_equal(value[METRIC_MIN], calls->ns[0]);
		assert_int_equal(value[METRIC_AVG], calls->total / calls->count);
		assert_int_equal(value[METRIC_MAX], calls->ns[calls->count - 1]);
		if (!funcprof_has(profile, METRIC_P90))
			continue;
		assert_in_range(value[METRIC_P50], percentile(calls, 50) * 0.93,
				percentile(calls, 50) * 1.07);
		assert_in_range(value[METRIC_P90], percentile(calls, 90) * 0.93,
				percentile(calls, 90) * 1.07);
		if (funcprof_has(profile, METRIC_SUM))
			assert_in_range(value[METRIC_STDDEV], sub_sat(deviation(calls), 2),
					deviation(calls) + 2);
	}
}

TEST(a_sum_is_the_profile_of_all_the_calls)
{
	struct run runs[RUNS + 1];

	for (unsigned int seed = 1; seed <= SEEDS; seed++) {
		struct profile *sum, *waits, *slow;

		make_runs(runs, seed);
		sum = merge_runs(runs, seed);
		waits = rows_of(sum, "lock_waits", "caller");
		slow = rows_of(sum, "slow_calls", "function");
		assert_true(funcprof_has(sum, METRIC_P90) && funcprof_has(waits, METRIC_P90));
		assert_figures(sum, &runs[RUNS]);
		assert_figures(waits, &runs[RUNS]);
		assert_figures(slow, &runs[RUNS]);
		funcprof_profile_free(sum);
		funcprof_profile_free(waits);
		funcprof_profile_free(slow);
	}
}

static void assert_same_trees(const struct profile *a, const struct profile *b)
{
	const struct tree_query query = { .sort = METRIC_TOTAL, .max_depth = 9 };
	struct tree x = {}, y = {};

	assert_false(funcprof_tree(&x, a, &query) || funcprof_tree(&y, b, &query));
	assert_int_equal(x.count, a->nr_functions);
	assert_int_equal(x.count, y.count);
	for (size_t i = 0; i < x.count && i < y.count; i++) {
		assert_string_equal(x.nodes[i].function->name, y.nodes[i].function->name);
		assert_int_equal(x.nodes[i].hits, y.nodes[i].hits);
		assert_int_equal(x.nodes[i].total_ns, y.nodes[i].total_ns);
	}
	free(x.nodes);
	free(y.nodes);
}

/* A deviation is rounded at each step of a sum, so it may be off by @slack. */
static void assert_same(const struct profile *a, const struct profile *b, u64 slack)
{
	assert_int_equal(a->metrics, b->metrics);
	assert_int_equal(a->nr_functions, b->nr_functions);
	for (size_t i = 0; i < a->nr_functions; i++) {
		const struct function *x = a->functions[i], *y = row_named(b, x->name);

		for (enum metric metric = 0; metric < NR_METRICS; metric++)
			assert_in_range(x->value[metric],
					sub_sat(y->value[metric],
						metric == METRIC_STDDEV ? slack : 0),
					y->value[metric] + (metric == METRIC_STDDEV ? slack : 0));
		assert_int_equal(x->nr_buckets, y->nr_buckets);
		assert_memory_equal(x->buckets, y->buckets, x->nr_buckets * sizeof(*x->buckets));
	}
	assert_same_trees(a, b);
	assert_int_equal(a->nr_sections, PARTS - WAITS);
	assert_int_equal(b->nr_sections, PARTS - WAITS);
	for (size_t i = 0; i < a->nr_sections; i++)
		assert_string_equal(a->sections[i]->text,
				    funcprof_section(b, a->sections[i]->name)->text);
}

TEST(merging_in_any_order_gives_one_result)
{
	struct run runs[RUNS + 1];

	for (unsigned int seed = 1; seed <= SEEDS / 8; seed++) {
		struct profile *first;

		make_runs(runs, seed);
		first = merge_runs(runs, 0);
		for (int order = 1; order < 4 * 3 * 2; order++) {
			struct profile *other = merge_runs(runs, order);

			assert_same(first, other, 2);
			funcprof_profile_free(other);
		}
		funcprof_profile_free(first);
	}
}

TEST(a_saved_profile_loads_back_equal)
{
	struct run runs[RUNS + 1];

	for (unsigned int seed = 1; seed <= SEEDS; seed++) {
		struct profile *profile, *copy;
		char *saved = NULL;
		size_t size;
		FILE *out = funcprof_open_text(&saved, &size);

		make_runs(runs, seed);
		profile = seed % 2 ? merge_runs(runs, seed) : profile_of(runs);
		funcprof_write(profile, out);
		fclose(out);
		copy = funcprof_load_memory("copy", saved, size);
		assert_non_null(copy);
		assert_same(profile, copy, 0);
		funcprof_profile_free(profile);
		funcprof_profile_free(copy);
		free(saved);
	}
}

TEST(a_diff_turned_round_has_the_opposite_verdicts)
{
	static const enum verdict opposite[NR_VERDICTS] = {
		[VERDICT_SAME] = VERDICT_SAME, [VERDICT_NOISE] = VERDICT_NOISE,
		[VERDICT_UP] = VERDICT_DOWN, [VERDICT_DOWN] = VERDICT_UP,
		[VERDICT_NEW] = VERDICT_GONE, [VERDICT_GONE] = VERDICT_NEW,
	};
	struct run runs[RUNS + 1];

	for (unsigned int seed = 1; seed <= SEEDS; seed++) {
		struct comparison forth, back;

		make_runs(runs, seed);
		forth = compare_totals(profile_of(&runs[0]), profile_of(&runs[1]));
		back = compare_totals(profile_of(&runs[1]), profile_of(&runs[0]));
		assert_true(forth.count && forth.count == back.count);
		for (size_t i = 0; i < forth.count; i++) {
			assert_int_equal(forth.changes[i].size, back.changes[i].size);
			assert_int_equal(forth.changes[i].verdict,
					 opposite[back.changes[i].verdict]);
		}
		funcprof_comparison_free(&forth);
		funcprof_comparison_free(&back);
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(a_sum_is_the_profile_of_all_the_calls),
		cmocka_unit_test(merging_in_any_order_gives_one_result),
		cmocka_unit_test(a_saved_profile_loads_back_equal),
		cmocka_unit_test(a_diff_turned_round_has_the_opposite_verdicts),
	};

	funcprof_mute(true);
	return cmocka_run_group_tests(tests, NULL, NULL);
}
