/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A store that is a hash table, and the items in one that the core can read by itself.
 *
 * Only the store's own CPU adds to it, with interrupts off. Nothing is removed.
 */
#ifndef _FUNCPROF_ITEMS_H
#define _FUNCPROF_ITEMS_H

#include <linux/hash.h>
#include <linux/limits.h>
#include <linux/seq_buf.h>
#include <linux/seqlock.h>
#include <linux/sizes.h>

#include "core/collector.h"
#include "lib/stats.h"

#define FUNCPROF_CHAIN_BITS	10
#define FUNCPROF_MAX_DURATIONS	2

/* The start of whatever is in such a table: its hash chain, and the list of all. */
struct funcprof_link {
	void	*next;
	void	*older;
};

struct funcprof_keyed_store {
	struct funcprof_store	base;
	void			*newest;
	void			*chains[1 << FUNCPROF_CHAIN_BITS];
};

#define to_keyed_store(store)	container_of(store, struct funcprof_keyed_store, base)

static __always_inline void **funcprof_chain(struct funcprof_keyed_store *store, unsigned long hash)
{
	return &store->chains[hash_long(hash, FUNCPROF_CHAIN_BITS)];
}

/* From now on a reader can see @link, so it must be filled in. */
static inline void funcprof_link_add(struct funcprof_keyed_store *store, void **chain,
				     struct funcprof_link *link)
{
	link->next = *chain;
	link->older = store->newest;
	*chain = link;
	/* Pairs with the acquire in funcprof_newest(). */
	smp_store_release(&store->newest, link);
}

/* The head of the list of all, from any CPU. */
static inline void *funcprof_newest(struct funcprof_store *store)
{
	/* Pairs with the release in funcprof_link_add(). */
	return smp_load_acquire(&to_keyed_store(store)->newest);
}

/**
 * struct funcprof_item - the start of one key's figures on one CPU. The key comes last.
 * @link: see above
 * @name: the key as the text of its columns, once that was needed; under the collector's mutex
 * @id: counts up over all CPUs, as items are made
 * @key_size: in bytes; always whole words
 * @seq: a hook writes the figures under this, so that a reader needs no IPI to copy them
 */
struct funcprof_item {
	struct funcprof_link	link;
	const char		*name;
	unsigned int		id;
	unsigned int		key_size;
	seqcount_t		seq;
};

/* What a column prints, for the items of one name on all CPUs. */
enum funcprof_column_type {
	FUNCPROF_END_OF_COLUMNS,
	FUNCPROF_COLUMN_KEY,		/* the name, which can be several columns */
	FUNCPROF_COLUMN_ID,		/* a number for the row, which its histogram refers to */
	FUNCPROF_COLUMN_SUM,		/* a u64, added up */
	FUNCPROF_COLUMN_DURATIONS,	/* a struct funcprof_stats, as seven columns */
	FUNCPROF_COLUMN_COUNT,		/* how many of the first durations there are */
	FUNCPROF_COLUMN_WORST_CPU,	/* the CPU with the longest of those */
	FUNCPROF_COLUMN_AT_WORST,	/* a u64, as it is on that CPU */
};

/* The first is the key or the id. Durations named "run" are run_total_ns and so on. */
struct funcprof_column {
	const char			*name;
	enum funcprof_column_type	type;
	size_t				offset;
};

/* Where a key is put into words. Write a space before each column. */
struct funcprof_namer {
	struct funcprof_collection	*collection;
	struct funcprof_symtab		symtab;
	struct seq_buf			out;
	char				scratch[PATH_MAX];
	/* Holds two stacks of the longest symbols, and a path that is all escapes. */
	char				text[SZ_64K - 2 * PATH_MAX];
};

/**
 * struct funcprof_layout - a collector's items, and the files that the core makes of them
 * @file: the name of the table; there is also one called histograms
 * @per_cpu: whether there is also per_cpu, with a row for each item
 * @columns: in their order, and then an empty one
 * @key_offset: where in an item the key begins
 * @name: puts a key into words. It may sleep. Items of one name become one row.
 *	With -EAGAIN, the item is in no row until a later read.
 * @name_columns: if set, writes the header's part for the key, in place of its column's name
 * @compare: if set, orders the rows by two keys. Otherwise the most time comes first.
 */
struct funcprof_layout {
	const char			*file;
	bool				per_cpu;
	const struct funcprof_column	*columns;
	size_t				key_offset;
	int				(*name)(struct funcprof_namer *namer, const void *key);
	void				(*name_columns)(struct seq_buf *out);
	int				(*compare)(const void *a, const void *b);
};

void *funcprof_item_add(struct funcprof_keyed_store *store, void **chain, const void *key,
			size_t size);

/*
 * The item whose key, at @offset in it, is the @size bytes at @key: new if need be, or NULL for
 * lack of memory. Keys are compared as words, so zero the padding. If their sizes differ, so
 * must their first words.
 */
static __always_inline void *funcprof_item_get(struct funcprof_keyed_store *store, size_t offset,
					       const void *key, size_t size)
{
	const unsigned long *words = key;
	size_t count = size / sizeof(long), i;
	struct funcprof_item *item;
	unsigned long hash = 0;
	void **chain;

	for (i = 0; i < count; i++)
		hash = hash * 31 + words[i];
	chain = funcprof_chain(store, hash);
	for (item = *chain; item; item = item->link.next) {
		const unsigned long *other = (void *)item + offset;

		/* funcprof_items_retire() may be changing one. */
		for (i = 0; i < count && READ_ONCE(other[i]) == words[i]; i++)
			;
		if (i == count)
			return item;
	}
	return funcprof_item_add(store, chain, key, size);
}

/* After anything that may have taken memory. It calls traceable code. */
static __always_inline void funcprof_store_refill(struct funcprof_store *store)
{
	if (unlikely(store->pool.low))
		funcprof_pool_kick(&store->pool);
}

/* For a layout's name(): one column of other people's text; three that name a function. */
void funcprof_name_text(struct funcprof_namer *namer, const char *text);
int funcprof_name_function(struct funcprof_namer *namer, unsigned long address);
/* One column of return addresses, as NAME+OFFSET[MODULE] between semicolons. */
int funcprof_name_stack(struct funcprof_namer *namer, const unsigned long *frames,
			unsigned int count);

/* For the rest of the core, with the collector's mutex held. */
int funcprof_items_name(struct funcprof_collection *collection);
void funcprof_items_retire(const struct funcprof_going *going);
int funcprof_item_files_create(struct funcprof_collector *collector);

#endif /* _FUNCPROF_ITEMS_H */
