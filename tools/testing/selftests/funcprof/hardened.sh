#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# The profiler among what distributions ship: mitigations, livepatches and fprobes.
# guests: hardened:--cpu=Skylake-Client,--append=spectre_v2=retpoline,--append=retbleed=stuff
# shellcheck shell=dash

# shellcheck source=tools/testing/selftests/funcprof/lib.sh
. "$(dirname "$0")/lib.sh"

PATCH=/sys/kernel/livepatch/livepatch_funcprof

test_the_fused_path_runs_under_return_stuffing() {
	grep -qw retbleed=stuff /proc/cmdline || skip "needs retbleed=stuff"
	contains retbleed "$(cat /sys/devices/system/cpu/vulnerabilities/retbleed)" Stuffing
	contains spectre_v2 "$(cat /sys/devices/system/cpu/vulnerabilities/spectre_v2)" Retpolines
	only fpw_recurse
	start
	contains "the site" "$(cat enabled_functions)" 'tramp: funcprof_caller'
	work recurse 100 1000
	stop
	equal "the hook" "$(status hook)" fused
	equal "timed calls" "$(table funcprof/histograms count | sum)" 100
}

# Livepatch tries again each second, and after fifteen wakes the tasks that hold it up.
transition_ends() {
	for _ in $(seq 100); do
		[ "$(cat $PATCH/transition 2>/dev/null)" = 1 ] || return 0
		sleep 0.1
	done
	fail "the livepatch is still in transition"
}

revert() {
	echo 0 >$PATCH/enabled
	transition_ends
	until rmmod livepatch_funcprof 2>/dev/null; do
		sleep 0.1
	done
}

arguments_give() {
	work arguments 1
	equal "the result" "$(work_result)" "$1"
}

# A sleeping kernel thread is patched only if the unwinder finds its stack reliable.
apply_and_revert() {
	start
	work block 3
	load_module livepatch_funcprof
	transition_ends
	arguments_give 42
	revert
	arguments_give 7654321
	equal "calls that slept through it" "$(field fpw_block open)" 3
	work release
	stop
	equal "timed calls" "$(table funcprof/histograms count function=fpw_arguments | sum)" 2
	no_losses
}

test_a_livepatch_applies_and_reverts_over_profiled_stacks() {
	need_config LIVEPATCH
	only 'fpw_*' blocker kthread '*schedule*' 'wait_for_*'
	apply_and_revert
	echo 0 >funcprof/fused
	apply_and_revert
}

test_a_livepatch_waits_for_a_caller_that_the_hook_hides() {
	need_config LIVEPATCH
	only fpw_block
	start
	work block 1
	load_module livepatch_funcprof blockers=1
	sleep 2
	equal "the transition" "$(cat $PATCH/transition)" 1
	equal "the blocked task's state" "$(cat "/proc/$(pidof fpw_blocker)/patch_state")" 0
	contains "its stack" "$(cat "/proc/$(pidof fpw_blocker)/stack")" ' blocker\+'
	work release
	transition_ends
	revert
}

test_fprobes_work_on_a_profiled_function() {
	need_config FPROBE_EVENTS
	only fpw_arguments run_arguments
	# shellcheck disable=SC2016
	printf '%s\n' 'f:fpw/in fpw_arguments third=$arg3:u64' \
		'f:fpw/out fpw_arguments%return value=$retval:u64' >dynamic_events
	trap 'echo 0 >events/fpw/enable; : >dynamic_events' EXIT
	: >trace
	echo 1 >events/fpw/enable
	profile arguments 1
	contains "the entry" "$(cat trace)" 'third=3$'
	contains "the return" "$(cat trace)" 'value=7654321$'
	equal "timed calls" "$(table funcprof/histograms count function=fpw_arguments)" 1
}

run_tests
