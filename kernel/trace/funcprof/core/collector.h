/* SPDX-License-Identifier: GPL-2.0 */
/*
 * What the interrupt collectors share: a store for each CPU, and its life.
 *
 * A store is written only by its own CPU, with interrupts off, and never in an
 * NMI. So whatever funcprof_irq_on_cpu() calls sees it between two hooks.
 */
#ifndef _FUNCPROF_IRQ_COLLECTOR_H
#define _FUNCPROF_IRQ_COLLECTOR_H

#include <linux/mutex.h>
#include <linux/percpu.h>

#include "lib/clock.h"
#include "lib/pool.h"
#include "lib/stats.h"
#include "lib/symbols.h"

#define FUNCPROF_IRQ_LOSSES	5

/**
 * struct funcprof_irq_store - how each collector's per-CPU state begins
 * @clock: the run's clock, where the hooks find it at once
 * @threshold: the ticks from which to emit an event; U64_MAX for none
 * @lost: what could not be recorded; each collector names its own reasons
 * @cursor: hands out @pool
 * @pool: the memory for records
 */
struct funcprof_irq_store {
	struct funcprof_clock	clock;
	u64			threshold;
	u64			lost[FUNCPROF_IRQ_LOSSES];
	struct funcprof_cursor	cursor;
	struct funcprof_pool	pool;
};

/**
 * struct funcprof_irq_run - all that was collected since a start or a reset
 * @clock: what its ticks are of
 * @start_ns: when it began
 * @duration_ns: how long it ran, once it has stopped
 * @clock_unstable: whether Linux had stopped trusting @clock, once it has stopped
 * @lost_cpus: how often a CPU came online and could not be given a store
 * @retired: the names of text that has been freed since
 * @stores: by CPU; NULL until the CPU has been online. Hotplug can set one at any
 *	time while the run is live.
 */
struct funcprof_irq_run {
	struct funcprof_clock		clock;
	u64				start_ns;
	u64				duration_ns;
	bool				clock_unstable;
	unsigned int			lost_cpus;
	struct funcprof_symtab		retired;
	struct funcprof_irq_store	*stores[];
};

static inline struct funcprof_irq_store *funcprof_irq_store_of(const struct funcprof_irq_run *run,
							       int cpu)
{
	/* Pairs with the release in add_store(). */
	return smp_load_acquire(&run->stores[cpu]);
}

/* Moves *@cpu on to the first CPU from there that has a store; false if there is none. */
static inline bool funcprof_irq_find_store(const struct funcprof_irq_run *run, int *cpu)
{
	while (*cpu < nr_cpu_ids && !funcprof_irq_store_of(run, *cpu))
		++*cpu;
	return *cpu < nr_cpu_ids;
}

/**
 * struct funcprof_irq_collector - a collector; funcprof_irq_mutex guards what changes
 * @name: its folder in funcprof/
 * @losses: the names of its stores' lost counters; NULL for those that it does not use
 * @live: each CPU's store while it runs, otherwise NULL
 * @reserve: the most bytes that a pool keeps ready
 * @create: allocates a zeroed store, for kvfree(), and fills in its own part
 * @resume: if set, tells a store that its CPU has been offline or asleep
 * @hook: connects the hooks, which do nothing without a live store
 * @unhook: disconnects them
 * @max_memory_kb: the cap on each pool
 * @threshold_ns: the duration from which to emit an event; 0 for none
 * @run: the data, or NULL
 * @running: whether @run is live
 * @list: of the collectors that are running
 *
 * While it runs, the last four change only under the CPU hotplug lock too.
 */
struct funcprof_irq_collector {
	const char			*name;
	const char			*losses[FUNCPROF_IRQ_LOSSES];
	struct funcprof_irq_store	* __percpu *live;
	size_t				reserve;
	struct funcprof_irq_store	*(*create)(struct funcprof_irq_collector *collector,
						   int cpu, u32 khz);
	void				(*resume)(struct funcprof_irq_store *store);
	int				(*hook)(void);
	void				(*unhook)(void);

	unsigned int			max_memory_kb;
	u64				threshold_ns;
	struct funcprof_irq_run		*run;
	bool				running;
	struct list_head		list;
};

/* Statistics, with room to detach them. */
struct funcprof_irq_stats_copy {
	struct funcprof_stats	stats;
	struct funcprof_chunk	room[FUNCPROF_MAX_CHUNKS];
};

static inline void funcprof_irq_copy_stats(struct funcprof_irq_stats_copy *copy,
					   const struct funcprof_stats *stats)
{
	copy->stats = *stats;
	funcprof_stats_detach(&copy->stats, copy->room);
}

/* Nests outside the CPU hotplug lock. */
extern struct mutex funcprof_irq_mutex;

/* These need funcprof_irq_mutex. */
int funcprof_irq_start(struct funcprof_irq_collector *collector);
void funcprof_irq_stop(struct funcprof_irq_collector *collector);
int funcprof_irq_reset(struct funcprof_irq_collector *collector);
void funcprof_irq_set_threshold(struct funcprof_irq_collector *collector, u64 ns);
void funcprof_irq_on_cpu(const struct funcprof_irq_collector *collector, int cpu,
			 void (*func)(struct funcprof_irq_store *store, void *data), void *data);

#endif /* _FUNCPROF_IRQ_COLLECTOR_H */
