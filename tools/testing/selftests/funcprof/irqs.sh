#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# Interrupt dispatch: each handler's hits, delay and run time.
# guests: default:--icount default:--smp=2
# slow guests: debug:--smp=2
# shellcheck shell=dash disable=SC2317

COLLECTOR=irqs
# shellcheck source=tools/testing/selftests/funcprof/lib.sh
. "$(dirname "$0")/lib.sh"
# shellcheck source=tools/testing/selftests/funcprof/irq-lib.inc
. "$HERE/irq-lib.inc"

# Without sparse numbers there are 256 in all.
MANY=300
has_config SPARSE_IRQ || MANY=150

# handler NAME COLUMN
handler() {
	table handlers "$2" "name=$1"
}

test_first_handler_delays_the_second() {
	collect shared $MS 200000 5
	equal "the handlers" "$(table handlers name "irq=$(cat $LATENCY)" | xargs)" \
		"fpl_first fpl_second"
	equal "hits" "$(handler fpl_first hits) $(handler fpl_second hits)" "5 5"
	about "the first's run time" "$(handler fpl_first run_avg_ns)" $MS
	about "the second's delay" "$(handler fpl_second delay_avg_ns)" $MS
	about "its longest" "$(handler fpl_second delay_max_ns)" $MS
	about "its run time" "$(handler fpl_second run_avg_ns)" 200000
	! is_exact || between "the first's delay" "$(handler fpl_first delay_max_ns)" 1 2000
	equal "the span of the worst" \
		$(($(handler fpl_second call_time) - $(handler fpl_second entry_time))) \
		"$(handler fpl_second delay_max_ns)"
	for kind in delay run; do
		equal "the $kind histogram" \
			"$(table histograms count name=fpl_second kind=$kind | sum)" 5
	done
	at_least "its last limit" \
		"$(table histograms high_ns name=fpl_second kind=delay | tail -n 1)" $MS
}

test_unhandled_calls_are_told_apart() {
	collect bystander 60
	equal "the first's hits, and unhandled" \
		"$(handler fpl_first hits) $(handler fpl_first unhandled)" "60 60"
	equal "the second's" "$(handler fpl_second hits) $(handler fpl_second unhandled)" "60 0"
}

test_memory_is_for_the_cpus_that_are_online() {
	local online=/sys/devices/system/cpu/cpu1/online each

	need_cpus 2
	need_config HOTPLUG_CPU
	collect raise 1
	each=$(($(key memory_kb) / $(nproc)))
	trap 'echo 1 >/sys/devices/system/cpu/cpu1/online' EXIT
	echo 0 >$online
	echo 1 >enable
	equal "KiB with one CPU offline" "$(key memory_kb)" $((each * $(nproc)))
	echo 1 >$online
	taskset -c 1 sh -c "echo shared 0 0 5 >$LATENCY"
	echo 0 >enable
	equal "KiB once it is back" "$(key memory_kb)" $((each * $(nproc)))
	equal "its hits" "$(table per_cpu hits name=fpl_first cpu=1)" 5
}

test_nested_handler_is_not_the_outer_ones_time() {
	collect cascade $((2 * MS)) $((3 * MS))
	about "the outer run time" "$(handler fpl_outer run_max_ns)" $((2 * MS))
	about "the inner run time" "$(handler fpl_inner run_max_ns)" $((3 * MS))
	about "the inner delay" "$(handler fpl_inner delay_max_ns)" $MS
	about "the delay of the next on the outer line" "$(handler fpl_after delay_max_ns)" \
		$((5 * MS))
	equal "its position" "$(handler fpl_after position)" 2
}

test_handlers_of_one_name_stay_apart_and_stay_text() {
	collect twins
	equal "the rows" "$(grep -F ' a\040b\012<i> ' handlers | cut -d' ' -f3,4 | xargs)" "1 1 2 1"
}

test_hundreds_of_lines() {
	collect many "$MANY"
	equal "lines with one hit" \
		"$(table handlers irq name=fpl_many hits=1 | sort -u | wc -l)" "$MANY"
	equal "lost_memory" "$(key lost_memory)" 0
}

test_full_memory_is_counted() {
	local before

	before=$(cat max_memory_kb)
	echo 64 >max_memory_kb
	collect many "$MANY"
	echo "$before" >max_memory_kb
	at_least "lost_memory" "$(key lost_memory)" 1
	equal "the cause" "$(key memory_limit_reached) $(key memory_failures)" "1 0"
	at_least "recorded and lost" \
		$(($(handler fpl_many hits | sum) + $(key lost_memory))) "$MANY"
}

test_interrupt_without_a_tracepoint_is_counted() {
	need_config X86_LOCAL_APIC
	collect unseen 7
	equal "lost_unseen" "$(key lost_unseen)" 7
}

test_handler_without_an_interrupt_has_no_delay() {
	collect unraised
	equal "hits and untimed" \
		"$(handler fpl_unraised hits) $(handler fpl_unraised untimed)" "1 1"
	equal "lost_no_entry" "$(key lost_no_entry)" 1
}

# Interrupts go on while the files are read, so each count lies between two others.
test_counts_agree_with_proc_interrupts() {
	local irq least most

	cp /proc/interrupts "$TMP/1"
	echo 1 >enable
	cp /proc/interrupts "$TMP/2"
	cause shared 0 0 40
	sleep 0.2
	[ "$(nproc)" = 1 ] || taskset -c 0 sh -c "echo ipi 1 100 >$LATENCY"
	cp /proc/interrupts "$TMP/3"
	echo 0 >enable
	cp /proc/interrupts "$TMP/4"

	equal "hits of the module's line" "$(handler fpl_second hits)" 40
	awk -v cpus="$(nproc)" '
		FNR == 1 { file++ }
		sub(/:$/, "", $1) && $1 ~ /^([0-9]+|LOC|RES|CAL|IWI)$/ {
			for (i = 2; i <= cpus + 1; i++)
				n[$1, file] += $i
			if (file == 4)
				print $1, n[$1, 3] - n[$1, 2], n[$1, 4] - n[$1, 1]
		}' "$TMP"/[1-4] >"$TMP/bounds"
	at_least "interrupts other than the module's" \
		"$(grep -v ^IWI "$TMP/bounds" | cut -d' ' -f2 | sum)" 1
	cp handlers "$TMP/handlers"
	while read -r irq least most; do
		between "hits of $irq" "$(table "$TMP/handlers" hits "irq=$irq" position=1 | sum)" \
			"$least" "$most"
	done <"$TMP/bounds"
	equal "hits over the CPUs" "$(table per_cpu hits | sum)" "$(table handlers hits | sum)"
	equal "losses" "$(grep '^lost_.*: [1-9]' status)" ""
}

test_start_stop_and_reset() {
	equal "the state" "$(key state)" off
	echo 1 >enable
	cause shared 0 0 3
	equal "hits while running" "$(handler fpl_first hits)" 3
	cause shared 0 0 3
	equal "hits after a read" "$(handler fpl_first hits)" 6
	refused max_memory_kb 128 busy "is running"
	echo 1 >reset
	cause shared 0 0 2
	echo 0 >enable
	cause shared 0 0 2
	equal "hits since the reset, until the stop" "$(handler fpl_first hits)" 2
	equal "a second read" "$(cat status handlers histograms)" \
		"$(cat status handlers histograms)"
	echo 1 >reset
	equal "after a reset" "$(key state) $(key memory_kb) $(wc -l <handlers)" "off 0 1"
	refused enable 2 Invalid "Write 1 or 0"
	refused threshold soon Invalid "Not a duration"
	refused max_memory_kb 1 Invalid "from 16"
}

test_threshold_emits_an_event() {
	echo 2ms >threshold
	traced funcprof_irq_delay collect shared $((3 * MS)) 0 2 >"$TMP/events"
	equal "events of the second" "$(grep -c 'name=fpl_second delay_ns=' "$TMP/events")" 2
	! is_exact || equal "all events" "$(wc -l <"$TMP/events")" 2
}

test_command() {
	need_command
	funcprof irqs --format csv --threshold 1s -- sh -c "echo shared $MS 0 4 >$LATENCY" \
		>"$TMP/csv"
	equal "hits" "$(csv "$TMP/csv" hits name=fpl_second)" 4
	about "the delay" "$(csv "$TMP/csv" delay_max_ns name=fpl_second)" $MS
	equal "the settings afterwards" "$(cat enable threshold | xargs)" "0 0ns"
}

test_record_saves_it_beside_the_profile() {
	need_command
	cd "$TMP"
	funcprof record -a -f fpl_handler --irqs -- sh -c "echo shared $MS 0 3 >$LATENCY"
	funcprof report --format csv >functions
	funcprof irqs -i funcprof.data --format csv >dispatch
	equal "profiled calls" "$(csv functions hits function=fpl_handler)" 6
	equal "hits" "$(csv dispatch hits name=fpl_second)" 3
	about "the delay" "$(csv dispatch delay_avg_ns name=fpl_second)" $MS
}

run_tests
