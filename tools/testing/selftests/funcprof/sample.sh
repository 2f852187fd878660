#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# Sample mode's estimates against known answers, where one instruction takes one nanosecond.
# Each start seeds the draws anew. The runs are long enough that a limit is at least five
# standard errors away.
# guests: default:--icount
# shellcheck shell=dash

# shellcheck source=tools/testing/selftests/funcprof/lib.sh
. "$(dirname "$0")/lib.sh"

SEEDS="1 2 3"

reset_more() {
	[ -d "$TMP" ] || return 0
	need_exact
	echo sample >funcprof/mode
}

# was_sampled FUNCTION HITS: it has those hits, and under a fifth of them were timed.
was_sampled() {
	equal "hits of $1" "$(field "$1" hits)" "$2"
	between "untimed calls of $1" "$(field "$1" untimed)" $(($2 * 4 / 5)) "$2"
	at_least "the error of $1" "$(field "$1" total_error_ns)" 1
	no_losses
}

# was_timed FUNCTION HITS: every one of them.
was_timed() {
	equal "hits, untimed calls and error of $1" \
		"$(field "$1" hits) $(field "$1" untimed) $(field "$1" total_error_ns)" "$2 0 0"
}

test_a_function_that_is_called_five_times_is_exact() {
	only fpw_leaf
	between_ticks fpw_leaf profile spread 5 1000
	was_timed fpw_leaf 5
	near total_ns "$(quiet fpw_leaf)" 15000 1
	near self_ns "$(field fpw_leaf self_ns)" 15000 1
	near min_ns "$(field fpw_leaf min_ns)" 1000 3
}

test_a_long_function_is_timed_at_every_call() {
	only fpw_leaf
	profile leaf 1000 60000
	was_timed fpw_leaf 1000
	near total_ns "$(quiet fpw_leaf)" 60e6 0.1
}

test_a_rare_function_is_timed_at_every_call() {
	only fpw_leaf
	start
	for _ in $(seq 50); do
		work leaf 1 100
		work sleep 1 1000000 1000000
	done
	stop
	was_timed fpw_leaf 50
}

test_a_period_of_one_times_every_call() {
	only fpw_leaf
	echo 1 >funcprof/sample_period
	profile leaf 5000 100
	was_timed fpw_leaf 5000
}

# Besides one call in the period, one is timed in each 800 ns times the period.
test_the_period_can_change_during_a_run() {
	only fpw_leaf
	start
	for period in 64 1024; do
		echo $period >funcprof/sample_period
		work leaf 1000000 100
		before=$(($(field fpw_leaf hits) - $(field fpw_leaf untimed)))
		work leaf 1000000 100
		near "timed calls of a million, with a period of $period" \
			$(($(field fpw_leaf hits) - $(field fpw_leaf untimed) - before)) \
			$(((1000000 + $(work_result) / 800) / period)) 50
	done
}

test_the_draws_do_not_lock_on_to_a_pattern() {
	only fpw_leaf
	for period in 16 64; do
		for _ in $SEEDS; do
			profile pattern 1600000 $period 100
			was_sampled fpw_leaf 1600000
			total=$((1600000 * 100 * (period + 9) / period))
			near "total_ns, with each ${period}th call long" \
				"$(quiet fpw_leaf)" $total 10
			near self_ns "$(field fpw_leaf self_ns)" $total 10
			between total_error_ns "$(field fpw_leaf total_error_ns)" \
				$((total / 200)) $((total / 10))
		done
	done
}

# Of calls of 200 ns, each 16th takes 2,000. Their deviation is 1,800 * sqrt(15) / 16.
test_the_distribution_is_that_of_all_calls() {
	only fpw_leaf
	profile pattern 1000000 16 200
	equal "calls in the histogram" "$(table funcprof/histograms count | sum)" 1000000
	near avg_ns "$(field fpw_leaf avg_ns)" 312 10
	near p50_ns "$(field fpw_leaf p50_ns)" 200 15
	near p99_ns "$(field fpw_leaf p99_ns)" 2000 15
	at_least stddev_ns "$(field fpw_leaf stddev_ns)" 370
	equal "Hit in trace_stat" "$(stat fpw_leaf hit)" 1000000
	near "its Time" "$(stat fpw_leaf time)" $(($(field fpw_leaf total_ns) / 1000)) 0.01
	near "its Avg" "$(stat fpw_leaf avg)" 0.312 10
}

test_a_rare_sleep_is_charged_to_calls_that_were_not_timed() {
	# Like fpw_above_seldom when it does not sleep, this is three calls around 40 ns.
	work recurse 3 40 200000
	awake=$(work_result)
	only fpw_seldom fpw_above_seldom
	for _ in $SEEDS; do
		profile seldom 200000 5000 10000
		was_sampled fpw_seldom 200000
		for function in fpw_seldom fpw_above_seldom; do
			near "sleep_ns of $function" "$(field $function sleep_ns)" 400e6 5
		done
		near total_ns "$(field fpw_seldom total_ns)" $(($(work_result) + 200000 * 40)) 5
		near "that of its caller" "$(field fpw_above_seldom total_ns)" \
			$(($(work_result) + awake)) 5
	done
}

test_a_sleep_under_a_tail_call_is_charged_to_both() {
	lacks mips "tail calls in modules"
	only fpw_tail_sleeper fpw_sleep
	profile tail_sleep 20000 60
	for function in fpw_tail_sleeper fpw_sleep; do
		near "sleep_ns of $function" "$(field $function sleep_ns)" 600e6 15
	done
}

test_a_sleep_is_charged_in_a_subtree_whose_root_made_a_tail_call() {
	lacks mips "tail calls in modules"
	only fpw_tail_sleeper fpw_sleep
	echo fpw_tail_sleeper >funcprof/subtree
	profile tail_sleep 200000 10000 5000
	was_timed fpw_tail_sleeper 200000
	was_sampled fpw_sleep 200000
	near "sleep_ns below the root" "$(field fpw_sleep sleep_ns)" 400e6 5
}

test_a_function_that_turns_slow_is_found_out() {
	only fpw_leaf
	for _ in $SEEDS; do
		start
		work leaf 200000 50
		work leaf 8000 50000
		stop
		equal hits "$(field fpw_leaf hits)" 208000
		near total_ns "$(quiet fpw_leaf)" 410e6 10
		near p99_ns "$(field fpw_leaf p99_ns)" 50000 15
	done
}

test_a_recursion_counts_once() {
	# MIPS leaves about 30 ns of each nested call in the times.
	ns=$([ "$MACHINE" = mips ] && echo 2000 || echo 500)
	only fpw_recurse
	work recurse 3 "$ns" 100000
	bare=$(work_result)
	for _ in $SEEDS; do
		profile recurse 3 "$ns" 1000000
		was_sampled fpw_recurse 3000000
		near total_ns "$(quiet fpw_recurse)" $((10 * bare)) 10
		near sum_ns "$(field fpw_recurse sum_ns)" $((30 * bare)) 10
	done
}

test_self_time_leaves_out_callees_that_were_not_timed() {
	lacks mips "the calibrated cost for calls in a module, which here is a tenth of each level"
	only 'fpw_level*'
	work tree 50000 20
	bare=$(work_result)
	profile tree 50000 20
	was_sampled fpw_level20 50000
	near total_ns "$(quiet fpw_level20)" "$bare" 5
	for level in 1 2 10 20; do
		near "self_ns of level $level" "$(field fpw_level$level self_ns)" $((bare / 20)) 10
	done
}

test_self_time_is_right_when_the_callee_has_its_turn() {
	lacks mips "the calibrated cost for calls in a module, which here is a tenth of each level"
	only 'fpw_level*'
	work tree 2000 20
	bare=$(work_result)
	echo 1 >funcprof/sample_period
	profile tree 2000 20
	near self_ns "$(field fpw_level10 self_ns)" $((bare / 20)) 5
}

interrupts() {
	awk '$1 == "intr" { print $2 }' /proc/stat
}

calls_of_at_least() {
	awk -v ns="$1" '$4 + 0 >= ns { sum += $6 } END { print sum + 0 }' funcprof/histograms
}

# The hook takes many times as long as this call, so most interrupts land in one that is timed.
test_no_more_calls_are_interrupted_than_there_were_interrupts() {
	only fpw_leaf
	echo 16 >funcprof/sample_period
	start
	before=$(interrupts)
	work leaf 4000000 20
	count=$(($(interrupts) - before))
	stop
	was_sampled fpw_leaf 4000000
	between "calls that had one of $count interrupts" "$(calls_of_at_least 500)" \
		1 $((count * 3 / 2))
}

# Each preemption is too short for a walk of the stack, so timed calls stand for the others.
test_no_more_calls_are_preempted_than_there_were_preemptions() {
	need_config PREEMPTION
	only fpw_leaf
	echo 128 >funcprof/sample_period
	profile preempted 4000000 100 10000
	count=$(work_result)
	at_least preemptions "$count" 1000
	was_sampled fpw_leaf 4000000
	between "calls that had one of $count preemptions" "$(calls_of_at_least 10000)" \
		$((count / 10)) $((count * 3 / 2))
	between "runq_ns of $count preemptions" "$(field fpw_leaf runq_ns)" \
		$((count * 10000 / 10)) $((count * 10000 * 2))
}

alike_calls() {
	profile leaf 30000 500
	was_sampled fpw_leaf 30000
	near self_ns "$(field fpw_leaf self_ns)" 15e6 5
}

test_it_works_on_every_path_and_clock() {
	only fpw_leaf
	on_each_path alike_calls
	echo 64 >funcprof/max_memory_kb
	alike_calls
	echo local >funcprof/clock
	alike_calls
}

test_callers_share_a_functions_time() {
	only fpw_leaf
	profile sites 1000
	equal callers "$(table funcprof/paths caller | sort -u)" fpw_two_sites
	equal parents "$(table funcprof/paths parent | sort -u)" 0
	# shellcheck disable=SC2046
	set -- $(table funcprof/paths total_ns | sort -n)
	equal sites $# 2
	near "the first site" "$1" 30e6 15
	near "the second site" "$2" 300e6 15
	equal "folded stacks" "$(cat funcprof/folded)" ""
}

test_a_subtree_ends_with_its_roots() {
	only 'fpw_level*'
	echo fpw_level3 >funcprof/subtree
	start
	work tree 20000 5
	work tree 777 1
	stop
	equal "rows and hits" \
		"$(awk 'NR > 1 { print $1 "=" $4 }' funcprof/functions | sort | xargs)" \
		"fpw_level1=20000 fpw_level2=20000 fpw_level3=20000"
	was_timed fpw_level3 20000
	was_sampled fpw_level1 20000
}

test_the_stock_options_select_what_trace_stat_shows() {
	only fpw_level5 fpw_level4
	echo 0 >options/graph-time
	profile tree 50000 5
	near "Time without callees" "$(stat fpw_level5 time)" \
		$(($(field fpw_level5 self_ns) / 1000)) 5
}

test_status_gives_what_the_run_cost() {
	only 'fpw_level*'
	work tree 50000 20
	bare=$(work_result)
	profile tree 50000 20
	near overhead_ns "$(status overhead_ns)" $(($(work_result) - bare)) 10
}

test_a_new_start_forgets_the_last_run_and_its_open_calls() {
	only fpw_leaf fpw_block
	start
	work leaf 50000 1000
	work block 20
	stop
	start
	work sleep 1 100000 100000
	work release
	work leaf 100000 200
	stop
	was_sampled fpw_leaf 100000
	near self_ns "$(field fpw_leaf self_ns)" 20e6 5
	equal rows "$(table funcprof/functions function)" fpw_leaf
}

run_tests
