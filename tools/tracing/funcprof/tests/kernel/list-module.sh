#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Usage: tests/kernel/list-module.sh KBUILD_DIR
# Record the known-answer module with exact times, and list it on the host.
# shellcheck disable=SC2317

# shellcheck source=tests/kernel/lib.sh
. "$(dirname "$0")/lib.sh"
# shellcheck source=tests/kernel/list.inc
. "$(dirname "$0")/list.inc"

# shellcheck disable=SC2016
in_guest --icount -- sh -ec '
	insmod /lib/modules/funcprof_workload.ko
	funcprof record --paths -o /out/data -f "fpw_*" -- sh -c "
		for work in sites twins \"tail 5 2000\"; do
			echo \$work >/sys/kernel/debug/funcprof_workload
		done"
	funcprof record --sample -o /out/sampled -f "fpw_*" -- sh -c "
		echo sites 1500 >/sys/kernel/debug/funcprof_workload"' || exit

# assert_calls WANTED TEXT HITS NS: the time is within a tenth.
assert_calls() {
	local hits ns

	read -r hits ns < <(calls "$1" "$2")
	assert_equal "$3" "$hits"
	((ns * 10 >= $4 * 9 && ns * 10 <= $4 * 11)) || fail "$2: $ns ns, not about $4"
}

test_two_calls_of_one_function_get_their_own_figures() {
	assert_equal 30 "$(hits fpw_two_sites)"
	assert_calls fpw_two_sites 'the first site' 30 30000
	assert_calls fpw_two_sites 'the second site' 10 300000
	assert_contains "$(list fpw_two_sites | grep '^>')" 'the second site'
}

test_a_tail_call_is_on_its_line() {
	assert_calls fpw_tail_caller fpw_leaf 5 10000
}

test_a_modules_namesakes_get_their_own_figures() {
	assert_equal '10 20' "$(hits fpw_twin)"
	assert_equal 20 "$(hits fpw_twin@twin.c)"
}

test_a_sampled_profile_has_figures_for_each_line() {
	local hits ns PROFILE=$WORK/sampled

	assert_equal 45000 "$(hits fpw_two_sites)"
	read -r hits ns < <(calls fpw_two_sites 'the second site')
	((hits > 12000 && hits < 18000 && ns > 360000000 && ns < 540000000)) ||
		fail "$hits calls and $ns ns, not about 15000 and 450000000"
	assert_contains "$(list fpw_two_sites)" estimates
}

run_tests
