/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The lock-wait collector. waits.c pairs the beginning of a wait with its end,
 * and table.c adds it to an item of that CPU, which names.c puts into words.
 */
#ifndef _FUNCPROF_LOCKS_H
#define _FUNCPROF_LOCKS_H

#include <linux/funcprof_locks.h>
#include <linux/sched.h>

#include "core/items.h"
#include "core/slots.h"
#include "core/tasks.h"

#define FUNCPROF_LOCK_FRAMES	16
#define FUNCPROF_LOCK_MAX_NAMES	16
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
};

struct funcprof_lock_settings {
	unsigned int	groups;		/* a bit for each enum funcprof_lock_group */
	unsigned int	types;		/* a bit for each enum funcprof_lock_type */
	u64		filter_ns;
};

/* Which waits count. All zeroes is every wait. */
struct funcprof_lock_scope {
	struct funcprof_task_scope	tasks;
	unsigned int			nr_locks;
	struct funcprof_lock_range {
		unsigned long	start;
		unsigned long	size;
		u64		alias;	/* or else this, if it is not 0 */
	} locks[FUNCPROF_LOCK_MAX_NAMES];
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

/* A wait that may sleep, and so change CPUs. Only the slot's task uses it. */
struct funcprof_sleeper {
	struct funcprof_slot	slot;
	struct funcprof_wait	wait;
};

/* The padding is zero, as is whatever the groups leave out. An item ends with the last frame. */
struct funcprof_lock_key {
	u8				type;
	u8				nr_frames;	/* the waiter's, the caller first */
	u8				nr_owner_frames;	/* after those */
	struct funcprof_lock_task	task;
	struct funcprof_lock_task	owner;
	u64				cgroup;
	unsigned long			lock;
	unsigned long			frames[2 * FUNCPROF_LOCK_FRAMES];
};

/* The waits of one key that ended on one CPU. Those that @failed ended without the lock. */
struct funcprof_lock_item {
	struct funcprof_item		item;
	u64				failed;
	struct funcprof_stats		stats;
	struct funcprof_lock_key	key;
};

/* A hook sets @busy while it writes to the store. @key is that of the wait that it is adding. */
struct funcprof_lock_store {
	struct funcprof_keyed_store	keyed;
	bool				busy;
	struct funcprof_lock_key	key;
};

/**
 * struct funcprof_locks - a collection of lock waits
 * @base: the common part
 * @sleepers: each a struct funcprof_sleeper, while running
 * @owners: one for each of @sleepers, if the groups ask for owners
 * @narrowed: the types or the scope leave some waits out
 * @filter: the duration filter, in ticks
 * @settings: as they were at the start
 * @scope: likewise
 * @open: the waits that were in progress at the stop
 */
struct funcprof_locks {
	struct funcprof_collection	base;
	struct funcprof_slots		sleepers;
	struct funcprof_lock_owner	*owners;
	bool				narrowed;
	u64				filter;
	struct funcprof_lock_settings	settings;
	struct funcprof_lock_scope	scope;
	unsigned long			open;
};

#define to_locks(collection)	container_of(collection, struct funcprof_locks, base)

static inline bool funcprof_locks_by(const struct funcprof_locks *locks,
				     enum funcprof_lock_group group)
{
	return locks->settings.groups & BIT(group);
}

/* control.c: the settings of the last collection, or with none those of the next. */
const struct funcprof_lock_settings *funcprof_shown_lock_settings(void);

/* settings.c; the collector's mutex guards these. */
extern struct funcprof_lock_settings funcprof_lock_settings;
extern struct funcprof_task_settings funcprof_lock_tasks;
extern char *funcprof_lock_names;
extern const struct funcprof_control funcprof_lock_controls[];

/* waits.c */
int funcprof_waits_hook(struct funcprof_collection *collection);
void funcprof_waits_record(struct funcprof_collection *collection, bool on);
void funcprof_waits_unhook(struct funcprof_collection *collection);
unsigned long funcprof_waits_open(const struct funcprof_locks *locks);

/* stack.c */
void funcprof_lock_stack_init(void);
unsigned int funcprof_lock_stack(unsigned long *frames, unsigned int most, unsigned long from);
void funcprof_lock_note_task(struct funcprof_lock_task *note, const struct task_struct *task);
void funcprof_lock_note_owner(struct funcprof_lock_owner *owner, const struct funcprof_wait *wait,
			      bool with_stack);

/* table.c */
DECLARE_PER_CPU(struct funcprof_store *, funcprof_lock_store);

void funcprof_locks_add(struct funcprof_locks *locks, const struct funcprof_wait *wait, u64 ticks,
			bool failed, const struct funcprof_lock_owner *owner, unsigned long from);

/* scope.c */
int funcprof_lock_scope_add(void *data, char *word);
bool funcprof_lock_scope_has(const struct funcprof_lock_scope *scope, unsigned long lock);

/* names.c */
extern const char * const funcprof_lock_type_names[FUNCPROF_LOCK_TYPES + 1];
extern const char * const funcprof_lock_group_names[FUNCPROF_LOCK_GROUPS + 1];
extern const struct funcprof_layout funcprof_lock_layout;

u64 funcprof_lock_alias(unsigned long lock);
void funcprof_lock_alias_init(void);

#endif /* _FUNCPROF_LOCKS_H */
