# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# For tests/test-*.sh: source this, define functions named test_WHAT_IT_SHOWS and
# end with run_tests. Each runs under "set -e" in an empty folder of its own.
# "funcprof" is the sanitized command, $DATA is tests/data, $SOURCE is the
# command's source folder, and $PLAIN_FUNCPROF is the command without the sanitizers.

: "${FUNCPROF:?run this through make check}"
SOURCE=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
DATA=$SOURCE/tests/data
# No test may come near the kernel of the machine that it runs on.
export FUNCPROF_TRACEFS=/nonexistent LC_ALL=C.UTF-8 DATA

funcprof() {
	"$FUNCPROF" "$@"
}

fail() {
	printf '%s\n' "$@" >&2
	exit 1
}

# assert_equal EXPECTED ACTUAL
assert_equal() {
	[ "$1" = "$2" ] || fail "expected: $1" "     got: $2"
}

# assert_contains TEXT PART
assert_contains() {
	[[ $1 == *"$2"* ]] || fail "expected to find: $2" "in: $1"
}

# assert_lacks TEXT PART
assert_lacks() {
	[[ $1 != *"$2"* ]] || fail "expected not to find: $2" "in: $1"
}

# assert_output COMMAND... <<EOF: it succeeds and prints just that.
assert_output() {
	cat >.expected
	"$@" >.actual </dev/null || fail "status $? from: $*"
	diff -u .expected .actual >&2 || fail "wrong output from: $*"
}

# assert_status STATUS COMMAND...: its output is left in the files stdout and stderr.
assert_status() {
	local status=0

	"${@:2}" >stdout 2>stderr || status=$?
	[ "$status" = "$1" ] || fail "status $status, not $1, from: ${*:2}" "$(cat stderr)"
}

# assert_error MESSAGE COMMAND...: it exits with 2, and MESSAGE is part of what it says.
assert_error() {
	assert_status 2 "${@:2}"
	assert_contains "$(cat stderr)" "$1"
}

run_tests() {
	local test name folder status=0

	folder=$(mktemp -d)
	for test in $(compgen -A function test_); do
		mkdir "$folder/$test"
		name=${test#test_}
		export FUNCPROF_RUN_DIR=$folder/$test.run
		(
			set -eE -o pipefail
			trap 'echo "line $LINENO failed: $BASH_COMMAND" >&2' ERR
			cd "$folder/$test"
			"$test"
		) >"$folder/log" 2>&1
		# Not "if (...)", which would turn "set -e" off inside.
		# shellcheck disable=SC2181
		if [ $? = 0 ]; then
			echo "ok - ${name//_/ }"
		else
			echo "not ok - ${name//_/ }"
			sed 's/^/# /' "$folder/log"
			status=1
		fi
	done
	rm -rf "$folder"
	return $status
}
