#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# Usage: bench/interrupts.sh
# Measure the interrupt collectors that this kernel has, on one CPU that counts
# instructions. Each line of output is "SETTING WORK NANOSECONDS".
# shellcheck shell=dash

set -e
# shellcheck source=tools/testing/selftests/funcprof/lib.sh
. "$(dirname "$0")/../lib.sh"

LATENCY=/sys/kernel/debug/funcprof_latency
PAIRS=100000
INTERRUPTS=2000
MIX_ROUNDS=20

# each COUNT COMMAND...: the time that the module reports, divided by COUNT.
each() {
	local count=$1

	shift
	echo "$*" >$LATENCY
	echo $(($(cat $LATENCY) / count))
}

measure() {
	echo "$1 bare $(each $PAIRS pairs $PAIRS 0)"
	echo "$1 lock $(each $PAIRS pairs $PAIRS 1)"
	echo "$1 interrupt $(each $INTERRUPTS raise $INTERRUPTS)"
	echo "$1 mix $("$HERE/../timed_work" mix /mnt $MIX_ROUNDS)"
}

reset_tracing
load_module funcprof_latency
mount_ext4
"$HERE/../timed_work" mix /mnt $MIX_ROUNDS >/dev/null

measure off
for collector in irqs irqsoff; do
	[ -d funcprof/$collector ] || continue
	echo 1 >funcprof/$collector/enable
	measure $collector
	echo 0 >funcprof/$collector/enable
done

# At its cheapest, without the functions inside a section.
if grep -qw irqsoff available_tracers; then
	echo 0 >options/function-trace
	echo irqsoff >current_tracer
	measure tracer
	echo nop >current_tracer
fi
