/* SPDX-License-Identifier: GPL-2.0 */
/*
 * What the workloads that tree.awk prints are built on.
 */
#include <sys/cdefs.h>

#include "native.h"

#define FUNCTION	__attribute__((noipa, unused))
#define UNPROFILED	__attribute__((no_instrument_function))

/* 512 KiB: too much for a first-level cache. */
#define LINKS		131072
#define LOADS_PER_CALL	4

static unsigned int links[LINKS], at;

/* One ring through all the links, in an order that no prefetcher follows. */
static UNPROFILED __attribute__((constructor)) void make_ring(void)
{
	for (unsigned int i = 0; i < LINKS; i++)
		links[i] = (i * 69069 + 1) % LINKS;
}

static __always_inline UNPROFILED unsigned int follow(void)
{
#pragma GCC unroll 8
	for (int i = 0; i < LOADS_PER_CALL; i++)
		at = links[at];
	return at;
}
