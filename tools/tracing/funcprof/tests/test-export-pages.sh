#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# The SVG and the HTML report, in Chromium. This makes the pages; export/pages.py uses them.

set -euo pipefail
# shellcheck source=tests/lib.sh
. "$(dirname "$0")/lib.sh"
# shellcheck source=tests/export/lib.sh
. "$SOURCE/tests/export/lib.sh"

folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
cd "$folder"

cp "$PATHS" paths.data
make_lesser_profiles
make_large_profile 10000 100000 >large.data
sed 's|^tick |</script><img/src="x"onerror=hacked=1>\x1b\\ |' flat.data >markup.data
for name in paths flat count stock empty large markup; do
	assert_status 0 funcprof export -i $name.data --format html -o $name.html
done
for name in paths stock empty; do
	assert_status 0 funcprof export -i $name.data --format flamegraph -o $name.svg
done
assert_status 0 funcprof export -i paths.data --format flamegraph --weight sleep -o sleep.svg
assert_status 0 funcprof export -i paths.data --format flamegraph --base "$BASE" -o change.svg
assert_status 0 funcprof export -i "$DATA/why.txt" --format perfetto -o timeline.json

# Three minutes, a gap of one, and one more. In the second minute f takes three times as long.
mkdir night
for minute in 0:1 1:3 2:1 4:1; do
	printf '%s\n' 'state: stopped' 'duration_ns: 60000000000' \
		'function module offset hits total_ns self_ns' \
		"<b>f vmlinux 16 600 $((${minute#*:} * 60000000)) $((${minute#*:} * 60000000))" \
		>"night/funcprof-20250630T030${minute%:*}00.000Z.data"
done
assert_status 0 funcprof export -i night --format html -o night.html

assert_status 0 funcprof export "$DATA/interrupts.txt" --format html -o interrupts.html
assert_status 0 funcprof export "$DATA/why.txt" --format html -o why.html
sed 's/^host: .*/host: (none)/' paths.data >nameless.data
assert_status 0 funcprof export nameless.data --format html -o nameless.html

# copy has 100 callers, and takes so many microseconds under each.
for us in 1 10; do
	awk -v ns=${us}000 'BEGIN {
		print "function module offset hits total_ns self_ns"
		print "copy vmlinux 0 100", 100 * ns, 100 * ns
		for (i = 1; i <= 100; i++)
			print "user" i, "vmlinux", i, 1, 50000 + ns, 50000
		print "id parent function module offset hits total_ns self_ns"
		for (i = 1; i <= 100; i++) {
			print 2 * i - 1, 0, "user" i, "vmlinux", i, 1, 50000 + ns, 50000
			print 2 * i, 2 * i - 1, "copy vmlinux 0 1", ns, ns
		}
	}' >spread$us.data
done
assert_status 0 funcprof export spread10.data --base spread1.data --format html -o spread.html
assert_status 0 funcprof export spread10.data --base spread1.data --format flamegraph -o spread.svg

in_browser pages.py
