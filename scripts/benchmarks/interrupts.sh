#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Usage: [ARCH=] scripts/benchmarks/interrupts.sh
# The interrupt collectors' cost in instructions, beside Linux's irqsoff tracer.

set -euo pipefail
# shellcheck source=scripts/lib.sh
. "$(dirname "$0")/../lib.sh"

arch=${ARCH:-x86_64}
"$TOP/scripts/build-kernel" "$arch" latency
for flavor in stock default latency; do
	say "  measuring $flavor"
	"$TOP/scripts/run-qemu" --arch "$arch" --flavor $flavor --icount --timeout 600 -- \
		/selftests/bench/interrupts.sh | sed "s/^/$flavor /"
done >"$BUILD/bench-interrupts.txt"

awk '
	{ ns[$1, $2, $3] = $4 }

	function added(flavor, setting, work) {
		return ns[flavor, setting, work] - ns[flavor, "off", work]
	}

	function slowdown(flavor, setting, base) {
		return ns[flavor, setting, "mix"] / ns[base, "off", "mix"]
	}

	function row(name, setting, targets,    bare, lock, mix, verdict) {
		bare = added("latency", setting, "bare")
		lock = added("latency", setting, "lock")
		mix = slowdown("latency", setting, "latency")
		if (targets)
			verdict = sprintf("200 %s, 1.25x %s", bare <= 200 && lock <= 200 ? "met" : "MISSED",
					  mix <= 1.25 ? "met" : "MISSED")
		printf "%-24s %6d %6d %7.3fx  %s\n", name, bare, lock, mix, verdict
	}

	END {
		print "Instructions added to each off/on pair, and the slowdown of the mix"
		printf "%-24s %6s %6s %8s  %s\n", "", "bare", "lock", "mix", "targets"
		row("funcprof irqsoff", "irqsoff", 1)
		row("irqsoff tracer", "tracer", 0)
		printf "%-24s %6d %6d %7.3fx\n", "kernel off, over stock",
		       ns["latency", "off", "bare"] - ns["stock", "off", "bare"],
		       ns["latency", "off", "lock"] - ns["stock", "off", "lock"],
		       slowdown("latency", "off", "stock")
		printf "\nfuncprof irqs adds %d instructions to each handler; the mix takes %.3fx\n",
		       added("default", "irqs", "interrupt"), slowdown("default", "irqs", "default")
	}' "$BUILD/bench-interrupts.txt"
