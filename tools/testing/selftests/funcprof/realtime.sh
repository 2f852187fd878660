#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# Real-time tasks hold all CPUs but one: starts, stops and reads do not wait for those.
# guests: default:--smp=3 latency:--smp=3
# shellcheck shell=dash

# shellcheck source=tools/testing/selftests/funcprof/lib.sh
. "$(dirname "$0")/lib.sh"

SERVERS=/sys/kernel/debug/sched/fair_server

# Nothing but an interrupt runs on the other CPUs, until free_cpus.
hold_other_cpus() {
	local cpu

	need_cpus 2
	[ -d $SERVERS ] || need_config SCHED_DEBUG
	! has_config PREEMPT_RT || skip "with PREEMPT_RT, Linux's own RCU waits for such a CPU"
	OTHERS=$(seq 1 $(($(nproc) - 1)))
	RUNTIME=$(cat $SERVERS/cpu0/runtime)
	pin 0
	trap free_cpus EXIT
	for cpu in $OTHERS; do
		"$HERE/realtime" "$cpu" "$TMP/held$cpu" &
		until [ -f "$TMP/held$cpu" ]; do sleep 0.1; done
		echo 0 >"$SERVERS/cpu$cpu/runtime"
	done
}

free_cpus() {
	local cpu

	rm -f "$TMP"/held*
	wait
	for cpu in $OTHERS; do
		echo "$RUNTIME" >"$SERVERS/cpu$cpu/runtime"
	done
}

# ends COMMAND...: a wait for a held CPU would last for ever, so the limit can be generous.
ends() {
	local ended

	rm -f "$TMP/status"
	(set +e; (set -e; "$@"); echo $? >"$TMP/status") &
	for _ in $(seq 600); do
		if [ -s "$TMP/status" ]; then
			read -r ended <"$TMP/status"
			return "$ended"
		fi
		sleep 0.2
	done
	fail "'$*' waits for a CPU that a real-time task holds"
}

read_all() {
	# shellcheck disable=SC2046
	cat $(our_files) >/dev/null
}

test_the_profiler_does_not_wait() {
	only fpw_empty
	hold_other_cpus
	for mode in paths count sample; do
		echo $mode >funcprof/mode
		ends start
		work empty 5
		ends read_all
		ends stop
		equal "hits in $mode mode" "$(field fpw_empty hits)" 5
	done
}

test_the_collectors_do_not_wait() {
	hold_other_cpus
	ends set_collectors 1
	ends read_all
	ends set_collectors 0
	for folder in $(collectors); do
		equal "the state of $folder" "$(status state "$folder")" stopped
	done
}

run_tests
