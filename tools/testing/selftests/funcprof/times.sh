#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# Times against known answers, where one instruction takes one nanosecond.
# guests: default:--icount
# shellcheck shell=dash

# shellcheck source=tools/testing/selftests/funcprof/lib.sh
. "$(dirname "$0")/lib.sh"

reset_more() {
	[ ! -d "$TMP" ] || need_exact
}

test_variance_does_not_wrap() {
	only fpw_sleep
	profile sleep 200 0 200000
	near s^2 "$(stat fpw_sleep variance)" 1.005e10 0.1
	near stddev_ns "$(field fpw_sleep stddev_ns)" 1.0025e8 0.1
}

empty_function() {
	profile empty 1000
	between "ns for 1000 calls" "$(field fpw_empty self_ns)" 0 10000
}

test_an_empty_function_takes_no_time() {
	only fpw_empty
	on_each_path empty_function
}

test_uncompensated_times_hold_the_hooks_cost() {
	only fpw_empty
	echo 0 >funcprof/compensate
	start
	# In one long loop, every call could meet the steps of a coarse clock at the same point.
	for _ in $(seq 50); do
		work empty 20
	done
	stop
	inside=$((1000 * $(status cost_inside_ns)))
	between "ns for 1000 calls" "$(quiet fpw_empty)" $((inside - 3000)) $((inside + 3000))
	equal overhead_ns "$(field fpw_empty overhead_ns)" 0
}

# tree_among PATHS KB: time a tree of calls whose paths are older than 2^PATHS others.
tree_among() {
	local before

	echo "$2" >funcprof/max_memory_kb
	start
	work tree 1 20
	work branch $(($1 - 1))
	before=$(quiet fpw_level20)
	work tree 1000 20
	stop
	if has_config PREEMPT_RT; then
		# There a worker brings more memory, and on one CPU this burst of paths outruns it.
		no_losses_but lost_paths
	else
		no_losses
	fi
	near "ns among 2^$1 paths" $(($(quiet fpw_level20) - before)) "$bare" 10
}

test_times_stay_right_among_a_million_paths() {
	surplus=$(module_surplus)
	only 'fpw_level*' fpw_branch
	work tree 1000 20
	bare=$(($(work_result) + 1000 * 19 * surplus))
	echo paths >funcprof/mode
	tree_among 17 32768
	tree_among 20 262144
}

# measure_cost MODE: set cost to what is added to a call that is longer than any clock's step,
# and so is never clamped. The call has a parent, as most do: one that starts a path costs more.
measure_cost() {
	only fpw_leaf
	[ "$1" != paths ] || only fpw_leaf run_leaf
	echo "$1" >funcprof/mode
	bare=$(least_result work leaf 10000 100)
	cost=$((($(least_result profile leaf 10000 100) - bare + 5000) / 10000))
}

real_cost() {
	for mode; do
		measure_cost "$mode"
		near "cost_ns in $mode mode" "$(status cost_ns)" $cost 5
	done
}

test_status_gives_the_real_cost() {
	real_cost time paths
}

# Calibration must take the route that real calls do, down to turning interrupts on again.
test_the_short_routes_are_measured_to_the_instruction() {
	lacks mips "a clock that counts single instructions"
	for mode in time paths; do
		measure_cost $mode
		between "cost_ns in $mode mode" "$(status cost_ns)" $((cost - 1)) $((cost + 1))
	done
}

test_status_gives_the_real_cost_of_counting() {
	lacks mips "a fixed cost of counting: ftrace searches the filter at each call"
	real_cost count
}

parent_and_children() {
	profile parent 10 100
	between "the parent" "$(quiet fpw_parent)" $((bare * 9 / 10)) \
		$((bare * 11 / 10 + 1000 * surplus))
	near "the sum of self times" "$(table funcprof/functions self_ns | sum)" \
		"$(quiet fpw_parent)" 0.005
}

test_a_parent_is_not_charged_for_its_childrens_hooks() {
	surplus=$(module_surplus)
	only fpw_parent fpw_child
	work parent 1000 100
	bare=$(($(work_result) / 100))
	on_each_path parent_and_children
	echo paths >funcprof/mode
	parent_and_children
	echo task >funcprof/path_root
	parent_and_children
	echo time >funcprof/mode
	echo local >funcprof/clock
	parent_and_children
	equal clock "$(status clock)" local
}

deep_tree() {
	profile tree 100 20
	between "the root" "$(quiet fpw_level20)" $((bare * 9 / 10)) \
		$((bare * 11 / 10 + 100 * 19 * surplus))
}

test_the_hooks_of_twenty_levels_are_taken_out_once() {
	surplus=$(module_surplus)
	only 'fpw_level*'
	bare=$(least_result work tree 100 20)
	on_each_path deep_tree
}

tail_call() {
	profile tail 100 1000
	near "the function that makes the tail call" "$(quiet fpw_tail_caller)" "$bare" 10
	equal "its open calls" "$(field fpw_tail_caller open)" 0
}

test_a_tail_call_is_timed_whoever_hooks_its_two_functions() {
	lacks mips "tail calls in modules"
	bare=$(least_result work tail 100 1000)
	for ours in fpw_tail_caller "fpw_tail_caller fpw_leaf"; do
		only "$ours"
		on_each_path tail_call
		for theirs in fpw_tail_caller fpw_leaf "fpw_tail_caller fpw_leaf"; do
			echo "$ours beside $theirs"
			other_tracer function_graph "$theirs"
			tail_call
			equal "returns that the tracer saw" \
				"$(grep -c ' us .*[;}]' instances/other/trace)" \
				$((100 * $(echo "$theirs" | wc -w)))
		done
		other_tracer nop
	done
}

recursion() {
	profile recurse 10 1000000
	near total_ns "$(quiet fpw_recurse)" 1e6 1
	near Time "$(stat fpw_recurse time)" $(($(field fpw_recurse total_ns) / 100)) 1
	profile mutual 5 1000000
	near ping "$(quiet fpw_ping)" 1e6 1
	near pong "$(quiet fpw_pong)" 1e6 1
}

test_recursion_counts_once() {
	only fpw_recurse fpw_ping fpw_pong
	on_each_path recursion
}

interrupt_in_the_middle() {
	for soft in 0 1; do
		profile interrupt 1000000 5000000 $soft
		near total_ns "$(field fpw_interrupted total_ns)" 6e6 1
		near irq_ns "$(field fpw_interrupted irq_ns)" 5e6 1
		near self_ns "$(field fpw_interrupted self_ns)" 1e6 1
	done
}

test_interrupt_time_is_split_off() {
	only fpw_interrupted
	on_each_path interrupt_in_the_middle
}

test_interrupt_time_is_split_off_when_the_handler_is_profiled() {
	only 'fpw_*' '*irq_work*' '*softirq*' 'irq_e*'
	profile interrupt 1000000 5000000 0
	near irq_ns "$(field fpw_interrupted irq_ns)" 5e6 1
	near self_ns "$(field fpw_interrupted self_ns)" 1e6 1
	near "the handler" "$(field fpw_handler total_ns)" 5e6 1
}

test_programming_the_timer_is_the_work_of_its_interrupt() {
	only fpw_leaf clockevents_program_event
	profile leaf 1 100000000
	between "calls of clockevents_program_event" "$(field clockevents_program_event hits)" 5 1e4
	near "self and interrupt time" $(($(field fpw_leaf self_ns) + $(field fpw_leaf irq_ns))) \
		$(($(field fpw_leaf total_ns) - $(field fpw_leaf sleep_ns))) 0.00001
}

test_functions_of_one_name_have_a_row_each() {
	only fpw_twin
	profile twins
	equal hits "$(field fpw_twin hits | xargs)" "20 10"
	equal offsets "$(field fpw_twin offset | sort -u | wc -l)" 2
}

sleep_and_work() {
	profile mixed 1000
	near total_ns "$(field fpw_mixed total_ns)" 15e6 1
	near sleep_ns "$(field fpw_mixed sleep_ns)" 12e6 1
	near self_ns "$(field fpw_mixed self_ns)" 1e6 1
	between runq_ns "$(field fpw_mixed runq_ns)" 1 200000
}

test_sleep_is_split_off() {
	only fpw_mixed fpw_leaf fpw_sleep
	on_each_path sleep_and_work
}

test_waiting_for_a_cpu_is_runq_time() {
	need_config PREEMPTION
	only fpw_leaf
	pin 0
	start
	work leaf 1 50000000 &
	work leaf 1 50000000
	wait
	stop
	near self_ns "$(field fpw_leaf self_ns)" 100e6 1
	near sleep_ns "$(field fpw_leaf sleep_ns)" 100e6 15
	equal runq_ns "$(field fpw_leaf runq_ns)" "$(field fpw_leaf sleep_ns)"
}

test_the_stock_options_select_what_trace_stat_shows() {
	only fpw_mixed fpw_leaf fpw_sleep
	for case in "1 1 15000" "0 1 3000" "1 0 5000" "0 0 1000"; do
		# shellcheck disable=SC2086
		set -- $case
		echo "$1" >options/sleep-time
		echo "$2" >options/graph-time
		start
		work mixed 1000
		work mixed 3000
		stop
		near "Time for $case" "$(stat fpw_mixed time)" $((4 * $3)) 2
		near "s^2 for $case" "$(stat fpw_mixed variance)" $((2 * $3 * $3)) 4
		near "a leaf's Time for $case" "$(stat fpw_leaf time)" 8000 1
		near "total_ns for $case" "$(field fpw_mixed total_ns)" 60e6 1
	done
}

test_short_calls_add_up() {
	only fpw_leaf
	profile leaf 1000 300
	near "1000 calls of 300 ns" "$(quiet fpw_leaf)" 300000 3
}

test_percentiles_follow_the_calls() {
	only fpw_leaf
	# A single call is timed no finer than the clock's step, at either end.
	blur=$(sed -n 's/.* sched_clock: .* resolution \([0-9]*\)ns.*/\1/p' /boot.log | tail -n 1)
	blur=$((${blur:-1} > 1 ? 2 * (blur + 1) : 0))
	for step in 10 1000; do
		profile spread 300 $step
		near p50_ns "$(field fpw_leaf p50_ns)" $((150 * step)) 10
		near p90_ns "$(field fpw_leaf p90_ns)" $((270 * step)) 10
		near p99_ns "$(field fpw_leaf p99_ns)" $((297 * step)) 10
		between min_ns "$(field fpw_leaf min_ns)" $((step - 5 - blur)) $((step + 10 + blur))
	done
}

test_histograms_reach_from_nanoseconds_to_minutes() {
	only fpw_sleep
	profile sleep 2 0 120000000
	equal counts "$(table funcprof/histograms count | xargs)" "1 1"
	between "the first bucket" "$(table funcprof/histograms high_ns | head -n 1)" 1 20
	between "the last bucket's start" "$(table funcprof/histograms low_ns | tail -n 1)" \
		105e9 120e9
	between "its end" "$(table funcprof/histograms high_ns | tail -n 1)" 120e9 135e9
}

test_a_bucket_counts_past_sixteen_bits() {
	only fpw_empty
	profile empty 200000
	equal count "$(table funcprof/histograms count | sum)" 200000
	equal open "$(field fpw_empty open)" 0
	between avg_ns "$(field fpw_empty avg_ns)" 0 2
}

test_a_call_costs_no_more_once_its_bucket_has_carried() {
	only fpw_empty
	start
	work empty 20000
	first=$(work_result)
	work empty 300000
	work empty 20000
	near "instructions for the last calls" "$(work_result)" "$first" 5
}

test_a_tail_call_is_a_callee() {
	lacks mips "tail calls in modules"
	only fpw_tail_caller fpw_leaf
	profile tail 100 10000
	near total_ns "$(quiet fpw_tail_caller)" 1e6 1
	between self_ns "$(field fpw_tail_caller self_ns)" 0 1000
}

run_tests
