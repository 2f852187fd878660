#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Saved lock waits, and the options of the locks verb.

# shellcheck source=tests/lib.sh
. "$(dirname "$0")/lib.sh"

saved() {
	funcprof locks -i "$DATA/locks.txt" "$@"
}

test_the_table_has_stacks_and_says_what_is_missing() {
	assert_output saved <<'END'
# 5 waits, 37.0 ms in all; 9 shorter than 3.00 ms left out; 1 more had not ended
count    total      avg      max  type      caller      module   pid  task
    2  25.0 ms  12.5 ms  20.0 ms  mutex     pipe_write  vmlinux   31  =1+1 \033[2J
        owner   msleep+0x1c
                hold+0x8[disk]

    3  12.0 ms  4.00 ms  4.00 ms  spinlock  submit      disk      32  </script>
        owner   (no stack)
END
	assert_contains "$(saved 2>&1 >/dev/null)" '4 lock waits were lost for lack of memory'
}

test_histograms_stay_with_their_rows_when_sorted() {
	assert_equal '[["submit","3932160-4194304:3"]]' \
		"$(saved --sort count --top 1 -H --format json |
			jq -c '[.waits[] | [.caller, .histogram]]')"
	assert_contains "$(saved --top 1 -H)" '18.9 ms  21.0 ms      1  50.0%  ####'
}

test_names_stay_text() {
	assert_contains "$(saved --format csv)" ",31,'=1+1 \\033[2J,"
	funcprof export -i "$DATA/locks.txt" --format html -o report.html
	assert_contains "$(cat report.html)" '<h2>Lock waits</h2>'
	assert_contains "$(grep '"submit"' report.html)" '"h":[3932160,262144,3]'
	assert_lacks "$(grep '"submit"' report.html)" '32,"</script>'
}

test_report_shows_the_waits_but_not_their_buckets() {
	assert_contains "$(funcprof report "$DATA/locks.txt")" pipe_write
	assert_lacks "$(funcprof report "$DATA/locks.txt")" lock_histograms
	assert_equal '[25000000,9,3]' "$(funcprof report "$DATA/locks.txt" --format json | jq -c \
		'.sections | [.lock_waits[0].total_ns, .lock_status[0].filtered,
			.lock_histograms[2].count]')"
}

test_damage_is_named() {
	sed 's/^7 2 0 25000000/7 2 0 much/' "$DATA/locks.txt" >damaged
	assert_error 'total_ns in row 1 of lock_waits' funcprof locks -i damaged
	sed 's/^7 18874368/7 5000000/' "$DATA/locks.txt" >damaged
	assert_error 'overlapping buckets' funcprof locks -i damaged
	sed 's/ -$//' "$DATA/locks.txt" >damaged
	assert_error 'lock_waits is not a table' funcprof locks -i damaged
	assert_error 'record --locks' funcprof locks -i "$DATA/board.txt"
}

test_bad_options_are_refused_by_name() {
	local duration

	for duration in -1 5parsecs 99999999999s ''; do
		assert_error --duration-filter funcprof locks --duration-filter="$duration"
	done
	assert_error owner_stack funcprof locks --by caller,colour
	assert_error owner_stack funcprof record --locks=colour
	assert_error rwsem-write funcprof locks --type futex
	assert_error p99 funcprof locks --sort name
	assert_error 'needs a command' funcprof locks --only-command
	assert_error 'as they were recorded' saved --by lock
	mkdir tracefs
	FUNCPROF_TRACEFS=tracefs assert_error CONFIG_FUNCPROF_LOCKS funcprof locks -d 1
}

run_tests
