#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# Random writes do no harm, only root can use the files, and they show no kernel address.
# guests: default:--smp=2 debug:--smp=2 latency:--smp=2
# shellcheck shell=dash

# shellcheck source=tools/testing/selftests/funcprof/lib.sh
. "$(dirname "$0")/lib.sh"

save_settings() {
	local file

	for file in $(our_files -perm -200 -path 'funcprof/*' ! -name free ! -name reset \
		! -name slow_trees_discard); do
		echo "echo '$(cat "$file")' >$file"
	done >"$TMP/settings"
	trap 'stop; set_collectors 0; sh -e "$TMP/settings"' EXIT
}

# scribble SEED [FIND OPTION]...
scribble() {
	local seed=$(($1 + ${STRESS_SEED:-0})) counts

	shift
	# shellcheck disable=SC2046
	counts=$("$HERE/scribble" $seed "${SCRIBBLES:-50}" $(our_files "$@"))
	at_least "writes taken" "${counts% *}" 5
	at_least "writes refused" "${counts#* }" 100
}

test_random_writes_do_no_harm() {
	save_settings
	only 'fpw_*'
	scribble 1 ! -name '*enable*'

	# With whatever they left. A start may be refused, since some settings do not go together.
	start || true
	work tree 10 5
	scribble 2
	stop
	set_collectors 0
	sh -e "$TMP/settings"

	start
	set_collectors 1
	scribble 3 ! -name '*enable*'
	work empty 1000
	equal hits "$(field fpw_empty hits)" 1000
}

# Even if the folders are open to all, as some systems make them.
test_an_unprivileged_user_can_use_no_file() {
	folders=". $(find funcprof trace_stat -type d)"
	# shellcheck disable=SC2086
	env stat -c 'chmod %a %n' $folders >"$TMP/modes"
	trap 'sh -e "$TMP/modes"' EXIT
	# shellcheck disable=SC2086
	chmod a+rx $folders
	# shellcheck disable=SC2016
	our_files | su nobody -c 'while read -r file; do
		[ -f "$file" ] && echo found
		true 2>/dev/null <"$file" && echo "read $file"
		true 2>/dev/null >>"$file" && echo "wrote $file"
	done; true' >"$TMP/tries"
	equal "files found" "$(grep -c found "$TMP/tries")" "$(our_files | wc -l)"
	equal "files used" "$(grep -v found "$TMP/tries")" ""
}

# The lines that hold a 64-bit kernel address: in hexadecimal, or in decimal with or without sign.
# A build id can hold any digits.
addresses_in() {
	grep -aE 'ffff[0-9a-f]{12}|1844[0-9]{16}|(^|[ ,=])-[0-9]{9}' "$@" |
		grep -avE ': [0-9a-f]{40}$' | head -n 5
}

# Locks on the heap, addresses as results, and code that is gone by the time it is read.
make_addresses() {
	echo returns >/sys/kernel/debug/funcprof_events
	[ ! -d funcprof/locks ] || echo wait 5 1000 0 >/sys/kernel/debug/funcprof_contend
	[ "$(module_of funcprof_events)" = vmlinux ] || rmmod funcprof_events
}

hide_addresses() {
	[ "$MACHINE" != mips ] || skip "a 32-bit address looks like any number"
	at_least "addresses that the check finds" "$(addresses_in /proc/kallsyms | wc -l)" 5
	load_module funcprof_events
	[ ! -d funcprof/locks ] || load_module funcprof_contend
	echo 2 >/proc/sys/kernel/kptr_restrict
}

reset_more() {
	echo 0 >/proc/sys/kernel/kptr_restrict
	set_default events/funcprof/enable 0
	set_default funcprof/slow_threshold 0
}

test_no_file_shows_an_address() {
	hide_addresses
	save_settings
	only 'fpw_*' 'fpl_*' '*_init' '*module*' schedule
	[ ! -d funcprof/locks ] || echo caller lock owner stack owner_stack >funcprof/locks/group_by
	echo paths >funcprof/mode
	echo 500us >funcprof/slow_threshold
	echo 1 >events/funcprof/enable
	: >trace
	start
	set_collectors 1
	make_addresses
	stop
	set_collectors 0

	contains "the trace" "$(cat trace)" 'slow_call'
	contains "the paths" "$(cat funcprof/paths)" fpw_returns_long
	[ ! -d funcprof/locks ] || contains "the waits" "$(cat funcprof/locks/waits)" anon-
	# shellcheck disable=SC2046
	equal addresses "$(addresses_in $(our_files))" ""
	equal "addresses in the trace" "$(addresses_in trace)" ""
}

test_no_saved_profile_holds_an_address() {
	need_command
	hide_addresses
	options=$(cd funcprof && for folder in locks irqs irqsoff; do
		[ ! -d $folder ] || echo --$folder
	done)
	# shellcheck disable=SC2086
	funcprof record -o "$TMP/saved" -a --paths -f 'fpw_*' --slow 500us $options -- sh -c '
		echo returns >/sys/kernel/debug/funcprof_events
		echo wait 5 1000 0 >/sys/kernel/debug/funcprof_contend'
	zcat <"$TMP/saved" >"$TMP/text"
	contains "the profile" "$(cat "$TMP/text")" fpw_returns_long
	contains "the profile" "$(cat "$TMP/text")" slow_calls
	equal addresses "$(addresses_in "$TMP/text")" ""
}

run_tests
