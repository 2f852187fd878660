#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Usage: scripts/benchmarks/locks.sh
# The instructions that watching adds to one lock wait, beside hist triggers that
# do the same on the stock kernel. Fails if a target is missed.

set -euo pipefail
# shellcheck source=scripts/lib.sh
. "$(dirname "$0")/../lib.sh"

for flavor in stock default; do
	"$TOP/scripts/run-qemu" --arch "${ARCH:-x86_64}" --flavor $flavor --icount --timeout 600 \
		-- "$(cat "$TOP/scripts/benchmarks/locks.guest")"
done | awk '
	{ for (i = 2; i <= 4; i++) cost[$1, i] = $i }

	function added(name, i) {
		return cost[name, i] - cost["stock", i]
	}

	# The stock tracepoints do not fire for this spinlock wait.
	function row(title, name, most, rival,    i, met, last) {
		last = name ~ /^hist/ ? 3 : 4
		met = (name, 2) in cost
		printf "%-32s", title
		for (i = 2; i <= 4; i++) {
			printf "%10s", i <= last ? added(name, i) : "-"
			if (most != "" && added(name, i) > most)
				met = 0
			if (rival != "" && i < 4 && added(name, i) >= added(rival, i))
				met = 0
		}
		if (most != "" || rival != "")
			printf "  %s: %s", most != "" ? "at most " most : "below hist", met ? "met" : "MISSED"
		print ""
		missed += !met
	}

	END {
		printf "%-32s%10s%10s%10s  target\n", "Instructions added to a wait",
			"semaphore", "mutex", "spinlock"
		row("off", "off", 2)
		row("dropped by the duration filter", "dropped", 150)
		row("recorded by lock", "lock", "", "hist_lock")
		row("  hist trigger", "hist_lock")
		row("recorded by caller", "caller", "", "hist_stack")
		row("recorded by stack", "stack", "", "hist_stack")
		row("  hist trigger", "hist_stack")
		row("recorded by owner", "owner")
		row("recorded by owner stack", "owner_stack")
		exit missed > 0
	}'
