#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# Usage: bench/narrow.sh
# Under --icount, print "SETTING INSTRUCTIONS": what a profiler adds to a call in narrow
# scopes, on the local clock and beside a tracer. The stock kernel has only "all".
# shellcheck shell=dash

set -e
# shellcheck source=tools/testing/selftests/funcprof/lib.sh
. "$(dirname "$0")/../lib.sh"

CALLS=100000

per_call() {
	awk "BEGIN { printf \"%.1f\", ($(work_result) - $bare) / $CALLS }"
}

# added SETTING [FILE VALUE]...
added() {
	local name=$1

	reset_tracing
	only fpw_parent fpw_child fpw_leaf
	shift
	while [ $# -gt 0 ]; do
		echo "$2" >"funcprof/$1"
		shift 2
	done
	profile parent 1 $CALLS
	echo "$name $(per_call)"
}

reset_tracing
work parent 1 $CALLS
bare=$(work_result)

added all
[ -d funcprof ] || exit 0
added local clock local
added count mode count
added other_task pids 1
added other_task_count pids 1 mode count
added outside_subtree subtree fpw_leaf
added below_depth subtree fpw_parent subtree_depth 1
added inside_subtree subtree fpw_parent
for tracer in function function_graph; do
	other_tracer $tracer fpw_empty
	added "beside_$tracer"
	other_tracer $tracer fpw_child
	work parent 1 $CALLS
	echo "only_$tracer $(per_call)"
	added "with_$tracer"
done
