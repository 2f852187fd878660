#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=dash
# Usage: bench/slow.sh
# For each route through the hook, print the nanoseconds per call of an empty
# function: with no threshold, with one that is not reached, and with one that is.

set -e
# shellcheck source=tools/testing/selftests/funcprof/lib.sh
. "$(dirname "$0")/../lib.sh"

CALLS=20000

# measure THRESHOLD ENABLE
measure() {
	echo "$1" >funcprof/slow_threshold
	echo "$2" >events/funcprof/slow_call/enable
	work empty 100
	work empty $CALLS
	awk "BEGIN { printf \" %.1f\", $(work_result) / $CALLS }"
}

for route in "fused time 1" "paths paths 1" "shared time 0"; do
	# shellcheck disable=SC2086
	set -- $route
	reset_tracing
	echo "$2" >funcprof/mode
	echo "$3" >funcprof/fused
	# Otherwise an empty function takes no time, and reaches no threshold.
	echo 0 >funcprof/compensate
	only fpw_empty
	start
	printf %s "$1"
	measure 0 0
	measure 5ms 1
	measure 1us 1
	measure 1ns 1
	echo
done
measure 0 0 >/dev/null
reset_tracing
