// SPDX-License-Identifier: GPL-2.0
/*
 * How funcprof takes memory: never at the price of another task's life.
 *
 * Not calling the OOM killer is not enough. If funcprof took the last free pages,
 * the next task to allocate would call it, and so could the page tables of a
 * vmalloc(), which ignore our flags. So funcprof leaves a margin.
 */
#include <linux/mm.h>
#include <linux/sizes.h>

#include "lib/memory.h"

/* The margin is this fraction of the machine's memory, up to MAX_MARGIN. */
#define MARGIN_SHARE	64
#define MAX_MARGIN	SZ_32M

/* Linux's estimate also counts highmem, movable zones and CMA, which the kernel cannot use. */
static long available_pages(void)
{
	long pages = -global_zone_page_state(NR_FREE_CMA_PAGES);
	struct zone *zone;

	for_each_populated_zone(zone) {
		if (zone_idx(zone) <= ZONE_NORMAL)
			pages += zone_page_state(zone, NR_FREE_PAGES) - high_wmark_pages(zone) +
				 zone_page_state(zone, NR_ZONE_ACTIVE_FILE) +
				 zone_page_state(zone, NR_ZONE_INACTIVE_FILE);
	}
	return clamp(pages, 0, si_mem_available());
}

/* Whether the margin would still be available after @bytes were taken. Not in an NMI. */
bool funcprof_can_spare(size_t bytes)
{
	unsigned long margin = min(totalram_pages() / MARGIN_SHARE, MAX_MARGIN / PAGE_SIZE);

	return available_pages() > margin + bytes / PAGE_SIZE;
}

/*
 * Returns zeroed memory for kvfree(), or NULL. It needs no contiguous pages. Up to
 * a page may come out of the margin, so that the settings can always be changed.
 */
void *funcprof_alloc_node(size_t bytes, int node)
{
	if (bytes > PAGE_SIZE && !funcprof_can_spare(bytes))
		return NULL;
	return kvzalloc_node(bytes, FUNCPROF_GFP, node);
}

/*
 * Returns memory that the hook may touch, for kvfree(), or NULL. On 32-bit machines
 * a first touch of vmalloc space can fault, and the fault handler is profiled. So
 * they get linear memory, and where that is in pieces, *@bytes is halved until it fits.
 */
void *funcprof_alloc_unfaulting(size_t *bytes, gfp_t extra, int node)
{
	void *memory;

	if (!funcprof_can_spare(*bytes))
		return NULL;
	if (IS_ENABLED(CONFIG_64BIT))
		return kvmalloc_node(*bytes, FUNCPROF_GFP | extra, node);

	while (!(memory = kmalloc_node(*bytes, FUNCPROF_GFP | extra, node)) && *bytes > PAGE_SIZE)
		*bytes /= 2;
	return memory;
}
