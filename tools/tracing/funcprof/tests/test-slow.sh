#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# What slow, trace and record --slow refuse before they change anything.

# shellcheck source=tests/lib.sh
. "$(dirname "$0")/lib.sh"

test_bad_durations_are_refused_by_name() {
	assert_error "-t" funcprof slow -t -5ms
	assert_error "5days" funcprof slow -t 5days
	assert_contains "$(cat stderr)" ms
	assert_error "99999999999s" funcprof record --slow 99999999999s
	assert_error "above 0" funcprof slow -t 0
	assert_error "--min-dt" funcprof trace -e a:b --min-dt soon
}

test_bad_choices_are_refused_with_the_good_ones() {
	assert_error "unknown field 'delta'; choose from comm, pid" funcprof trace -e a:b -F delta
	assert_error "choose from cpu, task, global" funcprof trace -e a:b --dt core
}

test_options_that_would_do_nothing_are_refused() {
	assert_error "name some events" funcprof trace
	assert_error "add -t TIME" funcprof trace -e a:b -f vfs_read
	assert_error "add -t TIME" funcprof trace -e a:b --freeze
	assert_error "--follow needs a command" funcprof trace -e a:b --follow
	assert_error "need --slow TIME" funcprof record --slow-stack
}

test_a_stock_kernel_has_no_slow_calls() {
	mkdir trace_stat
	echo 0 >function_profile_enabled
	FUNCPROF_TRACEFS=$PWD assert_error "cannot report slow calls" funcprof slow -d 1ms
	assert_equal 0 "$(cat function_profile_enabled)"
}

run_tests
