#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Usage: scripts/benchmarks/why.sh
# The instructions that trees and errors add to a timed call, and that a wait costs, beside
# bpftrace's equivalent on the same kernel.

set -euo pipefail
# shellcheck source=scripts/lib.sh
. "$(dirname "$0")/../lib.sh"

"$TOP/scripts/install-deps" bpf
"$TOP/scripts/build-kernel" x86_64 bpf
{
	"$TOP/scripts/run-qemu" --icount -- /selftests/bench/why.sh calls
	"$TOP/scripts/run-qemu" --icount --flavor bpf --add /usr/bin/bpftrace --memory 2048 -- \
		'/selftests/bench/why.sh waits && /selftests/bench/why.sh bpftrace'
} | awk '
	{ ns[$1] = $2 }

	function row(name, added, limit,    met) {
		added = int(added + 0.5)
		met = limit == "" || added <= limit
		missed += !met
		printf "%-32s %8d %8s  %s\n", name, added, limit, limit == "" ? "" : met ? "met" : "MISSED"
	}

	END {
		printf "%-32s %8s %8s\n", "Instructions", "added", "target"
		row("a timed call, in a tree", ns["tree"] - ns["time"], 40)
		row("a timed call, with errors", ns["errors"] - ns["time"], 40)
		row("a wait, recorded", ns["recorded"] - ns["off"], ns["bpftrace"] - ns["off"] - 1)
		row("a wait, filtered", ns["filtered"] - ns["off"], "")
		row("a wait, by bpftrace", ns["bpftrace"] - ns["off"], "")
		exit missed || NR != 7
	}'
