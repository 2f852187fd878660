#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# Where the errors of system calls begin: funcprof/errors/, and funcprof errors.
# guests: default:--icount
# slow guests: debug:--smp=2
# shellcheck shell=dash disable=SC2317

# shellcheck source=tools/testing/selftests/funcprof/lib.sh
. "$(dirname "$0")/lib.sh"
# shellcheck source=tools/testing/selftests/funcprof/tool-lib.inc
. "$HERE/tool-lib.inc"
# shellcheck source=tools/testing/selftests/funcprof/why.inc
. "$HERE/why.inc"

FOLDER=$OURS/errors
PLAIN=0 POINTER=1 OWN=2 TRANSLATED=3
EDOM=33

# follow COMMAND...: write each to the workload, and follow the errors.
follow() {
	local command

	echo 1 >"$FOLDER/enable"
	start
	for command; do
		echo "$command" | dd of="$WHY" 2>/dev/null || true
	done
	stop
	echo 0 >"$FOLDER/enable"
}

# collect HOW ERRNO: three writes that fail so.
collect() {
	need_config FUNCPROF_ERRORS
	only 'fpy_*' run_fail full_proxy_write vfs_write ksys_write '*_sys_write'
	follow "fail $*" "fail $*" "fail $*"
}

# The failed writes, without the module's name.
failures() {
	awk '$14 == "write" { print $2, $13, $10, $15 }' "$FOLDER/origins" | sed 's/\[[a-z_]*\]//g'
}

three_levels() {
	collect $PLAIN $EDOM
	contains "the failures" "$(failures)" \
		'^3 EDOM fpy_origin fpy_origin;fpy_middle;fpy_outer;run_fail;.*;vfs_write;.*_write$'
	equal "rows" "$(failures | wc -l)" 1
	equal "losses" "$(lost_in "$FOLDER")" ""
}

test_an_errno_is_followed_past_handled_ones_and_a_void_function() {
	(cd "$TRACING" && on_each_path three_levels)
	echo paths >"$OURS/mode"
	three_levels
}

test_only_a_failure_whose_chain_was_displaced_is_a_loss() {
	need_config FUNCPROF_ERRORS
	load_module funcprof_why
	only 'fpy_*' run_many
	follow 'many 12 0' 'many 12 12' 'many 12 1'
	contains "the failures" "$(failures)" '^1 ENOMEM fpy_origin fpy_origin;run_many$'
	equal lost_chains "$(status lost_chains "$FOLDER")" 1
}

test_an_error_pointer_is_an_origin() {
	collect $POINTER $EDOM
	contains "the failures" "$(failures)" '^3 EDOM fpy_pointer fpy_pointer;fpy_middle;'
}

test_what_a_void_function_leaves_is_no_origin() {
	collect $OWN $EDOM
	contains "the failures" "$(failures)" '^3 EDOM fpy_middle fpy_middle;fpy_outer;'
}

test_an_errno_that_replaces_another_begins_there() {
	collect $TRANSLATED $EDOM
	contains "the failures" "$(failures)" '^3 EDOM fpy_middle fpy_middle;fpy_outer;'
}

test_a_call_that_succeeds_shows_nothing() {
	collect $PLAIN 0
	equal "handled errors" "$(field fpy_handled hits)" 6
	equal "the failures" "$(failures)" ""
}

test_failures_are_counted_while_no_call_is_timed() {
	need_config FUNCPROF_ERRORS
	echo 1 >"$FOLDER/enable"
	[ ! -e /absent ]
	echo 0 >"$FOLDER/enable"
	at_least unwatched "$(status unwatched "$FOLDER")" 1
	equal "rows" "$(table "$FOLDER/origins" count)" ""
}

test_a_mount_names_the_function_of_ext4_that_refused() {
	local before status=0

	need_config FUNCPROF_ERRORS
	need_config EXT4_FS
	dd if=/dev/zero of=disk bs=1024 count=1024 2>/dev/null
	losetup /dev/loop0 disk
	trap 'losetup -d /dev/loop0' EXIT
	mkdir mnt
	before=$(settings)
	funcprof errors --syscall mount --format csv -- mount -t ext4 /dev/loop0 mnt >out ||
		status=$?
	equal "the settings" "$(settings)" "$before"
	at_least "mount's status" $status 1
	contains "the header" "$(head -n 1 out)" '^origin,errno,syscall,count'
	contains "the row" "$(sed 1d out)" \
		'^_*ext4_(fill|load)_super[^,]*,EINVAL,mount,1,.*;vfs_get_tree;.*_sys_mount'
	equal "rows" "$(sed 1d out | wc -l)" 1
}

test_the_command_filters_saves_and_merges() {
	need_config FUNCPROF_ERRORS
	funcprof record --errors -f 'fpy_*,vfs_*,*_sys_*' -- sh -c \
		"echo fail $PLAIN $EDOM | dd of=$WHY; rmdir absent; true" 2>/dev/null
	funcprof merge -o twice funcprof.data funcprof.data
	funcprof errors -i twice --errno edom --format csv >out 2>log
	contains "by errno" "$(sed 1d out | xargs)" '^fpy_origin,EDOM,write,2,[^ ]*$'
	contains "the note" "$(cat log)" 'leave out [0-9]+ other failures'
	contains "HTML" "$(funcprof export --format html)" '<h2>Failed system calls'

	fails_with "no 'EINVL'.*EINVAL" funcprof errors --errno EINVL -- true
	fails_with "no 'mont'.*mount" funcprof errors --syscall mont -- true
	fails_with 'needs every call timed' funcprof errors --sample -- true
}

run_tests
