#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# Usage: bench/sample.sh [ROUNDS]
# Run the mix under sample mode for ever longer, and print "cost ROUNDS CALLS TIMED BARE_NS NS".
# Then compare several runs of ROUNDS with time mode, as against_time in sample.inc does.
# shellcheck shell=dash

set -e
# shellcheck source=tools/testing/selftests/funcprof/lib.sh
. "$(dirname "$0")/../lib.sh"
SELFTESTS=$HERE/..
# shellcheck source=tools/testing/selftests/funcprof/sample.inc
. "$SELFTESTS/sample.inc"

ROUNDS=${1:-1000}

reset_tracing
mount_ext4
"$SELFTESTS/timed_work" mix /mnt 20 >/dev/null
bare=$("$SELFTESTS/timed_work" mix /mnt 400)

for rounds in 20 400 4000; do
	ns=$(profile_mix sample $rounds /tmp/sampled)
	calls=$(table /tmp/sampled hits | sum)
	echo "cost $rounds $calls $((calls - $(table /tmp/sampled untimed | sum)))" \
		"$((bare * rounds / 400)) $ns"
done

profile_mix time "$ROUNDS" /tmp/timed >/dev/null
for _ in 1 2 3 4; do
	profile_mix sample "$ROUNDS" /tmp/sampled >/dev/null
	against_time /tmp/timed /tmp/sampled | xargs
done
