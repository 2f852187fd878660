// SPDX-License-Identifier: GPL-2.0
/*
 * Adding a wait that has ended to its item in this CPU's store.
 */
#include <linux/cgroup.h>

#include "collectors/locks/locks.h"

DEFINE_PER_CPU(struct funcprof_store *, funcprof_lock_store);

static void note_waiter(const struct funcprof_locks *locks, struct funcprof_lock_key *key)
{
	static const struct funcprof_lock_task interrupts[] = {
		{ .comm = "[softirq]" }, { .comm = "[hardirq]" }, { .comm = "[nmi]" },
	};
	unsigned int level = interrupt_context_level();

	/* An interrupt's wait is not that of the task it landed on. */
	if (funcprof_locks_by(locks, FUNCPROF_BY_TASK)) {
		if (level)
			key->task = interrupts[level - 1];
		else
			funcprof_lock_note_task(&key->task, current);
	}
#ifdef CONFIG_CGROUPS
	if (funcprof_locks_by(locks, FUNCPROF_BY_CGROUP) && !level)
		key->cgroup = cgroup_id(rcu_dereference_raw(current->cgroups)->dfl_cgrp);
#endif
}

static void make_key(const struct funcprof_locks *locks, struct funcprof_lock_key *key,
		     const struct funcprof_wait *wait, const struct funcprof_lock_owner *owner,
		     unsigned long from)
{
	memset(key, 0, offsetof(struct funcprof_lock_key, frames));
	key->type = wait->type;
	if (funcprof_locks_by(locks, FUNCPROF_BY_LOCK))
		key->lock = (unsigned long)wait->lock;
	note_waiter(locks, key);

	if (funcprof_locks_by(locks, FUNCPROF_BY_STACK))
		key->nr_frames = funcprof_lock_stack(key->frames, FUNCPROF_LOCK_FRAMES, from);
	else if (funcprof_locks_by(locks, FUNCPROF_BY_CALLER))
		key->nr_frames = funcprof_lock_stack(key->frames, 1, from);

	if (!owner)
		return;
	if (funcprof_locks_by(locks, FUNCPROF_BY_OWNER))
		key->owner = owner->task;
	key->nr_owner_frames = owner->nr_frames;
	memcpy(key->frames + key->nr_frames, owner->frames, owner->nr_frames * sizeof(long));
}

static bool add_wait(struct funcprof_lock_store *store, u64 ticks, bool failed)
{
	const struct funcprof_lock_key *key = &store->key;
	size_t size = offsetof(struct funcprof_lock_key, frames) +
		      (key->nr_frames + key->nr_owner_frames) * sizeof(long);
	struct funcprof_lock_item *item;
	bool added;

	item = funcprof_item_get(&store->keyed, offsetof(struct funcprof_lock_item, key), key,
				 size);
	if (!item)
		return false;
	raw_write_seqcount_begin(&item->item.seq);
	added = funcprof_stats_add(&item->stats, &store->keyed.base.cursor, ticks);
	item->failed += added && failed;
	raw_write_seqcount_end(&item->item.seq);
	return added;
}

/*
 * Record @wait, which took @ticks. @owner may be NULL; @from is the return address
 * into the locking code. Any context, with preemption off. The lock may be
 * lockdep's own, so lockdep is not told that interrupts go off.
 */
void funcprof_locks_add(struct funcprof_locks *locks, const struct funcprof_wait *wait, u64 ticks,
			bool failed, const struct funcprof_lock_owner *owner, unsigned long from)
{
	struct funcprof_store *base = raw_cpu_read(funcprof_lock_store);
	struct funcprof_lock_store *store;

	if (unlikely(!base))
		return funcprof_count(&locks->base, FUNCPROF_WAITS_LOST_MEMORY);
	store = container_of(base, struct funcprof_lock_store, keyed.base);
	if (unlikely(store->busy))
		return funcprof_count(&locks->base, FUNCPROF_WAITS_LOST_NESTED);

	guard(funcprof_irqsave)();
	store->busy = true;
	barrier();

	make_key(locks, &store->key, wait, owner, from);
	if (!add_wait(store, ticks, failed))
		funcprof_count(&locks->base, FUNCPROF_WAITS_LOST_MEMORY);
	funcprof_store_refill(base);

	barrier();
	store->busy = false;
}
