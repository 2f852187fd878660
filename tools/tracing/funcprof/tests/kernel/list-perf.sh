#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Usage: tests/kernel/list-perf.sh KBUILD_DIR
# funcprof list against perf probe -L, on functions from all over the built kernel.
# shellcheck disable=SC2317

# shellcheck source=tests/kernel/lib.sh
. "$(dirname "$0")/lib.sh"

SAMPLE=64

list() {
	funcprof list -k "$KBUILD/vmlinux" "$@"
}

perf_list() {
	HOME=$WORK DEBUGINFOD_URLS='' perf --no-pager probe -k "$KBUILD/vmlinux" -L "$1"
}

# Whether the files "ours" and "theirs" have the same header, the same text on
# each line, and our number wherever perf has one. perf numbers only the lines
# that it can probe, and ends two lines after the last of them. For a function
# that was also inlined it can run on into its callers, past the closing brace.
compare() {
	awk 'FILENAME == "ours" { if (!/^#/) ours[++count] = $0; next }
	     FNR > count && substr(ours[count], 10) == "}" { next }
	     FNR == 1 || /^ *[0-9]+  / && substr($0, 7, 1) != " " {
		numbered++
		if ($0 != ours[FNR]) bad = bad "perf: " $0 "\nours: " ours[FNR] "\n"
		next
	     }
	     FNR <= count && substr($0, 10) != substr(ours[FNR], 10) {
		bad = bad "perf: " $0 "\nours: " ours[FNR] "\n"
	     }
	     END { printf "%s", bad; exit bad || numbered < 2 }' ours theirs ||
		fail "funcprof and perf differ on $1"
}

# Evenly spaced through the text, so from every subsystem.
sample() {
	nm -n --defined-only "$KBUILD/vmlinux" |
		awk -v wanted=$SAMPLE '
			$2 ~ /^[tT]$/ && $3 ~ /^[a-z][a-z0-9_]*$/ { names[++count] = $3 }
			END { for (i = 1; i <= wanted; i++)
				print names[int((i - 0.5) * count / wanted)] }'
}

test_agrees_with_perf_on_fifty_functions_and_perf_takes_our_headers() {
	local name header compared=0

	for name in schedule vfs_read $(sample); do
		header=$(list "$name" | sed -n '1s/^<\(.*\)>$/\1/p')
		# perf cannot list assembly by name.
		[[ $header == *@* ]] || continue
		list "$header" >ours
		perf_list "$header" >theirs
		compare "$name"
		compared=$((compared + 1))
	done
	[ $compared -ge 50 ] || fail "compared only $compared functions"
}

test_agrees_with_perf_on_every_form_of_request() {
	local wanted

	for wanted in schedule schedule:9 vfs_read:10-15 vfs_read:10+5 \
		schedule@kernel/sched/core.c:9 m_show@fs/namespace.c \
		kernel/sched/core.c:3800-3900; do
		list $wanted >ours
		perf_list $wanted >theirs
		compare $wanted
	done
	list --by-source vfs_read:10-15 >ours
	perf_list "$(sed -n '1s/^<\(.*\)>$/\1/p' ours)+6" >theirs
	compare --by-source
}

test_lists_the_namesakes_that_perf_leaves_out() {
	assert_equal 1 "$(perf_list m_show | grep -c '^<')"
	assert_equal "$(nm "$KBUILD/vmlinux" | grep -c ' m_show$')" "$(list m_show | grep -c '^<')"
	assert_contains "$(list m_show)" /fs/namespace.c:0
	assert_contains "$(list m_show)" /kernel/module/procfs.c:0
}

run_tests
