#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Every verb on a sampled profile, and the options that record one.

# shellcheck source=tests/lib.sh
. "$(dirname "$0")/lib.sh"
# shellcheck source=tests/fake-tracefs.sh
. "$SOURCE/tests/fake-tracefs.sh"

SAMPLED=$DATA/sampled.txt
ESTIMATES='times are estimates'

columns() {
	funcprof report --format csv --columns "${@:2}" -i "$1" | sed 1d | paste -sd ' '
}

test_a_report_has_the_errors_and_says_so() {
	assert_contains "$(funcprof report "$SAMPLED")" "$ESTIMATES"
	assert_contains "$(funcprof report "$SAMPLED" | grep vfs_read | xargs)" \
		'10.0 ms 300 us 4.00 ms'
	assert_status 0 funcprof report "$SAMPLED" --format csv
	assert_contains "$(head -n 1 stdout)" ,overhead_ns,total_error_ns
	assert_contains "$(cat stderr)" "$ESTIMATES"
	assert_equal '["sample",300000]' "$(funcprof report "$SAMPLED" --format json |
		jq -c '[.status.mode, .functions[0].total_error_ns]')"
	assert_lacks "$(funcprof report "$DATA/board.txt")" error
}

test_csv_of_a_timed_profile_has_errors_of_zero() {
	sed 's/^mode: sample/mode: time/; s/ 400 [0-9]*$/ 400 0/' "$SAMPLED" >timed
	assert_contains "$(funcprof report timed --format csv)" ,overhead_ns,total_error_ns
	assert_equal 0 "$(columns timed total_error -f vfs_read)"
}

test_every_export_says_so() {
	local format

	for format in flamegraph html prometheus; do
		assert_contains "$(funcprof export -i "$SAMPLED" --format $format)" "$ESTIMATES"
	done
	assert_contains "$(funcprof export -i "$SAMPLED" --format pprof | zcat | tr -d '\0')" \
		"$ESTIMATES"
	assert_contains "$(funcprof export -i "$SAMPLED" --format prometheus)" \
		'funcprof_function_time_error_seconds{function="copy",module="vmlinux"} 0.0004'
	assert_contains "$(funcprof export -i "$SAMPLED" --format html)" total_error
}

test_a_flame_graph_is_flat_and_says_why() {
	assert_status 0 funcprof export -i "$SAMPLED" --format folded
	assert_equal 'copy 8000000 vfs_read 4000000 walk 3000000' "$(sort stdout | xargs)"
	assert_contains "$(cat stderr)" 'not its whole path'
	assert_contains "$(cat stderr)" "$ESTIMATES"
}

graph() {
	funcprof graph -i "$SAMPLED" --format csv "$@" | sed 1d | cut -d, -f3,5,8,9 | paste -sd ' '
}

# The paths of "copy" add up to 8,192 calls. Its row is right, and they give the shares.
test_callers_share_out_the_row() {
	assert_equal '0,copy,8000,8000000 1,vfs_read,6000,6000000 1,walk,2000,2000000' \
		"$(graph --callers copy)"
	assert_equal '0,vfs_read,1000,10000000 1,copy,6000,6000000' "$(graph --callees vfs_read)"
	assert_equal '0,walk,5,5000000 1,[unknown],5,5000000' "$(graph --callers walk)"
	assert_contains "$(funcprof graph -i "$SAMPLED" copy)" "$ESTIMATES"
}

test_a_whole_tree_is_refused_with_the_reason() {
	assert_error 'not its whole path' funcprof graph -i "$SAMPLED"
	assert_error "made by 'copy'; try --callers" funcprof graph -i "$SAMPLED" --callees copy
}

# Independent errors of 300 and 400 us make one of 500.
test_merge_adds_errors_in_quadrature() {
	sed 's/ 400 300000$/ 400 400000/' "$SAMPLED" >other
	funcprof merge -o sum "$SAMPLED" other
	assert_equal '2000,20000000,500000,10000' \
		"$(columns sum hits,total,total_error,avg -f vfs_read)"
	assert_contains "$(funcprof graph -i sum --callers copy)" walk
}

test_a_merge_with_timed_calls_is_an_estimate() {
	funcprof merge -o sum "$DATA/board.txt" "$SAMPLED" 2>stderr
	assert_equal '1004,20000000,300000' "$(columns sum hits,total,total_error -f vfs_read)"
	assert_contains "$(funcprof report sum)" "$ESTIMATES"
	assert_contains "$(cat stderr)" 'sampled callers are left out'
}

verdict() {
	funcprof diff "$SAMPLED" "$1" -f vfs_read --format csv | sed 1d | cut -d, -f5,10
}

# The calls are all alike, so the noise is just the two errors: 1.96 / 2 of 500,000.
test_diff_takes_the_errors_for_noise() {
	sed '/^vfs_read.* 400 300000$/ { s/ 900 10000000 / 900 10450000 /; s/300000$/400000/; }' \
		"$SAMPLED" >near
	sed 's/ 900 10450000 / 900 10550000 /' near >far
	assert_equal noise,489991 "$(verdict near)"
	assert_equal slower,489991 "$(verdict far)"
	assert_contains "$(funcprof diff "$SAMPLED" far)" "$ESTIMATES"
}

test_a_partial_row_is_marked_and_not_judged() {
	sed '/^function.*total_error_ns$/ s/$/ partial/; /^vfs_read.* 400 300000$/ s/$/ 1/
		/^copy.* 400 400000$/ s/$/ 0/; /^walk.* 400 0$/ s/$/ 0/
		s/ 900 10000000 / 900 90000000 /' "$SAMPLED" >partial
	assert_contains "$(funcprof report partial)" 'vfs_read +'
	assert_equal partial "$(verdict partial | cut -d, -f1)"
	assert_status 0 funcprof diff "$SAMPLED" partial --fail-above 1%
	funcprof merge -o sum "$SAMPLED" partial
	assert_equal 'vfs_read,1 copy,0 walk,0' "$(columns sum function,partial)"
}

test_a_saved_profile_keeps_the_errors_and_callers() {
	funcprof merge -o saved "$SAMPLED"
	assert_equal "$(funcprof report "$SAMPLED" --format csv)" \
		"$(funcprof report saved --format csv)"
	assert_equal "$(funcprof graph -i "$SAMPLED" copy)" "$(funcprof graph -i saved copy)"
}

test_options_that_cannot_go_together_change_nothing() {
	fake_tracefs
	assert_error 'not its whole path' funcprof record --sample --paths -- true
	assert_error '--count times no call' funcprof record --overhead 2% --count -- true
	assert_error 'use --overhead' funcprof record --sample --auto-exclude -- true
	assert_error 'must be above 0' funcprof top --overhead 0
	assert_error 'not a percentage' funcprof record --overhead little
	assert_error 'has no sample mode' funcprof record --sample -- true
	diff -r before tracefs
}

run_tests
