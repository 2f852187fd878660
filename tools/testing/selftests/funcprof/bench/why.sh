#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=dash
# Usage: bench/why.sh calls|waits|bpftrace
# Print the nanoseconds of a timed call with trees or errors on, or those of a wait with the
# collector or with bpftrace's equivalent, each beside that without.

set -e
# shellcheck source=tools/testing/selftests/funcprof/lib.sh
. "$(dirname "$0")/../lib.sh"

CALLS=5000
WAITS=2000
TMP=$(mktemp -d)

# timed_call NAME: the difference between many callees and none, in calls that turn out fast.
timed_call() {
	start
	many=$(least_result work parent 4 $CALLS)
	awk "BEGIN { print \"$1\", $((many - $(least_result work parent 4 0))) / 4 / $CALLS }"
	stop
}

calls() {
	only fpw_parent fpw_child
	echo fpw_parent >funcprof/subtree
	echo 10s >funcprof/slow_threshold
	timed_call time
	echo 10000 >funcprof/slow_tree_calls
	timed_call tree
	echo 0 >funcprof/slow_tree_calls
	echo 0 >funcprof/slow_threshold
	echo 1 >funcprof/errors/enable
	timed_call errors
	echo 0 >funcprof/errors/enable
}

# Two tasks wake each other, so each round has two waits.
one_wait() {
	load_module funcprof_why
	echo "rally $WAITS" >/sys/kernel/debug/funcprof_why
	echo "$1 $(($(cat /sys/kernel/debug/funcprof_why) / 2 / WAITS))"
}

waits() {
	one_wait off
	echo 1 >funcprof/waits/enable
	one_wait recorded
	echo 0 >funcprof/waits/enable
	at_least "waits" "$(table funcprof/waits/waits count function=fpy_volley | sum)" \
		$((2 * WAITS))
	echo 1s >funcprof/waits/duration_filter
	echo 1 >funcprof/waits/enable
	one_wait filtered
	echo 0 >funcprof/waits/enable
	echo 0 >funcprof/waits/duration_filter
}

# It keeps the blocked time alone, by both tasks and both stacks, and no histogram.
bpftrace() {
	command bpftrace -e '
		tracepoint:sched:sched_switch /args->prev_state/ {
			@since[tid] = nsecs; @stack[tid] = kstack(32); }
		tracepoint:sched:sched_waking /@since[args->pid]/ {
			@ns[args->comm, @stack[args->pid], comm, kstack(32)] =
				sum(nsecs - @since[args->pid]); }
		interval:ms:100 { printf("ready\n"); }' >"$TMP/out" &
	until grep -q ready "$TMP/out"; do
		kill -0 $!
		sleep 1
	done
	one_wait bpftrace
	kill -INT $!
	wait $!
	grep -q fpy_volley "$TMP/out"
}

reset_tracing
"$1"
