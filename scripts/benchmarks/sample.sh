#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Usage: [ROUNDS=1000] scripts/benchmarks/sample.sh
# Sample mode on the mix, with instructions counted: its cost as a run gets longer, and the
# accuracy of runs of ROUNDS against time mode.

set -euo pipefail
# shellcheck source=scripts/lib.sh
. "$(dirname "$0")/../lib.sh"

"$TOP/scripts/run-qemu" --icount --timeout 3000 -- /selftests/bench/sample.sh "${ROUNDS:-1000}" | awk '
	function verdict(met) { return met ? "met" : "MISSED" }
	NR == 1 { printf "%9s %10s %7s %13s %9s  %s\n", "work, ms", "calls", "timed", "added a call", "slowdown", "target" }
	$1 == "cost" {
		printf "%9.0f %10d %6.1f%% %13.1f %8.2fx  16 %s\n", $5 / 1e6, $3, 100 * $4 / $3, ($6 - $5) / $3,
		       $6 / $5, verdict($6 - $5 <= 16 * $3)
	}
	$1 == "total" {
		printf "\nworst of the 20 largest totals: %5.1f%%  10 %s (%s)\n", $2, verdict($2 <= 10), $3
		printf "and of the 20 largest self times:%4.1f%%  10 %s (%s)\n", $5, verdict($5 <= 10), $6
		printf "rows within total_error_ns:     %5.1f%%  90 %s (of %d)\n", 100 * $8 / $9, verdict($8 >= 0.9 * $9), $9
		printf "p50 within 15%%: %d of %d; p99: %d of %d  %s\n", $11, $12, $14, $15, $12 ? verdict($11 + $14 == 2 * $12) : "(no row has 1,000 timed calls)"
		printf "wrong beyond chance: %d\n", $17
	}'
