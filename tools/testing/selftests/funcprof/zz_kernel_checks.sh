#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# What the kernel's own checkers found: KUnit at boot, and kmemleak after all other tests.
# guests: debug:--smp=2 latency:--smp=2
# shellcheck shell=dash

# shellcheck source=tools/testing/selftests/funcprof/lib.sh
. "$(dirname "$0")/lib.sh"

# The log may have wrapped since, so the guest's init keeps its start.
test_kunit_suites_pass() {
	need_config FUNCPROF_KUNIT_TEST
	grep -qw kunit.enable=1 /proc/cmdline || skip "needs kunit.enable=1"
	grep -A8 'EXPECTATION\|ASSERTION\|not ok' /boot.log || true
	for suite in math stats table format; do
		contains "the boot log" "$(grep ' ok ' /boot.log)" "\] ok [0-9]+ funcprof_$suite$"
	done
	equal failures "$(grep -c 'not ok' /boot.log)" 0
}

test_kmemleak_finds_nothing() {
	need_config DEBUG_KMEMLEAK
	# An object is reported once it is five seconds old, and unchanged between two scans.
	echo scan >/sys/kernel/debug/kmemleak
	sleep 5
	echo scan >/sys/kernel/debug/kmemleak
	equal leaks "$(cat /sys/kernel/debug/kmemleak)" ""
}

test_lockdep_is_still_on() {
	need_config PROVE_LOCKING
	contains lockdep_stats "$(cat /proc/lockdep_stats)" 'debug_locks: +1'
}

run_tests
