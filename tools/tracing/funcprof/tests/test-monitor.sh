#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# funcprof monitor on a folder that stands in for tracefs, and those who read what it leaves.

# shellcheck source=tests/lib.sh
. "$(dirname "$0")/lib.sh"
# shellcheck source=tests/fake-tracefs.sh
. "$SOURCE/tests/fake-tracefs.sh"

PROMETHEUS=$SOURCE/tests/export/prometheus.sh
HEADER='function module offset hits untimed total_ns sleep_ns self_ns sum_ns total_error_ns'

replace() {
	cat >new && mv new "$1"
}

# after SECONDS [COPY_NS]: the kernel's files then. In each second vfs_read has 980 calls of
# 10 us and 20 of 1.2 ms, and copy has 5,000 calls.
after() {
	replace tracefs/funcprof/histograms <<-EOF
		function module offset low_ns high_ns count
		vfs_read vmlinux 16 9216 10240 $(($1 * 980))
		vfs_read vmlinux 16 1179648 1310720 $(($1 * 20))
	EOF
	replace tracefs/funcprof/functions <<-EOF
		$HEADER
		vfs_read vmlinux 16 ${1}000 1 $(($1 * 33800000)) 0 ${1}000000 $(($1 * 33800000)) 1
		copy vmlinux 32 $(($1 * 5000)) 1 ${2:-${1}000} 0 ${2:-${1}000} ${2:-${1}000} 1
	EOF
	printf '%s\n' 'mode: sample' "duration_ns: ${1}000000000" "busy_ns: ${1}00000000" \
		"overhead_ns: ${1}000000" "lost_depth: $1" | replace tracefs/funcprof/status
}

sampling_tracefs() {
	fake_tracefs
	echo 256 | tee before/funcprof/sample_period >tracefs/funcprof/sample_period
	after 1
	trap kill_jobs EXIT
}

start_monitor() {
	"$FUNCPROF" monitor --dir out --interval 50ms "$@" 2>log &
	monitor=$!
	eventually test -e out/funcprof.prom
}

stop_monitor() {
	kill "$monitor"
	ends_with 0 "$monitor"
}

counter() {
	awk -v name="funcprof_$1" '$1 == name { print $2 }' out/funcprof.prom
}

has_seen() {
	[ "$(counter profiled_seconds_total) $(counter calls_total)" = \
		"$1.000000000 $(($1 * 6000))" ]
}

# seen SECONDS [COPY_NS]: returns after a reading that began once the files were as they are.
seen() {
	local writes

	after "$@"
	eventually has_seen "$1"
	writes=$(stat -c %i%y out/funcprof.prom)
	eventually eval "[ \"\$(stat -c %i%y out/funcprof.prom)\" != '$writes' ]"
}

sums() {
	funcprof report --format csv --columns function,hits,self "$@" 2>stderr | sed 1d | xargs
}

test_the_intervals_add_up_even_if_an_estimate_falls() {
	sampling_tracefs
	start_monitor
	seen 2 900000
	seen 3 400000
	assert_equal 0.000900000 \
		"$(counter 'function_self_seconds_total{function="copy",module="vmlinux"}')"
	seen 4 1000000
	assert_equal 1 "$(counter monitor_running)"
	stop_monitor
	assert_equal 'vfs_read,4000,4000000 copy,20000,1000000' "$(sums out)"
	assert_contains "$(cat stderr)" '4 calls were too deep'
	assert_equal '0 4 0.004000000' "$(counter monitor_running) $(
		counter 'lost_calls_total{reason="depth"}') $(counter overhead_seconds_total)"
	"$PROMETHEUS" promtool check metrics <out/funcprof.prom
	assert_equal '0 count' \
		"$(cat tracefs/function_profile_enabled tracefs/funcprof/mode | xargs)"
}

has_saved() {
	[ "$(counter monitor_saves_total)" -ge "$1" ]
}

test_only_the_newest_are_kept_and_other_files_are_left_alone() {
	sampling_tracefs
	mkdir out
	touch out/{notes,funcprof-mine.data,funcprof-20200101T000000.000Z.data{,.Ab12Cd}}
	start_monitor --keep 3
	eventually has_saved 6
	stop_monitor
	assert_equal 'funcprof-mine.data funcprof.prom notes' \
		"$(cd out && printf '%s\n' * | grep -v 'T.*Z.data$' | xargs)"
	assert_equal 3 "$(printf '%s\n' out/*Z.data | grep -vc 20200101)"
}

test_calls_that_cannot_be_saved_wait_for_the_next_profile() {
	sampling_tracefs
	start_monitor
	mv out away
	eventually grep -q 'trying again' log
	after 5
	mv away out
	seen 6
	stop_monitor
	assert_contains "$(cat log)" 'can be written again'
	assert_equal 'vfs_read,6000,6000000 copy,30000,6000' "$(sums out)"
}

test_the_series_are_bounded() {
	sampling_tracefs
	seq 5000 | awk '{ print "f" $1, "vmlinux", 64 + $1, 1, 0, $1, 0, $1, $1, 0 }' \
		>>tracefs/funcprof/functions
	funcprof monitor --dir out -d 1ms --top 10 -H copy --label 'rack=a"b'
	assert_equal 11 "$(grep -c '^funcprof_function_calls_total{rack="a\\"b"' out/funcprof.prom)"
	assert_equal 50 "$(grep -c '^funcprof_function_duration_seconds_bucket' out/funcprof.prom)"
	assert_equal 4991 "$(sed -n 's/^funcprof_omitted_functions.* //p' out/funcprof.prom)"
}

test_bad_options_change_nothing() {
	sampling_tracefs
	seq -f 'many%g' 21 | tee -a before/available_filter_functions \
		>>tracefs/available_filter_functions
	cp tracefs/funcprof/{status,functions,histograms} before/funcprof
	touch file
	assert_error 'name a folder' funcprof monitor
	assert_error 'at least 10ms' funcprof monitor --dir out --interval 1ms
	assert_error 'file is not a folder' funcprof monitor --dir file
	assert_error 'cannot write to a/b' funcprof monitor --dir a/b
	assert_error 'did you mean vfs_read?' funcprof monitor --dir out -H vfs_raed
	assert_error 'leaves it out' funcprof monitor --dir out -H vfs_read -f copy
	assert_error 'choose at most 20' funcprof monitor --dir out -H 'many*'
	assert_error 'has no locks collector' funcprof monitor --dir out --locks
	diff -r before tracefs
}

# A profile for each minute from 02:55 UTC. From 03:00 on, f takes twice as long.
make_night() {
	local minute

	mkdir night
	for minute in 0255 0256 0257 0258 0259 0300 0301 0302 0303 0304; do
		printf '%s\n' 'state: stopped' 'duration_ns: 60000000000' \
			'function module offset hits total_ns self_ns' \
			"f vmlinux 16 10 $((${minute:1:1} - 1))00${minute:3} 100" \
			>"night/funcprof-20250630T${minute}00.000Z.data"
	done
}

test_a_time_range_chooses_intervals() {
	make_night
	export TZ=UTC-2
	assert_equal f,100,1000 "$(sums night)"
	assert_equal f,20,200 "$(sums night --since '2025-06-30 05:00' --until 2025-06-30T05:02)"
	assert_equal f,10,100 "$(sums night/ --since 2025-06-30T03:03:01Z)"
	assert_equal f,10,100 "$(sums night --until '2025-06-30 03:56 +0100')"
	assert_equal f,100,1000 "$(sums night --since 2025-06-30 --until 1h)"
	assert_contains "$(funcprof report night)" \
		'Intervals: 10, which began from 2025-06-30 04:55:00 +0200 to 2025-06-30 05:04:00'
	assert_error 'choose one from 2025-06-30 04:55:00' funcprof report night --since 03:00
	assert_error 'not a time such as' funcprof report night --since 25:00
	assert_error 'no profile of funcprof monitor' funcprof report .
	assert_error 'board.txt is none' funcprof report "$DATA/board.txt" --since 1h
}

test_a_time_of_day_is_the_last_that_the_clock_showed() {
	local hours

	mkdir day
	for hours in 2 22 26; do
		printf '%s\n' 'function module offset hits total_ns self_ns' "f m 0 $hours 1 1" \
			>"day/funcprof-$(date -ud "$hours hours ago" +%Y%m%dT%H%M%S).000Z.data"
	done
	export TZ=UTC-9
	assert_equal f,2,1 "$(sums day --since "$(date -d '3 hours ago' +%H:%M)")"
	assert_equal f,24,2 "$(sums day --since "$(date -d '1 hour' +%H:%M)")"
	assert_equal f,2,1 "$(sums day --since "$(date -d '3 hours ago' +%H:%M)" \
		--until "$(date -d '1 hour' +%H:%M)")"
}

test_diff_takes_each_interval_for_a_run() {
	make_night
	# As a monitor leaves when it is stopped.
	printf '%s\n' 'state: stopped' 'duration_ns: 600000000' \
		'function module offset hits total_ns self_ns' 'f vmlinux 16 1 20 1' \
		>night/funcprof-20250630T030500.000Z.data
	assert_status 1 funcprof diff --fail-above 10% --before night --until 2025-06-30T03:00Z \
		--after night --since 2025-06-30T03:00Z
	assert_contains "$(cat stdout)" 'Means of 5 and 5 runs'
	assert_contains "$(cat stderr)" 'f: +98.8% ('
	assert_contains "$(cat stderr)" '030500.000Z.data is left out'
	assert_error 'named twice' funcprof diff --before night ./night --after night
	assert_error 'after the --before DIR' funcprof diff --since 1h night day
}

# The port that a program of ours has been given, once it has logged it.
port_in() {
	eventually grep -q 'Listening on.*127.0.0.1:[1-9]' "$1"
	sed -n 's/.*Listening on.*127.0.0.1:\([1-9][0-9]*\).*/\1/p' "$1" | head -n 1
}

query() {
	curl -sS --noproxy '*' --data-urlencode "query=$1" "http://127.0.0.1:$port/api/v1/query" |
		jq -r '.data.result[0].value[1]'
}

query_gives() {
	[ "$(query "$2" 2>/dev/null)" = "$1" ]
}

# The rate is by the profile's own clock, so that the answer does not depend on this machine's.
test_prometheus_gives_a_functions_call_rate_and_p99() {
	local of='{function="vfs_read"}' port

	sampling_tracefs
	"$PROMETHEUS" prometheus --version >/dev/null
	"$PROMETHEUS" prometheus-node-exporter --version >/dev/null
	start_monitor -H vfs_read
	"$PROMETHEUS" prometheus-node-exporter --web.listen-address=127.0.0.1:0 \
		--collector.disable-defaults --collector.textfile \
		--collector.textfile.directory=out 2>exporter.log &
	cat >config <<-EOF
		global: {scrape_interval: 1s}
		scrape_configs:
		- {job_name: node,
		   static_configs: [{targets: ["127.0.0.1:$(port_in exporter.log)"]}]}
	EOF
	"$PROMETHEUS" prometheus --config.file=config --web.listen-address=127.0.0.1:0 \
		--storage.tsdb.path=data 2>server.log &
	port=$(port_in server.log)

	eventually query_gives 1000 "funcprof_function_calls_total$of"
	seen 61
	eventually query_gives 61000 "funcprof_function_duration_seconds_count$of
		and ignoring(function, module) funcprof_profiled_seconds_total == 61
		and ignoring(function, module) funcprof_calls_total == 366000"
	assert_equal 0 "$(query node_textfile_scrape_error)"
	assert_equal 1000 "$(query "round(rate(funcprof_function_calls_total${of}[10m])
		/ ignoring(function, module) rate(funcprof_profiled_seconds_total[10m]))")"
	# The slowest 2% are between the limits of 1 and 1.5 ms, so p99 is half way.
	assert_equal 1250 "$(query "round(1e6 * histogram_quantile(0.99,
		rate(funcprof_function_duration_seconds_bucket${of}[10m])))")"
}

run_tests
