#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# Every tracefs file, status key, column and event field of an earlier release is still there.
# guests: debug:--smp=2
# shellcheck shell=dash

# shellcheck source=tools/testing/selftests/funcprof/lib.sh
. "$(dirname "$0")/lib.sh"
# shellcheck source=tools/testing/selftests/funcprof/released.inc
. "$HERE/released.inc"

test_nothing_is_renamed_moved_or_removed() {
	need_config FUNCPROF_LOCKS
	need_config FUNCPROF_IRQSOFF
	need_config PREEMPT_TRACER
	interface >"$TMP/now"
	equal "what has gone" "$(grep -vxFf "$TMP/now" "$HERE/released.txt")" ""
}

run_tests
