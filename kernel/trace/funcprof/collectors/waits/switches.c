// SPDX-License-Identifier: GPL-2.0
/*
 * Following a task off the CPU and back:
 *
 *	sched_switch          sched_waking           sched_switch
 *	     |------ blocked ------|------ runnable ------|
 *
 * Both parts are recorded at the second switch. The task's stack is then still as it left it,
 * so a wait that the filter drops costs no walk of it.
 */
#include <linux/kallsyms.h>

#include <asm/sections.h>
#include <trace/events/sched.h>

#include "collectors/waits/waits.h"
#include "lib/stack.h"

DEFINE_PER_CPU(struct funcprof_store *, funcprof_wait_store);

/* Set only while every CPU has its store, so that no switch of a followed task is missed. */
static bool recording __read_mostly;

/* Where the stack of a hard or soft interrupt begins. */
static struct funcprof_text interrupt_entries[2] __ro_after_init;

void __init funcprof_switches_init(void)
{
	struct funcprof_text *hard = &interrupt_entries[0], *soft = &interrupt_entries[1];
	unsigned long offset;

	hard->start = (unsigned long)__irqentry_text_start;
	hard->size = (unsigned long)__irqentry_text_end - hard->start;
	soft->start = kallsyms_lookup_name("handle_softirqs");
	kallsyms_lookup_size_offset(soft->start, &soft->size, &offset);
}

/* This CPU's, or NULL. Interrupts are off, so a stop's IPI waits; but not for an offline CPU. */
struct funcprof_wait_store *funcprof_recording_store(void)
{
	struct funcprof_store *store = raw_cpu_read(funcprof_wait_store);

	if (!store || !READ_ONCE(recording) || !cpu_online(raw_smp_processor_id()))
		return NULL;
	return container_of(store, struct funcprof_wait_store, keyed.base);
}

static u64 now_of(const struct funcprof_wait_store *store)
{
	return funcprof_clock_read(&store->keyed.base.clock);
}

static struct funcprof_slot *home_of(const struct funcprof_waits *waits,
				     const struct task_struct *task)
{
	return funcprof_slot_home(&waits->waiters, task, sizeof(struct funcprof_waiter));
}

static struct funcprof_waiter *find_waiter(const struct funcprof_waits *waits,
					   const struct task_struct *task)
{
	return funcprof_slot_find(home_of(waits, task), task, sizeof(struct funcprof_waiter));
}

static struct funcprof_frames *user_frames_of(const struct funcprof_waits *waits,
					      const struct funcprof_waiter *waiter)
{
	const struct funcprof_waiter *first = waits->waiters.first;

	return waits->user_frames ? &waits->user_frames[waiter - first] : NULL;
}

static void set_comm(char comm[TASK_COMM_LEN], const struct task_struct *task)
{
	memset(comm, 0, TASK_COMM_LEN);
	if (is_idle_task(task))
		strscpy(comm, "[idle]", TASK_COMM_LEN);
	else
		funcprof_note_comm(comm, task);
}

/* @task begins a wait. Returns its slot, or NULL if the wait does not count. */
static struct funcprof_waiter *begin_wait(struct funcprof_wait_store *store,
					  struct task_struct *task, enum funcprof_wait_kind kind)
{
	struct funcprof_waits *waits = funcprof_waits_of(store);
	struct funcprof_waiter *waiter;

	if (is_idle_task(task) || !funcprof_task_scope_has(&waits->scope, task))
		return NULL;
	waiter = find_waiter(waits, task) ?:
		 funcprof_slot_claim(home_of(waits, task), task, sizeof(*waiter));
	if (!waiter) {
		funcprof_count(&waits->base, FUNCPROF_OFF_CPU_LOST_TASKS);
		return NULL;
	}
	waiter->kind = kind;
	WRITE_ONCE(waiter->since, now_of(store));
	WRITE_ONCE(waiter->away, true);
	return waiter;
}

static void forget(struct funcprof_waits *waits, const struct task_struct *task)
{
	struct funcprof_waiter *waiter = find_waiter(waits, task);

	if (!waiter)
		return;
	waiter->woken = false;
	funcprof_slot_free(home_of(waits, task), &waiter->slot);
}

static enum funcprof_wait_kind kind_of(bool preempt, unsigned int state)
{
	if (preempt || state == TASK_RUNNING)
		return FUNCPROF_WAIT_PREEMPTED;
	if ((state & TASK_IDLE) == TASK_IDLE)
		return FUNCPROF_WAIT_IDLE;
	if (state & (TASK_UNINTERRUPTIBLE | TASK_RTLOCK_WAIT | TASK_FROZEN))
		return FUNCPROF_WAIT_UNINTERRUPTIBLE;
	return FUNCPROF_WAIT_INTERRUPTIBLE;
}

/* The current task gives the CPU to @next. */
static void leave(struct funcprof_wait_store *store, enum funcprof_wait_kind kind,
		  const struct task_struct *next)
{
	struct funcprof_waits *waits = funcprof_waits_of(store);
	struct funcprof_waiter *waiter = begin_wait(store, current, kind);

	if (waiter && kind == FUNCPROF_WAIT_PREEMPTED)
		set_comm(waiter->rival, next);
	if (waiter && waits->user_frames)
		funcprof_user_walk(user_frames_of(waits, waiter));
}

static bool passes(struct funcprof_waits *waits, u64 ticks)
{
	if (ticks < waits->filter)
		funcprof_count(&waits->base, FUNCPROF_OFF_CPU_FILTERED);
	return ticks >= waits->filter;
}

/* Add a wait to the item of the store's key. */
static void add_wait(struct funcprof_wait_store *store, u64 ticks)
{
	const struct funcprof_wait_key *key = &store->key;
	size_t size = offsetof(struct funcprof_wait_key, frames) +
		      (key->nr_frames + key->nr_waker_frames) * sizeof(long);
	struct funcprof_wait_item *item;
	bool added = false;

	item = funcprof_item_get(&store->keyed, offsetof(struct funcprof_wait_item, key), key,
				 size);
	if (item) {
		raw_write_seqcount_begin(&item->item.seq);
		added = funcprof_stats_add(&item->stats, &store->keyed.base.cursor, ticks);
		raw_write_seqcount_end(&item->item.seq);
	}
	if (!added)
		funcprof_count(store->keyed.base.collection, FUNCPROF_OFF_CPU_LOST_MEMORY);
}

/* Fill in the part of the store's key that is about @task itself. */
static void begin_key(struct funcprof_wait_store *store, struct task_struct *task,
		      const struct funcprof_waiter *waiter)
{
	const struct funcprof_frames *user = user_frames_of(funcprof_waits_of(store), waiter);
	struct funcprof_wait_key *key = &store->key;

	memset(key, 0, offsetof(struct funcprof_wait_key, frames));
	funcprof_note_comm(key->task, task);
	if (waiter->kind == FUNCPROF_WAIT_NEW)
		return;
	key->nr_frames = stack_trace_save_tsk(task, key->frames, FUNCPROF_WAIT_FRAMES, 0);
	if (user && user->count)
		key->user = funcprof_user_stack(store, task, user);
}

static void add_blocked(struct funcprof_wait_store *store, const struct funcprof_waiter *waiter,
			u64 ticks)
{
	struct funcprof_wait_key *key = &store->key;

	key->kind = waiter->kind;
	if (waiter->woken) {
		memcpy(key->waker, waiter->waker, TASK_COMM_LEN);
		key->nr_waker_frames = waiter->waker_frames.count;
		memcpy(key->frames + key->nr_frames, waiter->waker_frames.items,
		       key->nr_waker_frames * sizeof(long));
	}
	add_wait(store, ticks);
}

/* The cause is the task that took the CPU away; or else the current one, which had it last. */
static void add_runnable(struct funcprof_wait_store *store, const struct funcprof_waiter *waiter,
			 u64 ticks)
{
	struct funcprof_wait_key *key = &store->key;

	key->kind = waiter->kind < FUNCPROF_WAIT_PREEMPTED ? FUNCPROF_WAIT_WOKEN : waiter->kind;
	key->nr_waker_frames = 0;
	if (waiter->kind == FUNCPROF_WAIT_PREEMPTED)
		memcpy(key->waker, waiter->rival, TASK_COMM_LEN);
	else
		set_comm(key->waker, current);
	add_wait(store, ticks);
}

/* @task is about to run. */
static void end_wait(struct funcprof_wait_store *store, struct task_struct *task,
		     const struct funcprof_waiter *waiter)
{
	struct funcprof_waits *waits = funcprof_waits_of(store);
	u64 gone = funcprof_elapsed(waiter->since, now_of(store)), blocked = 0;
	bool slept = waiter->kind < FUNCPROF_WAIT_PREEMPTED, take_blocked, take_runnable;

	if (slept && waiter->woken)
		blocked = min(gone, funcprof_elapsed(waiter->since, waiter->woken_at));
	else if (slept)
		blocked = gone;
	take_blocked = slept && passes(waits, blocked);
	take_runnable = passes(waits, gone - blocked);

	if (take_blocked || take_runnable)
		begin_key(store, task, waiter);
	if (take_blocked)
		add_blocked(store, waiter, blocked);
	if (take_runnable)
		add_runnable(store, waiter, gone - blocked);
	funcprof_store_refill(&store->keyed.base);
}

/* Under the run queue's lock, with interrupts off. */
static void on_switch(void *unused, bool preempt, struct task_struct *prev,
		      struct task_struct *next, unsigned int state)
{
	struct funcprof_wait_store *store = funcprof_recording_store();
	struct funcprof_waiter *waiter;

	if (!store)
		return;
	if (!preempt && state & TASK_DEAD)
		forget(funcprof_waits_of(store), prev);
	else
		leave(store, kind_of(preempt, state), next);

	waiter = find_waiter(funcprof_waits_of(store), next);
	if (!waiter)
		return;
	if (waiter->away)
		end_wait(store, next, waiter);
	WRITE_ONCE(waiter->away, false);
	WRITE_ONCE(waiter->woken, false);
}

struct walk {
	unsigned long		from;	/* 0 once it has been reached */
	struct funcprof_frames	*frames;
	bool			in_interrupt;
};

/* What an interrupt has landed on is no part of its stack. */
static bool take_frame(void *data, unsigned long address)
{
	struct walk *walk = data;
	struct funcprof_frames *frames = walk->frames;

	if (walk->from && address != walk->from)
		return true;
	walk->from = 0;
	frames->items[frames->count++] = address;
	if (walk->in_interrupt && (funcprof_text_has(&interrupt_entries[0], address) ||
				   funcprof_text_has(&interrupt_entries[1], address)))
		return false;
	return frames->count < FUNCPROF_WAIT_FRAMES;
}

static void on_waking(void *unused, struct task_struct *task)
{
	struct walk walk = { .from = _RET_IP_, .in_interrupt = !in_task() };
	struct funcprof_wait_store *store;
	struct funcprof_waiter *waiter;
	u64 filter;

	/* A task that is woken by its own interrupt has not slept, and no lock is held for that. */
	if (task == current)
		return;

	guard(funcprof_irqsave)();
	store = funcprof_recording_store();
	waiter = store ? find_waiter(funcprof_waits_of(store), task) : NULL;
	if (!waiter)
		return;

	WRITE_ONCE(waiter->woken, true);
	waiter->woken_at = now_of(store);
	if (in_task())
		set_comm(waiter->waker, current);
	else
		strscpy_pad(waiter->waker, in_hardirq() ? "[hardirq]" : "[softirq]");

	walk.frames = &waiter->waker_frames;
	walk.frames->count = 0;
	filter = funcprof_waits_of(store)->filter;
	if (!filter || (READ_ONCE(waiter->away) &&
			funcprof_elapsed(READ_ONCE(waiter->since), waiter->woken_at) >= filter))
		funcprof_walk_stack(take_frame, &walk);
}

/* Under the lock of the new task's run queue. */
static void on_new_task(void *unused, struct task_struct *task)
{
	struct funcprof_wait_store *store = funcprof_recording_store();

	if (store)
		begin_wait(store, task, FUNCPROF_WAIT_NEW);
}

/* The waits that are in progress, or were at the stop. */
unsigned long funcprof_switches_open(const struct funcprof_waits *waits)
{
	const struct funcprof_waiter *waiters = waits->waiters.first;
	unsigned long open = 0;
	size_t i;

	if (!waiters)
		return waits->open;
	for (i = 0; i < funcprof_slots_count(&waits->waiters); i++)
		open += READ_ONCE(waiters[i].away);
	return open;
}

int funcprof_switches_hook(struct funcprof_collection *collection)
{
	int err = register_trace_sched_switch(on_switch, NULL);

	if (err)
		return err;
	err = register_trace_sched_waking(on_waking, NULL);
	if (err)
		goto no_waking;
	err = register_trace_sched_wakeup_new(on_new_task, NULL);
	if (!err)
		return 0;

	unregister_trace_sched_waking(on_waking, NULL);
no_waking:
	unregister_trace_sched_switch(on_switch, NULL);
	return err;
}

void funcprof_switches_record(struct funcprof_collection *collection, bool on)
{
	WRITE_ONCE(recording, on);
}

void funcprof_switches_unhook(struct funcprof_collection *collection)
{
	unregister_trace_sched_wakeup_new(on_new_task, NULL);
	unregister_trace_sched_waking(on_waking, NULL);
	unregister_trace_sched_switch(on_switch, NULL);
}
