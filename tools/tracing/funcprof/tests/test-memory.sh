#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Running out of memory is an error, never output with a part missing.

# shellcheck source=tests/lib.sh
. "$(dirname "$0")/lib.sh"
# shellcheck source=tests/fake-tracefs.sh
. "$SOURCE/tests/fake-tracefs.sh"

# under_limits COMMAND...: with ever more memory, it fails for lack of it until its output is whole.
under_limits() {
	local kb status failures=0

	"$PLAIN_FUNCPROF" "$@" >whole
	# The least with which the libraries load.
	for ((kb = 4000; kb < 200000; kb += 1000)); do
		! (ulimit -v $kb && "$PLAIN_FUNCPROF" --version) >/dev/null 2>&1 || break
	done
	for ((kb += 500; kb < 400000; kb += kb / 8)); do
		status=0
		(ulimit -v $kb && exec "$PLAIN_FUNCPROF" "$@") >stdout 2>stderr || status=$?
		[ $status != 0 ] || break
		assert_equal "2 at $kb KB" "$status at $kb KB"
		assert_contains "$(cat stderr)" 'out of memory'
		failures=$((failures + 1))
	done
	cmp whole stdout || fail "with $kb KB, a part is missing from: $*"
	[ $failures -gt 1 ] || fail "memory was never short for: $*"
}

large_profile() {
	printf '%s\n' 'funcprof profile 1' '==> functions <==' \
		'function module offset hits open untimed total_ns self_ns'
	seq "$1" | sed 's/.*/function_& vmlinux & 4 0 0 100& 10&/'
	printf '%s\n' '==> slow_calls <==' 'time_ns cpu tid comm duration_ns function'
	seq "$2" | sed 's/.*/& 0 1 a_task_with_a_long_name 5000& some_slow_function_&/'
	echo '==> end <=='
}

test_a_large_section_is_whole_in_every_format() {
	large_profile 1 50000 >data
	under_limits report data --format json
	under_limits report data --section slow_calls --format csv
	under_limits export -i data --format html -o -
}

test_many_functions_are_whole_when_compressed() {
	large_profile 20000 0 | gzip >data
	under_limits merge -o - data
	under_limits export -i data --format pprof -o -
}

test_a_run_that_has_no_memory_for_its_profile_still_puts_back() {
	fake_tracefs
	truncate -s 1G tracefs/funcprof/paths
	(
		ulimit -v 200000
		assert_error 'out of memory' "$PLAIN_FUNCPROF" record -a --no-compensate -- true
	)
	assert_equal '0 1' \
		"$(grep -h . tracefs/{function_profile_enabled,funcprof/compensate} | xargs)"
	test ! -e funcprof.data
}

run_tests
