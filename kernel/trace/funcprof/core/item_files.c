// SPDX-License-Identifier: GPL-2.0
/*
 * The tables of a collector that has a layout: its items, copied, added up by name and printed.
 */
#include <linux/jhash.h>
#include <linux/sort.h>

#include "core/files.h"
#include "core/format.h"
#include "core/items.h"
#include "lib/memory.h"

#define MAX_HEADER	1024

/* The items of one name. @key is one of theirs, and lasts only while the snapshot is taken. */
struct row {
	struct row			*next;
	const struct funcprof_layout	*layout;
	const char			*name;
	const void			*key;
	unsigned int			id;
	int				cpu;
	struct funcprof_summary		durations[FUNCPROF_MAX_DURATIONS];
	u64				values[];	/* by column */
};

/* A snapshot that is being taken. Items with an id above @last_id are too new for it. */
struct merger {
	struct funcprof_snapshot	*snapshot;
	const struct funcprof_layout	*layout;
	bool				per_cpu;
	unsigned int			last_id;
	struct row			**chains;
	struct funcprof_chunk		chunks[FUNCPROF_MAX_DURATIONS][FUNCPROF_MAX_CHUNKS];
	u8				copy[] __aligned(8);
};

/* Returns whether the item has recorded anything. */
static bool copy_item(struct merger *merger, const struct funcprof_item *item)
{
	const struct funcprof_column *column;
	unsigned int seq, n;
	bool used;

	do {
		seq = raw_read_seqcount_begin(&item->seq);
		memcpy(merger->copy, item, merger->layout->key_offset);
		used = false;
		for (column = merger->layout->columns, n = 0; column->type; column++) {
			const struct funcprof_stats *live = (void *)item + column->offset;
			struct funcprof_stats *stats = (void *)merger->copy + column->offset;

			if (column->type == FUNCPROF_COLUMN_SUM)
				used |= *(u64 *)(merger->copy + column->offset) != 0;
			if (column->type != FUNCPROF_COLUMN_DURATIONS)
				continue;
			/* It is followed before the copy is known to be whole. */
			stats->chunks = READ_ONCE(live->chunks);
			funcprof_stats_detach(stats, merger->chunks[n++]);
			used |= funcprof_stats_total(stats) != 0;
		}
	} while (read_seqcount_retry(&item->seq, seq));
	return used;
}

static struct row *row_of(struct merger *merger, const struct funcprof_item *item, int cpu)
{
	struct funcprof_snapshot *snapshot = merger->snapshot;
	size_t length = strlen(item->name), nr_columns = 0;
	struct row **chain, *row;

	chain = &merger->chains[reciprocal_scale(jhash(item->name, length, 0), merger->last_id)];
	for (row = *chain; row; row = row->next) {
		if (!strcmp(row->name, item->name) && (!merger->per_cpu || row->cpu == cpu))
			return row;
	}

	while (merger->layout->columns[nr_columns].type)
		nr_columns++;
	row = funcprof_arena_alloc(&snapshot->symtab.arena,
				   struct_size(row, values, nr_columns) + length + 1);
	if (!row)
		return NULL;
	row->layout = merger->layout;
	row->name = memcpy(row->values + nr_columns, item->name, length);
	row->key = (void *)item + merger->layout->key_offset;
	row->id = item->id;
	row->next = *chain;
	*chain = row;
	snapshot->rows[snapshot->nr_rows++] = row;
	return row;
}

/* Whether the item that was just copied has the longest of @row's first durations. */
static bool is_worst(const struct merger *merger, const struct row *row)
{
	const struct funcprof_column *column = merger->layout->columns;
	const struct funcprof_stats *stats;

	while (column->type && column->type != FUNCPROF_COLUMN_DURATIONS)
		column++;
	stats = (const void *)merger->copy + column->offset;
	return !row->durations->moments.count || stats->max > row->durations->max;
}

static int add_item(struct merger *merger, const struct funcprof_item *item, int cpu)
{
	const struct funcprof_column *columns = merger->layout->columns;
	unsigned int i, n = 0;
	struct row *row;
	bool worst;

	if (item->id > merger->last_id || !item->name || !copy_item(merger, item))
		return 0;
	row = row_of(merger, item, cpu);
	if (!row)
		return -ENOMEM;

	row->id = min(row->id, item->id);
	worst = is_worst(merger, row);
	if (worst)
		row->cpu = cpu;
	for (i = 0; columns[i].type; i++) {
		void *figure = merger->copy + columns[i].offset;

		if (columns[i].type == FUNCPROF_COLUMN_SUM)
			row->values[i] += *(u64 *)figure;
		else if (columns[i].type == FUNCPROF_COLUMN_AT_WORST && worst)
			row->values[i] = *(u64 *)figure;
		else if (columns[i].type == FUNCPROF_COLUMN_DURATIONS &&
			 funcprof_summary_add(&row->durations[n++], figure,
					      &merger->snapshot->symtab.arena))
			return -ENOMEM;
	}
	return 0;
}

static int compare_rows(const void *left, const void *right)
{
	const struct row *a = *(void * const *)left, *b = *(void * const *)right;

	cond_resched();
	if (a->layout->compare)
		return a->layout->compare(a->key, b->key) ?: a->cpu - b->cpu;
	if (a->durations->moments.sum != b->durations->moments.sum)
		return a->durations->moments.sum < b->durations->moments.sum ? 1 : -1;
	return a->id < b->id ? -1 : 1;
}

static int take_rows(struct funcprof_snapshot *snapshot, struct funcprof_collection *collection,
		     bool per_cpu)
{
	const struct funcprof_layout *layout = collection->collector->layout;
	struct merger *merger __free(kvfree) = funcprof_alloc(sizeof(*merger) + layout->key_offset);
	unsigned int last_id = atomic_read(&collection->last_id);
	struct funcprof_arena *arena = &snapshot->symtab.arena;
	const struct funcprof_item *item;
	int cpu;

	if (!merger || funcprof_items_name(collection))
		return -ENOMEM;
	merger->snapshot = snapshot;
	merger->layout = layout;
	merger->per_cpu = per_cpu;
	merger->last_id = last_id;
	merger->chains = funcprof_arena_alloc(arena, array_size(last_id + 1, sizeof(void *)));
	snapshot->rows = funcprof_arena_alloc(arena, array_size(last_id + 1, sizeof(void *)));
	if (!merger->chains || !snapshot->rows)
		return -ENOMEM;

	snapshot->khz = collection->clock.khz;
	for (cpu = 0; funcprof_next_store(collection, &cpu); cpu++) {
		for (item = funcprof_newest(collection->stores[cpu]); item;
		     item = item->link.older) {
			if (add_item(merger, item, cpu))
				return -ENOMEM;
			cond_resched();
		}
	}
	sort(snapshot->rows, snapshot->nr_rows, sizeof(void *), compare_rows, NULL);
	return 0;
}

static void name_column(struct seq_buf *out, const struct funcprof_layout *layout,
			const struct funcprof_column *column)
{
	static const char * const parts[] = { "total", "min", "avg", "max", "p50", "p90", "p99" };
	unsigned int i;

	if (column->type == FUNCPROF_COLUMN_KEY && layout->name_columns)
		return layout->name_columns(out);
	if (column->type != FUNCPROF_COLUMN_DURATIONS)
		seq_buf_printf(out, " %s", column->name);
	for (i = 0; column->type == FUNCPROF_COLUMN_DURATIONS && i < ARRAY_SIZE(parts); i++)
		seq_buf_printf(out, " %s%s%s_ns", column->name, *column->name ? "_" : "", parts[i]);
}

/* The first column: the id or the key. */
static void put_first(struct seq_file *m, const struct row *row)
{
	if (row->layout->columns->type == FUNCPROF_COLUMN_ID)
		seq_put_decimal_ull(m, "", row->id);
	else
		seq_puts(m, row->name + 1);
}

static void row_show(struct seq_file *m, const struct funcprof_snapshot *snapshot, const void *data)
{
	const struct row *row = data;
	const struct funcprof_column *columns = row->layout->columns;
	unsigned int i, n = 0;

	put_first(m, row);
	for (i = 1; columns[i].type; i++) {
		if (columns[i].type == FUNCPROF_COLUMN_KEY)
			seq_puts(m, row->name);
		else if (columns[i].type == FUNCPROF_COLUMN_DURATIONS)
			funcprof_put_durations(m, &row->durations[n++], snapshot->khz);
		else if (columns[i].type == FUNCPROF_COLUMN_COUNT)
			funcprof_put_number(m, row->durations->moments.count);
		else if (columns[i].type == FUNCPROF_COLUMN_WORST_CPU)
			funcprof_put_number(m, row->cpu);
		else
			funcprof_put_number(m, row->values[i]);
	}
	seq_putc(m, '\n');
}

static void bars_show(struct seq_file *m, const struct funcprof_snapshot *snapshot,
		      const void *data)
{
	const struct row *row = data;
	const struct funcprof_summary *durations = row->durations;
	const struct funcprof_column *column;

	for (column = row->layout->columns; column->type; column++) {
		struct funcprof_bar bar = {};

		if (column->type != FUNCPROF_COLUMN_DURATIONS)
			continue;
		while (funcprof_summary_next_bar(durations, snapshot->khz, &bar)) {
			put_first(m, row);
			seq_printf(m, "%s%s %llu %llu %llu\n", *column->name ? " " : "",
				   column->name, bar.low_ns, bar.high_ns, bar.count);
		}
		durations++;
	}
}

static void make_header(struct seq_buf *out, const struct funcprof_layout *layout, bool bars)
{
	const struct funcprof_column *column = layout->columns;
	bool named = false;

	name_column(out, layout, column);
	for (column++; column->type; column++) {
		named |= column->type == FUNCPROF_COLUMN_DURATIONS && *column->name;
		if (!bars)
			name_column(out, layout, column);
	}
	seq_buf_printf(out, "%s%s\n", bars && named ? " kind" : "",
		       bars ? " low_ns high_ns count" : "");
}

static int take(struct funcprof_snapshot *snapshot, const struct funcprof_view *view)
{
	char *header = funcprof_arena_alloc(&snapshot->symtab.arena, MAX_HEADER);
	struct funcprof_collector *collector = view->collector;
	struct seq_buf out;

	if (!header)
		return -ENOMEM;
	seq_buf_init(&out, header, MAX_HEADER);

	guard(mutex)(&collector->mutex);
	make_header(&out, collector->layout, view->show == bars_show);
	snapshot->header = seq_buf_str(&out) + 1;
	if (!collector->collection)
		return 0;
	return take_rows(snapshot, collector->collection, !strcmp(view->name, "per_cpu"));
}

int __init funcprof_item_files_create(struct funcprof_collector *collector)
{
	const struct funcprof_view views[] = {
		{ collector->layout->file, take, .show = row_show },
		{ "histograms", take, .show = bars_show },
		{ collector->layout->per_cpu ? "per_cpu" : NULL, take, .show = row_show },
		{}
	};

	return funcprof_add_views(collector, collector->dir, views);
}
