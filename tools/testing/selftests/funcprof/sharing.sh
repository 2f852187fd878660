#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# The profiler beside tracers, unwinders and probes.
# guests: default:--smp=2 debug:--smp=2
# guests: hardened:--cpu=Skylake-Client,--append=spectre_v2=retpoline,--append=retbleed=stuff
# shellcheck shell=dash

# shellcheck source=tools/testing/selftests/funcprof/lib.sh
. "$(dirname "$0")/lib.sh"

# Print those of the hooked functions whose sites call funcprof's own trampoline.
on_our_trampoline() {
	awk '/tramp: funcprof_/ { print $1 }' enabled_functions | xargs
}

test_a_tracer_takes_only_its_own_functions_off_the_fused_path() {
	need_config FUNCPROF_TRAMPOLINES
	only fpw_empty fpw_leaf
	for tracer in function_graph function; do
		other_tracer $tracer fpw_leaf fpw_child
		equal "before a start beside $tracer" "$(on_our_trampoline)" ""
		start
		equal "beside $tracer" "$(on_our_trampoline) $(status hook)" "fpw_empty fused"
		stop
		equal "after the stop" "$(on_our_trampoline)" ""
	done
}

test_either_goes_on_when_the_other_stops() {
	stay_on_one_cpu
	only fpw_empty
	other_tracer function_graph fpw_empty
	profile empty 2
	work empty 3
	equal "calls that the tracer saw" "$(grep -c ' fpw_empty' instances/other/trace)" 5
	start
	other_tracer nop
	work empty 4
	stop
	equal "timed calls" "$(table funcprof/histograms count | sum)" 4
}

# The function tracer shares the profiler's filter, and a third party's trampoline is in the way.
test_the_filter_can_grow_to_a_function_that_is_hooked_already() {
	only fpw_empty
	other_tracer function fpw_leaf
	echo function >current_tracer
	start
	echo fpw_leaf >>set_ftrace_filter
	work leaf 3
	stop
	equal hits "$(field fpw_leaf hits)" 3
	equal "calls that the third party saw" "$(grep -c ' fpw_leaf <-' instances/other/trace)" 3
}

blocked_stack() {
	work block 1
	# That reads 0 until the task has left its CPU.
	eventually grep -qvx 0 "/proc/$(pidof fpw_blocker)/wchan"
	cut -d' ' -f2 "/proc/$(pidof fpw_blocker)/stack" | xargs
	work release
}

# Some of its frames are funcprof's, some the tracer's, and some belong to both.
test_a_stack_is_whole_whoever_hooks_its_functions() {
	bare=$(blocked_stack)
	contains "the bare stack" "$bare" 'fpw_block.* blocker.* kthread'
	for ours in "fpw_block kthread" "blocker schedule" "fpw_block blocker kthread schedule"; do
		only "$ours"
		other_tracer function_graph fpw_block blocker
		start
		equal "the stack, with the tracer first and $ours" "$(blocked_stack)" "$bare"
		other_tracer function_graph blocker kthread schedule
		equal "the stack, with the tracer last and $ours" "$(blocked_stack)" "$bare"
		stop
	done
}

test_a_call_keeps_its_site_beside_the_graph_tracer() {
	only fpw_parent fpw_child
	echo paths >funcprof/mode
	profile parent 2 3
	alone=$(cut -d' ' -f1-10 funcprof/paths)
	start
	other_tracer function_graph fpw_parent fpw_child
	work parent 2 3
	stop
	equal paths "$(cut -d' ' -f1-10 funcprof/paths)" "$alone"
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
	start
	other_tracer function_graph fpw_leaf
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
