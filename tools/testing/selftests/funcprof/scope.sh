#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# Choosing tasks, cgroups, CPUs and subtrees.
# guests: default:--smp=2
# slow guests: debug:--smp=2
# shellcheck shell=dash

# shellcheck source=tools/testing/selftests/funcprof/lib.sh
. "$(dirname "$0")/lib.sh"

rows() {
	awk 'NR > 1 { print $1 "=" $4 }' funcprof/functions | sort | xargs
}

# Run FUNCTION on each route that judges the scope for itself.
in_each_mode() {
	for case in "time 1" "time 0" "count 1"; do
		echo "mode and fused: $case"
		echo "${case% *}" >funcprof/mode
		echo "${case#* }" >funcprof/fused
		"$1"
	done
}

# 3 calls by this task and 40 by a child, with an interrupt on each.
parent_and_child() {
	start
	work empty 3
	work interrupt 1000 1000 0
	(work empty 40 && work interrupt 1000 1000 1)
	stop
	equal rows "$(rows)" "$wanted"
}

test_another_tasks_pid_leaves_no_row() {
	only fpw_empty fpw_handler
	echo 1 >set_ftrace_pid
	wanted=""
	in_each_mode parent_and_child
}

test_a_pid_takes_its_task_but_not_the_interrupts_on_it() {
	only fpw_empty fpw_handler
	own_pid
	echo "$PID" >set_ftrace_pid
	wanted="fpw_empty=3"
	in_each_mode parent_and_child
}

test_function_fork_follows_children() {
	only fpw_empty fpw_handler
	own_pid
	echo "$PID" >set_ftrace_pid
	echo 1 >options/function-fork
	wanted="fpw_empty=43"
	parent_and_child
}

test_notrace_pid_leaves_its_task_out() {
	only fpw_empty fpw_handler
	own_pid
	echo "$PID" >set_ftrace_notrace_pid
	wanted="fpw_empty=40 fpw_handler=2"
	in_each_mode parent_and_child
}

test_listed_pids_take_their_new_children_but_no_interrupt() {
	only fpw_empty fpw_handler
	own_pid
	echo "32767, $PID" >funcprof/pids
	equal "the list" "$(cat funcprof/pids)" "32767, $PID"
	wanted="fpw_empty=43"
	in_each_mode parent_and_child

	echo 1 >funcprof/pids
	wanted=""
	parent_and_child
}

test_notrace_pids_leave_out_a_task_but_not_its_children() {
	only fpw_empty fpw_handler
	own_pid
	echo "$PID" >funcprof/notrace_pids
	wanted="fpw_empty=40 fpw_handler=2"
	in_each_mode parent_and_child
}

test_pids_are_those_of_the_writers_namespace() {
	need_config PID_NS
	only fpw_empty
	unshare -pf sh -ec 'echo 1 >funcprof/pids
		echo 1 >function_profile_enabled
		echo empty 7 >/sys/kernel/debug/funcprof_workload'
	work empty 100
	stop
	equal rows "$(rows)" fpw_empty=7
}

test_bad_pids_are_refused() {
	only fpw_empty
	echo 1 >funcprof/pids
	for bad in "2 x" 0 -1 99999999 123456789012345; do
		refused funcprof/pids "$bad" Invalid "Not a process or thread id"
	done
	start
	refused funcprof/notrace_pids 2 busy "is running"
}

# locks_at_switches: how often a pid list's lock is taken in 100 switches.
locks_at_switches() {
	profile sleep 100 1000 1000
	echo $((100 * $(table funcprof/paths hits caller=trace_pid_list_is_set | sum) /
		$(awk '/^finish_task_switch/ { print $4 }' funcprof/functions | sum)))
}

test_a_switch_takes_no_lock_of_ours() {
	need_cpus 2
	echo paths >funcprof/mode
	only _raw_spin_lock_irqsave 'finish_task_switch*'
	echo 1 >set_ftrace_notrace_pid
	locks=$(locks_at_switches)
	[ "$locks" != 0 ] || skip "this Linux looks up a pid without a lock"
	between "ftrace's own look-ups" "$locks" 90 110
}

test_pids_change_while_running() {
	only fpw_empty
	start
	work empty 1
	echo 1 >set_ftrace_pid
	work empty 10
	: >set_ftrace_pid
	work empty 100
	stop
	equal rows "$(rows)" fpw_empty=101
}

in_and_out_of_a_cgroup() {
	start
	work empty 1
	(
		echo 0 >/sys/fs/cgroup/chosen/below/cgroup.procs
		work empty 10
		work interrupt 1000 1000 0
		echo 0 >/sys/fs/cgroup/cgroup.procs
		work empty 100
	)
	stop
	equal rows "$(rows)" fpw_empty=10
}

test_a_cgroup_takes_its_descendants() {
	need_config CGROUPS
	only fpw_empty fpw_handler
	mkdir -p /sys/fs/cgroup/chosen/below
	trap 'rmdir /sys/fs/cgroup/chosen/below /sys/fs/cgroup/chosen' EXIT
	echo /chosen >funcprof/cgroup
	equal cgroup "$(cat funcprof/cgroup)" /chosen
	in_each_mode in_and_out_of_a_cgroup
}

on_two_cpus() {
	start
	(pin 0 && work empty 1)
	(pin 1 && work empty 10)
	stop
	equal rows "$(rows)" fpw_empty=10
	equal cpu "$(table funcprof/per_cpu cpu)" 1
}

test_only_chosen_cpus_count() {
	need_cpus 2
	only fpw_empty
	echo 1 >funcprof/cpus
	in_each_mode on_two_cpus
}

subtree() {
	start
	work tree 2 20
	work tree 1 1
	work interrupt 1000 1000 0
	stop
	equal rows "$(rows)" "$wanted"
}

test_a_subtree_takes_what_runs_under_its_roots() {
	only 'fpw_*'
	echo 'fpw_level3 fpw_interr*' >funcprof/subtree
	wanted="fpw_interrupted=1 fpw_level1=2 fpw_level2=2 fpw_level3=2"
	on_each_path subtree
	echo 2 >funcprof/subtree_depth
	wanted="fpw_interrupted=1 fpw_level2=2 fpw_level3=2"
	subtree
}

test_a_subtree_finds_its_root_in_a_reloaded_module() {
	need_modules
	echo fpw_level3 >funcprof/subtree
	rmmod funcprof_workload
	refused function_profile_enabled 1 Invalid "root in funcprof/subtree is gone"
	# Another module takes its place.
	load_module funcprof_latency
	load_module funcprof_workload
	only 'fpw_*'
	profile tree 2 5
	equal rows "$(table funcprof/functions function | sort | xargs)" \
		"fpw_level1 fpw_level2 fpw_level3"
}

run_tests
