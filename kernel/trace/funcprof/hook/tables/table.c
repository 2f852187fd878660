// SPDX-License-Identifier: GPL-2.0
/*
 * One CPU's records, in hash tables on pages from its pool.
 */
#include <linux/log2.h>
#include <linux/random.h>
#include <linux/sizes.h>
#include <linux/topology.h>

#include "hook/sample/sampler.h"
#include "hook/tables/paths.h"
#include "lib/memory.h"

/* With these, and the default cap, a CPU starts under 1 MiB in every mode. */
#define RECORD_SLOTS	16384
#define PATH_SLOTS	32768
#define RESERVE_BYTES	SZ_512K
/* A higher cap allows more paths, which get a slot for each so many bytes of it. */
#define CAP_PER_PATH_SLOT	SZ_1K
/* Few functions run in NMIs. */
#define NMI_SHARE	64

struct funcprof_record funcprof_no_record __read_mostly;

static const size_t record_sizes[] = {
	[FUNCPROF_MODE_TIME]	= sizeof(struct funcprof_record),
	[FUNCPROF_MODE_COUNT]	= offsetofend(struct funcprof_record, hits),
	[FUNCPROF_MODE_PATHS]	= sizeof(struct funcprof_record),
	[FUNCPROF_MODE_SAMPLE]	= sizeof(struct funcprof_sampler),
};

static void sampler_init(struct funcprof_sampler *sampler)
{
	sampler->turns.counter = &sampler->turns.own;
	funcprof_stats_init(&sampler->unseen_stats);
}

static struct funcprof_record *table_insert(struct funcprof_table *table, unsigned long ip)
{
	struct funcprof_record **slot = funcprof_slot(&table->hash, ip);
	struct funcprof_record *record;

	record = funcprof_pool_alloc(&table->cursor, table->record_size);
	if (!record)
		return NULL;

	record->ip = ip;
	if (table->record_size >= sizeof(*record))
		funcprof_stats_init(&record->stats);
	if (table->record_size == sizeof(struct funcprof_sampler))
		sampler_init(to_sampler(record));
	record->next = *slot;
	*slot = record;
	record->older = table->records;
	WRITE_ONCE(table->nr_records, table->nr_records + 1);
	/* Pairs with the acquire in funcprof_table_records(). */
	smp_store_release(&table->records, record);
	return record;
}

/*
 * The record for @ip, new if need be; or NULL for lack of memory. It moves to the
 * front of its chain, where the short entry will find it.
 */
struct funcprof_record *__funcprof_table_get(struct funcprof_table *table, unsigned long ip)
{
	struct funcprof_record **slot = funcprof_slot(&table->hash, ip), **link, *record;

	for (link = slot; (record = *link); link = &record->next) {
		if (!funcprof_record_is(record, ip))
			continue;
		*link = record->next;
		record->next = *slot;
		*slot = record;
		return record;
	}
	return table_insert(table, ip);
}

/* Allocate up to @slots pointers, in at most an eighth of @cap, and set @mask to match. */
static void *alloc_slots(struct funcprof_tables *store, size_t slots, size_t cap,
			 unsigned long *mask)
{
	size_t bytes = rounddown_pow_of_two(min(slots * sizeof(void *), cap / 8));
	void *memory = funcprof_alloc_unfaulting(&bytes, __GFP_ZERO, store->base.pool.node);

	*mask = bytes / sizeof(void *) - 1;
	store->base.fixed_bytes += bytes;
	return memory;
}

/* @table gets 1/@share of the hash slots and paths that @cap allows. */
static int table_init(struct funcprof_table *table, struct funcprof_tables *store,
		      enum funcprof_mode mode, size_t cap, unsigned int share)
{
	size_t i;

	cap /= share;
	table->cursor.pool = &store->base.pool;
	table->record_size = record_sizes[mode];
	table->random = get_random_u32();

	table->hash.slots = alloc_slots(store, RECORD_SLOTS / share, cap, &table->hash.mask);
	if (!table->hash.slots)
		return -ENOMEM;
	for (i = 0; i <= table->hash.mask; i++)
		table->hash.slots[i] = &funcprof_no_record;

	if (mode != FUNCPROF_MODE_PATHS && mode != FUNCPROF_MODE_SAMPLE)
		return 0;

	table->path_slots = alloc_slots(store, max(PATH_SLOTS / share, cap / CAP_PER_PATH_SLOT),
					cap, &table->path_mask);
	table->guess = &table->no_guess;
	table->max_nodes = (cap / 2 - (table->path_mask + 1) * sizeof(void *)) /
			   sizeof(struct funcprof_node);
	return table->path_slots ? 0 : -ENOMEM;
}

/* A store for @cpu that never takes more than @cap_kb, or NULL for lack of memory. */
struct funcprof_tables *funcprof_tables_create(int cpu, enum funcprof_mode mode,
					       unsigned int cap_kb)
{
	size_t cap = min_t(u64, (u64)cap_kb * SZ_1K, SIZE_MAX);
	struct funcprof_tables *store;

	store = funcprof_alloc_node(sizeof(*store), cpu_to_node(cpu));
	if (!store)
		return NULL;
	store->base.fixed_bytes = sizeof(*store);

	/* An empty pool first: it gives the node, and makes the store safe to destroy. */
	funcprof_pool_init(&store->base.pool, cpu, 0, 0);
	if (table_init(&store->normal, store, mode, cap, 1) ||
	    table_init(&store->nmi, store, mode, cap, NMI_SHARE) ||
	    funcprof_pool_init(&store->base.pool, cpu, RESERVE_BYTES,
			       cap - store->base.fixed_bytes)) {
		funcprof_tables_destroy(&store->base);
		return NULL;
	}
	return store;
}

void funcprof_tables_destroy(struct funcprof_store *base)
{
	struct funcprof_tables *store = to_tables(base);

	kvfree(store->normal.hash.slots);
	kvfree(store->normal.path_slots);
	kvfree(store->nmi.hash.slots);
	kvfree(store->nmi.path_slots);
	funcprof_store_destroy(base);
}
