// SPDX-License-Identifier: GPL-2.0
/*
 * The worst distinct sections: merging the CPUs' lists, and naming their places.
 */
#include <linux/sort.h>

#include "collectors/irqsoff/sections.h"
#include "core/format.h"

/* A site on all CPUs. */
struct worst_row {
	const struct funcprof_place	*start;
	const struct funcprof_place	*end;
	unsigned int			rank;
	int				cpu;
	u64				count;
	u64				total;
	struct funcprof_occurrence	worst;
	const struct funcprof_place	*frames[FUNCPROF_SECTION_FRAMES];
};

struct slot_read {
	unsigned int			index;
	struct funcprof_occurrence	copy;
};

static void copy_slot(struct funcprof_store *store, void *data)
{
	struct slot_read *read = data;

	read->copy = to_section_store(store)->worst[read->index];
}

struct site_read {
	const struct funcprof_site	*site;
	struct worst_row		*row;
};

static void add_site(struct funcprof_store *store, void *data)
{
	struct site_read *read = data;

	read->row->count += read->site->count;
	read->row->total += read->site->total;
}

/* By name, since a place has another address each time that its module is loaded. */
static int place_compare(const struct funcprof_place *a, const struct funcprof_place *b)
{
	if (a->symbol != b->symbol)
		return funcprof_symbol_compare(a->symbol, b->symbol);
	return (a->delta > b->delta) - (a->delta < b->delta);
}

static int row_compare(const void *left, const void *right)
{
	const struct worst_row *a = *(void * const *)left, *b = *(void * const *)right;

	if (a->worst.ticks != b->worst.ticks)
		return a->worst.ticks > b->worst.ticks ? -1 : 1;
	return place_compare(a->start, b->start) ?: place_compare(a->end, b->end);
}

/* The row of @site; or, if it has none, NULL or with @add a new one; or an ERR_PTR(). */
static struct worst_row *find_row(struct funcprof_snapshot *snapshot,
				  const struct funcprof_site *site, bool add)
{
	const struct funcprof_place *start = funcprof_symtab_lookup(&snapshot->symtab, site->start);
	const struct funcprof_place *end = funcprof_symtab_lookup(&snapshot->symtab, site->end);
	struct worst_row *row;
	size_t i;

	if (!start || !end)
		return ERR_PTR(-ENOMEM);
	for (i = 0; i < snapshot->nr_rows; i++) {
		row = snapshot->rows[i];
		if (!place_compare(row->start, start) && !place_compare(row->end, end))
			return row;
	}
	if (!add)
		return NULL;

	row = funcprof_arena_alloc(&snapshot->symtab.arena, sizeof(*row));
	if (!row)
		return ERR_PTR(-ENOMEM);
	row->start = start;
	row->end = end;
	snapshot->rows[snapshot->nr_rows++] = row;
	return row;
}

/* Merge the list of @cpu into the rows, and keep the worst. */
static int add_worst(struct funcprof_snapshot *snapshot, struct funcprof_collection *collection,
		     int cpu)
{
	size_t most = to_section_store(collection->stores[cpu])->nr_worst;
	struct slot_read read;

	for (read.index = 0; read.index < most; read.index++) {
		struct worst_row *row;

		funcprof_on_cpu(collection, cpu, copy_slot, &read);
		if (!read.copy.site)
			break;
		row = find_row(snapshot, read.copy.site, true);
		if (IS_ERR(row))
			return PTR_ERR(row);
		if (!row->worst.site || read.copy.ticks > row->worst.ticks) {
			row->worst = read.copy;
			row->cpu = cpu;
		}
		cond_resched();
	}
	sort(snapshot->rows, snapshot->nr_rows, sizeof(void *), row_compare, NULL);
	snapshot->nr_rows = min(snapshot->nr_rows, most);
	return 0;
}

/* A site counts on every CPU, also where it is not among the worst. */
static int add_counts(struct funcprof_snapshot *snapshot, struct funcprof_collection *collection,
		      int cpu)
{
	struct funcprof_site *site;

	for (site = funcprof_newest(collection->stores[cpu]); site; site = site->link.older) {
		struct site_read read = { site, find_row(snapshot, site, false) };

		if (IS_ERR(read.row))
			return PTR_ERR(read.row);
		if (read.row)
			funcprof_on_cpu(collection, cpu, add_site, &read);
		cond_resched();
	}
	return 0;
}

static int name_frames(struct funcprof_snapshot *snapshot, struct worst_row *row)
{
	unsigned int i;

	for (i = 0; i < row->worst.nr_frames; i++) {
		row->frames[i] = funcprof_symtab_lookup(&snapshot->symtab, row->worst.frames[i]);
		if (!row->frames[i])
			return -ENOMEM;
	}
	return 0;
}

int funcprof_worst_take(struct funcprof_snapshot *snapshot, struct funcprof_collection *collection)
{
	int cpu, err = funcprof_symtab_init(&snapshot->symtab, 1024, &collection->retired);
	size_t i;

	snapshot->rows = funcprof_arena_alloc(&snapshot->symtab.arena,
					      2 * FUNCPROF_MAX_WORST * sizeof(void *));
	if (!snapshot->rows)
		return -ENOMEM;
	for (cpu = 0; funcprof_next_store(collection, &cpu); cpu++)
		err = err ?: add_worst(snapshot, collection, cpu);
	for (cpu = 0; funcprof_next_store(collection, &cpu); cpu++)
		err = err ?: add_counts(snapshot, collection, cpu);

	for (i = 0; i < snapshot->nr_rows && !err; i++) {
		struct worst_row *row = snapshot->rows[i];

		row->rank = i + 1;
		err = name_frames(snapshot, row);
	}
	return err;
}

/* Three columns: function+0x1f, the module, and the offset in its text. */
static void put_place(struct seq_file *m, const struct funcprof_place *place)
{
	const struct funcprof_symbol *symbol = place->symbol;

	seq_printf(m, " %s+0x%lx %s %lu", symbol->name, place->delta, symbol->module,
		   symbol->offset + place->delta);
}

void funcprof_worst_show(struct seq_file *m, const struct funcprof_snapshot *snapshot,
			 const void *data)
{
	const struct worst_row *row = data;
	u64 ns = funcprof_ticks_to_ns(row->worst.ticks, snapshot->khz);

	seq_printf(m, "%u %llu %llu", row->rank, ns, row->count);
	funcprof_put_ticks(m, row->total, snapshot->khz);
	put_place(m, row->start);
	put_place(m, row->end);
	seq_printf(m, " %d %d ", row->cpu, row->worst.pid);
	seq_escape_str(m, *row->worst.comm ? row->worst.comm : "-", FUNCPROF_ESCAPE_FLAGS,
		       FUNCPROF_ESCAPED);
	seq_printf(m, " %llu %llu\n", funcprof_elapsed(ns, row->worst.end_ns), row->worst.end_ns);
}

void funcprof_worst_show_stack(struct seq_file *m, const struct funcprof_snapshot *snapshot,
			       const void *data)
{
	const struct worst_row *row = data;
	unsigned int i;

	for (i = 0; i < row->worst.nr_frames; i++) {
		seq_printf(m, "%u %u", row->rank, i);
		put_place(m, row->frames[i]);
		seq_putc(m, '\n');
	}
}

static void retire_store(struct funcprof_section_store *store, const struct funcprof_going *going)
{
	struct funcprof_site *site;
	unsigned int i, frame;

	for (site = funcprof_newest(&store->keyed.base); site; site = site->link.older) {
		funcprof_retire(going, &site->start);
		funcprof_retire(going, &site->end);
	}
	for (i = 0; i < store->nr_worst; i++) {
		for (frame = 0; frame < FUNCPROF_SECTION_FRAMES; frame++)
			funcprof_retire(going, &store->worst[i].frames[frame]);
	}
}

/* Keep the names of the places in a module's text, which is about to be freed. */
void funcprof_worst_retire(const struct funcprof_going *going)
{
	struct funcprof_store *store;
	int cpu;

	for (cpu = 0; (store = funcprof_next_store(going->collection, &cpu)); cpu++)
		retire_store(to_section_store(store), going);
}
