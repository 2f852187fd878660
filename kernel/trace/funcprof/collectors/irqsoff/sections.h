/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Sections that run with interrupts, or preemption, off.
 */
#ifndef _FUNCPROF_IRQ_SECTIONS_H
#define _FUNCPROF_IRQ_SECTIONS_H

#include <linux/sched.h>

#include "core/collector.h"

struct funcprof_snapshot;
struct seq_file;

#define FUNCPROF_MAX_LIMITS	64
#define FUNCPROF_MAX_WORST	256
#define FUNCPROF_SITE_BITS	10
#define FUNCPROF_SECTION_FRAMES	40

/* The histogram's limits in nanoseconds, rising. */
struct funcprof_limits {
	unsigned int	count;
	u64		ns[FUNCPROF_MAX_LIMITS];
};

/* The sections that began and ended at the same two places, on one CPU. */
struct funcprof_site {
	struct funcprof_site	*next;	/* in its hash chain */
	unsigned long		start;
	unsigned long		end;
	u64			count;
	u64			total;
	u64			max;	/* the longest that has been among the worst */
	struct funcprof_site	*older;	/* in the list of all */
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
 * @base: the common part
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
 * @newest: the list of all sites, which only grows at its head
 * @sites: the same by their two places
 * @nr_worst: the length of @worst
 * @worst: this CPU's worst sites, in no order. The machine's are among the CPUs'.
 */
struct funcprof_section_store {
	struct funcprof_irq_store	base;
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
	struct funcprof_site		*newest;
	struct funcprof_site		*sites[1 << FUNCPROF_SITE_BITS];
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
	struct funcprof_irq_collector	collector;
	struct funcprof_limits		limits;
	u64				least_ns;
	u64				most_ns;
	unsigned int			nr_worst;
};

#define to_sections(pointer)		container_of(pointer, struct funcprof_sections, collector)
#define to_section_store(pointer)	container_of(pointer, struct funcprof_section_store, base)

/* Interrupts-off, then preemption-off if the kernel has it. */
#define FUNCPROF_SECTION_KINDS	(1 + IS_ENABLED(CONFIG_FUNCPROF_PREEMPTOFF))
extern struct funcprof_sections funcprof_sections[FUNCPROF_SECTION_KINDS];

/* The sites of @store. Each one's @older stays as it is. */
static inline struct funcprof_site *funcprof_section_sites(struct funcprof_section_store *store)
{
	/* Pairs with the release in site_create(). */
	return smp_load_acquire(&store->newest);
}

int funcprof_worst_take(struct funcprof_snapshot *snapshot,
			struct funcprof_irq_collector *collector);
void funcprof_worst_show(struct seq_file *m, const struct funcprof_snapshot *snapshot,
			 const void *row);
void funcprof_worst_show_stack(struct seq_file *m, const struct funcprof_snapshot *snapshot,
			       const void *row);

#endif /* _FUNCPROF_IRQ_SECTIONS_H */
