// SPDX-License-Identifier: GPL-2.0
/*
 * The known-answer module for scale: ten times as many functions, and paths, as
 * a busy kernel runs.
 */
#include <linux/sched.h>

#include "commands.h"
#include "hoard.h"

/*
 * Kbuild writes leaves.h, with LEAF(10000) to LEAF(24999). Code that never runs gives
 * them different sizes, so they collide in a hash as real functions do.
 */
#define LEAF(n) \
	static void fps_leaf##n(bool never) \
	{ \
		if (never) \
			asm(".rept " #n " * " #n " % 8191 % 97\n nop\n .endr"); \
	}
#include "leaves.h"
#undef LEAF

static void (* const leaves[])(bool never) = {
#define LEAF(n)	fps_leaf##n,
#include "leaves.h"
};

#define MAX_LEVELS	16
/* Few enough calls to fit between two ticks. */
#define STRETCH		500
#define STRETCHES	(ARRAY_SIZE(leaves) / STRETCH)

static u64 least_ns[MAX_LEVELS][STRETCHES];

static noinline void fps_level(unsigned int stretches, unsigned int levels)
{
	u64 *least = least_ns[levels - 1];
	unsigned int stretch, i;

	for (stretch = 0; stretch < stretches; stretch++) {
		u64 ns = fpw_now();

		for (i = 0; i < STRETCH; i++)
			leaves[stretch * STRETCH + i](false);
		ns = fpw_now() - ns;
		least[stretch] = min_not_zero(least[stretch], ns);
	}
	if (levels > 1)
		fps_level(stretches, levels - 1);
	/* No tail call. */
	barrier();
}

/*
 * leaves COUNT LEVELS ROUNDS: in each round, call COUNT leaves, a multiple of 500, at each
 * of LEVELS levels of a recursion. The result is the time of a round that nothing
 * interrupts: the sum of the least that each stretch of it took.
 */
static s64 run_leaves(u64 count, u64 levels, u64 rounds)
{
	unsigned int i;
	u64 ns = 0;

	if (count > ARRAY_SIZE(leaves) || !levels || levels > MAX_LEVELS)
		return -EINVAL;
	memset(least_ns, 0, sizeof(least_ns));
	while (rounds--) {
		fps_level((unsigned int)count / STRETCH, levels);
		cond_resched();
	}
	for (i = 0; i < MAX_LEVELS * STRETCHES; i++)
		ns += least_ns[i / STRETCHES][i % STRETCHES];
	return ns;
}

/* starved COUNT LEVELS: one round of "leaves" with no memory free, and 200 ms more of that */
static s64 run_starved(u64 count, u64 levels, u64 c)
{
	s64 result;

	fpw_hoard(0);
	result = run_leaves(count, levels, 1);
	msleep(200);
	fpw_give_back();
	return result;
}

static const struct fpw_command commands[] = {
	{ "starved",	run_starved },
	{ "leaves",	run_leaves },
	{}
};

static const struct fpw_command * const tables[] = { commands, NULL };
static struct fpw_driver scale = { .tables = tables };
module_driver(scale, fpw_register, fpw_unregister);

MODULE_DESCRIPTION("Very many functions, for testing funcprof");
MODULE_LICENSE("GPL");
