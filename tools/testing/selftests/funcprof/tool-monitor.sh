#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=dash disable=SC2317
# guests: default:--smp=2
# funcprof monitor, and record --repeat.

# shellcheck source=tools/testing/selftests/funcprof/lib.sh
. "$(dirname "$0")/lib.sh"
# shellcheck source=tools/testing/selftests/funcprof/tool-lib.inc
. "$HERE/tool-lib.inc"

counter() {
	awk -v name="funcprof_$1" '$1 == name { print $2 }' out/funcprof.prom
}

# start_monitor OPTION...: with -H, no budget can unhook fpw_leaf.
start_monitor() {
	funcprof monitor --dir out -f fpw_leaf -H fpw_leaf "$@" 2>log &
	monitor=$!
	trap 'kill $monitor; wait' EXIT
	eventually test -s out/funcprof.prom
}

stop_monitor() {
	kill "$monitor"
	trap - EXIT
	wait "$monitor" || fail "the monitor failed: $(cat log)"
}

# work_until SAVES: call fpw_leaf on the first and last CPU at once, and count the calls in $calls.
work_until() {
	while [ "$(counter monitor_saves_total)" -lt "$1" ]; do
		taskset -c 0 sh -c "echo leaf 3001 5000 >$WORKLOAD" &
		taskset -c $(($(nproc) - 1)) sh -c "echo leaf 3001 5000 >$WORKLOAD"
		wait $!
		calls=$((calls + 6002))
	done
}

heap_kb() {
	awk '$1 == "RssAnon:" { print $2 }' "/proc/$monitor/status"
}

test_a_thousand_intervals_add_up_in_level_memory() {
	need_cpus 2
	before=$(settings)
	calls=0
	start_monitor --interval 10ms --keep 2000
	work_until 100
	early_kb=$(heap_kb)
	kernel_kb=$(status memory_kb)
	work_until 1000
	# Each save lists the folder, which by now has some 100 KiB of names.
	between "the command's KiB" "$(heap_kb)" 1 $((early_kb + 256))
	# That follows the tasks that are alive, each of which has a shadow stack.
	between "the kernel's KiB" "$(status memory_kb)" 1 $((kernel_kb + 256))
	stop_monitor
	equal "the settings" "$(settings)" "$before"
	at_least profiles "$(find out -name '*.data' | wc -l)" 1000
	equal "the intervals' hits" "$(reported hits -i out)" $calls
	equal "the counter" "$(counter calls_total)" $calls
}

test_a_full_disk_loses_no_call() {
	mkdir out
	mount -t tmpfs -o size=4m none out
	start_monitor --interval 200ms
	until grep -q '\.data: No space left.*trying again' log; do
		kill -0 "$monitor"
		cat /dev/zero >>out/filler 2>/dev/null || sleep 0.2
	done
	work leaf 12 1000
	sleep 1
	rm out/filler
	eventually grep -q 'the profiles can be written again' log
	work leaf 30 1000
	stop_monitor
	equal hits "$(reported hits -i out)" 42
	at_least "failed saves" "$(counter monitor_failed_saves_total)" 1
	equal "files half written" "$(find out -type f ! -name '*.data' ! -name '*.prom')" ''
	umount out
}

test_the_collectors_are_in_the_profiles_and_the_counters() {
	need_config FUNCPROF_LOCKS
	need_config FUNCPROF_IRQS
	calls=0
	start_monitor --interval 200ms --locks --irqs --top 1000
	work_until 5
	stop_monitor
	counted=$(sed -n 's/^funcprof_irqs_handlers_events_total.* //p' out/funcprof.prom | sum)
	at_least "handlers' runs and delays" "$counted" 5
	funcprof report --format csv --section irqs_handlers out >handlers
	equal "those in the profiles" \
		$((2 * $(csv handlers hits | sum) - $(csv handlers untimed | sum))) "$counted"
	contains "the counters" "$(cat out/funcprof.prom)" '^funcprof_lock_waits_omitted_rows 0'
	equal "collectors left on" "$(cat "$TRACING"/funcprof/*/enable | sum)" 0
}

test_a_choice_of_locks_is_not_inherited() {
	local names=$TRACING/funcprof/locks/lock_names

	need_config FUNCPROF_LOCKS
	echo tasklist_lock >"$names"
	funcprof monitor --dir out -f fpw_leaf --locks --inherit -- sh -c "cat $names >seen"
	equal "the names afterwards" "$(cat "$names")" tasklist_lock
	echo >"$names"
	equal "the names meanwhile" "$(cat seen)" ''
}

test_each_repeat_has_a_profile_of_its_own() {
	record 'leaf 7 1000' --repeat 3 -f fpw_leaf -o run.data
	for run in 1 2 3; do
		equal "the hits of run $run" "$(reported hits -i run.$run.data)" 7
	done
}

run_tests
