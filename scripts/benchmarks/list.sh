#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Usage: [ARCH=] scripts/benchmarks/list.sh
# The CPU time of funcprof list beside that of perf probe -L, on the default
# flavor's vmlinux: the least of five runs. perf stops at the first function of
# a name, so the functions come from the start, middle and end of the file. The
# last two are inlined all over it, and perf reads only the first unit with one.

set -euo pipefail
# shellcheck source=scripts/lib.sh
. "$(dirname "$0")/../lib.sh"

vmlinux=$BUILD/${ARCH:-x86_64}-default/vmlinux
command -v perf >/dev/null || "$TOP/scripts/install-deps" tool-list-test
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# least_ms COMMAND...
least_ms() {
	local TIMEFORMAT='%3U %3S'

	for _ in 1 2 3 4 5; do
		{ time HOME=$work DEBUGINFOD_URLS='' "$@" >"$work/out" 2>"$work/errors"; } 2>&1
		grep -q '^<' "$work/out" || die "$* listed nothing: $(cat "$work/errors")"
	done | awk 'NR == 1 || $1 + $2 < least { least = $1 + $2 } END { print least * 1000 }'
}

printf '%-32s %10s %10s  %s\n' 'list, CPU time' funcprof perf 'target: no slower'
for wanted in start_kernel schedule kfree vfs_read m_show tcp_sendmsg list_del atomic_read \
	kernel/sched/core.c:3800-3900; do
	ours=$(least_ms "$BUILD/funcprof" list -k "$vmlinux" $wanted)
	theirs=$(least_ms perf --no-pager probe -k "$vmlinux" -L $wanted)
	verdict=met
	[ "$ours" -le "$theirs" ] || verdict=MISSED
	printf '%-32s %7s ms %7s ms  %s\n' $wanted "$ours" "$theirs" $verdict
done
