#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# report, graph, and what all verbs share: help, completion and installation.

# shellcheck source=tests/lib.sh
. "$(dirname "$0")/lib.sh"

report() {
	funcprof report -i "$DATA/version-1.data" "$@"
}

graph() {
	funcprof graph -i "$DATA/version-1.data" "$@"
}

# One CSV column of report, on one line.
listed() {
	report --format csv --columns "$@" | sed 1d | paste -sd ' '
}

# 1023 calls at 100 ns, on 4.92 ms of self time, is 2% more.
test_the_table_has_units_shares_marks_and_the_slowdown() {
	assert_output report -f 'vfs_*,copy' <<-'EOF'
# 1023 calls of 6 functions in 2.00 s on Linux 6.12.0 (x86_64)
# Command: cat big
# Profiling cost 100 ns a call, 102 us in all (taken out); estimated slowdown 1.02x
# * marks a rough time: over a fifth of what was measured was the profiler's cost.

  total     self  self%    sleep  hits      avg      p99      max  function
10.0 ms  1.00 ms  20.3%  6.00 ms     4  2.50 ms  4.00 ms  4.00 ms  vfs_read
1.30 ms  1.30 ms  26.4%     0 ns    10   130 us   200 us   200 us  copy (offset 12288)
20.0 us  20.0 us   0.4%     0 ns  1000    20 ns    20 ns    20 ns  copy [ext4] (offset 512) *

# waits
caller     task     count      max
ext4_read  my task      2  3.10 ms
	EOF
}

# With a sum of 20,000 ns, 5,000 ns of overhead is exactly a fifth of what was measured.
test_a_time_is_rough_once_the_cost_passes_a_fifth() {
	sed 's/ 20000 40000$/ 20000 5000/' "$DATA/board.txt" >fifth
	sed 's/ 20000 40000$/ 20000 5001/' "$DATA/board.txt" >over
	assert_equal 0 "$(funcprof report fifth | grep -c ' \*$')"
	assert_equal 1 "$(funcprof report over | grep -c ' \*$')"
}

# The CPUs were busy for 900 ms, of which the profiler took 300.
test_the_slowdown_is_that_of_the_whole_machine() {
	sed 's/^lost_depth: 0.*/&\nbusy_ns: 900000000\noverhead_ns: 300000000/' \
		"$DATA/board.txt" >input
	assert_contains "$(funcprof report input)" \
		'100 ns a call, 300 ms in all (taken out); estimated slowdown 1.50x'
	assert_equal 1.5 "$(funcprof report input --format json | jq .slowdown)"
}

test_losses_come_first() {
	sed 's/lost_depth: 0/lost_depth: 69/' "$DATA/board.txt" >input
	assert_contains "$(funcprof report input | sed -n 1p)" 'lost_depth: 69 calls were too deep'
	assert_status 0 funcprof report input --format csv
	assert_contains "$(cat stderr)" 'lost_depth: 69'
	assert_lacks "$(cat stdout)" lost
}

test_rows_sort_by_any_column() {
	assert_equal '1500000 1300000 1000000' "$(listed self --sort self --top 3)"
	assert_equal '20000 200000' "$(listed self --sort self_ns --reverse --top 2)"
	assert_equal 'copy ext4_read copy schedule vfs_read walk' \
		"$(listed function -s module,function)"
	assert_error "unknown --sort key 'slef'; choose from hits, open" report --sort slef
	assert_error 'the stock profiler gives only' funcprof report "$DATA/trace_stat.txt" -s self
}

test_rows_are_filtered_by_name_and_module() {
	assert_equal 'ext4_read copy' "$(listed function -m 'ext*')"
	assert_equal '1000' "$(listed hits -f 'c*:mod:ext4')"
	assert_equal 'vfs_read' "$(listed function -f '*_read' -x 'ext4_*')"
	assert_error "matches 'vfs_raed'; did you mean vfs_read?" report -f vfs_raed
	assert_error "no module in $DATA/version-1.data matches 'ext3'; did you mean ext4?" \
		report -m ext3
}

test_modules_and_cpus_have_their_own_views() {
	assert_output report --group-by module --format csv <<-EOF
		module,hits,open,untimed,self_ns
		vmlinux,20,1,0,3400000
		ext4,1003,0,0,1520000
	EOF
	assert_equal '0,3000000 1,7000000' "$(listed cpu,total --per-cpu -f vfs_read -s cpu)"
}

test_a_histogram_is_drawn_to_scale() {
	report -H copy:mod:vmlinux | tail -n 4 >bars
	assert_output cat bars <<-EOF
		   from   below  calls  share
		98.3 us  106 us      7  70.0%  ########################################
		 106 us  197 us      0   0.0%
		 197 us  213 us      3  30.0%  ##################
	EOF
	assert_equal 'schedule,vmlinux,8192,2883584,3145728,2' \
		"$(report -H schedule --format csv | sed 1d)"
}

test_json_has_the_status_rows_and_sections() {
	assert_equal '[100,"cat big",1.02,6000000,"my task"]' \
		"$(report --format json | jq -c '[.status.cost_ns,
		.settings.command, .slowdown, .functions[0].sleep_ns, .sections.waits[0].task]')"
	assert_output report --section waits --format csv <<-EOF
		caller,task,count,max_ns
		ext4_read,my task,2,3100000
	EOF
}

test_names_stay_text() {
	printf 'funcprof profile 1\n==> functions <==\nfunction hits\n%b 2\n%s 1\n==> end <==\n' \
		'a\033]0;b\377' '=f("x,y")' >input
	assert_contains "$(funcprof report input)" 'a\033]0;b\377'
	assert_output funcprof report input --format csv --columns function <<-'EOF'
		function
		"a\033]0;b\377"
		"'=f(""x,y"")"
	EOF
	assert_equal '=f("x,y")' \
		"$(funcprof report input --format json | jq -r '.functions[1].function')"
}

test_colour_and_the_pager_are_for_terminals() {
	local command="$FUNCPROF report $DATA/board.txt"

	export TERM=xterm FUNCPROF_PAGER='sed s/^/paged:/' NO_COLOR=
	assert_lacks "$(report)" $'\033'
	assert_lacks "$(report)" paged:
	assert_contains "$(script -qec "$command" /dev/null)" $'paged:\033[2m# 1023 calls'
	assert_equal '# 1023' "$(script -qec "$command --no-pager --color never" /dev/null | sed \
		-n '1s/ calls.*//p')"
}

test_a_full_disk_on_stdout_is_an_error() {
	assert_error 'cannot write standard output' sh \
		-c "$FUNCPROF report $DATA/board.txt >/dev/full"
}

test_the_call_tree_adds_up_call_sites() {
	graph | sed '/^#/d; /^$/d' >tree
	assert_output cat tree <<-'EOF'
		total%    total     self    sleep  hits  runq      cpu  function
		 91.6%  10.0 ms  1.00 ms  6.00 ms     4     -  4.00 ms  vfs_read
		 73.3%  8.00 ms  1.50 ms  6.00 ms     3     -  2.00 ms  |- ext4_read [ext4]
		 56.8%  6.20 ms   200 us  6.00 ms     3     -   200 us  |  |- schedule
		  2.7%   300 us   300 us     0 ns     3     -   300 us  |  `- copy (offset 12288)
		  9.2%  1.00 ms  1.00 ms     0 ns     7     -  1.00 ms  `- copy (offset 12288)
		  8.2%   900 us   300 us     0 ns     1     -   900 us  walk
		  5.5%   600 us   300 us     0 ns     1     -   600 us  `- walk
		  2.7%   300 us   300 us     0 ns     1     -   300 us     `- walk
	EOF
	assert_contains "$(graph --format csv --depth 0)" '[softirq],-,0,0,20000,0,0,0'
}

test_callers_share_out_a_functions_time() {
	local figures=hits,total_ns,self_ns,sleep_ns,irq_ns,runq_ns,cpu_ns

	assert_output graph --format csv copy:mod:vmlinux <<-EOF
		id,parent,depth,tree,function,module,offset,$figures
		1,0,0,callers,copy,vmlinux,12288,10,1300000,1300000,0,0,,1300000
		2,1,1,callers,vfs_read,vmlinux,4096,7,1000000,1000000,0,0,,1000000
		3,1,1,callers,ext4_read,ext4,256,3,300000,300000,0,0,,300000
		4,3,2,callers,vfs_read,vmlinux,4096,3,300000,300000,0,0,,300000
		5,0,0,callees,copy,vmlinux,12288,10,1300000,1300000,0,0,,1300000
	EOF
}

test_bottom_up_roots_agree_with_the_functions_even_in_recursion() {
	assert_equal "$(report --format csv -s self --columns function,hits,total,self)" \
		"$(graph --bottom-up --depth 0 --format csv | cut -d, -f 5,8-10)"
}

test_a_call_that_never_returned_does_not_hide_its_callees() {
	sed 's/^\(1 0 vfs_read .* 16 4\) .*/\1 0 0 0 0/' "$DATA/board.txt" >input
	assert_contains "$(funcprof graph -i input)" '|- ext4_read'
}

test_graph_says_what_is_missing() {
	sed '/paths <==/,$d' "$DATA/board.txt" >input
	assert_error 'record with --paths' funcprof graph -i input
	assert_error 'did you mean walk?' graph wlak
}

test_every_verb_has_examples_and_a_manual_that_names_its_options() {
	local verb option page docs=$SOURCE/../../../Documentation/tools/funcprof

	assert_error 'did you mean record?' funcprof recrod
	assert_contains "$(funcprof --version)" 'funcprof 1.'
	for verb in $(funcprof --complete '' | grep -v 'help\|version'); do
		assert_contains "$(funcprof help "$verb")" $'Examples:\n  funcprof '"$verb"
		page=$docs/funcprof-$verb.rst
		sed -n 's/^\.\. include:: //p' "$page" | (cd "$docs" && xargs cat "$page") >manual
		for option in $(funcprof --complete "$verb" - | grep -vx -- --help); do
			grep -q -- "$option" manual || fail "$page lacks $option"
		done
	done
}

completions() {
	local COMP_WORDS=(funcprof "$@") COMP_CWORD=$# COMPREPLY

	_funcprof "$FUNCPROF" "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}"
	echo "${COMPREPLY[*]}"
}

test_bash_completes_verbs_options_and_values() {
	# shellcheck source=completion.bash
	. "$SOURCE/completion.bash"
	assert_equal 'record report reset' "$(completions re)"
	assert_equal '--paths --path-root' "$(completions record --pa)"
	assert_equal 'csv' "$(completions diff --format = c)"
	assert_equal 'p90_ns p99_ns' "$(completions top -s p9)"
}

test_make_install_fills_the_prefix() {
	local file

	MAKEFLAGS='' make -s -C "$SOURCE" O="$O" install DESTDIR="$PWD/root" PREFIX=/opt/x
	assert_equal "$(funcprof --version)" "$(root/opt/x/bin/funcprof --version)"
	for file in man/man1/funcprof{,-record}.1 man/man5/funcprof-data.5 \
		bash-completion/completions/funcprof; do
		test -s "root/opt/x/share/$file"
	done
}

run_tests
