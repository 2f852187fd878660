#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# Usage: realtime.sh ROUNDS
# While real-time tasks hold all CPUs but the first, start and stop the profiler and the graph
# tracer in turn, on every function. Print "WHO START_MS STOP_MS" for each time.
# shellcheck shell=dash

# shellcheck source=tools/testing/selftests/funcprof/lib.sh
. "$(dirname "$0")/../lib.sh"
set -e

# Set NOW to the time in milliseconds.
now() {
	read -r NOW _ </proc/uptime
	NOW=${NOW%.*}${NOW#*.}0
}

# switch WHO FILE ON OFF
switch() {
	local began started

	now
	began=$NOW
	echo "$3" >"$2"
	now
	started=$NOW
	echo "$4" >"$2"
	now
	echo "$1 $((started - began)) $((NOW - started))"
}

cd "$TRACING"
others=$(seq 1 $(($(nproc) - 1)))
pin 0
for cpu in $others; do
	"$HERE/../realtime" "$cpu" "/tmp/held$cpu" &
	until [ -f "/tmp/held$cpu" ]; do sleep 0.1; done
done
for _ in $(seq "$1"); do
	switch funcprof function_profile_enabled 1 0
	switch function_graph current_tracer function_graph nop
done
rm /tmp/held*
wait
