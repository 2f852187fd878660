// SPDX-License-Identifier: GPL-2.0
/*
 * Adding a wait that has ended to its record in this CPU's table.
 */
#include <linux/cgroup.h>
#include <linux/hash.h>

#include "collectors/locks/locks.h"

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

static void make_key(const struct funcprof_locks *locks, struct funcprof_lock_table *table,
		     const struct funcprof_wait *wait, const struct funcprof_lock_owner *owner,
		     unsigned long from)
{
	struct funcprof_lock_key *key = &table->key;

	memset(key, 0, sizeof(*key));
	key->type = wait->type;
	if (funcprof_locks_by(locks, FUNCPROF_BY_LOCK))
		key->lock = (unsigned long)wait->lock;
	note_waiter(locks, key);

	if (funcprof_locks_by(locks, FUNCPROF_BY_STACK))
		key->nr_frames = funcprof_lock_stack(table->frames, FUNCPROF_LOCK_FRAMES, from);
	else if (funcprof_locks_by(locks, FUNCPROF_BY_CALLER))
		key->nr_frames = funcprof_lock_stack(table->frames, 1, from);

	if (!owner)
		return;
	if (funcprof_locks_by(locks, FUNCPROF_BY_OWNER))
		key->owner = owner->task;
	key->nr_owner_frames = owner->nr_frames;
	memcpy(table->frames + key->nr_frames, owner->frames, owner->nr_frames * sizeof(long));
}

static __always_inline unsigned long mix(unsigned long hash, const void *data, size_t size)
{
	const unsigned long *word;

	for (word = data; (const void *)word < data + size; word++)
		hash = hash * 31 + *word;
	return hash;
}

static __always_inline bool same_words(const void *left, const void *right, size_t size)
{
	const unsigned long *a = left, *b = right;
	size_t i;

	for (i = 0; i < size / sizeof(long); i++) {
		if (a[i] != b[i])
			return false;
	}
	return true;
}

static struct funcprof_lock_record *new_record(struct funcprof_locks *locks,
					       struct funcprof_lock_table *table,
					       struct funcprof_lock_record **chain, size_t size)
{
	struct funcprof_lock_record *record;

	record = funcprof_pool_alloc(&table->cursor, sizeof(*record) + size);
	if (!record)
		return NULL;

	memcpy(&record->key, &table->key, sizeof(record->key));
	memcpy(record->frames, table->frames, size);
	funcprof_stats_init(&record->stats);
	record->id = atomic_inc_return(&locks->last_id);
	record->next = *chain;
	*chain = record;
	record->older = table->newest;
	/* Pairs with the acquire in funcprof_lock_records(). */
	smp_store_release(&table->newest, record);
	return record;
}

/* The record for @table->key, or NULL for lack of memory. */
static struct funcprof_lock_record *get_record(struct funcprof_locks *locks,
					       struct funcprof_lock_table *table)
{
	const struct funcprof_lock_key *key = &table->key;
	size_t size = (key->nr_frames + key->nr_owner_frames) * sizeof(long);
	unsigned long hash = mix(mix(0, key, sizeof(*key)), table->frames, size);
	struct funcprof_lock_record **chain, *record;

	chain = &table->chains[hash_long(hash, FUNCPROF_LOCK_HASH_BITS)];
	for (record = *chain; record; record = record->next) {
		if (same_words(&record->key, key, sizeof(*key)) &&
		    same_words(record->frames, table->frames, size) && !READ_ONCE(record->retired))
			return record;
	}
	return new_record(locks, table, chain, size);
}

static bool add_wait(struct funcprof_lock_table *table, struct funcprof_lock_record *record,
		     u64 ticks, bool failed)
{
	bool added;

	raw_write_seqcount_begin(&record->seq);
	added = funcprof_stats_add(&record->stats, &table->cursor, ticks);
	record->failed += added && failed;
	raw_write_seqcount_end(&record->seq);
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
	struct funcprof_lock_table *table = raw_cpu_ptr(locks->cpus)->table;
	struct funcprof_lock_record *record;
	unsigned long flags;

	if (unlikely(!table || table->busy)) {
		funcprof_locks_count(locks, table ? FUNCPROF_WAITS_LOST_NESTED :
						    FUNCPROF_WAITS_LOST_MEMORY);
		return;
	}
	raw_local_irq_save(flags);
	table->busy = true;
	barrier();

	make_key(locks, table, wait, owner, from);
	record = get_record(locks, table);
	if (!record || !add_wait(table, record, ticks, failed))
		funcprof_locks_count(locks, FUNCPROF_WAITS_LOST_MEMORY);
	if (unlikely(table->pool.low))
		funcprof_pool_kick(&table->pool);

	barrier();
	table->busy = false;
	raw_local_irq_restore(flags);
}
