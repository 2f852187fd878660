#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# The profiler beside tracers, unwinders and probes.
# guests: default:--smp=2 debug:--smp=2
# guests: hardened:--cpu=Skylake-Client,--append=spectre_v2=retpoline,--append=retbleed=stuff
# shellcheck shell=dash

# shellcheck source=tools/testing/selftests/funcprof/lib.sh
. "$(dirname "$0")/lib.sh"

test_the_fused_path_is_taken_while_alone() {
	need_config FUNCPROF_FUSED
	only fpw_empty
	start
	equal alone "$(status hook)" fused
	echo function_graph >current_tracer
	equal "beside the graph tracer" "$(status hook)" shared
	echo nop >current_tracer
	equal "alone again" "$(status hook)" fused
}

test_calls_that_are_open_when_a_tracer_comes_or_goes_complete() {
	only fpw_block
	start
	work block 3
	echo function_graph >current_tracer
	work release
	work block 4
	equal "entries that the tracer saw" "$(grep -c 'fpw_block.*{' trace)" 4
	echo nop >current_tracer
	work release
	stop
	equal hits "$(field fpw_block hits)" 7
	equal open "$(field fpw_block open)" 0
	no_losses
}

test_another_users_functions_stay_out() {
	only fpw_empty
	mkdir instances/other
	trap 'rmdir instances/other' EXIT
	echo fpw_leaf >instances/other/set_ftrace_filter
	start
	echo function_graph >instances/other/current_tracer
	work leaf 3
	work empty 5
	equal "calls that the tracer saw" "$(grep -c 'fpw_leaf.*[{;]$' instances/other/trace)" 3
	echo nop >instances/other/current_tracer
	work leaf 3
	work empty 5
	stop
	equal rows "$(table funcprof/functions function)" fpw_empty
	equal hits "$(field fpw_empty hits)" 10
}

intact() {
	start
	# The first call makes the record, and so goes another way.
	for call in first second; do
		work arguments 1
		equal "the $call return value" "$(work_result)" 7654321
	done
	stop
	profile unwind
	equal "frames in a stack trace" "$(work_result)" 5
	equal hits "$(field fpw_unwind hits)" 5
}

test_arguments_results_and_stack_traces_are_intact() {
	only fpw_arguments fpw_unwind run_unwind
	on_each_path intact
}

test_a_kretprobe_works_on_a_profiled_function() {
	need_config KPROBE_EVENTS
	only fpw_arguments run_arguments
	# shellcheck disable=SC2016
	echo 'r:fpw/ret fpw_arguments value=$retval:u64' >kprobe_events
	trap 'echo 0 >events/fpw/enable; : >kprobe_events' EXIT
	: >trace
	echo 1 >events/fpw/enable
	profile arguments 1
	contains "the event" "$(cat trace)" 'value=7654321'
	equal "timed calls" "$(table funcprof/histograms count function=fpw_arguments)" 1
}

run_tests
