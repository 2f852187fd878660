/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Unsigned arithmetic of 64 and 128 bits, as for sums of squares, on 32-bit machines too.
 */
#ifndef _FUNCPROF_MATH_H
#define _FUNCPROF_MATH_H

#include <linux/bitops.h>
#include <linux/compiler.h>
#include <linux/math64.h>

/*
 * @a / @b from their top 32 bits, which is close for a small quotient and large for a large one.
 * It is for the hook: on 32-bit machines a full division is a function, and can be profiled.
 */
static __always_inline u32 funcprof_rough_div(u64 a, u64 b)
{
	unsigned int shift = unlikely((a | b) >> 32) ? fls((a | b) >> 32) : 0;

	return (u32)(a >> shift) / ((u32)(b >> shift) ?: 1);
}

struct funcprof_u128 {
	u64 low;
	u64 high;
};

static __always_inline void funcprof_u128_add(struct funcprof_u128 *sum, struct funcprof_u128 x)
{
	sum->low += x.low;
	sum->high += x.high + (sum->low < x.low);
}

static __always_inline void funcprof_u128_sub(struct funcprof_u128 *sum, struct funcprof_u128 x)
{
	sum->high -= x.high + (sum->low < x.low);
	sum->low -= x.low;
}

static __always_inline struct funcprof_u128 funcprof_u128_mul_by_halves(u64 a, u64 b)
{
	u64 low = (u64)(u32)a * (u32)b;
	u64 mid1 = (a >> 32) * (u32)b + (low >> 32);
	u64 mid2 = (b >> 32) * (u32)a + (u32)mid1;

	return (struct funcprof_u128){
		.low = mid2 << 32 | (u32)low,
		.high = (a >> 32) * (b >> 32) + (mid1 >> 32) + (mid2 >> 32),
	};
}

static __always_inline struct funcprof_u128 funcprof_u128_mul(u64 a, u64 b)
{
#if defined(CONFIG_ARCH_SUPPORTS_INT128) && defined(__SIZEOF_INT128__)
	u128 product = (u128)a * b;

	return (struct funcprof_u128){ .low = product, .high = product >> 64 };
#else
	return funcprof_u128_mul_by_halves(a, b);
#endif
}

u64 __funcprof_u128_div(struct funcprof_u128 *x, u64 divisor);

/* Divide @x in place by @divisor, which must not be 0. Returns the remainder. */
static __always_inline u64 funcprof_u128_div(struct funcprof_u128 *x, u64 divisor)
{
	u64 rest;

	if (unlikely(x->high))
		return __funcprof_u128_div(x, divisor);
	x->low = div64_u64_rem(x->low, divisor, &rest);
	return rest;
}

u64 funcprof_scale(u64 value, u64 mul, u64 divisor);
void funcprof_u128_scale(struct funcprof_u128 *x, u32 mul, u32 divisor);
u64 funcprof_u128_sqrt(struct funcprof_u128 x);

#endif /* _FUNCPROF_MATH_H */
