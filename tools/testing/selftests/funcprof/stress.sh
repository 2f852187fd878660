#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# Everything at once, under load. It is the kernel's checkers that find what is wrong.
# A test runs for STRESS_SECONDS, and on until there were STRESS_CYCLES starts and stops.
# STRESS_SEED seeds the choices.
# An emulator switches CPUs at interrupts, so skew_tick interleaves them more finely.
# guests: debug:--smp=4,--append=skew_tick=1,--add=/usr/bin/stress-ng
# shellcheck shell=dash

# shellcheck source=tools/testing/selftests/funcprof/lib.sh
. "$(dirname "$0")/lib.sh"
# shellcheck source=tools/testing/selftests/funcprof/totals.inc
. "$HERE/totals.inc"
# shellcheck source=tools/testing/selftests/funcprof/stress.inc
. "$HERE/stress.inc"

SEED=${STRESS_SEED:-1}
SHORT_CYCLES=100

rounds() {
	[ -f "$TMP/rounds.$1" ] && wc -l <"$TMP/rounds.$1" || echo 0
}

elapsed() {
	echo $(($(date +%s) - BEGAN))
}

# Show how many rounds each actor has done.
report() {
	(cd "$TMP" && wc -l rounds.*) | awk -v s="$(elapsed)" '
		sub(/^rounds./, "", $2) { line = line " " $2 "=" $1 }
		END { print "# in", s, "s:" line }' >&3
}

# Each acts until the end, and at least once. Its refusals are expected, and not shown.
start_actors() {
	local actor

	for actor; do
		pick next
		(
			set +e
			until [ -e "$TMP/end" ] && [ -f "$TMP/rounds.$actor" ]; do
				"act_$actor" && echo >>"$TMP/rounds.$actor"
			done
		) 2>/dev/null &
		ACTORS="${ACTORS:-} $!"
	done
}

# stress CYCLES ACTOR...
stress() {
	local cycles=$1

	shift
	need_cpus 4
	need_config FAULT_INJECTION_DEBUG_FS
	stress-ng --version >/dev/null 2>&1 || skip "needs stress-ng"
	READABLE=$(our_files)
	BEGAN=$(date +%s)

	mkdir -p /sys/fs/cgroup/stress
	start_actors load
	LOAD=$!
	start_actors "$@"
	while
		sleep 60
		report
		[ "$(elapsed)" -lt "${STRESS_SECONDS:-120}" ] || [ "$(rounds cycles)" -lt "$cycles" ]
	do :; done
	: >"$TMP/end"
	# shellcheck disable=SC2086
	wait $ACTORS
	fail_allocations 0 chosen
	report
}

test_everything_at_once() {
	mkdir instances/stress
	trap 'rmdir instances/stress; echo 0 >/sys/kernel/rcu_expedited' EXIT
	echo "$FEW" >instances/stress/set_ftrace_filter
	stress "${STRESS_CYCLES:-1}" profiler options filters reader reader reader hotplug modules \
		tracers interrupts collectors failures

	# And it still works.
	reset_tracing
	only fpw_counted
	profile storm 200 20000
	equal hits "$(field fpw_counted hits)" "$(work_result)"
}

act_totals() {
	(no_total_fell "$TMP/totals") >>"$TMP/fell"
	sleep 2
}

other_cpus_online() {
	local online

	for online in /sys/devices/system/cpu/cpu[1-9]*/online; do
		echo "$1" >"$online"
	done
}

# switch_all 1|0: the profiler and the collectors. That patches text, so one CPU does it alone.
switch_all() {
	local file

	other_cpus_online 0
	for file in funcprof/*/enable function_profile_enabled; do
		echo "$1" >"$file"
	done
	other_cpus_online 1
}

# For truly parallel CPUs, on which an emulator cannot patch text that is in use. Races
# need many reads, and with every function's paths one read takes a checked kernel minutes.
test_all_that_patches_no_text() {
	[ -n "${STRESS_PARALLEL:-}" ] || skip "is for \"make stress\""
	echo paths >funcprof/mode
	only "$FEW" 'vfs_*' '*schedule*'
	trap 'switch_all 0' EXIT
	switch_all 1
	stress 0 options reader reader reader totals interrupts failures
	equal "totals that fell" "$(cat "$TMP/fell")" ""
	calls=$(sum <"$TMP/calls")
	between hits "$(field fpw_counted hits)" $((calls - $(status lost_memory))) "$calls"
}

run_tests 3>&1
