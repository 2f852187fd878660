#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=dash disable=SC2317
# The funcprof command leaves tracefs as it found it, however a run ends.
# guests: default:--smp=2

# shellcheck source=tools/testing/selftests/funcprof/lib.sh
. "$(dirname "$0")/lib.sh"
# shellcheck source=tools/testing/selftests/funcprof/tool-lib.inc
. "$HERE/tool-lib.inc"
# shellcheck source=tools/testing/selftests/funcprof/events.inc
. "$HERE/events.inc"

begin() {
	load_module funcprof_events
	before=$(event_settings)
	trap clean_up EXIT
}

clean_up() {
	jobs -p >running
	xargs -r kill -KILL <running 2>/dev/null || true
	wait
	funcprof reset
}

is_put_back() {
	[ "$(event_settings)" = "$before" ]
}

is_profiling() {
	grep -qx 1 "$TRACING/function_profile_enabled"
}

# ends_with STATUS PID
ends_with() {
	local status=0

	eventually sh -c "! grep -qs '^State:.[^Z]' /proc/$2/status"
	wait "$2" || status=$?
	equal "the status" $status "$1"
}

# The options of record for every collector that this kernel has.
collector_options() {
	collectors | sed 's|.*/|--|; s|--by_arg|--by-arg=fpw_leaf:1|'
}

# Makes "pipe", which descriptor 3 holds open and nobody reads.
open_pipe() {
	mkfifo pipe
	exec 3<>pipe
}

test_a_signal_ends_slow_while_its_reader_stalls() {
	begin
	open_pipe
	funcprof slow -f fpw_leaf -t 1ns --no-compensate >pipe 2>log 3>&- &
	eventually grep -q Ctrl-C log
	work leaf 3000 10
	kill -TERM $!
	ends_with 2 $!
	equal "the settings" "$(event_settings)" "$before"
	contains "the message" "$(cat log)" 'nobody reads'
}

test_a_stalled_reader_gets_every_event_later() {
	begin
	open_pipe
	funcprof trace -e funcprof_test:fpw_tick -F event,trace --format csv -- \
		sh -c "echo burst 3000 >$EVENTS; touch ran" >pipe 3>&- &
	eventually test -e ran
	eventually is_put_back
	exec 4<pipe 3>&-
	equal "events" "$(grep -c fpw_tick <&4)" 3000
	ends_with 0 $!
}

test_the_time_runs_out_although_the_reader_never_read() {
	begin
	open_pipe
	cat /dev/zero >pipe &
	# The command ignores SIGTERM, so it gets to run however late, and ends when it is told.
	(
		trap '' TERM
		exec funcprof slow -f fpw_leaf -t 1ns -d 300ms -- sh -c "touch ran
			while [ -e ran ]; do echo leaf 9 10 >$WORKLOAD; sleep 0.05; done
			touch ended"
	) >pipe 2>&1 &
	eventually test -e ran
	eventually is_put_back
	rm ran
	eventually test -e ended
}

test_a_crash_puts_back_filters_collectors_and_the_instance() {
	only vfs_read 'later_*:mod:absent'
	begin
	# shellcheck disable=SC2046
	in_background -f fpw_leaf --no-compensate --slow 1ms $(collector_options)
	kill -SEGV $!
	ends_with 139 $!
	equal "the settings" "$(event_settings)" "$before"
}

test_reset_cleans_up_after_a_killed_run() {
	only vfs_read fpw_twin 'later_*:mod:absent'
	begin
	# shellcheck disable=SC2046
	in_background -f fpw_leaf --no-compensate --max-memory 16 --slow 1ms $(collector_options)
	fails_with 'still running' funcprof reset
	is_profiling
	kill -KILL $!
	ends_with 137 $!
	fails_with 'funcprof reset' funcprof record -- true

	stop
	record 'leaf 3 1000' -f fpw_leaf -o next 2>log
	contains "the next run's message" "$(cat log)" 'funcprof reset'
	contains "its status" "$(zcat <next)" '^compensate: 1$'

	contains "what reset did" "$(funcprof reset)" '^removed instances/funcprof-'
	equal "the settings" "$(event_settings)" "$before"
	equal "a second reset" "$(funcprof reset)" 'nothing to put back'
}

test_reset_straight_after_the_kill_takes_a_freeze_away() {
	begin
	funcprof slow -f fpw_leaf -t 1s --freeze >out 2>log &
	eventually grep -q Ctrl-C log
	kill -KILL $!
	funcprof reset
	equal "the settings" "$(event_settings)" "$before"
}

test_defaults_need_no_journal() {
	funcprof reset --defaults
	begin
	export FUNCPROF_RUN_DIR=/proc/nowhere
	# shellcheck disable=SC2046
	in_background -f fpw_leaf --paths --no-compensate --slow 1ms $(collector_options)
	equal "notes of settings" "$(grep -c -e --inherit log)" 0
	kill -KILL $!
	ends_with 137 $!
	funcprof reset --defaults
	equal "the settings" "$(event_settings)" "$before"
}

test_collectors_take_no_setting_from_tracefs() {
	local show="cat $TRACING/funcprof/irqs/threshold $TRACING/funcprof/irqs/max_memory_kb >seen"

	need_config FUNCPROF_IRQS
	trap 'funcprof reset --defaults' EXIT
	echo 1s >"$TRACING/funcprof/irqs/threshold"
	echo 128 >"$TRACING/funcprof/irqs/max_memory_kb"
	funcprof irqs -- sh -c "$show"
	equal "the settings of irqs" "$(xargs <seen)" '0ns 32768'
	funcprof record -f fpw_leaf --irqs --inherit -- sh -c "$show"
	equal "those with --inherit" "$(xargs <seen)" '1000000000ns 128'
}

test_max_memory_raises_a_collectors_limit_but_never_lowers_it() {
	local show="cat $TRACING/funcprof/irqs/max_memory_kb >seen"

	need_config FUNCPROF_IRQS
	funcprof record -f fpw_leaf --irqs --max-memory 40000 -- sh -c "$show"
	equal "the higher limit" "$(cat seen)" 40000
	funcprof record -f fpw_leaf --irqs --max-memory 64 -- sh -c "$show"
	equal "beside a lower one" "$(cat seen)" 32768
}

# With function-fork, a list whose tasks have all ended reads as empty but lets none through.
test_a_list_of_tasks_that_have_ended_is_not_inherited() {
	echo 1 >"$TRACING/options/function-fork"
	sh -c "echo \$\$ >$TRACING/set_ftrace_pid"
	eventually sh -c "! grep -q . $TRACING/set_ftrace_pid"
	record 'leaf 4 1000' -a -f fpw_leaf
	equal "hits" "$(reported hits)" 4
}

test_ftrace_enabled_is_named() {
	local sysctl=/proc/sys/kernel/ftrace_enabled

	need_ftrace_switch
	trap 'echo 1 >/proc/sys/kernel/ftrace_enabled' EXIT
	funcprof record -f fpw_leaf -- sh -c "echo 0 >$sysctl" 2>log
	contains "the warning" "$(cat log)" 'warning.*kernel.ftrace_enabled'
	contains "the report" "$(funcprof report)" kernel.ftrace_enabled
	fails_with 'kernel.ftrace_enabled is 0' funcprof record -- true
	fails_with 'kernel.ftrace_enabled is 0' funcprof slow -- true
}

run_tests
