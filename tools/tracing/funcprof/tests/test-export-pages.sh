#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# The SVG and the HTML report, in Chromium. This makes the pages; export/pages.py uses them.

set -euo pipefail
# shellcheck source=tests/lib.sh
. "$(dirname "$0")/lib.sh"
# shellcheck source=tests/export/lib.sh
. "$SOURCE/tests/export/lib.sh"

# Debian's selenium is for Debian's Python, which need not be first on the PATH.
for python in /usr/bin/python3 python3 ''; do
	[ -n "$python" ] || fail 'selenium is missing: install chromium-driver and python3-selenium'
	! "$python" -c 'import selenium' 2>/dev/null || break
done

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

TZ=UTC TMPDIR=$folder "$python" "$SOURCE/tests/export/pages.py" .
