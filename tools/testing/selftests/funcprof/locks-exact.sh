#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=dash disable=SC2317
# Lock waits: their times, the duration filter, and the command.
# guests: default:--icount

# shellcheck source=tools/testing/selftests/funcprof/lib.sh
. "$(dirname "$0")/lib.sh"
# shellcheck source=tools/testing/selftests/funcprof/locks-lib.inc
. "$HERE/locks-lib.inc"

# The first line does for the new shell what settle() does.
THREE_WAITS="mkfifo /tmp/.quiet 2>/dev/null; read -t 0.2 _ <>/tmp/.quiet
	for us in 1000 5000 20000; do echo wait $MUTEX \$us >$CONTEND; done"

use_command() {
	need_command
	cd "$TMP" || exit 1
}

lock_settings() {
	(cd "$LOCKS" && grep '' enable group_by types lock_names pids cgroup duration_filter \
		max_memory_kb)
}

test_times_and_histogram() {
	need_exact
	for clock in auto local; do
		echo $clock >"$TRACING/funcprof/clock"
		watch_locks
		sh -c "$THREE_WAITS"
		echo 0 >enable
		equal count "$(waits count)" 3
		near total "$(waits total_ns)" 26000000 0.5
		near min "$(waits min_ns)" 1000000 3
		near avg "$(waits avg_ns)" 8666667 0.5
		near max "$(waits max_ns)" 20000000 0.5
		near median "$(waits p50_ns)" 5000000 7
		equal buckets "$(table histograms count | xargs)" "1 1 1"
		near "the last bucket" "$(table histograms low_ns | tail -n 1)" 20000000 13
	done
}

test_the_filter_leaves_short_waits_out_of_every_view() {
	need_exact
	echo 3ms >duration_filter
	for key in caller=fpl_wait_mutex lock=fpl_mutex task=sh cgroup=/ owner=fpl_holder; do
		watch_locks "${key%=*}"
		sh -c "$THREE_WAITS"
		echo 0 >enable
		equal "waits by $key" "$(table waits count "$key" | sum)" 2
		near "their total" "$(table waits total_ns | sum)" 25000000 0.5
		equal "the histograms" "$(table histograms count | sum)" 2
		equal "waits left out" "$(lock_status filtered)" 1
	done
}

test_the_verb_filters_and_puts_the_settings_back() {
	local before

	need_exact
	echo lock >group_by
	echo 7s >duration_filter
	echo 1 >pids
	before=$(lock_settings)
	use_command
	funcprof locks --duration-filter 3ms -L fpl_mutex --format csv -- sh \
		-c "$THREE_WAITS" >out 2>err
	equal "the row" "$(csv out count caller=fpl_wait_mutex type=mutex)" 2
	near total "$(csv out total_ns)" 25000000 0.5
	near avg "$(csv out avg_ns)" 12500000 0.5
	near max "$(csv out max_ns)" 20000000 0.5
	contains "the note" "$(cat err)" "1 shorter than 3.00 ms left out"

	funcprof locks --duration-filter 3000 --by owner --stacks -Y mutex -- sh \
		-c "$THREE_WAITS" >out
	equal "owners" "$(grep -c 'mutex .* fpl_holder$' out)" 2
	equal "their stacks" "$(grep -c '^ *fpl_hold_mutex+' out)" 2
	funcprof locks --duration-filter 10s -L fpl_mutex -- sh -c "$THREE_WAITS" >out
	contains "the summary" "$(cat out)" "0 waits.*3 shorter than 10.0 s left out"
	equal "the settings" "$(lock_settings)" "$before"
}

test_the_verb_follows_a_command_if_asked() {
	local work="echo crowd 2 >$CONTEND; echo release >$CONTEND
		(echo wait $SEMAPHORE 100 >$CONTEND)"

	use_command
	funcprof locks -L fpl_semaphore --format csv -- sh -c "$work" >out
	equal "all waits" "$(csv out count)" 3
	funcprof locks -L fpl_semaphore --only-command --format csv -- sh -c "$work" >out
	equal "the command's" "$(csv out count)" 1
}

test_the_verb_shows_its_waits_after_a_signal() {
	local before

	before=$(lock_settings)
	use_command
	funcprof locks -L fpl_mutex --format csv >out 2>err &
	until grep -q Ctrl-C err; do
		kill -0 $! || fail "it ended: $(cat err)"
		sleep 0.1
	done
	! funcprof locks -d 1 2>second || fail "a second one ran"
	contains "the second one's message" "$(cat second)" "another funcprof"
	contend wait $MUTEX 100
	kill -TERM $!
	wait $!
	equal waits "$(csv out count)" 1
	! funcprof locks -Y mutex -L no_such_lock -d 1 2>err || fail "an unknown lock was taken"
	contains "the message" "$(cat err)" "no_such_lock.*No such lock"
	equal "the settings" "$(lock_settings)" "$before"
}

test_record_saves_waits() {
	need_exact
	use_command
	funcprof record -f fpl_wait_mutex --locks --duration-filter 3ms -- sh -c "$THREE_WAITS"
	funcprof report >out
	contains "the report" "$(cat out)" " 2 +0 +25.[01] ms .* mutex +fpl_wait_mutex"
	funcprof locks -i funcprof.data --format csv >out
	equal "saved waits" "$(csv out count caller=fpl_wait_mutex)" 2
	contains JSON "$(funcprof report --format json)" '"lock_waits".*"caller": "fpl_wait_mutex"'
	funcprof export --format html -o out.html
	contains HTML "$(cat out.html)" '"mutex","fpl_wait_mutex".*"h":\['
}

run_tests
