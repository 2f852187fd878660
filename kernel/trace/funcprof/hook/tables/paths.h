/* SPDX-License-Identifier: GPL-2.0 */
/*
 * One CPU's calling-context tree. The rules are those of its table.
 */
#ifndef _FUNCPROF_PATHS_H
#define _FUNCPROF_PATHS_H

#include <linux/funcprof.h>
#include <linux/hash.h>
#include <linux/sched.h>

#include "hook/tables/table.h"

enum funcprof_path_root {
	FUNCPROF_ROOT_NONE,
	FUNCPROF_ROOT_TASK,
	FUNCPROF_ROOT_CGROUP,
};

/* What a node stands for. All but calls are labels, and have no parent. */
enum funcprof_node_type {
	FUNCPROF_NODE_CALL,
	FUNCPROF_NODE_INTERRUPT,
	FUNCPROF_NODE_TASK,
	FUNCPROF_NODE_CGROUP,
};

/* Unused bytes are zero. */
union funcprof_node_key {
	struct {
		unsigned long	ip;
		unsigned long	site;	/* the call's last byte; 0 after a tail call */
	};
	enum funcprof_kind	kind;
	char			comm[TASK_COMM_LEN];
	u64			cgroup;
	u64			words[2];
};

/* What is recorded about a path. Times are in ticks. */
struct funcprof_path_counts {
	u64	hits;
	u64	total;
	u64	self;
	u64	sleep;
	u64	irq;
	u64	runq;
};

/**
 * struct funcprof_node - one path on one CPU
 * @parent: the path one call shorter, in the same table
 * @key: which child of @parent this is
 * @follower: the path that the short entry took after this one, the last time
 * @ftrace_site: in a node of sample mode's walks, the site before its address
 * @record: the function's record, once the full entry has been here
 * @counts: what was recorded
 * @next: the hash chain
 * @older: the list of all nodes in the table
 * @index: how many nodes are older; so a parent's is lower
 * @type: says which member of @key is in use
 */
struct funcprof_node {
	struct funcprof_node		*parent;
	union funcprof_node_key		key;
	union {
		struct funcprof_node	*follower;
		unsigned long		ftrace_site;
	};
	struct funcprof_record		*record;
	struct funcprof_path_counts	counts;
	struct funcprof_node		*next;
	struct funcprof_node		*older;
	unsigned int			index;
	enum funcprof_node_type		type;
};

struct funcprof_node *__funcprof_path_get(struct funcprof_table *table,
					  struct funcprof_node *parent,
					  enum funcprof_node_type type,
					  union funcprof_node_key key);
bool funcprof_path_label(struct funcprof_table *table, enum funcprof_kind kind,
			 enum funcprof_path_root root, struct funcprof_node **label);

static __always_inline struct funcprof_node **
funcprof_path_slot(const struct funcprof_table *table, const struct funcprof_node *parent,
		   union funcprof_node_key key)
{
	u64 mixed = (unsigned long)parent + key.words[0] + key.words[1] * 2;

	/* These bits are enough for the slots of the highest cap. */
	return &table->path_slots[hash_64(mixed, 22) & table->path_mask];
}

static __always_inline bool funcprof_node_is(const struct funcprof_node *node,
					     const struct funcprof_node *parent,
					     enum funcprof_node_type type,
					     union funcprof_node_key key)
{
	return node->parent == parent && node->key.words[0] == key.words[0] &&
	       node->key.words[1] == key.words[1] && node->type == type;
}

/* The child of @parent with this @type and @key, if it is near the front of its chain. */
static __always_inline struct funcprof_node *
funcprof_path_find(const struct funcprof_table *table, const struct funcprof_node *parent,
		   enum funcprof_node_type type, union funcprof_node_key key)
{
	struct funcprof_node *node = *funcprof_path_slot(table, parent, key);
	unsigned int left = FUNCPROF_NEAR;

	if (unlikely(!node) || likely(funcprof_node_is(node, parent, type, key)))
		return node;
	while (--left && (node = node->next)) {
		if (funcprof_node_is(node, parent, type, key))
			return node;
	}
	return NULL;
}

/* The same wherever it is, and new if need be; NULL for lack of memory. */
static __always_inline struct funcprof_node *
funcprof_path_get(struct funcprof_table *table, struct funcprof_node *parent,
		  enum funcprof_node_type type, union funcprof_node_key key)
{
	return funcprof_path_find(table, parent, type, key) ?:
	       __funcprof_path_get(table, parent, type, key);
}

/* The newest node, from any CPU. */
static inline struct funcprof_node *funcprof_table_nodes(struct funcprof_table *table)
{
	/* Pairs with the release in path_insert(). */
	return smp_load_acquire(&table->nodes);
}

#endif /* _FUNCPROF_PATHS_H */
