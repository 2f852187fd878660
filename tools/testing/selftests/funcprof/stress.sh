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

# Each acts until the end, and at least once. One that fails ends the run.
start_actors() {
	for ACTOR; do
		pick next
		(
			trap '[ $? = 0 ] || { echo "$ACTOR" >>"$TMP/failed"; : >"$TMP/end"; }' EXIT
			until [ -e "$TMP/end" ] && [ -f "$TMP/rounds.${ACTOR%[0-9]}" ]; do
				"act_${ACTOR%[0-9]}"
				echo >>"$TMP/rounds.${ACTOR%[0-9]}"
			done
		) &
		ACTORS="${ACTORS:-} $!"
	done
}

end_actors() {
	: >"$TMP/end"
	# shellcheck disable=SC2086
	wait $ACTORS || true
	[ ! -f "$TMP/failed" ] || fail "these actors failed: $(xargs <"$TMP/failed")"
}

# The kinds of fault that have not been injected yet.
missing_faults() {
	local injector whose

	for injector in $INJECTORS; do
		for whose in chosen atomic; do
			[ -f "$TMP/faults.$injector.$whose" ] || echo "$injector.$whose"
		done
	done
}

# goes_on CYCLES: a run that has had too few faults gets up to five minutes more.
goes_on() {
	local over=$(($(elapsed) - ${STRESS_SECONDS:-120}))

	[ ! -e "$TMP/end" ] || return 1
	[ $over -lt 0 ] || [ "$(rounds cycles)" -lt "$1" ] ||
		{ [ $over -lt 300 ] && [ -n "$(missing_faults)" ]; }
}

# fair_servers off|on, for the CPUs that come and go. A fair server keeps some of a CPU's time
# for ordinary tasks. Under load, going offline can take a CPU a second. Linux 6.12 then stops its
# server twice, or takes it for a task, and warns, whether or not funcprof runs.
fair_servers() {
	local server cpu runtime

	for server in "$DEBUGFS"/sched/fair_server/cpu[1-9]*; do
		[ -d "$server" ] || continue
		cpu=${server##*/cpu} runtime=0
		if [ "$1" = off ]; then
			cat "$server/runtime" >"$TMP/runtime.$cpu"
		else
			runtime=$(cat "$TMP/runtime.$cpu")
		fi
		# Linux stops a server for this change only if its CPU has a task to run.
		taskset -c "$cpu" sh -c "echo $runtime >$server/runtime"
	done
}

# stress CYCLES ACTOR...: a digit after an actor's name tells several of one kind apart.
stress() {
	local cycles=$1 file

	shift
	need_cpus 4
	need_config FAULT_INJECTION_DEBUG_FS
	stress-ng --version >/dev/null 2>&1 || skip "needs stress-ng"
	load_module funcprof_machine
	READABLE=$(our_files)
	BEGAN=$(date +%s)

	mkdir -p /sys/fs/cgroup/stress
	start_actors load
	LOAD=$!
	start_actors "$@"
	while goes_on "$cycles"; do
		sleep 30
		report
	done
	end_actors
	report
	equal "faults that never fired" "$(missing_faults)" ""
	for file in "$TMP"/faults.*; do
		echo "# ${file##*/}: $(sum <"$file")" >&3
	done
	equal "tasks killed" "$(sed -n 's/^oom_kill //p' /proc/vmstat)" 0
}

act_broken() {
	insist insmod "$TMP/no-such-module.ko"
}

test_an_actor_that_fails_is_noticed() {
	if (start_actors broken && end_actors) 2>"$TMP/said"; then
		fail "the run passed"
	fi
	contains "the reason" "$(cat "$TMP/said")" "these actors failed: broken"
	equal "its rounds" "$(rounds broken)" 0
}

test_everything_at_once() {
	! has_config KCSAN || prepare_for_kcsan
	mkdir instances/stress
	fair_servers off
	trap 'rmdir instances/stress; echo 0 >/sys/kernel/rcu_expedited; fair_servers on' EXIT
	echo "$FEW" >instances/stress/set_ftrace_filter
	echo "$UNWINDER $TICK" >set_ftrace_notrace
	stress "${STRESS_CYCLES:-1}" profiler options filters reader1 reader2 reader3 hotplug \
		modules tracers interrupts collectors failures memory realtime

	# And it still works.
	reset_tracing
	only fpw_counted
	profile storm 200 20000
	equal hits "$(field fpw_counted hits)" "$(work_result)"
}

act_totals() {
	insist totals_to "$TMP/totals.new"
	none_fell "$TMP/totals" >&2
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
	fair_servers off
	trap 'switch_all 0; fair_servers on' EXIT
	switch_all 1
	stress 0 options reader1 reader2 reader3 totals interrupts failures
	calls=$(sum <"$TMP/calls")
	between hits "$(field fpw_counted hits)" $((calls - $(status lost_memory))) "$calls"
}

run_tests 3>&1
