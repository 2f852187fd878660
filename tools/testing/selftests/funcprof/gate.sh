#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# Calls that a trampoline turns away, or counts by itself: none may be missed that is wanted.
# guests: default:--smp=2
# slow guests: debug:--smp=2
# shellcheck shell=dash

# shellcheck source=tools/testing/selftests/funcprof/lib.sh
. "$(dirname "$0")/lib.sh"

rows() {
	awk 'NR > 1 { print $1 "=" $4 }' funcprof/functions | sort | xargs
}

# The first calls are turned away. Then a tracer joins, in a task that has not slept since.
tracer_joins() {
	stay_on_one_cpu
	only fpw_empty
	start
	work empty 5
	echo function_graph >current_tracer
	work empty 10
	equal "calls that the tracer saw" "$(grep -c ' fpw_empty' trace)" 10
	echo nop >current_tracer
	stop
	equal rows "$(rows)" ""
}

test_a_tracer_sees_the_calls_that_are_out_of_scope() {
	echo fpw_level3 >funcprof/subtree
	tracer_joins
	echo >funcprof/subtree
	echo 1 >funcprof/pids
	tracer_joins
	for mode in count sample; do
		echo $mode >funcprof/mode
		tracer_joins
	done
}

test_a_root_that_another_tracer_hooks_opens_its_subtree() {
	only 'fpw_level*'
	echo fpw_level3 >funcprof/subtree
	other_tracer function fpw_level3
	profile tree 10 5
	equal rows "$(rows)" "fpw_level1=10 fpw_level2=10 fpw_level3=10"
}

subtree_hits() {
	start
	work tree 100 5
	work tree 7 1
	work interrupt 1000 1000 0
	stop
	equal rows "$(rows)" \
		"fpw_interrupted=1 fpw_level1=100 fpw_level2=100 fpw_level3=100"
	no_losses
}

test_the_short_routes_end_with_the_subtree() {
	only 'fpw_*'
	echo 'fpw_level3 fpw_interrupted' >funcprof/subtree
	for case in "time auto" "paths auto" "sample auto" "time local" "paths local"; do
		echo "mode and clock: $case"
		echo "${case% *}" >funcprof/mode
		echo "${case#* }" >funcprof/clock
		subtree_hits
	done
}

test_tasks_in_and_out_of_scope_take_turns() {
	only fpw_empty
	pin 0
	(for _ in $(seq 75); do work empty 2000; done) &
	own_pid
	echo "$PID" >funcprof/pids
	for mode in time count sample; do
		echo $mode >funcprof/mode
		start
		for _ in $(seq 20); do
			work empty 1000
			work sleep 1 1000 1000
		done
		stop
		equal "hits in $mode mode" "$(field fpw_empty hits)" 20000
	done
	wait
}

# in_both_modes FUNCTION: run it in each mode whose trampoline counts by itself.
in_both_modes() {
	for mode in count sample; do
		echo "$mode mode"
		echo $mode >funcprof/mode
		"$1"
	done
}

counts_around_a_stop() {
	only fpw_empty
	start
	(pin 0 && work empty 1000)
	(pin 1 && work empty 30)
	for state in running stopped; do
		equal "CPU 0's hits, $state" "$(table funcprof/per_cpu hits cpu=0)" 1000
		equal "CPU 1's hits, $state" "$(table funcprof/per_cpu hits cpu=1)" 30
		equal "trace_stat, $state" "$(stat fpw_empty hit)" 1030
		stop
	done
	profile empty 7
	equal "hits of the next run" "$(field fpw_empty hits)" 7
	equal functions "$(table funcprof/functions function)" fpw_empty
}

test_counts_read_the_same_before_and_after_the_stop() {
	need_cpus 2
	in_both_modes counts_around_a_stop
}

counts_around_an_unload() {
	start
	work empty 100
	rmmod funcprof_workload
	equal "hits after the unload" "$(field fpw_empty hits)" 100
	load_module funcprof_workload
	work empty 20
	stop
	equal "hits of both loads" "$(field fpw_empty hits | sum)" 120
	equal "rows without a name" "$(field '[unknown]' hits)" ""
}

test_a_count_stays_with_the_module_that_is_gone() {
	need_modules
	in_both_modes counts_around_an_unload
}

arguments() {
	only fpw_arguments
	start
	for call in $(seq 20); do
		work arguments 1
		equal "the result of call $call" "$(work_result)" 7654321
	done
	stop
	equal hits "$(field fpw_arguments hits)" 20
}

test_counting_keeps_the_arguments() {
	in_both_modes arguments
}

run_tests
