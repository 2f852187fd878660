#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=dash disable=SC2317
# guests: default:--icount
# --sample and --overhead.

# shellcheck source=tools/testing/selftests/funcprof/lib.sh
. "$(dirname "$0")/lib.sh"
# shellcheck source=tools/testing/selftests/funcprof/tool-lib.inc
. "$HERE/tool-lib.inc"

test_record_saves_estimates_and_puts_the_settings_back() {
	need_exact
	before=$(settings)
	record 'sites 1000' --sample -f 'fpw_*'
	equal "the settings" "$(settings)" "$before"
	equal hits "$(reported function,hits -f fpw_leaf)" fpw_leaf,40000
	near total_ns "$(reported total -f fpw_leaf)" 330e6 15
	between total_error_ns "$(reported total_error -f fpw_leaf)" 1e6 50e6
	contains "the summary" "$(funcprof report)" 'times are estimates'
	funcprof graph --callers --format csv fpw_leaf >callers
	equal "the caller's calls" "$(csv callers hits function=fpw_two_sites)" 40000
}

test_top_shows_estimates() {
	funcprof top --sample -b -I 1000s -f fpw_leaf --format csv -- \
		sh -c "echo leaf 100000 100 >$WORKLOAD" >out 2>log
	equal hits "$(csv out hits)" 100000
	at_least total_error_ns "$(csv out total_error_ns)" 1
	contains "the note" "$(cat log)" 'times are estimates'
}

test_slow_shows_long_calls_and_says_what_it_can_miss() {
	need_exact
	funcprof slow --sample -f fpw_leaf,fpw_empty -t 500us --format csv -- \
		sh -c "echo leaf 100 1000000 >$WORKLOAD; echo empty 50000 >$WORKLOAD" >out 2>log
	equal "slow calls" "$(csv out function function=fpw_leaf | wc -l)" 100
	contains "the note" "$(cat log)" '4[0-9]{4} of 50100 calls were not timed'
}

test_a_heavy_run_suggests_sampling() {
	need_exact
	record 'empty 3000000' -f fpw_empty 2>log
	contains "the advice" "$(cat log)" 'slowed the machine about .* --sample'
	record 'leaf 1000 100000' -f fpw_leaf 2>log
	equal "advice after a light run" "$(grep -c -e --sample log)" 0
}

# For "sh -c": until_unhooked WORK FUNCTION repeats WORK for as long as FUNCTION is hooked.
# shellcheck disable=SC2016
UNTIL_UNHOOKED='
	until_unhooked() {
		for _ in $(seq 100); do
			echo "$1" >$WORKLOAD
			grep -q "^$2" /sys/kernel/tracing/enabled_functions || return 0
		done
		return 1
	}'

test_a_budget_unhooks_the_hottest_functions_as_the_load_changes() {
	need_exact
	before=$(settings)
	funcprof record --overhead 5% -f fpw_empty,fpw_child,fpw_leaf -- sh -ec "$UNTIL_UNHOOKED
		echo leaf 7 1000 >$WORKLOAD
		until_unhooked 'empty 2000000' fpw_empty
		grep -q ^fpw_child $TRACING/enabled_functions
		until_unhooked 'parent 5000 100' fpw_child
		echo leaf 7 1000 >$WORKLOAD" 2>log
	equal "the settings" "$(settings)" "$before"
	contains "what it gave up" "$(cat log)" 'unhooked 2 functions: fpw_empty, fpw_child$'
	equal "partial rows" "$(reported function,partial --sort function)" \
		"fpw_child,1 fpw_empty,1 fpw_leaf,0"
	equal "hits of the function that stayed" "$(reported hits -f fpw_leaf)" 14
	contains "the table" "$(funcprof report)" 'fpw_child.* \+$'
}

# Every call of a root is timed, and no root may be unhooked.
test_a_budget_that_cannot_be_met_says_so_and_keeps_cold_functions() {
	need_exact
	funcprof record --overhead 5% -g fpw_empty,fpw_parent -f fpw_empty,fpw_parent,fpw_child \
		-- sh -ec "for _ in \$(seq 300); do
			echo empty 10000 >$WORKLOAD
			echo parent 1 1 >$WORKLOAD
			echo leaf 1 10000000 >$WORKLOAD
			! grep -q 'cost stays' $PWD/log || break
		done" 2>log
	equal warnings "$(grep -c 'the cost stays at [0-9.]*%' log)" 1
	equal "partial rows" "$(reported function,partial --sort function)" \
		"fpw_child,0 fpw_empty,0 fpw_parent,0"
}

test_a_run_within_its_budget_gives_nothing_up() {
	need_exact
	record 'leaf 4000 100000' --overhead 5% -f fpw_leaf 2>log
	equal "the row" "$(reported hits,untimed,partial)" 4000,0,0
	equal "notes of what it gave up" "$(grep -c 'given up' log)" 0
}

run_tests
