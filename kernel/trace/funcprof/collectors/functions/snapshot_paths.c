// SPDX-License-Identifier: GPL-2.0
/*
 * Copying the per-CPU calling-context trees, and merging them into one.
 */
#include <linux/cgroup.h>
#include <linux/ctype.h>
#include <linux/log2.h>

#include "collectors/functions/snapshot.h"
#include "lib/memory.h"

#define BATCH_NODES	256

struct merger {
	struct funcprof_snapshot	*snapshot;
	struct funcprof_path		**slots;
	unsigned int			bits;
	bool				keep_sites;
};

/* One node of the table that is being merged. */
struct source {
	const struct funcprof_node	*node;
	struct funcprof_path_counts	counts;
	struct funcprof_path		*merged;
};

struct batch {
	struct source	*sources;
	unsigned int	count;
};

static void copy_counts(void *data)
{
	struct batch *batch = data;
	unsigned int i;

	for (i = 0; i < batch->count; i++)
		batch->sources[i].counts = batch->sources[i].node->counts;
}

static bool is_plain(char c)
{
	return isascii(c) && isgraph(c) && c != ';' && c != '\\';
}

/* "[@kind:@name]", with whatever could split a row or a stack escaped. */
static const char *make_label(struct funcprof_arena *arena, const char *kind, const char *name)
{
	char *label = funcprof_arena_alloc(arena, strlen(kind) + 4 * strlen(name) + sizeof("[:]"));
	char *end = label;

	if (!label)
		return NULL;

	end += sprintf(end, "[%s:", kind);
	for (; *name; name++) {
		if (is_plain(*name))
			*end++ = *name;
		else
			end += sprintf(end, "\\%03o", (u8)*name);
	}
	*end = ']';
	return label;
}

static const char *cgroup_label(struct funcprof_arena *arena, u64 id)
{
	char *path __free(kvfree) = funcprof_alloc(PATH_MAX);

	if (!path)
		return NULL;

	snprintf(path, PATH_MAX, "#%llu", id);
	cgroup_path_from_kernfs_id(id, path, PATH_MAX);
	return make_label(arena, "cgroup", path);
}

static const char *path_label(struct funcprof_arena *arena, const struct funcprof_path *path)
{
	static const char * const interrupts[] = {
		[FUNCPROF_HARDIRQ]	= "[hardirq]",
		[FUNCPROF_SOFTIRQ]	= "[softirq]",
		[FUNCPROF_NMI]		= "[nmi]",
	};

	switch (path->type) {
	case FUNCPROF_NODE_TASK:
		return make_label(arena, "task", path->key.comm);
	case FUNCPROF_NODE_CGROUP:
		return cgroup_label(arena, path->key.cgroup);
	default:
		return interrupts[path->key.kind];
	}
}

/* Fill in what tells @path from its siblings: by name, so that a reloaded module merges. */
static int identify(struct merger *merger, struct funcprof_path *path,
		    const struct funcprof_node *node)
{
	struct funcprof_symtab *symtab = &merger->snapshot->symtab;
	const struct funcprof_place *place;

	path->type = node->type;
	if (node->type != FUNCPROF_NODE_CALL) {
		path->key = node->key;
		return 0;
	}

	place = funcprof_symtab_lookup(symtab, node->key.ip);
	if (!place)
		return -ENOMEM;
	path->symbol = place->symbol;
	if (!merger->keep_sites || !node->key.site)
		return 0;

	place = funcprof_symtab_lookup(symtab, node->key.site);
	if (!place)
		return -ENOMEM;
	if (funcprof_symbol_is_known(place->symbol)) {
		path->caller = place->symbol;
		path->site = place->delta + 1;
	}
	return 0;
}

static bool same_path(const struct funcprof_path *a, const struct funcprof_path *b)
{
	return a->parent == b->parent && a->symbol == b->symbol && a->caller == b->caller &&
	       a->site == b->site && a->type == b->type &&
	       !memcmp(&a->key, &b->key, sizeof(a->key));
}

/* The merged path for @node, whose parent became @parent; or NULL for lack of memory. */
static struct funcprof_path *get_path(struct merger *merger, struct funcprof_path *parent,
				      const struct funcprof_node *node)
{
	struct funcprof_snapshot *snapshot = merger->snapshot;
	struct funcprof_path wanted = { .parent = parent }, *path, **slot;

	if (identify(merger, &wanted, node))
		return NULL;

	slot = &merger->slots[hash_64((unsigned long)parent + 3 * (unsigned long)wanted.symbol +
				      wanted.site + wanted.key.words[0] + wanted.key.words[1],
				      merger->bits)];
	for (path = *slot; path; path = path->next) {
		if (same_path(path, &wanted))
			return path;
	}

	path = funcprof_arena_alloc(&snapshot->symtab.arena, sizeof(*path));
	if (!path)
		return NULL;
	*path = wanted;
	if (!path->symbol) {
		path->label = path_label(&snapshot->symtab.arena, path);
		if (!path->label)
			return NULL;
	}
	path->next = *slot;
	*slot = path;
	snapshot->rows[snapshot->nr_rows++] = path;
	path->id = snapshot->nr_rows;
	return path;
}

static void add_counts(struct funcprof_path_counts *sum, const struct funcprof_path_counts *counts)
{
	sum->hits += counts->hits;
	sum->total += counts->total;
	sum->self += counts->self;
	sum->sleep += counts->sleep;
	sum->irq += counts->irq;
	sum->runq += counts->runq;
}

static void add_node(struct funcprof_path *path, const struct funcprof_node *node,
		     const struct funcprof_path_counts *counts)
{
	bool sampled = funcprof_profile()->settings.mode == FUNCPROF_MODE_SAMPLE;

	/* It is a node that sleeps.c has made. */
	if (sampled && !counts->hits && data_race(node->ftrace_site)) {
		path->untimed_sleep += counts->sleep;
		path->untimed_runq += counts->runq;
		return;
	}
	add_counts(&path->counts, counts);
	/* Its CPU may be raising the count; either value will do. */
	if (sampled && counts->hits && data_race(node->record->untimed))
		path->symbol->data = path;
}

static unsigned int count_nodes(const struct funcprof_node *newest)
{
	return newest ? newest->index + 1 : 0;
}

/* Merge @newest and every older node of a table of @cpu. */
static int merge_nodes(struct merger *merger, const struct funcprof_node *newest, int cpu)
{
	unsigned int count = count_nodes(newest), i;
	struct source *sources __free(kvfree) = NULL;
	const struct funcprof_node *node;

	sources = funcprof_alloc(array_size(count, sizeof(*sources)));
	if (!sources)
		return -ENOMEM;
	for (node = newest; node; node = node->older) {
		sources[node->index].node = node;
		cond_resched();
	}

	for (i = 0; i < count; i++) {
		struct source *source = &sources[i];
		const struct funcprof_node *parent = source->node->parent;

		if (i % BATCH_NODES == 0) {
			struct batch batch = { source, min(count - i, BATCH_NODES) };

			funcprof_tables_read(cpu, copy_counts, &batch);
			cond_resched();
		}
		source->merged = get_path(merger, parent ? sources[parent->index].merged : NULL,
					  source->node);
		if (!source->merged)
			return -ENOMEM;
		add_node(source->merged, source->node, &source->counts);
	}
	return 0;
}

/*
 * In sample mode, give the paths the sleeps that were found on stacks, and drop those that
 * this leaves empty. A function with no untimed call was entered before the run, or is not
 * profiled at all.
 */
static void add_untimed_sleeps(struct funcprof_snapshot *snapshot)
{
	size_t i, kept = 0;

	for (i = 0; i < snapshot->nr_rows; i++) {
		struct funcprof_path *path = snapshot->rows[i];

		if (path->symbol->data) {
			path->counts.total += path->untimed_sleep;
			path->counts.sleep += path->untimed_sleep;
			path->counts.runq += path->untimed_runq;
		}
		if (path->counts.hits || path->counts.total) {
			snapshot->rows[kept++] = path;
			path->id = kept;
		}
		cond_resched();
	}
	snapshot->nr_rows = kept;
}

/* The tables as they were at one moment; paths that are added later are left out. */
struct heads {
	const struct funcprof_node *normal;
	const struct funcprof_node *nmi;
};

static int collect(struct funcprof_snapshot *snapshot, bool keep_sites)
{
	struct heads *heads __free(kvfree) = funcprof_alloc(nr_cpu_ids * sizeof(*heads));
	struct merger merger = { .snapshot = snapshot, .keep_sites = keep_sites };
	struct funcprof_arena *arena = &snapshot->symtab.arena;
	struct funcprof_profile *profile;
	size_t nodes = 0;
	int cpu, err;

	if (!heads)
		return -ENOMEM;

	guard(mutex)(&funcprof_profiler.mutex);
	profile = funcprof_profile();
	/* Sample mode has callers, but no stacks. */
	if (!profile || (profile->settings.mode == FUNCPROF_MODE_SAMPLE && !keep_sites))
		return 0;
	snapshot->khz = profile->base.clock.khz;

	for_each_possible_cpu(cpu) {
		struct funcprof_tables *store = funcprof_tables_of(profile, cpu);

		if (!store)
			continue;
		heads[cpu].normal = funcprof_table_nodes(&store->normal);
		heads[cpu].nmi = funcprof_table_nodes(&store->nmi);
		nodes += count_nodes(heads[cpu].normal) + count_nodes(heads[cpu].nmi);
	}
	if (!nodes)
		return 0;

	err = funcprof_symtab_init(&snapshot->symtab, nodes, &profile->base.retired);
	if (err)
		return err;
	merger.bits = order_base_2(nodes + 1);
	merger.slots = funcprof_arena_alloc(arena, sizeof(void *) << merger.bits);
	snapshot->rows = funcprof_arena_alloc(arena, nodes * sizeof(void *));
	if (!merger.slots || !snapshot->rows)
		return -ENOMEM;

	for_each_possible_cpu(cpu) {
		err = merge_nodes(&merger, heads[cpu].normal, cpu) ?:
		      merge_nodes(&merger, heads[cpu].nmi, cpu);
		if (err)
			return err;
	}
	if (profile->settings.mode == FUNCPROF_MODE_SAMPLE)
		add_untimed_sleeps(snapshot);
	return 0;
}

/* A row for each path, parents first. */
int funcprof_snapshot_paths(struct funcprof_snapshot *snapshot, const struct funcprof_view *view)
{
	return collect(snapshot, true);
}

/* The same, but paths that differ only in their call sites are one. */
int funcprof_snapshot_stacks(struct funcprof_snapshot *snapshot, const struct funcprof_view *view)
{
	return collect(snapshot, false);
}
