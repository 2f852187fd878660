# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=dash disable=SC2034
# What the tests of lock waits share. Source it after lib.sh.

LOCKS=$TRACING/funcprof/locks
export CONTEND=/sys/kernel/debug/funcprof_contend
TEST_LOCKS='fpl_mutex fpl_rwsem fpl_rtmutex fpl_semaphore fpl_percpu'
# Without SMP these are empty, and have no symbol.
! has_config SMP || TEST_LOCKS="fpl_spinlock fpl_irq_lock fpl_rwlock $TEST_LOCKS"

# Who waits for whom, and what the holder does meanwhile: see funcprof_contend.c.
SPINLOCK=0 RWLOCK_READ=1 RWLOCK_WRITE=2 RWLOCK_BH=3 MUTEX=4 HEAP_MUTEX=5 RWSEM_READ=6
RWSEM_WRITE=7 RWSEM_BEHIND_READER=8 RTMUTEX=9 SEMAPHORE=10 PERCPU_READ=11 PERCPU_WRITE=12
SLEEP=0 SPIN=1 SPIN_THEN_SLEEP=2 INTERRUPT=3

reset_more() {
	local file

	if [ ! -d "$LOCKS" ]; then
		[ -d "$TMP" ] || return 0
		need_config FUNCPROF_LOCKS
		fail "there is no $LOCKS"
	fi
	if [ -d "$TMP" ] && [ -z "${FOR_RT:-}" ] && has_config PREEMPT_RT; then
		skip "with PREEMPT_RT the types of lock differ; see locks-rt.sh"
	fi
	load_module funcprof_contend
	contend release
	cd "$LOCKS" || exit 1
	echo 0 >enable
	echo 1 >free
	echo 0 >duration_filter
	echo 8192 >max_memory_kb
	for file in group_by types lock_names pids cgroup; do
		echo >$file
	done
}

contend() {
	settle
	echo "$*" >$CONTEND
}

# watch_locks [KEY]...: start, for the module's locks alone.
watch_locks() {
	echo "$*" >group_by
	echo "$TEST_LOCKS" >lock_names
	echo 1 >enable
}

# waits COLUMN [KEY=VALUE]...
waits() {
	table "$LOCKS/waits" "$@" | xargs
}

lock_status() {
	sed -n "s/^$1: //p" "$LOCKS/status"
}
