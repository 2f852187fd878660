#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# merge, diff and Prometheus on the data of the collectors.

# shellcheck source=tests/lib.sh
. "$(dirname "$0")/lib.sh"

LOCKS=$DATA/locks.txt INTERRUPTS=$DATA/interrupts.txt

# section PROFILE NAME: its rows as CSV, on one line.
section() {
	funcprof report "$1" --section "$2" --format csv | sed 1d | paste -sd ' '
}

# The same locks after another build and boot, with other ids, and submit's waits twice as long.
slower_locks() {
	local times='24000000 8000000 8000000 8000000 8000000 8000000 8000000'

	sed "s/^2 3 1 12000000 .* spinlock submit disk 16/9 3 2 $times spinlock submit disk 48/
		s/^2 3932160 4194304/9 7864320 8388608/" "$LOCKS" >slower
}

# slow_calls FILE "DURATION FUNCTION"...
slow_calls() {
	{
		printf '%s\n' 'funcprof profile 1' '==> functions <==' 'function module offset hits'
		printf '%s\n' '==> slow_calls <==' 'cpu duration_ns function module'
		printf '0 %s vmlinux\n' "${@:2}"
		echo '==> end <=='
	} >"$1"
}

test_merged_lock_waits_hold_both_runs() {
	slower_locks
	assert_status 0 funcprof merge -o sum "$LOCKS" slower
	assert_lacks "$(cat stderr)" warning
	funcprof locks -i sum -H --format json >sum.json
	assert_output jq -c '.waits[] |
		[.caller, .count, .failed, .total_ns, .min_ns, .avg_ns, .max_ns], .histogram' \
		sum.json <<'END'
["pipe_write",4,0,50000000,5000000,12500000,20000000]
"4718592-5242880:2 18874368-20971520:2"
["submit",6,3,36000000,4000000,6000000,8000000]
"3932160-4194304:3 7864320-8388608:3"
END
	assert_equal '[4063232,8000000,48]' \
		"$(funcprof locks -i sum --format json |
			jq -c '.waits[1] | [.p50_ns, .p90_ns, .offset]')"
	assert_contains "$(funcprof locks -i sum 2>&1)" \
		'10 waits, 86.0 ms in all; 18 shorter than 3.00 ms left out; 2 more had not ended'
	assert_contains "$(funcprof locks -i sum 2>&1)" '8 lock waits were lost'
}

test_waits_that_were_grouped_otherwise_are_merged_by_the_common_keys() {
	awk '/^(id count|[27] . . )/ { NF = 14 } 1' "$LOCKS" >by_caller
	assert_status 0 funcprof merge -o sum "$LOCKS" by_caller
	assert_contains "$(cat stderr)" 'some columns of lock_waits are left out'
	assert_equal '[[4,null],[6,null]]' \
		"$(funcprof locks -i sum --format json | jq -c '[.waits[] | [.count, .task]]')"
}

test_merged_sections_keep_the_worst_with_its_stack() {
	sed 's/^2 1000 98 90000 /2 5000000 98 5090000 /
		s/^1 1 kthread.*/&\n2 0 tick+0x20 vmlinux 4128/' "$INTERRUPTS" >other
	funcprof merge -o sum "$INTERRUPTS" other
	assert_equal '[[1,"tick+0x8",5000000,196,5180000],[2,"poll+0x10",1000000,2,2000000]]' \
		"$(funcprof irqsoff -i sum --format json |
			jq -c '[.worst[] | [.rank, .start, .max_ns, .count, .total_ns]]')"
	assert_equal \
		'1,0,tick+0x20,vmlinux,4128 2,0,poll+0x48,nic,328 2,1,kthread+0x90,vmlinux,8336' \
		"$(section sum irqsoff_stacks)"
	# The histogram's buckets are too wide to give percentiles.
	assert_contains "$(section sum irqsoff_summary)" \
		'all,200,26180000,1000,130900,12000000,,,,0,198,2,2180000,24000000 0,200,'
	assert_contains "$(section sum irqsoff_histogram)" \
		'all,0,2000,196 all,4000,9000000,2 all,9000000,,2 0,'
	assert_contains "$(funcprof irqsoff -i sum)" 'watched for 6.00 s'
	assert_contains "$(funcprof irqsoff -i sum)" 'lost_no_start: 4 '
}

test_merged_handlers_average_only_the_delays_that_were_timed() {
	sed '/^17 eth0 1 4 0 1200 /s/ 0 7000000000 7000000300/ 1 8000000000 8000000900/
		s/^17 eth0 1 4 0 1200\( 300\)\{6\} /17 eth0 1 4 2 1800 900 900 900 900 900 900 /
		s/^17 eth0 1 delay 288 320 4/17 eth0 1 delay 896 960 2/' "$INTERRUPTS" >other
	funcprof merge -o sum "$INTERRUPTS" other
	assert_equal '[8,2,3000,500,304,900,8000000,1000000,1,8000000900]' \
		"$(funcprof irqs -i sum --format json | jq -c '.handlers[0] | [.hits, .untimed,
			.delay_total_ns, .delay_avg_ns, .delay_p50_ns, .delay_max_ns, .run_total_ns,
			.run_avg_ns, .cpu, .call_time]')"
	assert_contains "$(section sum irqs_histograms)" \
		'17,eth0,1,delay,288,320,4 17,eth0,1,delay,896,960,2 17,eth0,1,run,983040,1048576,8'
}

test_merged_slow_calls_all_stay_the_slowest_first() {
	slow_calls a '900 f' '100 g'
	slow_calls b '900 f' '500 g'
	funcprof merge -o sum a b
	assert_equal '0,900,f,vmlinux 0,900,f,vmlinux 0,500,g,vmlinux 0,100,g,vmlinux' \
		"$(section sum slow_calls)"
}

test_a_collector_that_ran_in_one_profile_loses_nothing() {
	funcprof merge -o sum "$INTERRUPTS" "$LOCKS"
	assert_equal "$(section "$LOCKS" lock_waits)" "$(section sum lock_waits)"
	assert_equal "$(section "$INTERRUPTS" irqsoff_summary)" "$(section sum irqsoff_summary)"
	assert_equal 10000000 "$(funcprof report sum --format csv --columns total | sed 1d)"
}

test_damaged_tables_are_not_merged() {
	sed 's/^7 2 0 25000000/7 2 0 much/' "$LOCKS" >damaged
	assert_error 'bad total_ns in row 1 of lock_waits' funcprof merge -o sum "$LOCKS" damaged
	assert_error 'total_ns in row 1' funcprof diff "$LOCKS" damaged
	[ ! -e sum ] || fail 'a sum was saved'
}

test_diff_finds_the_lock_that_got_slower() {
	slower_locks
	sed -i 's/ 32 <\/script>/ 99 <\/script>/' slower
	assert_output funcprof diff --section lock_waits --top 1 --format csv \
		"$LOCKS" slower <<'END'
key,metric,verdict,before,after,change,change_percent,noise,hits_before,hits_after
spinlock submit disk </script> -,total_ns,slower,12000000,24000000,12000000,100.00,0,3,3
END
	assert_contains "$(funcprof diff "$LOCKS" slower | tr -s ' ')" \
		'slower +12.0 ms +100.0% 0 ns 12.0 ms 24.0 ms 3 3 spinlock submit disk'
	assert_equal '["slower","same"]' \
		"$(funcprof diff "$LOCKS" slower --format json |
			jq -c '[.sections.lock_waits[].verdict]')"
}

test_only_a_section_that_is_asked_for_can_fail_a_diff() {
	slower_locks
	assert_status 0 funcprof diff --fail-above 50% "$LOCKS" slower
	assert_status 1 funcprof diff --fail-above 50% --section lock_waits --metric avg \
		"$LOCKS" slower
	assert_contains "$(cat stderr)" 'in 1 row; most in spinlock submit'
	assert_status 0 funcprof diff --fail-above 100% --section lock_waits "$LOCKS" slower
}

test_diff_compares_delays_sections_and_slow_calls() {
	sed 's/^17 eth0 2 4 0 4001200 /17 eth0 2 4 0 9001200 /
		s/^1 1000000 1 1000000/1 400000 1 400000/' "$INTERRUPTS" >other
	assert_contains \
		"$(funcprof diff --section irqs_handlers --format csv "$INTERRUPTS" other)" \
		'17 eth0 2 delay,total_ns,slower,4001200,9001200,5000000,'
	assert_contains "$(funcprof diff --section irqsoff_worst --metric max --format csv \
		"$INTERRUPTS" other)" 'poll+0x10 nic poll+0x48 nic,max_ns,faster,1000000,400000,'
	slow_calls a '900 f' '900 f'
	slow_calls b '900 f' '900 f' '900 f' '50 g'
	assert_equal 'f vmlinux,hits,more,2,3 g vmlinux,hits,new,,1' \
		"$(funcprof diff --section slow_calls --metric hits --format csv a b | sed 1d |
			cut -d, -f1-5 | paste -sd ' ')"
}

test_diff_names_what_it_can_compare() {
	assert_error 'choose from lock_waits' funcprof diff --section waits "$LOCKS" "$LOCKS"
	assert_error 'no collector has data in both' \
		funcprof diff --section lock_waits "$LOCKS" "$INTERRUPTS"
	assert_error 'has no self_ns' \
		funcprof diff --section lock_waits --metric self "$LOCKS" "$LOCKS"
	assert_error 'leave out --section' funcprof diff --section lock_waits -f f "$LOCKS" "$LOCKS"
}

test_prometheus_has_every_collector() {
	local line

	slow_calls slow '900 f' '300 f'
	funcprof merge -o all "$LOCKS" "$INTERRUPTS" slow
	funcprof export -i all --format prometheus --label type=test -o out.prom
	"$SOURCE/tests/export/prometheus.sh" promtool check metrics <out.prom
	assert_equal '' "$(grep -v '^#' out.prom | sed 's/ [^ ]*$//' | sort | uniq -d)"
	# shellcheck disable=SC2162 # Without -r, so that a backslash continues a line.
	while read line; do
		assert_contains "$(sed 's/type="test",//' out.prom)" "$line"
	done <<'END'
funcprof_lock_waits_time_seconds{row_type="spinlock",caller="submit",module="disk",\
task="</script>",owner_stack="-"} 0.012000000
funcprof_irqsoff_sections_events{cpu="all"} 100
funcprof_irqsoff_worst_max_seconds{start="tick+0x8",start_module="vmlinux",\
end="tick+0x20",end_module="vmlinux"} 0.000001000
funcprof_irqs_handlers_p99_seconds{irq="17",name="eth0",position="2",kind="delay"} 0.001000300
funcprof_slow_calls_avg_seconds{function="f",module="vmlinux"} 0.000000600
funcprof_lost_events{collector="locks",reason="memory"} 4
END
	assert_contains "$(funcprof export -i all --format prometheus --top 1)" \
		'funcprof_irqs_handlers_omitted_rows 3'
}

run_tests
