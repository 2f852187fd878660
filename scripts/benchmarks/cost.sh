#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Usage: [ARCH=] [FLAVOR=] scripts/benchmarks/cost.sh
# The instructions that the profiler adds to a call on any architecture or flavor,
# beside the stock profiler with the same options.

set -euo pipefail
# shellcheck source=scripts/lib.sh
. "$(dirname "$0")/../lib.sh"

arch=${ARCH:-x86_64} flavor=${FLAVOR:-default}
options=(--arch "$arch" --icount --timeout 3000)
[ "$flavor" != hardened ] ||
	options+=(--cpu Skylake-Client --append 'spectre_v2=retpoline retbleed=stuff')
case $arch-$flavor in
x86_64-default) target=0.33 ;;
arm64-default) target=0.50 ;;
mipsel-default) target=1.00 ;;
*) target='' ;;
esac

results=$BUILD/bench-cost-$arch-$flavor.txt
for side in "stock $(stock_flavor "$flavor")" "default $flavor"; do
	say "  measuring $arch-${side#* }"
	"$TOP/scripts/run-qemu" "${options[@]}" --flavor "${side#* }" -- /selftests/bench/profiler.sh cost |
		sed "s/^/icount ${side% *} /"
done >"$results"
awk -v cost_only=1 -v target="$target" -f "$TOP/scripts/benchmarks/profiler.awk" "$results"
