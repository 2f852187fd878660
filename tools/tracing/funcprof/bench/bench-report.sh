#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# The time and memory that report takes, and how they grow with the profile.

# shellcheck source=bench/lib.sh
. "$(dirname "$0")/lib.sh"

# measure FUNCTIONS PATHS: the least CPU time of five runs in ms, and the peak memory in MB.
measure() {
	local TIMEFORMAT='%3U %3S'

	"$HELPERS/make-profile" "$1" "$2" | "$FUNCPROF" merge -o "$scratch/data" - 2>/dev/null
	for _ in 1 2 3 4 5; do
		time command time -f %M -o "$scratch/kb" "$FUNCPROF" report "$scratch/data" \
			>"$scratch/out"
	done 2>"$scratch/times"
	[ "$(grep -c _function_ "$scratch/out")" = "$1" ]
	ms=$(awk '{ print ($1 + $2) * 1000 }' "$scratch/times" | sort -n | sed -n 1p)
	mb=$(awk '{ printf "%.1f", $1 * 1024 / 1e6 }' "$scratch/kb")
}

ratio() {
	awk "BEGIN { printf \"%.1f\", $1 / $2 }"
}

measure 10000 100000
row 'report, 10,000 functions and 100,000 paths: CPU time' "$ms" ms 1000
row 'report, 10,000 functions and 100,000 paths: memory' "$mb" MB 200
small_ms=$ms small_mb=$mb
measure 100000 1000000
row 'report, ten times that: CPU time' "$(ratio "$ms" "$small_ms")" times 12
row 'report, ten times that: memory' "$(ratio "$mb" "$small_mb")" times 12
