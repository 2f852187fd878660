#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=dash disable=SC2317
# guests: default:--icount
# funcprof slow, and funcprof record --slow.

# shellcheck source=tools/testing/selftests/funcprof/lib.sh
. "$(dirname "$0")/lib.sh"
# shellcheck source=tools/testing/selftests/funcprof/tool-lib.inc
. "$HERE/tool-lib.inc"
# shellcheck source=tools/testing/selftests/funcprof/events.inc
. "$HERE/events.inc"

test_slow_prints_the_slow_calls_and_puts_all_back() {
	local before status=0

	need_exact
	load_module funcprof_events
	module=$(module_of funcprof_events)
	before=$(event_settings)
	funcprof slow -f fpw_wait -t 3ms --stack --format csv -- \
		sh -c "echo waits 1 5 20 >$EVENTS; exit 7" >out || status=$?
	equal "the command's status" $status 7
	equal "functions" "$(csv out function "module=$module" comm=sh | xargs)" \
		"fpw_wait fpw_wait"
	near "the first" "$(csv out duration_ns | head -n 1)" 5000000 1
	near "the second's sleep" "$(csv out sleep_ns | tail -n 1)" 20000000 1
	contains "the caller" "$(csv out caller | tail -n 1)" '^run_waits\+0x[0-9a-f]+$'
	equal "the settings" "$(event_settings)" "$before"
	lacks mips "stacks of slow calls"
	contains "the stack" "$(tail -n 1 out)" ',"run_waits\+0x\w+;fpw_write\+.*;vfs_write\+'
}

test_freeze_ends_the_run_and_the_kernels_trace() {
	local before

	need_config FUNCTION_GRAPH_RETVAL
	load_module funcprof_events
	: >"$TRACING/trace"
	before=$(event_settings)
	funcprof slow -f 'fpw_returns_*' -t 500us --freeze -- \
		sh -c "echo returns >$EVENTS; exec sleep 100000" >out 2>log || fail "$(cat log)"
	equal "the settings" "$(event_settings)" "$before"
	equal "tracing_on" "$(cat "$TRACING/tracing_on")" 0
	fails_with 'frozen already' funcprof slow -f fpw_wait --freeze -- true
	echo 1 >"$TRACING/tracing_on"
	equal "lines" "$(wc -l <out)" 2
	contains "the call" "$(cat out)" ' sh .* 0x2a fpw_returns_int +run_returns\+'
	# The command itself may have taken the CPU from it. That counts towards its spin of 1 ms.
	! is_exact || between "its duration in ms" \
		"$(awk '$4 == "sh" { print $6 == "us" ? $5 / 1000 : $5 }' out)" 0.9975 \
		"$(sed -n 's/.* sleep_ns=\([0-9]*\).*/\1/p' "$TRACING/trace" |
			awk '{ print 1.1 + $1 / 1e6 }')"
	# One event is stamped for each buffer in turn.
	! is_exact || between "the stamps' distance in us" "$(grep -ho '[0-9]*\.[0-9]\{6,\}' out \
		"$TRACING/trace" | xargs | awk '{ printf "%f", ($1 - $2) * 1e6 }')" -100 100
	contains "the note" "$(cat log)" 'trace is frozen'
	equal "the kernel's trace" "$(grep -v '^#' "$TRACING/trace" | grep -o 'func=\w*')" \
		func=fpw_returns_int
	: >"$TRACING/trace"
}

test_record_saves_slow_calls_for_every_view() {
	need_config FUNCTION_GRAPH_RETVAL
	load_module funcprof_events
	funcprof record -f 'fpw_returns_*,fpw_wait' --slow 500us -- sh -c "
		printf '<b> x\\n\\033' >/proc/self/comm
		echo returns >$EVENTS
		echo waits 20 200 50 >$EVENTS"
	funcprof report --section slow_calls --format csv >out
	equal "the slowest first" "$(csv out duration_ns)" "$(csv out duration_ns | sort -rn)"
	at_least "the slowest" "$(csv out duration_ns | head -n 1)" 200000000
	equal "ints" "$(csv out retval function=fpw_returns_int | sort | xargs)" "0x2a EINVAL"
	equal "longs" "$(csv out retval function=fpw_returns_long | sort | xargs)" "ENOMEM address"
	equal "the task" "$(csv out comm | uniq)" '<b>_x\012\033'
	equal "rows in the report" "$(funcprof report | grep -c 'run_waits+')" 3
	contains "JSON" "$(funcprof report --format json)" '"slow_calls": \[\{"time_ns": [0-9]+'
	funcprof export --format html -o page.html
	contains "HTML" "$(cat page.html)" '<h2>Slow calls</h2>'
	equal "rows in HTML" "$(grep -c 'run_waits+' page.html)" 3
	equal "markup from the name" "$(grep -c '<b> x' page.html)" 0
}

test_record_counts_the_slow_calls_that_did_not_fit() {
	local lost

	need_exact
	record 'leaf 1000 2000' -f fpw_leaf --slow 1us --slow-buffer 8
	lost=$(funcprof report | sed -n 's/^# lost_slow_calls: \([0-9]*\) .*--slow-buffer/\1/p')
	at_least "lost" "$lost" 1
	equal "saved and lost" \
		$(($(funcprof report --section slow_calls --format csv | sed 1d | wc -l) + lost)) \
		1000
}

test_counting_cannot_find_slow_calls() {
	fails_with 'need times' funcprof slow -f fpw_leaf --count -- true
}

run_tests
