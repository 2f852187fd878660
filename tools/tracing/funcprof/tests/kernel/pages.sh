#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Usage: tests/kernel/pages.sh KBUILD_DIR
# Record a profile in a guest, and hold its HTML report to the command's CSV in Chromium.

set -euo pipefail
# shellcheck source=tests/kernel/lib.sh
. "$(dirname "$0")/lib.sh"
# shellcheck source=tests/kernel/list.inc
. "$(dirname "$0")/list.inc"
# shellcheck source=tests/export/lib.sh
. "$SOURCE/tests/export/lib.sh"

recorded=() debug_info=()
! grep -q ^CONFIG_FUNCPROF_IRQSOFF=y "$KBUILD/.config" || recorded=(--irqsoff)
! grep -q ^CONFIG_DEBUG_INFO=y "$KBUILD/.config" ||
	debug_info=(-k "$KBUILD" -M "$KBUILD/boot/modules")

# shellcheck disable=SC2016
in_guest --icount -- '
	set -e
	for module in workload latency contend; do insmod /lib/modules/funcprof_$module.ko; done
	funcprof record -o /out/data --paths -f "fpw_*,vfs_*" --locks=caller,stack --irqs --waits \
		--slow 1ms --slow-stack '"${recorded[*]}"' -- sh -ec "
		cd /sys/kernel/debug
		echo sites >funcprof_workload
		echo wait 10 3000 >funcprof_contend
		echo shared 1000000 0 4 >funcprof_latency
		echo locked 200000000 1 >funcprof_latency
		cat /nothing 2>/dev/null || true"'

cd "$WORK"
csv_in() {
	funcprof "${@:2}" --format csv >"$1" 2>/dev/null
}

funcprof export data --format html -o report.html "${debug_info[@]}" >&2
csv_in functions.csv report data
csv_in graph.csv graph data --depth 1 vfs_write
csv_in locks.csv locks -i data
csv_in waits.csv waits -i data
csv_in slow.csv report data --section slow_calls
[ ${#debug_info[@]} = 0 ] || csv_in list.csv list -i data "${debug_info[@]}" fpw_two_sites
[ ${#recorded[@]} = 0 ] || csv_in stacks.csv irqsoff -i data --show stacks
in_browser recorded.py
