// SPDX-License-Identifier: GPL-2.0
/*
 * One CPU's calling-context tree: new nodes, and the labels at its roots.
 */
#include <linux/cgroup.h>

#include "hook/tables/paths.h"

static_assert(sizeof(union funcprof_node_key) == sizeof_field(union funcprof_node_key, words));

static struct funcprof_node *path_insert(struct funcprof_table *table, struct funcprof_node **slot,
					 struct funcprof_node *parent, enum funcprof_node_type type,
					 union funcprof_node_key key)
{
	struct funcprof_node *node;

	if (table->nr_nodes >= table->max_nodes) {
		WRITE_ONCE(table->cursor.pool->at_limit, true);
		return NULL;
	}
	node = funcprof_pool_alloc(&table->cursor, sizeof(*node));
	if (!node)
		return NULL;

	node->parent = parent;
	node->type = type;
	node->key = key;
	node->index = table->nr_nodes++;
	node->next = *slot;
	*slot = node;
	node->older = table->nodes;
	/* Pairs with the acquire in funcprof_table_nodes(). */
	smp_store_release(&table->nodes, node);
	return node;
}

/* As funcprof_path_get(). The node moves to the front of its chain; see FUNCPROF_NEAR. */
struct funcprof_node *__funcprof_path_get(struct funcprof_table *table,
					  struct funcprof_node *parent,
					  enum funcprof_node_type type,
					  union funcprof_node_key key)
{
	struct funcprof_node **slot = funcprof_path_slot(table, parent, key), **link, *node;

	for (link = slot; (node = *link); link = &node->next) {
		if (!funcprof_node_is(node, parent, type, key))
			continue;
		*link = node->next;
		node->next = *slot;
		*slot = node;
		return node;
	}
	return path_insert(table, slot, parent, type, key);
}

static u64 current_cgroup_id(void)
{
#ifdef CONFIG_CGROUPS
	/* Interrupts are off, which holds off the grace period that frees these. */
	return cgroup_id(rcu_dereference_raw(current->cgroups)->dfl_cgrp);
#else
	return 0;
#endif
}

/*
 * Set @label to the node that an outermost call in a @kind context goes under,
 * or to NULL if it needs none. Returns false for lack of memory.
 */
bool funcprof_path_label(struct funcprof_table *table, enum funcprof_kind kind,
			 enum funcprof_path_root root, struct funcprof_node **label)
{
	union funcprof_node_key key = { .words = {} };
	enum funcprof_node_type type;
	unsigned int i;

	if (kind != FUNCPROF_TASK) {
		type = FUNCPROF_NODE_INTERRUPT;
		key.kind = kind;
	} else if (root == FUNCPROF_ROOT_TASK) {
		type = FUNCPROF_NODE_TASK;
		for (i = 0; i < sizeof(key.comm) - 1 && current->comm[i]; i++)
			key.comm[i] = current->comm[i];
	} else if (root == FUNCPROF_ROOT_CGROUP) {
		type = FUNCPROF_NODE_CGROUP;
		key.cgroup = current_cgroup_id();
	} else {
		*label = NULL;
		return true;
	}

	*label = funcprof_path_get(table, NULL, type, key);
	return *label;
}
