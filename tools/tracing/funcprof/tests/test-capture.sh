#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# record and top, against a folder that stands in for tracefs.

# shellcheck source=tests/lib.sh
. "$(dirname "$0")/lib.sh"
# shellcheck source=tests/fake-tracefs.sh
. "$SOURCE/tests/fake-tracefs.sh"

test_settings_hold_during_the_command_and_are_put_back() {
	fake_tracefs
	assert_status 7 funcprof record -a --paths -f 'vfs_*' -x vfs_write -g walk -- sh -c '
		cd tracefs
		cat function_profile_enabled set_ftrace_filter funcprof/mode funcprof/subtree
		exit 7'
	assert_equal '1 1 6 paths walk' "$(paste -sd ' ' stdout)"
	diff -r before tracefs
	assert_equal "$(funcprof graph -i "$DATA/board.txt" --format csv)" \
		"$(funcprof graph --format csv)"
	assert_equal 'vfs_*' "$(funcprof report --format json | jq -r .settings.include)"
}

test_a_signal_saves_the_profile_and_puts_the_settings_back() {
	local signal

	fake_tracefs
	for signal in INT TERM; do
		"$FUNCPROF" record -o $signal -x copy 2>log &
		eventually grep -q Ctrl-C log
		assert_equal 4 "$(cat tracefs/set_ftrace_notrace)"
		kill -$signal $!
		wait $!
		diff -r before tracefs
		assert_contains "$(funcprof report $signal)" '1023 calls'
		rm log
	done
}

test_a_signal_ends_the_command_too() {
	fake_tracefs
	# shellcheck disable=SC2016
	assert_status 143 funcprof record -a -- sh -c 'echo $$; kill $PPID; exec sleep 600'
	test ! -e "/proc/$(cat stdout)"
	test -s funcprof.data
	assert_status 0 funcprof record -a -d 10ms -- sleep 600
}

test_a_command_that_cannot_run_saves_nothing() {
	fake_tracefs
	assert_status 127 funcprof record -a -- ./nothing
	assert_status 126 funcprof record -a -- ./tracefs
	test ! -e funcprof.data
	diff -r before tracefs
}

test_a_list_of_functions_may_come_from_windows() {
	fake_tracefs
	printf '\xef\xbb\xbf# hot\r\n\r\nwalk \r\nvfs_w*\r\n' >list
	assert_output funcprof record --dry-run --functions-from list <<<$'vfs_write\nwalk'
	assert_output funcprof record --dry-run --exclude-from list <<<$'vfs_read\ncopy\nschedule'
	diff -r before tracefs
}

test_bad_requests_change_nothing() {
	fake_tracefs
	assert_error "matches 'vsf_*'; did you mean vfs_read or vfs_write?" funcprof \
		record -f 'vsf_*'
	assert_error 'leave no function' funcprof record -f walk -x 'w*'
	assert_error '-f is empty' funcprof record -f ''
	assert_error 'not a list of CPUs' funcprof record -C 3-1
	assert_error 'not a duration' funcprof record -d soon
	assert_error '--paths needs times' funcprof record --count --paths
	assert_error 'cannot go with -p' funcprof record -a -p 1
	assert_error 'cannot write no/file' funcprof record -a -o no/file -- touch ran
	assert_error 'an interval has no max_ns' funcprof top --sort max
	test ! -e ran
	diff -r before tracefs
}

test_a_running_profile_is_read_but_left_alone() {
	fake_tracefs
	echo 1 | tee before/function_profile_enabled >tracefs/function_profile_enabled
	assert_error 'already running' funcprof record -d 1
	assert_error 'already running' funcprof top -f walk
	assert_contains "$(funcprof report)" '1023 calls'
	funcprof record --snapshot -o saved
	assert_contains "$(funcprof report saved)" '1023 calls'
	diff -r before tracefs
}

test_a_kernel_with_no_profiler_is_explained() {
	FUNCPROF_TRACEFS=$PWD assert_error 'CONFIG_FUNCTION_PROFILER' funcprof record -- true
}

# After this, walk has made 5 more calls in 50 us, and schedule 2 more in 8 ms.
write_more_calls() {
	cat >more-calls <<-'EOF'
		cd tracefs/funcprof
		echo walk vmlinux 16384 9216 10240 5 >>histograms
		awk '$1 == "walk" { $4 += 5; $7 += 50000; $11 += 50000; $19 += 50000 }
			$1 == "schedule" { $4 += 2; $7 += 8000000; $11 += 700; $19 += 8000000 }
			{ print }' functions >new
		mv new functions
	EOF
}

test_top_prints_only_what_the_interval_added() {
	fake_tracefs
	write_more_calls
	assert_output funcprof top -a -I 1h --format csv --columns function,hits,self,avg,p50 \
		-- sh more-calls <<-EOF
			function,hits,self_ns,avg_ns,p50_ns,interval
			walk,5,50000,10000,9728,1
			schedule,2,700,4000000,0,1
		EOF
	assert_equal '1 2 3' \
		"$(funcprof top -I 10ms -n 3 --format json | jq .interval | paste -sd ' ')"
}

terminal() {
	tmux -S socket -f /dev/null "$@"
}

screen() {
	terminal capture-pane -p
}

shows() {
	screen | tr '\n' '~' | grep -E "$1" >/dev/null
}

# press KEY... PATTERN: what the screen then comes to show
press() {
	terminal send-keys "${@:1:$#-1}"
	eventually shows "${*: -1}"
}

test_top_in_a_terminal_sorts_filters_pauses_and_opens_a_histogram() {
	fake_tracefs
	write_more_calls
	trap 'terminal kill-server 2>/dev/null || true' EXIT
	# Each reading starts with the status. As a pipe, it holds top until we are ready.
	mv tracefs/funcprof/status .
	mkfifo tracefs/funcprof/status
	terminal new-session -d -x 100 -y 24 "$FUNCPROF top -I 100ms; echo status \$?; sleep 600"
	cat status >tracefs/funcprof/status
	eventually shows 'Waiting for the first interval'
	# shellcheck disable=SC2094
	{
		terminal send-keys p
		sh more-calls
		cat status
		cp status new && mv new tracefs/funcprof/status
	} >tracefs/funcprof/status
	eventually shows 'Sorted by self_ns~.*50.0 us .* walk~.* schedule~.*PAUSED'
	press '<' 'Sorted by total_ns~.*8.00 ms .* schedule~.* walk~'
	press r 'reversed~.* walk~.* schedule~'
	press / w a Enter 'filter: wa~[^~]*function~[^~]* walk~~'
	press Enter 'walk: 5 timed calls.*9.22 us +10.2 us +5 +100.0% +#{40}'
	press Escape 'Sorted by'
	terminal resize-window -x 20 -y 5
	eventually shows '~PAUSED[^~]*~$'
	terminal resize-window -x 100 -y 24
	press p '^0 calls of 0 functions'
	press q 'status 0'
	diff -r -x functions -x histograms before tracefs
}

test_top_keeps_names_whole_in_80_columns() {
	local name=a_function_whose_name_is_longer_than_any_room_for_it

	fake_tracefs
	trap 'terminal kill-server 2>/dev/null || true' EXIT
	terminal new-session -d -x 80 -y 24 "$FUNCPROF top -I 10ms; sleep 600"
	# Each reading finds another call.
	for ((calls = 1; ; calls++)); do
		printf '%s\n' 'function module offset hits total_ns self_ns sleep_ns avg_ns' \
			"$name vmlinux 16 $calls ${calls}000 ${calls}000 0 1000" >new
		mv new tracefs/funcprof/functions
		sleep 0.005
	done &
	# shellcheck disable=SC2064
	trap "kill $!; terminal kill-server 2>/dev/null || true" EXIT
	eventually shows "self[^~]*function~[^~]* $name~"
}

run_tests
