#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Usage: scripts/benchmarks/command.sh
# The funcprof command's own benchmarks, which run on the host.

set -euo pipefail
# shellcheck source=scripts/lib.sh
. "$(dirname "$0")/../lib.sh"

make -s -C "$TOP/tools/tracing/funcprof" O="$BUILD" bench
