#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Scripts and profiles from earlier releases keep working. data/version-1-whole.data was saved
# by the first release, with every section that it had.

# shellcheck source=tests/lib.sh
. "$(dirname "$0")/lib.sh"
# shellcheck source=tests/released.sh
. "$SOURCE/tests/released.sh"

WHOLE=$DATA/version-1-whole.data

# section FILE NAME
section() {
	zcat <"$1" | sed -n "/^==> $2 <==/,/^==> /{/^==> /!p}"
}

test_no_flag_column_key_or_metric_is_renamed_moved_or_removed() {
	interface >now
	assert_equal '' "$(grep -vxFf now "$DATA/released.txt")"
}

test_every_section_of_version_1_is_saved_again_whole() {
	local name

	funcprof merge -o copy "$WHOLE"
	for name in $(zcat <"$WHOLE" | sed -n 's/^==> \(.*\) <==$/\1/p'); do
		section "$WHOLE" "$name" | sort | assert_output sort <(section copy "$name")
	done
}

test_version_1_opens_in_every_export() {
	local format

	for format in folded flamegraph html pprof prometheus; do
		funcprof export -i "$WHOLE" --format $format -o $format
		zcat -f <$format | grep -a vfs_write >/dev/null
	done
}

run_tests
