#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# Time off the CPU: funcprof/waits/, and funcprof waits.
# guests: default:--icount
# slow guests: debug:--smp=2
# shellcheck shell=dash disable=SC2317

# shellcheck source=tools/testing/selftests/funcprof/lib.sh
. "$(dirname "$0")/lib.sh"
# shellcheck source=tools/testing/selftests/funcprof/tool-lib.inc
. "$HERE/tool-lib.inc"
# shellcheck source=tools/testing/selftests/funcprof/why.inc
. "$HERE/why.inc"

FOLDER=$OURS/waits

# collect COMMAND...
collect() {
	echo 1 >"$FOLDER/enable"
	"$@"
	echo 0 >"$FOLDER/enable"
}

# waits COLUMN [KEY=VALUE]...
waits() {
	table "$FOLDER/waits" "$@"
}

test_a_wait_names_the_thread_and_function_that_ended_it() {
	local row='function=fpy_await state=blocked'

	collect why wait 3 5000
	# shellcheck disable=SC2086
	set -- $row
	equal "the waits" "$(waits count "$@" | sum) $(waits kind "$@" | uniq)" "3 uninterruptible"
	equal "the waker" "$(waits waker "$@" | uniq) $(waits waker_function "$@" | uniq)" \
		"fpy_waker fpy_wake"
	contains "the stack" "$(waits stack "$@")" '^fpy_await\+[^;]*;run_wait\+.*;vfs_write\+'
	contains "the waker's" "$(waits waker_stack "$@")" '^fpy_wake\+[^;]*;waker\+[^;]*;kthread\+'
	equal "waits for the CPU" \
		"$(waits count function=fpy_await kind=woken state=runnable | sum)" 3
	equal "first waits" "$(waits count kind=new task=fpy_waker | sum)" 3
	equal "losses" "$(lost_in "$FOLDER")" ""
	! is_exact || near "their time" "$(waits total_ns "$@")" 15000000 1
}

test_an_interrupts_stack_ends_at_its_entry() {
	local context=hardirq

	need_exact
	! has_config PREEMPT_RT || context=softirq
	collect work sleep 4 3000 3000
	set -- function=fpw_sleep state=blocked
	equal "the waker" "$(waits waker "$@" | uniq) $(waits waker_function "$@" | uniq)" \
		"[$context] hrtimer_wakeup"
	equal "the waits" "$(waits count "$@" | sum)" 4
	near "the time" "$(waits total_ns "$@" | sum)" 12000000 1
	equal "frames of the idle task" "$(waits waker_stack "$@" | grep -c idle)" 0
}

# spin_as NAME US NS: sleep for US, and then work for NS.
spin_as() {
	printf %s "$1" >/proc/self/comm
	echo sleep 1 "$2" "$2" >"$WORKLOAD"
	echo leaf 1 "$3" >"$WORKLOAD"
}

# All of the second one's work falls within the first one's. Both are real-time tasks, or a
# kernel thread could take the CPU just before the second one, and be named for the whole wait.
two_spinners() {
	echo fifo 1 >"$WORKLOAD"
	{ echo fifo 0 >"$WORKLOAD"; spin_as first 5000 120000000; } &
	spin_as 'the second' 20000 30000000 &
	wait
}

test_a_preempted_task_names_the_one_that_took_its_cpu() {
	need_exact
	collect two_spinners
	near "the first's wait" \
		"$(waits total_ns task=first kind=preempted 'waker=the\\040second' | sum)" \
		30000000 3
	equal "blocked" "$(waits count task=first function=fpw_leaf state=blocked)" ""
	need_config PREEMPTION
	lacks mips "an unwinder that goes past its interrupt entry"
	equal "where it was" \
		"$(waits function task=first kind=preempted 'waker=the\\040second' | sort -u)" \
		fpw_leaf
}

test_the_filter_leaves_out_short_waits_and_counts_them() {
	need_exact
	own_pid
	echo "$PID" >"$FOLDER/pids"
	echo 2ms >"$FOLDER/duration_filter"
	collect work sleep 10 1000 3000
	equal "those kept" \
		"$(waits count function=fpw_sleep) $(waits waker_function function=fpw_sleep)" \
		"5 hrtimer_wakeup"
	between "filtered" "$(status filtered "$FOLDER")" 15 25
}

test_only_the_listed_tasks_count() {
	own_pid
	echo "$PID" >"$FOLDER/pids"
	collect why wait 1 2000
	equal "our wait's waker" "$(waits waker function=fpy_await state=blocked)" fpy_waker
	equal "the waker's own waits" "$(waits count task=fpy_waker)" ""
	refused "$FOLDER/pids" '1 x' Invalid "process or thread ids"
	refused "$FOLDER/cgroup" /absent Invalid "No such cgroup"
}

test_tasks_that_exit_give_their_slots_back() {
	need_exact
	# Each is long enough that the waiter blocks even if a tick holds it up first.
	collect why wait 4500 5000
	equal "the waits" "$(waits count function=fpy_await state=blocked | sum)" 4500
	equal "losses" "$(lost_in "$FOLDER")" ""
}

test_stacks_are_whole_while_calls_are_timed() {
	only 'fpy_*' 'run_*' vfs_write complete try_to_wake_up schedule
	start
	collect why wait 1 5000
	stop
	contains "the stack" "$(waits stack function=fpy_await state=blocked)" \
		';run_wait\+.*;vfs_write\+'
	equal "the waker" "$(waits waker_function function=fpy_await state=blocked)" fpy_wake
}

test_names_outlive_their_module() {
	need_modules
	echo 1 >"$FOLDER/enable"
	why wait 1 2000
	rmmod funcprof_why
	equal "the waker" "$(waits waker_function function=fpy_await state=blocked)" fpy_wake
}

test_the_command_shows_saves_and_draws_them() {
	local before

	need_exact
	before=$(settings)
	funcprof waits --format csv -o saved -- sh -c "echo wait 2 5000 >$WHY" >out
	equal "the settings" "$(settings)" "$before"
	contains "the header" "$(head -n 1 out)" \
		'^task,function,state,waker,waker_function,count,total_ns,max_ns,stack,waker_stack'
	contains "the first row" "$(sed -n 2p out)" '^sh,fpy_await,blocked,fpy_waker,fpy_wake,2,'
	# The command has funcprof's name until its exec, and can be preempted before that.
	equal "the tasks" "$(csv out task | grep -vx funcprof | sort -u)" sh
	equal "the waits of funcprof itself" "$(grep '^funcprof,.*poll' out)" ""
	near "the flame graph" "$(funcprof export -i saved --format folded |
		sed -n 's/^sh;.*;run_wait;fpy_await;\[blocked\];fpy_waker //p')" 10000000 1

	funcprof record --waits=4ms -f fpy_await -- sh -c "echo wait 3 5000 >$WHY"
	funcprof merge -o both saved funcprof.data
	funcprof waits -i both --format csv >out
	equal "both runs" "$(csv out count function=fpy_await state=blocked)" 5
	contains "HTML" "$(funcprof export -i both --format html)" \
		'<h2>Time off the CPU: flame graph'
}

test_user_frames_are_named_from_the_programs_symbols() {
	local run="./'my prog'"

	need_config USER_STACKTRACE_SUPPORT
	cp "$HERE/waiter" 'my prog'
	# It sets a timer and then reads it. An emulator can stall between the two, so that the
	# read hardly waits: there, it runs until there is a wait whose frames can be checked.
	is_exact || run="for _ in \$(seq 20); do
		$run; ! grep -q 'blocked.*timerfd_read' $FOLDER/waits || break; done"
	funcprof waits --user-stacks --duration-filter 2ms --format csv -- sh -c "$run" >out
	contains "the stack" "$(grep timerfd out | grep blocked)" \
		';[a-z_]*read\+0x[0-9a-f]+\[my prog\];reads_timer[^;]*;outer\+[^;]*;main\+'

	funcprof waits --user-stacks --duration-filter 2ms --format csv -- \
		sh -c "$run; cp 'my prog' other; mv other 'my prog'" >out 2>log
	contains "the warning" "$(cat log)" 'my prog is gone, or is another file'
	equal "names from another file" "$(grep -c reads_timer out)" 0
}

test_graph_splits_off_run_queue_and_cpu_time() {
	need_exact
	funcprof record --paths -f fpw_leaf -- \
		sh -c "echo leaf 1 40000000 >$WORKLOAD & echo leaf 1 40000000 >$WORKLOAD; wait"
	funcprof graph --format csv >out
	near "cpu_ns" "$(csv out cpu_ns)" 80000000 1
	equal "runq_ns" "$(csv out runq_ns)" "$(reported runq_ns)"
	if has_config PREEMPTION; then
		at_least "runq_ns" "$(csv out runq_ns)" 60000000
	else
		equal "runq_ns without preemption" "$(csv out runq_ns)" 0
	fi
}

run_tests
