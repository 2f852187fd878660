#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# Call paths.
# guests: default:--smp=2 default:--icount
# slow guests: debug:--smp=2
# shellcheck shell=dash

# shellcheck source=tools/testing/selftests/funcprof/lib.sh
. "$(dirname "$0")/lib.sh"

reset_more() {
	echo paths >funcprof/mode
}

path() {
	table funcprof/paths "$@"
}

stacks() {
	sed 's/ [0-9]*$//' funcprof/folded | sort
}

test_each_call_site_has_its_own_figures() {
	only fpw_two_sites fpw_leaf
	pin 0
	profile sites
	equal hits "$(path hits function=fpw_leaf | xargs)" "20 10 10"
	equal callers "$(path caller function=fpw_leaf | uniq)" fpw_two_sites
	equal sites "$(path site function=fpw_leaf | sort -u | wc -l)" 2
	is_exact || return 0
	near "the first site" "$(path self_ns function=fpw_leaf hits=20)" 20000 2
	near "the second site" "$(path self_ns function=fpw_leaf | tail -n 1)" 300000 2
	near folded "$(sed -n 's/^fpw_two_sites;fpw_leaf //p' funcprof/folded)" 330000 2
}

test_a_path_has_its_sleep_time() {
	only fpw_mixed fpw_sleep
	profile mixed 1000
	at_least "the callee" "$(path sleep_ns function=fpw_sleep)" 1
	for column in hits total_ns self_ns sleep_ns irq_ns; do
		equal $column "$(path $column function=fpw_mixed)" "$(field fpw_mixed $column)"
	done
}

migrating() {
	profile migrate 6 3
	equal hits "$(path hits | xargs)" "6 6 6 6"
	equal parents "$(path parent | xargs)" "0 1 2 3"
	at_least "the root's time" "$(path total_ns id=1)" 11e6
	equal "the root's time, against total_ns" "$(path total_ns id=1)" \
		"$(field fpw_migrate total_ns)"
}

test_a_path_stays_whole_when_its_task_migrates() {
	need_cpus 2
	only fpw_migrate fpw_leaf
	on_each_path migrating
}

test_an_interrupt_starts_its_own_root() {
	only fpw_interrupted fpw_handler fpw_leaf
	start
	work interrupt 100000 100000 0
	work interrupt 100000 100000 1
	stop
	contains stacks "$(stacks)" '^\[hardirq\];fpw_handler;fpw_leaf$'
	contains stacks "$(stacks)" '^\[softirq\];fpw_handler;fpw_leaf$'
	equal "paths under the interrupted call" "$(stacks | grep -c '^fpw_interrupted;')" 0
}

test_paths_can_be_rooted_by_task_name() {
	only fpw_leaf
	echo task >funcprof/path_root
	start
	(printf 'a b;c' >/proc/self/comm && work leaf 3 1000000)
	(printf other >/proc/self/comm && work leaf 5 1000000)
	stop
	equal stacks "$(stacks)" '[task:a\040b\073c];fpw_leaf
[task:other];fpw_leaf'
	equal hits "$(path hits function=fpw_leaf | sort | xargs)" "3 5"
}

test_paths_can_be_rooted_by_cgroup() {
	need_config CGROUPS
	only fpw_leaf
	echo cgroup >funcprof/path_root
	mkdir /sys/fs/cgroup/rooted
	start
	(echo 0 >/sys/fs/cgroup/rooted/cgroup.procs && work leaf 3 1000000)
	work leaf 5 1000000
	stop
	listed=$(stacks)
	rmdir /sys/fs/cgroup/rooted
	equal stacks "$listed" '[cgroup:/];fpw_leaf
[cgroup:/rooted];fpw_leaf'
}

test_at_the_cap_functions_stay_right_and_lost_paths_are_counted() {
	only fpw_branch
	pin 0
	echo 128 >funcprof/max_memory_kb
	profile branch 12
	equal hits "$(field fpw_branch hits)" 8191
	equal "timed calls" "$(table funcprof/histograms count | sum)" 8191
	at_least lost_paths "$(status lost_paths)" 1
	equal "kept and lost" $(($(path hits | sum) + $(status lost_paths))) 8191
	equal lost_memory "$(status lost_memory)" 0
}

test_paths_outlive_their_module() {
	need_modules
	only fpw_two_sites fpw_leaf
	profile sites
	cat funcprof/paths funcprof/folded >"$TMP/before"
	rmmod funcprof_workload
	cat funcprof/paths funcprof/folded | cmp - "$TMP/before"
}

run_tests
