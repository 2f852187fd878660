# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# For bench/bench-*.sh. $FUNCPROF is the optimized command, $HELPERS holds the built
# bench/*.c, and $scratch is a folder. The script fails if a row misses its target.

set -euo pipefail
: "${FUNCPROF:?run this through make bench}"
scratch=$(mktemp -d)
missed=0
finish() {
	local status=$?

	rm -rf "$scratch"
	exit $((status ? status : missed))
}
trap finish EXIT

# row WHAT RESULT UNIT [AT_MOST]
row() {
	local verdict=''

	if [ $# -gt 3 ]; then
		verdict=met
		awk "BEGIN { exit !($2 <= $4) }" || verdict=MISSED missed=1
	fi
	printf '%-56s %12s %12s  %s\n' "$1" "$2 $3" "${4:+<= $4 $3}" "$verdict"
}
