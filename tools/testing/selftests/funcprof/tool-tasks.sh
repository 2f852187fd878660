#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=dash disable=SC2317
# How the funcprof command chooses tasks: in PID namespaces, and without ftrace's locks.
# guests: default:--smp=2

# shellcheck source=tools/testing/selftests/funcprof/lib.sh
. "$(dirname "$0")/lib.sh"
# shellcheck source=tools/testing/selftests/funcprof/tool-lib.inc
. "$HERE/tool-lib.inc"
# shellcheck source=tools/testing/selftests/funcprof/events.inc
. "$HERE/events.inc"

LEAF="echo leaf 7 1000 >$WORKLOAD; (echo leaf 100 1000 >$WORKLOAD); :"

# in_namespace [OPTION] COMMAND...: runs it there, with the bystander outside.
in_namespace() {
	need_config PID_NS
	start_bystander
	unshare -p -f "$@"
}

test_a_command_in_a_pid_namespace() {
	in_namespace funcprof record -f fpw_leaf -- sh -c "$LEAF; echo >go; read x <done"
	equal "hits" "$(reported hits)" 107
}

# Only funcprof sets a timer meanwhile.
test_all_tasks_but_itself_in_a_pid_namespace() {
	in_namespace --mount-proc funcprof record -a -f 'fpw_leaf,*sys_timer_settime*' -- \
		sh -c "$LEAF; echo >go; read x <done"
	equal "hits" "$(reported function,hits)" fpw_leaf,112
}

# /proc is still that of the first namespace, where the same id is a task that never ends.
test_a_process_in_a_pid_namespace() {
	mkfifo begin
	: >log
	in_namespace sh -ec "
		(read x <begin; $LEAF) &
		funcprof record -f fpw_leaf -p \$! 2>log &
		until grep -q Ctrl-C log; do kill -0 \$!; sleep 0.1; done
		echo >go; read x <done
		echo >begin
		wait \$!" || fail "$(cat log)"
	equal "hits" "$(reported hits)" 107
}

test_no_list_of_ftraces_is_searched_at_a_switch() {
	local show="cd $TRACING; cat set_ftrace_pid set_ftrace_notrace_pid options/function-fork"
	local option

	for option in --all --count "-p $$"; do
		# shellcheck disable=SC2086
		equal "the lists with $option" \
			"$(funcprof record -f fpw_leaf $option -- sh -c "$show" | xargs)" \
			'no pid no pid 0'
	done
}

test_ftrace_saves_names_only_where_nothing_else_tells_them() {
	local show="grep record-cmd $TRACING/instances/funcprof-*/trace_options >>seen"

	funcprof slow -f fpw_leaf -- sh -c "$show"
	funcprof trace -e task:task_rename -- sh -c "$show"
	funcprof trace -e task:task_rename -C 0 -- sh -c "$show"
	equal "record-cmd" "$(xargs <seen)" 'norecord-cmd norecord-cmd record-cmd'
}

test_an_older_task_keeps_its_name_after_its_end() {
	load_module funcprof_events
	mkfifo go
	(printf elder >/proc/self/comm && echo >go && read -r _ <go && fire burst 1) &
	read -r _ <go
	# funcprof is stopped until the task is gone.
	funcprof trace -e funcprof_test:fpw_tick -F comm --format csv -- sh -c "
		kill -STOP \$PPID; echo >go
		while [ -e /proc/$! ]; do sleep 0.1; done; kill -CONT \$PPID" >out
	equal "the name" "$(xargs <out)" 'comm elder'
}

test_only_the_chosen_cpus_buffers_are_resized() {
	need_cpus 2
	funcprof trace -e task:task_rename -C 1 --buffer-size 100 -- \
		sh -c "cat $TRACING/instances/funcprof-*/per_cpu/cpu[01]/buffer_size_kb >seen"
	at_least "that of CPU 0" "$(head -n 1 seen)" 1000
	between "that of CPU 1" "$(tail -n 1 seen)" 100 170
}

run_tests
