/* SPDX-License-Identifier: GPL-2.0 */
/*
 * One CPU's records, in hash tables on pages from its pool.
 *
 * Only the owning CPU changes a table, with interrupts off. NMIs have a table
 * of their own. Nothing is removed until the whole store is freed.
 */
#ifndef _FUNCPROF_TABLE_H
#define _FUNCPROF_TABLE_H

#include "core/collector.h"
#include "hook/tables/route.h"
#include "lib/stats.h"

enum funcprof_mode {
	FUNCPROF_MODE_TIME,
	FUNCPROF_MODE_COUNT,
	FUNCPROF_MODE_PATHS,
	FUNCPROF_MODE_SAMPLE,
};

/* The ways to lose a call. Documentation/trace/funcprof/interface.rst explains each. */
enum funcprof_loss {
	FUNCPROF_LOST_MEMORY,
	FUNCPROF_LOST_DEPTH,
	FUNCPROF_LOST_NO_STACK,
	FUNCPROF_LOST_NESTED_NMI,
	FUNCPROF_LOST_CPU_OFFLINE,
	FUNCPROF_LOST_PATHS,
	FUNCPROF_LOSSES
};

/**
 * struct funcprof_record - one function on one CPU. Times are in ticks.
 * @ip: the function's ftrace site; once that text is freed, its retired key
 * @next: the hash chain
 * @older: the list of all records in the table
 * @hits: calls entered here. In count mode the record ends after this.
 * @active: open calls in the context that runs now; above 1 is recursion
 * @self: the completed calls' own time
 * @raw: their time before compensation
 * @stats: their time
 * @nested: the part of @stats.sum that ran under another call of this function
 * @sleep: time switched out, of the calls that are not @nested
 * @runq: the part of @sleep spent runnable
 * @irq: time under interrupts, of the calls that are not @nested
 * @hidden: what the sleep-time and graph-time options take off @stats.sum
 * @hidden_squares: and off @stats.squares
 * @untimed: calls that will not be in @stats
 * @arrived: open calls that migrated here
 * @left: open calls that migrated away; added to by the CPU they went to
 * @abandoned: open calls that had nowhere to go, and stay untimed; likewise
 */
struct funcprof_record {
	unsigned long		ip;
	struct funcprof_record	*next;
	struct funcprof_record	*older;
	u64			hits;

	unsigned int		active;
	u64			self;
	u64			raw;
	struct funcprof_stats	stats;

	u64			nested;
	u64			sleep;
	u64			runq;
	u64			irq;
	u64			hidden;
	struct funcprof_u128	hidden_squares;
	u64			untimed;
	unsigned long		arrived;
	atomic_long_t		left;
	atomic_long_t		abandoned;
};

/* Every chain ends in funcprof_no_record, so that the first probe needs no NULL test. */
struct funcprof_hash {
	struct funcprof_record	**slots;
	unsigned long		mask;
};

extern struct funcprof_record funcprof_no_record;

/**
 * struct funcprof_table - what one context class of one CPU records
 * @hash: the records by address
 * @records: the newest record; other CPUs may follow the list from here
 * @nr_records: how many there are
 * @record_size: how much of struct funcprof_record, or funcprof_sampler, is allocated
 * @path_slots: the paths by parent, function and site; NULL if none are kept
 * @path_mask: the number of @path_slots, less one
 * @guess: where to find the path that the next call will probably take
 * @no_guess: what @guess points to at first
 * @nodes: the newest path; other CPUs may follow the list from here
 * @nr_nodes: how many paths there are
 * @max_nodes: how many there may be
 * @cursor: where memory comes from
 * @spare_chunks: the pieces of trails that it has made, and that are not in use
 * @chunk_bytes: the size of all that it has made
 * @clamped: calls whose time had to be raised
 * @lost: calls lost, by cause
 * @passes: how often each route was taken, but for the common one and the trampolines' own
 * @spent: what switches and interrupts have spent on open calls; in sample mode, also what
 *	the full entry and return have timed themselves at
 * @random: the state of sample mode's generator
 * @worked: about the self time of all its calls, but for any that was long
 * @debt: how far its turns are ahead of their share of the calls; see turns.c
 * @settled_at: when time was last counted against @debt
 */
struct funcprof_table {
	struct funcprof_hash	hash;
	struct funcprof_record	*records;
	size_t			nr_records;
	size_t			record_size;

	struct funcprof_node	**path_slots;
	unsigned long		path_mask;
	struct funcprof_node	**guess;
	struct funcprof_node	*no_guess;
	struct funcprof_node	*nodes;
	unsigned int		nr_nodes;
	unsigned int		max_nodes;

	struct funcprof_cursor	cursor;
	struct llist_head	spare_chunks;
	size_t			chunk_bytes;
	u64			clamped;
	u64			lost[FUNCPROF_LOSSES];
	u64			passes[FUNCPROF_ROUTES];
	u64			spent;
	u32			random;
	u64			worked;
	s64			debt;
	u64			settled_at;
};

/**
 * struct funcprof_tables - the profiler's store: all that one CPU records
 * @base: its pool has the pages of both tables
 * @normal: for tasks, and soft and hard interrupts
 * @nmi: for NMIs
 * @nmis: how many NMIs have used @nmi; tells a reader that it was interrupted
 */
struct funcprof_tables {
	struct funcprof_store	base;
	struct funcprof_table	normal;
	struct funcprof_table	nmi;
	unsigned int		nmis;
};

#define to_tables(store)	container_of(store, struct funcprof_tables, base)

struct funcprof_tables *funcprof_tables_create(int cpu, enum funcprof_mode mode,
					       unsigned int cap_kb);
void funcprof_tables_destroy(struct funcprof_store *store);
struct funcprof_record *__funcprof_table_get(struct funcprof_table *table, unsigned long ip);

/* Functions are spread evenly through the text, so their address is hash enough. */
static __always_inline struct funcprof_record **funcprof_slot(const struct funcprof_hash *hash,
							      unsigned long ip)
{
	return &hash->slots[ip >> 4 & hash->mask];
}

/* How far down a chain the short entries look. The full one goes on, and reorders the chain. */
#define FUNCPROF_NEAR	3

static __always_inline bool funcprof_record_is(const struct funcprof_record *record,
					       unsigned long ip)
{
	/* A module's retirement may change an ip meanwhile, to nothing that is looked up. */
	return data_race(record->ip == ip);
}

/* Sets @record to the one for @ip, if that is near the front of its chain. */
static __always_inline bool funcprof_find(const struct funcprof_hash *hash, unsigned long ip,
					  struct funcprof_record **record)
{
	unsigned int left = FUNCPROF_NEAR;

	*record = *funcprof_slot(hash, ip);
	if (likely(funcprof_record_is(*record, ip)))
		return true;
	while (--left && (*record = (*record)->next)) {
		if (funcprof_record_is(*record, ip))
			return true;
	}
	return false;
}

/* The record for @ip, new if need be; or NULL for lack of memory. */
static __always_inline struct funcprof_record *funcprof_table_get(struct funcprof_table *table,
								  unsigned long ip)
{
	struct funcprof_record *record;

	return funcprof_find(&table->hash, ip, &record) ? record : __funcprof_table_get(table, ip);
}

/* The newest record, from any CPU. */
static inline struct funcprof_record *funcprof_table_records(struct funcprof_table *table)
{
	/* Pairs with the release in table_insert(). */
	return smp_load_acquire(&table->records);
}

#endif /* _FUNCPROF_TABLE_H */
