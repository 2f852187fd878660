#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# funcprof export: its options, folded stacks, and pprof and Prometheus data in their own tools.

# shellcheck source=tests/lib.sh
. "$(dirname "$0")/lib.sh"
# shellcheck source=tests/export/lib.sh
. "$SOURCE/tests/export/lib.sh"

FORMATS='folded flamegraph html pprof prometheus'
TASK='[task:</script>]]><img\040src=x\040onerror="hacked=1">&amp\073\033\377\303\251]'

folded() {
	funcprof export --format folded "$@"
}

pprof() {
	go tool pprof -symbolize=none "$@"
}

# pprof_top OPTION... FILE: "flat cumulative name" for each function.
pprof_top() {
	pprof -top -nodefraction=0 "$@" |
		sed -En 's/^ *([0-9][^ ]*) +[^ ]+% +[^ ]+% +([^ ]+) +[^ ]+% +/\1 \2 /p'
}

# prometheus OPTION...: writes out.prom, which promtool must accept, with no series twice.
prometheus() {
	funcprof export --format prometheus -o out.prom "$@"
	"$SOURCE/tests/export/prometheus.sh" promtool check metrics <out.prom
	assert_equal '' "$(grep -v '^#' out.prom | sed 's/ [^ ]*$//' | sort | uniq -d)"
}

test_folded_adds_up_call_sites() {
	assert_output folded -i "$PATHS" <<-EOF
		[hardirq];tick 990000
		[hardirq];tick;tiny 10000
		$TASK;kthread;schedule 5000000
		$TASK;kthread;show 4000000
		[task:dd];vfs_read 1000000
		[task:dd];vfs_read;ext4_read 6000000
		[task:dd];vfs_read;ext4_read;schedule 3000000
	EOF
}

test_sleep_counts_once_and_under_open_calls_too() {
	assert_output folded -i "$PATHS" --weight sleep <<-EOF
		$TASK;kthread;schedule 20000000
		[task:dd];vfs_read;ext4_read 20000000
		[task:dd];vfs_read;ext4_read;schedule 30000000
	EOF
}

test_sleep_counts_once_across_an_untimed_call() {
	cat >in <<-EOF
		function module offset hits total_ns self_ns
		a vmlinux 1 1 100 10
		id parent function module offset hits total_ns self_ns sleep_ns
		1 0 a vmlinux 1 1 100 10 80
		2 1 b vmlinux 2 1 0 0 0
		3 2 c vmlinux 3 1 60 10 50
	EOF
	assert_output folded -i in --weight sleep <<<$'a 30\na;b;c 50'
}

test_a_base_is_matched_by_name_across_builds() {
	assert_output folded -i "$PATHS" --base "$BASE" --weight calls <<-EOF
		[hardirq];tick 100 100
		[hardirq];tick;tiny 0 1
		$TASK;kthread 0 1
		$TASK;kthread;schedule 0 2
		$TASK;kthread;show 0 30
		[task:dd];vfs_read 10 10
		[task:dd];vfs_read;ext4_read 10 10
		[task:dd];vfs_read;ext4_read;schedule 0 3
		[task:dd];vfs_read;old_read 10 0
	EOF
}

test_lesser_profiles_give_one_level_and_say_so() {
	make_lesser_profiles
	assert_status 0 folded -i flat.data
	assert_contains "$(cat stderr)" 'record with --paths'
	assert_output grep ^s stdout <<<$'schedule 8000000\nshow 4000000'
	assert_output folded -i count.data <<<$'often 4294967297\nrare 3'
	assert_status 0 folded -i stock.data
	assert_contains "$(cat stderr)" 'numbers of calls'
	assert_equal $'inner 8\nouter 2' "$(cat stdout)"
	assert_output folded -i empty.data </dev/null
	assert_status 0 folded -i "$PATHS" --base stock.data
	assert_output grep -E '^(inner|schedule)' stdout <<<$'inner 8 0\nschedule 0 5'
}

test_a_weight_that_is_not_known_is_refused() {
	make_lesser_profiles
	assert_error 'record with --paths' folded -i flat.data --weight sleep
	assert_error 'count.data cannot be weighed by cpu' folded -i count.data --weight cpu
	assert_error 'stock.data cannot be weighed by cpu' \
		folded -i "$PATHS" --base stock.data --weight cpu
}

test_every_format_warns_of_losses() {
	for format in $FORMATS; do
		assert_status 0 funcprof export -i "$PATHS" --format "$format"
		assert_contains "$(grep warning stderr)" 'lost_depth: 7 calls'
	done
}

test_pprof_reads_each_weight() {
	local task='[task:</script>]]><img src=x onerror="hacked=1">&amp;\033\377é]'

	funcprof export -i "$PATHS" --format pprof -o out
	assert_output pprof_top -unit=us out <<-EOF
		8000us 8000us schedule
		6000us 9000us ext4_read
		4000us 4000us show
		1000us 10000us vfs_read
		990us 1000us tick
		10us 10us tiny
		0 1000us [hardirq]
		0 9000us $task
		0 10000us [task:dd]
		0 9000us kthread
	EOF
	assert_contains "$(pprof_top -sample_index=calls out)" '100 101 tick'
	assert_contains "$(pprof_top -sample_index=sleep out)" '20ms 50ms ext4_read'
	assert_contains "$(pprof -comments out)" 'lost_depth: 7 calls'
	TZ=UTC pprof -raw out >raw
	assert_contains "$(cat raw)" 'Time: 2026-01-02 03:04:05'
	assert_contains "$(cat raw)" 'Duration: 2s'
	assert_contains "$(cat raw)" 'vmlinux 0123abcd [FN]'
	assert_contains "$(cat raw)" 'ext4 4567ef [FN]'
}

test_pprof_reads_lesser_profiles() {
	make_lesser_profiles
	for name in flat count stock empty; do
		funcprof export -i $name.data --format pprof -o $name
	done
	assert_contains "$(pprof_top flat)" '6ms 6ms ext4_read'
	assert_output pprof_top count <<<$'4294967297 4294967297 often\n3 3 rare'
	assert_output pprof_top stock <<<$'8 8 inner\n2 2 outer'
	assert_contains "$(pprof -raw empty)" 'calls/count'
}

test_prometheus_series() {
	prometheus -i "$PATHS"
	local kernel='kernel="6.12.0",arch="x86_64"'
	assert_output grep -E '^[^# ]+(ext4|kthread)|^funcprof_[^f]' out.prom <<-EOF
		funcprof_profile_info{$kernel,build_id="0123abcd",mode="paths"} 1
		funcprof_profile_timestamp_seconds 1767323045
		funcprof_profile_duration_seconds 2.000000000
		funcprof_lost_calls{reason="memory"} 0
		funcprof_lost_calls{reason="depth"} 7
		funcprof_omitted_functions 0
		funcprof_function_calls{function="ext4_read",module="ext4"} 10
		funcprof_function_calls{function="kthread",module="vmlinux"} 1
		funcprof_function_open_calls{function="ext4_read",module="ext4"} 0
		funcprof_function_open_calls{function="kthread",module="vmlinux"} 1
		funcprof_function_untimed_calls{function="ext4_read",module="ext4"} 0
		funcprof_function_untimed_calls{function="kthread",module="vmlinux"} 0
		funcprof_function_time_seconds{function="ext4_read",module="ext4"} 0.059000000
		funcprof_function_time_seconds{function="kthread",module="vmlinux"} 0
		funcprof_function_self_seconds{function="ext4_read",module="ext4"} 0.006000000
		funcprof_function_self_seconds{function="kthread",module="vmlinux"} 0
		funcprof_function_sleep_seconds{function="ext4_read",module="ext4"} 0.050000000
		funcprof_function_sleep_seconds{function="kthread",module="vmlinux"} 0
		funcprof_function_runq_seconds{function="ext4_read",module="ext4"} 0
		funcprof_function_runq_seconds{function="kthread",module="vmlinux"} 0
		funcprof_function_irq_seconds{function="ext4_read",module="ext4"} 0
		funcprof_function_irq_seconds{function="kthread",module="vmlinux"} 0
		funcprof_function_avg_seconds{function="ext4_read",module="ext4"} 0.005900000
		funcprof_function_p50_seconds{function="ext4_read",module="ext4"} 0.001400000
		funcprof_function_p90_seconds{function="ext4_read",module="ext4"} 0.006900000
		funcprof_function_p99_seconds{function="ext4_read",module="ext4"} 0.039000000
		funcprof_function_max_seconds{function="ext4_read",module="ext4"} 0.039000000
	EOF
}

test_prometheus_top_and_labels() {
	prometheus -i "$PATHS" --top 3 --label $'run=a"b\\\nc\xff'
	local run='run="a\"b\\\\012c\\377"'
	assert_output grep -E '^funcprof_(function_calls|omitted)' out.prom <<-EOF
		funcprof_omitted_functions{$run} 5
		funcprof_function_calls{$run,function="schedule",module="vmlinux"} 5
		funcprof_function_calls{$run,function="ext4_read",module="ext4"} 10
		funcprof_function_calls{$run,function="show",module="vmlinux",offset="512"} 20
	EOF
}

test_prometheus_has_no_series_for_what_is_not_known() {
	make_lesser_profiles
	prometheus -i count.data
	assert_output grep ^funcprof_function out.prom <<-EOF
		funcprof_function_calls{function="often",module="vmlinux"} 4294967297
		funcprof_function_calls{function="rare",module="vmlinux"} 3
	EOF
	prometheus -i stock.data --top 1
	assert_output grep ^funcprof_function out.prom <<-EOF
		funcprof_function_calls{function="outer"} 2
		funcprof_function_time_seconds{function="outer"} 0.000030000
		funcprof_function_avg_seconds{function="outer"} 0.000015000
	EOF
	prometheus -i empty.data
	assert_lacks "$(cat out.prom)" 'function='
}

test_a_large_profile_loses_nothing() {
	make_large_profile 10000 100000 >in
	assert_equal '100000 100000000' "$(folded -i in | awk '{ s += $2 } END { print NR, s }')"
	funcprof export -i in --format pprof -o out
	assert_contains "$(pprof -top -nodecount=1 out)" 'of 100ms total'
	prometheus -i in
	assert_equal 100 "$(grep -c ^funcprof_function_calls out.prom)"
}

test_the_deepest_path_is_whole() {
	{
		printf '%s\n' 'function module offset hits total_ns self_ns' \
			'f vmlinux 1 2048 1 1' \
			'id parent function module offset hits self_ns'
		seq 2048 | awk '{ print $1, $1 - 1, "f vmlinux 1", $1 == 2048, $1 == 2048 }'
	} >in
	assert_equal 2048 "$(folded -i in | awk -F';' '{ print NF }')"
	assert_equal 2048 "$(funcprof export -i in --format flamegraph | grep -c '>f</text>')"
	funcprof export -i in --format pprof -o out
	assert_equal 2048 "$(pprof -traces out | grep -c ' f$')"
}

test_bad_arguments_are_refused() {
	cp "$PATHS" funcprof.data
	assert_error '--format folded|flamegraph|html|pprof|prometheus' funcprof export
	assert_error 'choose from folded, flamegraph' funcprof export --format svg
	assert_error 'choose from cpu, sleep, calls' folded --weight wall
	assert_error '--top does not apply to --format folded' folded --top 3
	assert_error '--base does not apply' funcprof export --format pprof --base "$BASE"
	assert_error 'export takes one profile' folded funcprof.data other.data
	for label in x =x 1x=y a-b=c; do
		assert_error 'is not NAME=VALUE' funcprof export --format prometheus --label $label
	done
	for label in module=x __name__=x a=again; do
		assert_error 'is taken' funcprof export --format prometheus --label a=b \
			--label $label
	done
	assert_error 'would overwrite the profile' folded -o ./funcprof.data
	cmp "$PATHS" funcprof.data
	assert_status 2 script -qec "$FUNCPROF export --format pprof" /dev/null
	assert_contains "$(cat stdout)" 'binary format'
}

test_a_failure_leaves_the_old_output_whole() {
	make_large_profile 1000 1000 >in
	head -n 20 "$PATHS" >cut.data
	mkdir folder
	echo old >folder/out
	for format in $FORMATS; do
		assert_error 'cut.data is truncated' \
			funcprof export -i cut.data --format "$format" -o folder/out
		assert_error 'No space left' funcprof export -i in --format "$format" -o /dev/full
		(
			ulimit -f 4
			assert_error 'cannot write folder/out' \
				funcprof export -i in --format "$format" -o folder/out
		)
	done
	assert_error 'cannot read missing' folded -i in --base missing -o folder/out
	assert_equal 'out old' "$(ls -A folder) $(cat folder/out)"
}

test_a_reader_of_the_old_file_is_not_disturbed() {
	echo old >out.prom
	exec 3<out.prom
	prometheus -i "$PATHS"
	assert_equal old "$(cat <&3)"
}

run_tests
