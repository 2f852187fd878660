#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# Usage: bench/profiler.sh [cost]
# Measure this kernel's function profiler, ours or stock, on one CPU. Each line of
# output is "SETTING WORK QUANTITY VALUE", repeated for each run. "cost" leaves out
# reading and system calls, whose handlers are named as on x86-64.
# shellcheck shell=dash

set -e
# shellcheck source=tools/testing/selftests/funcprof/lib.sh
. "$(dirname "$0")/../lib.sh"

COST_ONLY=${1:-}
EMPTY_CALLS=100000
MIX_ROUNDS=20
TREE_CALLS=2000
SYSCALLS=500
# One tick, or one run of a worker, shows in the short jobs even under icount.
RUNS="1 2 3 4 5"

timed() {
	"$HERE/../timed_work" "$@"
}

hits() {
	awk 'NR > 2 { print $2 }' trace_stat/function0 | sum
}

# The Time column, in nanoseconds.
time_of() {
	awk -v name="$1" '$1 == name { time = $3 } END { printf "%.0f\n", time * 1000 }' \
		trace_stat/function0
}

# use SETTING: a mode, or "shared" for time mode on the shared path.
use() {
	[ -d funcprof ] || return 0
	case $1 in
	shared) echo time >funcprof/mode && echo 0 >funcprof/fused ;;
	*) echo "$1" >funcprof/mode && echo 1 >funcprof/fused ;;
	esac
}

module_work() {
	for _ in $RUNS; do
		work empty $EMPTY_CALLS
		echo "$1 empty ns $(work_result)"
		for levels in 1 5 20; do
			before=$(time_of "fpw_level$levels")
			work tree $TREE_CALLS $levels
			if [ "$1" = off ]; then
				echo "off tree$levels time $(work_result)"
			else
				echo "$1 tree$levels time $(($(time_of "fpw_level$levels") \
					- before))"
			fi
		done
	done
}

# Nothing else in the guest makes these calls. Unprofiled, what a call takes inside
# its handler is its time less that of a call with an empty one.
syscall_work() {
	for _ in $RUNS; do
		for call in stat:__x64_sys_newfstatat pread:__x64_sys_pread64; do
			before=$(time_of "${call#*:}")
			elapsed=$(timed "${call%:*}" /mnt/dir/file $SYSCALLS)
			if [ "$1" = off ]; then
				echo "off ${call%:*} time $((elapsed - $(timed null - $SYSCALLS)))"
			else
				echo "$1 ${call%:*} time $(($(time_of "${call#*:}") - before))"
			fi
		done
	done
}

# The first run hits each function for the first time, and is the one that is counted.
mix_work() {
	echo "$1 mix ns $(PROFILE=1 timed mix /mnt $MIX_ROUNDS)"
	echo "$1 mix hits $(hits)"
	[ ! -d funcprof ] || echo "$1 mix lost $(sed -n 's/^lost_.*: //p' funcprof/status | sum)"
	if [ "$1" = time ] && [ -z "$COST_ONLY" ]; then
		echo "$1 read ns $(timed read trace_stat/function0)"
		echo "$1 read rows $(($(wc -l <trace_stat/function0) - 2))"
		# A slower run sees more ticks and RCU work, so compare runs of one pace.
		PROFILE=1 PACE=8 timed mix /mnt $MIX_ROUNDS >/dev/null
		echo "$1 paced hits $(hits)"
	fi
}

reset_tracing
mount_ext4
mkdir /mnt/dir
head -c 4096 /dev/zero >/mnt/dir/file
timed mix /mnt $MIX_ROUNDS >/dev/null

echo "off empty calls $EMPTY_CALLS"
module_work off
[ -n "$COST_ONLY" ] || syscall_work off
for _ in $RUNS; do
	echo "off mix ns $(timed mix /mnt $MIX_ROUNDS)"
done

settings="time"
[ ! -d funcprof ] || settings="time paths count sample shared"
for setting in $settings; do
	use "$setting"
	only 'fpw_*'
	start
	module_work "$setting"
	stop
	only
	! is_exact || mix_work "$setting"
	[ -z "$COST_ONLY" ] || continue
	if ! is_exact || [ "$setting" = time ] || [ "$setting" = shared ]; then
		start
		for _ in $RUNS; do
			is_exact || echo "$setting mix ns $(timed mix /mnt $MIX_ROUNDS)"
		done
		syscall_work "$setting"
		stop
	fi
done

# Reading a tenth as many rows shows whether reading is linear.
if is_exact && [ -z "$COST_ONLY" ]; then
	use time
	only 'ext4_*'
	PROFILE=1 timed mix /mnt 1 >/dev/null
	echo "time read_few ns $(timed read trace_stat/function0)"
	echo "time read_few rows $(($(wc -l <trace_stat/function0) - 2))"
fi
