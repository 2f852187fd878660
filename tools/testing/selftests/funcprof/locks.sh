#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=dash disable=SC2317
# Lock waits: every type with two contenders, keys, scopes, and the files.
# guests: default:--smp=2
# slow guests: debug:--smp=2

# shellcheck source=tools/testing/selftests/funcprof/lib.sh
. "$(dirname "$0")/lib.sh"
# shellcheck source=tools/testing/selftests/funcprof/locks-lib.inc
. "$HERE/locks-lib.inc"

# one_wait TYPE CALLER LOCK LEAST_US
one_wait() {
	equal "waits by $2" "$(waits count "caller=$2")" 1
	equal "the type of $2" "$(waits type "caller=$2")" "$1"
	equal "the lock of $2" "$(waits lock "caller=$2")" "$3"
	at_least "the wait of $2" "$(waits total_ns "caller=$2")" $(($4 * 990))
}

test_spinning_locks_with_two_contenders() {
	need_cpus 2
	watch_locks caller lock
	for kind in $SPINLOCK $RWLOCK_READ $RWLOCK_WRITE $RWLOCK_BH; do
		contend wait "$kind" 2000
	done
	echo 0 >enable
	one_wait spinlock fpl_wait_spinlock fpl_spinlock 2000
	one_wait rwlock-read fpl_wait_rwlock_read fpl_rwlock 2000
	one_wait rwlock-write fpl_wait_rwlock_write fpl_rwlock 2000
	one_wait rwlock-read fpl_wait_rwlock_bh fpl_rwlock 2000
	equal "all waits" "$(waits count)" "1 1 1 1"
}

test_sleeping_locks_with_two_contenders() {
	watch_locks caller lock owner
	for kind in $MUTEX $RWSEM_READ $RWSEM_WRITE $RTMUTEX $SEMAPHORE $PERCPU_READ \
		$PERCPU_WRITE; do
		contend wait "$kind" 2000
	done
	echo 0 >enable
	one_wait mutex fpl_wait_mutex fpl_mutex 2000
	one_wait rwsem-read fpl_wait_rwsem_read fpl_rwsem 2000
	one_wait rwsem-write fpl_wait_rwsem_write fpl_rwsem 2000
	one_wait rtmutex fpl_wait_rtmutex fpl_rtmutex 2000
	one_wait semaphore fpl_wait_semaphore fpl_semaphore 2000
	one_wait percpu-read fpl_wait_percpu_read fpl_percpu 2000
	one_wait percpu-write fpl_wait_percpu_write fpl_percpu 2000
	equal "the types with an owner" "$(table waits type owner=fpl_holder | sort | xargs)" \
		"mutex rtmutex rwsem-read rwsem-write"
}

test_a_wait_that_spins_and_then_sleeps_counts_once() {
	need_cpus 2
	for manner in $SPIN $SPIN_THEN_SLEEP; do
		watch_locks caller lock owner
		contend wait $MUTEX 2000 "$manner"
		contend wait $RWSEM_WRITE 2000 "$manner"
		echo 0 >enable
		one_wait mutex fpl_wait_mutex fpl_mutex $((manner * 2000))
		one_wait rwsem-write fpl_wait_rwsem_write fpl_rwsem $((manner * 2000))
		equal "the owners" "$(waits owner type=mutex) $(waits owner type=rwsem-write)" \
			"fpl_holder fpl_holder"
	done
}

test_an_interrupt_that_waits_inside_a_wait_has_its_own() {
	need_cpus 2
	watch_locks caller lock task
	contend wait $SPINLOCK 2000 $INTERRUPT
	contend wait $MUTEX 2000 $INTERRUPT
	echo 0 >enable
	one_wait spinlock fpl_wait_spinlock fpl_spinlock 4000
	one_wait mutex fpl_wait_mutex fpl_mutex 4000
	equal "the interrupts' waits" "$(waits count caller=fpl_wait_in_irq 'task=[hardirq]')" 2
}

test_a_free_mutex_is_no_wait() {
	watch_locks
	contend alone 100
	contend wait $MUTEX 100
	equal "waits" "$(waits count type=mutex)" 1
}

test_stacks_of_the_waiter_and_the_owner() {
	watch_locks owner stack owner_stack
	suffix=
	[ "$(module_of funcprof_contend)" = vmlinux ] || suffix='\[funcprof_contend\]'
	contend wait $MUTEX 100
	contend wait $RWSEM_BEHIND_READER 100
	contains "the waiter's stack" "$(waits stack type=mutex)" \
		"^fpl_wait_mutex\+0x[0-9a-f]+$suffix;.*;vfs_write\+0x"
	equal "a reader as the owner" "$(waits owner type=rwsem-write)" "[unknown]"
	equal "its stack" "$(waits owner_stack type=rwsem-write)" -
	lacks mips "the stack of an owner that an interrupt has preempted"
	contains "the owner's stack" "$(waits owner_stack type=mutex)" \
		'fpl_hold_mutex\+0x.*;kthread\+'
}

test_tasks_and_cgroups_are_keys_and_scopes() {
	local group='/sys/fs/cgroup/a b'

	mkdir -p "$group/inner"
	printf '%s\n' \
		"echo \$\$ >'$group/inner/cgroup.procs'; printf 'x y;\\033' >/proc/self/comm" \
		"echo wait $MUTEX 100 >$CONTEND" >"$TMP/inside"
	echo mutex >types
	watch_locks task cgroup
	sh "$TMP/inside"
	contend wait $MUTEX 100
	echo 0 >enable
	equal "the names" "$(table waits task | grep -cxF 'x\040y\073\033')" 1
	equal "the cgroups" "$(table waits cgroup | sort | tr '\n' ' ')" '/ /a\040b/inner '

	echo '/a b' >cgroup
	watch_locks
	sh "$TMP/inside"
	contend wait $MUTEX 100
	contend wait $MUTEX 100
	echo 0 >enable
	equal "waits in the cgroup" "$(waits count)" 1
	echo >cgroup
	rmdir "$group/inner" "$group"

	mkfifo "$TMP/gate"
	sh -c "read -r _ <$TMP/gate; (echo wait $MUTEX 100 >$CONTEND)
		echo wait $MUTEX 100 >$CONTEND" &
	echo $! >pids
	watch_locks
	contend wait $MUTEX 100
	echo >"$TMP/gate"
	wait $!
	equal "waits of a process and its child" "$(waits count)" 2
}

test_types_and_names_narrow() {
	local name

	echo 'rwsem,mutex' >types
	equal "the types" "$(cat types)" "mutex rwsem-read rwsem-write"
	echo caller lock >group_by
	echo 1 >enable
	for kind in $HEAP_MUTEX $RWSEM_READ $SEMAPHORE; do
		contend wait "$kind" 100
	done
	echo 0 >enable
	equal "the semaphore" "$(waits count type=semaphore)" ""
	equal "the rwsem" "$(waits count lock=fpl_rwsem)" 1
	name=$(waits lock caller=fpl_wait_heap)
	contains "a lock with no symbol" "$name" '^anon-[0-9a-f]{12}$'

	echo "$name fpl_rwsem+0" >lock_names
	echo 1 >enable
	for kind in $HEAP_MUTEX $RWSEM_READ $MUTEX; do
		contend wait "$kind" 100
	done
	equal "the locks" "$(table waits lock | sort | xargs)" "$name fpl_rwsem"
}

test_the_filter_has_64_bits() {
	for filter in 10s:10000000000 4294967297ns:4294967297 \
		18446744073709551615ns:18446744073709551615; do
		echo "${filter%:*}" >duration_filter
		equal "the filter" "$(cat duration_filter)" "${filter#*:}ns"
		echo mutex >types
		watch_locks caller owner
		contend wait $MUTEX 1000
		echo 0 >enable
		equal "rows" "$(waits count)" ""
		equal "waits left out" "$(lock_status filtered)" 1
	done
	echo 1.5 >duration_filter
	equal "a bare number" "$(cat duration_filter)" 1500ns
}

test_a_crowd_of_waiters() {
	echo semaphore >types
	watch_locks
	contend crowd 300
	equal "open waits" "$(lock_status open)" 300
	contend release
	echo 0 >enable
	equal "waits" "$(waits count)" 300
	equal "the histogram" "$(table histograms count "id=$(waits id)" | sum)" 300
	equal "open waits" "$(lock_status open)" 0
	equal "losses" "$(grep '^lost_.*: [1-9]' status)" ""
}

test_waits_beyond_the_memory_cap_are_counted() {
	echo 16 >max_memory_kb
	echo semaphore >types
	watch_locks task
	contend crowd 100
	contend release
	echo 0 >enable
	at_least "lost waits" "$(lock_status lost_memory)" 1
	equal "all waits" $(($(table waits count | sum) + $(lock_status lost_memory))) 100
}

test_a_wait_across_a_restart_is_in_neither() {
	echo semaphore >types
	watch_locks
	contend crowd 3
	echo 0 >enable
	equal "open waits" "$(lock_status open)" 3
	echo 1 >enable
	contend release
	contend wait $SEMAPHORE 100
	equal "waits" "$(waits count)" 1
}

test_waits_that_give_up_are_marked() {
	echo mutex >types
	watch_locks
	contend brief 1 70
	equal "waits and failures" "$(waits count) $(waits failed)" "70 70"
}

test_names_outlive_their_module() {
	need_modules
	local before

	echo caller lock >group_by
	echo 1 >enable
	contend wait $MUTEX 100
	rmmod funcprof_contend
	equal "after the unloading" "$(waits lock caller=fpl_wait_mutex)" fpl_mutex
	load_module funcprof_contend
	contend wait $MUTEX 100
	echo 0 >enable
	equal "both waits" "$(table waits count caller=fpl_wait_mutex lock=fpl_mutex | sum)" 2
	before=$(cat waits histograms status)
	echo fpl_mutex >lock_names
	rmmod funcprof_contend
	refused enable 1 "Invalid argument" "is gone"
	equal "a stopped collection" "$(cat waits histograms status)" "$before"
}

test_with_the_profiler_and_the_events_on() {
	need_cpus 2
	only 'fpl_* *mutex_lock* *down_write* __traceiter_contention_*'
	also '*spin_lock_slowpath' '*stack_walk'
	echo 1 >"$TRACING/events/lock/contention_end/enable"
	start
	watch_locks caller lock
	contend wait $SPINLOCK 1000
	contend wait $MUTEX 1000
	contend wait $RWSEM_WRITE 1000 $SPIN
	echo 0 >enable
	stop
	echo 0 >"$TRACING/events/lock/contention_end/enable"
	one_wait spinlock fpl_wait_spinlock fpl_spinlock 1000
	one_wait mutex fpl_wait_mutex fpl_mutex 1000
	one_wait rwsem-write fpl_wait_rwsem_write fpl_rwsem 1000
	equal "profiled calls" "$(field fpl_wait_mutex hits)" 1
}

test_bad_settings_are_refused() {
	for duration in -1 5parsecs 1e3 ms; do
		refused duration_filter $duration "Invalid argument" "Not a duration"
	done
	refused duration_filter 18446744074s "Invalid argument" "64 bits"
	refused group_by 'caller colour' "Invalid argument" "choose from caller, lock"
	refused types rw "Invalid argument" "choose from spinlock"
	refused lock_names no_such_lock "Invalid argument" "No such lock"
	refused lock_names fpl_mutex+0x10000 "Invalid argument" "No such lock"
	refused pids '1 -2' "Invalid argument" "process or thread ids"
	refused pids "$(seq 65 | xargs)" "Invalid argument" "up to 64"
	refused cgroup /absent "Invalid argument" "No such cgroup"
	refused max_memory_kb 15 "Invalid argument" "from 16"
	refused enable 2 "Invalid argument" "Write 1 or 0"
	echo 1 >enable
	for setting in duration_filter=1 group_by=lock pids=1 free=1; do
		refused "${setting%=*}" "${setting#*=}" "busy" "write 0 to funcprof/locks/enable"
	done
}

run_tests
