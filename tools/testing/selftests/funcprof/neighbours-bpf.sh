#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# bpftrace sees the same with the profiler as without.
# slow guests: bpf:--icount,--add=/usr/bin/bpftrace,--memory=2048
# shellcheck shell=dash

# shellcheck source=tools/testing/selftests/funcprof/lib.sh
. "$(dirname "$0")/lib.sh"
# shellcheck source=tools/testing/selftests/funcprof/neighbours.inc
. "$HERE/neighbours.inc"

# bpftrace takes no function with more than six arguments.
function=run_arguments
SITE=funcprof_workload:$function
KPROBES="kprobe:$function"' { printf("in %d\n", arg0); }'"
	kretprobe:$function"' { printf("out %d\n", retval); }'
FENTRY="kfunc:$SITE"' { printf("in %d\n", args->a); }'"
	kretfunc:$SITE"' { printf("out %d\n", retval); }'

# The probe on fpw_leaf shows that all before it have been printed.
attach() {
	command -v bpftrace >/dev/null || skip "needs bpftrace"
	: >"$TMP/out"
	bpftrace -B line -e "$program"' kprobe:fpw_leaf { printf("mark\n"); }' >>"$TMP/out" &
	tracer=$!
	trap detach EXIT
	until grep -q Attaching "$TMP/out"; do
		kill -0 "$tracer"
		sleep 1
	done
	drain
}

drain() {
	until grep -q mark "$TMP/out"; do
		kill -0 "$tracer"
		work leaf 1
		sleep 0.3
	done
}

detach() {
	trap - EXIT
	kill -INT "$tracer"
	wait "$tracer"
}

sees_two_calls() {
	: >"$TMP/out"
	work arguments 1
	work arguments 1
	equal "the result" "$(work_result)" 7654321
	drain
	equal "the output" "$(grep -v mark "$TMP/out" | xargs)" "in 1 out 7654321 in 1 out 7654321"
}

test_kprobes_give_right_results() {
	program=$KPROBES
	beside_the_profiler attach sees_two_calls detach
}

test_fentry_and_fexit_give_right_results() {
	program=$FENTRY
	beside_the_profiler attach sees_two_calls detach
}

test_they_slow_nothing_else() {
	program="$KPROBES $FENTRY"
	slows_nothing_else attach detach
}

run_tests
