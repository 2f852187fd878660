#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Usage: [ARCH=] scripts/benchmarks/slow.sh
# The instructions that a slow-call threshold adds to a profiled call.

set -euo pipefail
# shellcheck source=scripts/lib.sh
. "$(dirname "$0")/../lib.sh"

"$TOP/scripts/run-qemu" --arch "${ARCH:-x86_64}" --icount --timeout 300 -- /selftests/bench/slow.sh |
	awk -v target=5 '
	BEGIN {
		format = "%-8s %10s %14s %14s %7s %8s %10s\n"
		printf format, "route", "off", "5ms unreached", "1us unreached", "target", "verdict", "an event"
	}
	{
		met = $3 - $2 <= target && $4 - $2 <= target
		missed += !met
		printf format, $1, $2, sprintf("%+.1f", $3 - $2), sprintf("%+.1f", $4 - $2),
			"+" target, met ? "met" : "MISSED", sprintf("%+.0f", $5 - $2)
	}
	END { exit missed || !NR }'
