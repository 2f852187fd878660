#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# What is empty or left out says why, and an option does in one verb what it does in the others.

# shellcheck source=tests/lib.sh
. "$(dirname "$0")/lib.sh"
# shellcheck source=tests/fake-tracefs.sh
. "$SOURCE/tests/fake-tracefs.sh"

make_profile() {
	cat >profile <<-EOF
		function module offset hits open total_ns avg_ns sleep_ns
		pump vmlinux 16 4 0 400 100 0
		pump.part.0 vmlinux 32 2 0 100 50 0
		idler vmlinux 48 3 3 0 0 0
		==> slow_calls <==
		time_ns duration_ns function module
		6130000250 900 pump vmlinux
		7000000001 800 drain tank
	EOF
}

# rows OPTION...: what it says is left in the file stderr.
rows() {
	assert_status 0 funcprof report profile --format csv "$@"
	sed 1d stdout | xargs
}

test_a_function_with_no_calls_does_not_hide_the_others() {
	make_profile
	assert_equal idler,3 "$(rows -f idler,absent --columns function,hits)"
	assert_contains "$(cat stderr)" "no function in profile matches 'absent'"
	assert_error "matches 'absent'" funcprof report profile -f absent,missing
	assert_equal '' "$(rows -f idler -x 'i*')"
	assert_contains "$(cat stderr)" 'together leave no row'
}

test_a_clone_that_is_left_out_is_named() {
	make_profile
	assert_equal pump "$(rows -f pump --columns function)"
	assert_contains "$(cat stderr)" "leaves out pump.part.0, which the compiler"
	rows -f 'pump,pump.*' >/dev/null
	assert_equal '' "$(cat stderr)"

	fake_tracefs
	echo vfs_read.isra.3 >>tracefs/available_filter_functions
	assert_status 0 funcprof record --dry-run -f vfs_read
	assert_contains "$(cat stderr)" "leaves out vfs_read.isra.3"
}

test_calls_that_are_all_open_have_no_times() {
	make_profile
	assert_equal 'pump,4,0,400,100,0 idler,3,3,,,' \
		"$(rows -x '*.0' --columns function,hits,open,total,avg,sleep)"
	assert_contains "$(cat stderr)" 'all its calls were still open'
	assert_equal null "$(funcprof report profile -f idler --format json 2>/dev/null |
		jq '.functions[0].total_ns')"
}

test_a_section_is_filtered_and_has_exact_time_stamps() {
	make_profile
	assert_output funcprof report profile --section slow_calls -f pump <<-EOF
		       time  duration  function  module
		6.130000250    900 ns  pump      vmlinux
	EOF
	assert_equal 7000000001,800,drain,tank "$(rows --section slow_calls -m tank)"
	assert_equal '' "$(rows --section slow_calls -f idler)"
	assert_contains "$(cat stderr)" 'leave none of the 2 rows of slow_calls'
	assert_lacks "$(funcprof report profile -f 'pump*')" drain
}

test_a_narrow_run_says_what_it_leaves_out() {
	fake_tracefs
	assert_status 0 funcprof record -- true
	assert_contains "$(cat stderr)" "is no task's and is left out; -a has it"
	assert_contains "$(funcprof report)" "is no task's and is left out"
	assert_status 0 funcprof record -a -g vfs_read -- true
	assert_contains "$(cat stderr)" 'is in no subtree but its own'
	assert_status 0 funcprof record -a -- true
	assert_lacks "$(cat stderr)" Softirq
}

test_an_empty_profile_says_why() {
	echo 'function module offset hits total_ns' >profile
	assert_contains "$(funcprof report profile)" 'No profiled function was called'
	rows >/dev/null
	assert_contains "$(cat stderr)" 'No profiled function was called'
}

test_a_log_of_collectors_has_no_table_of_functions() {
	assert_equal '# irqsoff_status' \
		"$(funcprof report "$DATA/interrupts.txt" | sed -n /./p | sed -n 1p)"
}

test_a_module_that_the_command_loads_is_left_to_ftrace() {
	fake_tracefs
	assert_error 'did not run; check its name' \
		funcprof record -m my-disk -f 'probe*' -x probe_2 \
		-- cp tracefs/set_ftrace_{filter,notrace} .
	assert_equal 'probe*:mod:my_disk probe_2:mod:my_disk' \
		"$(cat set_ftrace_{filter,notrace} | xargs)"
	assert_error 'give its name and a command that loads it' funcprof record -m my_disk -d 1
	diff -r before tracefs
}

test_a_profile_is_named_in_the_same_way_to_every_verb() {
	cp "$DATA/board.txt" board
	assert_equal "$(funcprof graph -i board)" "$(funcprof graph board)"
	assert_equal "$(funcprof graph -i board copy)" "$(funcprof graph board copy)"
	assert_equal "$(funcprof graph -i board copy)" "$(funcprof graph -f copy board)"
	assert_equal "$(funcprof export -i board --format folded)" \
		"$(funcprof export board --format folded)"
	assert_error 'cannot read old.data' funcprof graph old.data
	assert_equal "$(funcprof report board)" "$(funcprof report board --top 0)"

	cp board funcprof.data
	touch copy
	assert_contains "$(funcprof graph copy)" 'Callers of copy'
}

test_sleep_under_an_open_call_is_the_same_in_graph_and_flame() {
	cat >profile <<-EOF
		function module offset hits open total_ns self_ns sleep_ns
		nap vmlinux 32 3 0 1060 10 1050
		id parent function module offset hits total_ns self_ns sleep_ns
		1 0 [task:a] - 0 0 0 0 0
		2 1 nap vmlinux 32 2 950 5 945
		3 1 forever vmlinux 16 1 0 0 0
		4 3 nap vmlinux 32 1 110 5 105
	EOF
	assert_equal '[task:a],1060,1050 nap,950,945 forever,110,105 nap,110,105' \
		"$(funcprof graph profile --format csv | sed 1d | cut -d, -f5,9,11 | xargs)"
	assert_equal 1050 "$(funcprof export profile --format folded --weight sleep |
		awk '{ sum += $2 } END { print sum }')"
}

run_tests
