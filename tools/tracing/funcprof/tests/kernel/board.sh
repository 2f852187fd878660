#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Usage: tests/kernel/board.sh KBUILD_DIR
# Take everything off a guest with the manual's loop of cat, and open it on the
# host with every verb that reads a profile.
# shellcheck disable=SC2317

# shellcheck source=tests/kernel/lib.sh
. "$(dirname "$0")/lib.sh"
# shellcheck source=tests/kernel/list.inc
. "$(dirname "$0")/list.inc"

loop=$(grep -A2 '^  for file in status' "$TOP/Documentation/trace/funcprof/own-kernel.rst") || exit
# shellcheck disable=SC2016
in_guest --icount -- '
	set -e
	rm /usr/local/bin/funcprof
	for module in workload latency contend; do insmod /lib/modules/funcprof_$module.ko; done
	debug=/sys/kernel/debug
	cd /sys/kernel/tracing/funcprof
	echo "fpw_*" >../set_ftrace_filter
	echo paths >mode
	echo fpl_semaphore >locks/lock_names
	for switch in ../function_profile_enabled */enable; do echo 1 >$switch; done
	echo sites >$debug/funcprof_workload
	echo wait 10 3000 >$debug/funcprof_contend
	echo shared 1000000 0 4 >$debug/funcprof_latency
	echo locked 2000000 3 >$debug/funcprof_latency
	for switch in ../function_profile_enabled */enable; do echo 0 >$switch; done
	cat $debug/funcprof_latency >/out/line
	{
'"$loop"'
	} | sed "s/\$/\r/" >/out/data' || exit

DEBUG_INFO=(-k "$KBUILD" -M "$KBUILD/boot/modules")

# rows VERB FILTER [OPTION]...: the table of that verb, through jq.
rows() {
	funcprof "$1" -i "$WORK/data" --format json "${@:3}" | jq \
		-r "[.. | objects | $2] | join(\" \")"
}

test_report_has_functions_and_histograms() {
	assert_equal 40 "$(rows report 'select(.function? == "fpw_leaf") | .hits')"
	assert_equal 40 "$(funcprof report -i "$WORK/data" --histogram fpw_leaf --format csv |
		awk -F, 'NR > 1 { sum += $NF } END { print sum }')"
}

test_graph_has_the_paths() {
	assert_contains "$(funcprof graph -i "$WORK/data" fpw_leaf)" fpw_two_sites
}

test_list_puts_calls_on_their_lines() {
	assert_equal 30 "$(hits fpw_two_sites)"
	assert_equal 30 "$(calls fpw_two_sites 'the first site' | cut -d' ' -f1)"
	assert_equal 10 "$(calls fpw_two_sites 'the second site' | cut -d' ' -f1)"
}

test_locks_has_the_wait() {
	assert_equal '1 semaphore' \
		"$(rows locks 'select(.caller? == "fpl_wait_semaphore") | .count, .type')"
}

test_irqs_has_the_delay() {
	assert_equal '4 1' "$(rows irqs '.handlers[]? | select(.name == "fpl_second") |
		.hits, (.delay_avg_ns / 1e6 | round)')"
}

if grep -q ^CONFIG_FUNCPROF_IRQSOFF=y "$KBUILD/.config"; then
	test_irqsoff_has_both_lines() {
		local line

		line=$(cat "$WORK/line")
		assert_equal "3 funcprof_latency.c:$line funcprof_latency.c:$((line + 2))" \
			"$(rows irqsoff 'select(.start? // "" | startswith("fpl_locked")) |
				.count, (.start_source, .end_source | sub(".*/"; ""))' \
				"${DEBUG_INFO[@]}")"
	}
fi

test_merge_and_diff() {
	funcprof merge -o twice "$WORK/data" "$WORK/data"
	assert_contains "$(funcprof diff "$WORK/data" twice --metric hits --format csv)" \
		',40,80,40,'
}

test_export_in_every_format() {
	local format

	for format in folded flamegraph html pprof prometheus; do
		funcprof export -i "$WORK/data" --format $format -o $format
		assert_contains "$(zcat -f $format | tr -d '\0')" fpw_leaf
	done
	assert_contains "$(cat html)" fpl_wait_semaphore
	assert_contains "$(cat html)" fpl_second
}

run_tests
