/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Hooks for the lock waits that the contention tracepoints miss, in whole or in
 * part. A wait may begin at a hook and end at a tracepoint, or the reverse.
 * Beginning it again, or ending it again, does nothing.
 */
#ifndef _LINUX_FUNCPROF_LOCKS_H
#define _LINUX_FUNCPROF_LOCKS_H

#include <linux/jump_label.h>

/* Those that never sleep come first. */
enum funcprof_lock_type {
	FUNCPROF_SPINLOCK,
	FUNCPROF_RWLOCK_READ,
	FUNCPROF_RWLOCK_WRITE,
	FUNCPROF_MUTEX,
	FUNCPROF_RWSEM_READ,
	FUNCPROF_RWSEM_WRITE,
	FUNCPROF_RTMUTEX,
	FUNCPROF_SEMAPHORE,
	FUNCPROF_PERCPU_READ,
	FUNCPROF_PERCPU_WRITE,
	FUNCPROF_RT_READ,
	FUNCPROF_RT_WRITE,
	FUNCPROF_LOCK_TYPES
};

DECLARE_STATIC_KEY_FALSE(funcprof_locks_key);

void __funcprof_lock_begin(void *lock, enum funcprof_lock_type type);
void __funcprof_lock_end(void *lock);

#ifdef CONFIG_FUNCPROF_LOCKS
#define funcprof_locks_on()	static_branch_unlikely(&funcprof_locks_key)
#else
#define funcprof_locks_on()	false
#endif

static __always_inline void funcprof_lock_begin(void *lock, enum funcprof_lock_type type)
{
	if (funcprof_locks_on())
		__funcprof_lock_begin(lock, type);
}

static __always_inline void funcprof_lock_end(void *lock)
{
	if (funcprof_locks_on()) {
		__funcprof_lock_end(lock);
		/* No tail call: the search for the caller starts at this return address. */
		barrier();
	}
}

#endif /* _LINUX_FUNCPROF_LOCKS_H */
