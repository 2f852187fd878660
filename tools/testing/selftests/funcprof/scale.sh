#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# Many CPUs, tasks, functions and paths: the counts stay exact, and memory follows the formula.
# slow guests: default:--smp=64,--memory=2048
# shellcheck shell=dash

# shellcheck source=tools/testing/selftests/funcprof/lib.sh
. "$(dirname "$0")/lib.sh"
# shellcheck source=tools/testing/selftests/funcprof/scale.inc
. "$HERE/scale.inc"

test_fifteen_thousand_functions_on_eight_paths_each() {
	need_config 64BIT
	need_modules
	load_module funcprof_scale
	trap 'rmmod funcprof_scale 2>/dev/null || true' EXIT
	pin 0
	only 'fps_*'
	for mode in time count paths; do
		echo $mode >funcprof/mode
		start
		meet_leaves 15000
		stop
		no_losses
		equal functions "$(grep -c ^fps_leaf funcprof/functions)" 15000
		# Each level's last run calls it once at that level, and at each one above.
		equal hits "$(field fps_leaf24999 hits)" $((LEVELS * (LEVELS + 1) / 2))
		near "memory in $mode mode" "$(status memory_kb)" "$(formula_kb)" 2
	done
	equal paths "$(grep -c '^[0-9 ]* fps_leaf' funcprof/paths)" $((15000 * LEVELS))

	# The names are in the order that kallsyms has them in, and outlast the module.
	sed -n 's/^\([0-9a-f]*\) t \(fps_leaf[0-9]*\).*/\1 \2/p' /proc/kallsyms | sort |
		cut -d ' ' -f 2 >"$TMP/names"
	rmmod funcprof_scale
	awk '/^fps_leaf/ { print $3, $1 }' funcprof/functions | sort -n | cut -d ' ' -f 2 |
		cmp - "$TMP/names"
}

slab_kb() {
	awk '/^(Slab|VmallocUsed):/ { kb += $2 } END { print kb }' /proc/meminfo
}

test_a_row_for_each_cpu_takes_little_memory() {
	need_cpus 64
	need_modules
	load_module funcprof_scale
	trap 'rmmod funcprof_scale' EXIT
	only 'fps_leaf*'
	start
	on_each_cpu sh -c 'echo leaves 1000 1 1 >/sys/kernel/debug/funcprof_scale'
	stop

	before=$(slab_kb)
	exec 3<funcprof/per_cpu
	between "bytes a row" $((($(slab_kb) - before) * 1024 / 64000)) 1 100
	cat <&3 >"$TMP/rows"
	equal "rows with one hit" "$(table "$TMP/rows" cpu hits=1 | wc -l)" 64000
	table "$TMP/rows" total_ns | sort -c -n -r
	equal "the rows of one function" \
		"$(table "$TMP/rows" total_ns function=fps_leaf10000 | wc -l)" 64
	near "their overhead" "$(table "$TMP/rows" overhead_ns function=fps_leaf10000 | sum)" \
		"$(field fps_leaf10000 overhead_ns)" 5
}

test_five_thousand_tasks_in_open_calls() {
	lacks mips "the low memory for so many tasks"
	only fpw_block
	start
	before=$(status task_stacks_kb)
	work block 5000
	equal "open calls" "$(field fpw_block open)" 5000
	near "their stacks" $(($(status task_stacks_kb) - before)) $((5000 * 16)) 2
	work release
	stop
	equal "hits, and open calls" "$(field fpw_block hits) $(field fpw_block open)" "5000 0"
	no_losses
}

test_calls_from_every_context_of_every_cpu() {
	only fpw_counted
	profile storm 100 500000
	equal CPUs "$(grep -c ^fpw_counted funcprof/per_cpu)" "$(nproc)"
	equal hits "$(field fpw_counted hits)" "$(work_result)"
	no_losses
}

run_tests
