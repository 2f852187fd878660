/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A hash table by task, for what a collector keeps of a task only while it runs.
 * Any context; nothing here takes a lock or calls traceable code.
 */
#ifndef _FUNCPROF_SLOTS_H
#define _FUNCPROF_SLOTS_H

#include <linux/hash.h>
#include <linux/sched/stat.h>

#include "lib/memory.h"

#define FUNCPROF_MIN_SLOTS	4096
/* How far from the slot that it hashes to, its home, a task can be. */
#define FUNCPROF_MAX_PROBES	32

/**
 * struct funcprof_slot - the start of a slot. Each @size below is that of the whole.
 * @task: whose it is, or NULL
 * @displaced: how many tasks that have their home here are in later slots
 */
struct funcprof_slot {
	struct task_struct	*task;
	atomic_t		displaced;
};

/* @bits is the log2 of how many slots can be a home. */
struct funcprof_slots {
	void		*first;
	unsigned int	bits;
};

static inline size_t funcprof_slots_count(const struct funcprof_slots *slots)
{
	return BIT(slots->bits) + FUNCPROF_MAX_PROBES;
}

/* Room for twice the threads that exist. It may sleep. */
static inline int funcprof_slots_create(struct funcprof_slots *slots, size_t size)
{
	/* Only an estimate is needed. */
	slots->bits = order_base_2(max(2 * data_race(nr_threads), FUNCPROF_MIN_SLOTS));
	slots->first = funcprof_alloc(array_size(funcprof_slots_count(slots), size));
	return slots->first ? 0 : -ENOMEM;
}

static inline void funcprof_slots_destroy(struct funcprof_slots *slots)
{
	kvfree(no_free_ptr(slots->first));
}

static __always_inline void *funcprof_slot_home(const struct funcprof_slots *slots,
						const struct task_struct *task, size_t size)
{
	return slots->first + hash_ptr(task, slots->bits) * size;
}

/* The slot of @task, or NULL. */
static __always_inline void *funcprof_slot_find(struct funcprof_slot *home,
						const struct task_struct *task, size_t size)
{
	void *slot, *last = (void *)home + FUNCPROF_MAX_PROBES * size;

	if (likely(READ_ONCE(home->task) == task))
		return home;
	if (likely(!atomic_read(&home->displaced)))
		return NULL;
	for (slot = (void *)home + size; slot <= last; slot += size) {
		if (READ_ONCE(((struct funcprof_slot *)slot)->task) == task)
			return slot;
	}
	return NULL;
}

/* Take @slot if it is free. */
static __always_inline bool funcprof_slot_try(struct funcprof_slot *slot, struct task_struct *task)
{
	/* Pairs with the release in funcprof_slot_free(). */
	return !cmpxchg_acquire(&slot->task, NULL, task);
}

/* A slot for @task, which has none; or NULL. It holds what its last task left there. */
static inline void *funcprof_slot_claim(struct funcprof_slot *home, struct task_struct *task,
					size_t size)
{
	struct funcprof_slot *slot = home;
	unsigned int probes = 0;

	while (READ_ONCE(slot->task) || !funcprof_slot_try(slot, task)) {
		if (++probes > FUNCPROF_MAX_PROBES)
			return NULL;
		slot = (void *)slot + size;
	}
	if (slot != home)
		atomic_inc(&home->displaced);
	return slot;
}

static __always_inline void funcprof_slot_free(struct funcprof_slot *home,
					       struct funcprof_slot *slot)
{
	if (unlikely(slot != home))
		atomic_dec(&home->displaced);
	/* Pairs with the acquire in funcprof_slot_try(). */
	smp_store_release(&slot->task, NULL);
}

#endif /* _FUNCPROF_SLOTS_H */
