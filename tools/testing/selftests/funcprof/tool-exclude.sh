#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=dash disable=SC2317
# funcprof record --auto-exclude.
# guests: default:--icount

# shellcheck source=tools/testing/selftests/funcprof/lib.sh
. "$(dirname "$0")/lib.sh"
# shellcheck source=tools/testing/selftests/funcprof/tool-lib.inc
. "$HERE/tool-lib.inc"

test_auto_exclude_drops_only_hot_cheap_functions() {
	# Elsewhere, one stall of the host can lift an empty function's average.
	need_exact
	funcprof record --auto-exclude=3s -f fpw_empty,fpw_leaf -- sh -c "
		echo empty 20000 >$WORKLOAD; echo leaf 1000 100000 >$WORKLOAD
		until grep -q 'leav' log; do sleep 0.1; done
		echo leaf 5 100000 >$WORKLOAD" 2>log
	contains "the list" "$(cat log)" 'leaving out fpw_empty'
	equal "what is left" "$(reported function,hits)" fpw_leaf,1005
}

run_tests
