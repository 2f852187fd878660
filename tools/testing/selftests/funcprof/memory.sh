#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# When memory runs out or is in pieces: no hang, no task is killed, and losses are counted.
# guests: default:--smp=1,--memory=256
# shellcheck shell=dash

# shellcheck source=tools/testing/selftests/funcprof/lib.sh
. "$(dirname "$0")/lib.sh"

THREADS=1500
# Less than the 64th of all memory that funcprof leaves alone, but enough for a shell.
LITTLE_KB=2500
CGROUP=/sys/fs/cgroup/charged

# Taking nearly all memory makes Linux raise its watermarks for a while, by more than
# LITTLE_KB. The shell would then be killed for a page that counts as available.
echo 0 >/proc/sys/vm/watermark_boost_factor
# A CPU's own list of free pages does not count as available, and could hide megabytes.
echo 100000 >/proc/sys/vm/percpu_pagelist_high_fraction

reset_more() {
	load_module funcprof_machine
	machine release
	work release
	set_collectors 0
}

no_task_was_killed() {
	equal "tasks killed" "$(sed -n 's/^oom_kill //p' /proc/vmstat)" 0
}

# The second time takes what the last test has freed after a grace period.
leave_little() {
	machine squeeze $LITTLE_KB
	sleep 1
	machine squeeze $LITTLE_KB
	between "KiB available" "$(awk '/^MemAvailable/ { print $2 }' /proc/meminfo)" 1500 3000
}

# starve COUNT LEVELS: that many new functions, on that many paths each, with no page free.
starve() {
	need_modules
	load_module funcprof_scale
	trap 'rmmod funcprof_scale' EXIT
	start
	echo "starved $*" >/sys/kernel/debug/funcprof_scale
	stop
	no_task_was_killed
	equal "the cause" "$(status memory_limit_reached)" 0
	at_least memory_failures "$(status memory_failures)" 1
}

# leaf_hits FILE
leaf_hits() {
	grep -E '^(id|function) |^([0-9]+ [0-9]+ )?fps_leaf' "$1" | table - hits | sum
}

# Every function is profiled, so the refill's own calls find no memory either.
test_new_functions_with_no_memory_are_counted() {
	starve 2000 1
	hits=$(leaf_hits funcprof/functions)
	between "recorded calls" "$hits" 1 1999
	at_least lost_memory "$(status lost_memory)" $((2000 - hits))
}

test_new_paths_with_no_memory_are_counted() {
	echo paths >funcprof/mode
	starve 1000 16
	hits=$(leaf_hits funcprof/paths)
	between "recorded calls" "$hits" 1 15999
	at_least "lost calls" $(($(status lost_memory) + $(status lost_paths))) $((16000 - hits))
}

test_recording_goes_on_once_memory_is_back() {
	need_modules
	load_module funcprof_scale
	trap 'rmmod funcprof_scale' EXIT
	pin 0
	only 'fps_leaf*'
	start
	echo starved 2000 1 >/sys/kernel/debug/funcprof_scale
	timed=$(($(leaf_hits funcprof/functions) - $(table funcprof/functions untimed | sum)))
	equal "timed and lost" $((timed + $(status lost_memory))) 2000
	for _ in $(seq 100); do
		sleep 0.1
		echo leaves 2000 1 1 >/sys/kernel/debug/funcprof_scale
		[ "$(grep -c ^fps_leaf funcprof/functions)" != 2000 ] || return 0
	done
	fail "some functions still have no record"
}

test_interrupt_handlers_with_no_memory_are_counted() {
	load_module funcprof_latency
	pin 0
	echo 1 >funcprof/irqs/enable
	leave_little
	echo many 150 >/sys/kernel/debug/funcprof_latency
	machine release
	echo 0 >funcprof/irqs/enable
	at_least "recorded and lost" \
		$(($(table funcprof/irqs/handlers hits name=fpl_many | sum) +
			$(status lost_memory funcprof/irqs))) 150
	at_least memory_failures "$(status memory_failures funcprof/irqs)" 1
	equal "the cause" "$(status memory_limit_reached funcprof/irqs)" 0
}

test_the_cap_is_told_from_a_shortage() {
	only 'fpw_*'
	echo paths >funcprof/mode
	echo 64 >funcprof/max_memory_kb
	profile branch 10
	at_least lost_paths "$(status lost_paths)" 1
	equal "the cause" "$(status memory_limit_reached) $(status memory_failures)" "1 0"
}

test_no_start_takes_the_last_memory() {
	only fpw_empty
	profile empty 5
	leave_little
	for file in function_profile_enabled funcprof/*/enable; do
		refused "$file" 1 "Cannot allocate memory" "memory"
	done
	machine release
	equal "the last profile" "$(field fpw_empty hits)" 5
	no_task_was_killed
}

# Without CONFIG_VMAP_STACK nothing can fork from here until "machine release".
fragment() {
	machine fragment 65536
	read -r kb </sys/kernel/debug/funcprof_machine
	[ "$kb" -ge 65536 ] || fail "only $kb KiB are in single pages"
}

test_a_start_needs_no_pages_together() {
	work block $THREADS
	only fpw_block fpw_empty
	fragment
	start
	echo empty 5 >/sys/kernel/debug/funcprof_workload
	stop
	machine release
	no_task_was_killed
	equal "hits, and untimed" "$(field fpw_empty hits) $(field fpw_empty untimed)" "5 0"
	# Each has a stack of at least a page, until the stacks have a quarter of what was free.
	between task_stacks_kb "$(status task_stacks_kb)" $((THREADS * 4)) 17408
}

test_new_threads_need_no_pages_together() {
	need_config VMAP_STACK
	only fpw_block
	start
	fragment
	work block $THREADS
	work release
	stop
	no_task_was_killed
	equal hits "$(field fpw_block hits)" $THREADS
	equal "untimed calls" "$(field fpw_block untimed)" "$(status lost_no_stack)"
	between "untimed calls" "$(status lost_no_stack)" 0 $((THREADS * 2 / 3))
}

test_only_listed_tasks_get_a_stack() {
	work block 200
	only fpw_empty
	own_pid
	echo "$PID" >funcprof/pids
	before=$(status task_stacks_kb)
	start
	work block 200
	(work empty 5)
	between "KiB of new stacks" $(($(status task_stacks_kb) - before)) 16 160
	equal "a child's hits, and untimed" \
		"$(field fpw_empty hits) $(field fpw_empty untimed)" "5 0"

	stop
	echo function_graph >current_tracer
	work block 200
	between "KiB beside the graph tracer" $(($(status task_stacks_kb) - before)) 0 160
}

# in_cgroup LIMIT COMMAND...
in_cgroup() {
	need_config MEMCG
	echo +memory >/sys/fs/cgroup/cgroup.subtree_control
	mkdir -p $CGROUP
	trap 'rmdir $CGROUP' EXIT
	echo "$1" >$CGROUP/memory.max
	shift
	(echo 0 >$CGROUP/cgroup.procs && "$@")
}

# Print the KiB of kernel memory that the cgroup holds with 100 more shells in it.
charge_with_shells() {
	mkfifo "$TMP/go"
	exec 3<>"$TMP/go"
	for _ in $(seq 100); do
		read -r _ <&3 &
	done
	echo $(($(sed -n 's/^kernel //p' $CGROUP/memory.stat) / 1024))
	seq 100 >&3
	wait
	rm "$TMP/go"
}

test_a_fork_is_charged_for_its_stack() {
	only fpw_empty
	in_cgroup max charge_with_shells >"$TMP/off"
	start
	in_cgroup max charge_with_shells >"$TMP/on"
	at_least "KiB charged" $(($(cat "$TMP/on") - $(cat "$TMP/off"))) $((100 * 16 * 3 / 4))
}

start_and_take_2_mb() {
	start
	dd if=/dev/zero of=/dev/null bs=2M count=1 2>/dev/null
}

test_a_start_does_not_fill_its_cgroup() {
	work block 500
	only fpw_block
	in_cgroup 4M start_and_take_2_mb
	no_task_was_killed
	at_least task_stacks_kb "$(status task_stacks_kb)" $((500 * 16))
}

run_tests
