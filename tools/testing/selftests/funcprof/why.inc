# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=dash
# What the tests that use kernel/trace/funcprof/tests/modules/funcprof_why.c share.
# Source it after tool-lib.inc.

export WHY=/sys/kernel/debug/funcprof_why
OURS=$TRACING/funcprof

why() {
	settle
	echo "$*" >$WHY
}

reset_more() {
	local file

	set_collectors 0
	for file in waits/pids waits/cgroup by_arg/functions; do
		[ ! -f "$OURS/$file" ] || echo >"$OURS/$file"
	done
	for file in slow_threshold slow_tree_calls waits/duration_filter waits/user_stacks; do
		set_default "$OURS/$file" 0
	done
	[ -d "$TMP" ] || return 0
	load_module funcprof_why
	cd "$TMP" || exit 1
}

# lost_in FOLDER: the counters of losses that are not 0.
lost_in() {
	grep '^lost_.*: [1-9]' "$1/status" || true
}
