#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# diff of sets of runs and of different builds, and record --repeat.

# shellcheck source=tests/lib.sh
. "$(dirname "$0")/lib.sh"
# shellcheck source=tests/fake-tracefs.sh
. "$SOURCE/tests/fake-tracefs.sh"

# profile FILE BUILD_ID ROW...: each row is "name hits total_ns [self_ns]".
profile() {
	{
		printf '%s\n' 'state: stopped' "build_id: $2"
		echo function module offset hits total_ns self_ns
		printf '%s\n' "${@:3}" |
			awk '{ print $1, "vmlinux", 16 * length($1), $2, $3, $4 + 0 }'
	} >"$1"
}

# runs NAME TOTAL...: a profile for each total of f, beside a function that is called twice.
runs() {
	local total

	for total in "${@:2}"; do
		profile "$1.$total" aa "f 100 $total" 'rare 2 50'
	done
}

# stock FILE ROW...: each row is "name hits avg_us s^2".
stock() {
	{
		echo '  Function   Hit    Time   Avg   s^2'
		printf '%s\n' "${@:2}" | awk '{ print $1, $2, $2 * $3, "us", $3, "us", $4, "us" }'
	} >"$1"
}

fields() {
	funcprof diff --format csv "${@:2}" 2>stderr | sed 1d | cut -d, -f"$1" | paste -sd ' '
}

# Each side has a variance of 2,500,000, so the standard error is 1,000. At 8 degrees of freedom
# the interval is 2.306 of those.
test_the_noise_is_the_spread_between_runs() {
	runs old 8000 9000 10000 11000 12000
	runs new 11000 12000 13000 14000 15000
	runs near 10000 11000 12000 13000 14000
	assert_equal f,slower,10000,13000,30.00,2306,6.94,53.06 \
		"$(fields 1,5-7,9,10,13,14 -f f --before old.* --after new.*)"
	assert_equal f,noise,2306 "$(fields 1,5,10 -f f --after near.* --before old.*)"
	assert_contains "$(funcprof diff -f f --before old.* --after new.* | tr -s ' ')" \
		'slower +3.00 us +30.0% +6.9% +53.1% 10.0 us 13.0 us'
}

test_one_stalled_run_does_not_hide_a_change() {
	runs old 9900 10000 10100 10200 50000
	runs new 12900 13000 13100 13200 13300
	assert_equal f,slower,10050,13100 "$(fields 1,5-7 -f f --before old.* --after new.*)"
	assert_contains "$(cat stderr)" 'far longer than the others: 1 row.'
	# Three other runs say too little about what is usual.
	assert_equal f,noise,20050 "$(fields 1,5,6 -f f --before old.{9900,10100,10200,50000} \
		--after new.*)"
}

# crowd NAME F_NS MOVED_NS: five runs of f and 20 others, of which half move up and half down.
crowd() {
	local run rows i

	for run in 0 1 2 3 4; do
		rows=("f 100 $(($2 + run * 100000))")
		for i in {1..20}; do
			rows+=("g$i 100 $((1000000 + run + (i % 2 ? $3 : -$3)))")
		done
		profile "$1.$run" aa "${rows[@]}"
	done
}

test_the_noise_is_wider_where_most_functions_have_drifted() {
	local calm

	crowd old 1000000 0
	crowd calm 1500000 0
	crowd drifted 1500000 1000
	calm=$(fields 1,10 --before old.* --after calm.* | grep -oP '\bf,\K\d+')
	assert_equal 150 "$(fields 1,10 --before old.* --after drifted.* | grep -oP '\bf,\K\d+' |
		awk -v calm="$calm" '{ printf "%.0f", 100 * $1 / calm }')"
}

# The second function takes a quarter of the chance. That leaves f 0.0375, or 2.490 errors.
test_more_functions_widen_the_intervals_unless_they_are_left_out() {
	runs old 8000 9000 10000 11000 12000
	runs new 11000 12000 13000 14000 15000
	sed -i 's/^\(f vmlinux 16 100\) \([0-9]*\) 0/\1 \2 \2/' old.* new.*
	assert_equal 'f,2490 rare,0' "$(fields 1,10 --before old.* --after new.*)"
	assert_equal f,2306 "$(fields 1,10 --min-hits 3 --before old.* --after new.*)"
	assert_contains "$(funcprof diff --min-hits 3 --before old.* --after new.*)" \
		'1 left out by --min-hits'
	assert_error 'lower --min-hits' funcprof diff --min-hits 101 --before old.* --after new.*
}

test_fail_above_names_what_failed() {
	runs old 8000 9000 10000 11000 12000
	runs new 11000 12000 13000 14000 15000
	assert_status 1 funcprof diff --fail-above 10% -f f --before old.* --after new.*
	assert_contains "$(cat stderr)" 'f: +30.0% (+6.9% to +53.1%)'
	assert_lacks "$(cat stdout)" 'too few'
	assert_status 0 funcprof diff --fail-above 30% -f f --before old.* --after new.*
}

test_it_says_when_there_are_too_few_runs() {
	runs old 9000 11000
	runs new 12000 14000
	assert_status 0 funcprof diff --fail-above 10% --before old.* --after new.*
	assert_contains "$(cat stdout)" '2 and 2 runs are too few to decide'
	assert_status 0 funcprof diff --format csv old.9000 new.12000
	assert_contains "$(cat stderr)" 'One run a side cannot show how runs differ'
}

# The error is sqrt(2,500,000 * (1/5 + 1)), at 4 degrees of freedom.
test_one_run_is_judged_by_the_spread_of_the_other_side() {
	runs old 8000 9000 10000 11000 12000
	runs new 14000 15000
	assert_equal noise,4809 "$(fields 5,10 -f f --before old.* --after new.14000)"
	assert_equal slower "$(fields 5 -f f --before old.* --after new.15000)"
}

test_a_function_that_a_run_lacks_took_no_time_in_it() {
	profile a1 aa 'f 10 100' 'gg 4 40' && profile a2 aa 'f 10 100'
	profile b1 aa 'f 10 100' 'gg 4 40' && profile b2 aa 'f 10 100' 'gg 4 40'
	assert_equal noise,20,40,2,4 "$(fields 5-7,11,12 -f gg --before a? --after b?)"
}

test_lock_waits_and_interrupts_can_fail_a_set() {
	local run

	for run in 1 2 3 4 5; do
		cp "$DATA/locks.txt" locks.$run
		sed "s/ 12000000 / 2400000$run /" "$DATA/locks.txt" >worse-locks.$run
		cp "$DATA/interrupts.txt" irqs.$run
		awk -v run=$run '/^==>/ { here = /irqs.handlers/; column = 0 }
			here && column && NF { $column = 3 * $column + run }
			here { for (i = 1; i <= NF; i++) if ($i == "delay_total_ns") column = i }
			1' "$DATA/interrupts.txt" >worse-irqs.$run
	done
	assert_status 1 funcprof diff --fail-above 10% --section lock_waits \
		--before locks.* --after worse-locks.*
	assert_contains "$(cat stderr)" 'spinlock submit disk </script> -: +100.0%'
	assert_status 1 funcprof diff --fail-above 10% --section irqs_handlers \
		--before irqs.* --after worse-irqs.*
	assert_contains "$(cat stderr)" ' delay: +200.0%'
	assert_status 0 funcprof diff --fail-above 10% --section irqs_handlers \
		--before irqs.* --after irqs.*
}

test_wrong_sets_are_refused() {
	runs old 8000 9000
	assert_error 'or two sets' funcprof diff --before old.*
	assert_error 'or two sets' funcprof diff old.8000 --after old.9000
	assert_error 'named twice' funcprof diff --before old.* old.8000 --after old.9000
	assert_error 'limit of 500' funcprof diff --after old.8000 --before {1..501}
	assert_error 'cannot read none' funcprof diff --before old.* none --after old.9000
}

test_a_renumbered_clone_is_the_same_function() {
	stock a 'flush.isra.4 1000 1 0.001'
	stock b 'flush.isra.7 1000 3 0.001'
	assert_status 1 funcprof diff --fail-above 10% a b
	assert_contains "$(cat stderr)" 'flush: +200.0%'
	assert_contains "$(cat stdout)" 'Cloned differently'
}

test_a_function_that_is_split_is_added_up_once() {
	profile a aa 'copy 10 1000 1000' 'lock 10 500 500' 'kept.isra.0 1 7 7' 'all 4 40 40'
	profile b bb 'copy.constprop.0 6 600 600' 'copy.constprop.1 4 400 400' \
		'lock 10 500 100' 'lock.part.0 2 400 400' 'kept.isra.0 1 7 7' 'all.part.0 4 40 40'
	for metric in hits total self; do
		assert_equal 'all,same copy,same kept.isra.0,same lock,same' \
			"$(fields 1,5 --metric $metric a b)"
	done
}

test_clones_of_one_build_come_and_go() {
	profile a aa 'copy.constprop.0 6 600'
	profile b aa 'copy.constprop.10 4 400'
	assert_equal 'copy.constprop.0,gone copy.constprop.10,new' "$(fields 1,5 a b)"
}

test_a_stock_variance_that_has_overflowed_hides_nothing() {
	stock a 'send 800000 3 3100000' 'few 2000 3 3100000'
	stock b 'send 800000 6 3100000' 'few 2000 6 3100000'
	assert_equal 'send,slower few,noise' "$(fields 1,5 a b)"
	assert_contains "$(cat stderr)" 's^2 may have overflowed in 1 function'
}

test_repeat_saves_a_profile_for_each_run() {
	fake_tracefs
	assert_status 0 funcprof record --repeat 3 -o old.data -- sh -c 'echo run >>runs'
	assert_equal 'old.1.data old.2.data old.3.data 3' "$(echo old*) $(wc -l <runs)"
	assert_status 0 funcprof diff --fail-above 1% --before old.* --after old.*
	assert_status 0 funcprof record --repeat 2 -o old.data -d 1ms
	assert_contains "$(cat stderr)" 'old.3.data is of an earlier recording'
	diff -r before tracefs
}

test_repeat_ends_with_a_run_that_fails_or_at_a_signal() {
	fake_tracefs
	assert_status 7 funcprof record --repeat 3 -o bad -- sh -c '[ ! -e bad.1 ] || exit 7'
	assert_equal 'bad.1 bad.2' "$(echo bad*)"
	assert_contains "$(cat stderr)" 'stopped at run 2 of 3'

	trap kill_jobs EXIT
	"$FUNCPROF" record --repeat 3 -o long -- sh -c 'touch started; exec sleep 100' &
	eventually test -e started
	kill $!
	ends_with 143 $!
	assert_equal long.1 "$(echo long*)"
	diff -r before tracefs
	assert_error 'runs that end' funcprof record --repeat 2
	assert_error 'leave out -o -' funcprof record --repeat 2 -o - -- true
}

run_tests
