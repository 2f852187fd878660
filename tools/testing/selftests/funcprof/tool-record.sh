#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=dash disable=SC2317
# The funcprof command, on a kernel with CONFIG_FUNCPROF.
# guests: default:--smp=2

# shellcheck source=tools/testing/selftests/funcprof/lib.sh
. "$(dirname "$0")/lib.sh"
# shellcheck source=tools/testing/selftests/funcprof/tool-lib.inc
. "$HERE/tool-lib.inc"

BOTH="echo leaf 7 1000 >$WORKLOAD; (echo leaf 100 1000 >$WORKLOAD); echo >go; read x <done"

test_the_report_is_the_kernels_table() {
	need_modules
	record 'mixed 20000' --paths
	# Where every call is still open, the kernel has zeros and the report has nothing.
	equal "the table" "$(funcprof report --format csv | sort)" \
		"$(awk -v OFS=, '{ for (i = 7; $4 == $5 && i <= NF; i++) $i = "" } $1 = $1' \
			"$TRACING/funcprof/functions" | sort)"
	equal "hits" "$(reported hits -f fpw_mixed)" 1
	# A stall of the host between setting a timer and switching out comes off the sleep.
	at_least "the total" "$(reported total -f fpw_mixed)" 240000000
	between "sleep" "$(reported sleep -f fpw_mixed)" 120000000 "$(reported total -f fpw_mixed)"
	contains "the build ids" "$(zcat <funcprof.data)" '^funcprof_workload: [0-9a-f]{40}$'
}

test_a_command_and_its_children_or_all_tasks() {
	local status=0

	start_bystander
	funcprof record -f fpw_leaf -- sh -c "$BOTH; exit 9" || status=$?
	equal "the status" "$status" 9
	equal "the command's hits" "$(reported hits)" 107
	funcprof record -a -f fpw_leaf -- sh -c "$BOTH"
	equal "all hits" "$(reported hits)" 112
}

test_a_process_until_it_ends() {
	mkfifo go
	(read -r _ <go && work leaf 5 1000 && (work leaf 20 1000) && :) &
	in_background -f fpw_leaf -p $!
	work leaf 100 1000
	echo >go
	wait $!
	equal "hits" "$(reported hits)" 25
	fails_with 'no process 4000000' funcprof record -p 4000000
}

test_all_threads_present_and_future() {
	local process

	mkfifo go ready
	"$HERE/tool_threads" <go >ready &
	process=$!
	exec 3>go
	read -r _ <ready
	in_background -f fpw_leaf -p "$process" 3>&-
	work leaf 1000 1000
	echo >&3
	wait $!
	equal "hits" "$(reported hits)" 111
}

test_a_cgroup() {
	mkdir -p /sys/fs/cgroup/tool
	start_bystander
	echo "$bystander" >/sys/fs/cgroup/tool/cgroup.procs
	funcprof record -f fpw_leaf -G /sys/fs/cgroup/tool -- sh -c "$BOTH"
	equal "hits" "$(reported hits)" 5
	fails_with "refused '/absent' for funcprof/cgroup: .*cgroup" funcprof record -G absent -d 1
}

test_chosen_cpus() {
	need_cpus 2
	funcprof record -f fpw_leaf -C 1 -- sh -c "
		taskset 1 sh -c 'echo leaf 3 1000 >$WORKLOAD'
		taskset 2 sh -c 'echo leaf 8 1000 >$WORKLOAD'"
	equal "hits" "$(reported cpu,hits --per-cpu)" 1,8
}

test_functions_by_glob_and_module() {
	need_modules
	record 'parent 2 3' -m funcprof_workload -x 'run_*' --count
	equal "hits" "$(reported function,hits)" 'fpw_child,6 fpw_parent,2'
	record twins -f 'fpw_tw*:mod:funcprof_workload'
	equal "namesakes" "$(reported hits -s hits)" '20 10'
	fails_with 'did you mean fpw_leaf' funcprof record -f fpw_laef -- true
}

test_functions_by_source_file() {
	need_modules
	record twins -M "$MODULES" -f fpw_twin@calls.c
	equal "one namesake" "$(reported function,hits)" fpw_twin,10
	record twins -M "$MODULES" -f 'workload/tw*.c'
	equal "the other" "$(reported hits -f fpw_twin)" 20
	fails_with 'absent.c' record twins -M "$MODULES" -f fpw_twin@absent.c
}

test_namesakes_are_reported_with_their_source() {
	need_modules
	record twins -f fpw_twin,run_twins
	contains "the table" "$(funcprof report -M "$MODULES")" ' 10 .*fpw_twin .*calls.c:[0-9]+'
	contains "--srcline" "$(funcprof report -M "$MODULES" --srcline --format csv)" \
		'^run_twins,.*calls.c:[0-9]+$'
}

test_a_subtree_has_its_root_profiled() {
	funcprof record --paths -f fpw_leaf -g fpw_two_sites -- \
		sh -c "echo sites >$WORKLOAD; echo leaf 9 1000 >$WORKLOAD"
	contains "the tree" "$(funcprof graph --format csv)" \
		'^2,1,1,callees,fpw_leaf,[^,]*,[0-9]*,40,'
	equal "hits" "$(reported hits -f fpw_leaf)" 40
}

test_signals_save_and_put_back() {
	echo paths >"$TRACING/funcprof/mode"
	echo vfs_read >"$TRACING/funcprof/subtree"
	echo 0 >"$TRACING/funcprof/cpus"
	check_signals
}

test_a_filter_on_one_of_two_namesakes_is_put_back() {
	grep -n '^fpw_twin ' "$TRACING/available_filter_functions" | sed -n '2s/:.*//p' \
		>"$TRACING/set_ftrace_filter"
	profile twins
	before=$(field fpw_twin hits)
	contains "one namesake's hits" "$before" '^[12]0$'
	record 'leaf 1 1' -f fpw_leaf
	profile twins
	equal "its hits afterwards" "$(field fpw_twin hits)" "$before"
}

test_other_users_are_left_alone() {
	only fpw_leaf
	start
	work leaf 4 1000
	fails_with 'already running' funcprof record -- true
	equal "the running profile" "$(reported hits)" 4
}

test_record_and_slow_run_beside_a_tracer() {
	stay_on_one_cpu
	only fpw_empty
	own_pid
	echo "$PID" >"$TRACING/set_ftrace_pid"
	echo 1 >"$TRACING/options/function-fork"
	both="echo leaf 3 2000000 >$WORKLOAD; echo empty 5 >$WORKLOAD"
	for tracer in function function_graph; do
		echo $tracer >"$TRACING/current_tracer"
		funcprof record -f fpw_leaf -- sh -c "$both"
		equal "hits beside $tracer" "$(reported hits)" 3
		funcprof slow -f fpw_leaf -t 1ns -- sh -c "$both" >calls
		equal "slow calls beside $tracer" "$(grep -c fpw_leaf calls)" 3
		equal "the calls that $tracer saw" \
			"$(grep -o ' fpw_[a-z]*' "$TRACING/trace" | uniq -c | xargs)" "10 fpw_empty"
		equal "what is left" \
			"$(ls "$TRACING/instances")$(cat "$TRACING/funcprof/instance")" ""
	done
}

test_a_full_disk_loses_nothing() {
	mkdir disk
	mount -t tmpfs -o size=4k tmpfs disk
	trap 'umount disk' EXIT
	echo precious >disk/data
	fails_with 'cannot write disk/data: No space' record 'leaf 6 1000' -f fpw_leaf -o disk/data
	equal "the disk" "$(ls disk) $(cat disk/data)" 'data precious'
	funcprof record --snapshot
	equal "hits" "$(reported hits)" 6
}

test_without_root() {
	chmod 777 .
	fails_with 'needs root' su nobody -c "$(command -v funcprof) record -- true"
}

test_tracefs_is_mounted_if_need_be() {
	unshare -m true || skip "needs mount namespaces"
	unshare -m sh -c "umount -a -t tracefs
		funcprof record -f fpw_leaf -- sh -c 'echo leaf 2 1000 >$WORKLOAD'"
	equal "hits" "$(reported hits)" 2
}

test_recording_needs_no_proc() {
	unshare -m true || skip "needs mount namespaces"
	for first in true 'umount -a -t tracefs'; do
		unshare -m sh -c "$first; umount -l /proc
			funcprof record -a -f fpw_leaf -- sh -c 'echo leaf 2 1000 >$WORKLOAD'"
		equal "hits" "$(reported hits)" 2
		rm funcprof.data
	done
}

test_top_intervals_add_up() {
	funcprof top -f fpw_leaf -I 100ms --format csv --columns hits -- \
		sh -c "for i in 1 2 3; do echo leaf 11 1000 >$WORKLOAD; sleep 0.2; done" >rows
	equal "hits" "$(sed '1d; s/,.*//' rows | sum)" 33
}

test_printed_files_read_as_the_saved_profile() {
	need_modules
	record sites --paths -m funcprof_workload
	(cd "$TRACING/funcprof" && cat status functions per_cpu histograms paths folded) >text
	equal "report" "$(funcprof report text --format csv)" "$(funcprof report --format csv)"
	equal "graph" "$(funcprof graph -i text --format csv)" "$(funcprof graph --format csv)"
	cat "$TRACING"/trace_stat/function* >text
	equal "trace_stat" "$(reported hits -i text -f fpw_leaf)" 40
}

test_a_module_is_profiled_from_its_init_function_on() {
	need_modules
	before=$(settings)
	rmmod funcprof_workload
	funcprof record -m funcprof_workload -x 'fpw_e*' -- sh -ec "
		insmod $MODULES/funcprof_workload.ko
		echo leaf 3 1000 >$WORKLOAD; echo empty 5 >$WORKLOAD"
	equal rows "$(reported function,hits -f fpw_measure_rate,fpw_leaf,fpw_empty -s function)" \
		'fpw_leaf,3 fpw_measure_rate,1'
	equal modules "$(reported module --group-by module)" funcprof_workload
	equal "the settings" "$(settings)" "$before"
}

test_an_offline_cpu_is_named() {
	need_cpus 2
	echo 0 >/sys/devices/system/cpu/cpu1/online
	trap 'echo 1 >/sys/devices/system/cpu/cpu1/online' EXIT
	record 'leaf 3 1000' -f fpw_leaf -C 1 2>log
	contains "the warning" "$(cat log)" 'CPU 1 is offline'
}

run_tests
