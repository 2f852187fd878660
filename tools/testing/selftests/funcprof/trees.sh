#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# The trees of slow calls: funcprof/slow_trees, and funcprof slow --tree.
# guests: default:--icount
# slow guests: debug:--smp=2 bpf:--smp=2
# shellcheck shell=dash disable=SC2317

# shellcheck source=tools/testing/selftests/funcprof/lib.sh
. "$(dirname "$0")/lib.sh"
# shellcheck source=tools/testing/selftests/funcprof/tool-lib.inc
. "$HERE/tool-lib.inc"
# shellcheck source=tools/testing/selftests/funcprof/why.inc
. "$HERE/why.inc"

TREES=$OURS/slow_trees
# Within 2%, as the command prints it.
FIVE_MS='(4\.9|5\.0). ms'

# keep_trees CALLS THRESHOLD
keep_trees() {
	only 'fpy_*'
	echo fpy_root >"$OURS/subtree"
	echo "$1" >"$OURS/slow_tree_calls"
	echo "$2" >"$OURS/slow_threshold"
}

# The depth and function of each row. Ticks and preemptions may land anywhere.
shape() {
	awk 'NR > 1 && $3 !~ /irq/ && ($3 != "[switch]" || $7 > $9) { print $2 ":" $3 }' \
		"$TREES" | xargs
}

one_tree() {
	start
	why tree 1000 5000 1
	stop
	equal "the tree" "$(shape)" \
		"0:fpy_root 1:fpy_first 2:fpy_inner 1:fpy_second 2:[switch] 1:fpy_first 2:fpy_inner"
	near "the root's time" "$(table "$TREES" duration_ns depth=0)" 5010000 2
	near "the root's sleep" "$(table "$TREES" sleep_ns depth=0)" 5000000 2
	near "its callee's" "$(table "$TREES" sleep_ns function=fpy_second)" 5000000 2
	equal "the others' sleep" "$(table "$TREES" sleep_ns function=fpy_first | xargs)" "0 0"
	near "the last call's start" "$(table "$TREES" start_ns function=fpy_first | tail -n 1)" \
		5010000 2
	equal "missing and lost" \
		"$(table "$TREES" missing depth=0) $(cat "$OURS/slow_trees_lost")" "0 0"
	equal "the profile's hits" "$(field fpy_root hits) $(field fpy_inner hits)" "1000 2000"
}

test_one_slow_call_among_1000_gives_one_tree() {
	need_exact
	keep_trees 100 1ms
	on_each_path_here one_tree
	echo paths >"$OURS/mode"
	one_tree
	echo local >"$OURS/clock"
	one_tree
}

on_each_path_here() {
	(cd "$TRACING" && on_each_path "$1")
}

test_a_tree_has_results_and_the_roots_arguments() {
	need_config FUNCTION_GRAPH_RETVAL
	keep_trees 100 400ms
	start
	why tree 9 500000 1
	stop
	equal "the results" "$(table "$TREES" retval module="$(module_of funcprof_why)" | xargs)" \
		"0x4 0x8 0x7 -11 0x8 0x7"
	contains "the arguments" "$(table "$TREES" arguments depth=0)" '^-4;0x7a120;address;0x1;'
}

# typed_tree OPTION...: its arguments and results are those of fpy_root's source.
typed_tree() {
	funcprof slow --tree -f fpy_root -t 400ms --fold 0 "$@" -- \
		sh -c "echo tree 9 500000 1 >$WHY" >out
	contains "the root" "$(cat out)" \
		'fpy_root\(int index=-4, [a-z ]* us=500000, void \*pointer=address, .*=1\) = 4$'
}

test_dwarf_gives_the_arguments_names_and_types() {
	need_config DEBUG_INFO
	need_config FUNCPROF_BY_ARG
	typed_tree --module-dir "$MODULES"
	funcprof record -g fpy_root --slow 400ms --slow-tree --module-dir "$MODULES" -- \
		sh -c "echo tree 9 500000 1 >$WHY"
	contains "what record saved" "$(funcprof slow -i funcprof.data)" 'fpy_root\(int index=-4, '
}

test_btf_does_so_too() {
	need_config DEBUG_INFO_BTF_MODULES
	typed_tree
	contains "a void function" "$(cat out)" ' usleep_range_state$'
}

test_fast_calls_leave_nothing_behind() {
	local before

	keep_trees 1000 60s
	start
	why tree 10 0 200
	before=$(status memory_kb)
	why tree 500 0 200
	between "memory_kb" "$(status memory_kb)" "$before" $((before + 64 * $(nproc)))
	equal "rows" "$(shape)" ""
}

test_a_full_tree_counts_the_rest_and_keeps_what_was_long() {
	need_exact
	keep_trees 10 4ms
	start
	why tree 1 5000 100
	stop
	equal "the end of the tree" "$(shape | sed 's/.*fpy_inner //')" "1:fpy_second 2:[switch]"
	equal "the calls that it has" "$(table "$TREES" depth function=fpy_first | xargs)" \
		"1 1 1 1 1"
	between "those that it lacks" "$(table "$TREES" missing depth=0)" 192 196
}

test_a_tree_that_memory_cannot_hold_is_counted() {
	keep_trees 1000000 1ms
	echo 64 >"$OURS/max_memory_kb"
	start
	why tree 1 2000 1000
	why tree 1 2000 1
	stop
	equal "lost" "$(cat "$OURS/slow_trees_lost")" 1
	equal "kept" "$(table "$TREES" call depth=0)" 1
	no_losses
}

test_discarded_trees_make_room_and_keep_their_numbers() {
	keep_trees 1000 1ms
	echo 128 >"$OURS/max_memory_kb"
	start
	for call in $(seq 12); do
		why tree 1 2000 100
		equal "the trees" "$(table "$TREES" call depth=0)" "$call"
		echo "$call" >"$OURS/slow_trees_discard"
	done
	equal "lost" "$(cat "$OURS/slow_trees_lost")" 0
}

test_tasks_that_exit_in_a_root_give_their_trails_back() {
	keep_trees 1000 60s
	only do_exit 'exit_f*' 'fpy_*'
	echo do_exit fpy_root >"$OURS/subtree"
	echo 128 >"$OURS/max_memory_kb"
	start
	for _ in $(seq 80); do
		(:)
	done
	echo 1ms >"$OURS/slow_threshold"
	why tree 1 2000 1
	equal "trees and lost ones" \
		"$(table "$TREES" depth function=fpy_root) $(cat "$OURS/slow_trees_lost")" "0 0"
}

cpu1() {
	echo "$1" >/sys/devices/system/cpu/cpu1/online
}

test_an_idle_task_that_goes_offline_in_a_root_gives_its_trail_back() {
	need_cpus 2
	keep_trees 1000 60s
	only cpu_startup_entry 'tick_nohz_idle_*' 'fpy_*'
	echo cpu_startup_entry fpy_root >"$OURS/subtree"
	echo 32 >"$OURS/max_memory_kb"
	trap 'cpu1 1' EXIT
	start
	for _ in $(seq 10); do
		cpu1 0
		cpu1 1
	done
	echo 1ms >"$OURS/slow_threshold"
	taskset -c 1 sh -c "echo tree 1 2000 1 >$WHY"
	equal "trees and lost ones" \
		"$(table "$TREES" depth function=fpy_root) $(cat "$OURS/slow_trees_lost")" "0 0"
}

test_an_interrupt_stands_in_its_place() {
	need_exact
	only 'fpw_*'
	echo 100 >"$OURS/slow_tree_calls"
	echo 150us >"$OURS/slow_threshold"
	profile interrupt 200000 30000 0
	equal "its depth" "$(table "$TREES" depth 'function=[hardirq]' | uniq)" 1
	near "its time" "$(table "$TREES" duration_ns 'function=[hardirq]' | sort -n | tail -n 1)" \
		32000 10
}

test_names_outlive_their_module() {
	need_modules
	keep_trees 100 1ms
	start
	why tree 1 2000 1
	rmmod funcprof_why
	equal "the root" "$(table "$TREES" function depth=0 module=funcprof_why)" fpy_root
}

test_bad_settings_are_refused() {
	refused "$OURS/slow_tree_calls" 1000001 Invalid "up to 1000000"
	echo 10 >"$OURS/slow_tree_calls"
	echo sample >"$OURS/mode"
	refused "$TRACING/function_profile_enabled" 1 Invalid "Trees need every call timed"
	fails_with 'needs the function' funcprof slow --tree -- true
	fails_with 'fpy_rot' funcprof slow --tree -f fpy_rot -- true
	fails_with 'leave out --sample' funcprof slow --tree -f fpy_root --sample -- true
}

test_the_command_prints_saves_and_exports_them() {
	local before

	need_exact
	before=$(settings)
	funcprof slow --tree -f fpy_root -t 1ms --format csv -o saved -- \
		sh -c "echo tree 1000 5000 1 >$WHY" >out
	equal "the settings" "$(settings)" "$before"
	contains "the header" "$(head -n 1 out)" '^call,depth,function,duration_ns,'
	equal "the root's callees" "$(csv out function depth=1 call=1 | grep fpy | xargs)" \
		"fpy_first fpy_second fpy_first"
	contains "the kernel's own functions" "$(cat out)" ',schedule,'
	equal "the saved ones" "$(funcprof slow -i saved --format csv)" "$(cat out)"
	equal "events" "$(funcprof export -i saved --format perfetto | grep -c '"ph":"X"')" \
		"$(sed 1d out | wc -l)"
	contains "the table" "$(funcprof slow -i saved)" \
		"^ +[0-9.]+ us +$FIVE_MS +$FIVE_MS +\[switch\]"
	contains "the folding" "$(funcprof slow -i saved)" '\(2 short calls\)'
	contains "HTML" "$(funcprof export -i saved --format html)" \
		"<summary>$FIVE_MS: fpy_root, by sh"

	funcprof slow --tree -f fpy_root -t 1s -- sh -c "echo tree 9 5000 1 >$WHY" 2>log
	contains "why there is none" "$(cat log)" \
		"none of 9 calls took 1.00 s; the longest took $FIVE_MS"
	funcprof record -g fpy_root --slow 1ms --slow-tree -- sh -c "echo tree 9 5000 1 >$WHY"
	funcprof slow -i funcprof.data --format csv >out
	equal "record's" "$(csv out function depth=0)" fpy_root
}

run_tests
