#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# Usage: bench/scale.sh FUNCTIONS TASKS NS
# Measure the profiler on so many functions, while so many tasks sleep. Each line of
# output is "QUANTITY VALUE". Times are in instructions, which take NS each. The least
# of several counts, since the ticks of all CPUs come on top.
# shellcheck shell=dash

set -e
# shellcheck source=tools/testing/selftests/funcprof/lib.sh
. "$(dirname "$0")/../lib.sh"
# shellcheck source=tools/testing/selftests/funcprof/scale.inc
. "$HERE/../scale.inc"

FUNCTIONS=$1
NS=$3
CALLS=$((LEVELS * FUNCTIONS))

least() {
	for _ in 1 2; do
		"$@"
	done | sort -n | head -n 1
}

round() {
	leaves "$FUNCTIONS" $LEVELS 6
	cat /sys/kernel/debug/funcprof_scale
}

# per_row FILE
per_row() {
	echo $(($(least "$HERE/../timed_work" read "$1") / NS / $(wc -l <"$1")))
}

reset_tracing
load_module funcprof_scale
pin 0
work block "$2"
only 'fps_*'
bare=$(round)
for mode in count time paths; do
	echo $mode >funcprof/mode
	start
	meet_leaves "$FUNCTIONS"
	echo "cost_$mode $(round)" | awk "{ print \$1, (\$2 - $bare) / $NS / $CALLS }"
	stop
	no_losses
	echo "memory_$mode $(status memory_kb)"
	echo "formula_$mode $(formula_kb)"
done
for file in trace_stat/function0 funcprof/functions funcprof/paths funcprof/folded; do
	echo "read_${file#*/} $(per_row $file)"
done
