# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=dash
# The actors of stress.sh. Each act_* does one round, and fails if that was refused,
# as it may well be: the others change things, and allocations fail. They start few
# processes, since that is slow under every checker.

DEBUGFS=/sys/kernel/debug
# The functions that are profiled while not all are. The stress runs each of them.
FEW='fpw_* schedule vfs_read vfs_write kfree do_exit irq_*_rcu handle_softirqs *_nmi*'

# pick WORD...: set PICK to one of them, by SEED.
pick() {
	SEED=$(((SEED * 1103515245 + 12345) % 2147483648))
	shift $((SEED / 65536 % $#))
	PICK=$1
}

# vary FILE VALUE...: write one of them, if this kernel has FILE.
vary() {
	local file=$1

	shift
	pick "$@"
	[ ! -f "$file" ] || echo "$PICK" >"$file"
}

# rest SECONDS: or up to eight times that during the quick cycles, which most actors hold up.
rest() {
	for _ in 1 2 3 4 5 6 7 8; do
		sleep "$1"
		[ -e "$TMP/quick" ] && [ ! -e "$TMP/end" ] || return 0
	done
}

# Run a command, one time in four with some of its allocations failing.
at_risk() {
	pick safe safe safe failing
	if [ "$PICK" = safe ] || [ ! -f /proc/self/make-it-fail ]; then
		"$@"
	else
		(echo 1 >/proc/self/make-it-fail && "$@")
	fi
}

vary_settings() {
	vary /sys/kernel/rcu_expedited 1 1 1 0
	vary funcprof/mode time time paths paths count
	vary funcprof/compensate 1 1 0
	vary funcprof/clock auto auto auto local
	vary funcprof/path_root none task cgroup
	vary funcprof/max_memory_kb 32768 32768 16 256
}

vary_scope() {
	vary funcprof/cpus '' '' '' 0 1-3
	vary funcprof/cgroup '' '' '' / /stress
	vary funcprof/subtree_depth 0 0 2
}

cycle() {
	vary_settings
	vary_scope
	at_risk start || return
	"$@"
	until stop; do :; done
	echo >>"$TMP/rounds.cycles"
	vary funcprof/free 1 0 0 0
	return 0
}

# Widen the running profile to every function, and let it run.
run_on_all() {
	only && echo >>"$TMP/rounds.cycles_on_every_function" && sleep "$1"
}

# Hooking every function takes a checked kernel under emulation many seconds, and looking
# for a subtree's roots takes a few. So one such cycle is followed by many quick ones.
act_profiler() {
	local cycles=$((SHORT_CYCLES + 1))

	pick running stopped
	[ "$PICK" = running ] || only
	vary funcprof/subtree '' '' '' '' vfs_read 'vfs_write schedule'
	until cycle run_on_all 10; do :; done
	until only "$FEW" && echo >funcprof/subtree; do :; done
	: >"$TMP/quick"
	while [ $((cycles -= 1)) -gt 0 ] && [ ! -e "$TMP/end" ]; do
		cycle true
	done
	rm "$TMP/quick"
}

# One stressor at a time: the guest's CPUs share one thread with all that is under test.
act_load() {
	local workers

	echo 0 >/sys/fs/cgroup/stress/cgroup.procs
	pick 1 4
	[ ! -e "$TMP/quick" ] || pick 1
	workers=$PICK
	pick fork switch open mmap affinity pipe futex signal
	stress-ng --quiet --timeout 20 --temp-path "$TMP" --mmap-bytes 1m "--$PICK" "$workers"
}

# What may change while the profiler runs, and patches no text.
act_options() {
	vary funcprof/fused 1 1 1 1 1 1 1 0
	vary options/sleep-time 1 0
	vary options/graph-time 1 1 0
	vary tracing_thresh 0 1
	rest 1
}

act_filters() {
	pick '' '' kfree 'fpw_*'
	at_risk eval "echo '$PICK' >set_ftrace_notrace"
	vary set_ftrace_pid '' '' '' "$LOAD"
	vary set_ftrace_notrace_pid '' '' '' 0 "$LOAD"
	vary options/function-fork 0 1
	vary funcprof/slow_threshold 0 0 100ms
	vary events/funcprof/enable 0 1
	rest 10
}

act_reader() {
	# shellcheck disable=SC2086
	at_risk cat $READABLE >/dev/null
	rest 10
}

act_hotplug() {
	local online

	pick /sys/devices/system/cpu/cpu[1-9]*/online
	online=$PICK
	echo 0 >"$online" || return
	sleep 2
	until echo 1 >"$online"; do sleep 1; done
	rest 10
}

act_modules() {
	insmod "$MODULES/funcprof_events.ko"
	echo waits 1 2 3 >$DEBUGFS/funcprof_events
	sleep 4
	rmmod funcprof_events
	rest 10
}

# Tracing every function as well would leave an emulator no time for anything else.
act_tracers() {
	vary instances/stress/current_tracer function_graph function || return
	sleep 1
	until echo nop >instances/stress/current_tracer; do :; done
	rest 10
}

act_interrupts() {
	pick 1 1 200
	work storm 100 20000 "$PICK" || return
	work_result >>"$TMP/calls"
	rest 10
}

act_collectors() {
	local folder

	vary funcprof/locks/group_by caller 'lock task' 'owner owner_stack' 'cgroup stack'
	pick funcprof/*/enable
	folder=${PICK%/*}
	at_risk eval "echo 1 >$folder/enable" || return
	sleep 3
	vary "$folder/reset" 1
	echo 0 >"$folder/enable"
	rest 10
}

# fail_allocations PERCENT WHOSE: "chosen" by at_risk, or all that are "atomic".
fail_allocations() {
	local folder chosen=N atomic=N

	eval "$2=Y"
	for folder in $DEBUGFS/failslab $DEBUGFS/fail_page_alloc; do
		echo 0 >"$folder/probability"
		echo 0 >"$folder/verbose"
		echo -1 >"$folder/times"
		echo $chosen >"$folder/task-filter"
		echo $atomic >"$folder/ignore-gfp-wait"
		[ ! -f "$folder/min-order" ] || echo 0 >"$folder/min-order"
		echo "$1" >"$folder/probability"
	done
}

act_failures() {
	pick 1 3 10
	fail_allocations "$PICK" chosen
	sleep 8
	fail_allocations 20 atomic
	sleep 2
}
