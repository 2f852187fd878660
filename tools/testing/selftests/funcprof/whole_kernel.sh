#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# Every function profiled, through real work.
# guests: default:--smp=2
# guests: hardened:--cpu=Skylake-Client,--append=spectre_v2=retpoline,--append=retbleed=stuff
# slow guests: debug:--smp=2
# shellcheck shell=dash

# shellcheck source=tools/testing/selftests/funcprof/lib.sh
. "$(dirname "$0")/lib.sh"

# profile_real_work ROW_BYTES: that is the most memory that a row may take.
profile_real_work() {
	! has_config EXT4_FS || mount_ext4
	start
	"$HERE/timed_work" mix /mnt 2 >/dev/null
	! has_config INET || ping -c 1 127.0.0.1 >/dev/null
	cat /proc/self/maps /proc/meminfo funcprof/functions >/dev/null
	sync
	stop
	no_losses

	at_least rows "$(wc -l <funcprof/functions)" 1000
	equal renames "$(field vfs_rename hits)" 16
	equal "hits in trace_stat" "$(cat trace_stat/function* | awk '$2 + 0 { print $2 }' | sum)" \
		"$(table funcprof/functions hits | sum)"
	between memory_kb "$(status memory_kb)" 1 \
		$((1024 * $(nproc) + $(wc -l <funcprof/per_cpu) * $1 / 1024))

	equal "rows that contradict themselves" "$(awk '
		NR == 1 { for (i = 1; i <= NF; i++) at[$i] = i; next }
		function of(column) { return $at[column] + 0 }
		of("self_ns") + of("sleep_ns") + of("irq_ns") > of("total_ns") ||
		of("runq_ns") > of("sleep_ns") || of("total_ns") > of("sum_ns") ||
		of("min_ns") > of("p50_ns") || of("p50_ns") > of("p90_ns") ||
		of("p90_ns") > of("p99_ns") || of("p99_ns") > of("max_ns") ||
		(!of("untimed") && (of("min_ns") > of("avg_ns") || of("avg_ns") > of("max_ns"))) ||
		(!of("untimed") && of("total_error_ns")) ||
		of("max_ns") > duration || of("open") > of("hits") || $1 == "[unknown]"
		' duration="$(status duration_ns)" funcprof/functions)" ""

	cat trace_stat/function* funcprof/functions funcprof/histograms >"$TMP/first"
	cat trace_stat/function* funcprof/functions funcprof/histograms | cmp - "$TMP/first"
}

test_nothing_is_lost_and_the_columns_agree() {
	profile_real_work 512
	equal untimed "$(table funcprof/functions untimed | sum)" 0
}

test_nothing_is_lost_and_the_estimates_agree() {
	echo sample >funcprof/mode
	profile_real_work 2048
	at_least untimed "$(table funcprof/functions untimed | sum)" 10000
}

# A clock that could be profiled would call the hook from the hook.
test_the_schedulers_clock_is_not_profiled() {
	only '*clock*' fpw_empty
	echo local >funcprof/clock
	for fused in 1 0; do
		echo $fused >funcprof/fused
		profile empty 10
		equal "the clock and the hits" "$(status clock) $(field fpw_empty hits)" "local 10"
		no_losses
	done
}

run_tests
