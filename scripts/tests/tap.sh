# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# Reporting for checks that run on the host. Source it.

TAP_NUMBER=0
TAP_STATUS=0

# check NAME COMMAND...: run it under "set -e", and show its output if it fails.
check() {
	local name=$1 output status

	shift
	TAP_NUMBER=$((TAP_NUMBER + 1))
	set +e
	output=$(set -e; "$@" 2>&1)
	status=$?
	set -e
	if [ $status = 0 ]; then
		echo "ok $TAP_NUMBER $name"
	else
		printf '%s\n' "$output" | sed 's/^/# /'
		echo "not ok $TAP_NUMBER $name"
		TAP_STATUS=1
	fi
}

finish() {
	echo "1..$TAP_NUMBER"
	exit $TAP_STATUS
}
