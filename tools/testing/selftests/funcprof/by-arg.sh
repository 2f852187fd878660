#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# Calls by argument: funcprof/by_arg/, and funcprof record --by-arg.
# guests: default:--icount
# slow guests: debug:--smp=2
# shellcheck shell=dash disable=SC2317

# shellcheck source=tools/testing/selftests/funcprof/lib.sh
. "$(dirname "$0")/lib.sh"
# shellcheck source=tools/testing/selftests/funcprof/tool-lib.inc
. "$HERE/tool-lib.inc"
# shellcheck source=tools/testing/selftests/funcprof/why.inc
. "$HERE/why.inc"

FOLDER=$OURS/by_arg

# split SPLITS COUNT
split() {
	need_config FUNCPROF_BY_ARG
	only 'fpy_*'
	echo "$1" >"$FOLDER/functions"
	echo 1 >"$FOLDER/enable"
	start
	why sizes "$2"
	stop
	echo 0 >"$FOLDER/enable"
}

# Each row's low, high and hits.
rows() {
	awk 'NR > 1 { print $6 ".." $7 "=" $8 }' "$FOLDER/values" | xargs
}

test_calls_are_split_by_the_power_of_two_of_an_argument() {
	split fpy_sized:3 20
	equal "the rows" "$(rows)" "0..0=1 1..1=1 2..3=2 4..7=4 8..15=8 16..31=4"
}

test_each_row_has_its_own_times() {
	need_exact
	split fpy_sized:3 1024
	near "the median from 512" "$(table "$FOLDER/values" p50_ns low=512)" 7680 7
	near "the total from 256" "$(table "$FOLDER/values" total_ns low=256)" 981760 4
	near "all rows" "$(table "$FOLDER/values" total_ns | sum)" "$(field fpy_sized total_ns)" \
		0.01
}

test_exact_values_results_ints_and_addresses() {
	split fpy_sized:3:exact 4
	equal "exact" "$(rows)" "0..0=1 1..1=1 2..2=1 3..3=1"
	split fpy_sized:2:int 4
	equal "ints" "$(rows)" "-131071..-65536=2 4..7=2"
	split fpy_sized:1 4
	equal "addresses" "$(rows)" "address..address=4"
	split 'fpy_sized:ret:int:exact fpy_sized:3' 4
	equal "a result beside an argument" "$(rows)" \
		"-100000..-100000=1 -5..-5=2 5..5=1 0..0=1 1..1=1 2..3=2"
}

test_bad_splits_are_refused_by_name() {
	need_config FUNCPROF_BY_ARG
	refused "$FOLDER/functions" 'fpy_absent:1' Invalid "No such function"
	refused "$FOLDER/functions" 'fpy_sized:7' Invalid "from 1 to 6"
	refused "$FOLDER/functions" 'fpy_sized:1 fpy_sized:2' Invalid "by one argument"
	fails_with 'fpy_absent' funcprof record --by-arg fpy_absent:1 -- true
	fails_with 'vfs_read:3' funcprof record --by-arg vfs_read -- true
	fails_with 'every call timed' funcprof record --count --by-arg vfs_read:3 -- true
}

test_record_saves_them() {
	local before

	need_config FUNCPROF_BY_ARG
	before=$(settings)
	funcprof record -f vfs_read --by-arg vfs_read:3,fpy_sized:1 -- \
		dd if=/dev/zero of=/dev/null bs=40000 count=7 2>log
	equal "the settings" "$(settings)" "$before"
	contains "the warning" "$(cat log)" 'fpy_sized:1: no call of it was timed'
	funcprof merge -o twice funcprof.data funcprof.data
	funcprof report -i twice --section by_arg_values --format csv >out
	equal "the reads" "$(csv out hits function=vfs_read low=32768 high=65535)" 14
	contains "its state" "$(funcprof report --section by_arg_status)" 'state: stopped'
	contains "HTML" "$(funcprof export --format html)" '<h2>Calls by argument'
}

run_tests
