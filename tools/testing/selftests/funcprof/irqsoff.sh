#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# Sections with interrupts or preemption off: the histogram and the worst offenders.
# guests: irqsoff:--icount latency:--icount latency:--smp=2
# slow guests: debug:--smp=2
# shellcheck shell=dash disable=SC2317

COLLECTOR=irqsoff
# shellcheck source=tools/testing/selftests/funcprof/lib.sh
. "$(dirname "$0")/lib.sh"
# shellcheck source=tools/testing/selftests/funcprof/irq-lib.inc
. "$HERE/irq-lib.inc"

SYSCALL_SECTIONS="the start of the sections in system call entry and exit"

# Where times are not exact, any section can be long, so the list must hold them all.
keep_all() {
	is_exact || echo 256 >top
	echo "${1:-500us}" >range
}

bucket() {
	table histogram count cpu=all "low_ns=$1"
}

total() {
	table summary "$1" cpu=all
}

test_default_limits() {
	echo 1 >enable
	echo 0 >enable
	equal "the limits" "$(table histogram high_ns cpu=all | sed 's/000$//' | xargs)" \
		"2 4 6 8 10 15 20 30 40 50 75 100 150 200 250 300 350 400 450 500 550 600 700 \
800 900 1000 2000 5000 9000 -"
	at_least "the clock's frequency" "$(key clock_khz)" 1000
}

test_sections_land_in_their_buckets() {
	need_exact
	echo 1 >enable
	cause locked 699000 3
	cause locked 701000 5
	cause bare 8990000 2
	cause bare 9010000 1
	cause bare $((30 * MS)) 1
	echo 0 >enable
	equal "the buckets" \
		"$(bucket 600000) $(bucket 700000) $(bucket 5000000) $(bucket 9000000)" \
		"3 5 2 2"
	about "the maximum" "$(total max_ns)" $((30 * MS))
}

test_own_limits_and_percentiles() {
	need_exact
	echo 50us,1.5ms >limits
	equal "the limits" "$(cat limits)" "50us 1500us"
	collect locked 100000 2000
	equal "the rows" "$(table histogram low_ns cpu=all | xargs)" "0 50000 1500000"
	between "the middle one" "$(bucket 50000)" 2000 2005
	near "p90" "$(total p90_ns)" 100000 7
}

test_tables_add_up() {
	echo 1 >enable
	for cpu in $(seq 0 $(($(nproc) - 1))); do
		taskset -c "$cpu" sh -c "echo locked $MS 3 >$LATENCY"
	done
	sleep 0.1
	echo 0 >enable
	equal "the histogram" "$(table histogram count cpu=all | sum)" "$(total samples)"
	equal "the CPUs and all" "$(table histogram count | sum)" $((2 * $(total samples)))
	equal "the rows of the summary" "$(table summary cpu | wc -l)" $(($(nproc) + 1))
	equal "a second read" "$(cat worst stacks summary)" "$(cat worst stacks summary)"
}

check_nine() {
	keep_all
	collect nine $MS
	is_exact || set -- 1
	equal "the callers" \
		"$(table worst start | sed -n 's/fpl_caller\(.\)+.*/\1/p' | sort | xargs)" \
		"${1:+1 }2 3 4 5 6 7 8 9"
	for n in 2 9; do
		equal "the end of $n" "$(site fpl_caller$n end)" fpl_caller$n
		about "the length of $n" "$(site fpl_caller$n max_ns)" $((n * MS))
	done
	equal "the stack" "$(table stacks frame "rank=$(site fpl_caller9 rank)" |
		sed 's/+.*//' | head -n 3 | xargs)" "fpl_caller9 run_nine fpw_write"
	! is_exact || equal "the order" "$(site fpl_caller9 rank) $(site fpl_caller2 rank)" "1 8"
}

test_nine_callers_leave_the_worst_eight() {
	check_nine
}

test_nine_callers_under_the_profiler() {
	only 'fpl_*'
	also _raw_spin_lock_irqsave _raw_spin_unlock_irqrestore
	start
	check_nine
	echo 0 >"$TRACING/funcprof/fused"
	check_nine
	stop
	equal "profiled calls" "$(field fpl_caller9 hits)" 2
}

one_site_on_each_cpu() {
	local cpu

	last=$(($(nproc) - 1))
	keep_all
	echo 1 >enable
	for cpu in $(seq 0 $last); do
		taskset -c "$cpu" sh -c "echo locked $MS 20 >$LATENCY"
	done
	taskset -c $last sh -c "printf 'a b' >/proc/self/comm; echo \$\$ >$TMP/pid
		echo locked $((200 * MS)) >$LATENCY"
	echo 0 >enable
}

test_one_site_takes_one_place() {
	one_site_on_each_cpu
	equal "the count" "$(site fpl_locked count)" $((20 * (last + 1) + 1))
	about "the maximum" "$(site fpl_locked max_ns)" $((200 * MS))
	equal "the span" $(($(site fpl_locked end_time) - $(site fpl_locked start_time))) \
		"$(site fpl_locked max_ns)"
}

test_the_worst_says_where_it_was() {
	need_exact
	one_site_on_each_cpu
	equal "where" "$(site fpl_locked cpu) $(site fpl_locked pid) $(site fpl_locked task)" \
		"$last $(cat "$TMP/pid") a\\040b"
}

test_nested_saves_are_one_section() {
	keep_all
	collect nested $((2 * MS))
	equal "the outer" "$(site fpl_nested count) $(site fpl_nested end)" "1 fpl_nested"
	about "its length" "$(site fpl_nested max_ns)" $((2 * MS))
	equal "the inner" "$(site fpl_locked count)" ""
}

test_idle_is_no_section() {
	echo 1 >enable
	sleep 1
	echo 0 >enable
	if is_exact; then
		between "the time with interrupts off" "$(total total_ns)" 1 $((5 * MS))
	fi
	equal "lost_no_end and lost_memory" "$(key lost_no_end) $(key lost_memory)" "0 0"
}

test_ordinary_work_and_idle_lose_nothing() {
	lacks mips "$SYSCALL_SECTIONS"
	echo 1 >enable
	for cpu in $(seq 0 $(($(nproc) - 1))); do
		taskset -c "$cpu" sh -c "echo locked $MS 3 >$LATENCY"
	done
	sleep 1
	echo 0 >enable
	equal "losses" "$(grep '^lost_.*: [1-9]' status)" ""
}

test_hard_interrupt_is_one_section() {
	keep_all 4ms
	collect shared $((2 * MS)) $((3 * MS))
	about "the longest" "$(total max_ns)" $((5 * MS))
	! is_exact || equal "sections that long" "$(total inside)" 1
}

test_range() {
	need_exact
	echo 2500us 6500us >range
	collect nine $MS
	equal "the list" "$(table worst start | cut -c11 | xargs)" "6 5 4 3"
	equal "inside and above" "$(total inside) $(total above)" "4 3"
	equal "below" "$(total below)" $(($(total samples) - 7))
	about "the time inside" "$(total inside_ns)" $((18 * MS))
	near "the time outside" "$(total outside_ns)" $((27 * MS)) 2
}

test_enable_without_a_disable_is_counted() {
	keep_all
	collect no_start $MS 3
	equal "sections that end there" "$(grep -c ' fpl_no_start+.* fpl_no_start+' worst)" 0
	lacks mips "$SYSCALL_SECTIONS"
	equal "lost_no_start" "$(key lost_no_start)" 3
}

# Its breakpoint turns interrupts off and on again, in a way of its own.
test_a_kprobe_leaves_no_section_open() {
	need_exact
	need_config KPROBE_EVENTS
	echo 'p:fpw/leaf fpw_leaf' >"$TRACING/kprobe_events"
	trap 'echo 0 >"$TRACING/events/fpw/enable"; : >"$TRACING/kprobe_events"' EXIT
	echo 1 >"$TRACING/events/fpw/enable"
	echo 1 >enable
	work leaf 5 $MS
	echo 0 >enable
	between "the longest section" "$(total max_ns)" 1 300000
}

test_bad_settings_are_refused() {
	refused limits "10 5" Invalid "must rise"
	refused limits "10 10us" Invalid "must rise"
	refused limits 0 Invalid "must rise"
	refused limits "1 x" Invalid "Not a duration"
	refused limits "$(seq 65 | xargs)" Invalid "Too many"
	refused range "5ms 1ms" Invalid "upside down"
	refused range "1 2 3" Invalid "a lower bound"
	refused top 0 Invalid "from 1 to 256"
	echo 1 >enable
	refused limits 5 busy "is running"
	refused range 5 busy "is running"
	refused top 5 busy "is running"
}

test_reading_and_resetting_while_running() {
	keep_all
	echo 1 >enable
	cause locked $MS 2
	equal "the count" "$(site fpl_locked count)" 2
	cause locked $MS 2
	equal "the count after a read" "$(site fpl_locked count)" 4
	echo 1 >reset
	cause locked $MS 1
	equal "the count after a reset" "$(site fpl_locked count)" 1
}

test_names_outlast_the_module() {
	need_modules
	keep_all
	echo 1 >enable
	cause bare $MS 2
	rmmod funcprof_latency
	load_module funcprof_latency
	cause bare $MS 1
	rmmod funcprof_latency
	echo 0 >enable
	equal "the site" "$(site fpl_bare start_module) $(site fpl_bare count)" "funcprof_latency 3"
	contains "its stack" "$(table stacks frame "rank=$(site fpl_bare rank)")" '^fpw_write'
}

test_time_offline_is_no_section() {
	need_cpus 2
	need_config HOTPLUG_CPU
	keep_all 1s
	echo 1 >enable
	echo 0 >/sys/devices/system/cpu/cpu1/online
	cat summary >/dev/null
	sleep 1
	echo 1 >/sys/devices/system/cpu/cpu1/online
	taskset -c 1 sh -c "echo bare $((1000 * MS)) >$LATENCY"
	echo 0 >enable
	equal "where the sections of a second end" \
		"$(table worst end | grep -c 'fpl_bare\|start_secondary\|cpu_startup')" 1
	equal "the CPU" "$(site fpl_bare cpu)" 1
}

test_threshold_emits_an_event() {
	echo 1 >enable
	echo 2ms >threshold
	traced funcprof_irqsoff cause nine $((MS * 3 / 4)) >"$TMP/events"
	contains "the events" "$(cat "$TMP/events")" \
		'duration_ns=[0-9]{7,} start=fpl_caller3\+.* end=fpl_caller3\+'
	! is_exact || equal "how many" "$(wc -l <"$TMP/events")" 7
}

test_maximum_agrees_with_the_irqsoff_tracer() {
	need_exact
	need_config IRQSOFF_TRACER
	echo 0 >"$TRACING/options/function-trace"
	echo irqsoff >"$TRACING/current_tracer"
	echo 0 >"$TRACING/tracing_max_latency"
	cause nine 100000
	theirs=$(cat "$TRACING/tracing_max_latency")
	echo nop >"$TRACING/current_tracer"
	echo 1 >"$TRACING/options/function-trace"
	collect nine 100000
	near "the maximum" "$(total max_ns)" $((theirs * 1000)) 5
}

check_preemption() {
	echo 1 >enable
	for command in preempt preempt_locked bh; do
		# Soft interrupts that are left over would run within the last.
		settle
		cause $command $((2 * MS)) 2
	done
	echo 0 >enable
	for name in fpl_preempt fpl_preempt_locked fpl_bh; do
		# There, soft interrupts go off with preemption on.
		[ $name != fpl_bh ] || ! has_config PREEMPT_RT || continue
		equal "$name" "$(site $name count) $(site $name end)" "2 $name"
		about "the length of $name" "$(site $name max_ns)" $((2 * MS))
	done
}

test_preemption_off() {
	use preemptoff
	keep_all 1ms
	check_preemption
	only 'fpl_* preempt_count_* __local_bh_*'
	also '_raw_spin_*lock' '_raw_spin_*lock_bh'
	start
	check_preemption
}

# From Linux 7.3's unwinder RCU then asks lockdep whether interrupts are off.
test_stacks_are_walked_while_rcu_has_work_left() {
	local events=$TRACING/events/funcprof/slow_call warnings caller

	use preemptoff
	warnings=$(dmesg | grep -c WARNING: || true)
	keep_all 1ms
	collect preempt_reader $((2 * MS))
	contains "the section's stack" "$(cat stacks)" fpl_preempt_reader
	equal "warnings after a section" "$(dmesg | grep -c WARNING:)" "$warnings"

	only fpl_after_reader
	# If an emulator is held up in an interrupt's hook, that is taken out of the call's 2 ms.
	echo 1ns >"$TRACING/funcprof/slow_threshold"
	echo 1 >"$TRACING/options/stacktrace"
	trap 'echo 0 >"$TRACING/options/stacktrace"' EXIT
	echo 1 >"$events/enable"
	echo >"$TRACING/trace"
	start
	cause preempt_reader $((2 * MS))
	stop
	caller=$(shown_caller fpl_preempt_reader)
	contains "the slow call's stack" "$(sed -n 's/^ => //p' "$TRACING/trace")" "$caller"
	equal "warnings after a slow call" "$(dmesg | grep -c WARNING:)" "$warnings"
}

test_idle_is_no_section_without_preemption() {
	use preemptoff
	echo 1 >enable
	sleep 1
	echo 0 >enable
	# A CPU that counted its sleep would have preemption off nearly all the time.
	between "the time with preemption off" "$(total total_ns)" 1 \
		$(($(key duration_ns) * $(nproc) * 3 / 4))
}

test_command_gives_both_lines() {
	local kind line

	need_command
	[ -f "$MODULES/funcprof_latency.ko" ] || skip "needs the workloads in $MODULES"
	for kind in locked wrapped bare; do
		funcprof irqsoff --format csv --min 1ms --top 256 -M "$MODULES" -- \
			sh -c "echo $kind $((2 * MS)) 3 >$LATENCY" >"$TMP/csv"
		line=$(cat $LATENCY)
		contains "the start" "$(places "$TMP/csv" start_source "start=fpl_$kind")" \
			"funcprof_latency.c:$line\$"
		contains "the end" "$(places "$TMP/csv" end_source "start=fpl_$kind")" \
			"funcprof_latency.c:$((line + 2))\$"
	done
}

test_command_fails_above_a_limit() {
	local result=0 before

	need_command
	before=$(cat enable limits range top)
	funcprof irqsoff --fail-above 2ms --min 1ms --top 200 --limits 1ms,2ms --format csv \
		-o "$TMP/saved" -- sh -c "echo locked $((3 * MS)) 2 >$LATENCY" \
		>"$TMP/csv" || result=$?
	equal "the exit status" $result 1
	equal "the count" "$(places "$TMP/csv" count start=fpl_locked end=fpl_locked)" 2
	about "the maximum" "$(places "$TMP/csv" max_ns start=fpl_locked)" $((3 * MS))
	equal "the settings afterwards" "$(cat enable limits range top)" "$before"
	equal "what was saved" "$(funcprof irqsoff -i "$TMP/saved" --fail-above 1h --format csv)" \
		"$(cat "$TMP/csv")"
}

test_record_saves_it_beside_the_profile() {
	need_command
	echo 256 >top
	cd "$TMP"
	funcprof record -f fpl_locked --irqsoff --inherit -- sh -c "echo locked $MS 3 >$LATENCY"
	funcprof report --format csv >functions
	funcprof irqsoff -i funcprof.data --format csv >sections
	equal "sections of the profiler's own start" "$(grep -c run_batch sections)" 0
	equal calls "$(csv functions hits function=fpl_locked)" 3
	equal sections "$(places sections count start=fpl_locked)" 3
}

run_tests
