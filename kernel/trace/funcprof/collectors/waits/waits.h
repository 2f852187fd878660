/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The collector of time off the CPU. switches.c follows each task from one switch to the next,
 * and adds its waits to the items of the CPU that it comes back on. user.c finds the files that
 * its user frames are in, and names.c puts it all into words.
 */
#ifndef _FUNCPROF_WAITS_H
#define _FUNCPROF_WAITS_H

#include "core/items.h"
#include "core/slots.h"
#include "core/tasks.h"

#define FUNCPROF_WAIT_FRAMES	32

enum funcprof_wait_kind {
	/* Blocked */
	FUNCPROF_WAIT_INTERRUPTIBLE,
	FUNCPROF_WAIT_UNINTERRUPTIBLE,
	FUNCPROF_WAIT_IDLE,
	/* Runnable */
	FUNCPROF_WAIT_PREEMPTED,
	FUNCPROF_WAIT_WOKEN,
	FUNCPROF_WAIT_NEW,
	/* No wait, but an item that holds a user stack for those that refer to it. */
	FUNCPROF_USER_STACK,
};

enum funcprof_wait_counter {
	FUNCPROF_OFF_CPU_FILTERED,
	FUNCPROF_OFF_CPU_LOST_MEMORY,
	FUNCPROF_OFF_CPU_LOST_TASKS,
	FUNCPROF_OFF_CPU_LOST_USER_STACKS,
};

struct funcprof_frames {
	unsigned int	count;
	unsigned long	items[FUNCPROF_WAIT_FRAMES];
};

/**
 * struct funcprof_waiter - a task's slot, from its first wait until it exits
 * @slot: the common part
 * @away: whether it is in a wait that counts
 * @kind: of that wait, as it began
 * @since: the clock then
 * @rival: if it was preempted, the task that got the CPU
 * @woken: whether the next three are set
 * @woken_at: the clock at its last wake-up
 * @waker: who woke it
 * @waker_frames: and where
 *
 * The first half is written at its switches, under the run queue's lock. Its wakers write the
 * second, under its pi_lock, perhaps before it is quite off the CPU; that is why a slot outlasts
 * a wait. They cannot do so again until it has run, so its next switch can read that half.
 */
struct funcprof_waiter {
	struct funcprof_slot	slot;
	bool			away;
	u8			kind;
	u64			since;
	char			rival[TASK_COMM_LEN];

	bool			woken;
	u64			woken_at;
	char			waker[TASK_COMM_LEN];
	struct funcprof_frames	waker_frames;
};

/* The padding is zero in both keys, and an item ends with the last frame. */
struct funcprof_wait_key {
	u8				kind;
	u8				nr_frames;
	u8				nr_waker_frames;	/* after those */
	char				task[TASK_COMM_LEN];
	char				waker[TASK_COMM_LEN];
	const struct funcprof_wait_item	*user;
	unsigned long			frames[2 * FUNCPROF_WAIT_FRAMES];
};

/* User addresses mean something only in one program of one process. */
struct funcprof_user_key {
	u8		kind;
	u8		nr_frames;
	pid_t		tgid;
	u64		exec_id;
	unsigned long	frames[FUNCPROF_WAIT_FRAMES];
};

/**
 * struct funcprof_wait_item - the waits of one key that ended on one CPU; or a user stack
 * @item: the common part
 * @stats: their durations
 * @asked: in a user stack, whether its task has been asked to name it
 * @text: that name, once it has
 * @key: that of waits
 * @user_key: that of a user stack
 */
struct funcprof_wait_item {
	struct funcprof_item			item;
	struct funcprof_stats			stats;
	bool					asked;
	const char				*text;
	union {
		struct funcprof_wait_key	key;
		struct funcprof_user_key	user_key;
	};
};

/* The keys are too large for the scheduler's stack. */
struct funcprof_wait_store {
	struct funcprof_keyed_store	keyed;
	struct funcprof_wait_key	key;
	struct funcprof_user_key	user_key;
};

/**
 * struct funcprof_waits - a collection of waits
 * @base: the common part
 * @run: numbers the collections
 * @waiters: each a struct funcprof_waiter, while running
 * @user_frames: one for each of @waiters, if user stacks are wanted
 * @filter_ns: the duration filter
 * @filter: the same in ticks
 * @scope: whose waits count
 * @open: the waits that were in progress at the stop
 */
struct funcprof_waits {
	struct funcprof_collection	base;
	unsigned int			run;
	struct funcprof_slots		waiters;
	struct funcprof_frames		*user_frames;
	u64				filter_ns;
	u64				filter;
	struct funcprof_task_scope	scope;
	unsigned long			open;
};

#define to_waits(collection)	container_of(collection, struct funcprof_waits, base)

/* switches.c */
DECLARE_PER_CPU(struct funcprof_store *, funcprof_wait_store);

struct funcprof_wait_store *funcprof_recording_store(void);
void funcprof_switches_init(void);
int funcprof_switches_hook(struct funcprof_collection *collection);
void funcprof_switches_record(struct funcprof_collection *collection, bool on);
void funcprof_switches_unhook(struct funcprof_collection *collection);
unsigned long funcprof_switches_open(const struct funcprof_waits *waits);

static inline struct funcprof_waits *funcprof_waits_of(const struct funcprof_wait_store *store)
{
	return to_waits(store->keyed.base.collection);
}

/* user.c; interrupts are off. */
#ifdef CONFIG_USER_STACKTRACE_SUPPORT
void funcprof_user_walk(struct funcprof_frames *frames);
const struct funcprof_wait_item *funcprof_user_stack(struct funcprof_wait_store *store,
						     struct task_struct *task,
						     const struct funcprof_frames *frames);
#else
static inline void funcprof_user_walk(struct funcprof_frames *frames) { }

static inline const struct funcprof_wait_item *
funcprof_user_stack(struct funcprof_wait_store *store, struct task_struct *task,
		    const struct funcprof_frames *frames)
{
	return NULL;
}
#endif

/* names.c */
extern const struct funcprof_layout funcprof_wait_layout;

#endif /* _FUNCPROF_WAITS_H */
