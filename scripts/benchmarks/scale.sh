#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Usage: scripts/benchmarks/scale.sh
# The profiler's cost, memory and reading on a small machine and on a large one,
# counted in instructions.

set -euo pipefail
# shellcheck source=scripts/lib.sh
. "$(dirname "$0")/../lib.sh"

# measure CPUS FUNCTIONS TASKS
measure() {
	say "  measuring $1 CPUs, $2 functions and $3 more tasks"
	# Counted instruction by instruction, the boot's busy waits take 64 CPUs far too long.
	"$TOP/scripts/run-qemu" --icount --shift 3 --append 'cpu_init_udelay=0 lpj=4000000' \
		--smp "$1" --memory 2048 --timeout 3000 -- /selftests/bench/scale.sh "$2" "$3" 8
}

measure 1 1500 0 >"$BUILD/bench-scale-small.txt"
measure 64 15000 5000 >"$BUILD/bench-scale-large.txt"
paste "$BUILD"/bench-scale-{small,large}.txt | awk '
	BEGIN { printf "%-44s %8s %8s %7s  %s\n", "", "small", "large", "change", "target" }
	{ split($1, name, "_"); change = 100 * ($4 / $2 - 1) }
	name[1] == "cost" {
		printf "%-44s %8.1f %8.1f %+6.1f%%  10 %s\n", "Instructions added to a call, " name[2],
		       $2, $4, change, change <= 10 ? "met" : "MISSED"
	}
	name[1] == "memory" { printf "%-44s %8d %8d\n", "  memory in KiB", $2, $4 }
	name[1] == "formula" { printf "%-44s %8d %8d\n", "  and by the formula", $2, $4 }
	name[1] == "read" {
		printf "%-44s %8d %8d %+6.1f%%\n", "Instructions to read a row of " name[2], $2, $4, change
	}'
