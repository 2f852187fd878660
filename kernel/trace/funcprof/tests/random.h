/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Seeded random input for the KUnit suites.
 */
#ifndef _FUNCPROF_TEST_RANDOM_H
#define _FUNCPROF_TEST_RANDOM_H

#include <linux/prandom.h>

static inline struct rnd_state seeded(u64 seed)
{
	struct rnd_state state;

	prandom_seed_state(&state, seed);
	return state;
}

/* A number of up to @bits bits, each length being as likely as another. */
static inline u64 random_bits(struct rnd_state *state, unsigned int bits)
{
	u64 value = (u64)prandom_u32_state(state) << 32 | prandom_u32_state(state);

	return value >> (63 - prandom_u32_state(state) % bits);
}

#endif /* _FUNCPROF_TEST_RANDOM_H */
