#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# Probes and tracers see the same with the profiler as without, and it sees the same with them.
# guests: default:--icount debug:--smp=2
# guests: hardened:--cpu=Skylake-Client,--append=spectre_v2=retpoline,--append=retbleed=stuff
# shellcheck shell=dash disable=SC2016

# shellcheck source=tools/testing/selftests/funcprof/lib.sh
. "$(dirname "$0")/lib.sh"
# shellcheck source=tools/testing/selftests/funcprof/neighbours.inc
. "$HERE/neighbours.inc"

reset_more() {
	echo 0 >funcprof/slow_threshold
	echo 0 >events/funcprof/slow_call/enable
}

# need_probe f|p: an fprobe, or a kprobe. Sets the letter that defines one.
need_probe() {
	kind=$1
	need_config "$(echo "$kind" | tr fp FK)PROBE_EVENTS"
}

attach() {
	echo "$kind:fpw/in $function"' first=$arg1:u64 sixth=$arg6:u64' >>dynamic_events
	echo "$kind:fpw/out $function"'%return value=$retval:u64' >>dynamic_events
	trap detach EXIT
	echo 1 >events/fpw/enable
}

detach() {
	trap - EXIT
	echo 0 >events/fpw/enable
	: >dynamic_events
}

# The events of two calls. An exit names the place that it returns to.
events() {
	: >trace
	work arguments 1
	work arguments 1
	sed -n 's/.*: \(in\|out\): /\1 /p' trace
}

sees_what_it_sees_alone() {
	equal "the events" "$(events)" "$alone"
	equal "the result" "$(work_result)" 7654321
}

gives_right_results() {
	need_probe "$1"
	attach
	alone=$(events)
	detach
	equal "entries" "$(echo "$alone" | grep -c '^in .* first=1 sixth=6$')" 2
	equal "exits" "$(echo "$alone" | grep -c '^out .* value=7654321$')" 2
	beside_the_profiler attach sees_what_it_sees_alone detach
}

test_an_fprobe_gives_right_results() {
	gives_right_results f
}

test_a_kretprobe_gives_right_results() {
	gives_right_results p
}

test_an_fprobe_slows_nothing_else() {
	need_probe f
	slows_nothing_else attach detach
}

# The paths of fpw_child, without their times.
sites() {
	profile parent 2 3
	cut -d' ' -f1-10 funcprof/paths
}

keeps_sites() {
	need_probe "$1"
	function=fpw_child
	only fpw_parent fpw_child
	echo paths >funcprof/mode
	# Or a call this short can come out at 0 ns, below any threshold.
	echo 0 >funcprof/compensate
	alone=$(sites)
	attach
	echo 1ns >funcprof/slow_threshold
	echo 1 >events/funcprof/slow_call/enable
	: >trace
	equal "paths" "$(sites)" "$alone"
	equal "slow calls from fpw_parent" "$(grep -c 'func=fpw_child.*caller=fpw_parent' trace)" 6
}

test_a_call_keeps_its_site_beside_an_fprobe() {
	keeps_sites f
}

test_a_call_keeps_its_site_beside_a_kretprobe() {
	need_config KRETPROBE_ON_RETHOOK
	keeps_sites p
}

test_calls_that_are_open_when_an_fprobe_comes_or_goes_complete() {
	need_probe f
	function=fpw_block
	only fpw_block
	start
	work block 3
	attach
	work release
	: >trace
	# On Linux 6.12 an fprobe can follow only two calls at a time for each CPU.
	work block 2
	stop
	work release
	equal "exits that it saw" "$(grep -c ' out: ' trace)" 2
	start
	work block 2
	detach
	work release
	stop
	equal "hits" "$(field fpw_block hits)" 2
	equal "open" "$(field fpw_block open)" 0
	no_losses
}

test_the_graph_tracer_names_the_real_caller() {
	need_config FUNCTION_GRAPH_RETADDR
	only fpw_child
	other_tracer function_graph fpw_child
	echo 1 >instances/other/options/funcgraph-retaddr
	profile parent 1 3
	equal "calls from fpw_parent" "$(grep -c 'fpw_child.*<-fpw_parent' instances/other/trace)" 3
}

test_the_graph_tracer_names_the_real_caller_after_a_tail_call() {
	need_config FUNCTION_GRAPH_RETADDR
	only fpw_tail_caller
	other_tracer function_graph fpw_leaf
	echo 1 >instances/other/options/funcgraph-retaddr
	profile tail 3 100
	equal "calls from the workload" \
		"$(grep -c 'fpw_leaf.*<-\(run_tail\|fpw_tail_caller\)' instances/other/trace)" 3
}

test_a_call_that_a_probe_skips_leaves_no_frame() {
	need_config ARM64
	only fpw_parent fpw_child
	start
	work skip_child 2 3
	stop
	equal "calls that were skipped" "$(work_result)" 6
	equal "hits" "$(field fpw_parent hits)" 2
	equal "open" "$(field fpw_parent open)" 0
	no_losses
}

run_tests
