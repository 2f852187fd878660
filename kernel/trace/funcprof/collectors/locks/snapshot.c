// SPDX-License-Identifier: GPL-2.0
/*
 * Copying the records out of the per-CPU tables, and adding up those of one name.
 */
#include <linux/jhash.h>
#include <linux/sort.h>

#include "collectors/locks/locks.h"
#include "lib/memory.h"

struct merger {
	struct funcprof_snapshot	*snapshot;
	struct funcprof_lock_row	**chains;
	unsigned int			nr_records;
	u64				failed;
	struct funcprof_stats		stats;
	struct funcprof_chunk		chunks[FUNCPROF_MAX_CHUNKS];
};

/* A sequence count, unlike an IPI, does not make the waits that are being measured longer. */
static void copy_record(struct merger *merger, const struct funcprof_lock_record *record)
{
	unsigned int seq;

	do {
		seq = raw_read_seqcount_begin(&record->seq);
		merger->failed = record->failed;
		merger->stats = record->stats;
		funcprof_stats_detach(&merger->stats, merger->chunks);
	} while (read_seqcount_retry(&record->seq, seq));
}

static struct funcprof_lock_row *row_named(struct merger *merger, const char *name)
{
	struct funcprof_snapshot *snapshot = merger->snapshot;
	struct funcprof_lock_row **chain, *row;
	size_t length = strlen(name);

	chain = &merger->chains[reciprocal_scale(jhash(name, length, 0), merger->nr_records)];
	for (row = *chain; row; row = row->next) {
		if (!strcmp(row->name, name))
			return row;
	}

	row = funcprof_arena_alloc(&snapshot->symtab.arena, sizeof(*row) + length + 1);
	if (!row)
		return NULL;
	memcpy(row->name, name, length);
	row->id = UINT_MAX;
	row->next = *chain;
	*chain = row;
	snapshot->rows[snapshot->nr_rows++] = row;
	return row;
}

static int merge_record(struct merger *merger, const struct funcprof_lock_record *record)
{
	struct funcprof_lock_row *row;

	/* It is newer than this snapshot. */
	if (!record->name)
		return 0;

	copy_record(merger, record);
	if (!funcprof_stats_total(&merger->stats))
		return 0;
	row = row_named(merger, record->name);
	if (!row)
		return -ENOMEM;
	row->id = min(row->id, record->id);
	row->failed += merger->failed;
	return funcprof_summary_add(&row->summary, &merger->stats, &merger->snapshot->symtab.arena);
}

static int by_total(const void *left, const void *right)
{
	const struct funcprof_lock_row *a = *(void * const *)left, *b = *(void * const *)right;

	cond_resched();
	if (a->summary.moments.sum != b->summary.moments.sum)
		return a->summary.moments.sum < b->summary.moments.sum ? 1 : -1;
	return a->id < b->id ? -1 : 1;
}

/*
 * Fill @snapshot with a struct funcprof_lock_row for each name, by total time. Its
 * rows have room for one more. Free it even if this fails.
 */
int funcprof_locks_snapshot(struct funcprof_snapshot *snapshot)
{
	struct merger *merger __free(kvfree) = funcprof_alloc(sizeof(*merger));
	struct funcprof_arena *arena = &snapshot->symtab.arena;
	struct funcprof_locks *locks = funcprof_locks;
	const struct funcprof_lock_record *record;
	int cpu;

	lockdep_assert_held(&funcprof_locks_mutex);
	if (!merger || (locks && funcprof_locks_name(locks)))
		return -ENOMEM;

	merger->snapshot = snapshot;
	merger->nr_records = 1 + (locks ? atomic_read(&locks->last_id) : 0);
	merger->chains = funcprof_arena_alloc(arena, merger->nr_records * sizeof(void *));
	snapshot->rows = funcprof_arena_alloc(arena, merger->nr_records * sizeof(void *));
	if (!merger->chains || !snapshot->rows)
		return -ENOMEM;
	if (!locks)
		return 0;

	snapshot->khz = locks->clock.khz;
	for_each_possible_cpu(cpu) {
		for (record = funcprof_lock_records(locks, cpu); record; record = record->older) {
			if (merge_record(merger, record))
				return -ENOMEM;
			cond_resched();
		}
	}
	sort(snapshot->rows, snapshot->nr_rows, sizeof(void *), by_total, NULL);
	return 0;
}
