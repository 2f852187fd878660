/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Sections that run with interrupts, or preemption, off.
 */
#ifndef _FUNCPROF_IRQ_SECTIONS_H
#define _FUNCPROF_IRQ_SECTIONS_H

#include <linux/sched.h>

#include "core/files.h"
#include "core/items.h"

#define FUNCPROF_MAX_LIMITS	64
#define FUNCPROF_MAX_WORST	256
#define FUNCPROF_SECTION_FRAMES	40

/* The histogram's limits in nanoseconds, rising. */
struct funcprof_limits {
	unsigned int	count;
	u64		ns[FUNCPROF_MAX_LIMITS];
};

/* The sections that began and ended at the same two places, on one CPU. */
struct funcprof_site {
	struct funcprof_link	link;
	unsigned long		start;
	unsigned long		end;
	u64			count;
	u64			total;
	u64			max;	/* the longest that has been among the worst */
};

/* A site's worst section. @end_ns is of local_clock(), as the trace's times are. */
struct funcprof_occurrence {
	struct funcprof_site	*site;
	u64			ticks;
	u64			end_ns;
	pid_t			pid;
	char			comm[TASK_COMM_LEN];
	unsigned int		nr_frames;
	unsigned long		frames[FUNCPROF_SECTION_FRAMES];
};

enum funcprof_side { FUNCPROF_BELOW, FUNCPROF_INSIDE, FUNCPROF_ABOVE, FUNCPROF_SIDES };

/* How many sections fell on each side of the range, and below each limit but no other. */
struct funcprof_section_counts {
	u64	sides[FUNCPROF_SIDES];
	u64	inside_ticks;
	u64	buckets[FUNCPROF_MAX_LIMITS + 1];
};

enum funcprof_section_state {
	FUNCPROF_SECTION_UNKNOWN,	/* nothing has been seen yet */
	FUNCPROF_SECTION_CLOSED,
	FUNCPROF_SECTION_OPEN,
};

/**
 * struct funcprof_section_store - one CPU's sections; all times are in ticks
 * @keyed: the common part, which holds the sites
 * @state: whether a section is open
 * @since: when that began
 * @start: where it began
 * @end: where it is about to end, if a locking helper has said so
 * @least: the shortest section that is in the range
 * @most: the longest
 * @floor: the length that a section needs to change @worst
 * @stats: of all sections
 * @counts: likewise
 * @limits: those of the histogram, then U64_MAX
 * @limits_ns: the same as they were asked for
 * @nr_worst: the length of @worst
 * @worst: this CPU's worst sites, in no order. The machine's are among the CPUs'.
 */
struct funcprof_section_store {
	struct funcprof_keyed_store	keyed;
	enum funcprof_section_state	state;
	u64				since;
	unsigned long			start;
	unsigned long			end;
	u64				least;
	u64				most;
	u64				floor;
	struct funcprof_stats		stats;
	struct funcprof_section_counts	counts;
	u64				limits[FUNCPROF_MAX_LIMITS + 1];
	struct funcprof_limits		limits_ns;
	unsigned int			nr_worst;
	struct funcprof_occurrence	worst[];
};

/**
 * struct funcprof_sections - a collector of sections
 * @collector: the common part
 * @limits: the histogram's limits
 * @least_ns: the shortest section to enter the list of the worst
 * @most_ns: the longest; U64_MAX for no bound
 * @nr_worst: the length of that list
 */
struct funcprof_sections {
	struct funcprof_collector	collector;
	struct funcprof_limits		limits;
	u64				least_ns;
	u64				most_ns;
	unsigned int			nr_worst;
};

#define to_sections(pointer)		container_of(pointer, struct funcprof_sections, collector)
#define to_section_store(ptr)	container_of(ptr, struct funcprof_section_store, keyed.base)

/* files.c */
int funcprof_sections_register(struct funcprof_sections *sections);

/* worst.c */
int funcprof_worst_take(struct funcprof_snapshot *snapshot, struct funcprof_collection *collection);
void funcprof_worst_retire(const struct funcprof_going *going);
void funcprof_worst_show(struct seq_file *m, const struct funcprof_snapshot *snapshot,
			 const void *row);
void funcprof_worst_show_stack(struct seq_file *m, const struct funcprof_snapshot *snapshot,
			       const void *row);

#endif /* _FUNCPROF_IRQ_SECTIONS_H */
