#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=dash disable=SC2317
# guests: default:--smp=2 default:--icount,--smp=2
# funcprof trace.

# shellcheck source=tools/testing/selftests/funcprof/lib.sh
. "$(dirname "$0")/lib.sh"
# shellcheck source=tools/testing/selftests/funcprof/tool-lib.inc
. "$HERE/tool-lib.inc"
# shellcheck source=tools/testing/selftests/funcprof/events.inc
. "$HERE/events.inc"

# trace SCRIPT OPTION...: the test events while a shell runs SCRIPT, as CSV in "out".
trace() {
	local script=$1

	shift
	load_module funcprof_events
	funcprof trace -e funcprof_test:fpw_tick --format csv "$@" -- sh -c "$script" >out 2>log ||
		fail "$(cat log)"
}

# For 1.2 s, every 40 ms on CPU 0 and every 60 ms on CPU 1: whole jiffies, whatever HZ is.
ticks() {
	need_cpus 2
	trace "echo ticks 1200 40 60 >$EVENTS" -F cpu,time,dt "$@"
}

# wrong_dts KEY: the rows that are out of order, or whose dt is not from the last of that KEY.
wrong_dts() {
	awk -F, "NR > 1 {
		key = $1
		if (\$2 < time || \$3 != (key in last ? \$2 - last[key] : 0))
			print
		time = last[key] = \$2
	}" out
}

median() {
	sort -n | awk '{ value[NR] = $1 } END { print value[int(NR / 2)] }'
}

test_dt_is_per_cpu() {
	ticks
	equal "events on CPU 0" "$(csv out cpu cpu=0 | wc -l)" 30
	equal "events on CPU 1" "$(csv out cpu cpu=1 | wc -l)" 20
	equal "wrong rows" "$(wrong_dts "\$1")" ""
	equal "instances" "$(ls "$TRACING/instances")" ""
	is_exact || return 0
	at_least "changes of CPU" "$(csv out cpu | uniq | wc -l)" 20
	near "the period of CPU 0" "$(csv out dt_ns cpu=0 | median)" 40000000 1
	near "the period of CPU 1" "$(csv out dt_ns cpu=1 | median)" 60000000 1
}

test_dt_can_be_global() {
	ticks --dt global
	equal "events" "$(csv out cpu | wc -l)" 50
	equal "wrong rows" "$(wrong_dts 0)" ""
}

test_dt_can_follow_a_task_across_cpus() {
	need_cpus 2
	trace "for cpu in 0 1 0; do
		taskset -pc \$cpu \$\$
		echo burst 2 >$EVENTS
		sh -c 'echo burst 1 >$EVENTS'
	done" -F tid,time,dt --dt task
	equal "events" "$(csv out tid | wc -l)" 9
	equal "first events" "$(csv out tid dt_ns=0 | wc -l)" 4
	equal "wrong rows" "$(wrong_dts "\$1")" ""
}

test_only_long_gaps_are_shown() {
	need_exact
	trace "echo burst 3 1 >$EVENTS; sleep 1; echo burst 3 4 >$EVENTS" \
		-F dt,trace --dt global --min-dt 500ms
	contains "the event after the gap" "$(sed 1d out | xargs)" '^1[0-9]{9},number=4 \S+$'
}

test_losses_are_counted_and_no_dt_spans_one() {
	local lost

	# The reader is stopped while the buffer overflows.
	trace "echo burst 5 1 >$EVENTS; sleep 1; kill -STOP \$PPID; sleep 1
	       taskset -c 0 sh -c 'echo burst 5000 6 >$EVENTS'; kill -CONT \$PPID" \
		-F dt,trace --buffer-size 8
	lost=$(sed -n 's/.*warning: \([0-9]*\) events were lost.*/\1/p' log)
	at_least "lost" "$lost" 4000
	equal "shown and lost" $(($(sed 1d out | wc -l) + lost)) 5005
	contains "the place" "$(cat log)" "CPU 0 lost ($lost|some) events before"
	equal "the leap in the numbers at each event with no dt, and at no other" \
		"$(awk -F '[,= ]' 'NR > 1 {
			if ($1 == "" || $3 != last + 1)
				print "dt=" $1, $3 - last - 1
			last = $3
		}' out)" "dt= $lost"
}

test_fields_name_the_task_and_the_place() {
	local ip source

	trace "echo \$\$ >pid; echo burst 2 >$EVENTS; sleep 1" -F comm,pid,tid,event,trace,ip,sym
	equal "symbols" "$(csv out sym comm=sh "pid=$(cat pid)" "tid=$(cat pid)" \
		event=funcprof_test:fpw_tick | xargs)" "run_burst run_burst"
	ip=$(csv out ip | uniq)
	between "ip, from the start of run_burst" \
		$((0x$ip - 0x$(awk '$3 == "run_burst" { print $1; exit }' /proc/kallsyms))) 1 500
	source=$(sed -n 's/.*source=\(\w*\).*/\1/p' out | uniq)
	contains "the stand-in for an address" "$(echo "$source" | xargs)" '^0x(0{8})?[0-9a-f]{8}$'
}

test_follow_leaves_out_other_tasks() {
	mkfifo go
	(read -r _ <go && fire burst 1 99 && echo >go) &
	trace "echo >go; read _ <go; sh -c 'echo burst 1 7 >$EVENTS'" -F trace --follow
	wait
	equal "events" "$(grep -o 'number=\w*' out)" number=7
}

test_slow_calls_join_tracepoints() {
	need_config INET
	load_module funcprof_events
	funcprof trace -e net:netif_receive_skb,sched:sched_switch -f fpw_wait -t 3ms -- \
		sh -c "echo waits 0 5 0 >$EVENTS; ping -c 1 127.0.0.1" >out
	equal "packets" "$(grep -c ' ping .* net:netif_receive_skb: dev=lo .* len=84' out)" 2
	start='^ +sh +[0-9]+ \[00.\] +[0-9]+\.[0-9]{9}: +0\.[0-9]{9}'
	contains "a switch" "$(cat out)" "$start sched:sched_switch: prev_comm=sh "
	fields='func=fpw_wait caller=run_waits\+0x\w+ duration_ns=[0-9]{7,}'
	contains "the slow call" "$(cat out)" " sh .* funcprof:slow_call: $fields "
	value='0 \(unknown\)'
	! has_config FUNCTION_GRAPH_RETVAL || value='(-?[0-9]+|1 \(address\))'
	contains "its value" "$(cat out)" "retval=$value\$"
	equal "events that were not asked for" "$(grep -c ' task:' out)" 0
}

test_unknown_events_are_refused_with_the_choices() {
	fails_with "unknown event 'sched:sched_swich'; did you mean sched:sched_switch" \
		funcprof trace -e sched:sched_swich -- true
	contains "the choices" "$(cat stderr)" 'Its system has: .*sched_wakeup'
	fails_with 'the systems are: .*sched' funcprof trace -e nosuch:thing -- true
	fails_with 'choose from the CPUs' funcprof trace -e sched_switch -C 4000 -- true
	equal "instances" "$(ls "$TRACING/instances")" ""
}

test_a_filter_picks_events_by_their_fields() {
	need_cpus 2
	ticks --filter 'CPU == 1'
	equal "the CPUs" "$(csv out cpu | uniq -c | xargs)" '20 1'
	# shellcheck disable=SC2016
	funcprof trace -e 'task:task_rename if newcomm == "wanted"' --format csv -F trace -- \
		sh -c 'for name in other wanted last; do printf $name >/proc/self/comm; done' >out
	equal renames "$(grep -o 'newcomm=[a-z]*' out)" newcomm=wanted
	fails_with 'Field not found' funcprof trace -e 'sched_switch if nothing == 1' -- true
	equal "instances" "$(ls "$TRACING/instances")" ""
}

run_tests
