#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# Profiling from boot. It must be the first test after one.
# guests: default:--append=funcprof=paths,--append=ftrace_filter=*init*
# guests: default:--append=funcprof=sample,--append=ftrace_filter=*init*
# shellcheck shell=dash

# shellcheck source=tools/testing/selftests/funcprof/lib.sh
. "$(dirname "$0")/lib.sh"

# The profile is read before run_tests puts the settings back.
if grep -qwE 'funcprof=(paths|sample)' /proc/cmdline; then
	BOOT=$(mktemp -d)
	cp "$TRACING/funcprof/status" "$TRACING/funcprof/functions" \
		"$TRACING/funcprof/folded" "$BOOT"
fi

test_the_initcalls_are_in_the_profile() {
	[ -n "$BOOT" ] ||
		skip "needs funcprof=paths or funcprof=sample on the kernel's command line"
	contains status "$(cat "$BOOT/status")" '^state: running'
	equal "calls of an initcall" "$(table "$BOOT/functions" hits function=ext4_init_fs)" 1
	equal "calls of the set-up before them" \
		"$(table "$BOOT/functions" hits function=driver_init)" 1
	at_least "initcalls" "$(table "$BOOT/functions" hits function=do_one_initcall)" 100
	contains "the command line" "$CMDLINE" "funcprof=$(status mode "$BOOT") "
	if [ "$(status mode "$BOOT")" = paths ]; then
		contains stacks "$(cat "$BOOT/folded")" 'do_one_initcall;ext4_init_fs;'
	else
		at_least "untimed calls" "$(table "$BOOT/functions" untimed | sum)" 1
	fi
	equal "lost calls" "$(grep '^lost_.*: [1-9]' "$BOOT/status")" ""
}

run_tests
