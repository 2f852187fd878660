#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Usage: [ARCH=] scripts/benchmarks/profiler.sh
# The function profiler's cost and accuracy beside the stock profiler's: by the
# clock (emulated, unless the host has KVM), and counted in instructions. The
# graph tracer, perf and bpftrace are counted too, on x86-64.

set -euo pipefail
# shellcheck source=scripts/lib.sh
. "$(dirname "$0")/../lib.sh"

results=$BUILD/bench-profiler.txt
: >"$results"
for timing in clock icount; do
	for flavor in stock default; do
		say "  measuring $flavor by $timing"
		options=(--arch "${ARCH:-x86_64}" --flavor "$flavor" --smp 1 --timeout 3000)
		[ $timing = clock ] || options+=(--icount)
		"$TOP/scripts/run-qemu" "${options[@]}" -- /selftests/bench/profiler.sh |
			sed "s/^/$timing $flavor /" >>"$results"
	done
done

# other TOOL FLAVOR [OPTION]...
other() {
	say "  measuring $1 by icount"
	"$TOP/scripts/build-kernel" x86_64 "$2"
	"$TOP/scripts/run-qemu" --flavor "${@:2}" --icount --timeout 3000 -- \
		/selftests/bench/others.sh "$1" | sed "s/^/icount $1 /" >>"$results"
}

if [ "${ARCH:-x86_64}" = x86_64 ]; then
	"$TOP/scripts/install-deps" bpf
	other graph stock
	other perf stock --add "$("$TOP/scripts/benchmarks/build-perf")"
	other bpftrace bpf --add /usr/bin/bpftrace --memory 2048
fi
awk -f "$TOP/scripts/benchmarks/profiler.awk" "$results"
