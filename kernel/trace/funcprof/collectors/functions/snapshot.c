// SPDX-License-Identifier: GPL-2.0
/*
 * Copying the records out of the per-CPU tables, adding them up and sorting them.
 */
#include <linux/list_sort.h>
#include <linux/sizes.h>

#include "collectors/functions/estimate.h"
#include "collectors/functions/figures.h"
#include "collectors/functions/snapshot.h"
#include "hook/tables/tally.h"
#include "lib/memory.h"

#define ALL_CPUS	(-1)
/* If NMIs come faster than a copy is made, their own rows may be a call out of step. */
#define MAX_TRIES	16

struct tables_read {
	void	(*copy)(void *data);
	void	*data;
};

static void read_between_nmis(struct funcprof_store *store, void *data)
{
	struct tables_read *read = data;
	unsigned int nmis, tries = 0;

	do {
		nmis = READ_ONCE(to_tables(store)->nmis);
		barrier();
		read->copy(read->data);
		barrier();
	} while (nmis != READ_ONCE(to_tables(store)->nmis) && ++tries < MAX_TRIES);
}

/*
 * Call @copy where it sees the store of @cpu between two hooks: on that CPU,
 * with interrupts off, and again if an NMI came. That spares the hooks any
 * sequence count, and 32-bit readers torn values. @copy must be brief.
 */
void funcprof_tables_read(int cpu, void (*copy)(void *data), void *data)
{
	funcprof_on_cpu(funcprof_profiler.collection, cpu, read_between_nmis,
			&(struct tables_read){ copy, data });
}

/* Copies of the records from @first up to @end, in a list of their own. */
struct batch {
	const struct funcprof_record	*first;
	const struct funcprof_record	*end;
	size_t				record_size;
	struct funcprof_record		*copies;
	u8				room[SZ_16K - 64] __aligned(8);
};

/* Make the shallow @copy of a record whole. Returns how much of the @room after it that took. */
static size_t detach_record(struct funcprof_record *copy, size_t size, void *room)
{
	size_t used = size >= sizeof(*copy) ? funcprof_stats_detach(&copy->stats, room) : 0;

	if (size == sizeof(struct funcprof_sampler)) {
		funcprof_sampler_add_passed(to_sampler(copy));
		used += funcprof_stats_detach(&to_sampler(copy)->unseen_stats, room + used);
	}
	return used;
}

static void copy_batch(void *data)
{
	struct batch *batch = data;
	const struct funcprof_record *record = batch->first;
	unsigned int histograms = batch->record_size == sizeof(struct funcprof_sampler) ? 2 : 1;
	size_t most = batch->record_size +
		      histograms * FUNCPROF_MAX_CHUNKS * sizeof(struct funcprof_chunk);
	size_t used = 0;

	batch->copies = NULL;
	for (; record && used + most <= sizeof(batch->room); record = record->older) {
		struct funcprof_record *copy = (void *)&batch->room[used];

		memcpy(copy, record, batch->record_size);
		used += batch->record_size;
		used += detach_record(copy, batch->record_size, &batch->room[used]);
		copy->older = batch->copies;
		batch->copies = copy;
	}
	batch->end = record;
}

enum form {
	STAT,		/* one CPU's rows, without histograms */
	MERGED,		/* rows of all CPUs together */
	PER_CPU,	/* each CPU's rows, packed */
};

/**
 * struct gathering - a snapshot that is being taken
 * @snapshot: the result
 * @form: of its rows
 * @arena: holds @rows: the snapshot's own, or one for each CPU if rows are packed
 * @rows: struct funcprof_row
 * @packed: struct funcprof_packed_row
 * @batch: where to copy records to, if the profile is running
 */
struct gathering {
	struct funcprof_snapshot	*snapshot;
	enum form			form;
	struct funcprof_arena		*arena;
	struct list_head		rows;
	struct list_head		packed;
	struct batch			*batch;
};

static struct funcprof_row *get_row(struct gathering *gathering, unsigned long ip, int cpu)
{
	struct funcprof_symtab *symtab = &gathering->snapshot->symtab;
	const struct funcprof_place *place = funcprof_symtab_lookup(symtab, ip);
	struct funcprof_row *row;

	if (!place)
		return NULL;
	if (place->symbol->data)
		return place->symbol->data;

	row = funcprof_arena_alloc(gathering->arena, sizeof(*row));
	if (!row)
		return NULL;
	row->symbol = place->symbol;
	row->cpu = cpu;
	place->symbol->data = row;
	list_add_tail(&row->list, &gathering->rows);
	return row;
}

static int add_tally(unsigned long ip, unsigned long hits, int cpu, void *data)
{
	struct gathering *gathering = data;
	struct funcprof_row *row;

	row = get_row(gathering, ip, gathering->form == MERGED ? ALL_CPUS : cpu);
	if (!row)
		return -ENOMEM;
	row->hits += hits;
	row->untimed += hits;
	cond_resched();
	return 0;
}

static int add_record(struct gathering *gathering, const struct funcprof_record *record, int cpu)
{
	bool merge = gathering->form == MERGED;
	struct funcprof_row *row;

	row = get_row(gathering, record->ip, merge ? ALL_CPUS : cpu);
	if (!row)
		return -ENOMEM;

	row->hits += record->hits;
	if (funcprof_profile()->settings.mode == FUNCPROF_MODE_COUNT) {
		row->untimed += record->hits;
		return 0;
	}

	/* CPUs are read one after another, so a sum must not depend on where a call is now. */
	if (!merge)
		row->hits += (s64)(long)(record->arrived - atomic_long_read(&record->left));
	row->untimed += record->untimed + (unsigned long)atomic_long_read(&record->abandoned);
	row->total += record->stats.sum - record->nested;
	row->self += record->self;
	row->raw += record->raw;
	row->sleep += record->sleep;
	row->runq += record->runq;
	row->irq += record->irq;
	row->shown.sum += record->stats.sum - record->hidden;
	funcprof_u128_add(&row->shown.squares, record->stats.squares);
	funcprof_u128_sub(&row->shown.squares, record->hidden_squares);

	if (funcprof_profile()->settings.mode == FUNCPROF_MODE_SAMPLE &&
	    funcprof_estimate_add(row, to_sampler(record), gathering->arena,
				  gathering->form != STAT))
		return -ENOMEM;
	return funcprof_summary_add(&row->summary, &record->stats,
				    gathering->form == STAT ? NULL : gathering->arena);
}

static int add_list(struct gathering *gathering, const struct funcprof_record *record, int cpu)
{
	int err = 0;

	for (; record && !err; record = record->older) {
		err = add_record(gathering, record, cpu);
		cond_resched();
	}
	return err;
}

static int add_table(struct gathering *gathering, struct funcprof_table *table, int cpu)
{
	struct batch *batch = gathering->batch;
	int err = 0;

	if (!batch)
		return add_list(gathering, funcprof_table_records(table), cpu);

	batch->record_size = table->record_size;
	for (batch->first = funcprof_table_records(table); batch->first && !err;
	     batch->first = batch->end) {
		funcprof_tables_read(cpu, copy_batch, batch);
		err = add_list(gathering, batch->copies, cpu);
	}
	return err;
}

static int finish_row(struct gathering *gathering, struct funcprof_row *row)
{
	/* A task that migrates in sample mode's trampoline takes a call off the second CPU. */
	row->hits = max_t(s64, row->hits, 0);
	row->untimed = max_t(s64, row->untimed, 0);
	/* A call may have been entered on a CPU after it was read, and ended on a later one. */
	row->hits = max(row->hits, row->summary.moments.count + row->untimed);
	row->open = row->hits - row->untimed - row->summary.moments.count;
	/* The inner calls of a recursion that is still open took at least this long. */
	row->total = max(row->total, row->self + row->sleep + row->irq);
	row->shown.count = row->summary.moments.count;

	if (row->estimate && funcprof_estimate_finish(row, gathering->arena))
		return -ENOMEM;
	row->sort_key = gathering->form == STAT ? row->shown.sum : row->total;
	return 0;
}

/* Pack the rows of the CPU that was just added, and free them. */
static int pack_rows(struct gathering *gathering)
{
	struct funcprof_snapshot *snapshot = gathering->snapshot;
	struct funcprof_packed_row *packed;
	struct funcprof_row *row;

	list_for_each_entry(row, &gathering->rows, list) {
		row->symbol->data = NULL;
		if (finish_row(gathering, row))
			return -ENOMEM;
		if (!row->hits)
			continue;
		packed = funcprof_row_pack(row, snapshot->khz, &snapshot->symtab.arena);
		if (!packed)
			return -ENOMEM;
		list_add_tail(&packed->list, &gathering->packed);
		snapshot->nr_rows++;
		cond_resched();
	}
	INIT_LIST_HEAD(&gathering->rows);
	funcprof_arena_free(gathering->arena);
	return 0;
}

static int add_cpus(struct gathering *gathering, const struct cpumask *cpus)
{
	struct funcprof_snapshot *snapshot = gathering->snapshot;
	struct batch *batch __free(kvfree) = NULL;
	struct funcprof_profile *profile;
	struct funcprof_tables *store;
	int cpu, err;
	size_t most;

	guard(mutex)(&funcprof_profiler.mutex);
	profile = funcprof_profile();
	if (!profile)
		return 0;
	snapshot->khz = profile->base.clock.khz;

	if (funcprof_profiler.running) {
		batch = funcprof_alloc(sizeof(*batch));
		if (!batch)
			return -ENOMEM;
		gathering->batch = batch;
	}

	most = funcprof_tallies_count(profile);
	for_each_cpu(cpu, cpus) {
		store = funcprof_tables_of(profile, cpu);
		if (store)
			most = max(most, READ_ONCE(store->normal.nr_records));
	}
	err = funcprof_symtab_init(&snapshot->symtab, most, &profile->base.retired);

	for_each_cpu(cpu, cpus) {
		store = funcprof_tables_of(profile, cpu);
		if (!store || err)
			continue;
		err = add_table(gathering, &store->normal, cpu) ?:
		      add_table(gathering, &store->nmi, cpu);
		if (!err && profile->settings.mode == FUNCPROF_MODE_COUNT)
			err = funcprof_tallies_walk(profile, cpu, add_tally, gathering);
		if (!err && gathering->form == PER_CPU)
			err = pack_rows(gathering);
	}
	return err;
}

/* A sort can be long, and these are its only chance to let other tasks run. */
static int compare_rows(void *priv, const struct list_head *left, const struct list_head *right)
{
	const struct funcprof_row *a = list_entry(left, struct funcprof_row, list);
	const struct funcprof_row *b = list_entry(right, struct funcprof_row, list);

	cond_resched();
	if (a->sort_key != b->sort_key)
		return a->sort_key < b->sort_key;
	if (a->hits != b->hits)
		return a->hits < b->hits;
	return funcprof_symbol_compare(a->symbol, b->symbol);
}

/* The sort is stable, so rows that tie stay in the order of their CPUs. */
static int compare_packed(void *priv, const struct list_head *left, const struct list_head *right)
{
	cond_resched();
	return funcprof_packed_compare(list_entry(left, struct funcprof_packed_row, list),
				       list_entry(right, struct funcprof_packed_row, list));
}

static_assert(!offsetof(struct funcprof_row, list) && !offsetof(struct funcprof_packed_row, list));

/* Make the snapshot's rows those on @list, which has nr_rows of them. */
static int sort_rows(struct funcprof_snapshot *snapshot, struct list_head *list,
		     list_cmp_func_t compare)
{
	struct list_head *row;
	size_t i = 0;

	if (!snapshot->nr_rows)
		return 0;
	snapshot->rows = funcprof_arena_alloc(&snapshot->symtab.arena,
					      array_size(snapshot->nr_rows, sizeof(void *)));
	if (!snapshot->rows)
		return -ENOMEM;

	list_sort(NULL, list, compare);
	list_for_each(row, list) {
		snapshot->rows[i++] = row;
		cond_resched();
	}
	return 0;
}

static int collect(struct funcprof_snapshot *snapshot, const struct cpumask *cpus, enum form form)
{
	struct funcprof_arena scratch = {};
	struct gathering gathering = {
		.snapshot	= snapshot,
		.form		= form,
		.arena		= form == PER_CPU ? &scratch : &snapshot->symtab.arena,
		.rows		= LIST_HEAD_INIT(gathering.rows),
		.packed		= LIST_HEAD_INIT(gathering.packed),
	};
	struct funcprof_row *row, *next;
	int err = add_cpus(&gathering, cpus);

	funcprof_arena_free(&scratch);
	if (err)
		return err;
	if (form == PER_CPU)
		return sort_rows(snapshot, &gathering.packed, compare_packed);

	list_for_each_entry_safe(row, next, &gathering.rows, list) {
		if (finish_row(&gathering, row))
			return -ENOMEM;
		cond_resched();
		if (row->hits)
			snapshot->nr_rows++;
		else
			list_del(&row->list);
	}
	return sort_rows(snapshot, &gathering.rows, compare_rows);
}

/* The rows of the view's CPU, by the time that the stock options select. No histograms. */
int funcprof_snapshot_stat(struct funcprof_snapshot *snapshot, const struct funcprof_view *view)
{
	return collect(snapshot, cpumask_of(view->cpu), STAT);
}

/* A row for each function, by total time. */
int funcprof_snapshot_merged(struct funcprof_snapshot *snapshot, const struct funcprof_view *view)
{
	return collect(snapshot, cpu_possible_mask, MERGED);
}

/* A packed row for each function on each CPU, by total time. */
int funcprof_snapshot_per_cpu(struct funcprof_snapshot *snapshot, const struct funcprof_view *view)
{
	return collect(snapshot, cpu_possible_mask, PER_CPU);
}
