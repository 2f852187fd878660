#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Usage: scripts/benchmarks/realtime.sh
# How long a start and a stop take while real-time tasks hold 7 of 8 CPUs, beside
# the graph tracer, by the clock.

set -euo pipefail
# shellcheck source=scripts/lib.sh
. "$(dirname "$0")/../lib.sh"

"$TOP/scripts/run-qemu" --smp 8 --timeout 3000 -- /selftests/bench/realtime.sh 2 | awk '
	BEGIN { printf "%-16s %8s %8s\n", "Seconds", "start", "stop" }
	{ printf "%-16s %8.1f %8.1f\n", $1, $2 / 1000, $3 / 1000 }'
