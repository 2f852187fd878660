/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The lock-wait collector. waits.c pairs the beginning of a wait with its end,
 * and table.c adds it to a record of that CPU. Readers name the records, and
 * add up those that have the same name.
 */
#ifndef _FUNCPROF_LOCKS_H
#define _FUNCPROF_LOCKS_H

#include <linux/funcprof_locks.h>
#include <linux/mutex.h>
#include <linux/sched.h>
#include <linux/seqlock.h>

#include <asm/local.h>

#include "collectors/functions/snapshot.h"
#include "lib/clock.h"
#include "lib/pool.h"

#define FUNCPROF_LOCK_FRAMES	16
#define FUNCPROF_LOCK_MAX_NAMES	16
#define FUNCPROF_LOCK_MAX_PIDS	64
#define FUNCPROF_LOCK_HASH_BITS	10
#define FUNCPROF_ALL_LOCK_TYPES	((1U << FUNCPROF_LOCK_TYPES) - 1)

/* A lock with no symbol is named by this and funcprof_lock_alias(), in hexadecimal. */
#define FUNCPROF_ALIAS_PREFIX	"anon-"

/* What tells one row from another, besides the type. In the order of the columns. */
enum funcprof_lock_group {
	FUNCPROF_BY_CALLER,
	FUNCPROF_BY_LOCK,
	FUNCPROF_BY_TASK,
	FUNCPROF_BY_CGROUP,
	FUNCPROF_BY_OWNER,
	FUNCPROF_BY_STACK,
	FUNCPROF_BY_OWNER_STACK,
	FUNCPROF_LOCK_GROUPS
};

/* The waits that are in no row. */
enum funcprof_lock_counter {
	FUNCPROF_WAITS_FILTERED,
	FUNCPROF_WAITS_LOST_MEMORY,
	FUNCPROF_WAITS_LOST_WAITERS,
	FUNCPROF_WAITS_LOST_NESTED,
	FUNCPROF_LOCK_COUNTERS
};

/* The lists of a scope, as they were written. */
enum funcprof_lock_list {
	FUNCPROF_LIST_NAMES,
	FUNCPROF_LIST_PIDS,
	FUNCPROF_LIST_CGROUP,
	FUNCPROF_LOCK_LISTS
};

struct funcprof_lock_settings {
	unsigned int	groups;		/* a bit for each enum funcprof_lock_group */
	unsigned int	types;		/* a bit for each enum funcprof_lock_type */
	unsigned int	max_memory_kb;
	u64		filter_ns;
};

/* Which waits count. All zeroes is every wait. */
struct funcprof_lock_scope {
	unsigned int	nr_locks;
	unsigned int	nr_pids;
	struct cgroup	*cgroup;
	struct funcprof_lock_range {
		unsigned long	start;
		unsigned long	size;
		u64		alias;	/* or else this, if it is not 0 */
	} locks[FUNCPROF_LOCK_MAX_NAMES];
	pid_t		pids[FUNCPROF_LOCK_MAX_PIDS];
};

/* A task. With no @pid and no @comm, an unknown one. */
struct funcprof_lock_task {
	pid_t	pid;
	char	comm[TASK_COMM_LEN];
};

/* Who held a lock when a wait for it began. */
struct funcprof_lock_owner {
	struct funcprof_lock_task	task;
	unsigned int			nr_frames;
	unsigned long			frames[FUNCPROF_LOCK_FRAMES];
};

/* A wait in progress; free while @lock is NULL. */
struct funcprof_wait {
	void	*lock;
	u64	start;
	u8	type;
	bool	wanted;
};

/**
 * struct funcprof_sleeper - a slot for a wait that may sleep, and so change CPUs
 * @task: the waiter, which alone uses @wait; or NULL
 * @displaced: how many waiters that hash to this slot are in later ones
 * @wait: the wait
 */
struct funcprof_sleeper {
	struct task_struct	*task;
	atomic_t		displaced;
	struct funcprof_wait	wait;
};

/* Compared as words, so the padding is zero, as is whatever the groups leave out. */
struct funcprof_lock_key {
	u8				type;
	u8				nr_frames;	/* the waiter's, the caller first */
	u8				nr_owner_frames;	/* after those */
	struct funcprof_lock_task	task;
	struct funcprof_lock_task	owner;
	u64				cgroup;
	unsigned long			lock;
};

/**
 * struct funcprof_lock_record - the waits of one key that ended on one CPU
 * @next: in its hash chain
 * @older: in the list of all, which readers walk
 * @name: its key columns as text, once they were needed; under funcprof_locks_mutex
 * @id: counts up over all CPUs, as records are made
 * @retired: a module that it refers to is gone, so no new wait may match it
 * @seq: lets readers on other CPUs copy @failed and @stats
 * @failed: waits that ended without the lock
 * @stats: the durations, in ticks
 * @key: what its waits have in common
 * @frames: the key's return addresses
 */
struct funcprof_lock_record {
	struct funcprof_lock_record	*next;
	struct funcprof_lock_record	*older;
	const char			*name;
	unsigned int			id;
	bool				retired;
	seqcount_t			seq;
	u64				failed;
	struct funcprof_stats		stats;
	struct funcprof_lock_key	key;
	unsigned long			frames[];
};

/* One CPU's records. Only that CPU writes, with interrupts off and @busy set. */
struct funcprof_lock_table {
	bool				busy;
	struct funcprof_lock_record	*newest;
	struct funcprof_cursor		cursor;
	struct funcprof_pool		pool;
	struct funcprof_lock_key	key;	/* of the wait that is being added */
	unsigned long			frames[2 * FUNCPROF_LOCK_FRAMES];
	struct funcprof_lock_record	*chains[1 << FUNCPROF_LOCK_HASH_BITS];
};

struct funcprof_lock_cpu {
	/* A wait that spins stays on its CPU: one for each interrupt_context_level(). */
	struct funcprof_wait		spinning[4];
	local_t				counters[FUNCPROF_LOCK_COUNTERS];
	struct funcprof_lock_table	*table;
};

/**
 * struct funcprof_locks - all that is collected from one start to its stop
 * @cpus: each CPU's part
 * @sleepers: a hash table by task, while running
 * @owners: one for each of @sleepers, if the groups ask for owners
 * @sleeper_bits: the log2 of how many slots a task can hash to
 * @narrowed: the types or the scope leave some waits out
 * @clock: what the ticks are of
 * @filter: the duration filter, in ticks
 * @settings: as they were at the start
 * @scope: likewise
 * @last_id: of the newest record
 * @names: holds the records' names
 * @open: the waits that were in progress at the stop
 * @started_ns: when it started
 * @stopped_ns: when it stopped
 * @clock_unstable: whether Linux had stopped trusting @clock by then
 */
struct funcprof_locks {
	struct funcprof_lock_cpu __percpu	*cpus;
	struct funcprof_sleeper			*sleepers;
	struct funcprof_lock_owner		*owners;
	unsigned int				sleeper_bits;
	bool					narrowed;
	struct funcprof_clock			clock;
	u64					filter;
	struct funcprof_lock_settings		settings;
	struct funcprof_lock_scope		scope;
	atomic_t				last_id;
	struct funcprof_arena			names;
	unsigned long				open;
	u64					started_ns;
	u64					stopped_ns;
	bool					clock_unstable;
};

static inline bool funcprof_locks_by(const struct funcprof_locks *locks,
				     enum funcprof_lock_group group)
{
	return locks->settings.groups & BIT(group);
}

/* NULL until @cpu has been online. Hotplug can set it at any time while waits are collected. */
static inline struct funcprof_lock_table *funcprof_lock_table(const struct funcprof_locks *locks,
							      int cpu)
{
	/* Pairs with the release in make_table(). */
	return smp_load_acquire(&per_cpu_ptr(locks->cpus, cpu)->table);
}

/* The newest record of @cpu; the rest follow by ->older. */
static inline struct funcprof_lock_record *funcprof_lock_records(const struct funcprof_locks *locks,
								 int cpu)
{
	struct funcprof_lock_table *table = funcprof_lock_table(locks, cpu);

	/* Pairs with the release in new_record(). */
	return table ? smp_load_acquire(&table->newest) : NULL;
}

/* With preemption off. */
static __always_inline void funcprof_locks_count(struct funcprof_locks *locks,
						 enum funcprof_lock_counter counter)
{
	local_inc(&raw_cpu_ptr(locks->cpus)->counters[counter]);
}

/* control.c. The mutex guards the variables, and its functions need it. */
extern struct mutex funcprof_locks_mutex;
extern struct funcprof_lock_settings funcprof_lock_settings;
extern char *funcprof_lock_lists[FUNCPROF_LOCK_LISTS];
extern struct funcprof_locks *funcprof_locks;
extern bool funcprof_locks_running;

int funcprof_locks_start(void);
void funcprof_locks_stop(void);
void funcprof_locks_free(void);

/* waits.c */
int funcprof_waits_attach(struct funcprof_locks *locks);
void funcprof_waits_detach(struct funcprof_locks *locks);
unsigned long funcprof_waits_open(const struct funcprof_locks *locks);

/* stack.c */
void funcprof_lock_stack_init(void);
unsigned int funcprof_lock_stack(unsigned long *frames, unsigned int most, unsigned long from);
void funcprof_lock_note_task(struct funcprof_lock_task *note, const struct task_struct *task);
void funcprof_lock_note_owner(struct funcprof_lock_owner *owner, const struct funcprof_wait *wait,
			      bool with_stack);

/* table.c */
void funcprof_locks_add(struct funcprof_locks *locks, const struct funcprof_wait *wait, u64 ticks,
			bool failed, const struct funcprof_lock_owner *owner, unsigned long from);

/* scope.c */
u64 funcprof_lock_alias(unsigned long lock);
void funcprof_lock_alias_init(void);
int funcprof_lock_scope_parse(struct funcprof_lock_scope *scope, enum funcprof_lock_list list,
			      const char *text, size_t *error_at);
void funcprof_lock_scope_free(struct funcprof_lock_scope *scope);
bool funcprof_lock_scope_has(const struct funcprof_lock_scope *scope, unsigned long lock);

/* names.c */
extern const char * const funcprof_lock_type_names[FUNCPROF_LOCK_TYPES + 1];
extern const char * const funcprof_lock_group_names[FUNCPROF_LOCK_GROUPS + 1];
extern const char * const funcprof_lock_group_columns[FUNCPROF_LOCK_GROUPS];

int funcprof_locks_name(struct funcprof_locks *locks);

/* snapshot.c */
struct funcprof_lock_row {
	struct funcprof_lock_row	*next;
	unsigned int			id;
	u64				failed;
	struct funcprof_summary		summary;
	char				name[];
};

int funcprof_locks_snapshot(struct funcprof_snapshot *snapshot);

#endif /* _FUNCPROF_LOCKS_H */
