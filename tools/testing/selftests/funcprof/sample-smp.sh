#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# Sample mode on two CPUs. Instructions are counted, since calls that a busy host has made
# uneven would rightly all be timed.
# guests: default:--icount,--smp=2
# shellcheck shell=dash

# shellcheck source=tools/testing/selftests/funcprof/lib.sh
. "$(dirname "$0")/lib.sh"

test_sampled_calls_are_counted_once_as_they_migrate() {
	need_cpus 2
	only 'fpw_*' '*schedule*'
	echo sample >funcprof/mode
	echo 65536 >funcprof/sample_period
	profile migrate 200 5
	equal hits "$(field fpw_migrate hits) $(field fpw_leaf hits)" "1000 200"
	equal "open calls" "$(field fpw_migrate open)" 0
	at_least untimed "$(field fpw_migrate untimed)" 1
	at_least "avg_ns of calls that spin for 2 ms" "$(field fpw_migrate avg_ns)" 1800000
	profile migrate 1
	equal "the time for its caller" "$(table funcprof/paths total_ns function=fpw_migrate)" \
		"$(field fpw_migrate total_ns)"
}

run_tests
