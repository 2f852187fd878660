#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# What the kernel's status says went wrong is told, with its true cause.

# shellcheck source=tests/lib.sh
. "$(dirname "$0")/lib.sh"

# board 'KEY: VALUE'...: prints a profile of 2 s whose status has those lines.
board() {
	sed '/^lost_/d' "$DATA/board.txt" | awk -v lines="$(printf '%s\\n' "$@")" \
		'/^kernel:/ { printf "%s", lines } { print }'
}

header() {
	board "$@" | funcprof report - | grep '^#'
}

test_lost_calls_get_their_true_cause() {
	local lost text

	for lost in 'lost_memory: 7' 'lost_paths: 7'; do
		assert_contains "$(header "$lost" 'memory_limit_reached: 1' 'memory_failures: 0')" \
			'the limit was reached; raise --max-memory'
		text=$(header "$lost" 'memory_limit_reached: 0' 'memory_failures: 3')
		assert_contains "$text" 'the machine had none to give'
		assert_lacks "$text" --max-memory
		text=$(header "$lost" 'memory_limit_reached: 0' 'memory_failures: 0')
		assert_contains "$text" 'with interrupts off'
		assert_lacks "$text" --max-memory
		assert_contains "$(header "$lost" 'memory_limit_reached: 1' 'memory_failures: 3')" \
			'free some, and raise --max-memory'
		assert_contains "$(header "$lost")" 'raise --max-memory, or free some'
	done
	assert_contains "$(header 'lost_no_stack: 7')" 'narrow the run with -p'
}

test_doubts_are_told_only_where_they_matter() {
	assert_equal "$(header)" "$(header 'ftrace_disabled: 0' 'clock_unstable: 0' \
		'steal_ns: 20000000' 'guest_ns: 20000000' 'memory_failures: 2')"
	assert_contains "$(header 'ftrace_disabled: 1')" kernel.ftrace_enabled
	assert_contains "$(header 'clock_unstable: 1')" 'TSC unstable'
	assert_contains "$(header 'steal_ns: 21000000')" 'steal_ns: 21.0 ms'
	assert_contains "$(header 'guest_ns: 21000000')" 'guest_ns: 21.0 ms'
}

test_the_collectors_tell_the_same() {
	sed 's/^lost_memory: 0/lost_memory: 5\nlost_cpus: 1\nlost_unseen: 2\nlost_events: 3/
	     s/^memory_kb.*/memory_limit_reached: 0\nmemory_failures: 1\nclock_unstable: 1/' \
		"$DATA/interrupts.txt" >irqs
	funcprof irqs -i irqs >out
	assert_contains "$(grep lost_memory out)" 'the machine had none to give'
	assert_contains "$(cat out)" 'irqs clock_unstable'
	assert_equal 3 "$(grep -cE 'lost_(cpus: 1|unseen: 2|events: 3) ' out)"

	sed 's/lost_memory$/& memory_limit_reached memory_failures clock_unstable/
	     s/^3000000 1 9 4$/& 0 1 1/' "$DATA/locks.txt" >locks
	assert_status 0 funcprof locks -i locks
	assert_contains "$(cat stderr)" 'lack of memory: the machine had none to give'
	assert_contains "$(cat stderr)" 'locks clock_unstable'
}

merged() {
	funcprof merge -o sum "$@"
	funcprof report sum --format json 2>/dev/null | jq -c '.status | [.memory_limit_reached,
		.memory_failures, .ftrace_disabled, .clock_unstable, .steal_ns, .guest_ns]'
}

test_a_merge_keeps_the_trouble_of_every_run() {
	board 'memory_limit_reached: 0' 'memory_failures: 2' 'ftrace_disabled: 1' \
		'clock_unstable: 0' 'steal_ns: 10' 'guest_ns: 1' >a
	board 'memory_limit_reached: 0' 'memory_failures: 3' 'ftrace_disabled: 0' \
		'clock_unstable: 1' 'steal_ns: 10' 'guest_ns: 2' >b
	board >older
	assert_equal '[0,5,1,1,20,3]' "$(merged a b)"
	assert_equal '[null,2,1,null,10,1]' "$(merged a older)"
	assert_equal '[null,2,1,null,10,1]' "$(merged older a)"
}

run_tests
