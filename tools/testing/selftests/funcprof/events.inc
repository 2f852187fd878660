# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=dash
# What the tests of slow calls and of timelines share. Source it after lib.sh.

export EVENTS=/sys/kernel/debug/funcprof_events

# fire COMMAND [A [B [C]]]: see kernel/trace/funcprof/tests/modules/funcprof_events.c.
fire() {
	echo "$*" >$EVENTS
}

# csv FILE COLUMN [KEY=VALUE]...: as table, for CSV without quotes. An empty field reads "-".
csv() {
	local file=$1

	shift
	sed 's/ /_/g; s/^,/-,/; s/,,/,-,/g; s/,,/,-,/g; s/,$/,-/; s/,/ /g' "$file" | table - "$@"
}
