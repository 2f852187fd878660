#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# One CPU comes online while another patches the kernel's text.
# guests: default:--smp=3
# shellcheck shell=dash

# shellcheck source=tools/testing/selftests/funcprof/lib.sh
. "$(dirname "$0")/lib.sh"

ONLINE=/sys/devices/system/cpu/cpu2/online

# numbers REGEX: those functions, as set_ftrace_filter takes them without searching for a name.
numbers() {
	grep -nE "$1" available_filter_functions | cut -d: -f1 | xargs
}

# x86 patches a function by way of a breakpoint. A starting CPU that meets one before it has
# loaded its descriptor tables resets the machine.
test_a_starting_cpu_survives_its_functions_being_hooked() {
	local ours early

	need_cpus 3
	need_config HOTPLUG_CPU
	ours=$(numbers '^fpw_empty( |$)')
	early=$(numbers '_(idt|gdt|tr_desc)|^cpu_startup_entry$')
	trap ': >"$TMP/end"; wait; echo 1 >$ONLINE' EXIT
	only fpw_empty
	start
	(
		pin 1
		until [ -e "$TMP/end" ]; do
			echo "$ours $early" >set_ftrace_filter
			echo "$ours" >set_ftrace_filter
		done
	) &
	pin 0
	for _ in $(seq 30); do
		echo 0 >$ONLINE
		echo 1 >$ONLINE
	done
	: >"$TMP/end"
	wait $!
	pin 2
	work empty 7
	contains "that CPU's file" "$(cat trace_stat/function2)" 'fpw_empty +7 '
}

run_tests
