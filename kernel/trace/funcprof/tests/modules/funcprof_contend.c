// SPDX-License-Identifier: GPL-2.0
/*
 * Lock waits with known answers. The writer of a command waits, in
 * fpl_wait_<type>(), for fpl_<lock>, which a thread named fpl_holder holds.
 * Tests run one command at a time.
 */
#include <linux/delay.h>
#include <linux/kthread.h>
#include <linux/math64.h>
#include <linux/percpu-rwsem.h>
#include <linux/rtmutex.h>
#include <linux/sched/signal.h>
#include <linux/semaphore.h>
#include <linux/slab.h>

#include "commands.h"
#include "compat/linux.h"

#define MAX_CROWD	1000

static DEFINE_SPINLOCK(fpl_spinlock);
static DEFINE_RAW_SPINLOCK(fpl_irq_lock);
static DEFINE_RWLOCK(fpl_rwlock);
static DEFINE_MUTEX(fpl_mutex);
static DECLARE_RWSEM(fpl_rwsem);
static DEFINE_RT_MUTEX(fpl_rtmutex);
static DEFINE_SEMAPHORE(fpl_semaphore, 1);
static struct percpu_rw_semaphore fpl_percpu;
static struct mutex *heap_mutex;

/* What the holder does while the other waits. */
enum manner { SLEEP, SPIN, SPIN_THEN_SLEEP, INTERRUPT };

static struct duel {
	const struct kind	*kind;
	struct task_struct	*waiter;
	int			waiter_cpu;
	u64			us;
	enum manner		manner;
	bool			held;
	bool			asking;
} duel;

struct kind {
	void	(*hold)(void);
	void	(*wait)(void);
	bool	(*is_spun_on)(void);
	bool	atomic;
};

static noinline void fpl_wait_in_irq(void *unused)
{
	raw_spin_lock(&fpl_irq_lock);
	raw_spin_unlock(&fpl_irq_lock);
	barrier();
}

/* Have the waiter's CPU wait for another lock, in an interrupt. */
static void interrupt_waiter(void)
{
	static call_single_data_t call = CSD_INIT(fpl_wait_in_irq, NULL);
	unsigned long flags;

	raw_spin_lock_irqsave(&fpl_irq_lock, flags);
	smp_call_function_single_async(duel.waiter_cpu, &call);
	while (!raw_spin_is_contended(&fpl_irq_lock))
		cpu_relax();
	fpw_spin(duel.us * NSEC_PER_USEC);
	raw_spin_unlock_irqrestore(&fpl_irq_lock, flags);
}

static void fpl_wait_percpu_write(void);

/* Each of these signs comes after the wait has begun, so the wait is never short. */
static bool is_waiting(void)
{
	if (!READ_ONCE(duel.asking))
		return false;
	/* This one sleeps for a grace period before it waits. */
	if (duel.kind->wait == fpl_wait_percpu_write)
		return rcuwait_active(&fpl_percpu.writer);
	return (duel.kind->is_spun_on && duel.kind->is_spun_on()) ||
	       (!duel.kind->atomic && !task_is_running(duel.waiter));
}

static noinline void fpl_hold(void)
{
	bool spin = duel.kind->atomic || duel.manner == SPIN || duel.manner == SPIN_THEN_SLEEP;

	WRITE_ONCE(duel.held, true);
	while (!is_waiting()) {
		if (spin)
			cpu_relax();
		else
			usleep_range(10, 10);
	}
	if (duel.manner == INTERRUPT)
		interrupt_waiter();
	if (spin)
		fpw_spin(duel.us * NSEC_PER_USEC);
	if (!spin || duel.manner == SPIN_THEN_SLEEP)
		usleep_range(duel.us, duel.us);
	barrier();
}

#define HOLDER(name, take, give, lock)			\
static noinline void fpl_hold_##name(void)		\
{							\
	typeof(lock) it = (lock);			\
							\
	take(it);					\
	fpl_hold();					\
	give(it);					\
}

#define WAITER(name, take, give, lock)			\
static noinline __flatten void fpl_wait_##name(void)	\
{							\
	typeof(lock) it = (lock);			\
							\
	take(it);					\
	give(it);					\
	barrier();					\
}

HOLDER(spinlock, spin_lock, spin_unlock, &fpl_spinlock)
WAITER(spinlock, spin_lock, spin_unlock, &fpl_spinlock)
HOLDER(rwlock_read, read_lock, read_unlock, &fpl_rwlock)
WAITER(rwlock_read, read_lock, read_unlock, &fpl_rwlock)
HOLDER(rwlock_write, write_lock, write_unlock, &fpl_rwlock)
WAITER(rwlock_write, write_lock, write_unlock, &fpl_rwlock)
WAITER(rwlock_bh, read_lock_bh, read_unlock_bh, &fpl_rwlock)
HOLDER(mutex, mutex_lock, mutex_unlock, &fpl_mutex)
WAITER(mutex, mutex_lock, mutex_unlock, &fpl_mutex)
HOLDER(heap, mutex_lock, mutex_unlock, heap_mutex)
WAITER(heap, mutex_lock, mutex_unlock, heap_mutex)
HOLDER(rwsem_read, down_read, up_read, &fpl_rwsem)
WAITER(rwsem_read, down_read, up_read, &fpl_rwsem)
HOLDER(rwsem_write, down_write, up_write, &fpl_rwsem)
WAITER(rwsem_write, down_write, up_write, &fpl_rwsem)
HOLDER(rtmutex, rt_mutex_lock, rt_mutex_unlock, &fpl_rtmutex)
WAITER(rtmutex, rt_mutex_lock, rt_mutex_unlock, &fpl_rtmutex)
HOLDER(semaphore, down, up, &fpl_semaphore)
WAITER(semaphore, down, up, &fpl_semaphore)
HOLDER(percpu_read, percpu_down_read, percpu_up_read, &fpl_percpu)
WAITER(percpu_read, percpu_down_read, percpu_up_read, &fpl_percpu)
HOLDER(percpu_write, percpu_down_write, percpu_up_write, &fpl_percpu)
WAITER(percpu_write, percpu_down_write, percpu_up_write, &fpl_percpu)

static bool spinlock_spun_on(void)
{
	return spin_is_contended(&fpl_spinlock);
}

static bool rwlock_spun_on(void)
{
#ifdef CONFIG_QUEUED_RWLOCKS
	if (duel.kind->wait != fpl_wait_rwlock_bh)
		return arch_spin_is_locked(&fpl_rwlock.raw_lock.wait_lock);

	/* A reader in an interrupt does not queue; it only adds itself to the count. */
	if (atomic_read(&fpl_rwlock.raw_lock.cnts) < _QR_BIAS)
		return false;
	/* That is just before its wait begins, and an emulator may have paused its CPU there. */
	for (int turn = 0; turn < 3; turn++)
		kick_all_cpus_sync();
	return true;
#else
	return true;
#endif
}

static bool sleeping_lock_spun_on(void)
{
#if defined(CONFIG_MUTEX_SPIN_ON_OWNER) && defined(CONFIG_RWSEM_SPIN_ON_OWNER) && \
	!defined(CONFIG_PREEMPT_RT)
	return osq_is_locked(&fpl_mutex.osq) || osq_is_locked(&fpl_rwsem.osq);
#else
	return false;
#endif
}

/* locks-lib.inc has names for these, in this order. */
static const struct kind kinds[] = {
	{ fpl_hold_spinlock,	 fpl_wait_spinlock,	spinlock_spun_on, true },
	{ fpl_hold_rwlock_write, fpl_wait_rwlock_read,	rwlock_spun_on, true },
	{ fpl_hold_rwlock_read,	 fpl_wait_rwlock_write,	rwlock_spun_on, true },
	{ fpl_hold_rwlock_write, fpl_wait_rwlock_bh,	rwlock_spun_on, true },
	{ fpl_hold_mutex,	 fpl_wait_mutex,	sleeping_lock_spun_on },
	{ fpl_hold_heap,	 fpl_wait_heap },
	{ fpl_hold_rwsem_write,	 fpl_wait_rwsem_read },
	{ fpl_hold_rwsem_write,	 fpl_wait_rwsem_write,	sleeping_lock_spun_on },
	{ fpl_hold_rwsem_read,	 fpl_wait_rwsem_write },
	{ fpl_hold_rtmutex,	 fpl_wait_rtmutex },
	{ fpl_hold_semaphore,	 fpl_wait_semaphore },
	{ fpl_hold_percpu_write, fpl_wait_percpu_read },
	{ fpl_hold_percpu_read,	 fpl_wait_percpu_write },
};

static void wait_for_stop(void)
{
	for (;;) {
		set_current_state(TASK_IDLE);
		if (kthread_should_stop())
			break;
		schedule();
	}
	__set_current_state(TASK_RUNNING);
}

static int holder(void *unused)
{
	duel.kind->hold();
	wait_for_stop();
	return 0;
}

static int fight(int holder_cpu)
{
	struct task_struct *task = kthread_run_on_cpu(holder, NULL, holder_cpu, "fpl_holder");

	if (IS_ERR(task))
		return PTR_ERR(task);
	while (!READ_ONCE(duel.held))
		usleep_range(10, 10);

	WRITE_ONCE(duel.asking, true);
	duel.kind->wait();
	return kthread_stop(task);
}

/* wait KIND US MANNER: one wait of US; of twice that, if the holder does two things */
static s64 run_wait(u64 kind, u64 us, u64 manner)
{
	int first = cpumask_first(cpu_online_mask), last = cpumask_last(cpu_online_mask), err;
	static struct cpumask allowed;

	if (kind >= ARRAY_SIZE(kinds) || manner > INTERRUPT)
		return -EINVAL;
	if (first == last && (kinds[kind].atomic || manner != SLEEP))
		return -ENODEV;
	duel = (struct duel){ &kinds[kind], current, first, us, manner };

	cpumask_copy(&allowed, current->cpus_ptr);
	err = set_cpus_allowed_ptr(current, cpumask_of(first));
	if (err)
		return err;
	err = fight(!kinds[kind].atomic && manner == SLEEP ? first : last);
	return set_cpus_allowed_ptr(current, &allowed) ?: err;
}

static struct task_struct *crowd[MAX_CROWD];
static unsigned int crowd_size;

static int crowd_member(void *unused)
{
	fpl_wait_semaphore();
	wait_for_stop();
	return 0;
}

/* release: returns once the crowd's waits have ended */
static s64 run_release(u64 a, u64 b, u64 c)
{
	if (crowd_size)
		up(&fpl_semaphore);
	while (crowd_size)
		kthread_stop(crowd[--crowd_size]);
	return 0;
}

static size_t semaphore_waiters(void)
{
	guard(raw_spinlock_irq)(&fpl_semaphore.lock);
	return funcprof_semaphore_waiters(&fpl_semaphore);
}

/* crowd COUNT: returns once COUNT threads wait for the semaphore */
static s64 run_crowd(u64 count, u64 b, u64 c)
{
	if (!count || count > MAX_CROWD || down_trylock(&fpl_semaphore))
		return -EINVAL;

	while (crowd_size < count) {
		struct task_struct *task = kthread_run(crowd_member, NULL, "fpl_crowd");

		if (IS_ERR(task))
			break;
		crowd[crowd_size++] = task;
	}
	if (!crowd_size)
		up(&fpl_semaphore);
	while (semaphore_waiters() < crowd_size)
		usleep_range(100, 200);
	return crowd_size == count ? 0 : -ENOMEM;
}

/* Waits that end as soon as they begin, which leaves the cost of watching them. */
static noinline void fpl_brief_semaphore(void)
{
	static DEFINE_SEMAPHORE(fpl_taken, 0);

	WARN_ON_ONCE(!down_timeout(&fpl_taken, 0));
}

static noinline void fpl_brief_mutex(void)
{
	set_thread_flag(TIF_SIGPENDING);
	WARN_ON_ONCE(!mutex_lock_interruptible(&fpl_mutex));
}

static noinline void fpl_brief_spinlock(void)
{
#if defined(CONFIG_QUEUED_SPINLOCKS) && !defined(CONFIG_PARAVIRT_SPINLOCKS)
	static arch_spinlock_t lock = __ARCH_SPIN_LOCK_UNLOCKED;

	guard(preempt)();
	queued_spin_lock_slowpath(&lock, 0);
	arch_spin_unlock(&lock);
#endif
}

static int mutex_keeper(void *unused)
{
	guard(mutex)(&fpl_mutex);
	wait_for_stop();
	return 0;
}

/* brief semaphore|mutex|spinlock (0 to 2) COUNT: the result is the nanoseconds for each */
static s64 run_brief(u64 which, u64 count, u64 c)
{
	static void (* const waits[])(void) = {
		fpl_brief_semaphore, fpl_brief_mutex, fpl_brief_spinlock
	};
	struct task_struct *keeper;
	u64 start, ns, i;

	if (which >= ARRAY_SIZE(waits) || !count)
		return -EINVAL;
	keeper = kthread_run(mutex_keeper, NULL, "fpl_holder");
	if (IS_ERR(keeper))
		return PTR_ERR(keeper);
	while (!mutex_is_locked(&fpl_mutex) || task_is_running(keeper))
		usleep_range(10, 10);

	start = fpw_now();
	for (i = 0; i < count; i++)
		waits[which]();
	ns = fpw_now() - start;

	scoped_guard(spinlock_irq, &unrcu_pointer(current->sighand)->siglock)
		recalc_sigpending();
	kthread_stop(keeper);
	return div64_u64(ns + count / 2, count);
}

/* alone COUNT: takes the mutex with nobody in the way */
static s64 run_alone(u64 count, u64 b, u64 c)
{
	while (count--)
		fpl_wait_mutex();
	return 0;
}

static const struct fpw_command commands[] = {
	{ "wait",	run_wait },
	{ "crowd",	run_crowd },
	{ "release",	run_release },
	{ "brief",	run_brief },
	{ "alone",	run_alone },
	{}
};

static const struct fpw_command * const tables[] = { commands, NULL };
static struct fpw_driver driver = { .tables = tables };

static void free_locks(void)
{
	percpu_free_rwsem(&fpl_percpu);
	kfree(heap_mutex);
}

static int __init contend_init(void)
{
	const size_t size = sizeof(*heap_mutex);
	int err;

	heap_mutex = kmalloc(size, GFP_KERNEL);
	if (!heap_mutex || percpu_init_rwsem(&fpl_percpu)) {
		kfree(heap_mutex);
		return -ENOMEM;
	}
	mutex_init(heap_mutex);
	err = fpw_register(&driver);
	if (err)
		free_locks();
	return err;
}
module_init(contend_init);

static void __exit contend_exit(void)
{
	fpw_unregister(&driver);
	run_release(0, 0, 0);
	free_locks();
}
module_exit(contend_exit);

MODULE_DESCRIPTION("Lock waits with known answers, for testing funcprof");
MODULE_LICENSE("GPL");
