#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# Every call from a task, an interrupt or an NMI is a hit or a counted loss, and no total falls.
# guests: default:--smp=2
# guests: hardened:--cpu=Skylake-Client,--append=spectre_v2=retpoline,--append=retbleed=stuff
# slow guests: debug:--smp=2
# shellcheck shell=dash

# shellcheck source=tools/testing/selftests/funcprof/lib.sh
. "$(dirname "$0")/lib.sh"
# shellcheck source=tools/testing/selftests/funcprof/totals.inc
. "$HERE/totals.inc"

all_calls_were_counted() {
	equal hits "$(field fpw_counted hits)" "$(work_result)"
	equal "hits in trace_stat" "$(stat fpw_counted hit)" "$(work_result)"
	equal open "$(field fpw_counted open)" 0
	no_losses
}

test_no_call_goes_missing_in_any_context() {
	only fpw_counted
	for mode in time count sample paths; do
		echo $mode >funcprof/mode
		profile storm 500 2000
		all_calls_were_counted
	done
	roots=$(table funcprof/paths function parent=0 | sort -u | xargs)
	contains roots "$roots" '^\[hardirq\] (\[nmi\] )?\[softirq\] fpw_counted$'
	! has_config X86_LOCAL_APIC || contains roots "$roots" nmi
}

test_no_call_goes_missing_and_no_total_falls_while_tracers_come_and_go() {
	only fpw_counted
	start
	work storm 4000 5000 &
	while kill -0 $! 2>/dev/null; do
		for tracer in function_graph nop function nop; do
			echo $tracer >current_tracer
			no_total_fell "$TMP/totals"
		done
	done
	wait $!
	stop
	all_calls_were_counted
}

test_sampled_calls_stay_counted_while_tracers_and_rates_change() {
	only fpw_counted
	echo sample >funcprof/mode
	start
	work storm 3000 5000 &
	while kill -0 $! 2>/dev/null; do
		for setting in current_tracer=function_graph funcprof/sample_period=8 \
			current_tracer=nop funcprof/fused=0 funcprof/sample_period=256 \
			funcprof/fused=1; do
			echo "${setting#*=}" >"${setting%=*}"
		done
	done
	wait $!
	stop
	all_calls_were_counted
	at_least untimed "$(field fpw_counted untimed)" 1
}

test_calls_from_the_entry_code_of_an_nmi_belong_to_it() {
	need_config X86_LOCAL_APIC
	need_config TRACE_IRQFLAGS
	echo paths >funcprof/mode
	only fpw_counted fpw_nmi_entry
	profile nmi_entry 500 2000
	at_least calls "$(work_result)" 1
	equal "whether all are under [nmi]" \
		"$(awk '$3 == "[nmi]" { nmi = $1 } $3 == "fpw_nmi_entry" { print $2 == nmi }' \
			funcprof/paths | sort -u)" 1
	equal hits "$(field fpw_nmi_entry hits)" "$(work_result)"
}

test_calls_that_are_too_deep_are_counted() {
	only fpw_counted
	for fused in 1 0; do
		echo $fused >funcprof/fused
		profile storm 500 5000 200
		at_least "calls too deep" "$(status lost_depth)" 1
		equal untimed "$(field fpw_counted untimed)" "$(status lost_depth)"
		equal hits "$(field fpw_counted hits)" "$(work_result)"
	done
}

# Other functions take each CPU's memory first, and are then filtered out.
test_calls_that_find_no_memory_are_counted() {
	echo 16 >funcprof/max_memory_kb
	for mode in time count paths sample; do
		echo $mode >funcprof/mode
		only '*alloc*' '*free*' '*lock*' '*page*' '*file*' '*task*' '*_init*' \
			'*put*' '*get*'
		echo fpw_counted >set_ftrace_notrace
		start
		on_each_cpu sh -c 'cat /proc/self/s[mt]a* >/dev/null 2>&1; ls -lR /proc/self/' \
			>/dev/null || true
		only fpw_counted
		: >set_ftrace_notrace
		before=$(accounted_for fpw_counted)
		lost=$(status lost_memory)
		work storm 500 5000
		stop
		echo "$mode mode"
		[ $mode = count ] || at_least "lost calls" $(($(status lost_memory) - lost)) 1
		equal "hits and losses" $(($(accounted_for fpw_counted) - before)) "$(work_result)"
	done
}

test_calls_that_find_no_path_are_counted() {
	echo paths >funcprof/mode
	echo 16 >funcprof/max_memory_kb
	only fpw_counted
	profile storm 500 5000 100
	at_least "calls with no path" "$(status lost_paths)" 1
	equal "hits and losses" "$(accounted_for fpw_counted)" "$(work_result)"
	equal "hits on paths, and calls with none" \
		$(($(table funcprof/paths hits | sum) + $(status lost_paths))) \
		"$(field fpw_counted hits)"
}

test_no_total_falls_while_open_calls_migrate() {
	need_cpus 2
	only 'fpw_*' '*schedule*'
	start
	work migrate 500 5 &
	while kill -0 $! 2>/dev/null; do
		no_total_fell "$TMP/totals"
	done
	wait $!
	equal hits "$(field fpw_migrate hits)" 2500
}

run_tests
