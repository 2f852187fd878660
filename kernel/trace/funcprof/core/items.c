// SPDX-License-Identifier: GPL-2.0
/*
 * Making items, and naming them. An item keeps its name, which so outlives the modules and
 * cgroups that its key refers to.
 */
#include "core/format.h"
#include "core/items.h"
#include "lib/memory.h"

/* A new item in @chain, or NULL for lack of memory. Any context; calls nothing traceable. */
void *funcprof_item_add(struct funcprof_keyed_store *store, void **chain, const void *key,
			size_t size)
{
	struct funcprof_collection *collection = store->base.collection;
	const struct funcprof_layout *layout = collection->collector->layout;
	const struct funcprof_column *column;
	struct funcprof_item *item;

	item = funcprof_pool_alloc(&store->base.cursor, layout->key_offset + size);
	if (!item)
		return NULL;

	memcpy((void *)item + layout->key_offset, key, size);
	item->key_size = size;
	item->id = atomic_inc_return(&collection->last_id);
	for (column = layout->columns; column->type; column++) {
		if (column->type == FUNCPROF_COLUMN_DURATIONS)
			funcprof_stats_init((void *)item + column->offset);
	}
	funcprof_link_add(store, chain, &item->link);
	return item;
}

void funcprof_name_text(struct funcprof_namer *namer, const char *text)
{
	char *room;
	size_t size;

	if (seq_buf_puts(&namer->out, *text ? " " : " -"))
		return;
	size = seq_buf_get_buf(&namer->out, &room);
	size = min_t(size_t, size,
		     string_escape_str(text, room, size, FUNCPROF_ESCAPE_FLAGS, FUNCPROF_ESCAPED));
	seq_buf_commit(&namer->out, size);
}

/* As in funcprof/functions: the name, the module and the offset. */
int funcprof_name_function(struct funcprof_namer *namer, unsigned long address)
{
	const struct funcprof_place *place = funcprof_symtab_lookup(&namer->symtab, address);

	if (!place)
		return -ENOMEM;
	seq_buf_printf(&namer->out, " %s %s %lu", place->symbol->name, place->symbol->module,
		       place->symbol->offset);
	return 0;
}

int funcprof_name_stack(struct funcprof_namer *namer, const unsigned long *frames,
			unsigned int count)
{
	unsigned int i;

	if (!count)
		seq_buf_puts(&namer->out, " -");
	for (i = 0; i < count; i++) {
		/* A call that does not return can be the last instruction of its function. */
		const struct funcprof_place *place = funcprof_symtab_lookup(&namer->symtab,
									    frames[i] - 1);

		if (!place)
			return -ENOMEM;
		seq_buf_printf(&namer->out, "%c%s", i ? ';' : ' ', place->symbol->name);
		if (funcprof_symbol_is_known(place->symbol))
			seq_buf_printf(&namer->out, "+%#lx", place->delta + 1);
		if (strcmp(place->symbol->module, "vmlinux"))
			seq_buf_printf(&namer->out, "[%s]", place->symbol->module);
	}
	return 0;
}

static int name_item(struct funcprof_namer *namer, struct funcprof_item *item)
{
	const struct funcprof_layout *layout = namer->collection->collector->layout;
	char *name;
	int err;

	seq_buf_init(&namer->out, namer->text, sizeof(namer->text));
	err = layout->name(namer, (void *)item + layout->key_offset);
	if (err)
		return err == -EAGAIN ? 0 : err;
	name = funcprof_arena_alloc(&namer->collection->names, seq_buf_used(&namer->out) + 1);
	if (!name)
		return -ENOMEM;
	item->name = memcpy(name, namer->text, seq_buf_used(&namer->out));
	return 0;
}

/* Name the items that have no name yet. */
int funcprof_items_name(struct funcprof_collection *collection)
{
	struct funcprof_namer *namer __free(kvfree) = funcprof_alloc(sizeof(*namer));
	struct funcprof_item *item;
	int cpu, err = 0;

	if (!namer || funcprof_symtab_init(&namer->symtab, atomic_read(&collection->last_id), NULL))
		return -ENOMEM;

	namer->collection = collection;
	for (cpu = 0; funcprof_next_store(collection, &cpu); cpu++) {
		for (item = funcprof_newest(collection->stores[cpu]); item && !err;
		     item = item->link.older) {
			err = item->name ? 0 : name_item(namer, item);
			cond_resched();
		}
	}
	funcprof_symtab_free(&namer->symtab);
	return err;
}

/*
 * Name the items while that can be done, and then spoil each word of a key that points into the
 * module, so that no hook matches it again. If a word only looks like such an address, its item
 * gets a twin of the same name, and the two make one row.
 */
void funcprof_items_retire(const struct funcprof_going *going)
{
	struct funcprof_collection *collection = going->collection;
	size_t key_offset = collection->collector->layout->key_offset;
	struct funcprof_item *item;
	unsigned int i;
	int cpu;

	funcprof_items_name(collection);
	for (cpu = 0; funcprof_next_store(collection, &cpu); cpu++) {
		for (item = funcprof_newest(collection->stores[cpu]); item;
		     item = item->link.older) {
			unsigned long *key = (void *)item + key_offset;

			for (i = 0; i < item->key_size / sizeof(long); i++) {
				if (funcprof_is_going(going, key[i]))
					WRITE_ONCE(key[i], ULONG_MAX);
			}
			cond_resched();
		}
	}
}
