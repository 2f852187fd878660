/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A reader's own copy of the profile. It stays whole, names included, whatever
 * happens to the profile afterwards. Times are in ticks of @khz.
 */
#ifndef _FUNCPROF_SNAPSHOT_H
#define _FUNCPROF_SNAPSHOT_H

#include <linux/list.h>

#include "hook/tables/profile.h"

/**
 * struct funcprof_snapshot - rows, in the order to print them. All zeroes is empty.
 * @symtab: the names; its arena holds everything else too
 * @rows: pointers to rows, whose type depends on the file
 * @nr_rows: how many
 * @khz: the frequency of the profile's clock
 */
struct funcprof_snapshot {
	struct funcprof_symtab	symtab;
	void			**rows;
	size_t			nr_rows;
	u32			khz;
};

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
};

/* The profile as a whole. */
struct funcprof_totals {
	u64			clamped;
	u64			lost[FUNCPROF_LOSSES];
	struct funcprof_usage	usage;
};

/* These take funcprof_mutex. Free the snapshot even if they fail. */
int funcprof_snapshot_stat(struct funcprof_snapshot *snapshot, int cpu);
int funcprof_snapshot_merged(struct funcprof_snapshot *snapshot);
int funcprof_snapshot_per_cpu(struct funcprof_snapshot *snapshot);
int funcprof_snapshot_paths(struct funcprof_snapshot *snapshot);
int funcprof_snapshot_stacks(struct funcprof_snapshot *snapshot);
void funcprof_snapshot_free(struct funcprof_snapshot *snapshot);

/* These need funcprof_mutex and a profile. */
void funcprof_snapshot_totals(struct funcprof_totals *totals);
void funcprof_store_read(int cpu, void (*copy)(void *data), void *data);

#endif /* _FUNCPROF_SNAPSHOT_H */
