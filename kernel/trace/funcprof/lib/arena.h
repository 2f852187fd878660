/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Many small objects that are freed together, for code that may sleep.
 */
#ifndef _FUNCPROF_ARENA_H
#define _FUNCPROF_ARENA_H

#include <linux/types.h>

/* All zeroes is an empty arena. */
struct funcprof_arena {
	struct funcprof_arena_block *blocks;
	size_t left;	/* unused bytes in the newest block */
	size_t bytes;	/* the size of all blocks */
};

void *funcprof_arena_alloc(struct funcprof_arena *arena, size_t size);
void funcprof_arena_free(struct funcprof_arena *arena);

#endif /* _FUNCPROF_ARENA_H */
