// SPDX-License-Identifier: GPL-2.0
/*
 * One CPU's pages, kept ready for code that must not allocate.
 *
 * A refill is profiled like any other code, so its own calls can find the pool
 * empty. They must not ask for another: with no memory to be had, the CPU would do
 * nothing else. So there is one refill at a time, and one that fails pauses.
 */
#include <linux/gfp.h>
#include <linux/mm.h>
#include <linux/topology.h>

#include "compat/linux.h"
#include "lib/lockdep.h"
#include "lib/memory.h"
#include "lib/pool.h"

#define RETRY_JIFFIES	(HZ / 10)

/* Without PREEMPT_RT the flag would only tell lockdep that the refill may not allocate. */
#define REFILL_FLAGS	(IS_ENABLED(CONFIG_PREEMPT_RT) ? IRQ_WORK_HARD_IRQ : 0)

struct pool_page {
	struct llist_node spare;
	struct llist_node all;
	u8 data[] __aligned(8);
};

/* Returns false if the machine has no page to spare. Reaching the cap is no failure. */
static bool pool_refill(struct funcprof_pool *pool, gfp_t gfp)
{
	while (atomic_long_read(&pool->nr_spare) < pool->reserve &&
	       atomic_long_add_unless(&pool->nr_pages, 1, pool->max_pages)) {
		struct pool_page *new;
		struct page *page = NULL;

		if (funcprof_can_spare(PAGE_SIZE))
			page = alloc_pages_node(pool->node, gfp | __GFP_ZERO, 0);
		if (!page) {
			atomic_long_dec(&pool->nr_pages);
			atomic_long_inc(&pool->failures);
			return false;
		}
		new = page_address(page);
		llist_add(&new->all, &pool->all);
		llist_add(&new->spare, &pool->spare);
		atomic_long_inc(&pool->nr_spare);
	}
	return true;
}

static void pool_refill_work(struct work_struct *work)
{
	struct funcprof_pool *pool = container_of(work, struct funcprof_pool, work.work);

	if (pool_refill(pool, FUNCPROF_GFP))
		WRITE_ONCE(pool->refilling, false);
	else
		queue_delayed_work(funcprof_unbound_wq, &pool->work, RETRY_JIFFIES);
}

/*
 * With PREEMPT_RT an interrupt may not allocate. A threaded irq_work could, but its thread
 * is bound to this CPU, which a real-time task may hold. Unbound work runs on another.
 */
static void pool_refill_irq_work(struct irq_work *irq_work)
{
	struct funcprof_pool *pool = container_of(irq_work, struct funcprof_pool, irq_work);

	if (!IS_ENABLED(CONFIG_PREEMPT_RT) && pool_refill(pool, GFP_NOWAIT))
		WRITE_ONCE(pool->refilling, false);
	else
		queue_delayed_work(funcprof_unbound_wq, &pool->work, 0);
}

/*
 * Fill @pool with @reserve bytes for @cpu, and let it grow to @cap bytes.
 * Call funcprof_pool_destroy() even if this fails.
 */
int funcprof_pool_init(struct funcprof_pool *pool, int cpu, size_t reserve, size_t cap)
{
	*pool = (struct funcprof_pool){
		.reserve = DIV_ROUND_UP(reserve, PAGE_SIZE),
		.max_pages = max_t(size_t, cap / PAGE_SIZE, 1),
		.node = cpu_to_node(cpu),
		.irq_work = __IRQ_WORK_INIT(pool_refill_irq_work, REFILL_FLAGS),
	};
	INIT_DELAYED_WORK(&pool->work, pool_refill_work);

	return pool_refill(pool, FUNCPROF_GFP) ? 0 : -ENOMEM;
}

/* Once nothing takes from @pool any more, wait for its last refill. */
void funcprof_pool_settle(struct funcprof_pool *pool)
{
	/* Where an irq_work has no interrupt of its own, this takes a grace period. */
	if (!pool->kicked)
		return;
	pool->kicked = false;
	irq_work_sync(&pool->irq_work);
	cancel_delayed_work_sync(&pool->work);
}

void funcprof_pool_destroy(struct funcprof_pool *pool)
{
	struct pool_page *page, *next;

	funcprof_pool_settle(pool);
	llist_for_each_entry_safe(page, next, llist_del_all(&pool->all), all) {
		free_page((unsigned long)page);
		cond_resched();
	}
}

/*
 * Returns @size zeroed bytes, well under a page, or NULL if no page is spare.
 * Any context on the owning CPU, with interrupts off. Calls nothing traceable.
 */
void *funcprof_pool_alloc(struct funcprof_cursor *cursor, size_t size)
{
	struct funcprof_pool *pool = cursor->pool;
	void *object;

	size = ALIGN(size, 8);
	if (size > cursor->left) {
		struct llist_node *node = llist_del_first(&pool->spare);
		long spare = node ? atomic_long_dec_return(&pool->nr_spare) : 0;
		bool may_grow = atomic_long_read(&pool->nr_pages) < pool->max_pages;

		/* Refill in batches of a sixteenth of the reserve. */
		if (may_grow && spare < pool->reserve - pool->reserve / 16 &&
		    !READ_ONCE(pool->refilling))
			pool->low = true;
		if (!node) {
			if (!may_grow)
				WRITE_ONCE(pool->at_limit, true);
			return NULL;
		}

		cursor->next = llist_entry(node, struct pool_page, spare)->data;
		cursor->left = PAGE_SIZE - sizeof(struct pool_page);
	}
	object = cursor->next;
	cursor->next += size;
	cursor->left -= size;
	return object;
}

/*
 * Start the refill that @pool->low asks for. Any context; but this calls
 * traceable functions, which is why funcprof_pool_alloc() does not do it.
 */
void funcprof_pool_kick(struct funcprof_pool *pool)
{
	pool->low = false;
	pool->kicked = true;
	WRITE_ONCE(pool->refilling, true);

	guard(funcprof_lockdep)();
	irq_work_queue(&pool->irq_work);
}

/* From any CPU. */
void funcprof_usage_add(struct funcprof_usage *usage, const struct funcprof_pool *pool)
{
	usage->bytes += funcprof_pool_bytes(pool);
	usage->failures += atomic_long_read(&pool->failures);
	usage->at_limit |= READ_ONCE(pool->at_limit);
}
