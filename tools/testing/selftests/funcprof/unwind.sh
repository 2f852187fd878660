#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# Stack traces that an interrupt takes, as perf does, while it has cut into the hook.
# guests: x86_64-default:--icount
# shellcheck shell=dash

# shellcheck source=tools/testing/selftests/funcprof/lib.sh
. "$(dirname "$0")/lib.sh"

# As in stock Linux, the first and the last instruction of a return trampoline cannot be
# unwound. An interrupt that has had to wait for the hook must not land on those.
test_an_interrupt_unwinds_through_the_hook() {
	need_exact
	need_config UNWINDER_ORC
	only fpw_sampled
	work sample 1000
	equal "complete traces, unprofiled" "$(work_result)" 1000
	for mode in time paths sample; do
		echo $mode >funcprof/mode
		profile sample 1000
		between "complete traces in $mode mode" "$(work_result)" 960 1000
	done
	equal "the unwinder's warnings" "$(dmesg | grep -c 'wrong direction')" 0
}

# That path returns through Linux's return_to_handler, with interrupts on.
test_an_interrupt_unwinds_through_the_shared_path() {
	need_exact
	need_config UNWINDER_ORC
	only fpw_sampled
	echo 0 >funcprof/fused
	profile sample 5000
	between "complete traces" "$(work_result)" 4800 5000
	equal "the unwinder's warnings" "$(dmesg | grep -c 'wrong direction')" 0
}

run_tests
