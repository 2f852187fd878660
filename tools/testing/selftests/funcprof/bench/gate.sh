#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=dash
# Usage: bench/gate.sh TRIALS
# Leave sets of five runs in /out: same-0 to same-TRIALS of identical work, and slow-1 to
# slow-TRIALS, in which fpw_leaf takes 30% longer. Every function is profiled.

set -e
# shellcheck source=tools/testing/selftests/funcprof/lib.sh
. "$(dirname "$0")/../lib.sh"

# record_set NAME LEAF_NS
#
# Without a journal, ext4 steps over each inode deleted in the last 6 minutes when it looks for
# a free one, so a run would work harder for those before it. So each first puts the date
# forward by 10 minutes.
record_set() {
	funcprof record --repeat 5 -o "/out/$1.data" -- sh -ec "date -s @\$((\$(date +%s) + 600))
	for _ in 1 2 3 4; do
		$HERE/../timed_work mix /mnt 2
		echo leaf 50 $2 >/sys/kernel/debug/funcprof_workload
	done" >/dev/null 2>/tmp/log || fail "$(cat /tmp/log)"
}

reset_tracing
mount_ext4
record_set same-0 100000
for trial in $(seq "$1"); do
	record_set "slow-$trial" 130000
	record_set "same-$trial" 100000
done
