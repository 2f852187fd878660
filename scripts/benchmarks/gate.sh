#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Usage: scripts/benchmarks/gate.sh
# How often "funcprof diff --fail-above 10%" fails on identical work, and how often it names a
# function that was made 30% slower. Times are by the clock, so leave the host idle meanwhile.

set -euo pipefail
# shellcheck source=scripts/lib.sh
. "$(dirname "$0")/../lib.sh"

TRIALS=20
runs=$BUILD/bench/gate
rm -rf "$runs"
mkdir -p "$runs"
"$TOP/scripts/run-qemu" --smp 1 --timeout 3000 --out "$runs" -- /selftests/bench/gate.sh $TRIALS
cd "$runs"

# fails ARGUMENT...: whether the gate does. What it names is left in "said".
fails() {
	local status=0

	"$BUILD/funcprof" diff --fail-above 10% "$@" >/dev/null 2>said || status=$?
	[ $status -le 1 ] || die "$(cat said)"
	[ $status = 1 ]
}

alarms=0 single_alarms=0 found=0
for trial in $(seq $TRIALS); do
	before=("same-$((trial - 1))".?.data)
	! fails --before "${before[@]}" --after "same-$trial".?.data || alarms=$((alarms + 1))
	! fails --metric avg --min-change 1us "${before[4]}" "same-$trial.1.data" ||
		single_alarms=$((single_alarms + 1))
	if fails --before "${before[@]}" --after "slow-$trial".?.data && grep -q ' fpw_leaf .*: ' said; then
		found=$((found + 1))
	fi
done

# row WHAT TRIALS COMPARISON TARGET
row() {
	local verdict=met

	(("$2 $3 $4")) || verdict=MISSED
	printf '%-46s %2d of %d  %s %2d  %s\n' "$1" "$2" $TRIALS "$3" "$4" $verdict
}

row 'Identical work fails, five runs a side' $alarms '<=' 1
row 'Identical work fails, one run a side' $single_alarms '<=' 1
row 'The slower function is named, five runs a side' $found '>=' 18
