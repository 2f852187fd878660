# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# Profiles for the tests of funcprof export. Source it after tests/lib.sh.

PATHS=$SOURCE/tests/export/paths.data
BASE=$SOURCE/tests/export/base.data
export PATHS BASE

# Writes the kinds of profile that have less than $PATHS, as KIND.data.
make_lesser_profiles() {
	sed '/^==> paths/,/^13 /d; s/^mode: paths/mode: time/' "$PATHS" >flat.data
	cat >count.data <<-EOF
		state: stopped
		mode: count
		function module offset hits open untimed total_ns self_ns avg_ns
		rare vmlinux 32 3 0 3 0 0 0
		often vmlinux 16 4294967297 0 4294967297 0 0 0
	EOF
	cat >stock.data <<-EOF
		  Function    Hit    Time            Avg             s^2
		  --------    ---    ----            ---             ---
		  outer         2    30.000 us       15.000 us       0.000 us
		  inner         8    20.000 us       2.500 us        0.000 us
	EOF
	echo 'function module offset hits total_ns self_ns' >empty.data
}

# make_large_profile FUNCTIONS PATHS: each path has one hit and 1 us of self time,
# and each function 20 buckets. Paths are up to about 25 calls deep.
make_large_profile() {
	awk -v functions="$1" -v paths="$2" 'BEGIN {
		print "function module offset hits total_ns self_ns avg_ns max_ns"
		for (i = 0; i < functions; i++)
			print "kernel_function_" i, "vmlinux", i, 200, 900000 + i,
				10000 + i, 4500, 9000
		print "function module offset low_ns high_ns count"
		for (i = 0; i < functions; i++)
			for (low = 4000; low < 9000; low += 250)
				print "kernel_function_" i, "vmlinux", i, low, low + 250, 10
		print "id parent function module offset hits total_ns self_ns sleep_ns"
		for (i = 1; i <= paths; i++) {
			f = i * 7919 % functions
			print i, int(i * 0.65), "kernel_function_" f, "vmlinux", f, 1, 1000, 1000, 0
		}
	}'
}

# in_browser SCRIPT: one in this folder, on the pages in the current one.
in_browser() {
	local python

	# Debian's selenium is for Debian's Python, which need not be first on the PATH.
	for python in /usr/bin/python3 python3 ''; do
		[ -n "$python" ] || fail 'selenium is missing: install python3-selenium'
		! "$python" -c 'import selenium' 2>/dev/null || break
	done
	TZ=UTC TMPDIR=$PWD "$python" -B "$SOURCE/tests/export/$1" .
}
