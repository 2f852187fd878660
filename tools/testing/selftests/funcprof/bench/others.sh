#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# Usage: bench/others.sh graph|perf|bpftrace
# Measure another way to time functions, on the empty one, with output as that of
# profiler.sh. Each must have seen every call, or this fails.
# shellcheck shell=dash

set -e
# shellcheck source=tools/testing/selftests/funcprof/lib.sh
. "$(dirname "$0")/../lib.sh"

EMPTY_CALLS=100000
RUNS=5
TMP=$(mktemp -d)

measure() {
	for _ in $(seq $RUNS); do
		work empty $EMPTY_CALLS
		echo "$1 empty ns $(work_result)"
	done
}

graph() {
	only fpw_empty
	echo function_graph >current_tracer
	measure graph
	echo 0 >tracing_on
	equal "entries and returns" "$(awk '/^(entries|overrun):/ { print $2 }' per_cpu/cpu0/stats |
		sum)" $((2 * RUNS * EMPTY_CALLS))
}

# To a hundredth of a second, which is 100 instructions for each call.
busy_ns() {
	awk '{ printf "%.0f", ($1 - $2) * 1e9 }' /proc/uptime
}

# The CPU time of "perf ftrace profile" on that many calls, which must fit in its buffer.
perf_time() {
	local began

	began=$(busy_ns)
	/work/perf ftrace profile -T fpw_empty -m 32M -- \
		sh -c "echo empty $1 >/sys/kernel/debug/funcprof_workload" >"$TMP/out"
	echo $(($(busy_ns) - began))
	equal "calls that perf saw" "$(awk '/fpw_empty/ { print $4 }' "$TMP/out")" "$1"
}

# It adds up the graph tracer's text in user space, and that is part of its cost.
perf() {
	local few many

	few=$(perf_time 1)
	many=$(perf_time $((EMPTY_CALLS + 1)))
	echo "perf empty ns $((many - few))"
}

# probe SETTING PROGRAM: the program leaves one map, a count or a histogram.
probe() {
	command bpftrace -e "$2 interval:ms:100 { printf(\"ready\\n\"); }" >"$TMP/out" &
	until grep -q ready "$TMP/out"; do
		kill -0 $!
		sleep 1
	done
	measure "$1"
	kill -INT $!
	wait $!
	equal "calls that $1 saw" "$(sed -n 's/^@: //p; s/^\[.*[])] *\([0-9]*\) |.*/\1/p' \
		"$TMP/out" | sum)" $((RUNS * EMPTY_CALLS))
	: >"$TMP/out"
}

bpftrace() {
	local site=funcprof_workload:fpw_empty enter='{ @start[tid] = nsecs; }'
	local leave='/@start[tid]/ { @ = hist(nsecs - @start[tid]); delete(@start[tid]); }'

	probe pair "kfunc:$site { } kretfunc:$site { @ = count(); }"
	probe fentry "kfunc:$site $enter kretfunc:$site $leave"
	probe kprobe "kprobe:fpw_empty $enter kretprobe:fpw_empty $leave"
	probe count "kfunc:$site { @ = count(); }"
}

reset_tracing
measure off
"$1"
