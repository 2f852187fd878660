#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# What a killed run leaves, funcprof reset, and settings that a run was not given.

# shellcheck source=tests/lib.sh
. "$(dirname "$0")/lib.sh"
# shellcheck source=tests/fake-tracefs.sh
. "$SOURCE/tests/fake-tracefs.sh"

begin() {
	fake_tracefs
	trap kill_jobs EXIT
}

killed_run() {
	in_background "$@"
	kill -KILL $!
	ends_with 137 $!
}

add_irqs_collector() {
	mkdir tracefs/funcprof/irqs
	(
		cd tracefs/funcprof/irqs || exit
		echo 0 >enable
		echo 0ns >threshold
		echo 32768 >max_memory_kb
		printf 'irq name\n' | tee status handlers per_cpu >histograms
	)
	cp -r tracefs/funcprof/irqs before/funcprof
}

test_reset_puts_back_what_a_killed_run_left() {
	begin
	echo 4096 | tee before/funcprof/max_memory_kb >tracefs/funcprof/max_memory_kb
	killed_run --no-compensate --max-memory 16 -x copy
	assert_error "Run 'funcprof reset'" funcprof record -- true
	assert_status 0 funcprof reset
	assert_equal 'set function_profile_enabled to 0' "$(head -n 1 stdout)"
	assert_contains "$(cat stdout)" 'set funcprof/max_memory_kb to 4096'
	assert_contains "$(cat stdout)" 'put back set_ftrace_notrace'
	diff -r before tracefs
	assert_output funcprof reset <<<'nothing to put back'
	assert_equal '' "$(ls -A "$FUNCPROF_RUN_DIR")"
}

test_two_killed_runs_are_undone_the_last_first() {
	begin
	killed_run --max-memory 16
	echo 0 >tracefs/function_profile_enabled
	killed_run --max-memory 32
	assert_contains "$(cat log)" "'funcprof reset' does that"
	funcprof reset
	diff -r before tracefs
}

test_a_run_takes_the_defaults_unless_told_to_inherit() {
	local show='cd tracefs/funcprof; cat compensate max_memory_kb clock fused slow_threshold'

	begin
	for folder in before/funcprof tracefs/funcprof; do
		echo 0 | tee $folder/compensate >$folder/fused
		echo 16 >$folder/max_memory_kb
		echo local >$folder/clock
		echo 5000ns >$folder/slow_threshold
	done
	assert_status 0 funcprof record -a -- sh -c "$show"
	assert_equal '1 32768 auto 1 0' "$(xargs <stdout)"
	assert_contains "$(cat stderr)" "funcprof/clock was 'local'"
	assert_status 0 funcprof record -a --inherit --max-memory 64 -- sh -c "$show"
	assert_equal '0 64 local 0 5000ns' "$(xargs <stdout)"
	diff -r before tracefs
}

test_a_live_run_is_left_alone() {
	begin
	in_background --no-compensate
	cp -r tracefs during
	assert_error "funcprof $! is still running" funcprof reset
	assert_error "funcprof $! is still running" funcprof reset --defaults
	diff -r during tracefs
	kill $!
	ends_with 0 $!
	diff -r before tracefs
}

test_a_killed_runs_settings_stay_while_a_live_one_uses_them() {
	begin
	killed_run --no-compensate
	echo 0 >tracefs/function_profile_enabled
	in_background
	cp -r tracefs during
	assert_error 'still running uses function_profile_enabled' funcprof reset
	diff -r during tracefs
	kill $!
	ends_with 0 $!
	funcprof reset
	diff -r before tracefs
}

test_a_live_run_of_another_collector_goes_on() {
	local other

	begin
	add_irqs_collector
	"$FUNCPROF" irqs >/dev/null 2>other.log &
	other=$!
	eventually grep -q Ctrl-C other.log
	killed_run --paths
	assert_status 0 funcprof reset
	assert_contains "$(cat stderr)" "funcprof $other is still running, and is left alone"
	assert_equal '0 1' "$(cat tracefs/{function_profile_enabled,funcprof/irqs/enable} | xargs)"
	kill $other
	ends_with 0 $other
	diff -r before tracefs
}

test_a_damaged_journal_is_undone_as_far_as_it_is_whole() {
	local journal

	begin
	killed_run --no-compensate
	journal=$(echo "$FUNCPROF_RUN_DIR"/*)
	sed -i 's/set_ftrace_filter/set_ftrace_fi1ter/' "$journal"
	assert_error 'reset --defaults' funcprof reset
	assert_equal 1 "$(cat tracefs/funcprof/compensate)"
	is_profiling
	assert_status 0 funcprof reset
	assert_contains "$(cat stderr)" 'function_profile_enabled is on'
	assert_status 0 funcprof reset --defaults
	assert_equal '0 time' "$(cat tracefs/{function_profile_enabled,funcprof/mode} | xargs)"
}

test_a_journal_cut_anywhere_does_no_harm() {
	local journal size

	begin
	killed_run --no-compensate
	journal=$(echo "$FUNCPROF_RUN_DIR"/*)
	cp "$journal" whole
	for size in 1 2 27 37 38 39 45 60; do
		head -c $size whole >"$journal"
		funcprof reset >stdout 2>stderr || assert_contains "$(cat stderr)" 'is damaged'
		test ! -e "$journal"
	done
}

test_journals_of_another_boot_or_that_others_could_write_are_ignored() {
	local journal

	begin
	killed_run
	journal=$(echo "$FUNCPROF_RUN_DIR"/*)
	mv "$journal" "${journal%-*}-000000000000"
	assert_contains "$(funcprof reset)" 'nothing to put back'
	mv "${journal%-*}-000000000000" "$journal"
	chmod 777 "$FUNCPROF_RUN_DIR"
	assert_contains "$(funcprof reset)" 'nothing to put back'
	is_profiling
}

test_a_run_goes_on_without_a_place_for_its_journal() {
	begin
	FUNCPROF_RUN_DIR=$PWD/no/such assert_status 0 funcprof record -a -- true
	assert_contains "$(cat stderr)" "clean up with 'funcprof reset --defaults'"
	diff -r before tracefs
}

test_tasks_are_chosen_without_ftraces_lists_where_the_kernel_can() {
	# shellcheck disable=SC2016
	local show='cd tracefs; grep . set_ftrace_*pid funcprof/*pids options/function-fork |
		sed "s/:$$\$/:command/; s/:$PPID\$/:funcprof/"'

	begin
	echo | tee {before,tracefs}/funcprof/{pids,notrace_pids} >/dev/null
	echo 1 | tee before/set_ftrace_pid >tracefs/set_ftrace_pid
	assert_output funcprof record -- sh -c "$show" \
		<<<$'funcprof/pids:command\noptions/function-fork:0'
	assert_output funcprof record -a -- sh -c "$show" \
		<<<$'funcprof/notrace_pids:funcprof\noptions/function-fork:0'
	diff -r before tracefs
}

run_tests
