#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# Suspend and hibernation while profiling, and what else bears on the clock and the times.
# guests: default:--smp=2,--memory=256,--append=suspend.pm_test_delay=1,--append=funcprof_suspends
# shellcheck shell=dash

# shellcheck source=tools/testing/selftests/funcprof/lib.sh
. "$(dirname "$0")/lib.sh"

reset_more() {
	set_collectors 0
	load_module funcprof_machine
	echo 1 >/proc/sys/kernel/ftrace_enabled
}

# across COMMAND...: tasks sleep in profiled calls all through it, and there are calls on each side.
across() {
	local began

	began=$(date +%s)
	start
	set_collectors 1
	work block 3
	work empty 10
	"$@"
	on_each_cpu sh -c 'echo empty 100 >/sys/kernel/debug/funcprof_workload'
	work release
	stop
	set_collectors 0

	equal hits "$(field fpw_empty hits)" $((10 + 100 * $(nproc)))
	equal "the sleepers' hits, open and untimed calls" \
		"$(field fpw_block hits) $(field fpw_block open) $(field fpw_block untimed)" "3 0 0"
	# The time of day is set from a clock that ticks in seconds, at each end of a sleep.
	between "their longest" "$(field fpw_block max_ns)" \
		1 $((($(date +%s) - began + 3) * 1000000000))
	for cpu in $(seq 0 $(($(nproc) - 1))); do
		at_least "interrupts on CPU $cpu" \
			"$(table funcprof/irqs/per_cpu hits "cpu=$cpu" | sum)" 1
	done
}

suspend() {
	echo core >/sys/power/pm_test
	echo deep >/sys/power/mem_sleep
	echo mem >/sys/power/state
	echo none >/sys/power/pm_test
}

test_profiling_goes_on_after_a_suspend() {
	need_config SUSPEND
	need_config PM_DEBUG
	only fpw_empty fpw_block '*suspend*' '*resume*' schedule
	for mode in time paths; do
		echo $mode >funcprof/mode
		across suspend
		equal "suspends" "$(field syscore_suspend hits)" 1
	done
}

# Write an image to a RAM disk, and go back to it at once.
hibernate() {
	mkswap /dev/ram0 >/dev/null
	swapon /dev/ram0
	echo 1 >/sys/power/pm_debug_messages
	echo test_resume >/sys/power/disk
	echo /dev/ram0 >/sys/power/resume
	echo disk >/sys/power/state
	swapoff /dev/ram0
}

# A record that is made while the image is copied can be half in it.
test_nothing_is_recorded_while_the_image_is_copied() {
	need_config HIBERNATION
	only fpw_empty fpw_block swsusp_save hibernation_snapshot
	across hibernate
	# The log has gone back to the moment of the copy, as all memory has.
	equal "copies begun, and finished" \
		"$(dmesg | grep -c 'Need to copy') $(dmesg | grep -c 'Image created')" "1 0"
	equal "calls before the copy" "$(field hibernation_snapshot hits)" 1
	equal "calls in it" "$(field swsusp_save hits)" ""
	equal "lost_cpu_offline" "$(status lost_cpu_offline)" 1
}

test_time_that_is_not_ours_is_shown() {
	only fpw_empty
	machine account 7000000000 9000000000
	start
	machine account 3000000000 5000000000
	stop
	machine account 7000000000 9000000000
	# A real hypervisor may take some more.
	between steal_ns "$(status steal_ns)" \
		3000000000 $((3000000000 + $(status duration_ns) * $(nproc)))
	equal guest_ns "$(status guest_ns)" 5000000000
}

test_a_time_without_ftrace_is_shown() {
	need_ftrace_switch
	only fpw_empty
	start
	equal "at first" "$(status ftrace_disabled)" 0
	echo 0 >/proc/sys/kernel/ftrace_enabled
	echo 1 >/proc/sys/kernel/ftrace_enabled
	stop
	equal "after it was off for a moment" "$(status ftrace_disabled)" 1
	profile empty 1
	equal "in the next run" "$(status ftrace_disabled)" 0
	echo 0 >/proc/sys/kernel/ftrace_enabled
	profile empty 1
	equal "in a run that began without it" "$(status ftrace_disabled)" 1
}

# This one comes last, since the TSC stays unstable.
test_an_unstable_clock_is_shown() {
	need_config X86_TSC
	only fpw_empty
	start
	set_collectors 1
	equal "at first" "$(status clock) $(status clock_unstable)" "tsc 0"
	machine unstable
	stop
	set_collectors 0
	for folder in funcprof $(collectors); do
		equal "clock_unstable in $folder" "$(status clock_unstable "$folder")" 1
	done
	profile empty 1
	equal "the next run" "$(status clock) $(status clock_unstable)" "local 0"
}

run_tests
