#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# What the core gives every collector, and the example that has nothing else.
# guests: debug:--smp=2 default:--smp=2
# shellcheck shell=dash

# shellcheck source=tools/testing/selftests/funcprof/lib.sh
. "$(dirname "$0")/lib.sh"

# in_each_collector FUNCTION: run it in the profiler's folder, and in each folder below that.
in_each_collector() {
	only fpw_empty
	for folder in "$TRACING"/funcprof/ "$TRACING"/funcprof/*/; do
		echo "in $folder"
		cd "$folder" || exit 1
		"$1"
	done
}

reset_more() {
	for folder in "$TRACING"/funcprof/*/; do
		echo 0 >"$folder/enable"
		echo 1 >"$folder/free"
	done
}

key() {
	sed -n "s/^$1: //p" status
}

life() {
	echo 1 >enable
	equal "the switch and the state" "$(cat enable) $(key state)" "1 running"
	refused free 1 busy "is running"
	sleep 1
	read -r before _ </proc/uptime
	echo 1 >reset
	equal "the state after a reset" "$(key state)" running
	echo 0 >enable
	read -r after _ </proc/uptime
	equal "the state after the stop" "$(key state)" stopped
	between "duration_ns since the reset" "$(key duration_ns)" 1 \
		"$(awk "BEGIN { print ($after - $before + 0.1) * 1e9 }")"
	for file in free reset; do
		echo 1 >enable
		echo 0 >enable
		at_least memory_kb "$(key memory_kb)" 1
		echo 1 >$file
		equal "state and memory after $file" "$(key state) $(key memory_kb)" "off 0"
	done
}

test_all_start_stop_and_discard_by_the_same_files() {
	in_each_collector life
}

limits() {
	usual=$(cat max_memory_kb)
	refused max_memory_kb 15 Invalid "from 16 to 4194304"
	refused max_memory_kb 4194305 Invalid "from 16 to 4194304"
	echo 4194304 >max_memory_kb
	echo 1 >enable
	echo 0 >enable
	between "memory_kb under the highest cap" "$(key memory_kb)" 1 $(($(nproc) * 66 * 1024))
	echo 16 >max_memory_kb
	echo 1 >enable
	refused max_memory_kb 32 busy "is running"
	echo 0 >enable
	echo "$usual" >max_memory_kb
}

test_all_have_the_same_limits_on_memory() {
	in_each_collector limits
}

local_clock() {
	echo 1 >enable
	echo 0 >enable
	equal "the clock" "$(key clock) $(key clock_khz)" "local 1000000"
}

test_all_take_the_chosen_clock() {
	echo local >funcprof/clock
	in_each_collector local_clock
}

# The workload's sample command has a timer call take_sample() as often as it is told.
test_the_example_counts_each_callback_and_keeps_its_name() {
	need_config FUNCPROF_EXAMPLE
	cd funcprof/timers || exit 1
	echo 1 >enable
	work sample 30
	rmmod funcprof_workload
	equal "the count after the unload" "$(table callbacks count callback=take_sample)" 30
	equal "its module" "$(table callbacks module callback=take_sample)" funcprof_workload
	load_module funcprof_workload
	work sample 12
	echo 0 >enable

	equal "the count of both loads" "$(table callbacks count callback=take_sample)" 42
	equal "the histogram" "$(table histograms count callback=take_sample | sum)" 42
	between total_ns "$(table callbacks total_ns callback=take_sample)" \
		$((42 * $(table callbacks min_ns callback=take_sample))) \
		$((42 * ($(table callbacks max_ns callback=take_sample) + 1)))
	equal lost_memory "$(key lost_memory)" 0
}

run_tests
