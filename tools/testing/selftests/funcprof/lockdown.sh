#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# Lockdown for confidentiality. It lasts until the next boot, so each test has a guest to itself.
# guests: debug:--append=funcprof_may_lock_down
# guests: debug:--append=lockdown=confidentiality,--append=funcprof=count
# shellcheck shell=dash

# shellcheck source=tools/testing/selftests/funcprof/lib.sh
. "$(dirname "$0")/lib.sh"

# Under lockdown there are no files to look for, or to reset.
can_test() {
	[ "$(id -u)" = 0 ]
}

reset_tracing() {
	cd "$TRACING" || exit 1
}

test_lockdown_at_boot_keeps_the_profiler_off() {
	grep -qw lockdown=confidentiality /proc/cmdline || skip "needs a boot under lockdown"
	contains "the boot log" "$(grep funcprof: /boot.log)" 'could not start at boot: -(EPERM|1)'
	equal files "$(our_files 2>/dev/null)" ""
}

test_lockdown_closes_every_file() {
	grep -qw funcprof_may_lock_down /proc/cmdline || skip "needs a guest to lock down"
	files=$(our_files)
	# shellcheck disable=SC2086
	cat $files >/dev/null
	mount -t securityfs none /sys/kernel/security
	echo confidentiality >/sys/kernel/security/lockdown
	for file in $files; do
		contains "reading $file" "$({ true <"$file"; } 2>&1)" 'not permitted'
		contains "writing $file" "$({ true >>"$file"; } 2>&1)" 'not permitted'
	done
}

run_tests
