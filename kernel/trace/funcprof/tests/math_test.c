// SPDX-License-Identifier: GPL-2.0
/*
 * The 128-bit arithmetic, against schoolbook multiplication.
 */
#include <kunit/test.h>

#include "lib/clock.h"
#include "lib/math.h"
#include "random.h"

#define ROUNDS	500

/* @x * @y + @z, one bit at a time, modulo 2^128. */
static struct funcprof_u128 reference(struct funcprof_u128 x, u64 y, u64 z)
{
	struct funcprof_u128 sum = { .low = z };

	for (; y; y >>= 1) {
		if (y & 1) {
			sum.high += x.high + (sum.low > U64_MAX - x.low);
			sum.low += x.low;
		}
		x.high = x.high << 1 | x.low >> 63;
		x.low <<= 1;
	}
	return sum;
}

static struct funcprof_u128 product(u64 a, u64 b)
{
	return reference((struct funcprof_u128){ .low = a }, b, 0);
}

static void expect_same(struct kunit *test, struct funcprof_u128 got, struct funcprof_u128 wanted)
{
	KUNIT_ASSERT_EQ(test, got.high, wanted.high);
	KUNIT_ASSERT_EQ(test, got.low, wanted.low);
}

static void products_are_exact(struct kunit *test)
{
	struct rnd_state state = seeded(1);
	int i;

	for (i = 0; i < ROUNDS; i++) {
		u64 a = i ? random_bits(&state, 64) : U64_MAX;
		u64 b = i ? random_bits(&state, 64) : U64_MAX;

		expect_same(test, funcprof_u128_mul(a, b), product(a, b));
		expect_same(test, funcprof_u128_mul_by_halves(a, b), product(a, b));
	}
}

static void sums_carry_and_borrow(struct kunit *test)
{
	struct funcprof_u128 sum = { .low = U64_MAX, .high = 1 };

	funcprof_u128_add(&sum, (struct funcprof_u128){ .low = 2, .high = 3 });
	expect_same(test, sum, (struct funcprof_u128){ .low = 1, .high = 5 });
	funcprof_u128_sub(&sum, (struct funcprof_u128){ .low = 3, .high = 1 });
	expect_same(test, sum, (struct funcprof_u128){ .low = U64_MAX - 1, .high = 3 });
}

static void division_undoes_multiplication(struct kunit *test)
{
	struct rnd_state state = seeded(2);
	int i;

	for (i = 0; i < ROUNDS; i++) {
		struct funcprof_u128 x = { random_bits(&state, 64), random_bits(&state, 64) };
		struct funcprof_u128 quotient = x;
		u64 divisor = i ? random_bits(&state, 64) ?: 1 : U64_MAX;
		u64 rest = funcprof_u128_div(&quotient, divisor);

		KUNIT_ASSERT_LT(test, rest, divisor);
		expect_same(test, reference(quotient, divisor, rest), x);
	}
}

static void scaling_rounds_down(struct kunit *test)
{
	struct rnd_state state = seeded(3);
	int i;

	for (i = 0; i < ROUNDS; i++) {
		struct funcprof_u128 x = { random_bits(&state, 64), random_bits(&state, 32) };
		u32 mul = random_bits(&state, 32), divisor = random_bits(&state, 32) ?: 1;
		struct funcprof_u128 wanted = reference(x, mul, 0);

		funcprof_u128_div(&wanted, divisor);
		funcprof_u128_scale(&x, mul, divisor);
		expect_same(test, x, wanted);
	}
}

static void roots_round_down(struct kunit *test)
{
	struct rnd_state state = seeded(4);
	int i;

	for (i = 0; i < ROUNDS; i++) {
		u64 root = random_bits(&state, 64) ?: 1;
		struct funcprof_u128 square = product(root, root);

		KUNIT_ASSERT_EQ(test, funcprof_u128_sqrt(square), root);
		funcprof_u128_sub(&square, (struct funcprof_u128){ .low = 1 });
		KUNIT_ASSERT_EQ(test, funcprof_u128_sqrt(square), root - 1);
	}
}

static void a_step_back_is_no_time(struct kunit *test)
{
	KUNIT_EXPECT_EQ(test, funcprof_elapsed(1000, 999), 0);
	KUNIT_EXPECT_EQ(test, funcprof_elapsed(1ULL << 50, 5), 0);
	KUNIT_EXPECT_EQ(test, funcprof_elapsed(U64_MAX - 1, 3), 5);
}

static void scaling_saturates(struct kunit *test)
{
	KUNIT_EXPECT_EQ(test, funcprof_scale(3ULL << 60, 1000, 3000), 1ULL << 60);
	KUNIT_EXPECT_EQ(test, funcprof_scale(3ULL << 60, 3000, 3), U64_MAX);
}

static void rough_quotients_are_close_or_large(struct kunit *test)
{
	KUNIT_EXPECT_EQ(test, funcprof_rough_div(U32_MAX, 5), U32_MAX / 5);
	KUNIT_EXPECT_EQ(test, funcprof_rough_div(1001ULL << 50, 10ULL << 50), 100);
	KUNIT_EXPECT_EQ(test, funcprof_rough_div(7, 1ULL << 40), 0);
	KUNIT_EXPECT_GE(test, funcprof_rough_div(1ULL << 50, 3), 1U << 31);
}

static struct kunit_case cases[] = {
	KUNIT_CASE(products_are_exact),
	KUNIT_CASE(sums_carry_and_borrow),
	KUNIT_CASE(division_undoes_multiplication),
	KUNIT_CASE(scaling_rounds_down),
	KUNIT_CASE(roots_round_down),
	KUNIT_CASE(a_step_back_is_no_time),
	KUNIT_CASE(scaling_saturates),
	KUNIT_CASE(rough_quotients_are_close_or_large),
	{}
};

static struct kunit_suite suite = { .name = "funcprof_math", .test_cases = cases };

kunit_test_suite(suite);
