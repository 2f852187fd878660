// SPDX-License-Identifier: GPL-2.0
/*
 * The worst distinct sections: merging the CPUs' lists, and naming their places.
 */
#include <linux/module.h>
#include <linux/slab.h>
#include <linux/sort.h>

#include "collectors/irqsoff/sections.h"
#include "core/collector_files.h"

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

static void copy_slot(struct funcprof_irq_store *store, void *data)
{
	struct slot_read *read = data;

	read->copy = to_section_store(store)->worst[read->index];
}

struct site_read {
	const struct funcprof_site	*site;
	struct worst_row		*row;
};

static void add_site(struct funcprof_irq_store *store, void *data)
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
static int add_worst(struct funcprof_snapshot *snapshot, struct funcprof_irq_collector *collector,
		     int cpu)
{
	size_t most = to_section_store(collector->run->stores[cpu])->nr_worst;
	struct slot_read read;

	for (read.index = 0; read.index < most; read.index++) {
		struct worst_row *row;

		funcprof_irq_on_cpu(collector, cpu, copy_slot, &read);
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
static int add_counts(struct funcprof_snapshot *snapshot, struct funcprof_irq_collector *collector,
		      int cpu)
{
	struct funcprof_site *site;

	site = funcprof_section_sites(to_section_store(collector->run->stores[cpu]));
	for (; site; site = site->older) {
		struct site_read read = { site, find_row(snapshot, site, false) };

		if (IS_ERR(read.row))
			return PTR_ERR(read.row);
		if (read.row)
			funcprof_irq_on_cpu(collector, cpu, add_site, &read);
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

int funcprof_worst_take(struct funcprof_snapshot *snapshot,
			struct funcprof_irq_collector *collector)
{
	int err = funcprof_irq_reserve_rows(snapshot, 2 * FUNCPROF_MAX_WORST);
	size_t i;
	int cpu;

	for (cpu = 0; funcprof_irq_find_store(collector->run, &cpu); cpu++)
		err = err ?: add_worst(snapshot, collector, cpu);
	for (cpu = 0; funcprof_irq_find_store(collector->run, &cpu); cpu++)
		err = err ?: add_counts(snapshot, collector, cpu);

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
	seq_printf(m, " %d %d", row->cpu, row->worst.pid);
	funcprof_irq_put_text(m, row->worst.comm);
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

#ifdef CONFIG_MODULES

struct freed_text {
	const struct module	*mod;
	bool			init_only;
	struct funcprof_symtab	*retired;
};

/* A hook may put another frame at @address meanwhile, which then stays. */
static void retire(unsigned long *address, const struct freed_text *text)
{
	unsigned long old = READ_ONCE(*address);

	if (text->init_only ? within_module_init(old, text->mod) : within_module(old, text->mod))
		cmpxchg(address, old, funcprof_symtab_retire(text->retired, old));
}

static void retire_store(struct funcprof_section_store *store, const struct freed_text *text)
{
	struct funcprof_site *site;
	unsigned int i, frame;

	for (site = funcprof_section_sites(store); site; site = site->older) {
		retire(&site->start, text);
		retire(&site->end, text);
	}
	for (i = 0; i < store->nr_worst; i++) {
		for (frame = 0; frame < FUNCPROF_SECTION_FRAMES; frame++)
			retire(&store->worst[i].frames[frame], text);
	}
	cond_resched();
}

/* Keep the names of the places in a module's text, which is about to be freed. */
static int worst_module_event(struct notifier_block *block, unsigned long state, void *mod)
{
	struct freed_text text = { .mod = mod, .init_only = state == MODULE_STATE_LIVE };
	unsigned int kind;
	int cpu;

	if (!text.init_only && state != MODULE_STATE_GOING)
		return NOTIFY_DONE;

	guard(mutex)(&funcprof_irq_mutex);
	for (kind = 0; kind < FUNCPROF_SECTION_KINDS; kind++) {
		struct funcprof_irq_run *run = funcprof_sections[kind].collector.run;

		if (!run)
			continue;
		text.retired = &run->retired;
		for (cpu = 0; funcprof_irq_find_store(run, &cpu); cpu++)
			retire_store(to_section_store(run->stores[cpu]), &text);
		funcprof_symtab_retire_done(text.retired);
	}
	return NOTIFY_OK;
}

static int __init worst_init(void)
{
	static struct notifier_block notifier = {
		.notifier_call = worst_module_event,
		.priority = INT_MIN,
	};

	return register_module_notifier(&notifier);
}
subsys_initcall(worst_init);

#endif /* CONFIG_MODULES */
