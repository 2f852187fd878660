#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# An arm64 kernel that may be a KVM host without VHE keeps off the counter that guests shift.
# guests: arm64-default:--icount,--machine=virtualization=on
# shellcheck shell=dash

# shellcheck source=tools/testing/selftests/funcprof/lib.sh
. "$(dirname "$0")/lib.sh"

test_times_come_from_the_physical_counter() {
	need_exact
	grep -q 'started at EL2' /boot.log || skip "needs an arm64 kernel that was started at EL2"
	only fpw_leaf
	profile leaf 1000 2000
	equal "the clock, and the hook" "$(status clock) $(status hook)" "cntpct fused"
	near self_ns "$(field fpw_leaf self_ns)" 2000000 2
}

run_tests
