# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=dash disable=SC2034
# What the selftests share. A test script sources this, defines its tests as
# functions named test_*, and ends with run_tests. It works in busybox's shell.
#
# Each test runs in a subshell, in tracefs, from default settings, with a scratch
# folder in $TMP. It fails if any command in it does. Arguments to the script
# name the tests to run.

HERE=$(cd "$(dirname "$0")" && pwd)
SCRIPT=$HERE/${0##*/}
SELECTED=$*
TRACING=/sys/kernel/tracing
MODULES=${FUNCPROF_MODULES:-/lib/modules}
KSFT_SKIP=4

fail() {
	echo "$*" >&2
	exit 1
}

skip() {
	echo "$*" >"$TMP/.skip"
	exit "$KSFT_SKIP"
}

# equal WHAT GOT WANTED
equal() {
	[ "$2" = "$3" ] || fail "$1: got '$2', wanted '$3'"
}

# between WHAT GOT LEAST MOST; MOST may be empty.
between() {
	awk -v got="$2" -v least="$3" -v most="$4" 'BEGIN {
		exit !(got ~ /^-?[0-9.]+$/ && got + 0 >= least + 0 &&
		       (most == "" || got + 0 <= most + 0))
	}' || fail "$1: got '$2', wanted from $3 to ${4:-any}"
}

at_least() {
	between "$1" "$2" "$3" ""
}

# near WHAT GOT WANTED PERCENT
near() {
	between "$1" "$2" "$(awk "BEGIN { printf \"%f\", $3 * (1 - $4 / 100) }")" \
		"$(awk "BEGIN { printf \"%f\", $3 * (1 + $4 / 100) }")"
}

# least_result COMMAND...: the workload's result in the best of five runs, which no tick has hit.
least_result() {
	for _ in 1 2 3 4 5; do
		"$@"
		work_result
	done | sort -n | head -n 1
}

# contains WHAT TEXT PATTERN: an extended regular expression.
contains() {
	printf '%s\n' "$2" | grep -Eq -- "$3" || fail "$1: no '$3' in: $2"
}

# refused FILE VALUE ERROR REASON: the write fails so, says why, and changes nothing.
refused() {
	local before message

	before=$(cat "$1")
	: >"$TRACING/error_log"
	if message=$({ printf '%s\n' "$2" | dd of="$1" bs=65536 iflag=fullblock; } 2>&1); then
		fail "$1 took '$2'"
	fi
	contains "the error for '$2' in $1" "$message" "$3"
	contains "error_log after '$2' in $1" "$(cat "$TRACING/error_log")" "$4"
	equal "$1 after a refused write" "$(cat "$1")" "$before"
}

# Times are exact only where each instruction takes one nanosecond.
read -r CMDLINE </proc/cmdline
is_exact() {
	[ "${CMDLINE#*funcprof_icount}" != "$CMDLINE" ]
}

# The test's own processes leave RCU callbacks and work behind, which would run in
# the middle of what is timed. Wait for them, with no process to add more.
settle() {
	if is_exact; then
		[ -p /tmp/.settle ] || mkfifo /tmp/.settle
		# shellcheck disable=SC3045
		read -r -t 0.2 _ <>/tmp/.settle || true
	fi
}

need_exact() {
	is_exact || skip "needs a guest that counts instructions"
}

need_cpus() {
	[ "$(nproc)" -ge "$1" ] || skip "needs $1 CPUs"
}

need_command() {
	command -v funcprof >/dev/null || skip "needs the funcprof command"
}

need_ftrace_switch() {
	echo 0 2>/dev/null >/proc/sys/kernel/ftrace_enabled ||
		skip "this Linux cannot switch ftrace off"
	echo 1 >/proc/sys/kernel/ftrace_enabled
}

has_config() {
	zcat /proc/config.gz | grep -q "^CONFIG_$1=[ym]"
}

need_config() {
	has_config "$1" || skip "needs CONFIG_$1, which this $MACHINE kernel lacks"
}

# lacks ARCH WHAT: skip on an architecture that lacks it; see architectures.rst.
read -r MACHINE </proc/sys/kernel/arch
lacks() {
	[ "$MACHINE" != "$1" ] || skip "$1 lacks $2"
}

# module_of WORKLOAD: its name, or vmlinux if it is built in.
module_of() {
	[ -f "/sys/module/$1/initstate" ] && echo "$1" || echo vmlinux
}

need_modules() {
	[ "$(module_of funcprof_workload)" != vmlinux ] || skip "needs the workloads as modules"
}

# load_module NAME [PARAMETER]
load_module() {
	if [ -e "/sys/kernel/debug/$1" ] || [ -d "/sys/module/$1" ]; then
		return
	elif [ -f "$MODULES/$1.ko" ]; then
		insmod "$MODULES/$1.ko" ${2:+"$2"}
	else
		need_config FUNCPROF_WORKLOADS
		modprobe "$@"
	fi
}

# work COMMAND [A [B [C]]]: see kernel/trace/funcprof/tests/modules/workload/.
work() {
	settle
	echo "$*" >/sys/kernel/debug/funcprof_workload
}

work_result() {
	cat /sys/kernel/debug/funcprof_workload
}

# machine COMMAND [A [B]]: see kernel/trace/funcprof/tests/modules/funcprof_machine.c.
machine() {
	echo "$*" >/sys/kernel/debug/funcprof_machine
}

start() {
	echo 1 >"$TRACING/function_profile_enabled"
}

stop() {
	echo 0 >"$TRACING/function_profile_enabled"
}

# collectors: the folder of each that this kernel has, besides the function profiler.
collectors() {
	local file

	for file in "$TRACING"/funcprof/*/enable; do
		[ ! -f "$file" ] || echo "${file%/*}"
	done
}

# set_collectors 0|1
set_collectors() {
	local folder

	for folder in $(collectors); do
		echo "$1" >"$folder/enable"
	done
}

# only GLOB...: profile just these functions.
only() {
	echo "$*" >"$TRACING/set_ftrace_filter"
}

# also GLOB...: and these, of which a kernel may have some inline.
also() {
	local glob

	for glob; do
		echo "$glob" >>"$TRACING/set_ftrace_filter" 2>/dev/null || true
	done
}

# profile COMMAND...: a whole profile of one workload command.
profile() {
	start
	work "$@"
	stop
}

# On MIPS ftrace takes longer over a module's calls than over the built-in one that
# is calibrated on, and that stays in the times. Print how much longer.
module_surplus() {
	local bare

	[ "$MACHINE" = mips ] || { echo 0; return; }
	only fpw_leaf
	work leaf 10000 100
	bare=$(work_result)
	profile leaf 10000 100
	echo $((($(work_result) - bare) / 10000 - $(status cost_ns)))
}

# on_each_path FUNCTION: run it alone, on the shared path, and beside each tracer.
on_each_path() {
	local tracer

	echo "alone"
	"$1"
	echo "not fused"
	echo 0 >funcprof/fused
	"$1"
	echo 1 >funcprof/fused
	for tracer in function_graph function; do
		echo "beside $tracer"
		echo $tracer >current_tracer
		"$1"
	done
	echo nop >current_tracer
}

# other_tracer TRACER FUNCTION...: run it on these in instances/other, until the test ends.
other_tracer() {
	local tracer=$1

	shift
	mkdir -p "$TRACING/instances/other"
	trap 'rmdir "$TRACING/instances/other"' EXIT
	echo nop >"$TRACING/instances/other/current_tracer"
	echo "$*" >"$TRACING/instances/other/set_ftrace_filter"
	echo "$tracer" >"$TRACING/instances/other/current_tracer"
}

# Set PID to that of this subshell, which $$ is not.
own_pid() {
	read -r PID _ </proc/self/stat
}

# pin CPU: keep this test, and what it starts, on that CPU.
pin() {
	own_pid
	taskset -p -c "$1" "$PID" >/dev/null
}

# eventually COMMAND...: waits for it to succeed.
eventually() {
	local tries=600

	until "$@"; do
		[ $((tries -= 1)) -gt 0 ] || fail "never true: $*"
		sleep 0.1
	done
}

# If a call moves to another CPU, the graph tracer prints it twice and the stock profiler can
# lose its time.
stay_on_one_cpu() {
	pin 0
}

# on_each_cpu COMMAND...
on_each_cpu() {
	local cpu

	for cpu in $(seq 0 $(($(nproc) - 1))); do
		taskset -c "$cpu" "$@"
	done
}

# status KEY [FOLDER]: of the function profiler, or of the collector in FOLDER.
status() {
	sed -n "s/^$1: //p" "${2:-$TRACING/funcprof}/status"
}

# no_losses_but COUNTER
no_losses_but() {
	equal "lost calls" \
		"$(grep '^lost_.*: [1-9]' "$TRACING/funcprof/status" | grep -v "^$1:")" ""
}

no_losses() {
	no_losses_but none
}

# shown_caller NAME: what a stack taken in the return hook has for that caller. Only ORC shows it.
shown_caller() {
	if has_config UNWINDER_ORC; then
		echo "$1"
	elif has_config FUNCPROF_TRAMPOLINES; then
		echo funcprof_return
	else
		echo return_to_handler
	fi
}

# table FILE COLUMN [KEY=VALUE]...: that column of each row that matches.
table() {
	local file=$1 column=$2

	shift 2
	awk -v column="$column" -v where="$*" '
		NR == 1 { for (i = 1; i <= NF; i++) at[$i] = i; n = split(where, tests, " "); next }
		{
			for (i = 1; i <= n; i++) {
				split(tests[i], pair, "=")
				if ($at[pair[1]] != pair[2])
					next
			}
			print $at[column]
		}' "$file"
}

# csv FILE COLUMN [KEY=VALUE]...: as table, for CSV without quotes. An empty field reads "-".
csv() {
	local file=$1

	shift
	sed 's/ /_/g; s/^,/-,/; s/,,/,-,/g; s/,,/,-,/g; s/,$/,-/; s/,/ /g' "$file" | table - "$@"
}

sum() {
	awk '{ sum += $1 } END { printf "%.0f\n", sum }'
}

# field FUNCTION COLUMN, of funcprof/functions
field() {
	table "$TRACING/funcprof/functions" "$2" "function=$1"
}

# quiet FUNCTION: its total time, less its sleep and the ticks that landed on it.
quiet() {
	echo $(($(field "$1" total_ns) - $(field "$1" irq_ns) - $(field "$1" sleep_ns)))
}

# between_ticks FUNCTION COMMAND...: repeats COMMAND until no tick has landed on FUNCTION. The
# kernel's entry code leaves a little of each tick outside irq_ns, which a very short run shows.
between_ticks() {
	local function="$1"

	shift
	for _ in 1 2 3 4 5; do
		"$@"
		[ "$(field "$function" irq_ns)" != 0 ] || return 0
	done
	fail "$function was interrupted in five runs of five"
}

# stat FUNCTION hit|time|avg|variance: added up over trace_stat; times in microseconds.
stat() {
	cat "$TRACING"/trace_stat/function* | awk -v name="$1" -v what="$2" '
		BEGIN { at["hit"] = 2; at["time"] = 3; at["avg"] = 5; at["variance"] = 7 }
		$1 == name { sum += $at[what] }
		END { printf what == "hit" ? "%.0f\n" : "%.3f\n", sum }'
}

# our_files [FIND OPTION]...: the profiler's files, from tracefs.
# shellcheck disable=SC2120
our_files() {
	find funcprof trace_stat function_profile_enabled -type f "$@"
}

# Mount a fresh ext4 on /mnt, if it has none.
mount_ext4() {
	grep -q ' /mnt ext4 ' /proc/mounts && return
	mke2fs -q -b 4096 /dev/ram0 >/dev/null
	mount -t ext4 /dev/ram0 /mnt
}

# set_default FILE VALUE: if this kernel has FILE and it holds something else.
set_default() {
	[ ! -f "$1" ] || [ "$(cat "$1")" = "$2" ] || echo "$2" >"$1"
}

# A script may define reset_more() for settings of its own.
reset_tracing() {
	local file

	cd "$TRACING" || exit 1
	stop
	set_default current_tracer nop
	for file in set_ftrace_filter set_ftrace_notrace set_ftrace_pid set_ftrace_notrace_pid; do
		grep -q '^#\|^no pid' $file || : >$file
	done
	: >error_log
	set_default tracing_thresh 0
	set_default options/function-fork 0
	set_default options/sleep-time 1
	set_default options/graph-time 1
	if [ -d funcprof ]; then
		echo 1 >funcprof/free
		[ ! -f options/graph-time ] || echo time >funcprof/mode
		echo 1 >funcprof/compensate
		echo 32768 >funcprof/max_memory_kb
		echo none >funcprof/path_root
		echo auto >funcprof/clock
		echo 1 >funcprof/fused
		echo 0 >funcprof/subtree_depth
		set_default funcprof/sample_period 256
		for file in instance cpus cgroup subtree pids notrace_pids; do
			[ ! -f funcprof/$file ] || echo >funcprof/$file
		done
	fi
	load_module funcprof_workload
	if command -v reset_more >/dev/null; then
		reset_more
	fi
}

can_test() {
	[ -w "$TRACING/function_profile_enabled" ]
}

run_tests() {
	local names name number=0 result failed=0

	echo "KTAP version 1"
	if ! can_test; then
		echo "1..0 # SKIP needs root, tracefs and CONFIG_FUNCTION_PROFILER"
		return "$KSFT_SKIP"
	fi
	names=${SELECTED:-$(sed -n 's/^test_\([a-z0-9_]*\)() .*/\1/p' "$SCRIPT")}
	echo "1..$(echo "$names" | wc -w)"

	for name in $names; do
		number=$((number + 1))
		TMP=$(mktemp -d)
		(
			set -e
			reset_tracing
			"test_$name"
		) >"$TMP/.log" 2>&1
		result=$?
		if [ $result = 0 ]; then
			echo "ok $number $name"
		elif [ -f "$TMP/.skip" ]; then
			echo "ok $number $name # SKIP $(cat "$TMP/.skip")"
		else
			sed 's/^/# /' "$TMP/.log"
			echo "not ok $number $name"
			failed=1
		fi
		rm -rf "$TMP"
	done
	reset_tracing
	return "$failed"
}
