/* SPDX-License-Identifier: GPL-2.0 */
/* Call trees, by function, from a profile's paths. */
#ifndef FUNCPROF_TREE_H
#define FUNCPROF_TREE_H

#include "profile/profile.h"

enum direction { TREE_CALLEES, TREE_CALLERS };

/*
 * Among callees, a node has its own figures. Among callers, it has those of
 * the root's calls that came through it, with a recursion's time counted once.
 * A label, or a call that has not returned, has at least the times of its callees.
 */
struct tree_node {
	const struct function *function;
	u64 hits, total_ns, self_ns, sleep_ns, irq_ns, runq_ns;
	u32 parent;			/* its number, from 1; 0 for a root */
	u32 depth;			/* 0 for a root */
	enum direction direction;
	bool last;			/* of its parent's children */
};

struct tree_query {
	enum direction direction;
	const char *pattern;		/* the roots; NULL for the whole profile */
	enum metric sort;		/* hits, total, self, sleep or irq */
	double min_percent;		/* of all the roots together */
	u64 max_depth;			/* levels below a root */
	bool every_root;		/* each function is a root among callees too */
	bool pairs;			/* the profile is from funcprof_call_pairs() */
};

/* Depth first, the largest child first. Starts zeroed; free @nodes. */
struct tree {
	struct tree_node *nodes;
	size_t count;
	size_t nr_pruned;		/* branches below min_percent */
	u64 whole;			/* what min_percent is of */
};

/* Adds to @tree. */
int funcprof_tree(struct tree *tree, const struct profile *profile, const struct tree_query *query);
/*
 * callers.c: for a sampled profile, one with paths two calls long, to make that tree of. For
 * callees, the roots have their functions' figures; for callers, they have none.
 */
struct profile *funcprof_call_pairs(const struct profile *profile, const struct tree_query *query);
u64 funcprof_node_value(const struct tree_node *node, enum metric metric);

#endif
