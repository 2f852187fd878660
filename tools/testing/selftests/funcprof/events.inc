# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=dash
# What the tests of slow calls and of timelines share. Source it after lib.sh.

export EVENTS=/sys/kernel/debug/funcprof_events

# fire COMMAND [A [B [C]]]: see kernel/trace/funcprof/tests/modules/funcprof_events.c.
fire() {
	echo "$*" >$EVENTS
}
