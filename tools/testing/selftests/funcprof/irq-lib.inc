# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=dash disable=SC2034
# What the tests of the interrupt collectors share. Source it after lib.sh, with
# COLLECTOR set to the folder in funcprof/ that the tests are about.

export LATENCY=/sys/kernel/debug/funcprof_latency
MS=1000000

reset_more() {
	local folder

	for folder in "$TRACING"/funcprof/irqs "$TRACING"/funcprof/*off; do
		[ -d "$folder" ] || continue
		echo 0 >"$folder/enable"
		echo 1 >"$folder/reset"
		echo 0 >"$folder/threshold"
		[ -f "$folder/top" ] || continue
		echo >"$folder/limits"
		echo >"$folder/range"
		echo 8 >"$folder/top"
	done
	set_default events/funcprof/enable 0
	load_module funcprof_latency
	# The last reset comes after the last test, and its folder.
	[ ! -d "$TMP" ] || use "$COLLECTOR"
}

# use COLLECTOR: go to its folder.
use() {
	need_config "FUNCPROF_$(echo "$1" | tr '[:lower:]' '[:upper:]')"
	cd "$TRACING/funcprof/$1" || exit 1
}

# cause COMMAND [A [B [C]]]: see kernel/trace/funcprof/tests/modules/funcprof_latency.c.
cause() {
	echo "$*" >$LATENCY
}

# collect COMMAND...: a whole run of one such command.
collect() {
	echo 1 >enable
	cause "$@"
	echo 0 >enable
}

key() {
	sed -n "s/^$1: //p" status
}

# about WHAT GOT NS: a wait of NS, which an emulator that is held up makes longer.
about() {
	if is_exact; then
		between "$1" "$2" $(($3 - $3 / 1000)) $(($3 + $3 / 100 + 10000))
	else
		at_least "$1" "$2" $(($3 - $3 / 100))
	fi
}

# site FUNCTION COLUMN: of the worst sections that start in FUNCTION.
site() {
	sed 's/+0x[0-9a-f]*//g' worst >"$TMP/worst"
	table "$TMP/worst" "$2" "start=$1"
}

# places FILE COLUMN [KEY=VALUE]...: as csv, where a place is just its function.
places() {
	local file=$1

	shift
	sed 's/+0x[0-9a-f]*//g' "$file" | csv - "$@"
}

# traced EVENT COMMAND...: what that event has logged during the command.
traced() {
	local event=$1

	shift
	: >"$TRACING/trace"
	echo 1 >"$TRACING/events/funcprof/$event/enable"
	"$@"
	echo 0 >"$TRACING/events/funcprof/$event/enable"
	grep -v '^#' "$TRACING/trace" || true
}
