/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A collector measures one kind of thing. It describes itself in a struct funcprof_collector,
 * and the core starts and stops it, gives each CPU a store, and makes its files.
 * Documentation/trace/funcprof/extending.rst shows how to write one.
 */
#ifndef _FUNCPROF_COLLECTOR_H
#define _FUNCPROF_COLLECTOR_H

#include <linux/mutex.h>
#include <linux/percpu.h>

#include "lib/clock.h"
#include "lib/pool.h"
#include "lib/symbols.h"

struct funcprof_control;
struct funcprof_layout;
struct funcprof_view;
struct module;
struct seq_file;

#define FUNCPROF_COUNTERS	5
#define FUNCPROF_MIN_MEMORY_KB	16
#define FUNCPROF_MAX_MEMORY_KB	4194304

/**
 * struct funcprof_store - the start of what one CPU records; only that CPU writes to it
 * @clock: the collection's clock, where a hook finds it at once
 * @threshold: the ticks from which to emit an event; U64_MAX for none
 * @collection: what it is part of
 * @cursor: hands out @pool
 * @pool: the memory for records
 * @fixed_bytes: other memory that counts against max_memory_kb
 */
struct funcprof_store {
	struct funcprof_clock		clock;
	u64				threshold;
	struct funcprof_collection	*collection;
	struct funcprof_cursor		cursor;
	struct funcprof_pool		pool;
	size_t				fixed_bytes;
};

/**
 * struct funcprof_collection - the start of all that is collected from one start to the next
 * @collector: whose it is
 * @clock: what its ticks are of
 * @counters: FUNCPROF_COUNTERS on each CPU, for what is in no record
 * @max_memory_kb: the cap on each store
 * @start_ns: when it began
 * @duration_ns: how long it ran, once it has stopped
 * @clock_unstable: whether Linux had stopped trusting @clock, once it has stopped
 * @lost_cpus: how often a CPU came online and could not be given a store
 * @last_id: that of the newest item; see items.h
 * @names: holds the names of the items
 * @retired: the names of module text that has been freed since
 * @stores: by CPU; NULL until the CPU has been online. Hotplug can set one at any time
 *	before the stop, so use funcprof_store_of().
 */
struct funcprof_collection {
	struct funcprof_collector	*collector;
	struct funcprof_clock		clock;
	u64 __percpu			*counters;
	unsigned int			max_memory_kb;
	u64				start_ns;
	u64				duration_ns;
	bool				clock_unstable;
	unsigned int			lost_cpus;
	atomic_t			last_id;
	struct funcprof_arena		names;
	struct funcprof_symtab		retired;
	struct funcprof_store		**stores;
};

/* A module's memory that is about to be freed, as one collection is told of it. */
struct funcprof_going {
	struct funcprof_collection	*collection;
	const struct module		*mod;
	bool				init_only;
};

/**
 * struct funcprof_steps - a collector's own part of its life, in the order of the calls
 * @prepare: fills in its part of a new, zeroed collection, from its settings
 * @create_store: makes a store; by default with funcprof_store_create()
 * @hook: connects the hooks, which must do nothing yet
 * @record: lets them record, or stops them and waits for them. A collector whose hooks record
 *	whenever their CPU has a live store needs none, and can be reset without a pause.
 * @resume_store: the store's CPU has been offline or asleep, and is about to run hooks again
 * @suspend: the last CPU is about to sleep, or is back; interrupts are off
 * @retire: forgets the addresses that are going, or passes them to funcprof_retire()
 * @unhook: disconnects the hooks
 * @destroy_store: frees a store; by default with funcprof_store_destroy()
 * @release: frees what @prepare and @hook took, also if they failed
 *
 * Only @hook and @unhook are needed. The two that return an error can explain it with
 * funcprof_fail(). A failed start leaves the last collection as it was.
 */
struct funcprof_steps {
	int (*prepare)(struct funcprof_collection *collection);
	struct funcprof_store *(*create_store)(struct funcprof_collection *collection, int cpu);
	int (*hook)(struct funcprof_collection *collection);
	void (*record)(struct funcprof_collection *collection, bool on);
	void (*resume_store)(struct funcprof_store *store);
	void (*suspend)(bool sleeping);
	void (*retire)(const struct funcprof_going *going);
	void (*unhook)(struct funcprof_collection *collection);
	void (*destroy_store)(struct funcprof_store *store);
	void (*release)(struct funcprof_collection *collection);
};

/**
 * struct funcprof_collector - a collector; begin its definition with FUNCPROF_COLLECTOR()
 * @name: its folder in funcprof/; NULL for the function profiler, which has that itself
 * @busy: why a setting is refused while it runs
 * @steps: see above
 * @collection_size: of a structure that begins with a struct funcprof_collection, if it has one
 * @store_size: of one that begins with a struct funcprof_store
 * @reserve: the most bytes that a store's pool keeps ready
 * @live: if set, the core keeps each CPU's store here while it runs, and otherwise NULL
 * @counters: their keys in its status file
 * @layout: if set, its stores hold items, and the core prints them; see items.h
 * @controls: its own settings, if any; the list ends with an empty one
 * @views: likewise, its own tables
 * @show_status: if set, prints its status file in place of the standard one
 * @has_threshold: whether it has the setting of that name, and emits events by it
 * @max_memory_kb: the setting of that name
 * @threshold_ns: likewise; it changes under the CPU hotplug lock too
 * @mutex: guards the settings, its own too, and the members below. It nests outside
 *	ftrace_lock and the CPU hotplug lock, and with no other collector's.
 * @collection: running, stopped or NULL
 * @running: whether @collection is; it changes under the CPU hotplug lock too
 * @following: the collection that a new CPU gets a store in; likewise
 * @failure: why the last start failed, if a step has said
 * @dir: its folder, or NULL under lockdown
 * @list: in funcprof_collectors
 */
struct funcprof_collector {
	const char			*name;
	const char			*busy;
	struct funcprof_steps		steps;
	size_t				collection_size;
	size_t				store_size;
	size_t				reserve;
	struct funcprof_store		* __percpu *live;
	const char			*counters[FUNCPROF_COUNTERS];
	const struct funcprof_layout	*layout;
	const struct funcprof_control	*controls;
	const struct funcprof_view	*views;
	int				(*show_status)(struct seq_file *m,
						       const struct funcprof_control *control);
	bool				has_threshold;
	unsigned int			max_memory_kb;
	u64				threshold_ns;

	struct mutex			mutex;	/* see above */
	struct funcprof_collection	*collection;
	bool				running;
	struct funcprof_collection	*following;
	const char * const		*failure;
	struct dentry			*dir;
	struct list_head		list;
};

#define FUNCPROF_COLLECTOR(variable, folder)						 \
	.name	= #folder,								 \
	.busy	= "The collector is running; write 0 to funcprof/" #folder "/enable first", \
	.mutex	= __MUTEX_INITIALIZER((variable).mutex)

/* For a step: return @err, and have @reason, a literal, put in error_log. */
#define funcprof_fail(collection, err, reason) ({	\
	static const char * const __reason = reason;	\
							\
	(collection)->collector->failure = &__reason;	\
	err;						\
})

/* Interrupts off, unseen by the irqsoff tracer and lockdep, which call traceable code. */
DEFINE_LOCK_GUARD_0(funcprof_irqsave, raw_local_irq_save(_T->flags),
		    raw_local_irq_restore(_T->flags), unsigned long flags)

/* Add one to a counter, in any context. */
static __always_inline void funcprof_count(struct funcprof_collection *collection,
					   unsigned int counter)
{
	this_cpu_inc(collection->counters[counter]);
}

static inline struct funcprof_store *funcprof_store_of(const struct funcprof_collection *collection,
						       int cpu)
{
	/* Pairs with the release in funcprof_store_add(). */
	return smp_load_acquire(&collection->stores[cpu]);
}

/* The store of the first CPU from *@cpu on that has one, or NULL. *@cpu moves there. */
static inline struct funcprof_store *funcprof_next_store(struct funcprof_collection *collection,
							 int *cpu)
{
	struct funcprof_store *store = NULL;

	while (*cpu < nr_cpu_ids && !(store = funcprof_store_of(collection, *cpu)))
		++*cpu;
	return store;
}

/* It only grows, during boot, so it can be walked with list_for_each_entry_lockless(). */
extern struct list_head funcprof_collectors;

/* funcprof/clock: whether the next start of any collector is to take the local clock. */
extern unsigned int funcprof_local_clock;

/* standard_files.c: from an initcall of the level fs_initcall_sync() or later. */
int funcprof_register(struct funcprof_collector *collector);

/* collector.c. These need the collector's mutex. */
int funcprof_start(struct funcprof_collector *collector);
void funcprof_stop(struct funcprof_collector *collector);
void funcprof_discard(struct funcprof_collector *collector);
int funcprof_reset(struct funcprof_collector *collector);
void funcprof_set_threshold(struct funcprof_collector *collector, u64 ns);
void funcprof_on_cpu(struct funcprof_collection *collection, int cpu,
		     void (*func)(struct funcprof_store *store, void *data), void *data);

/* These do not. */
struct funcprof_store *funcprof_store_create(struct funcprof_collection *collection, int cpu,
					     size_t size);
void funcprof_store_destroy(struct funcprof_store *store);
bool funcprof_store_add(struct funcprof_collection *collection, int cpu);
void funcprof_resume_cpu(struct funcprof_collector *collector, int cpu);

/* modules.c */
bool funcprof_is_going(const struct funcprof_going *going, unsigned long address);
void funcprof_retire(const struct funcprof_going *going, unsigned long *address);

#endif /* _FUNCPROF_COLLECTOR_H */
