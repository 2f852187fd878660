// SPDX-License-Identifier: GPL-2.0
/*
 * Call trees, by function, from a profile's paths. A node is a set of paths. It
 * is split only if it is shown, since a whole tree of callers can be many times
 * larger than the profile.
 */
#include <stdlib.h>

#include "profile/pattern.h"
#include "profile/tree.h"

/* The path @origin gives the figures. The walk up or down from it has reached @at. */
struct member {
	u32 origin, at;
	size_t symbol;			/* the index of the function at @at */
};

struct members {
	struct member *items;
	size_t count;
};

struct group {
	struct tree_node node;
	struct members members;
	u64 weight;
};

struct builder {
	struct tree *tree;
	const struct profile *profile;
	const struct tree_query *query;
	struct path *figures;		/* by path: its own, with times raised to its children's */
	bool *nested;			/* by path: it runs under a call of its own function */
	u64 *weights;			/* by path: its figure, or its children's if more */
	u64 whole;
};

u64 funcprof_node_value(const struct tree_node *node, enum metric metric)
{
	return metric == METRIC_HITS ? node->hits : metric == METRIC_SELF ? node->self_ns :
	       metric == METRIC_SLEEP ? node->sleep_ns : metric == METRIC_IRQ ? node->irq_ns :
	       node->total_ns;
}

static void add_inclusive(struct tree_node *node, const struct path *path)
{
	node->total_ns = add_sat(node->total_ns, path->total_ns);
	node->sleep_ns = add_sat(node->sleep_ns, path->sleep_ns);
	node->irq_ns = add_sat(node->irq_ns, path->irq_ns);
	node->runq_ns = add_sat(node->runq_ns, path->runq_ns);
}

static void add_figures(struct tree_node *node, const struct path *path, bool nested)
{
	node->hits = add_sat(node->hits, path->hits);
	node->self_ns = add_sat(node->self_ns, path->self_ns);
	if (!nested)
		add_inclusive(node, path);
}

static void raise_times(struct path *path, const struct path *below)
{
	path->total_ns = max_u64(path->total_ns, below->total_ns);
	path->sleep_ns = max_u64(path->sleep_ns, below->sleep_ns);
	path->irq_ns = max_u64(path->irq_ns, below->irq_ns);
	path->runq_ns = max_u64(path->runq_ns, below->runq_ns);
}

/* A label, or a call that never returned, has no time of its own, though its callees have. */
static void weigh(struct builder *builder, u32 index, u32 *active)
{
	const struct path *paths = builder->profile->paths, *path = &paths[index];
	enum metric sort = builder->query->sort;
	struct tree_node own = {};
	struct path children = {};
	u64 below = 0, value;

	builder->nested[index] = active[path->function->index]++;
	for (u32 child = path->first_child; child; child = paths[child].next_sibling) {
		weigh(builder, child, active);
		below = add_sat(below, builder->weights[child]);
		funcprof_add_path_figures(&children, &builder->figures[child]);
	}
	active[path->function->index]--;
	builder->figures[index] = *path;
	/* Sampled callees can exceed their caller by chance. */
	if (!builder->query->pairs)
		raise_times(&builder->figures[index], &children);
	add_figures(&own, path, false);
	value = funcprof_node_value(&own, sort);
	builder->weights[index] = sort == METRIC_HITS || sort == METRIC_SELF ?
				  add_sat(value, below) : max_u64(value, below);
}

static void add_member(const struct builder *builder, struct members *members, u32 origin, u32 at)
{
	members->items = funcprof_grow(members->items, members->count, sizeof(*members->items));
	members->items[members->count++] =
		(struct member){ origin, at, builder->profile->paths[at].function->index };
}

static struct members step(const struct builder *builder, const struct members *from)
{
	const struct path *paths = builder->profile->paths;
	struct members next = {};

	for (size_t i = 0; i < from->count; i++) {
		const struct path *path = &paths[from->items[i].at];

		if (builder->query->direction == TREE_CALLEES) {
			for (u32 at = path->first_child; at; at = paths[at].next_sibling)
				add_member(builder, &next, at, at);
		} else if (path->parent) {
			add_member(builder, &next, from->items[i].origin, path->parent);
		}
	}
	return next;
}

static void add_up(const struct builder *builder, struct group *group)
{
	bool callers = builder->query->direction == TREE_CALLERS;

	for (size_t i = 0; i < group->members.count; i++) {
		u32 origin = group->members.items[i].origin;

		add_figures(&group->node, &builder->figures[origin],
			    callers && builder->nested[origin]);
		group->weight = add_sat(group->weight, builder->weights[origin]);
	}
	if (callers)
		group->weight = funcprof_node_value(&group->node, builder->query->sort);
}

static int compare_members(const void *a, const void *b)
{
	return cmp_u64(((const struct member *)a)->symbol, ((const struct member *)b)->symbol);
}

static int compare_groups(const void *left, const void *right)
{
	const struct group *a = left, *b = right;

	return cmp_u64(b->weight, a->weight) ?: cmp_u64(b->node.hits, a->node.hits) ?:
	       cmp_u64(a->node.function->index, b->node.function->index);
}

static struct group *group_by_function(const struct builder *builder, struct members *members,
				       size_t *count)
{
	struct group *groups = NULL;

	qsort(members->items, members->count, sizeof(*members->items), compare_members);
	for (size_t start = 0, end = 0; start < members->count; start = end) {
		size_t symbol = members->items[start].symbol;

		while (end < members->count && members->items[end].symbol == symbol)
			end++;
		groups = funcprof_grow(groups, *count, sizeof(*groups));
		groups[*count].node.function = builder->profile->symbols[symbol];
		groups[*count].members = (struct members){ members->items + start, end - start };
		add_up(builder, &groups[(*count)++]);
	}
	if (groups)
		qsort(groups, *count, sizeof(*groups), compare_groups);
	return groups;
}

/* Adds a node for each function among @members, and what lies beyond. Frees them. */
static int expand(struct builder *builder, struct members members, u32 parent, u32 depth)
{
	const struct tree_query *query = builder->query;
	struct tree *tree = builder->tree;
	size_t count = 0, shown = 0;
	struct group *groups __free(free) = NULL;
	int result = 0;

	if (!members.count)
		return 0;
	groups = group_by_function(builder, &members, &count);
	for (size_t i = 0; i < count && !depth; i++)
		builder->whole = add_sat(builder->whole, groups[i].weight);
	while (shown < count && groups[shown].weight * 100.0 >= query->min_percent * builder->whole)
		shown++;
	tree->nr_pruned += count - shown;

	for (size_t i = 0; i < shown && !result; i++) {
		struct tree_node *node = &groups[i].node;

		node->parent = parent;
		node->depth = depth;
		node->direction = query->direction;
		node->last = i + 1 == shown;
		tree->nodes = funcprof_grow(tree->nodes, tree->count, sizeof(*node));
		tree->nodes[tree->count++] = *node;
		if (tree->count > PROFILE_MAX_PATHS)
			result = funcprof_error("the tree has over %d rows; use %s",
						PROFILE_MAX_PATHS, "--depth or --min-percent");
		else if (depth < query->max_depth)
			result = expand(builder, step(builder, &groups[i].members), tree->count,
					depth + 1);
	}
	free(members.items);
	return result;
}

static struct members find_roots(const struct builder *builder)
{
	const struct profile *profile = builder->profile;
	const char *pattern = builder->query->pattern;
	bool callers = builder->query->direction == TREE_CALLERS;
	struct members roots = {};

	for (u32 i = 1; i <= profile->nr_paths; i++) {
		const struct function *function = profile->paths[i].function;
		bool is_root = callers ? !funcprof_is_label(function) : !profile->paths[i].parent;

		if (builder->query->every_root && !callers)
			is_root = !builder->nested[i];
		if (pattern)
			is_root = (callers || !builder->nested[i]) &&
				  funcprof_pattern_matches(pattern, function->name,
							   function->module);
		/* There, a function is a root as a caller and has a parent as a callee. */
		if (builder->query->pairs && callers == !profile->paths[i].parent)
			continue;
		if (is_root)
			add_member(builder, &roots, i, i);
	}
	return roots;
}

int funcprof_tree(struct tree *tree, const struct profile *profile, const struct tree_query *query)
{
	u32 *active __free(free) = funcprof_calloc(profile->nr_symbols, sizeof(*active));
	struct builder builder = {
		.tree = tree,
		.profile = profile,
		.query = query,
		.figures = funcprof_calloc(profile->nr_paths + 1, sizeof(*builder.figures)),
		.nested = funcprof_calloc(profile->nr_paths + 1, sizeof(*builder.nested)),
		.weights = funcprof_calloc(profile->nr_paths + 1, sizeof(*builder.weights)),
	};
	int result;

	for (u32 at = profile->paths[0].first_child; at; at = profile->paths[at].next_sibling)
		weigh(&builder, at, active);
	result = expand(&builder, find_roots(&builder), 0, 0);
	tree->whole = max_u64(tree->whole, builder.whole);
	free(builder.weights);
	free(builder.nested);
	free(builder.figures);
	return result;
}
