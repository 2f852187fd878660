#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# Lock waits with PREEMPT_RT, where most locks are rtmutexes.
# guests: rt:--icount
# shellcheck shell=dash

FOR_RT=1
# shellcheck source=tools/testing/selftests/funcprof/lib.sh
. "$(dirname "$0")/lib.sh"
# shellcheck source=tools/testing/selftests/funcprof/locks-lib.inc
. "$HERE/locks-lib.inc"

test_sleeping_locks_have_their_real_time_types() {
	need_config PREEMPT_RT
	for case in "$MUTEX mutex rtmutex" "$RWSEM_READ rwsem_read rt-read" \
		"$RTMUTEX rtmutex rtmutex" "$SEMAPHORE semaphore semaphore"; do
		# shellcheck disable=SC2086
		set -- $case
		watch_locks caller
		contend wait "$1" 2000
		echo 0 >enable
		equal "waits for a $2" "$(waits count "caller=fpl_wait_$2" "type=$3")" 1
		at_least "its length" "$(waits total_ns "caller=fpl_wait_$2" "type=$3")" 2000000
	done
}

run_tests
