#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# Count mode, which is all that a kernel without the graph tracer has.
# guests: default:--smp=2 debug:--smp=2 nograph:--smp=2
# shellcheck shell=dash

# shellcheck source=tools/testing/selftests/funcprof/lib.sh
. "$(dirname "$0")/lib.sh"

reset_more() {
	echo count >funcprof/mode
}

test_rows_have_hits_only_and_are_sorted_by_them() {
	only fpw_empty fpw_leaf fpw_recurse
	pin 0
	start
	work leaf 2 1000000
	work empty 70000
	work recurse 150
	stop
	times="    0.000 us        0.000 us        0.000 us    "
	has_config FUNCTION_GRAPH_TRACER || times=
	equal rows "$(tail -n +3 trace_stat/function0)" \
		"  fpw_empty                            70000$times
  fpw_recurse                            150$times
  fpw_leaf                                 2$times"
	equal untimed "$(table funcprof/functions untimed | xargs)" "70000 150 2"
	equal total_ns "$(table funcprof/functions total_ns | sum)" 0
	no_losses
}

test_there_is_no_return_hook() {
	only fpw_empty
	start
	equal hook "$(status hook)" count
	equal "hooked functions" "$(wc -l <enabled_functions)" 1
	! has_config X86_64 || contains "the callback" "$(cat enabled_functions)" count_call
}

test_every_context_counts() {
	only fpw_counted
	profile storm 200 2000
	equal hits "$(stat fpw_counted hit)" "$(work_result)"
}

test_a_new_filter_holds_beside_the_tracers() {
	stay_on_one_cpu
	for tracer in function function_graph; do
		grep -qw $tracer available_tracers || continue
		only fpw_empty
		echo $tracer >current_tracer
		start
		only fpw_leaf
		work empty 10
		work leaf 3
		stop
		equal "rows beside $tracer" "$(table funcprof/functions function)" fpw_leaf
		equal "hits beside $tracer" "$(field fpw_leaf hits)" 3
		equal "calls that $tracer saw" "$(grep -c ' fpw_leaf' trace)" 3
		echo nop >current_tracer
	done
	equal "hooked functions" "$(cat enabled_functions)" ""
}

test_a_dropped_function_is_left_to_another_fgraph_user() {
	need_config FUNCTION_GRAPH_TRACER
	only fpw_empty fpw_leaf
	pin 0
	start
	work empty 2
	work leaf 3
	only fpw_leaf
	other_tracer function_graph fpw_empty
	work empty 10
	equal "calls that the tracer saw" "$(grep -c ' fpw_empty' instances/other/trace)" 10
	stop
	equal hits "$(table funcprof/functions hits | xargs)" "3 2"
}

test_an_instance_can_give_the_filters() {
	only fpw_empty
	other_tracer nop fpw_leaf
	echo other >funcprof/instance
	start
	work empty 10
	work leaf 3
	echo fpw_parent fpw_child >instances/other/set_ftrace_filter
	echo fpw_parent >instances/other/set_ftrace_notrace
	work leaf 3
	work parent 2 5
	! rmdir instances/other 2>/dev/null || fail "the instance could be removed during the run"
	stop
	equal "rows and hits" "$(table funcprof/functions function | sort | xargs) $(
		field fpw_child hits) $(field fpw_leaf hits)" "fpw_child fpw_leaf 10 3"
	equal "hooked functions" "$(cat enabled_functions)" ""
}

test_without_the_graph_tracer_it_is_the_only_mode() {
	! has_config FUNCTION_GRAPH_TRACER || skip \
		"needs a kernel without CONFIG_FUNCTION_GRAPH_TRACER"
	refused funcprof/mode time "Invalid argument" CONFIG_FUNCTION_GRAPH_TRACER
	equal header "$(cat trace_stat/function0)" "  Function                               Hit
  --------                               ---"
}

run_tests
