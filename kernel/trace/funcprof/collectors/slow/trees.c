// SPDX-License-Identifier: GPL-2.0
/*
 * funcprof/slow_trees: the calls under each slow outermost call, from the trails of the hook.
 */
#include "core/files.h"
#include "core/format.h"
#include "hook/trail.h"
#include "lib/value.h"

/* More than a shadow stack holds. */
#define MAX_DEPTH	256
#define MAX_TREE_CALLS	1000000

#define HEADER	"call depth function module offset start_ns duration_ns sleep_ns runq_ns retval " \
		"time_ns cpu tid comm missing arguments\n"

/* A step. @tree is a copy of the trail, in the root's row alone. */
struct row {
	const struct funcprof_symbol	*symbol;
	const struct funcprof_trail	*tree;
	unsigned long			call;
	unsigned int			depth;
	unsigned int			size;	/* with all that is under it */
	enum funcprof_step_kind		kind;
	u64				start;
	u64				total;
	u64				sleep;
	u64				runq;
	unsigned long			value;
};

/* For each depth: the sums of the rows there since the last one above; then where they end. */
struct level {
	unsigned int	size;
	u64		sleep;
	u64		runq;
};

/* Put the trees that the hook has added at the end of those that are numbered. */
static void take_new_trees(struct funcprof_profile *profile)
{
	struct llist_node **end = &profile->trees;

	while (*end)
		end = &(*end)->next;
	*end = llist_reverse_order(llist_del_all(&profile->new_trees));
}

static int read_step(struct funcprof_symtab *symtab, struct row *row,
		     const struct funcprof_step *step, const struct funcprof_step *root)
{
	const struct funcprof_place *place;

	row->kind = step->place % FUNCPROF_STEP_KINDS;
	row->depth = min((step->place - root->place) / sizeof(struct funcprof_call), MAX_DEPTH - 2);
	row->start = funcprof_elapsed(root->start, step->start);
	row->total = step->total;
	if (row->kind == FUNCPROF_STEP_SWITCH) {
		row->sleep = step->total;
		row->runq = step->value;
	}
	if (row->kind != FUNCPROF_STEP_CALL)
		return 0;

	row->value = step->value;
	place = funcprof_symtab_lookup(symtab, step->record ? READ_ONCE(step->record->ip) : 0);
	row->symbol = place ? place->symbol : NULL;
	return place ? 0 : -ENOMEM;
}

static int read_steps(struct funcprof_symtab *symtab, struct row *rows,
		      const struct funcprof_trail *tree)
{
	const struct funcprof_trail_chunk *chunk = funcprof_first_chunk(tree);
	unsigned int count = funcprof_trail_length(tree), i, at = FUNCPROF_TRAIL_STEPS;

	for (i = 0; i < count; i++, at++) {
		if (at == FUNCPROF_CHUNK_STEPS) {
			chunk = chunk->next;
			at = 0;
			cond_resched();
		}
		if (read_step(symtab, &rows[i], &chunk->steps[at], tree->next - 1))
			return -ENOMEM;
	}
	return 0;
}

/* @rows have each call after its callees. Add up what is under each, and put it before them. */
static void arrange(void **ordered, struct row *rows, unsigned int count, struct level *levels)
{
	unsigned int i;

	/* A call's caller is always there. This only keeps a fault of the hook's within bounds. */
	for (i = count - 1; i--;)
		rows[i].depth = clamp(rows[i].depth, 1, rows[i + 1].depth + 1);

	memset(levels, 0, MAX_DEPTH * sizeof(*levels));
	for (i = 0; i < count; i++) {
		struct row *row = &rows[i];
		struct level *level = &levels[row->depth];

		row->size = 1 + level[1].size;
		row->sleep += level[1].sleep;
		row->runq += level[1].runq;
		level[1] = (struct level){};
		level->size += row->size;
		level->sleep += row->sleep;
		level->runq += row->runq;
	}

	for (i = count; i--;) {
		struct level *level = &levels[rows[i].depth];

		level[1].size = level->size;
		level->size -= rows[i].size;
		ordered[level->size] = &rows[i];
	}
}

static int add_tree(struct funcprof_snapshot *snapshot, const struct funcprof_trail *tree,
		    unsigned long call, struct level *levels)
{
	struct funcprof_arena *arena = &snapshot->symtab.arena;
	unsigned int count = funcprof_trail_length(tree), i;
	struct row *rows = funcprof_arena_alloc(arena, array_size(count, sizeof(*rows)));
	struct funcprof_trail *copy = funcprof_arena_alloc(arena, sizeof(*copy));

	if (!rows || !copy || read_steps(&snapshot->symtab, rows, tree))
		return -ENOMEM;
	*copy = *tree;
	rows[count - 1].tree = copy;
	for (i = 0; i < count; i++)
		rows[i].call = call;
	arrange(snapshot->rows + snapshot->nr_rows, rows, count, levels);
	snapshot->nr_rows += count;
	return 0;
}

static int take(struct funcprof_snapshot *snapshot, const struct funcprof_view *view)
{
	struct funcprof_arena *arena = &snapshot->symtab.arena;
	struct funcprof_profile *profile;
	struct funcprof_trail *tree;
	struct level *levels;
	unsigned long call;
	size_t count = 0;

	guard(mutex)(&funcprof_profiler.mutex);
	profile = funcprof_profile();
	if (!profile)
		return 0;
	take_new_trees(profile);
	llist_for_each_entry(tree, profile->trees, node)
		count += funcprof_trail_length(tree);
	if (!count)
		return 0;

	if (funcprof_symtab_init(&snapshot->symtab, min(count, SZ_16K), &profile->base.retired))
		return -ENOMEM;
	levels = funcprof_arena_alloc(arena, MAX_DEPTH * sizeof(*levels));
	snapshot->rows = funcprof_arena_alloc(arena, array_size(count, sizeof(void *)));
	if (!levels || !snapshot->rows)
		return -ENOMEM;
	snapshot->khz = profile->base.clock.khz;
	call = profile->discarded_trees;
	llist_for_each_entry(tree, profile->trees, node) {
		if (add_tree(snapshot, tree, ++call, levels))
			return -ENOMEM;
	}
	return 0;
}

static void put_value(struct seq_file *m, char before, unsigned long value)
{
	if (funcprof_errno_in(value))
		seq_printf(m, "%c-%u", before, funcprof_errno_in(value));
	else if (funcprof_is_address(value))
		seq_printf(m, "%caddress", before);
	else
		seq_printf(m, "%c%#lx", before, value);
}

static void put_tree(struct seq_file *m, const struct funcprof_trail *tree)
{
	unsigned int i;

	seq_printf(m, " %llu %d %d %s", tree->time_ns, tree->cpu, tree->pid,
		   *tree->comm ? "" : "-");
	seq_escape_str(m, tree->comm, FUNCPROF_ESCAPE_FLAGS, FUNCPROF_ESCAPED);
	funcprof_put_number(m, tree->missing);
	for (i = 0; i < FUNCPROF_ARGUMENTS && tree->has_arguments; i++)
		put_value(m, i ? ';' : ' ', tree->arguments[i]);
	seq_puts(m, tree->has_arguments ? "\n" : " -\n");
}

static void show(struct seq_file *m, const struct funcprof_snapshot *snapshot, const void *data)
{
	static const char * const labels[FUNCPROF_STEP_KINDS] = {
		[FUNCPROF_STEP_SWITCH]	= "[switch] - 0",
		[FUNCPROF_STEP_HARDIRQ]	= "[hardirq] - 0",
		[FUNCPROF_STEP_SOFTIRQ]	= "[softirq] - 0",
	};
	const struct row *row = data;

	seq_put_decimal_ull(m, "", row->call);
	funcprof_put_number(m, row->depth);
	seq_putc(m, ' ');
	if (row->symbol)
		funcprof_put_symbol(m, row->symbol);
	else
		seq_puts(m, labels[row->kind]);
	funcprof_put_ticks(m, row->start, snapshot->khz);
	funcprof_put_ticks(m, row->total, snapshot->khz);
	funcprof_put_ticks(m, row->sleep, snapshot->khz);
	funcprof_put_ticks(m, row->runq, snapshot->khz);
	if (row->symbol && IS_ENABLED(CONFIG_FUNCTION_GRAPH_RETVAL))
		put_value(m, ' ', row->value);
	else
		seq_puts(m, " -");
	if (row->tree)
		put_tree(m, row->tree);
	else
		seq_puts(m, " - - - - - -\n");
}

/* Free the trees up to that number, so that their memory can hold more. */
static int discard_store(const struct funcprof_control *control, const char *text)
{
	struct funcprof_profile *profile = funcprof_profile();
	unsigned long last;

	if (kstrtoul(text, 10, &last))
		return funcprof_refuse(control, text, -EINVAL,
				       "Write a number from the call column of slow_trees");
	while (profile && profile->trees && profile->discarded_trees < last) {
		struct funcprof_trail *tree = llist_entry(profile->trees, typeof(*tree), node);

		profile->trees = tree->node.next;
		profile->discarded_trees++;
		funcprof_trail_free(tree);
		cond_resched();
	}
	return 0;
}

static int lost_show(struct seq_file *m, const struct funcprof_control *control)
{
	struct funcprof_profile *profile = funcprof_profile();

	seq_printf(m, "%lu\n", profile ? atomic_long_read(&profile->lost_trees) : 0);
	return 0;
}

static int __init trees_init(void)
{
	static const struct funcprof_view views[] __initconst = {
		{ "slow_trees", take, HEADER, show },
		{}
	};
	static const struct funcprof_control controls[] __initconst = {
		{
			FUNCPROF_NUMBER("slow_tree_calls", &funcprof_settings.tree_calls),
			.max = MAX_TREE_CALLS,
			.remedy = "Write a number of calls up to " __stringify(MAX_TREE_CALLS)
				  ", or 0 for no trees",
		},
		{ "slow_trees_discard", NULL, discard_store, .any_time = true },
		{ "slow_trees_lost", lost_show },
		{}
	};

	if (!funcprof_profiler.dir)
		return 0;
	return funcprof_add_views(&funcprof_profiler, funcprof_profiler.dir, views) ?:
	       funcprof_add_controls(&funcprof_profiler, funcprof_profiler.dir, controls);
}
device_initcall(trees_init);
