/* SPDX-License-Identifier: GPL-2.0 */
/*
 * How funcprof takes memory: never at the price of another task's life.
 */
#ifndef _FUNCPROF_MEMORY_H
#define _FUNCPROF_MEMORY_H

#include <linux/numa.h>
#include <linux/slab.h>

/* Reclaim once, and then fail. Plain GFP_KERNEL would call the OOM killer. */
#define FUNCPROF_GFP	(GFP_KERNEL | __GFP_NORETRY | __GFP_NOWARN)

bool funcprof_can_spare(size_t bytes);
void *funcprof_alloc_node(size_t bytes, int node) __alloc_size(1);
void *funcprof_alloc_unfaulting(size_t *bytes, gfp_t extra, int node);

static inline __alloc_size(1) void *funcprof_alloc(size_t bytes)
{
	return funcprof_alloc_node(bytes, NUMA_NO_NODE);
}

#endif /* _FUNCPROF_MEMORY_H */
