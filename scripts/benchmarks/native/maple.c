// SPDX-License-Identifier: GPL-2.0
/*
 * The workload of real code: Linux's maple tree, used as mmap(), page faults and munmap()
 * use it. The slab allocator is a list of free nodes here.
 */
#include "lib/maple_tree.c"

#include "native.h"

#define AREAS		64
#define AREA_BYTES	SZ_64K

static struct maple_node nodes[4 * AREAS] __aligned(sizeof(struct maple_node));
static void *free_nodes[ARRAY_SIZE(nodes)];
static size_t nr_used, nr_free;

notrace void *kmem_cache_alloc_noprof(struct kmem_cache *cache, gfp_t gfp)
{
	return nr_free ? free_nodes[--nr_free] : &nodes[nr_used++];
}

notrace void kfree(const void *node)
{
	free_nodes[nr_free++] = (void *)node;
}

notrace void kmem_cache_free_bulk(struct kmem_cache *cache, size_t count, void **from)
{
	while (count--)
		kfree(from[count]);
}

#ifdef kmem_cache_alloc_from_sheaf
/* Linux 7.3 reserves nodes in a sheaf. Here that is the whole list. */
notrace struct slab_sheaf *kmem_cache_prefill_sheaf(struct kmem_cache *cache, gfp_t gfp,
						    unsigned int count)
{
	return (struct slab_sheaf *)free_nodes;
}

notrace unsigned int kmem_cache_sheaf_size(struct slab_sheaf *sheaf)
{
	return ARRAY_SIZE(nodes);
}

notrace void *kmem_cache_alloc_from_sheaf_noprof(struct kmem_cache *cache, gfp_t gfp,
						 struct slab_sheaf *sheaf)
{
	return kmem_cache_alloc_noprof(cache, gfp);
}

notrace void kmem_cache_return_sheaf(struct kmem_cache *cache, gfp_t gfp, struct slab_sheaf *sheaf)
{
}

notrace void kvfree_call_rcu(struct kvfree_rcu_head *head, void *node)
{
	kfree(node);
}
#else
notrace int kmem_cache_alloc_bulk_noprof(struct kmem_cache *cache, gfp_t gfp, size_t count,
					 void **to)
{
	for (size_t i = 0; i < count; i++)
		to[i] = kmem_cache_alloc_noprof(cache, gfp);
	return count;
}
#endif

/* An order in which neighbours are seldom next to each other. */
static __always_inline unsigned long area_start(unsigned int turn)
{
	return (turn * 37 % AREAS) * 2 * AREA_BYTES + AREA_BYTES;
}

void workload(void)
{
	static struct maple_tree tree = MTREE_INIT(tree, MT_FLAGS_ALLOC_RANGE);
	unsigned int i;

	/* This object has a preempt count of its own, in which 0 asks for a switch. */
	clear_preempt_need_resched();
	for (i = 0; i < AREAS; i++)
		mtree_store_range(&tree, area_start(i), area_start(i) + AREA_BYTES - 1,
				  xa_mk_value(i), GFP_KERNEL);
	for (i = 0; i < 4 * AREAS; i++) {
		if (mtree_load(&tree, area_start(i) + i) != xa_mk_value(i % AREAS))
			__builtin_trap();
	}
	for (i = 0; i < AREAS; i++)
		mtree_erase(&tree, area_start(i));
}
