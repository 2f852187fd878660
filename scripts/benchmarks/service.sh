#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Usage: scripts/benchmarks/service.sh
# How much "funcprof record" slows a service that switches tasks for each request, redis over
# the guest's loopback, and how much it says that it does. Instructions are counted.

set -euo pipefail
# shellcheck source=scripts/lib.sh
. "$(dirname "$0")/../lib.sh"

"$TOP/scripts/install-deps" service
"$TOP/scripts/run-qemu" --icount --timeout 3000 --add /usr/bin/redis-check-rdb \
	--add /usr/bin/redis-benchmark -- /selftests/bench/service.sh | awk '
	NR == 1 {
		format = "%-28s %10s %9s %9s  %s\n"
		printf format, "Scope", "requests/s", "slowdown", "reported", "targets"
		printf format, "off", sprintf("%.0f", off = $1), "", "", ""
		next
	}
	{
		rate = $1
		reported = $2
		sub(/^[^ ]* [^ ]* /, "")
		slowdown = off / rate
		verdict = "within 20% " (reported >= 0.8 * slowdown && reported <= 1.2 * slowdown ? "met" : "MISSED")
		if (/-f/)
			verdict = verdict ", 1.02 " (slowdown <= 1.02 ? "met" : "MISSED")
		if (/--overhead/)
			verdict = verdict ", 1.025 " (slowdown <= 1.025 ? "met" : "MISSED")
		printf format, $0, sprintf("%.0f", rate), sprintf("%.3f", slowdown), reported, verdict
	}'
