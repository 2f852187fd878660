// SPDX-License-Identifier: GPL-2.0
/*
 * The rows of trace_stat, and durations as they are typed.
 */
#include <kunit/test.h>

#include "../../trace.h"
#include "core/files.h"
#include "core/format.h"
#include "random.h"

#define GHZ	1000000

static void expect_row(struct kunit *test, u64 hits, const struct funcprof_moments *times, u32 khz,
		       const char *wanted)
{
	char row[1 + FUNCPROF_STAT_ROOM];
	size_t length = funcprof_format_stat(row, "f", 1, hits, times, khz);

	KUNIT_EXPECT_EQ(test, row[length - 1], '\n');
	row[length - 1] = '\0';
	KUNIT_EXPECT_MEMEQ(test, row, "  f                             ", 32);
	KUNIT_EXPECT_STREQ(test, &row[32], wanted);
}

/* @count calls that take @a and @b ticks in turn. */
static void expect_calls(struct kunit *test, u64 count, u64 a, u64 b, u32 khz, const char *wanted)
{
	u64 half = count / 2;
	struct funcprof_moments times = {
		.count = count,
		.sum = (count - half) * a + half * b,
		.squares = funcprof_u128_mul((count - half) * a, a),
	};

	funcprof_u128_add(&times.squares, funcprof_u128_mul(half * b, b));
	expect_row(test, count, &times, khz, wanted);
}

static void large_counts_and_times_are_right(struct kunit *test)
{
	expect_calls(test, 1, 1234, 0, GHZ,
		     "           1    1.234 us        1.234 us        0.000 us    ");
	expect_calls(test, 2073, 3000, 3000, GHZ,
		     "        2073    6219.000 us     3.000 us        0.000 us    ");
	expect_calls(test, 1ULL << 29, 1000, 3000, GHZ,
		     "   536870912    1073741824 us     2.000 us        1.000 us    ");
	expect_calls(test, 1ULL << 32, 2000, 10000, 2 * GHZ,
		     "  4294967296    12884901888 us     3.000 us        4.000 us    ");
	expect_calls(test, 200, 0, 200000000, GHZ,
		     "         200    20000000 us     100000.0 us     10050251256 us ");
	/* Three hours and nothing: the variance passes 64 bits even in square microseconds. */
	expect_calls(test, 2, 0, 10800000000000ULL, GHZ,
		     "           2    10800000000 us     5400000000 us     58320000000000000000 us ");
}

static void open_calls_divide_nothing(struct kunit *test)
{
	expect_row(test, 3, &(struct funcprof_moments){}, GHZ,
		   "           3    0.000 us        0.000 us        0.000 us    ");
}

static void without_times_there_are_two_columns(struct kunit *test)
{
	expect_row(test, U64_MAX, NULL, GHZ, "  18446744073709551615");
}

#ifdef CONFIG_FUNCPROF_TIME
static void durations_look_as_the_graph_tracers_do(struct kunit *test)
{
	struct trace_seq *s = kunit_kzalloc(test, sizeof(*s), GFP_KERNEL);
	struct rnd_state state = seeded(7);
	int i;

	KUNIT_ASSERT_NOT_NULL(test, s);
	for (i = 0; i < 300; i++) {
		/* The tracer's own format holds only a long of microseconds. */
		u64 ns = random_bits(&state, 41);

		trace_seq_init(s);
		trace_seq_puts(s, "           1    ");
		trace_print_graph_duration(ns, s);
		trace_seq_puts(s, "    ");
		trace_print_graph_duration(ns, s);
		trace_seq_puts(s, "    0.000 us    ");
		trace_seq_putc(s, '\0');
		expect_calls(test, 1, ns, 0, GHZ, s->buffer);
	}
}
#endif

static void durations_are_read_or_refused(struct kunit *test)
{
	static const struct {
		const char *text;
		int err;
		u64 ns;
	} cases[] = {
		{ "250ns", 0, 250 },		{ "10", 0, 10000 },
		{ "1.5ms", 0, 1500000 },	{ ".25 us", 0, 250 },
		{ "10s", 0, 10000000000ULL },	{ "18446744073709551615ns", 0, U64_MAX },
		{ "", -EINVAL },		{ "-1", -EINVAL },
		{ "5m", -EINVAL },		{ "1.2.3", -EINVAL },
		{ ".s", -EINVAL },		{ "18446744074s", -ERANGE },
	};
	unsigned int i;

	for (i = 0; i < ARRAY_SIZE(cases); i++) {
		u64 ns = 0;

		KUNIT_EXPECT_EQ(test, funcprof_parse_duration(cases[i].text, &ns), cases[i].err);
		KUNIT_EXPECT_EQ(test, ns, cases[i].ns);
	}
}

static struct kunit_case cases[] = {
	KUNIT_CASE(large_counts_and_times_are_right),
	KUNIT_CASE(open_calls_divide_nothing),
	KUNIT_CASE(without_times_there_are_two_columns),
#ifdef CONFIG_FUNCPROF_TIME
	KUNIT_CASE(durations_look_as_the_graph_tracers_do),
#endif
	KUNIT_CASE(durations_are_read_or_refused),
	{}
};

static struct kunit_suite suite = { .name = "funcprof_format", .test_cases = cases };

kunit_test_suite(suite);
