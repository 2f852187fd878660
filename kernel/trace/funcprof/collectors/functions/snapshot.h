/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The rows of a reader's copy of the profile. Times are in ticks.
 */
#ifndef _FUNCPROF_SNAPSHOT_H
#define _FUNCPROF_SNAPSHOT_H

#include <linux/list.h>

#include "collectors/functions/control.h"

/* One function, on one CPU or on all. See struct funcprof_record. */
struct funcprof_row {
	struct list_head		list;
	struct funcprof_symbol		*symbol;
	u64				sort_key;
	int				cpu;
	u64				hits;
	u64				open;
	u64				untimed;
	struct funcprof_summary		summary;
	struct funcprof_moments		shown;	/* by the sleep-time and graph-time options */
	u64				total;
	u64				self;
	u64				raw;
	u64				sleep;
	u64				runq;
	u64				irq;
	u64				error;	/* of @total */
	struct funcprof_estimate	*estimate;	/* in sample mode; see estimate.h */
};

/* One path, on all CPUs. Either @symbol or @label is set. */
struct funcprof_path {
	struct funcprof_path		*next;
	struct funcprof_path		*parent;
	struct funcprof_symbol		*symbol;
	const struct funcprof_symbol	*caller;
	unsigned long			site;
	const char			*label;
	enum funcprof_node_type		type;
	union funcprof_node_key		key;
	unsigned int			id;
	struct funcprof_path_counts	counts;
	u64				untimed_sleep;	/* see sleeps.c */
	u64				untimed_runq;
};

/* These are for views, and so take the profiler's mutex. */
int funcprof_snapshot_stat(struct funcprof_snapshot *snapshot, const struct funcprof_view *view);
int funcprof_snapshot_merged(struct funcprof_snapshot *snapshot, const struct funcprof_view *view);
int funcprof_snapshot_per_cpu(struct funcprof_snapshot *snapshot, const struct funcprof_view *view);
int funcprof_snapshot_paths(struct funcprof_snapshot *snapshot, const struct funcprof_view *view);
int funcprof_snapshot_stacks(struct funcprof_snapshot *snapshot, const struct funcprof_view *view);

/* This needs that mutex, and a profile. */
void funcprof_tables_read(int cpu, void (*copy)(void *data), void *data);

#endif /* _FUNCPROF_SNAPSHOT_H */
