#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# trace_stat as people paste it: from any Linux, quoted, grepped, wrapped, and among prose.

# shellcheck source=tests/lib.sh
. "$(dirname "$0")/lib.sh"

# header TIMES: as the kernel prints it with the first so many of Time, Avg and s^2.
header() {
	local line='  Function                               Hit    Time'

	line+='            Avg             s^2'
	line=${line:0:$((44 + 16 * $1))}
	printf '%s\n' "$line" "${line//[^ ]/-}" | sed 's/ *$//'
}

# row NAME HITS [TIME]...
row() {
	local time

	printf '  %-30s  %10s' "$1" "$2"
	for time in "${@:3}"; do
		printf '    %-12s' "$time us"
	done
	echo
}

table() {
	header 3
	row pump 6 90.000 15.000 9.000
	row drain 2 7.000 3.500 0.000
}
WHOLE='pump,6,90000,15000,3000 drain,2,7000,3500,0'

# reads_as ROWS [OPTION]...: the text on stdin.
reads_as() {
	cat >input
	funcprof report input --format csv --columns function,hits,total,avg,stddev "${@:2}" >out
	assert_equal "$1" "$(sed 1d out | xargs)"
}

# All the columns that the text on stdin has.
figures() {
	funcprof report - --format csv | sed 1d | tr -s , | xargs
}

# The CPUs and hits of the text on stdin.
by_cpu() {
	funcprof report - --format csv --per-cpu --columns cpu,hits --sort cpu 2>stderr |
		sed 1d | xargs
}

test_the_columns_come_from_the_header() {
	assert_equal pump,6, "$({ header 0 && row pump 6; } | figures)"
	assert_equal pump,6,90000,15000, "$({ header 1 && row pump 6 90.000; } | figures)"
	assert_equal pump,6,90000,15000, "$({ header 2 && row pump 6 90.000 15.000; } | figures)"
	table | reads_as "$WHOLE"
	table | sed 's/s^2/s²/' | reads_as "$WHOLE"
}

test_a_column_that_one_table_lacks_is_unknown_for_all() {
	assert_equal 'pump,12,180000,15000, drain,2,7000,3500,' \
		"$({ table && header 2 && row pump 6 90.000 15.000; } | figures)"
}

test_a_prefix_on_every_line_changes_nothing() {
	local prefix

	for prefix in '> ' '>' '> > > ' '>>>> ' '    ' '# ' ' * ' '| ' '+' \
		'Jan 01 03:00:00 box sh[7]: ' \
		'trace_stat/function0:' 'function0:12:'; do
		table | sed "s,^,$prefix," | reads_as "$WHOLE"
		table | sed -E "s/^ +//; s/ +/ /g; s,^,${prefix/#+/+ }," | reads_as "$WHOLE"
		assert_equal pump,6, "$({ header 0 && row pump 6; } | sed "s,^,$prefix," | figures)"
	done
}

test_funcprofs_own_tables_may_be_quoted_or_grepped() {
	funcprof merge -o clean "$DATA/board.txt"
	sed 's/^/> > /' "$DATA/board.txt" | funcprof merge -o quoted -
	cmp clean quoted
	awk '/^==>/ { file = $2; next } file && NF { print file ":" $0 }' "$DATA/board.txt" |
		funcprof merge -o grepped -
	cmp clean grepped
}

# shellcheck disable=SC2016
test_marks_and_remarks_are_passed_over() {
	table | sed 's/15.000/*&*/; s/drain/`&`/; s/0.000 us *$/& <-- was 2 before/' |
		reads_as "$WHOLE"
	table | sed 's/pump/pump\\_up/' | reads_as "${WHOLE/pump/pump_up}"
	printf '%s\n' '| Function | Hit | Time | Avg | s^2 |' '|---|--:|--:|--:|--:|' \
		'| pump | 6 | 90.000 us | **15.000 us** | 9.000 us |' | reads_as "${WHOLE% *}"
}

test_wrapped_lines_are_joined() {
	local width

	for width in 60 68 72 80; do
		table | fold -s -w $width | sed 's/^/> /' | reads_as "$WHOLE"
	done
}

test_all_of_that_in_one_mail() {
	reads_as "$WHOLE" <"$DATA/mail.txt"
	assert_equal '3,2 4,6' "$(by_cpu <input)"
}

test_a_row_that_is_cut_short_is_named() {
	table | sed '$s/ *0.000 us *$//' >input
	assert_error 'input:4: damaged row, cut short' funcprof report input
	table | sed '3s/ *90.000.*//' >input
	assert_error 'input:4: damaged row before this line' funcprof report input
	{ header 2 && row pump 6 90.000 15.000 9.000; } >input
	assert_error 'input:3: damaged row: expected a name, Hit, Time us and Avg us' \
		funcprof report input
}

test_text_after_a_table_is_no_row() {
	local prose=$'run 2\n\nIt went from 5.000 us to 3.000 us in\nkernel 6\ntook 3 us'

	{ table && echo "$prose"; } | reads_as "$WHOLE"
	assert_equal 'pump,6, drain,2,' \
		"$({ header 0 && row pump 6 && echo "$prose" && row drain 2 &&
			echo "$prose"; } | figures)"
	assert_equal pump,6, "$(printf 'Function Hit\n-------- ---\npump 6\n\nrun 2\n' | figures)"
	assert_equal 'pump,6, drain,2,' \
		"$(printf '%s\n\n' 'Function Hit' 'pump 6' 'drain 2' | figures)"
}

test_other_programs_figures_are_no_rows() {
	local report

	report=$(funcprof report "$DATA/board.txt")
	{ echo "$report" && cat "$DATA/board.txt"; } >log
	assert_equal "$(figures <"$DATA/board.txt")" "$(figures <log)"
	{ echo 'threads 4 12.5 us 80.1 us' && table && printf '\nbefore 1000 25.3 us\n'; } |
		reads_as "$WHOLE"
}

test_a_second_reading_without_a_header_is_noticed() {
	local pump

	pump=$(row pump 6 90.000 15.000 9.000)
	printf '%s\n' Before: "$pump" After: "$pump" >input
	assert_contains "$(funcprof report input)" '2 tables that name no CPU were added up'
	{ table && echo After: && echo "$pump"; } >input
	assert_contains "$(funcprof report input)" '2 tables that name no CPU were added up'
	printf '# grep pump *\nfunction0:%s\n' "$pump" "$pump" >input
	assert_error 'CPU 0 appears twice' funcprof report input
	assert_equal '1,6 4,6' "$(printf '%s\n' '# grep pump function4' "$pump" \
		'# grep pump function1' "$pump" | by_cpu)"
}

test_no_row_is_dropped_in_silence() {
	assert_equal 'pump,6, drain,2,' \
		"$({ header 0 && row pump 6 | sed 's/$/ 2x more/' && row drain 2; } | figures)"
	assert_equal 'pump,6, drain,2,' \
		"$(printf '%s\n' 'Function Hit' 'pump 6' ... 'drain 2' | figures)"
	table | sed 's/pump/& [tank]/; s/ us/ µs/g' | reads_as "$WHOLE"
	table | sed 's/ us/us/g' >input
	assert_error 'input:3: damaged row' funcprof report input
	table | sed '3{N; s/\n//}' >input
	assert_error 'input:3: damaged row' funcprof report input
	table | sed 's/^/[   12.000001] /' >input
	assert_error "only lines with printk's time stamps" funcprof report input
}

test_a_table_with_no_row_is_an_error() {
	{ header 3 && header 3; } | sed 's/^/> /' >input
	assert_error 'input has the header of trace_stat, but no row' funcprof report input
}

test_cpus_are_numbered_by_whatever_labels_them() {
	local label

	for label in 'CPU%s:' 'cpu %s\n' '=== CPU #%s ===\n\n' '==> function%s <==\n' \
		'root@cpu1:~# cat trace_stat/function%s\n' 'function%s:\n'; do
		# shellcheck disable=SC2059
		assert_equal '3,30 12,5' "$({
			printf "$label" 12 && header 0 && row pump 5
			printf "$label" 3 && header 0 && row pump 30
		} | by_cpu)"
		assert_equal '' "$(cat stderr)"
	done
	assert_equal '2,1 9,4' "$({
		echo function9:"$(row pump 4 4.000 1.000 0.000)"
		echo function2:"$(row pump 1 1.000 1.000 0.000)"
	} | by_cpu)"
	assert_equal '1,2 7,1' "$({
		echo '$ cat function7 function1' && header 0 && row pump 1 && header 0 && row pump 2
	} | by_cpu)"
}

test_a_shells_order_is_followed_and_a_guess_is_called_one() {
	local cpu

	for cpu in 0 1 10 2 3 4 5 6 7 8 9; do
		header 0
		[[ $cpu != 10 && $cpu != 9 ]] || row pump "$cpu"
	done >tables
	assert_equal '9,9 10,10' "$({ echo '# cat function*' && cat tables; } | by_cpu)"
	assert_equal '' "$(cat stderr)"
	assert_equal '2,10 10,9' "$(by_cpu <tables)"
	assert_contains "$(cat stderr)" 'does not say which CPU 11 tables are of'
	assert_equal '2,10 10,9' "$({ echo function7 function8 && cat tables; } | by_cpu)"
	assert_contains "$(funcprof report tables)" '11 tables that name no CPU were added up'
}

# Three calls of 10 us and one of 30 us have returned, and five have not.
test_open_calls_stay_out_of_the_average() {
	{
		header 3 && row pump 4 30.000 10.000 0.000
		header 3 && row pump 2 30.000 30.000 0.000
		header 3 && row pump 3 0.000 0.000 0.000
	} | reads_as pump,9,60000,15000,10000
	funcprof merge -o saved input
	{ header 3 && row pump 1 65.000 65.000 0.000; } | funcprof merge -o sum saved -
	assert_equal pump,10,125000,25000 \
		"$(funcprof report sum --format csv --columns function,hits,total,avg | sed 1d)"
}

run_tests
