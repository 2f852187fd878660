// SPDX-License-Identifier: GPL-2.0
#include "base/units.h"
#include "tests/test.h"

static u64 duration(const char *text)
{
	u64 ns = 0;

	assert_int_equal(funcprof_parse_duration("-t", text, NSEC_PER_USEC, &ns), 0);
	return ns;
}

static void refused(const char *text, const char *reason)
{
	u64 ns;

	assert_int_equal(funcprof_parse_duration("-t", text, NSEC_PER_USEC, &ns), -1);
	assert_error_has(reason);
}

TEST(durations_take_units_and_fractions)
{
	assert_int_equal(duration("250ns"), 250);
	assert_int_equal(duration("10"), 10000);
	assert_int_equal(duration("10\u00b5s"), 10000);
	assert_int_equal(duration("1.5ms"), 1500000);
	assert_int_equal(duration("1.50 ms"), 1500000);
	assert_int_equal(duration(".25s"), 250000000);
	assert_int_equal(duration("10s"), 10000000000ULL);
	assert_int_equal(duration("1.000000001s"), 1000000001);
	assert_int_equal(duration("1.5ns"), 2);
	assert_int_equal(duration("2m"), 120000000000ULL);
	assert_int_equal(duration("18446744073709551615ns"), U64_MAX);
}

TEST(bad_durations_are_refused_with_the_reason)
{
	refused("-1ms", "negative");
	refused("3fortnights", "ns, us, ms, s, m and h");
	refused("", "not a duration");
	refused("ms", "not a duration");
	refused("1.2.3s", "not a duration");
	refused("1,5ms", "not a duration");
	refused("18446744073709551616ns", "too long");
	refused("18446744073.8s", "too long");
}

TEST(durations_print_with_three_digits)
{
	char text[UNITS_MAX];

	assert_string_equal(funcprof_format_duration(text, 0), "0 ns");
	assert_string_equal(funcprof_format_duration(text, 999), "999 ns");
	assert_string_equal(funcprof_format_duration(text, 1000), "1.00 us");
	assert_string_equal(funcprof_format_duration(text, 9996), "10.0 us");
	assert_string_equal(funcprof_format_duration(text, 999600), "1.00 ms");
	assert_string_equal(funcprof_format_duration(text, 4295000000000ULL), "4295 s");
}

TEST(percentages_need_no_sign)
{
	double percent;

	assert_int_equal(funcprof_parse_percent("-p", "2.5%", &percent), 0);
	assert_true(percent == 2.5);
	assert_int_equal(funcprof_parse_percent("-p", "10", &percent), 0);
	assert_true(percent == 10);
	assert_int_equal(funcprof_parse_percent("-p", "nan", &percent), -1);
	assert_int_equal(funcprof_parse_percent("-p", "-1%", &percent), -1);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(durations_take_units_and_fractions),
		cmocka_unit_test(bad_durations_are_refused_with_the_reason),
		cmocka_unit_test(durations_print_with_three_digits),
		cmocka_unit_test(percentages_need_no_sign),
	};

	funcprof_mute(true);
	return cmocka_run_group_tests(tests, NULL, NULL);
}
