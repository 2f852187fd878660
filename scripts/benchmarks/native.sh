#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Usage: [FLAVOR=] [WORKLOAD=FILE.c] [ROUNDS=41] [RESULTS=DIR] scripts/benchmarks/native.sh
# The clock ticks that each profiler adds to a call on this machine's CPU. The kernel's
# own objects run in user space; nothing is loaded into this machine's kernel. FILE.c is
# one more workload: freestanding C that defines void workload(void). The medians also go
# to native.csv in DIR, which is build/bench, and every round to native-rounds.txt.

set -euo pipefail
# shellcheck source=scripts/lib.sh
. "$(dirname "$0")/../lib.sh"

: "${FLAVOR:=default}" "${ROUNDS:=41}"
[[ $(uname -m) = x86_64 && ${ARCH:-x86_64} = x86_64 ]] ||
	die "this runs x86-64 code on the host; for another architecture, use BENCH=cost"
[[ $FLAVOR = default || $FLAVOR = hardened ]] ||
	die "only the default and hardened flavors have a stock kernel to compare with"
[[ $ROUNDS =~ ^[1-9][0-9]{0,3}$ ]] || die "ROUNDS must be from 1 to 9999, not '$ROUNDS'"
[[ -z ${WORKLOAD:-} || -f $WORKLOAD ]] || die "WORKLOAD: there is no file '$WORKLOAD'"

here=$TOP/scripts/benchmarks/native results=${RESULTS:-$BUILD/bench}
programs=$BUILD/bench/native-$FLAVOR
lock "$programs.lock"
mkdir -p "$results"
"$here/build" "$FLAVOR" "$programs" ${WORKLOAD:+"$WORKLOAD"}

# measure PROFILER WORKLOAD
measure() {
	local program=$programs/ours-$2 output

	[ "$1" != stock ] || program=$programs/stock-$2
	output=$("$program" "$1" 2>&1) || die "$1 failed on the $2 workload: $output" \
		"$(nm "$program" | sed -n "s/^${output##* } . \(.*\)/(\1, which is not linked in)/p")"
	echo "$output"
}

# In turn, so that a noisy neighbour hits all alike. Each round starts and calibrates anew.
for ((round = 0; round < ROUNDS; round++)); do
	for workload in empty tree stalls maple ${WORKLOAD:+user}; do
		for profiler in stock time paths count sample; do
			figures=$(measure $profiler "$workload")
			echo "$round $profiler $workload $figures"
		done
	done
done >"$results/native-rounds.txt"

echo "TSC ticks, $FLAVOR objects, on$(sed -n '/^model name/ { s/[^:]*://p; q }' /proc/cpuinfo)"
echo "Medians of $ROUNDS rounds, with the quartiles in brackets"
awk -v csv="$results/native.csv" -v flavor="$FLAVOR" -f "$here/report.awk" \
	"$results/native-rounds.txt"
echo "Left out: cli and sti, which are no-ops in user space, on both sides."
[ "$FLAVOR" = default ] ||
	echo "The objects run as they were built: with every thunk, and no patching at boot."
