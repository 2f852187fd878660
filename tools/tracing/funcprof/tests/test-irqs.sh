#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# irqsoff and irqs, on tables that were captured from a board.

# shellcheck source=tests/lib.sh
. "$(dirname "$0")/lib.sh"

INPUT=$DATA/interrupts.txt

test_csv_has_the_worst_sections_and_warns_of_losses() {
	assert_status 0 funcprof irqsoff -i "$INPUT" --format csv
	assert_equal \
		'max_ns,count,start,end 1000000,1,poll+0x10,poll+0x48 1000,98,tick+0x8,tick+0x20' \
		"$(cut -d, -f2,3,5,8 stdout | xargs)"
	assert_contains "$(cat stderr)" 'lost_no_start: 2 sections were not timed'
}

test_json_has_every_table() {
	assert_equal '[2000000,100,{"cpu":"all","low_ns":9000000,"high_ns":null,"count":1},2,98]' \
		"$(funcprof irqsoff -i "$INPUT" --format json | jq -c '[.status.clock_khz,
			.summary[0].samples, .histogram[3], (.stacks | length), .worst[1].count]')"
	assert_equal 1000300 \
		"$(funcprof irqs -i "$INPUT" --format json | jq '.handlers[1].delay_max_ns')"
}

test_people_get_units_and_no_control_characters() {
	funcprof irqsoff -i "$INPUT" | tr -s ' ' >out
	assert_contains "$(cat out)" 'watched for 3.00 s, by the tsc clock at 2000000 kHz'
	assert_contains "$(cat out)" '9.00 ms - 1 1.0%'
	assert_contains "$(cat out)" \
		'1 1.00 ms 1 0 71 </script>\033[2J 5.001000 poll+0x10 poll+0x48'
	assert_contains "$(funcprof irqsoff -i "$INPUT" --show stacks)" kthread+0x90
	assert_equal 4 "$(funcprof irqs -i "$INPUT" --show histograms | grep -c '^# 17 eth0')"
}

test_a_table_that_the_collector_does_not_have_is_passed_over() {
	{ cat "$INPUT"; printf '==> irqs/summary <==\ncpu max_ns\nall 5\n'; } >more.txt
	assert_status 0 funcprof irqs -i more.txt
	assert_equal "$(funcprof irqs -i "$INPUT")" "$(cat stdout)"
}

test_fail_above_sees_sections_outside_the_list() {
	assert_status 1 funcprof irqsoff -i "$INPUT" --fail-above 11.999ms
	assert_contains "$(cat stderr)" 'the longest section, 12.0 ms'
	assert_status 0 funcprof irqsoff -i "$INPUT" --fail-above 12ms
}

test_saved_data_reads_the_same() {
	funcprof irqsoff -i "$INPUT" -o saved --format json >first
	assert_output funcprof irqsoff -i saved --format json <first
}

test_a_collectors_status_is_not_the_profilers() {
	cat "$DATA/board.txt" "$INPUT" >both
	assert_equal "$(funcprof report -i "$DATA/board.txt" --format json | jq -c .status)" \
		"$(funcprof report -i both --format json | jq -c .status)"
}

test_html_draws_the_histograms() {
	funcprof export -i "$INPUT" --format html -o page.html
	assert_contains "$(cat page.html)" '"h":[0,2000,98,2000,8996000,1,0,null,1]'
	assert_contains "$(cat page.html)" '1000300,0,"7.001000"],"h":[983040,65536,4]'
	assert_contains "$(cat page.html)" '2000],"h":[480,32,4]'
	assert_lacks "$(cat page.html)" '</script>\033'
}

test_unhandled_calls_are_shown_and_unknown_in_older_data() {
	sed '/ call_time$/s/$/ unhandled/; /^17 eth0 1 4 0/s/$/ 3/; /^17 eth0 2 4 0/s/$/ 0/' \
		"$INPUT" >new
	assert_equal 'unhandled 3 0' "$(funcprof irqs -i new --format csv | sed 's/.*,//' | xargs)"
	assert_equal 'unhandled 3 0' "$(funcprof irqs -i new | awk 'NR > 2 { print $NF }' | xargs)"
	assert_equal '[3,0]' \
		"$(funcprof irqs -i new --format json | jq -c '[.handlers[].unhandled]')"
	assert_contains "$(funcprof export -i new --format html -o -)" '"eth0",4,3,1000000,'

	assert_equal "$(funcprof irqs -i new --format csv | sed 's/,[0-9]*$/,/')" \
		"$(funcprof irqs -i "$INPUT" --format csv)"
	assert_equal 'unhandled - -' \
		"$(funcprof irqs -i "$INPUT" | awk 'NR > 2 { print $NF }' | xargs)"
	assert_contains "$(funcprof irqs -i "$INPUT" --format json)" '"unhandled": null'
}

test_bad_requests_are_refused() {
	assert_error '--limits must rise, but 5 is not above 10' funcprof irqsoff --limits 10,5
	assert_error 'upside down' funcprof irqsoff --min 2ms --max 1ms
	assert_error 'upside down' funcprof irqsoff --max 1ms --min 2ms
	assert_error '--top' funcprof irqsoff --top 257
	assert_error 'per_cpu' funcprof irqs --show worst
	assert_error '-i shows what was saved' funcprof irqs -i "$INPUT" -d 1
	assert_error "record --preemptoff" funcprof irqsoff --preempt -i "$INPUT"
	assert_error 'absent' funcprof irqsoff -i "$INPUT" -k absent
}

test_a_kernel_without_the_collector_is_named() {
	mkdir -p tracefs/funcprof
	FUNCPROF_TRACEFS=$PWD/tracefs assert_error CONFIG_FUNCPROF_IRQSOFF funcprof irqsoff \
		-- touch ran
	[ ! -e ran ] || fail 'the command ran'
}

run_tests
