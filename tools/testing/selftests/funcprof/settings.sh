#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# Refusing bad settings, and memory.
# guests: default:--smp=2
# slow guests: debug:--smp=2
# shellcheck shell=dash

# shellcheck source=tools/testing/selftests/funcprof/lib.sh
. "$(dirname "$0")/lib.sh"

test_a_bad_value_is_refused_with_a_reason() {
	cd funcprof
	refused mode fast "Invalid argument" "time, count, paths or sample"
	refused sample_period 0 "Invalid argument" "from 1 to 65536"
	refused sample_period 65537 "Invalid argument" "from 1 to 65536"
	refused compensate 2 "Invalid argument" "1 or 0"
	refused fused on "Invalid argument" "1 or 0"
	refused max_memory_kb 15 "Invalid argument" "from 16 to 4194304"
	refused max_memory_kb -1 "Invalid argument" "from 16 to 4194304"
	refused max_memory_kb 99999999999999999999 "Invalid argument" "from 16 to 4194304"
	refused path_root pid "Invalid argument" "none, task"
	refused clock tsc "Invalid argument" "auto or local"
	refused subtree_depth 1.5 "Invalid argument" "number of levels"
	refused cpus 0-9999 "Invalid argument" "this machine's CPUs"
	refused cgroup /nowhere "Invalid argument" "No such cgroup"
	refused instance nowhere "Invalid argument" "No such instance"
	refused free 0 "Invalid argument" "Write 1"
	refused status 1 "Invalid argument" "only be read"
	echo fpw_leaf >subtree
	refused subtree "fpw_empty no_such_function" "Invalid argument" "matches no function"
	refused subtree "$(printf '%05000d' 0)" "Invalid argument" "Too long"
}

test_a_change_while_running_is_refused_with_a_reason() {
	only fpw_empty
	start
	for case in mode=count compensate=0 max_memory_kb=4096 path_root=task clock=local \
		subtree_depth=1 cpus=0 cgroup=/ instance=other subtree=fpw_leaf free=1; do
		refused "funcprof/${case%=*}" "${case#*=}" "busy" "is running"
	done
	echo time >funcprof/mode
}

test_count_mode_refuses_a_subtree() {
	echo count >funcprof/mode
	echo fpw_leaf >funcprof/subtree
	refused function_profile_enabled 1 "Invalid argument" "cannot follow a subtree"
}

test_a_start_names_an_instance_that_is_gone() {
	mkdir instances/gone
	echo gone >funcprof/instance
	rmdir instances/gone
	refused function_profile_enabled 1 "Invalid argument" "funcprof/instance is gone"
}

test_a_line_from_windows_is_taken() {
	printf ' paths\r\n' >funcprof/mode
	equal mode "$(cat funcprof/mode)" paths
}

test_only_root_can_use_the_files() {
	equal "files open to others" "$(find funcprof trace_stat -type f -perm +007)" ""
}

test_memory_is_bounded_and_can_be_given_back() {
	only fpw_empty
	for mode in time count paths sample; do
		echo $mode >funcprof/mode
		profile empty 1
		between "memory_kb in $mode mode" "$(status memory_kb)" 1 $((1024 * $(nproc)))
	done
	at_least task_stacks_kb "$(status task_stacks_kb)" 8
	echo 1 >funcprof/free
	equal memory_kb "$(status memory_kb)" 0
	equal state "$(status state)" off
	equal rows "$(field fpw_empty hits)" ""
}

test_at_the_cap_every_call_is_a_hit_or_a_loss() {
	only 'fpw_level*'
	cpus=$(nproc)
	pin 0
	echo 16 >funcprof/max_memory_kb
	profile tree 10 20
	between memory_kb "$(status memory_kb)" 1 $((16 * cpus))
	echo paths >funcprof/mode
	profile tree 10 20
	at_least lost_memory "$(status lost_memory)" 1
	equal "timed and lost" \
		$(($(table funcprof/histograms count | sum) + $(status lost_memory))) 200
}

# Fail the Nth allocation of a start, for rising N, until there are no more.
test_a_start_without_memory_fails_cleanly() {
	need_config FAILSLAB
	only fpw_empty
	profile empty 5
	for kind in failslab fail_page_alloc; do
		echo N >/sys/kernel/debug/$kind/ignore-gfp-wait
		echo 0 >/sys/kernel/debug/$kind/verbose
	done
	echo 0 >/sys/kernel/debug/fail_page_alloc/min-order
	echo 16 >funcprof/max_memory_kb
	own_pid
	exec 3>function_profile_enabled 4>"/proc/$PID/fail-nth" 5>"$TMP/errors"
	failures=0
	nth=0
	while nth=$((nth + nth / 4 + 1)); do
		# Opening a file allocates too, so all are open before the countdown begins.
		exec 6<"/proc/$PID/fail-nth"
		echo "$nth" >&4
		started=true
		echo 1 >&3 2>&5 || started=false
		read -r left <&6
		echo 0 >&4
		if $started; then
			work empty 5
			stop
			[ "$left" = 0 ] || break
		else
			failures=$((failures + 1))
			equal state "$(status state)" stopped
		fi
		equal "hits after failing allocation $nth" "$(field fpw_empty hits)" 5
	done
	at_least failures $failures 5
	equal "errors other than ENOMEM" "$(grep -v 'Cannot allocate memory' "$TMP/errors")" ""
	contains error_log "$(cat error_log)" "Out of memory"
}

test_a_start_without_pages_fails_cleanly() {
	need_config FAIL_PAGE_ALLOC
	only fpw_empty
	inject=/sys/kernel/debug/fail_page_alloc
	own_pid
	trap 'echo 0 >$inject/probability' EXIT
	# The failures must run out: a page fault of this shell is retried until it gets its page.
	for setting in ignore-gfp-wait=N ignore-gfp-highmem=N verbose=0 min-order=0 task-filter=Y \
		times=1000 space=50 probability=100; do
		echo "${setting#*=}" >"$inject/${setting%=*}"
	done
	exec 3>function_profile_enabled 4>"/proc/$PID/make-it-fail"
	started=true
	echo 1 >&4
	echo 1 >&3 2>"$TMP/error" || started=false
	echo 0 >&4
	equal started $started false
	contains "the error" "$(cat "$TMP/error")" "Cannot allocate memory"
	contains error_log "$(cat error_log)" "Out of memory"
	echo 0 >$inject/probability
	profile empty 5
	equal hits "$(field fpw_empty hits)" 5
}

run_tests
