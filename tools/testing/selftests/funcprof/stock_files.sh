#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# function_profile_enabled and trace_stat, as scripts for the stock profiler use them.
# guests: default:--smp=2
# slow guests: debug:--smp=2
# shellcheck shell=dash

# shellcheck source=tools/testing/selftests/funcprof/lib.sh
. "$(dirname "$0")/lib.sh"

test_header_is_stocks_and_there_is_a_file_per_cpu() {
	equal files "$(echo trace_stat/*)" \
		"$(for cpu in /sys/devices/system/cpu/cpu[0-9]*; do
			echo "trace_stat/function${cpu##*cpu}"
		done | sort | xargs)"
	equal "an empty file" "$(cat trace_stat/function0)" \
		"  Function                               Hit    Time            Avg             s^2
  --------                               ---    ----            ---             ---"
	equal modes "$(command stat -c %a function_profile_enabled trace_stat/function0 | xargs)" \
		"640 640"
}

test_any_number_but_zero_starts() {
	only fpw_empty
	echo 7 >function_profile_enabled
	equal enabled "$(cat function_profile_enabled)" 1
	refused function_profile_enabled yes "Invalid argument" "write 1 to start"
}

test_a_restart_resets_and_a_repeated_start_does_not() {
	only fpw_empty
	start
	work empty 5
	start
	work empty 5
	equal "hits while running" "$(stat fpw_empty hit)" 10
	stop
	profile empty 3
	equal "hits after a restart" "$(stat fpw_empty hit)" 3
}

test_a_migrating_call_keeps_its_hit_and_time_together() {
	need_cpus 2
	only fpw_migrate
	profile migrate 10
	equal hits "$(stat fpw_migrate hit)" 10
	at_least time "$(stat fpw_migrate time)" 19000
	cat trace_stat/function* | awk '$1 == "fpw_migrate" && $3 < $2 * 1900 { exit 1 }'
	equal "open calls on any CPU" "$(table funcprof/per_cpu open | sum)" 0
}

test_long_names_are_whole() {
	only 'fpw_a_name*'
	profile long_names
	equal first "$(stat fpw_a_name_longer_than_thirty_characters_one hit)" 1
	equal second "$(stat fpw_a_name_longer_than_thirty_characters_two hit)" 2
}

test_names_outlive_their_module() {
	need_modules
	only 'fpw_*'
	profile twins
	cat trace_stat/function* funcprof/functions >"$TMP/before"
	rmmod funcprof_workload
	cat trace_stat/function* funcprof/functions | cmp - "$TMP/before"
	equal hits "$(stat fpw_twin hit)" 30
}

test_a_reloaded_module_adds_to_its_rows() {
	need_modules
	only vfs_write fpw_empty
	start
	work empty 4
	rmmod funcprof_workload
	load_module funcprof_workload
	echo fpw_empty >>set_ftrace_filter
	work empty 5
	stop
	equal "one row" "$(field fpw_empty hits)" 9
	equal module "$(field fpw_empty module)" funcprof_workload
}

deep_recursion() {
	profile recurse 150
	equal hits "$(stat fpw_recurse hit)" 150
	between untimed "$(field fpw_recurse untimed)" 0 $((150 - 81))
	equal lost_depth "$(status lost_depth)" "$(field fpw_recurse untimed)"
	equal open "$(field fpw_recurse open)" 0
}

test_deep_recursion_counts_every_call() {
	only fpw_recurse
	on_each_path deep_recursion
}

test_notrace_takes_effect_while_running() {
	only fpw_empty fpw_leaf
	start
	work empty 10
	echo fpw_empty >set_ftrace_notrace
	work empty 10
	work leaf 3
	: >set_ftrace_notrace
	work empty 5
	stop
	equal fpw_empty "$(stat fpw_empty hit)" 15
	equal fpw_leaf "$(stat fpw_leaf hit)" 3
}

test_a_new_filter_holds_beside_the_tracers() {
	stay_on_one_cpu
	for tracer in function function_graph; do
		only fpw_empty fpw_child
		echo $tracer >current_tracer
		start
		only fpw_leaf fpw_child
		echo fpw_child >set_ftrace_notrace
		work empty 10
		work leaf 3
		work parent 1 1
		stop
		equal "rows beside $tracer" "$(table funcprof/functions function)" fpw_leaf
		equal "hits beside $tracer" "$(stat fpw_leaf hit)" 3
		equal "calls that $tracer saw" "$(grep -c ' fpw_leaf' trace)" 3
		echo nop >current_tracer
		: >set_ftrace_notrace
	done
}

# Every row has eight fields and a hit, and Time never rises.
well_formed() {
	awk 'NR > 2 && (NF != 8 || $2 < 1 || $4 $6 $8 != "ususus" || (NR > 3 && $3 > last)) {
		print "bad row: " $0
		exit 1
	} { last = $3 + 0 } END { if (NR < 2) exit 1 }' "$1"
}

test_an_instances_options_leave_the_profile_alone() {
	only fpw_mixed fpw_sleep
	mkdir instances/other
	trap 'echo 1 | tee options/*-time >/dev/null; rmdir instances/other' EXIT
	echo 0 | tee instances/other/options/*-time
	equal "the top level's options" "$(cat options/sleep-time options/graph-time | xargs)" "1 1"
	profile mixed 5000
	near "Time, in ns" "$(stat fpw_mixed time | tr -d .)" \
		"$(field fpw_mixed total_ns)" 0.01

	echo 0 >options/sleep-time
	profile mixed 5000
	near "Time without sleep" "$(stat fpw_mixed time | tr -d .)" \
		$(($(field fpw_mixed total_ns) - $(field fpw_mixed sleep_ns))) 0.01
}

test_every_file_reads_before_a_start() {
	for file in funcprof/* trace_stat/*; do
		[ -d "$file" ] || cat "$file" >/dev/null
	done
	equal state "$(status state)" off
	equal memory_kb "$(status memory_kb)" 0
}

test_readers_get_whole_files_while_it_is_toggled() {
	only 'vfs_*' 'seq_*' 'do_*' 'kmem_*'
	(while [ ! -e "$TMP/done" ]; do head -c 200 trace_stat/function0 >/dev/null; done) &
	early=$!
	(
		for _ in 1 2 3; do
			start
			sleep 0.3
			stop
		done
		touch "$TMP/done"
	) &
	toggler=$!
	until [ -e "$TMP/done" ]; do
		well_formed trace_stat/function0 || { touch "$TMP/done"; exit 1; }
	done
	wait $early
	wait $toggler
	at_least rows "$(cat trace_stat/function* | wc -l)" 20
}

test_a_cpu_that_comes_online_counts() {
	need_cpus 2
	need_config HOTPLUG_CPU
	online=/sys/devices/system/cpu/cpu1/online
	trap 'echo 1 >$online' EXIT
	only fpw_empty
	echo 0 >$online
	start
	echo 1 >$online
	(pin 1 && work empty 7)
	echo 0 >$online
	contains "the offline CPU's file" "$(cat trace_stat/function1)" 'fpw_empty +7 '
	stop
	start
	equal "its lines after a reset" "$(wc -l <trace_stat/function1)" 2
}

test_blocked_calls_are_open_until_they_return() {
	only fpw_block
	start
	work block 200
	equal hits "$(stat fpw_block hit)" 200
	equal open "$(field fpw_block open)" 200
	equal time "$(stat fpw_block time)" 0.000
	work release
	stop
	equal "hits at the end" "$(stat fpw_block hit)" 200
	equal "open at the end" "$(field fpw_block open)" 0
	equal "timed calls" "$(table funcprof/histograms count | sum)" 200
	at_least min_ns "$(field fpw_block min_ns)" 1000
	no_losses
}

test_a_call_from_an_old_profile_adds_nothing() {
	only fpw_block
	start
	work block 1
	echo 0 >funcprof/fused
	work block 1
	echo 1 >funcprof/fused
	for _ in $(seq 20); do
		stop
		start
	done
	work release
	stop
	equal rows "$(table funcprof/functions function)" ""
}

test_a_function_that_never_returns_has_a_row() {
	only do_exit
	start
	env true
	stop
	at_least hits "$(stat do_exit hit)" 1
	equal time "$(stat do_exit time)" 0.000
}

test_tracing_thresh_hides_short_rows() {
	only fpw_sleep fpw_block
	start
	work sleep 1 20000
	work block 1
	stop
	work release
	echo 10000 >tracing_thresh
	equal rows "$(cat trace_stat/function* | awk '/fpw_/ { print $1 }')" fpw_sleep
}

# address SYMBOL: its last 32 bits, which the shell can compute with.
address() {
	awk -v name="$1" '$3 == name { print "0x" substr($1, length($1) - 7); exit }' /proc/kallsyms
}

test_prof_text_offset_gives_places_for_names() {
	local base=_text place

	[ -f options/prof-text-offset ] || skip "this Linux has no options/prof-text-offset"
	trap 'echo 0 >options/prof-text-offset' EXIT
	only vfs_mkdir fpw_empty
	start
	mkdir "$TMP/a" "$TMP/b"
	work empty 5
	stop
	echo 1 >options/prof-text-offset
	place=$(printf '_text+%#x' $(($(address vfs_mkdir) - $(address _text))))
	equal "the hits of $place" "$(stat "$place" hit)" 2

	place=$(address _text)
	if [ "$(module_of funcprof_workload)" != vmlinux ]; then
		base=funcprof_workload
		place=0x$(awk '$1 == "funcprof_workload" { print substr($6, length($6) - 7) }' \
			/proc/modules)
	fi
	place=$(printf '%s+%#x' $base $(($(address fpw_empty) - place)))
	equal "the hits of $place" "$(stat "$place" hit)" 5
	echo 0 >options/prof-text-offset
	equal "the hits of fpw_empty" "$(stat fpw_empty hit)" 5
}

run_tests
