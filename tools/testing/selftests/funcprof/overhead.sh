#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# What a run says it cost, against the instructions that it added; and times in narrow scopes.
# guests: default:--icount
# shellcheck shell=dash

# shellcheck source=tools/testing/selftests/funcprof/lib.sh
. "$(dirname "$0")/lib.sh"

reset_more() {
	[ ! -d "$TMP" ] || need_exact
}

# overhead_of WHAT COMMAND...: status must give the time that the run added to that work.
overhead_of() {
	local what=$1 bare

	shift
	work "$@"
	bare=$(work_result)
	profile "$@"
	near "overhead_ns $what" "$(status overhead_ns)" $(($(work_result) - bare)) 10
}

need_fixed_costs() {
	lacks mips "a fixed cost for a call that is not timed: ftrace searches the filter at each"
}

test_timed_calls_are_in_the_overhead() {
	only 'fpw_level*'
	for case in "time 1 1" "time 0 1" "paths 1 1" "time 1 0"; do
		# shellcheck disable=SC2086
		set -- $case
		echo "$1" >funcprof/mode
		echo "$2" >funcprof/compensate
		echo "$3" >funcprof/fused
		overhead_of "with mode, compensate and fused $case" tree 2000 20
	done
}

test_counted_calls_are_in_the_overhead() {
	need_fixed_costs
	only 'fpw_level*'
	echo count >funcprof/mode
	overhead_of "in count mode" tree 5000 20
	echo 64 >funcprof/max_memory_kb
	overhead_of "in count mode, with little memory" tree 5000 20
}

test_calls_out_of_scope_are_in_the_overhead() {
	need_fixed_costs
	only fpw_empty fpw_leaf
	echo fpw_leaf >funcprof/subtree
	overhead_of "outside a subtree" empty 200000
	echo >funcprof/subtree
	echo 1 >funcprof/pids
	overhead_of "of another task" empty 200000
	echo count >funcprof/mode
	overhead_of "of another task, in count mode" empty 200000
}

test_switches_and_interrupts_are_in_the_overhead() {
	only fpw_leaf
	profile sleep 1000 100 100
	# Each sleep is two switches and an interrupt, whose hooks take 20 to 1,000 instructions.
	between "overhead_ns of 1,000 sleeps" "$(status overhead_ns)" 60000 3000000
}

test_the_overhead_grows_during_the_run_and_then_stays() {
	only fpw_empty
	start
	work empty 10000
	first=$(status overhead_ns)
	work empty 10000
	stop
	last=$(status overhead_ns)
	near "overhead_ns of twice the work" "$last" $((2 * first)) 10
	work empty 10000
	equal "overhead_ns after the stop" "$(status overhead_ns)" "$last"
}

test_busy_time_leaves_out_sleep() {
	only fpw_empty
	start
	work leaf 1 200000000
	work sleep 1 500000 500000
	stop
	near busy_ns "$(status busy_ns)" 200e6 10
}

# parent_is_right WHAT PERCENT: its time is that of its 100 children, whatever is done with them.
parent_is_right() {
	profile parent 100 100
	near "the parent, $1" $(($(field fpw_parent total_ns) - $(field fpw_parent irq_ns))) \
		"$bare" "$2"
}

test_a_subtrees_root_is_not_charged_for_the_hooks_below_it() {
	need_fixed_costs
	only fpw_parent fpw_child
	work parent 100 100
	bare=$(work_result)
	echo fpw_parent >funcprof/subtree
	parent_is_right "with its children timed" 2
	echo 1 >funcprof/subtree_depth
	parent_is_right "with its children turned away" 2
}

test_a_tracer_on_other_functions_adds_nothing() {
	lacks mips "a choice of trampoline for each function"
	only fpw_empty
	profile empty 100000
	alone=$(work_result)
	for tracer in function_graph function; do
		other_tracer $tracer fpw_leaf
		profile empty 100000
		near "the work beside $tracer" "$(work_result)" "$alone" 1
	done
}

# A kprobe on fpw_child, until the test ends. ftrace's callback for it calls get_kprobe().
probe_child() {
	need_config KPROBES_ON_FTRACE
	need_config KPROBE_EVENTS
	echo 'p:fpw/child fpw_child' >kprobe_events
	trap 'echo 0 >events/fpw/enable; : >kprobe_events' EXIT
	echo 1 >events/fpw/enable
}

test_a_call_by_another_tracers_handler_is_taken_out_once() {
	probe_child
	only fpw_parent fpw_child
	profile parent 10 1000
	whole=$(($(field fpw_parent total_ns) - $(field fpw_parent irq_ns)))
	also get_kprobe
	profile parent 10 1000
	at_least "calls of the handler's callee" "$(field get_kprobe hits)" 10000
	near "the parent" $(($(field fpw_parent total_ns) - $(field fpw_parent irq_ns))) \
		$((whole + $(field get_kprobe total_ns))) 1
}

test_an_interrupt_in_such_a_call_takes_nothing_from_its_callers() {
	probe_child
	only fpw_parent fpw_child
	profile parent 1 50000
	self=$(field fpw_parent self_ns)
	also get_kprobe
	for _ in $(seq 100); do
		profile parent 1 50000
		[ "$(field get_kprobe irq_ns)" = 0 ] || break
	done
	at_least "the time of an interrupt there" "$(field get_kprobe irq_ns)" 1
	near "the parent's self_ns" "$(field fpw_parent self_ns)" "$self" 2
}

test_a_call_is_not_credited_with_what_was_turned_away_before_it() {
	only fpw_empty fpw_leaf
	echo fpw_leaf >funcprof/subtree
	start
	work empty 100000
	work leaf 1 1000000
	stop
	near self_ns "$(field fpw_leaf self_ns)" 1e6 1
}

# A child is followed by a child and by a parent in turn, so each guess after one is wrong.
test_a_wrong_guess_at_the_path_is_taken_out() {
	need_fixed_costs
	only fpw_parent fpw_child
	work parent 20000 2
	bare=$(work_result)
	echo paths >funcprof/mode
	profile parent 20000 2
	near total_ns $(($(field fpw_parent total_ns) - $(field fpw_parent irq_ns))) "$bare" 5
	equal "hits of the paths" "$(table funcprof/paths hits | xargs)" "20000 40000"
}

run_tests
