#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=dash disable=SC2317
# guests: default:--icount
# slow guests: debug:--smp=2
# The funcprof:slow_call event, through tracefs alone.

# shellcheck source=tools/testing/selftests/funcprof/lib.sh
. "$(dirname "$0")/lib.sh"
# shellcheck source=tools/testing/selftests/funcprof/events.inc
. "$HERE/events.inc"

EVENT=$TRACING/events/funcprof/slow_call

reset_more() {
	load_module funcprof_events
	echo 0 >funcprof/slow_threshold
	echo 0 >"$EVENT/enable"
	echo 0 >"$EVENT/filter"
	# Truncating removes only histograms.
	! grep -q '^traceoff' "$EVENT/trigger" || echo '!traceoff' >>"$EVENT/trigger"
	: >"$EVENT/trigger"
	set_default options/stacktrace 0
	echo 1 >tracing_on
	: >trace
}

# watch THRESHOLD GLOB...
watch() {
	echo "$1" >funcprof/slow_threshold
	shift
	only "$@"
	echo 1 >"$EVENT/enable"
	start
}

# slow FIELD [FUNCTION]: that field of each event, on one line.
slow() {
	grep "slow_call: func=${2:-}" trace | sed -n "s/.* $1=\([^ ]*\).*/\1/p" | xargs
}

check_two_of_three() {
	: >trace
	settle
	fire waits 1 5 20
	equal "functions" "$(slow func)" "fpw_wait fpw_wait"
	contains "callers" "$(slow caller)" '^run_waits\+0x\S+ run_waits\+0x\S+$'
	near "the first" "$(slow duration_ns | cut -d' ' -f1)" 5000000 1
	near "the second" "$(slow duration_ns | cut -d' ' -f2)" 20000000 1
	near "its sleep" "$(slow sleep_ns | cut -d' ' -f2)" 20000000 1
}

test_only_calls_over_the_threshold_fire() {
	need_exact
	watch 3ms fpw_wait
	# Or a kernel thread can keep the task from its CPU after a sleep, and the call is longer.
	work fifo 1
	check_two_of_three
	echo 0 >funcprof/fused
	check_two_of_three
	equal "hits" "$(field fpw_wait hits)" 6
	equal "missed" "$(cat funcprof/slow_missed)" 0
}

# undisturbed [FUNCTION]: each event's duration, less what a tick on it took.
undisturbed() {
	echo "$(slow duration_ns "$@") $(slow irq_ns "$@") $(slow sleep_ns "$@")" |
		awk '{ n = NF / 3; for (i = 1; i <= n; i++) print $i - $(n + i) - $(2 * n + i) }'
}

watch_ten_calls() {
	: >trace
	watch 5.5us fpw_leaf
	work spread 10 1000
	stop
}

test_a_threshold_within_the_short_return_is_kept() {
	need_exact
	between_ticks fpw_leaf watch_ten_calls
	at_least "the shortest" "$(slow duration_ns | xargs -n 1 | sort -n | head -n 1)" 5500
	equal "calls of 6 to 10 us" "$(undisturbed | awk '$1 > 5500' | wc -l)" 5
	near "the first" "$(undisturbed | awk '$1 > 5500' | head -n 1)" 6000 2
	equal "the longest" "$(slow duration_ns | xargs -n 1 | sort -n | tail -n 1)" \
		"$(field fpw_leaf max_ns)"
}

test_the_threshold_changes_while_running() {
	watch 1000s fpw_wait
	fire waits 1 1 1
	equal "events under 1000 s" "$(slow func)" ""
	echo 500 >funcprof/slow_threshold
	fire waits 1 1 1
	echo 0 >funcprof/slow_threshold
	fire waits 1 1 1
	echo 18446744073709551615ns >funcprof/slow_threshold
	fire waits 1 1 1
	equal "events" "$(slow func | wc -w)" 3
}

test_interrupt_time_is_split_off() {
	need_exact
	watch 3ms fpw_interrupted fpw_handler
	work interrupt 1000000 5000000 0
	near "the duration" "$(slow duration_ns fpw_interrupted)" 6000000 1
	near "the interrupt's part" "$(slow irq_ns fpw_interrupted)" 5000000 1
	between "the sleep, if it was preempted" "$(slow sleep_ns fpw_interrupted)" 0 60000
	near "the handler itself" "$(slow duration_ns fpw_handler)" 5000000 1
}

test_events_leave_the_callers_time_true() {
	need_exact
	surplus=$(module_surplus)
	work parent 1000 100
	bare=$(($(work_result) / 1000))
	# The unwinder calls the last of these for each event's stack.
	watch 1ns fpw_parent fpw_child __kernel_text_address
	echo 1 >options/stacktrace
	# Let no kernel thread cut in: the scheduler's work for that is a fifth of so short a call.
	work fifo 1
	work parent 1 100
	work fifo 0
	equal "events" "$(slow func | wc -w)" 101
	between "the parent" "$(undisturbed fpw_parent)" $((bare * 9 / 10)) \
		$((bare * 11 / 10 + 100 * surplus))
}

test_return_values_are_numbers_and_never_addresses() {
	need_config FUNCTION_GRAPH_RETVAL
	watch 500us 'fpw_returns_*'
	fire returns
	echo 0 >funcprof/fused
	fire returns
	equal "values" "$(sed -n 's/.* retval=//p' trace | xargs)" \
		"42 -22 -12 1 (address) 42 -22 -12 1 (address)"
}

test_a_tail_call_names_where_it_returns_to() {
	lacks mips "tail calls in modules"
	watch 500us fpw_tail_caller fpw_leaf
	work tail 1 20000000
	contains "callers" "$(slow caller)" '^run_tail\+0x\S+ run_tail\+0x\S+$'
}

test_filters_and_histogram_triggers_work() {
	need_config HIST_TRIGGERS
	need_config FUNCTION_GRAPH_RETVAL
	watch 500us 'fpw_returns_*'
	echo 'retval < 0' >"$EVENT/filter"
	echo 'hist:keys=func.sym' >"$EVENT/trigger"
	fire returns
	equal "failed calls" "$(slow retval)" "-22 -12"
	contains "the histogram" "$(cat "$EVENT/hist")" 'fpw_returns_int .*hitcount: +2$'
}

test_a_trigger_freezes_the_buffer_after_the_stack() {
	lacks mips "stacks of slow calls"
	watch 500us fpw_wait
	echo 1 >options/stacktrace
	echo traceoff >"$EVENT/trigger"
	fire waits 1 1 1
	equal "tracing_on" "$(cat tracing_on)" 0
	equal "events" "$(slow func)" fpw_wait
	caller=$(shown_caller run_waits)
	contains "the stack" "$(sed -n 's/^ => //p' trace | xargs)" \
		"$caller.* fpw_write.* vfs_write"
}

test_every_call_fires_once_in_every_context() {
	local calls

	need_config HIST_TRIGGERS
	echo 0 >funcprof/compensate
	echo 'hist:keys=func.sym' >"$EVENT/trigger"
	watch 1ns fpw_counted
	work storm 5 2000
	stop
	calls=$(work_result)
	equal "hits" "$(field fpw_counted hits)" "$calls"
	equal "events" "$(awk '/fpw_counted/ { print $NF }' "$EVENT/hist")" "$calls"
}

test_bad_thresholds_are_refused() {
	echo 1.5ms >funcprof/slow_threshold
	equal "1.5ms" "$(cat funcprof/slow_threshold)" 1500000ns
	refused funcprof/slow_threshold -1 'Invalid argument' 'not negative'
	refused funcprof/slow_threshold 5days 'Invalid argument' 'ns, us .*, ms or s'
	refused funcprof/slow_threshold 99999999999s 'Invalid argument' '64 bits'
	echo 10s >funcprof/slow_threshold
	equal "10s" "$(cat funcprof/slow_threshold)" 10000000000ns
}

test_one_nanosecond_takes_calls_that_are_compensated_to_nothing() {
	watch 1ns fpw_empty
	work empty 100
	stop
	equal "events" "$(slow duration_ns fpw_empty | wc -w)" 100
}

run_tests
