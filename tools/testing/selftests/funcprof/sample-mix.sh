#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# Sample mode on every function through real work, against the modes that take every call.
# guests: x86_64-default:--icount,--memory=512
# shellcheck shell=dash

# shellcheck source=tools/testing/selftests/funcprof/lib.sh
. "$(dirname "$0")/lib.sh"
SELFTESTS=$HERE
# shellcheck source=tools/testing/selftests/funcprof/sample.inc
. "$HERE/sample.inc"

ROUNDS=400

# The error in one run has a deviation of up to 4%, so the limit of 10% is for the mean of five.
test_the_estimates_are_those_of_time_mode() {
	need_exact
	need_config EXT4_FS
	mount_ext4
	cd "$TMP" || exit
	"$HERE/timed_work" mix /mnt 20
	profile_mix time $ROUNDS timed
	for seed in 1 2 3 4 5; do
		profile_mix sample $ROUNDS sampled$seed
		no_losses
		for function in vfs_rename ext4_da_write_begin do_pipe2 vfs_unlink; do
			equal "hits of $function" "$(table sampled$seed hits function=$function)" \
				"$(table timed hits function=$function)"
		done
	done
	against_time timed sampled? | tee result
	while read -r what figure rest; do
		case $what in
		total | self) between "the error in the $what time of $rest, %" "$figure" 0 10 ;;
		covered) at_least "rows within their error, of $rest" "$figure" \
			$((rest * 9 / 10 + 1)) ;;
		p50 | p99) at_least "rows whose $what is right, of $rest" "$figure" \
			$((rest * 2 / 3 + 1)) ;;
		astray) equal "percentiles that are wrong beyond chance: $rest" "$figure" 0 ;;
		esac
	done <result
	equal "lines compared" "$(wc -l <result)" 6
}

run_tests
