// SPDX-License-Identifier: GPL-2.0
/*
 * Unsigned 128-bit arithmetic that only readers need.
 */
#include <linux/bits.h>
#include <linux/limits.h>
#include <linux/math.h>
#include <linux/math64.h>

#include "lib/math.h"

u64 __funcprof_u128_div(struct funcprof_u128 *x, u64 divisor)
{
	u64 rest;
	int i;

	/* Long division: the low half moves into the remainder as the quotient fills it. */
	x->high = div64_u64_rem(x->high, divisor, &rest);
	for (i = 0; i < 64; i++) {
		bool carry = rest >> 63;

		rest = rest << 1 | x->low >> 63;
		x->low <<= 1;
		if (carry || rest >= divisor) {
			rest -= divisor;
			x->low |= 1;
		}
	}
	return rest;
}

/* @value * @mul / @divisor, or U64_MAX if that is too large: mul_u64_u64_div_u64() would trap. */
u64 funcprof_scale(u64 value, u64 mul, u64 divisor)
{
	struct funcprof_u128 product = funcprof_u128_mul(value, mul);

	funcprof_u128_div(&product, divisor);
	return product.high ? U64_MAX : product.low;
}

/* @x = @x * @mul / @divisor, rounded down. Only the result needs to fit. */
void funcprof_u128_scale(struct funcprof_u128 *x, u32 mul, u32 divisor)
{
	u64 rest = funcprof_u128_div(x, divisor);
	u64 high = x->high * mul;

	*x = funcprof_u128_mul(x->low, mul);
	funcprof_u128_add(x, (struct funcprof_u128){
		.low = div_u64(rest * mul, divisor),
		.high = high,
	});
}

/* The square root, rounded down. */
u64 funcprof_u128_sqrt(struct funcprof_u128 x)
{
	u64 root = 0, bit;

	if (!x.high)
		return int_sqrt64(x.low);

	for (bit = BIT_ULL(63); bit; bit >>= 1) {
		struct funcprof_u128 square = funcprof_u128_mul(root | bit, root | bit);

		if (square.high < x.high || (square.high == x.high && square.low <= x.low))
			root |= bit;
	}
	return root;
}
