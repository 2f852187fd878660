#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=dash disable=SC2317
# The funcprof command, on a kernel with only the stock profiler.
# guests: stock:--smp=2

# shellcheck source=tools/testing/selftests/funcprof/lib.sh
. "$(dirname "$0")/lib.sh"
# shellcheck source=tools/testing/selftests/funcprof/tool-lib.inc
. "$HERE/tool-lib.inc"

need_stock() {
	[ ! -d "$TRACING/funcprof" ] || skip "needs a kernel without CONFIG_FUNCPROF"
}

test_record_and_report_say_what_is_missing() {
	need_stock
	stay_on_one_cpu
	# Sleep, unlike work, takes no less when the emulator speeds up.
	record 'sleep 10 1000 1000' -f fpw_sleep 2>log
	contains "the warning" "$(cat log)" 'all tasks are recorded'
	equal "the row" "$(reported function,hits)" fpw_sleep,10
	near "the total" "$(reported total)" "$(stat fpw_sleep time | tr -d .)" 0.01
	at_least "the total" "$(reported total)" 10000000
	contains "the report" "$(funcprof report)" 'stock profiler. Missing: self'
	contains "the build id" "$(zcat <funcprof.data)" '^build_id: [0-9a-f]{40}$'
	fails_with 'cannot do --paths' funcprof record --paths -- true
}

test_the_whole_kernel() {
	need_stock
	record 'parent 2 3'
	equal "hits" "$(reported hits -f fpw_child)" 6
}

test_chosen_cpus() {
	need_stock
	need_cpus 2
	funcprof record -f fpw_leaf -C 1 --count -- sh -c "
		taskset 1 sh -c 'echo leaf 3 1000 >$WORKLOAD'
		taskset 2 sh -c 'echo leaf 8 1000 >$WORKLOAD'"
	equal "hits" "$(reported cpu,hits --per-cpu)" 1,8
}

test_diff() {
	need_stock
	record 'leaf 10 1000' -f fpw_leaf -o before
	record 'leaf 25 1000' -f fpw_leaf -o after
	contains "the change" "$(funcprof diff before after --metric hits --format csv)" \
		'^fpw_leaf,,,hits,more,10,25,15,150.00,'
}

test_top() {
	need_stock
	funcprof top -f fpw_leaf -I 1h --format csv --columns function,hits -- \
		sh -c "echo leaf 11 1000 >$WORKLOAD" >rows
	equal "the row" "$(sed 1d rows)" fpw_leaf,11,1
}

test_signals_save_and_put_back() {
	need_stock
	echo 0 >"$TRACING/options/sleep-time"
	check_signals
}

run_tests
