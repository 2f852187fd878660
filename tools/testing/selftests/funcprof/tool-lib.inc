# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=dash
# What the tests of the funcprof command share. Source it after lib.sh.

export WORKLOAD=/sys/kernel/debug/funcprof_workload

reset_more() {
	# The last reset comes after the last test, and its folder.
	[ -d "$TMP" ] || return 0
	need_command
	cd "$TMP" || exit 1
}

# record WORK OPTION...: profile a shell that runs one workload command.
record() {
	local command=$1

	shift
	funcprof record "$@" -- sh -c "echo $command >$WORKLOAD"
}

# reported COLUMNS OPTION...: those columns of each row, on one line.
reported() {
	funcprof report --format csv --columns "$@" | sed 1d | xargs
}

settings() {
	(
		cd "$TRACING" || exit 1
		grep -r '' function_profile_enabled set_ftrace_* tracing_thresh options/function-fork \
			options/*-time
		[ ! -d funcprof ] || find funcprof -type f -perm -600 -exec grep -H '' {} +
	)
}

event_settings() {
	settings
	cat "$TRACING/set_event" "$TRACING/events/funcprof/slow_call/trigger"
	ls "$TRACING/instances"
}

# Makes 5 calls for each line written to the pipe "go", and answers through "done".
start_bystander() {
	mkfifo go 'done'
	while read -r _ <go; do
		work leaf 5 1000
		echo >'done'
	done &
	bystander=$!
	trap 'kill $bystander' EXIT
}

# fails_with PATTERN COMMAND...
fails_with() {
	local pattern=$1 status=0

	shift
	"$@" 2>"$TMP/stderr" || status=$?
	equal "the status of $*" $status 2
	contains "the message of $*" "$(cat "$TMP/stderr")" "$pattern"
}

# in_background OPTION...: returns once the recorder, $!, is recording.
in_background() {
	: >log
	funcprof record "$@" 2>log &
	until grep -q Ctrl-C log; do
		kill -0 $! || fail "record ended: $(cat log)"
		sleep 0.1
	done
}

# The user's own settings, a probe among them, outlast a run that a signal ends.
check_signals() {
	local signal before

	echo 'vfs_read vfs_write later_*:mod:absent' >"$TRACING/set_ftrace_filter"
	echo 'fpw_empty:traceoff' >>"$TRACING/set_ftrace_filter"
	echo fpw_leaf >"$TRACING/set_ftrace_notrace"
	echo 1 >"$TRACING/set_ftrace_pid"
	echo 5000 >"$TRACING/tracing_thresh"
	before=$(settings)
	for signal in INT TERM; do
		in_background -f fpw_leaf
		work leaf 12 1000
		kill -$signal $!
		wait $!
		equal "hits after SIG$signal" "$(reported function,hits)" fpw_leaf,12
		equal "the settings after SIG$signal" "$(settings)" "$before"
		rm funcprof.data
	done
	echo '!fpw_empty:traceoff' >>"$TRACING/set_ftrace_filter"
}
