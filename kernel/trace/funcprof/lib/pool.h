/* SPDX-License-Identifier: GPL-2.0 */
/*
 * One CPU's pages, kept ready for code that must not allocate.
 */
#ifndef _FUNCPROF_POOL_H
#define _FUNCPROF_POOL_H

#include <linux/atomic.h>
#include <linux/irq_work.h>
#include <linux/llist.h>
#include <linux/workqueue.h>

/**
 * struct funcprof_pool - zeroed pages, topped up as they are used
 * @spare: pages not handed out. Only the owning CPU takes from it, and no page
 *	comes back, so an NMI may take one in the middle of another taking.
 * @all: every page, for freeing
 * @nr_spare: the length of @spare
 * @nr_pages: the length of @all
 * @reserve: how many spare pages a refill aims for
 * @max_pages: the cap on @nr_pages
 * @node: the NUMA node to allocate on
 * @low: a refill is due; see funcprof_pool_kick()
 * @refilling: one is under way, or waiting to try again
 * @kicked: a refill has been started since the last funcprof_pool_settle()
 * @at_limit: something was refused because of max_memory_kb
 * @failures: how many refills have found that the machine had no memory to spare
 * @irq_work: refills at once, however busy the scheduler is
 * @work: refills with reclaim, if that was not enough, until it succeeds
 */
struct funcprof_pool {
	struct llist_head	spare;
	struct llist_head	all;
	atomic_long_t		nr_spare;
	atomic_long_t		nr_pages;
	long			reserve;
	long			max_pages;
	int			node;
	bool			low;
	bool			refilling;
	bool			kicked;
	bool			at_limit;
	atomic_long_t		failures;
	struct irq_work		irq_work;
	struct delayed_work	work;
};

/* The memory of some pools, and why they had too little. All zeroes is none. */
struct funcprof_usage {
	size_t		bytes;
	unsigned long	failures;
	bool		at_limit;
};

/* A place in a pool. Contexts that can interrupt each other need one each. */
struct funcprof_cursor {
	struct funcprof_pool	*pool;
	void			*next;
	size_t			left;
};

int funcprof_pool_init(struct funcprof_pool *pool, int cpu, size_t reserve, size_t cap);
void funcprof_pool_settle(struct funcprof_pool *pool);
void funcprof_pool_destroy(struct funcprof_pool *pool);
void *funcprof_pool_alloc(struct funcprof_cursor *cursor, size_t size);
void funcprof_pool_kick(struct funcprof_pool *pool);
void funcprof_usage_add(struct funcprof_usage *usage, const struct funcprof_pool *pool);

static inline size_t funcprof_pool_bytes(const struct funcprof_pool *pool)
{
	return atomic_long_read(&pool->nr_pages) * PAGE_SIZE;
}

#endif /* _FUNCPROF_POOL_H */
