#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Usage: scripts/benchmarks/narrow.sh
# The instructions added to a call that is out of scope, in a subtree, only counted, beside
# a tracer, or timed by the local clock: where Linux trusts the TSC for it, and where not.

set -euo pipefail
# shellcheck source=scripts/lib.sh
. "$(dirname "$0")/../lib.sh"

for tsc in reliable unstable; do
	for flavor in stock default; do
		"$TOP/scripts/run-qemu" --flavor $flavor --icount --append tsc=$tsc -- \
			/selftests/bench/narrow.sh | sed "s/^/$tsc $flavor /"
	done
done | awk '
	function row(name, value, target) {
		printf "%-36s %7.1f %7s %s\n", name, value, target,
			target == "" ? "" : value && value <= target + 0 ? "met" : "MISSED"
	}
	function ours(name, setting, target) {
		row(name, added["reliable", "default", setting], target)
	}
	function on_local_clock(name, tsc,    stock) {
		stock = added[tsc, "stock", "all"]
		row("stock, " name, stock)
		row("time, local clock, " name, added[tsc, "default", "local"], int(0.55 * stock))
	}
	{ added[$1, $2, $3] = $4 }
	END {
		printf "%-36s %7s %7s\n", "Instructions", "added", "target"
		ours("time", "all", 125)
		ours("count", "count", 12)
		ours("a call of another task", "other_task", 12)
		ours("the same in count mode", "other_task_count", 12)
		ours("outside a subtree", "outside_subtree", 12)
		ours("below the depth of a subtree", "below_depth", 12)
		ours("inside a subtree", "inside_subtree", 140)
		ours("function tracer on another function", "beside_function", 125)
		ours("graph tracer on another function", "beside_function_graph", 125)
		ours("function tracer alone", "only_function")
		ours("time and the function tracer", "with_function", 1315)
		ours("graph tracer alone", "only_function_graph")
		ours("time and the graph tracer", "with_function_graph", 2092)
		on_local_clock("stable TSC", "reliable")
		on_local_clock("unstable TSC", "unstable")
	}'
