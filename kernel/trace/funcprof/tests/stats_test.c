// SPDX-License-Identifier: GPL-2.0
/*
 * The statistics, against a plain sorted array of the same values.
 */
#include <kunit/test.h>
#include <linux/sizes.h>
#include <linux/sort.h>

#include "lib/arena.h"
#include "lib/pool.h"
#include "lib/stats.h"
#include "random.h"

#define VALUES	1000
#define GHZ	1000000

struct fixture {
	struct funcprof_pool	pool;
	struct funcprof_cursor	cursor;
	struct funcprof_arena	arena;
	struct funcprof_stats	stats[2];
	struct funcprof_summary	summary;
	u64			values[VALUES];
};

static int fixture_init(struct kunit *test)
{
	struct fixture *f = kunit_kzalloc(test, sizeof(*f), GFP_KERNEL);

	KUNIT_ASSERT_NOT_NULL(test, f);
	test->priv = f;
	f->cursor.pool = &f->pool;
	funcprof_stats_init(&f->stats[0]);
	funcprof_stats_init(&f->stats[1]);
	return funcprof_pool_init(&f->pool, 0, SZ_64K, SZ_64K);
}

static void fixture_exit(struct kunit *test)
{
	struct fixture *f = test->priv;

	if (!f)
		return;
	funcprof_pool_destroy(&f->pool);
	funcprof_arena_free(&f->arena);
}

static int compare(const void *a, const void *b)
{
	return (*(const u64 *)a > *(const u64 *)b) - (*(const u64 *)a < *(const u64 *)b);
}

static void summarize(struct kunit *test, struct fixture *f)
{
	KUNIT_ASSERT_EQ(test, funcprof_summary_add(&f->summary, &f->stats[0], &f->arena), 0);
	KUNIT_ASSERT_EQ(test, funcprof_summary_add(&f->summary, &f->stats[1], &f->arena), 0);
}

/* Random values of up to @bits above @base, as if on two CPUs. */
static struct fixture *fill(struct kunit *test, u64 base, unsigned int bits)
{
	struct rnd_state state = seeded(bits);
	struct fixture *f = test->priv;
	int i;

	for (i = 0; i < VALUES; i++) {
		u64 value = base + random_bits(&state, bits);

		f->values[i] = value;
		KUNIT_ASSERT_TRUE(test, funcprof_stats_add(&f->stats[i & 1], &f->cursor, value));
	}
	sort(f->values, VALUES, sizeof(u64), compare, NULL);
	summarize(test, f);
	return f;
}

static void buckets_tile_all_values(struct kunit *test)
{
	unsigned int bucket;

	for (bucket = 0; bucket < FUNCPROF_BUCKETS; bucket++) {
		u64 low = funcprof_bucket_low(bucket), last = funcprof_bucket_low(bucket + 1) - 1;

		KUNIT_ASSERT_EQ(test, funcprof_bucket(low), bucket);
		KUNIT_ASSERT_EQ(test, funcprof_bucket(last), bucket);
		KUNIT_ASSERT_LE(test, last - low, low / 8);
	}
	KUNIT_EXPECT_EQ(test, funcprof_bucket(FUNCPROF_SHORT), FUNCPROF_SHORT_BUCKETS);
	KUNIT_EXPECT_EQ(test, funcprof_bucket(U64_MAX), FUNCPROF_BUCKETS - 1);
}

static void sums_and_extremes_are_exact(struct kunit *test)
{
	struct fixture *f = fill(test, 0, 40);
	u64 sum = 0;
	int i;

	for (i = 0; i < VALUES; i++)
		sum += f->values[i];
	KUNIT_EXPECT_EQ(test, f->summary.moments.count, VALUES);
	KUNIT_EXPECT_EQ(test, f->summary.moments.sum, sum);
	KUNIT_EXPECT_EQ(test, f->summary.min, f->values[0]);
	KUNIT_EXPECT_EQ(test, f->summary.max, f->values[VALUES - 1]);
}

/* Small differences between values of hours, whose squares are far beyond 64 bits. */
static void variance_is_exact(struct kunit *test)
{
	const u64 base = 10000000000000ULL;
	struct fixture *f = fill(test, base, 20);
	struct funcprof_u128 got = funcprof_variance_ns(&f->summary.moments, GHZ);
	u64 sum = 0, squares = 0;
	int i;

	for (i = 0; i < VALUES; i++) {
		sum += f->values[i] - base;
		squares += (f->values[i] - base) * (f->values[i] - base);
	}
	KUNIT_EXPECT_EQ(test, got.high, 0);
	KUNIT_EXPECT_EQ(test, got.low, div_u64(squares - div_u64(sum * sum, VALUES), VALUES - 1));
}

static void percentiles_are_near(struct kunit *test)
{
	struct fixture *f = fill(test, 0, 42);
	unsigned int percent;

	for (percent = 1; percent <= 100; percent++) {
		u64 got = funcprof_summary_percentile(&f->summary, percent);
		u64 wanted = f->values[percent * VALUES / 100 - 1];

		KUNIT_ASSERT_LE(test, abs_diff(got, wanted), wanted / 16);
		KUNIT_ASSERT_GE(test, got, f->summary.min);
		KUNIT_ASSERT_LE(test, got, f->summary.max);
	}
}

/* At 3 GHz, where several buckets share a nanosecond. */
static void bars_hold_every_value(struct kunit *test)
{
	struct fixture *f = fill(test, 0, 30);
	struct funcprof_bar bar = {};
	u64 seen = 0, high = 0;

	while (funcprof_summary_next_bar(&f->summary, 3 * GHZ, &bar)) {
		KUNIT_ASSERT_GE(test, bar.low_ns, high);
		KUNIT_ASSERT_GT(test, bar.high_ns, bar.low_ns);
		KUNIT_ASSERT_LE(test, seen + bar.count, VALUES);
		KUNIT_ASSERT_GE(test, div_u64(f->values[seen], 3), bar.low_ns);
		seen += bar.count;
		KUNIT_ASSERT_LE(test, div_u64(f->values[seen - 1], 3), bar.high_ns);
		high = bar.high_ns;
	}
	KUNIT_EXPECT_EQ(test, seen, VALUES);
}

static void counts_never_saturate(struct kunit *test)
{
	struct fixture *f = test->priv;
	struct funcprof_stats *stats = &f->stats[0];

	/* Set each digit to its limit as it appears, rather than count to 2^48. */
	KUNIT_ASSERT_TRUE(test, funcprof_stats_add(stats, &f->cursor, 5));
	stats->counts[5] = U16_MAX;
	KUNIT_ASSERT_TRUE(test, funcprof_stats_add(stats, &f->cursor, 5));
	KUNIT_EXPECT_EQ(test, funcprof_stats_total(stats), 1ULL << 16);

	stats->counts[5] = U16_MAX;
	stats->chunks->counts[5] = U16_MAX;
	KUNIT_ASSERT_TRUE(test, funcprof_stats_add(stats, &f->cursor, 5));
	KUNIT_EXPECT_EQ(test, funcprof_stats_total(stats), 1ULL << 32);

	stats->counts[5] = U16_MAX;
	stats->chunks->counts[5] = U16_MAX;
	stats->chunks->next->counts[5] = U16_MAX;
	KUNIT_ASSERT_TRUE(test, funcprof_stats_add(stats, &f->cursor, 5));
	summarize(test, f);
	KUNIT_EXPECT_EQ(test, f->summary.moments.count, 1ULL << 48);
	KUNIT_EXPECT_EQ(test, funcprof_summary_bucket(&f->summary, 5), 1ULL << 48);
}

static void many_at_once_are_as_one_by_one(struct kunit *test)
{
	static const u64 values[] = { 5, 5, 5, 300, 1ULL << 40, 5 };
	struct funcprof_summary singly = {};
	struct fixture *f = test->priv;
	unsigned int i, n;

	for (i = 0; i < ARRAY_SIZE(values); i++) {
		KUNIT_ASSERT_TRUE(test, funcprof_stats_add_many(&f->stats[0], &f->cursor, values[i],
								S16_MAX));
		for (n = 0; n < S16_MAX; n++)
			funcprof_stats_add(&f->stats[1], &f->cursor, values[i]);
	}
	KUNIT_ASSERT_EQ(test, funcprof_summary_add(&f->summary, &f->stats[0], &f->arena), 0);
	KUNIT_ASSERT_EQ(test, funcprof_summary_add(&singly, &f->stats[1], &f->arena), 0);
	KUNIT_EXPECT_MEMEQ(test, &f->summary.moments, &singly.moments, sizeof(singly.moments));
	KUNIT_EXPECT_EQ(test, funcprof_summary_bucket(&f->summary, 5), 4 * S16_MAX);
	KUNIT_EXPECT_EQ(test, f->summary.min, 5);
	KUNIT_EXPECT_EQ(test, f->summary.max, 1ULL << 40);
}

static void scaling_keeps_the_distribution(struct kunit *test)
{
	struct fixture *f = fill(test, 0, 20);
	u64 median = funcprof_summary_percentile(&f->summary, 50), sum = f->summary.moments.sum;
	u64 variance = funcprof_variance_ns(&f->summary.moments, GHZ).low, counted = 0;
	struct funcprof_summary sample = f->summary;
	unsigned int bucket;

	KUNIT_ASSERT_EQ(test, funcprof_summary_add_scaled(&f->summary, &sample, 6 * VALUES + 1,
							  &f->arena), 0);
	for (bucket = 0; bucket < FUNCPROF_BUCKETS; bucket++)
		counted += funcprof_summary_bucket(&f->summary, bucket);
	KUNIT_EXPECT_EQ(test, counted, 7 * VALUES + 1);
	KUNIT_EXPECT_EQ(test, f->summary.moments.count, counted);
	KUNIT_EXPECT_EQ(test, f->summary.moments.sum, 7 * sum + div_u64(sum, VALUES));
	KUNIT_EXPECT_EQ(test, funcprof_summary_percentile(&f->summary, 50), median);
	KUNIT_EXPECT_LE(test,
			abs_diff(funcprof_variance_ns(&f->summary.moments, GHZ).low, variance),
			div_u64(variance, 500));
}

/* The other values are 100 more than a quarter of the first. */
static void a_slope_is_found_whatever_the_scale(struct kunit *test)
{
	struct funcprof_u128 products = {};
	struct funcprof_moments moments = {};
	u64 other_sum = 0, value;

	for (value = 4; value < BIT_ULL(50); value *= 16) {
		funcprof_moments_add(&moments, value, 7);
		other_sum += 7 * (100 + value / 4);
		funcprof_u128_add(&products, funcprof_u128_mul(7 * value, 100 + value / 4));
		if (value > 4) {
			u64 estimate = funcprof_regress(&moments, other_sum, products, 4000);

			KUNIT_EXPECT_LE(test, abs_diff(estimate, 1000ULL), 1);
		}
	}
	KUNIT_EXPECT_EQ(test, funcprof_regress(&moments, other_sum, (struct funcprof_u128){}, 4000),
			0);
}

static void no_memory_changes_nothing(struct kunit *test)
{
	struct fixture *f = test->priv;
	struct funcprof_stats *stats = &f->stats[0], before;

	while (funcprof_pool_alloc(&f->cursor, 64))
		;
	KUNIT_ASSERT_TRUE(test, funcprof_stats_add(stats, &f->cursor, 5));
	stats->counts[5] = U16_MAX;
	before = *stats;
	KUNIT_EXPECT_FALSE(test, funcprof_stats_add(stats, &f->cursor, 5));
	KUNIT_EXPECT_FALSE(test, funcprof_stats_add(stats, &f->cursor, 1 << 20));
	KUNIT_EXPECT_MEMEQ(test, stats, &before, sizeof(before));
}

static struct kunit_case cases[] = {
	KUNIT_CASE(buckets_tile_all_values),
	KUNIT_CASE(sums_and_extremes_are_exact),
	KUNIT_CASE(variance_is_exact),
	KUNIT_CASE(percentiles_are_near),
	KUNIT_CASE(bars_hold_every_value),
	KUNIT_CASE(counts_never_saturate),
	KUNIT_CASE(many_at_once_are_as_one_by_one),
	KUNIT_CASE(scaling_keeps_the_distribution),
	KUNIT_CASE(a_slope_is_found_whatever_the_scale),
	KUNIT_CASE(no_memory_changes_nothing),
	{}
};

static struct kunit_suite suite = {
	.name		= "funcprof_stats",
	.init		= fixture_init,
	.exit		= fixture_exit,
	.test_cases	= cases,
};

kunit_test_suite(suite);
