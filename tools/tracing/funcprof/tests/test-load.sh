#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Reading profiles: saved ones, captured text, and damaged or oversized input.

# shellcheck source=tests/lib.sh
. "$(dirname "$0")/lib.sh"

csv() {
	funcprof report --format csv "$@"
}

# same_as CLEAN OTHER
same_as() {
	assert_equal "$(csv --per-cpu -i "$1")" "$(csv --per-cpu -i "$2")"
	assert_equal "$(csv -i "$1")" "$(csv -i "$2")"
}

# The functions file of board.txt, as CSV.
functions_file() {
	sed -n '/functions <==/,/^$/p' "$DATA/board.txt" | sed '1d; /^$/d' | tr ' ' ,
}

test_a_version_1_profile_gives_the_kernels_table() {
	functions_file | assert_output csv -i "$DATA/version-1.data"
}

test_saving_keeps_everything_and_unknown_sections() {
	funcprof merge -o copy "$DATA/version-1.data"
	assert_equal "$(zcat <"$DATA/version-1.data")" "$(zcat <copy)"
}

test_tables_are_found_with_headings_or_without() {
	same_as "$DATA/version-1.data" "$DATA/board.txt"
	grep -v '^==>' "$DATA/board.txt" >bare
	printf 'vfs_read;copy 1000000\n' >>bare
	funcprof merge -o from-bare bare
	funcprof merge -o from-headed "$DATA/board.txt"
	cmp from-bare from-headed
	gzip -c bare | csv -i - >piped
	assert_equal "$(functions_file)" "$(cat piped)"
}

test_columns_are_found_by_name() {
	printf '%s\n' 'hits later function total_ns module offset' '7 1 f 70 m 3' >input
	assert_output csv -i input --columns function,module,offset,hits,total <<-EOF
		function,module,offset,hits,total_ns
		f,m,3,7,70
	EOF
}

test_per_cpu_rows_alone_add_up_to_the_functions() {
	sed -n '/per_cpu <==/,/^$/p' "$DATA/board.txt" >input
	assert_output csv -i input -f vfs_read --columns hits,total,min,avg,max,stddev <<-EOF
		hits,total_ns,min_ns,avg_ns,max_ns,stddev_ns
		4,10000000,1000000,2500000,4000000,1290995
	EOF
}

# Calls of 1 and 2 ms on one CPU, 3 and 4 ms on the other: s is 1.290994 ms.
test_trace_stat_is_added_up_over_its_cpus() {
	assert_output csv -i "$DATA/trace_stat.txt" --columns function,hits,total,avg,stddev <<-EOF
		function,hits,total_ns,avg_ns,stddev_ns
		schedule,2,12345678000,6172839000,0
		vfs_read,4,10000000,2500000,1290995
		kfree,1000,300000,300,100
	EOF
	assert_equal "$(functions_file | sed -n 1p)" "$(csv -i "$DATA/trace_stat.txt" | sed -n 1p)"
	funcprof merge -o saved "$DATA/trace_stat.txt"
	same_as "$DATA/trace_stat.txt" saved
}

test_trace_stat_without_times_or_names() {
	printf '%s\n' '  Function   Hit' '  --------   ---' '  f    12' '/ # exit 1' >counts
	assert_output csv -i counts --columns function,hits <<<$'function,hits\nf,12'
	printf '%s\n' '  Function Hit Time Avg s^2' \
		'      10  5.000 us  0.500 us  0.000 us' >unloaded
	assert_output csv -i unloaded --columns function,total \
		<<<$'function,total_ns\n[unloaded],5000'
}

test_a_command_line_tells_which_cpu_follows() {
	{ echo '/ # cat trace_stat/function12' && tail -n 3 "$DATA/trace_stat.txt"; } >input
	assert_output csv -i input --per-cpu --columns cpu,hits <<<$'cpu,hits\n12,2'
	cat input ./input >twice
	assert_error 'twice:6: CPU 12 appears twice' csv -i twice
}

test_serial_console_noise_changes_nothing() {
	local printk='[   12.000002] eth0: up 100 us'
	local file

	for file in trace_stat.txt board.txt; do
		{
			printf '\033[1;32mroot@board\033[0m:~# cat trace_stat/function*\n'
			sed -e '3i [   12.000001] usb 1-1: new device number 2' \
				-e '4i random: crng init done' -e 4G \
				-e 's/^\(.*vfs_read.*0\)\(00.*\)/\1'"$printk"'\n\2/' \
				"$DATA/$file"
			printf 'root@board:~# '
		} | sed 's/$/\r/' >noisy
		same_as "$DATA/$file" noisy
		sed 's/^/[2026-01-31 12:00:00.123] /' noisy >stamped
		same_as "$DATA/$file" stamped
	done
}

test_files_as_editors_save_them_read_the_same() {
	local file

	zcat <"$DATA/version-1.data" >plain
	for file in "$DATA/trace_stat.txt" "$DATA/board.txt" plain; do
		{ printf '\xef\xbb\xbf' && sed 's/$/\r\n\r/' "$file"; } >windows
		same_as "$file" windows
		sed 's/$/  /' "$file" >padded
		assert_equal "$(funcprof report "$file")" "$(funcprof report padded)"
		iconv -t UTF-16 "$file" >wide
		same_as "$file" wide
		printf %s "$(tr '\n' '\r' <"$file")" | head -c -1 >old-mac
		same_as "$file" old-mac
	done
}

test_a_damaged_row_is_named() {
	sed '4s/1500.000 us/1500./' "$DATA/trace_stat.txt" >input
	assert_error 'input:4: damaged row' csv -i input
	sed '25s/ 256 / /' "$DATA/board.txt" >input
	assert_error 'input:25: damaged row: 19 fields, not the 20' csv -i input
	sed '25s/ 256 / 99999999999999999999 /' "$DATA/board.txt" >input
	assert_error "offset is '99999999999999999999', not a 64-bit number" csv -i input
	sed '/^3 2 schedule/d' "$DATA/board.txt" >input
	assert_error 'path 3 is missing' csv -i input
	cat "$DATA/board.txt" "$DATA/board.txt" >input
	assert_error 'a second table of functions' csv -i input
}

test_a_newer_truncated_or_corrupt_profile_is_refused() {
	zcat <"$DATA/version-1.data" | sed '1s/1/2/' | gzip >newer
	assert_error 'newer has format version 2' csv -i newer
	head -c 400 "$DATA/version-1.data" >short
	assert_error 'short is truncated' csv -i short
	zcat <"$DATA/version-1.data" | sed '$d' >plain
	assert_error 'plain is truncated' csv -i plain
	cp "$DATA/version-1.data" bad
	printf '\125' | dd of=bad bs=1 seek=500 conv=notrunc status=none
	assert_error 'bad is corrupt' csv -i bad
	cat "$DATA/version-1.data" "$DATA/version-1.data" >two
	assert_error 'use funcprof merge' csv -i two
}

test_other_files_are_refused() {
	: >empty
	assert_error 'empty is empty' csv -i empty
	echo 'hello world' >text
	assert_error 'text is not a profile' csv -i text
	assert_error '. is a folder with no profile' csv -i .
	assert_error 'cannot read nothing: No such file' csv -i nothing
	assert_error "there is no funcprof.data here" funcprof report
}

# chain DEPTH: a profile of one path that deep
chain() {
	printf '%s\n' 'function module offset hits total_ns' 'f m 0 1 1' \
		'id parent function module offset hits total_ns'
	seq "$1" | awk '{ print $1, $1 - 1, "f m 0 1 1" }'
}

test_limits_are_kept_to_the_letter() {
	chain 2048 >deepest
	assert_equal 2049 "$(funcprof graph -i deepest --format csv | wc -l)"
	chain 2049 >deeper
	assert_error 'more than 2048 calls deep' csv -i deeper
	truncate -s 2G huge
	assert_error 'more than 1073741824 bytes' csv -i huge
	head -c 65537 /dev/zero | tr '\0' x >wide
	assert_error 'a line of over 65536 bytes' csv -i wide
}

test_a_failed_save_leaves_the_old_profile_whole() {
	cp "$DATA/version-1.data" out
	# Through a pipe, which the limit on file size does not touch.
	(ulimit -f 0 && funcprof merge -o out "$DATA/board.txt" 2>&1 || echo "status $?") | cat >log
	assert_equal $'funcprof: cannot write out: File too large\nstatus 2' "$(cat log)"
	cmp out "$DATA/version-1.data"
	assert_equal 'log out' "$(echo *)"
	assert_error 'No space left on device' funcprof merge -o /dev/full "$DATA/board.txt"
}

run_tests
