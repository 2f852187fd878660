#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Usage: tests/run.sh PROGRAM...
# Run cmocka programs, TAP scripts and fuzz targets, and print one TAP stream.
# "make check" builds them and calls this. A fuzz run is FUZZ_RUNS inputs long,
# or FUZZ_SECONDS.

set -u
# To libFuzzer, 0 is for ever.
[[ ${FUZZ_SECONDS:-1} =~ ^[1-9][0-9]*$ ]] ||
	{ echo "a fuzz run's length must be a positive whole number" >&2; exit 2; }
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
export CMOCKA_MESSAGE_OUTPUT=TAP DATA=$PWD/tests/data
# A sanitizer's verdict must not pass for an exit status that a test expects.
export ASAN_OPTIONS=exitcode=99 UBSAN_OPTIONS=exitcode=99:print_stacktrace=1
count=0 failed=0

result() {
	count=$((count + 1))
	[ "$1" = ok ] || failed=$((failed + 1))
	echo "$1 $count - $2"
}

fuzz() {
	local name=${1##*/fuzz-} seeds=("$DATA") length=(-runs="${FUZZ_RUNS:-10000}")

	[ -z "${FUZZ_SECONDS:-}" ] || length=(-max_total_time="$FUZZ_SECONDS")
	[ ! -d "tests/seeds/$name" ] || seeds=("tests/seeds/$name")
	mkdir "$scratch/$name"
	if "$1" -seed=1 "${length[@]}" -max_len=4096 -timeout=30 -close_fd_mask=3 \
		-artifact_prefix="$1-" "$scratch/$name" "${seeds[@]}" \
		>"$scratch/fuzz.log" 2>&1; then
		sed -n 's/^Done \([0-9]*\) runs.*/ok - survives \1 inputs/p' "$scratch/fuzz.log"
	else
		tail -n 60 "$scratch/fuzz.log"
		return 1
	fi
}

for program; do
	suite=$(basename "$program" .sh)
	case $suite in
	fuzz-*) fuzz "$program" ;;
	*) timeout 600 "$program" ;;
	esac >"$scratch/output" 2>&1 </dev/null
	status=$? before=$count failed_before=$failed

	while IFS= read -r line; do
		if [[ $line =~ ^(ok|not\ ok)(\ [0-9]+)?(\ -)?\ (.*) ]]; then
			result "${BASH_REMATCH[1]}" "${suite#test-}: ${BASH_REMATCH[4]}"
		elif ! [[ $line =~ ^(1\.\.[0-9]+$|#\ (not\ )?ok\ -|TAP\ version) ]]; then
			echo "# ${line#\# }"
		fi
	done <"$scratch/output"
	if [ $status != 0 ] && [ $failed = $failed_before ]; then
		result 'not ok' "${suite#test-}: exited with status $status"
	elif [ $count = $before ]; then
		result 'not ok' "${suite#test-}: ran no test"
	fi
done
echo "1..$count"
[ $failed = 0 ]
