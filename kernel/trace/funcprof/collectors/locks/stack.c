// SPDX-License-Identifier: GPL-2.0
/*
 * Who waits and who holds: the waiter's stack, and the owner and its stack.
 */
#include <linux/kallsyms.h>
#include <linux/rtmutex.h>
#include <linux/rwsem.h>
#include <linux/sched/debug.h>

#include "collectors/locks/locks.h"
#include "lib/stack.h"

/* The flags in each lock's owner field, which kernel/locking/ keeps to itself. */
#define MUTEX_FLAGS		7UL
#define RWSEM_FLAGS		3UL
#define RWSEM_READER_OWNED	1UL
#define RTMUTEX_FLAGS		1UL

/* Locking code that lies outside the lock and scheduler text sections. */
static const char * const helper_names[] = {
	"__traceiter_contention_end",
#ifdef CONFIG_DEBUG_SPINLOCK
	"do_raw_spin_lock", "do_raw_read_lock", "do_raw_write_lock",
#endif
#ifdef CONFIG_DEBUG_LOCK_ALLOC
	"down_read_nested", "down_read_killable_nested", "down_read_non_owner",
	"down_write_nested", "_down_write_nest_lock",
#endif
};

/* Where the compiler does not inline the tracepoint, each kind of lock has a copy. */
#define TRACEPOINT_NAME		"trace_contention_end"
#define MAX_HELPERS		(ARRAY_SIZE(helper_names) + 16)

static struct funcprof_text helpers[MAX_HELPERS] __ro_after_init;
static unsigned int nr_helpers __ro_after_init;

static int __init add_helper(void *unused, unsigned long address)
{
	unsigned long offset;

	if (nr_helpers < MAX_HELPERS &&
	    kallsyms_lookup_size_offset(address, &helpers[nr_helpers].size, &offset))
		helpers[nr_helpers++].start = address;
	return 0;
}

void __init funcprof_lock_stack_init(void)
{
	static const char * const copies[] __initconst = {
		TRACEPOINT_NAME, TRACEPOINT_NAME ".constprop.0", TRACEPOINT_NAME ".isra.0",
	};
	unsigned int i;

	for (i = 0; i < ARRAY_SIZE(helper_names); i++)
		kallsyms_on_each_match_symbol(add_helper, helper_names[i], NULL);
	for (i = 0; i < ARRAY_SIZE(copies); i++)
		kallsyms_on_each_match_symbol(add_helper, copies[i], NULL);
}

static bool is_locking_code(unsigned long address)
{
	unsigned int i;

	for (i = 0; i < nr_helpers; i++) {
		if (funcprof_text_has(&helpers[i], address))
			return true;
	}
	return in_sched_functions(address);
}

struct walk {
	unsigned long	from;	/* 0 once it has been reached */
	unsigned long	*frames;
	unsigned int	count;
	unsigned int	most;
};

static bool take_frame(void *data, unsigned long address)
{
	struct walk *walk = data;

	if (address == walk->from)
		walk->from = 0;
	if (walk->from || (!walk->count && is_locking_code(address)))
		return true;
	walk->frames[walk->count++] = address;
	return walk->count < walk->most;
}

/*
 * Save up to @most return addresses, from the first one outside the locking code
 * that is at or above @from. Unwinds no further than that, where it has the choice.
 */
unsigned int funcprof_lock_stack(unsigned long *frames, unsigned int most, unsigned long from)
{
	struct walk walk = { .from = from, .frames = frames, .most = most };

	funcprof_walk_stack(take_frame, &walk);
	return walk.count;
}

/* @note must be zeroed. */
void funcprof_lock_note_task(struct funcprof_lock_task *note, const struct task_struct *task)
{
	note->pid = task->pid;
	funcprof_note_comm(note->comm, task);
}

static struct task_struct *find_owner(void *lock, enum funcprof_lock_type type)
{
	unsigned long owner = 0;

	switch (type) {
#ifndef CONFIG_PREEMPT_RT
	case FUNCPROF_MUTEX:
		owner = atomic_long_read(&((struct mutex *)lock)->owner) & ~MUTEX_FLAGS;
		break;
	case FUNCPROF_RWSEM_READ:
	case FUNCPROF_RWSEM_WRITE:
		/* A reader leaves its pointer behind, and may have exited since. */
		owner = atomic_long_read(&((struct rw_semaphore *)lock)->owner);
		owner = owner & RWSEM_READER_OWNED ? 0 : owner & ~RWSEM_FLAGS;
		break;
#endif
	case FUNCPROF_RTMUTEX:
		owner = (unsigned long)READ_ONCE(((struct rt_mutex_base *)lock)->owner);
		owner &= ~RTMUTEX_FLAGS;
		break;
	default:
		break;
	}
	return (struct task_struct *)owner;
}

static bool is_on_cpu(const struct task_struct *task)
{
#ifdef CONFIG_SMP
	return READ_ONCE(task->on_cpu);
#else
	return task == current;
#endif
}

/* Preemption is off, which keeps the owner's task_struct, as it does for optimistic spinning. */
void funcprof_lock_note_owner(struct funcprof_lock_owner *owner, const struct funcprof_wait *wait,
			      bool with_stack)
{
	struct task_struct *task = find_owner(wait->lock, wait->type);

	memset(&owner->task, 0, sizeof(owner->task));
	owner->nr_frames = 0;
	if (!task)
		return;

	funcprof_lock_note_task(&owner->task, task);
	if (!with_stack || is_on_cpu(task))
		return;

	guard(funcprof_lockdep)();
	owner->nr_frames = stack_trace_save_tsk(task, owner->frames, FUNCPROF_LOCK_FRAMES, 0);
	/* The stack of a task that has started to run meanwhile means nothing. */
	if (is_on_cpu(task))
		owner->nr_frames = 0;
}
