// SPDX-License-Identifier: GPL-2.0
/*
 * Waits in progress: pairing each beginning with its end.
 *
 * A wait counts once. Whatever its own context waits for meanwhile, such as the
 * lock's wait_lock, is part of it; an interrupt's wait is one of its own. Inner
 * and unwanted waits are followed all the same, because contention_end gives
 * only an address, and a semaphore or rtmutex has that of its own spinlock:
 *
 *	begin(sem)
 *		begin(&sem->lock)
 *		end(&sem->lock)		must not end the wait for sem
 *	end(sem)
 *
 * The hooks run in any context, with preemption off.
 */
#include <linux/smp.h>

#include <trace/events/lock.h>

#include "collectors/locks/locks.h"
#include "compat/linux.h"
#include "lib/memory.h"

#define LCB_FLAGS	(2 * LCB_F_MUTEX - 1)

DEFINE_STATIC_KEY_FALSE(funcprof_locks_key);
static DEFINE_STATIC_KEY_FALSE(filter_key);

/* What the hooks add to. It is cleared a grace period before it is changed. */
static struct funcprof_locks *active __read_mostly;

/* A wait that spins stays on its CPU: one for each interrupt_context_level(). */
#define LEVELS	4
static DEFINE_PER_CPU(struct funcprof_wait, spinning[LEVELS]);

/* How many of this CPU's spinning[] are in use: mostly none, which spares a look. */
static DEFINE_PER_CPU(unsigned int, nr_spinning);

/*
 * The type that contention_begin's flags stand for. Those left out, which read as 0,
 * only repeat a beginning: a hook comes first for a spinlock and an rwsem's
 * writer, and a mutex spins before it sleeps.
 */
static const u8 type_of_flags[LCB_FLAGS + 1] = {
	[0]				= FUNCPROF_SEMAPHORE,
	[LCB_F_SPIN | LCB_F_READ]	= FUNCPROF_RWLOCK_READ,
	[LCB_F_SPIN | LCB_F_WRITE]	= FUNCPROF_RWLOCK_WRITE,
	[LCB_F_MUTEX | LCB_F_SPIN]	= FUNCPROF_MUTEX,
	[LCB_F_READ]			= FUNCPROF_RWSEM_READ,
	[LCB_F_RT]			= FUNCPROF_RTMUTEX,
	[LCB_F_PERCPU | LCB_F_READ]	= FUNCPROF_PERCPU_READ,
	[LCB_F_PERCPU | LCB_F_WRITE]	= FUNCPROF_PERCPU_WRITE,
	[LCB_F_RT | LCB_F_READ]		= FUNCPROF_RT_READ,
	[LCB_F_RT | LCB_F_WRITE]	= FUNCPROF_RT_WRITE,
#ifdef CONFIG_DEBUG_LOCK_ALLOC
	/* The first beginning is passed over if the mutex is free at that moment. */
	[LCB_F_MUTEX]			= FUNCPROF_MUTEX,
#endif
};

static_assert(FUNCPROF_SPINLOCK == 0);

static __always_inline struct funcprof_sleeper *home_slot(const struct funcprof_locks *locks)
{
	return funcprof_slot_home(&locks->sleepers, current, sizeof(struct funcprof_sleeper));
}

/* The current task's slot, if it is in a wait that may sleep. */
static __always_inline struct funcprof_sleeper *find_sleeper(struct funcprof_sleeper *home)
{
	return funcprof_slot_find(&home->slot, current, sizeof(*home));
}

static bool is_wanted(const struct funcprof_locks *locks, void *lock, unsigned int type)
{
	return (locks->settings.types & BIT(type)) &&
	       funcprof_lock_scope_has(&locks->scope, (unsigned long)lock);
}

static __always_inline void start_wait(const struct funcprof_locks *locks,
				       struct funcprof_wait *wait, void *lock, unsigned int type)
{
	wait->lock = lock;
	/* Taken before anything that could itself wait for a lock. */
	barrier();
	wait->type = type;
	wait->wanted = true;
	wait->start = funcprof_clock_read(&locks->base.clock);
}

static struct funcprof_lock_owner *owner_of(const struct funcprof_locks *locks,
					    const struct funcprof_sleeper *slot)
{
	const struct funcprof_sleeper *first = locks->sleepers.first;

	return locks->owners ? &locks->owners[slot - first] : NULL;
}

/* All of a sleeping wait's beginning that the default settings seldom need. */
static noinline void begin_sleeping_slow(struct funcprof_locks *locks, void *lock,
					 unsigned int type)
{
	struct funcprof_sleeper *home = home_slot(locks), *slot;

	if (find_sleeper(home))
		return;
	slot = funcprof_slot_claim(&home->slot, current, sizeof(*slot));
	if (!slot) {
		if (is_wanted(locks, lock, type))
			funcprof_count(&locks->base, FUNCPROF_WAITS_LOST_WAITERS);
		return;
	}

	start_wait(locks, &slot->wait, lock, type);
	slot->wait.wanted = is_wanted(locks, lock, type);
	if (locks->owners && slot->wait.wanted)
		funcprof_lock_note_owner(owner_of(locks, slot), &slot->wait,
					 funcprof_locks_by(locks, FUNCPROF_BY_OWNER_STACK));
}

static noinline void begin_sleeping(struct funcprof_locks *locks, void *lock, unsigned int type)
{
	struct funcprof_sleeper *home = home_slot(locks);

	/* With lockdep a mutex has no fast path, and every taking of it gets here. */
	if (IS_ENABLED(CONFIG_DEBUG_LOCK_ALLOC) && type == FUNCPROF_MUTEX &&
	    !mutex_is_locked((struct mutex *)lock))
		return;

	if (likely(!locks->narrowed && !locks->owners && !atomic_read(&home->slot.displaced) &&
		   funcprof_slot_try(&home->slot, current)))
		start_wait(locks, &home->wait, lock, type);
	else if (READ_ONCE(home->slot.task) != current)
		begin_sleeping_slow(locks, lock, type);
}

static __always_inline void begin_spinning(struct funcprof_locks *locks, void *lock,
					   unsigned int type)
{
	unsigned int level = interrupt_context_level();
	struct funcprof_wait *wait = raw_cpu_ptr(&spinning[level]);

	if (wait->lock)
		return;
	this_cpu_inc(nr_spinning);
	start_wait(locks, wait, lock, type);
	if (!level && find_sleeper(home_slot(locks)))
		wait->wanted = false;
	else if (unlikely(locks->narrowed))
		wait->wanted = is_wanted(locks, lock, type);
}

static noinline void begin_rwlock(struct funcprof_locks *locks, void *lock, unsigned int type)
{
	begin_spinning(locks, lock, type);
}

static __always_inline void contention_begins(void *lock, unsigned int flags)
{
	unsigned int type = type_of_flags[flags & LCB_FLAGS];
	struct funcprof_locks *locks;

	if (!type)
		return;
	locks = READ_ONCE(active);
	if (unlikely(!locks))
		return;
	if (type < FUNCPROF_MUTEX)
		begin_rwlock(locks, lock, type);
	else
		begin_sleeping(locks, lock, type);
}

/* Whether @wait, which ends now, is to be recorded; and if so, its length. */
static __always_inline bool passes(struct funcprof_locks *locks, const struct funcprof_wait *wait,
				   u64 *ticks)
{
	if (!wait->wanted)
		return false;
	*ticks = funcprof_elapsed(wait->start, funcprof_clock_read(&locks->base.clock));
	if (static_branch_unlikely(&filter_key) && *ticks < locks->filter) {
		funcprof_count(&locks->base, FUNCPROF_WAITS_FILTERED);
		return false;
	}
	return true;
}

static noinline void end_sleeping(struct funcprof_locks *locks, void *lock, int ret,
				  unsigned long from)
{
	struct funcprof_sleeper *home = home_slot(locks), *slot = find_sleeper(home);
	u64 ticks;

	if (!slot || slot->wait.lock != lock)
		return;
	if (passes(locks, &slot->wait, &ticks))
		funcprof_locks_add(locks, &slot->wait, ticks, ret, owner_of(locks, slot), from);
	funcprof_slot_free(&home->slot, &slot->slot);
}

static noinline void end_any(struct funcprof_locks *locks, void *lock, int ret, unsigned long from)
{
	struct funcprof_wait *wait = raw_cpu_ptr(&spinning[interrupt_context_level()]);
	u64 ticks;

	if (wait->lock != lock) {
		end_sleeping(locks, lock, ret, from);
		return;
	}
	if (passes(locks, wait, &ticks))
		funcprof_locks_add(locks, wait, ticks, false, NULL, from);
	barrier();
	wait->lock = NULL;
	this_cpu_dec(nr_spinning);
}

static __always_inline void contention_ends(void *lock, int ret)
{
	struct funcprof_locks *locks = READ_ONCE(active);

	if (unlikely(!locks))
		return;
	if (this_cpu_read(nr_spinning))
		end_any(locks, lock, ret, _RET_IP_);
	else
		end_sleeping(locks, lock, ret, _RET_IP_);
}

/* With preemption off, so that a stop can wait for them with synchronize_rcu(). */
static void probe_begin(void *unused, void *lock, unsigned int flags)
{
	if (FUNCPROF_PROBES_ARE_PREEMPTIBLE)
		preempt_disable_notrace();
	contention_begins(lock, flags);
	if (FUNCPROF_PROBES_ARE_PREEMPTIBLE)
		preempt_enable_notrace();
}

static void probe_end(void *unused, void *lock, int ret)
{
	if (FUNCPROF_PROBES_ARE_PREEMPTIBLE)
		preempt_disable_notrace();
	contention_ends(lock, ret);
	if (FUNCPROF_PROBES_ARE_PREEMPTIBLE)
		preempt_enable_notrace();
}

/*
 * On some architectures, idle takes spinlocks where RCU is not watching. So the hooks
 * for spinlocks keep interrupts off, and an IPI waits for them. Neither an IPI nor a
 * grace period waits for a CPU that is offline.
 */
static __always_inline struct funcprof_locks *active_for_hook(void)
{
	return cpu_online(raw_smp_processor_id()) ? READ_ONCE(active) : NULL;
}

static __always_inline void hook_begin_spinning(void *lock, enum funcprof_lock_type type)
{
	struct funcprof_locks *locks;

	guard(funcprof_irqsave)();
	locks = active_for_hook();
	if (likely(locks))
		begin_spinning(locks, lock, type);
}

void __funcprof_lock_begin(void *lock, enum funcprof_lock_type type)
{
	struct funcprof_locks *locks;

	if (type < FUNCPROF_MUTEX)
		return hook_begin_spinning(lock, type);

	guard(preempt_notrace)();
	locks = active_for_hook();
	if (likely(locks))
		begin_sleeping(locks, lock, type);
}

void __funcprof_lock_end(void *lock)
{
	struct funcprof_locks *locks;

	guard(funcprof_irqsave)();
	locks = active_for_hook();
	if (likely(locks))
		end_any(locks, lock, 0, _RET_IP_);
}

/* The wanted waits that are in progress, or were at the stop. */
unsigned long funcprof_waits_open(const struct funcprof_locks *locks)
{
	const struct funcprof_sleeper *sleepers = locks->sleepers.first;
	unsigned long open = 0;
	size_t i;
	int cpu;

	if (!sleepers)
		return locks->open;

	for (i = 0; i < funcprof_slots_count(&locks->sleepers); i++) {
		/* A wait that begins or ends meanwhile may or may not count. */
		open += data_race(sleepers[i].slot.task && sleepers[i].wait.wanted);
	}
	for_each_possible_cpu(cpu) {
		const struct funcprof_wait *waits = per_cpu_ptr(&spinning[0], cpu);

		for (i = 0; i < LEVELS; i++) {
			/* Likewise. */
			open += data_race(waits[i].lock && waits[i].wanted);
		}
	}
	return open;
}

static void free_sleepers(struct funcprof_locks *locks)
{
	funcprof_slots_destroy(&locks->sleepers);
	kvfree(no_free_ptr(locks->owners));
}

int funcprof_waits_hook(struct funcprof_collection *collection)
{
	struct funcprof_locks *locks = to_locks(collection);
	bool owners = funcprof_locks_by(locks, FUNCPROF_BY_OWNER) ||
		      funcprof_locks_by(locks, FUNCPROF_BY_OWNER_STACK);
	int cpu, err = -ENOMEM;

	if (funcprof_slots_create(&locks->sleepers, sizeof(struct funcprof_sleeper)))
		return -ENOMEM;
	if (owners)
		locks->owners = funcprof_alloc(array_size(funcprof_slots_count(&locks->sleepers),
							  sizeof(*locks->owners)));
	if (owners && !locks->owners)
		goto free;

	for_each_possible_cpu(cpu) {
		memset(per_cpu_ptr(&spinning[0], cpu), 0, LEVELS * sizeof(struct funcprof_wait));
		per_cpu(nr_spinning, cpu) = 0;
	}
	err = register_trace_contention_end(probe_end, NULL);
	if (err)
		goto free;
	err = register_trace_contention_begin(probe_begin, NULL);
	if (err)
		goto unregister;
	static_branch_enable(&funcprof_locks_key);
	if (locks->filter)
		static_branch_enable(&filter_key);
	return 0;

unregister:
	unregister_trace_contention_end(probe_end, NULL);
free:
	free_sleepers(locks);
	return err;
}

/* Every hook is in place, so no wait begins whose end could be missed. */
void funcprof_waits_record(struct funcprof_collection *collection, bool on)
{
	/* The hooks read the collection through this pointer. */
	smp_store_release(&active, on ? to_locks(collection) : NULL);
	if (on)
		return;
	synchronize_rcu();
	/* See active_for_hook(). */
	kick_all_cpus_sync();
}

void funcprof_waits_unhook(struct funcprof_collection *collection)
{
	struct funcprof_locks *locks = to_locks(collection);

	static_branch_disable(&filter_key);
	static_branch_disable(&funcprof_locks_key);
	unregister_trace_contention_begin(probe_begin, NULL);
	unregister_trace_contention_end(probe_end, NULL);

	locks->open = funcprof_waits_open(locks);
	free_sleepers(locks);
	funcprof_task_scope_free(&locks->scope.tasks);
}
