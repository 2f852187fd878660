# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# A folder that stands in for tracefs, with a copy in "before". Source it after lib.sh.

fake_tracefs() {
	export FUNCPROF_TRACEFS=$PWD/tracefs
	mkdir -p tracefs/{funcprof,options}
	awk '/^==>/ { file = "tracefs/" $2; next } NF { print >file }' "$DATA/board.txt"
	(
		cd tracefs || exit
		printf '%s\n' vfs_read vfs_write __ftrace_invalid_address___64 copy schedule walk \
			>available_filter_functions
		echo 0 | tee function_profile_enabled options/function-fork >funcprof/subtree_depth
		echo | tee set_ftrace_{filter,notrace,pid,notrace_pid} >funcprof/subtree
		echo 0-1 >funcprof/cpus
		echo count >funcprof/mode
		echo none >funcprof/path_root
		echo 1 | tee funcprof/compensate >funcprof/fused
		echo 32768 >funcprof/max_memory_kb
		echo auto >funcprof/clock
		echo nop >current_tracer
	)
	cp -r tracefs before
}

# eventually COMMAND...: waits for it to succeed, for up to $PATIENCE seconds.
eventually() {
	local until=$((SECONDS + ${PATIENCE:-60}))

	while [ $SECONDS -lt $until ]; do
		! "$@" || return 0
		sleep 0.02
	done
	fail "never true: $*" "$(! declare -F screen || screen 2>&1)"
}

is_profiling() {
	grep -qx 1 tracefs/function_profile_enabled
}

is_put_back() {
	diff -r before tracefs >/dev/null
}

# in_background OPTION...: returns once the recorder, $!, is recording.
in_background() {
	: >log
	"$FUNCPROF" record "$@" 2>log &
	eventually grep -q Ctrl-C log
}

# ends_with STATUS PID
ends_with() {
	local status=0

	eventually test ! -e "/proc/$2"
	wait "$2" || status=$?
	assert_equal "$1" "$status"
}

# For "trap ... EXIT": a test that fails must leave no process behind.
kill_jobs() {
	jobs -p | xargs -r kill -KILL 2>/dev/null || true
}
