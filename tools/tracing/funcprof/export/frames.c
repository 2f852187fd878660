// SPDX-License-Identifier: GPL-2.0
/* Merges the paths of one or two profiles into frames. */
#include <stdlib.h>
#include <string.h>

#include "export/frames.h"

const char *const funcprof_weight_names[NR_WEIGHTS + 1] = { "cpu", "sleep", "calls" };

const struct weight_info funcprof_weights[NR_WEIGHTS] = {
	[WEIGHT_CPU] = { "CPU time", true },
	[WEIGHT_SLEEP] = { "Sleep time", true },
	[WEIGHT_CALLS] = { "Calls", false },
};

/* A path of either profile, or a function if there are no paths. Node 0 is the root. */
struct node {
	const struct function *symbol;
	u32 first_child, next_sibling;
	u64 self[NR_WEIGHTS];	/* by series */
};

struct builder {
	struct frames *frames;
	struct node *nodes;
	size_t nr_nodes;
	/* Each node is queued once, next to the others that hang from the same frame. */
	struct node **queue;
	size_t nr_queued;
};

const char *funcprof_weight_obstacle(const struct profile *profile, enum weight weight, bool flat)
{
	if (weight == WEIGHT_CALLS)
		return NULL;
	if (!funcprof_is_timed(profile))
		return "it has no times; use --weight calls, or record without --count";
	if (!funcprof_has(profile, METRIC_SELF))
		return "its times include callees, so they do not add up; use --weight calls";
	if (weight == WEIGHT_SLEEP && flat)
		return "only paths tell a function's sleep from its callees'; record with --paths";
	return NULL;
}

static void add_node(struct builder *builder, u32 parent, const struct function *function,
		     const struct profile *profile, const u64 by_weight[NR_WEIGHTS])
{
	const struct frames *frames = builder->frames;
	struct node *node = &builder->nodes[builder->nr_nodes];

	node->symbol = funcprof_intern(frames->names, function->name, function->module, 0);
	node->next_sibling = builder->nodes[parent].first_child;
	builder->nodes[parent].first_child = builder->nr_nodes++;
	for (size_t i = 0; i < frames->nr_series; i++)
		if (frames->series[i].profile == profile)
			node->self[i] = by_weight[frames->series[i].weight];
}

static void add_functions(struct builder *builder, const struct profile *profile)
{
	for (size_t i = 0; i < profile->nr_functions; i++) {
		const struct function *function = profile->functions[i];
		const u64 by_weight[NR_WEIGHTS] = {
			[WEIGHT_CPU] = function->value[METRIC_SELF],
			[WEIGHT_CALLS] = function->value[METRIC_HITS],
		};

		add_node(builder, 0, function, profile, by_weight);
	}
}

static void add_paths(struct builder *builder, const struct profile *profile)
{
	u64 *slept_below __free(free) = funcprof_calloc(profile->nr_paths + 1, sizeof(u64));
	u32 before = builder->nr_nodes - 1;

	/* A label, or a call that has not returned, shows less sleep than its callees. */
	for (size_t i = profile->nr_paths; i; i--) {
		const struct path *path = &profile->paths[i];

		slept_below[path->parent] = add_sat(slept_below[path->parent],
						    max_u64(path->sleep_ns, slept_below[i]));
	}
	for (size_t i = 1; i <= profile->nr_paths; i++) {
		const struct path *path = &profile->paths[i];
		const u64 by_weight[NR_WEIGHTS] = {
			[WEIGHT_CPU] = path->self_ns,
			[WEIGHT_SLEEP] = sub_sat(path->sleep_ns, slept_below[i]),
			[WEIGHT_CALLS] = path->hits,
		};

		add_node(builder, path->parent ? before + path->parent : 0, path->function,
			 profile, by_weight);
	}
}

static int compare_nodes(const void *left, const void *right)
{
	const struct function *a = (*(struct node *const *)left)->symbol;
	const struct function *b = (*(struct node *const *)right)->symbol;

	return a == b ? 0 : strcmp(a->name, b->name) ?: strcmp(a->module, b->module);
}

/* Makes one frame of @count nodes, then its subtree. PROFILE_MAX_DEPTH bounds the recursion. */
static const struct frame *add_frame(struct builder *builder, struct node **group, size_t count,
				     u32 depth)
{
	struct frame *frame = &builder->frames->items[builder->frames->count++];
	struct node **children = builder->queue + builder->nr_queued;
	size_t nr_children = 0;

	frame->symbol = group[0]->symbol->index;
	frame->depth = depth;
	for (size_t i = 0; i < count; i++) {
		for (size_t j = 0; j < NR_WEIGHTS; j++)
			frame->self[j] = add_sat(frame->self[j], group[i]->self[j]);
		for (u32 at = group[i]->first_child; at; at = builder->nodes[at].next_sibling)
			children[nr_children++] = &builder->nodes[at];
	}
	builder->nr_queued += nr_children;
	memcpy(frame->total, frame->self, sizeof(frame->total));

	qsort(children, nr_children, sizeof(*children), compare_nodes);
	for (size_t start = 0, end = 0; start < nr_children; start = end) {
		const struct frame *child;

		while (end < nr_children && children[end]->symbol == children[start]->symbol)
			end++;
		child = add_frame(builder, children + start, end - start, depth + 1);
		for (size_t j = 0; j < NR_WEIGHTS; j++)
			frame->total[j] = add_sat(frame->total[j], child->total[j]);
	}
	return frame;
}

static void choose_series(struct frames *frames, const struct profile *profile,
			  const struct profile *base, enum weight weight)
{
	if (base)
		frames->series[frames->nr_series++] = (struct series){ base, weight };
	for (enum weight each = 0; each < NR_WEIGHTS; each++) {
		if (each == weight)
			frames->shown = frames->nr_series;
		else if (base || profile->only_sleep ||
			 funcprof_weight_obstacle(profile, each, frames->flat))
			continue;
		frames->series[frames->nr_series++] = (struct series){ profile, each };
	}
}

static size_t count_nodes(const struct profile *profile, bool flat)
{
	return flat ? profile->nr_functions : profile->nr_paths;
}

void funcprof_frames_build(struct frames *frames, const struct profile *profile,
			   const struct profile *base, enum weight weight)
{
	bool flat = funcprof_is_flat(profile, base);
	size_t room = 1 + count_nodes(profile, flat) + (base ? count_nodes(base, flat) : 0);
	void (*add)(struct builder *, const struct profile *) = flat ? add_functions : add_paths;
	struct builder builder = {
		.frames = frames,
		.nodes = funcprof_calloc(room, sizeof(*builder.nodes)),
		.nr_nodes = 1,
		.queue = funcprof_calloc(room, sizeof(*builder.queue)),
	};
	struct node *root = builder.nodes;

	*frames = (struct frames){
		.differential = base,
		.flat = flat,
		.items = funcprof_calloc(room, sizeof(*frames->items)),
		.names = funcprof_profile_new(profile->name),
	};
	choose_series(frames, profile, base, weight);
	root->symbol = funcprof_intern(frames->names, "all", "-", 0);
	add(&builder, profile);
	if (base)
		add(&builder, base);
	add_frame(&builder, &root, 1, 0);
	free(builder.queue);
	free(builder.nodes);
}

void funcprof_frames_free(struct frames *frames)
{
	funcprof_profile_free(frames->names);
	free(frames->items);
}
