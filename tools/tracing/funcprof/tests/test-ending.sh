#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# However a run ends, and whoever reads its output, tracefs is put back.

# shellcheck source=tests/lib.sh
. "$(dirname "$0")/lib.sh"
# shellcheck source=tests/fake-tracefs.sh
. "$SOURCE/tests/fake-tracefs.sh"

begin() {
	fake_tracefs
	trap kill_jobs EXIT
}

# Makes "pipe" a full one, which descriptor 3 holds open and nobody reads.
stall() {
	mkfifo pipe
	exec 3<>pipe
	dd if=/dev/zero of=pipe bs=4096 oflag=nonblock 2>/dev/null || true
}

# Puts the text in the pipe, up to its last writer's end, in the file "text".
read_on() {
	exec 4<pipe 3>&-
	timeout 60 tr -d '\0' <&4 >text
}

# is_waiting PID: once the profiler is on, the first sleep comes when the run has begun.
is_waiting() {
	is_profiling && grep -q '^State:.S' "/proc/$1/status"
}

test_every_signal_that_would_end_it_saves_and_puts_back() {
	local signal

	begin
	for signal in HUP QUIT USR1 USR2 PIPE ALRM STKFLT XCPU XFSZ VTALRM PROF IO PWR \
		RTMIN RTMAX; do
		in_background -o $signal --no-compensate -x copy
		kill -$signal $!
		ends_with 0 $!
		diff -r before tracefs
		test -s $signal
	done
}

test_a_crash_puts_back_and_still_dies_of_its_signal() {
	local signal

	begin
	echo 2 | tee before/set_ftrace_pid >tracefs/set_ftrace_pid
	ulimit -c 0
	for signal in SEGV BUS ILL FPE ABRT TRAP SYS; do
		FUNCPROF=$PLAIN_FUNCPROF in_background --no-compensate -x copy
		kill -$signal $!
		ends_with $((128 + $(kill -l $signal))) $!
		# A folder keeps the newline that tracefs drops.
		assert_equal "$(grep -r . before | cut -d/ -f2- | sort)" \
			"$(grep -r . tracefs | cut -d/ -f2- | sort)"
		assert_output funcprof reset <<<'nothing to put back'
	done
}

test_a_signal_ends_a_run_whose_reader_has_stalled() {
	begin
	stall
	"$FUNCPROF" top -I 10ms >pipe 2>log 3>&- &
	eventually is_waiting $!
	kill -TERM $!
	ends_with 2 $!
	diff -r before tracefs
	assert_contains "$(cat log)" 'nobody reads standard output'
}

test_a_stalled_stderr_does_not_cost_the_profile() {
	begin
	stall
	"$FUNCPROF" record 2>pipe 3>&- &
	eventually is_waiting $!
	kill -TERM $!
	ends_with 0 $!
	diff -r before tracefs
	assert_contains "$(funcprof report)" '1023 calls'
}

test_the_time_runs_out_during_a_stall_and_no_output_is_lost() {
	begin
	stall
	"$FUNCPROF" top -a -I 10ms -d 1s --format json -- sh -c 'touch ran; exec sleep 600' \
		>pipe 2>&1 3>&- &
	eventually test -e ran
	eventually is_put_back
	read_on
	jq .interval text >intervals
	ends_with 0 $!
	test -s intervals
	assert_equal "$(seq "$(wc -l <intervals)")" "$(cat intervals)"
}

test_the_commands_exit_ends_a_stalled_run() {
	begin
	stall
	"$FUNCPROF" top -a -I 10ms -- sh -c 'sleep 0.3; touch ran; exit 5' >pipe 3>&- &
	eventually test -e ran
	eventually is_put_back
	read_on
	assert_contains "$(cat text)" 'calls of'
	ends_with 5 $!
}

test_a_profile_is_sent_only_after_all_is_put_back() {
	local output

	begin
	stall
	for output in - pipe; do
		rm -f ran
		"$FUNCPROF" record -a --paths -o $output -- touch ran >pipe 2>log 3>&- &
		eventually test -e ran
		eventually is_put_back
		# Until it is gone, since the first signal may come before the write.
		eventually sh -c "! kill -TERM $! 2>/dev/null"
	done
}

test_a_reader_may_leave_early() {
	begin
	"$FUNCPROF" top -I 10ms 2>log | head -n 1 >first
	assert_contains "$(cat first)" 'calls of'
	assert_equal '' "$(cat log)"
	diff -r before tracefs
}

test_the_time_runs_out_for_a_stopped_run() {
	begin
	# shellcheck disable=SC2016
	"$FUNCPROF" record -a -d 500ms -- sh -c 'echo $$ >pid; kill -STOP $PPID $$' 2>log &
	ends_with 0 $!
	diff -r before tracefs
	assert_lacks "$(cat log)" 'still running'
	test ! -e "/proc/$(cat pid)"
}

terminal() {
	tmux -S socket -f /dev/null "$@"
}

screen() {
	terminal capture-pane -p
}

shows() {
	screen | grep -q "$1"
}

test_top_ends_on_a_stopped_terminal_and_gives_it_back() {
	fake_tracefs
	trap 'terminal kill-server 2>/dev/null || true' EXIT
	terminal new-session -d -x 100 -y 24 "stty -g >modes
		sh -c 'echo \$\$ >pid; exec $FUNCPROF top -I 10ms'; stty -g >after; sleep 600"
	eventually shows 'q quit'
	terminal send-keys C-s r r r
	kill -TERM "$(cat pid)"
	eventually test -s after
	diff -r before tracefs
	diff modes after
}

test_top_ends_on_time_after_ctrl_z() {
	fake_tracefs
	trap 'terminal kill-server 2>/dev/null || true' EXIT
	terminal new-session -d -x 100 -y 24 'HISTFILE= bash --norc'
	# The command does what the key would, and so cannot come too late.
	terminal send-keys "$FUNCPROF top -a -I 10ms -d 2 -- sh -c 'sleep 0.5; kill -TSTP 0'" Enter
	eventually shows Stopped
	eventually is_put_back
}

run_tests
