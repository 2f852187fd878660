// SPDX-License-Identifier: GPL-2.0
/*
 * Many small objects that are freed together, for code that may sleep.
 */
#include <linux/sched.h>
#include <linux/sizes.h>

#include "lib/arena.h"
#include "lib/memory.h"

struct funcprof_arena_block {
	struct funcprof_arena_block *next;
	u8 data[] __aligned(8);
};

/* Returns @size zeroed bytes, or NULL. */
void *funcprof_arena_alloc(struct funcprof_arena *arena, size_t size)
{
	size = ALIGN(size, 8);
	if (size > arena->left) {
		struct funcprof_arena_block *block;
		size_t bytes = max_t(size_t, sizeof(*block) + size, SZ_8K);

		block = size <= INT_MAX ? funcprof_alloc(bytes) : NULL;
		if (!block)
			return NULL;
		block->next = arena->blocks;
		arena->blocks = block;
		arena->left = bytes - sizeof(*block);
		arena->bytes += bytes;
	}
	arena->left -= size;
	return arena->blocks->data + arena->left;
}

void funcprof_arena_free(struct funcprof_arena *arena)
{
	struct funcprof_arena_block *block, *next;

	for (block = arena->blocks; block; block = next) {
		next = block->next;
		kvfree(block);
		cond_resched();
	}
	*arena = (struct funcprof_arena){};
}
