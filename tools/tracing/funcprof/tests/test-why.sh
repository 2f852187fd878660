#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# The views of saved trees, waits and errors.

# shellcheck source=tests/lib.sh
. "$(dirname "$0")/lib.sh"

WHY=$DATA/why.txt

test_a_tree_is_indented_and_its_short_calls_are_folded() {
	assert_output funcprof slow -i "$WHY" <<-'EOF'

		# Call 1, by <b> x (77), returned on CPU 1 at 5.001000000
		   start  duration     sleep  function
		    0 ns   1.00 ms    900 us  vfs_write(address, 0x10) = 0x10
		  100 ns    500 ns              (3 short calls)
		 50.0 us    950 us    900 us    pipe_write = EAGAIN
		 70.0 us    900 us    900 us      [switch] runnable for 40.0 us

		# Call 2, by [softirq] (0), returned on CPU 0 at 6.002000000
		# 12 more calls did not fit, and show as gaps; raise --tree-calls, or use -x
		   start  duration     sleep  function
		    0 ns   2.00 ms            vfs_write = 0x1
	EOF
}

test_csv_has_every_call_unless_told_to_fold() {
	funcprof slow -i "$WHY" --format csv | cut -d, -f1-4,10 >all
	assert_equal 8 "$(wc -l <all)"
	assert_equal call,depth,function,duration_ns,folded "$(head -n 1 all)"
	funcprof slow -i "$WHY" --format csv --fold 250ns | cut -d, -f1-4,10 >some
	assert_output sed -n 3,5p some <<-EOF
		1,1,rw_verify_area,300,0
		1,2,[folded],100,1
		1,1,[folded],200,1
	EOF
}

test_the_timelines_slices_nest_and_end_at_the_return() {
	funcprof export -i "$WHY" --format perfetto -o timeline
	assert_output jq -r '.traceEvents[] | select(.ph == "X" and .tid == 77) |
		"\(.name) \(.ts) \(.dur)"' timeline <<-EOF
		vfs_write 5000000 1000
		rw_verify_area 5000000.1 0.3
		security_file_permission 5000000.15 0.1
		down_write 5000000.4 0.2
		pipe_write 5000050 950
		[switch] 5000070 900
	EOF
	assert_equal '<b> x' "$(jq -r '.traceEvents[0].args.name' timeline)"
}

test_a_damaged_tree_and_a_missing_one_are_refused() {
	sed 's/^1 2 security/1 3 security/' "$WHY" >damaged
	assert_error 'row 3 of slow_trees fits in no tree' funcprof slow -i damaged
	assert_error 'row 3 of slow_trees' funcprof export -i damaged --format perfetto
	assert_error 'has no trees' funcprof export -i "$DATA/board.txt" --format perfetto
}

test_names_stay_text_in_the_html_report() {
	funcprof export -i "$WHY" --format html -o page
	assert_contains "$(cat page)" '<summary>1.00 ms: vfs_write, by &#60;b&#62; x</summary>'
	assert_lacks "$(cat page)" '<b> x'
}

test_waits_make_a_flame_graph_from_the_task_to_the_waker() {
	assert_output funcprof export -i "$WHY" --format folded --waits <<-'EOF'
		a\073b;read;vfs_read;pipe_read;[blocked];cat 7000
		a\073b;read;vfs_read;pipe_read;[runnable];[idle] 500
	EOF
	assert_error 'record --waits' funcprof export -i "$DATA/board.txt" --format folded --waits
}

test_errors_are_ranked_by_count_and_filtered_by_name_or_number() {
	funcprof errors -i "$WHY" --format csv | cut -d, -f1-4 >all
	assert_output cat all <<-EOF
		origin,errno,syscall,count
		walk_component,ENOENT,openat,5
		ext4_fill_super,EINVAL,mount,1
	EOF
	for option in --errno=22 --errno=-EINVAL --syscall=mount; do
		assert_equal ext4_fill_super \
			"$(funcprof errors -i "$WHY" --format csv $option | sed 1d | cut -d, -f1)"
	done
}

test_graph_leaves_the_run_queue_empty_for_a_profile_without_it() {
	funcprof graph -i "$DATA/version-1.data" --format json >nodes
	assert_equal '[null]' "$(jq -c '[.nodes[].runq_ns] | unique' nodes)"
	assert_equal true \
		"$(jq '[.nodes[] | .cpu_ns + .sleep_ns + .irq_ns >= .total_ns] | all' nodes)"
}

run_tests
