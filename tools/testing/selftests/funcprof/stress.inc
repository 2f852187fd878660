# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=dash
# The actors of stress.sh. Each act_* does one round, under "set -e": whatever fails in
# it fails the run, unless insist finds that a fault had been injected. They start few
# processes, since that is slow under every checker.

DEBUGFS=/sys/kernel/debug
# The functions that are profiled while not all are. The stress runs each of them.
FEW='fpw_* schedule vfs_read vfs_write kfree do_exit irq_*_rcu handle_softirqs *_nmi*'
# KASAN walks the stack at each allocation and free. With that walk profiled too, patching
# the text takes so long that those who wait for it look hung. whole_kernel.sh profiles it.
UNWINDER='*unwind_* *orc_* stack_trace_* stack_access_ok get_stack_info *kernel_text*'
SKIP_WATCH=/sys/module/kcsan/parameters/skip_watch
# Only prepare_for_kcsan sets these: more that is not profiled, and what eased puts back.
TICK='' USUAL_SKIP='' USUAL_HRTICK=''

# tick_functions: the numbers, in available_filter_functions, of what each tick calls but FEW.
# Where KCSAN watches the hook, timing these takes an emulated CPU longer than a tick lasts,
# and nothing else gets to run. A number spares ftrace the search for a name.
tick_functions() {
	local spinner

	taskset -c 1 sh -c 'while :; do :; done' &
	spinner=$!
	echo "$UNWINDER $FEW" >set_ftrace_notrace
	echo count >funcprof/mode
	echo 1 >funcprof/cpus
	start
	sleep 10
	stop
	kill $spinner
	table funcprof/functions function >"$TMP/names"
	table funcprof/functions hits | paste "$TMP/names" - |
		awk -v ticks="$(field tick_nohz_handler hits)" '
			NR == FNR { hits[$1] = $2; next }
			hits[$1] >= ticks / 2 { printf "%d ", FNR }' - available_filter_functions
	reset_tracing
}

prepare_for_kcsan() {
	TICK=$(tick_functions)
	between "functions left out for the tick" "$(echo "$TICK" | wc -w)" 10 300
	read -r USUAL_SKIP <$SKIP_WATCH
	USUAL_HRTICK=$(tr ' ' '\n' <$DEBUGFS/sched/features | grep -x -e HRTICK -e NO_HRTICK)
}

# pick WORD...: set PICK to one of them, by SEED.
pick() {
	SEED=$(((SEED * 1103515245 + 12345) % 2147483648))
	shift $((SEED / 65536 % $#))
	PICK=$1
}

# one_in N: succeeds that often, by SEED.
one_in() {
	# shellcheck disable=SC2046
	pick $(seq "$1")
	[ "$PICK" = "$1" ]
}

# with_trouble COMMAND...: while it runs, the other actors' commands may fail.
with_trouble() {
	local file

	: >"$TMP/trouble.$ACTOR"
	# Tell those that are in insist already. Two actors may be doing this at once.
	for file in "$TMP"/troubled.*; do
		[ ! -e "$file" ] || echo >>"$file"
	done
	"$@"
	rm "$TMP/trouble.$ACTOR"
}

# insist COMMAND...: run it until it succeeds. It may fail only in a time of trouble, or at_risk.
insist() {
	local file

	while :; do
		EXCUSED=
		: >"$TMP/troubled.$ACTOR"
		for file in "$TMP"/trouble.*; do
			[ ! -e "$file" ] || EXCUSED=yes
		done
		! "$@" 2>"$TMP/error.$ACTOR" || return 0
		[ -n "$EXCUSED" ] || [ -s "$TMP/troubled.$ACTOR" ] ||
			fail "'$*' failed with no fault injected: $(cat "$TMP/error.$ACTOR")"
		echo >>"$TMP/rounds.refused"
	done
}

# put FILE VALUE
put() {
	echo "$2" >"$1"
}

# vary FILE VALUE...: write one of them, if this kernel has FILE.
vary() {
	local file=$1

	shift
	pick "$@"
	[ ! -f "$file" ] || insist put "$file" "$PICK"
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
	if ! one_in 4 || [ ! -f /proc/self/make-it-fail ]; then
		"$@"
	else
		EXCUSED=yes
		(echo 1 >/proc/self/make-it-fail && "$@")
	fi
}

vary_settings() {
	vary /sys/kernel/rcu_expedited 1 1 1 0
	if [ -n "$SUBTREE" ]; then
		vary funcprof/mode time paths sample
	else
		vary funcprof/mode time paths sample time paths sample count
	fi
	case $PICK in
	time | paths) vary funcprof/slow_tree_calls 0 10 10000 ;;
	*) vary funcprof/slow_tree_calls 0 ;;
	esac
	vary funcprof/compensate 1 1 0
	if one_in 4; then vary funcprof/clock local; else vary funcprof/clock auto; fi
	vary funcprof/path_root none task cgroup
	vary funcprof/max_memory_kb 32768 32768 16 256
}

vary_scope() {
	vary funcprof/cpus '' '' '' 0 1-3
	vary funcprof/cgroup '' '' '' / /stress
	vary funcprof/pids '' '' '' "$LOAD"
	vary funcprof/notrace_pids '' '' '' "$LOAD"
	vary funcprof/subtree_depth 0 0 2
}

cycle() {
	vary_settings
	vary_scope
	insist at_risk start
	"$@"
	insist stop
	echo >>"$TMP/rounds.cycles"
	! one_in 4 || insist put funcprof/free 1
}

# Widen the running profile to every function, and let it run.
run_on_all() {
	insist only
	echo >>"$TMP/rounds.cycles_on_every_function"
	sleep "$1"
}

# eased COMMAND...: for the hook in every function under KCSAN, where one stop can take minutes.
# KCSAN watches fewer accesses: it spins at each, and the emulator then turns to the other CPUs.
# And no timer ends a time slice, since a switch of tasks can take as long as the slice.
eased() {
	[ -n "$USUAL_SKIP" ] || { "$@"; return; }
	insist put $SKIP_WATCH $((25 * USUAL_SKIP))
	insist put $DEBUGFS/sched/features NO_HRTICK
	"$@"
	insist put $DEBUGFS/sched/features "$USUAL_HRTICK"
	insist put $SKIP_WATCH "$USUAL_SKIP"
}

# Hooking every function takes a checked kernel under emulation many seconds, and looking
# for a subtree's roots takes a few. So one such cycle is followed by many quick ones.
act_profiler() {
	local cycles=$((SHORT_CYCLES + 1))

	pick running stopped
	[ "$PICK" = running ] || insist only
	vary funcprof/subtree '' '' '' '' vfs_read 'vfs_write schedule'
	SUBTREE=$PICK
	eased cycle run_on_all 10
	insist only "$FEW"
	vary funcprof/subtree ''
	SUBTREE=
	vary funcprof/instance '' stress
	: >"$TMP/quick"
	while [ $((cycles -= 1)) -gt 0 ] && [ ! -e "$TMP/end" ]; do
		cycle true
	done
	rm "$TMP/quick"
	vary funcprof/instance ''
}

# One stressor at a time: the guest's CPUs share one thread with all that is under test.
act_load() {
	local workers

	insist put /sys/fs/cgroup/stress/cgroup.procs 0
	pick 1 4
	[ ! -e "$TMP/quick" ] || pick 1
	workers=$PICK
	pick fork switch open mmap affinity pipe futex signal
	insist stress-ng --quiet --timeout 20 --temp-path "$TMP" --mmap-bytes 1m "--$PICK" "$workers"
}

# What may change while the profiler runs, and patches no text.
act_options() {
	vary funcprof/fused 1 1 1 1 1 1 1 0
	vary funcprof/sample_period 256 256 1 4 65536
	vary options/sleep-time 1 0
	vary options/graph-time 1 1 0
	vary tracing_thresh 0 1
	rest 1
}

act_filters() {
	pick '' '' kfree 'fpw_*'
	insist at_risk put set_ftrace_notrace "$UNWINDER $TICK $PICK"
	vary set_ftrace_pid '' '' '' "$LOAD"
	vary set_ftrace_notrace_pid '' '' '' 0 "$LOAD"
	vary options/function-fork 0 1
	vary funcprof/slow_threshold 0 0 100ms
	vary funcprof/slow_trees_discard 1 100
	vary events/funcprof/enable 0 1
	rest 10
}

act_reader() {
	# shellcheck disable=SC2086
	insist at_risk cat $READABLE >/dev/null
	rest 10
}

act_hotplug() {
	local online

	pick /sys/devices/system/cpu/cpu[1-9]*/online
	online=$PICK
	insist put "$online" 0
	sleep 2
	insist put "$online" 1
	rest 10
}

act_modules() {
	insist insmod "$MODULES/funcprof_events.ko"
	insist put $DEBUGFS/funcprof_events "waits 1 2 3"
	sleep 4
	insist rmmod funcprof_events
	rest 10
}

# Tracing every function as well would leave an emulator no time for anything else.
act_tracers() {
	vary instances/stress/current_tracer function_graph function
	sleep 1
	vary instances/stress/current_tracer nop
	rest 10
}

act_interrupts() {
	pick 1 1 200
	insist work storm 100 20000 "$PICK"
	insist work_result >>"$TMP/calls"
	rest 10
}

act_collectors() {
	local folder

	vary funcprof/locks/group_by caller 'lock task' 'owner owner_stack' 'cgroup stack'
	vary funcprof/waits/user_stacks 0 1
	vary funcprof/by_arg/functions vfs_read:3 'vfs_write:ret:exact kfree:1'
	pick funcprof/*/enable
	folder=${PICK%/*}
	insist at_risk put "$folder/enable" 1
	sleep 3
	vary "$folder/reset" 1
	vary "$folder/enable" 0
	rest 10
}

# CPU 0 never goes offline. The scheduler leaves other tasks a twentieth of it.
act_realtime() {
	local spinner

	"$HERE/realtime" 0 "$TMP/held" &
	spinner=$!
	until [ -f "$TMP/held" ]; do
		kill -0 $spinner
		sleep 1
	done
	sleep 3
	rm "$TMP/held"
	wait $spinner
	rest 15
}

# take_memory COMMAND KB MS, and check that it was done: the result is in KiB too.
take_memory() {
	local result

	machine "$@"
	read -r result <$DEBUGFS/funcprof_machine
	[ "$result" -ge 16384 ] || fail "'$*' got only $result KiB"
}

# One actor does both, since the module has one hoard.
act_memory() {
	with_trouble take_memory squeeze 0 500
	echo >>"$TMP/rounds.exhausted"
	rest 15
	with_trouble take_memory fragment 16384 3000
	echo >>"$TMP/rounds.fragmented"
	rest 15
}

# The kernel counts down from this as it injects faults.
MOST_FAULTS=1000000000
INJECTORS='failslab fail_page_alloc'

# fail_allocations PERCENT WHOSE SECONDS: "chosen" by at_risk, or all that are "atomic".
fail_allocations() {
	local injector folder left chosen=N atomic=N

	eval "$2=Y"
	for injector in $INJECTORS; do
		folder=$DEBUGFS/$injector
		echo 0 >"$folder/verbose"
		echo $MOST_FAULTS >"$folder/times"
		echo $chosen >"$folder/task-filter"
		echo $atomic >"$folder/ignore-gfp-wait"
		[ ! -f "$folder/min-order" ] || echo 0 >"$folder/min-order"
		echo "$1" >"$folder/probability"
	done
	sleep "$3"
	for injector in $INJECTORS; do
		echo 0 >"$DEBUGFS/$injector/probability"
		read -r left <"$DEBUGFS/$injector/times"
		[ "$left" = $MOST_FAULTS ] ||
			echo $((MOST_FAULTS - left)) >>"$TMP/faults.$injector.$2"
	done
}

act_failures() {
	pick 1 3 10
	fail_allocations "$PICK" chosen 8
	with_trouble fail_allocations 20 atomic 2
}
