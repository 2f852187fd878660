#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# diff and merge.

# shellcheck source=tests/lib.sh
. "$(dirname "$0")/lib.sh"

# profile FILE BUILD_ID ROW...: each row is "name offset hits avg_ns stddev_ns".
profile() {
	{
		printf '%s\n' 'state: stopped' 'lost_depth: 0' "build_id: $2"
		echo function module offset hits total_ns avg_ns stddev_ns sum_ns
		[ $# = 2 ] || printf '%s\n' "${@:3}" |
			awk '{ print $1, "vmlinux", $2, $3, $3 * $4, $4, $5, $3 * $4 }'
	} >"$1"
}

before_and_after() {
	profile a aa 'slow 1 100 1000 30' 'fast 2 100 1000 0' 'noisy 3 100 1000 3000' \
		'old 4 1 700 0' 'still 5 9 9 0'
	profile b aa 'slow 1 100 1200 40' 'fast 2 100 400 0' 'noisy 3 100 1500 4000' \
		'young 6 1 800 0' 'still 5 9 9 0'
}

columns() {
	funcprof report --format csv --columns "${@:2}" -i "$1" | sed 1d | paste -sd ' '
}

# The standard error of slow's total is sqrt(100 * 30^2 + 100 * 40^2) = 500. Its noise is 1.97 of
# those if it is alone, and 2.45 with its share of the chance among four functions.
test_changes_come_largest_first_with_their_noise() {
	before_and_after
	local changes=before,after,change,change_percent,noise
	assert_output funcprof diff a b --format csv <<-EOF
		function,module,offset,metric,verdict,$changes,hits_before,hits_after
		fast,vmlinux,2,total_ns,faster,100000,40000,-60000,-60.00,0,100,100
		noisy,vmlinux,3,total_ns,noise,100000,150000,50000,50.00,120921,100,100
		slow,vmlinux,1,total_ns,slower,100000,120000,20000,20.00,1224,100,100
		young,vmlinux,6,total_ns,new,,800,800,,,,1
		old,vmlinux,4,total_ns,gone,700,,-700,,,1,
		still,vmlinux,5,total_ns,same,81,81,0,0.00,0,9,9
	EOF
	assert_contains "$(funcprof diff a b)" 'slower   +20.0 us   +20.0%  1.22 us'
	assert_equal '[200,10]' "$(funcprof diff a b --metric avg -f slow --format json |
		jq -c '.changes[0] | [.change, .noise]')"
}

test_fail_above_goes_by_the_limit_and_ignores_noise() {
	before_and_after
	assert_status 0 funcprof diff a b
	assert_status 1 funcprof diff a b --fail-above 19.9% --top 1
	assert_contains "$(cat stderr)" 'in 1 function; most in slow'
	assert_status 0 funcprof diff a b --fail-above 20%
	assert_status 0 funcprof diff a b --fail-above 10% --min-change 21us
	assert_status 0 funcprof diff a b --fail-above 10% -x slow
}

test_changes_within_the_noise_can_be_left_out() {
	before_and_after
	assert_equal "$(funcprof diff a b --top 2 | awk '!/^#|^$/ { print $NF }' | xargs)" \
		'function fast noisy'
	assert_equal \
		"$(funcprof diff a b --top 2 --no-noise | awk '!/^#|^$/ { print $NF }' | xargs)" \
		'function fast slow'
	assert_contains "$(funcprof diff a b --no-noise)" '1 within the noise'
}

test_a_pattern_that_neither_side_has_is_named() {
	before_and_after
	assert_status 0 funcprof diff a b --fail-above 10% -f fast,solw
	assert_contains "$(cat stderr)" 'did you mean slow?'
	assert_status 0 funcprof diff a b -f fast,old,young
	assert_lacks "$(cat stderr)" match
}

test_a_job_with_nothing_to_judge_does_not_pass() {
	before_and_after
	profile none aa
	assert_error 'none has no calls' funcprof diff a none --fail-above 10% --metric hits
	assert_error 'did you mean slow?' funcprof diff a b --fail-above 10% -f solw
	assert_error 'not a percentage' funcprof diff a b --fail-above ten
	assert_error 'give two profiles' funcprof diff a
	assert_error 'a has no self_ns' funcprof diff a b --metric self
}

test_namesakes_stay_apart_only_within_one_build() {
	profile a aa 'twin 1 10 5 0' 'twin 2 20 5 0'
	profile rebuilt bb 'twin 7 10 5 0' 'twin 8 25 5 0'
	funcprof merge -o same a a
	assert_equal '2,40 1,20' "$(columns same offset,hits)"
	funcprof merge -o mixed a rebuilt a
	assert_equal '0,95' "$(columns mixed offset,hits)"
	assert_lacks "$(zcat <mixed)" build_id:
	assert_contains "$(funcprof diff a rebuilt --metric hits --format csv)" 'hits,more,30,35,5'
}

test_trace_stat_is_compared_by_name() {
	assert_contains "$(funcprof diff "$DATA/trace_stat.txt" "$DATA/board.txt" --format csv)" \
		'vfs_read,,,total_ns,same,10000000,10000000'
	funcprof merge -o sum "$DATA/trace_stat.txt" "$DATA/board.txt" 2>stderr
	assert_equal '8,20000000' "$(columns sum hits,total -f vfs_read)"
	assert_contains "$(cat stderr)" 'call paths are left out'
}

# 1, 2, 3 and 4 ms, twice: s = sqrt(10 / 7) ms.
test_merge_adds_up_every_table() {
	sed 's/lost_depth: 0/lost_depth: 4/' "$DATA/board.txt" >input
	funcprof merge -o sum input ./input
	assert_equal '8,20000000,1000000,2500000,4000000,1195228,2031616' \
		"$(columns sum hits,total,min,avg,max,stddev,p50 -f vfs_read)"
	assert_equal '1,4 0,4' "$(columns sum cpu,hits --per-cpu -f vfs_read)"
	assert_contains "$(zcat <sum)" 'copy vmlinux 12288 98304 106496 14'
	assert_contains "$(zcat <sum)" \
		'6 1 copy vmlinux 12288 vfs_read vmlinux 4096 96 6 1200000 1200000 0 0'
	assert_equal '[8,4000000000,"2",100]' "$(funcprof report sum --format json |
		jq -c '[.status.lost_depth, .status.duration_ns, .settings.runs, .status.cost_ns]')"
}

# The older profile has 1,023 calls of 100 ns, and does not say how busy the machine was.
test_merge_adds_up_the_overhead_of_old_and_new_kernels() {
	local keys='[.status.overhead_ns, .status.busy_ns]'

	sed 's/^lost_depth: 0.*/&\nbusy_ns: 9000000\noverhead_ns: 3000000/' "$DATA/board.txt" >new
	funcprof merge -o sum new ./new
	assert_equal '[6000000,18000000]' "$(funcprof report sum --format json | jq -c "$keys")"
	funcprof merge -o mixed "$DATA/board.txt" new
	assert_equal '[3102300,null]' "$(funcprof report mixed --format json | jq -c "$keys")"
}

test_histograms_of_different_clocks_keep_their_counts() {
	local tables='function module offset hits p50_ns\nf m 0 %s 0\n'

	tables+='function module offset low_ns high_ns count\nf m 0 %s\n'
	# shellcheck disable=SC2059
	printf "$tables" 10 '1024 1152 10' >a && printf "$tables" 40 '1120 1248 40' >b
	funcprof merge -o sum a b
	assert_output funcprof report sum -H f --format csv <<-EOF
		function,module,offset,low_ns,high_ns,count
		f,m,0,1024,1152,20
		f,m,0,1152,1280,30
	EOF
	assert_equal 1216 "$(columns sum p50)"
}

test_sums_do_not_wrap() {
	printf '%s\n' 'function module offset hits total_ns' \
		'f m 0 4294967296 10000000000000000000' >a
	funcprof merge -o sum a a
	assert_equal '8589934592,18446744073709551615' "$(columns sum hits,total)"
}

test_a_bad_input_leaves_the_output_alone() {
	echo precious >sum
	assert_error 'cannot read nothing' funcprof merge -o sum "$DATA/board.txt" nothing
	assert_equal precious "$(cat sum)"
}

run_tests
