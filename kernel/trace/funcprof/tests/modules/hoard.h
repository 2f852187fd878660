/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Taking the machine's memory away, for a while.
 */
#ifndef _FUNCPROF_TEST_HOARD_H
#define _FUNCPROF_TEST_HOARD_H

#include <linux/delay.h>
#include <linux/mm.h>
#include <linux/oom.h>

#define FPW_GFP		(GFP_ATOMIC | __GFP_NOWARN)
/* A test may be making some allocations fail on purpose. */
#define FPW_TRIES	16

/* The pages that this module has taken. Each has its order in its private field. */
static LIST_HEAD(fpw_pages);

/* Pretend to have freed something, so that whoever needs memory waits and tries again. */
static inline int fpw_put_off_oom(struct notifier_block *block, unsigned long unused, void *freed)
{
	msleep(20);
	++*(unsigned long *)freed;
	return NOTIFY_OK;
}

static struct notifier_block fpw_shield = { .notifier_call = fpw_put_off_oom };

static inline void fpw_keep(struct page *page, unsigned int order)
{
	set_page_private(page, order);
	list_add_tail(&page->lru, &fpw_pages);
}

/*
 * Take all but @leave available pages; with 0, the reserves too. No task is killed for
 * lack of memory until fpw_unshield(). Returns the KiB taken.
 */
static inline s64 fpw_hoard(unsigned long leave)
{
	int order, failures;
	s64 pages = 0;

	register_oom_notifier(&fpw_shield);
	for (order = MAX_PAGE_ORDER; order >= 0; order--) {
		for (failures = 0; failures < FPW_TRIES;) {
			struct page *page;

			if (leave && si_mem_available() < leave + BIT(order))
				break;
			page = alloc_pages(FPW_GFP, order);
			failures = page ? 0 : failures + 1;
			if (page) {
				fpw_keep(page, order);
				pages += BIT(order);
			}
			cond_resched();
		}
	}
	return pages * (PAGE_SIZE / 1024);
}

static inline void fpw_unshield(void)
{
	unregister_oom_notifier(&fpw_shield);
}

static inline void fpw_give_back(void)
{
	struct page *page, *next;

	list_for_each_entry_safe(page, next, &fpw_pages, lru) {
		unsigned int order = page_private(page);

		list_del(&page->lru);
		set_page_private(page, 0);
		__free_pages(page, order);
		cond_resched();
	}
	fpw_unshield();
}

#endif /* _FUNCPROF_TEST_HOARD_H */
