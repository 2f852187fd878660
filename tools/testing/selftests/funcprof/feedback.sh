#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# A reader that raises an interrupt for each event does not keep a CPU in interrupts.
# guests: default:--smp=2 latency:--smp=2
# slow guests: debug:--smp=2
# shellcheck shell=dash

# shellcheck source=tools/testing/selftests/funcprof/lib.sh
. "$(dirname "$0")/lib.sh"

reset_more() {
	set_collectors 0
	set_default funcprof/slow_threshold 0
	for file in funcprof/*/threshold; do
		set_default "$file" 0ns
	done
	load_module funcprof_echo
}

# echo_ends EVENT: see kernel/trace/funcprof/tests/modules/funcprof_echo.c, which gives up at 2,000.
# Any other interrupt in between lets eight more through.
echo_ends() {
	echo "echo $1" >/sys/kernel/debug/funcprof_echo
	between "interrupts in a row" "$(cat /sys/kernel/debug/funcprof_echo)" 1 500
}

need_irq_work_interrupt() {
	lacks mips "an interrupt for irq_work"
}

test_slow_calls_do_not_feed_themselves() {
	need_irq_work_interrupt
	only fpe_wake_reader
	echo 1us >funcprof/slow_threshold
	before=$(cat funcprof/slow_missed)
	start
	echo_ends 0
	at_least "missed events" $(($(cat funcprof/slow_missed) - before)) 1
}

# These calls come after the interrupt's exit hook. Other kernels make none there.
test_the_entry_codes_calls_do_not_feed_themselves() {
	if has_config PREEMPT_DYNAMIC; then
		only raw_irqentry_exit_cond_resched
	else
		need_config PROVE_RCU
		only rcu_irq_exit_check_preempt
	fi
	echo 0 >funcprof/compensate
	echo 1ns >funcprof/slow_threshold
	before=$(cat funcprof/slow_missed)
	start
	echo_ends 0
	at_least "missed events" $(($(cat funcprof/slow_missed) - before)) 1
}

# collector_echo_ends FOLDER EVENT
collector_echo_ends() {
	need_irq_work_interrupt
	echo 1ns >"funcprof/$1/threshold"
	echo 1 >"funcprof/$1/enable"
	echo_ends "$2"
	at_least lost_events "$(status lost_events "funcprof/$1")" 1
}

test_interrupt_delays_do_not_feed_themselves() {
	collector_echo_ends irqs 1
}

test_sections_do_not_feed_themselves() {
	need_config FUNCPROF_IRQSOFF
	collector_echo_ends irqsoff 2
}

run_tests
