// SPDX-License-Identifier: GPL-2.0
/*
 * funcprof/irqs/.
 */
#include <linux/sort.h>

#include "collectors/irqs/dispatch.h"
#include "core/collector_files.h"
#include "lib/memory.h"

#define ID_COLUMNS	"irq name position"
#define COLUMNS									\
	ID_COLUMNS " hits untimed delay_total_ns delay_min_ns delay_avg_ns "	\
	"delay_max_ns delay_p50_ns delay_p90_ns delay_p99_ns run_total_ns "	\
	"run_min_ns run_avg_ns run_max_ns run_p50_ns run_p90_ns run_p99_ns "	\
	"cpu entry_time call_time unhandled\n"

/* One handler, on one CPU or on all. @cpu and @worst_ns are of its longest delay. */
struct handler_row {
	struct funcprof_handler_id	id;
	int				cpu;
	u64				hits;
	u64				unhandled;
	u64				worst_ns;
	struct funcprof_summary		delay;
	struct funcprof_summary		run;
};

/* A live record. */
struct source {
	const struct funcprof_handler	*handler;
	int				cpu;
};

struct handler_copy {
	const struct funcprof_handler	*handler;
	u64				hits;
	u64				unhandled;
	u64				worst_ns;
	struct funcprof_irq_stats_copy	delay;
	struct funcprof_irq_stats_copy	run;
};

static void copy_handler(struct funcprof_irq_store *store, void *data)
{
	struct handler_copy *copy = data;

	copy->hits = copy->handler->hits;
	copy->unhandled = copy->handler->unhandled;
	copy->worst_ns = copy->handler->worst_ns;
	funcprof_irq_copy_stats(&copy->delay, &copy->handler->delay);
	funcprof_irq_copy_stats(&copy->run, &copy->handler->run);
}

/* As in /proc/interrupts: the numbers, then the vectors. */
static int id_compare(const struct funcprof_handler_id *a, const struct funcprof_handler_id *b)
{
	return !!a->label - !!b->label ?: a->irq - b->irq ?: (int)(a->position - b->position) ?:
	       strcmp(a->name, b->name);
}

static int source_compare(const void *left, const void *right)
{
	const struct source *a = left, *b = right;

	cond_resched();
	return id_compare(&a->handler->id, &b->handler->id) ?: a->cpu - b->cpu;
}

static const struct funcprof_handler *first_handler(const struct funcprof_irq_run *run, int cpu)
{
	/* Pairs with the release in handler_get(). */
	return smp_load_acquire(&to_dispatch_store(run->stores[cpu])->newest);
}

/* Every record that there is now, sorted; or NULL for lack of memory. */
static struct source *list_sources(const struct funcprof_irq_run *run,
				   struct funcprof_arena *arena, size_t *count)
{
	const struct funcprof_handler **heads, *handler;
	struct source *sources;
	size_t n = 0;
	int cpu;

	heads = funcprof_arena_alloc(arena, nr_cpu_ids * sizeof(*heads));
	if (!heads)
		return NULL;
	for (cpu = 0; funcprof_irq_find_store(run, &cpu); cpu++) {
		heads[cpu] = first_handler(run, cpu);
		for (handler = heads[cpu]; handler; handler = handler->older)
			n++;
	}

	*count = n;
	sources = funcprof_arena_alloc(arena, array_size(n + 1, sizeof(*sources)));
	if (!sources)
		return NULL;
	for_each_possible_cpu(cpu) {
		for (handler = heads[cpu]; handler; handler = handler->older)
			sources[--n] = (struct source){ handler, cpu };
	}
	sort(sources, *count, sizeof(*sources), source_compare, NULL);
	return sources;
}

static int take_rows(struct funcprof_snapshot *snapshot, struct funcprof_irq_collector *collector,
		     bool merge)
{
	struct handler_copy *copy __free(kvfree) = funcprof_alloc(sizeof(*copy));
	struct funcprof_arena *arena = &snapshot->symtab.arena;
	struct handler_row *row = NULL;
	struct source *sources;
	size_t count, i;

	sources = list_sources(collector->run, arena, &count);
	if (!copy || !sources || funcprof_irq_reserve_rows(snapshot, count))
		return -ENOMEM;

	for (i = 0; i < count; i++) {
		copy->handler = sources[i].handler;
		funcprof_irq_on_cpu(collector, sources[i].cpu, copy_handler, copy);

		if (!row || !merge || id_compare(&row->id, &copy->handler->id)) {
			row = funcprof_arena_alloc(arena, sizeof(*row));
			if (!row)
				return -ENOMEM;
			row->id = copy->handler->id;
			snapshot->rows[snapshot->nr_rows++] = row;
		}
		if (!row->worst_ns || copy->delay.stats.max > row->delay.max) {
			row->cpu = sources[i].cpu;
			row->worst_ns = copy->worst_ns;
		}
		row->hits += copy->hits;
		row->unhandled += copy->unhandled;
		if (funcprof_summary_add(&row->delay, &copy->delay.stats, arena) ||
		    funcprof_summary_add(&row->run, &copy->run.stats, arena))
			return -ENOMEM;
		cond_resched();
	}
	return 0;
}

static int take_all(struct funcprof_snapshot *snapshot, struct funcprof_irq_collector *collector)
{
	return take_rows(snapshot, collector, true);
}

static int take_each(struct funcprof_snapshot *snapshot, struct funcprof_irq_collector *collector)
{
	return take_rows(snapshot, collector, false);
}

static void put_id(struct seq_file *m, const struct funcprof_handler_id *id)
{
	if (id->label)
		seq_puts(m, id->label);
	else
		seq_printf(m, "%d", id->irq);
	funcprof_irq_put_text(m, id->name);
	funcprof_put_number(m, id->position);
}

static void handler_show(struct seq_file *m, const struct funcprof_snapshot *snapshot,
			 const void *data)
{
	const struct handler_row *row = data;
	u64 longest = funcprof_ticks_to_ns(row->delay.max, snapshot->khz);

	put_id(m, &row->id);
	funcprof_put_number(m, row->hits);
	funcprof_put_number(m, row->hits - row->delay.moments.count);
	funcprof_irq_put_spread(m, &row->delay, snapshot->khz);
	funcprof_irq_put_spread(m, &row->run, snapshot->khz);
	seq_printf(m, " %d %llu %llu %llu\n", row->cpu, funcprof_elapsed(longest, row->worst_ns),
		   row->worst_ns, row->unhandled);
}

static void put_bars(struct seq_file *m, const struct funcprof_handler_id *id, const char *kind,
		     const struct funcprof_summary *summary, u32 khz)
{
	struct funcprof_bar bar = {};

	while (funcprof_summary_next_bar(summary, khz, &bar)) {
		put_id(m, id);
		seq_printf(m, " %s %llu %llu %llu\n", kind, bar.low_ns, bar.high_ns, bar.count);
	}
}

static void bars_show(struct seq_file *m, const struct funcprof_snapshot *snapshot,
		      const void *data)
{
	const struct handler_row *row = data;

	put_bars(m, &row->id, "delay", &row->delay, snapshot->khz);
	put_bars(m, &row->id, "run", &row->run, snapshot->khz);
}

static const struct funcprof_irq_table tables[] = {
	{ "handlers",	COLUMNS,					take_all,  handler_show },
	{ "per_cpu",	COLUMNS,					take_each, handler_show },
	{ "histograms",	ID_COLUMNS " kind low_ns high_ns count\n",	take_all,  bars_show },
	{}
};

static int __init dispatch_files_init(void)
{
	return funcprof_irq_create_files(&funcprof_dispatch, NULL, tables);
}
device_initcall(dispatch_files_init);
