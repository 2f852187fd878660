# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=dash
# What the test and the benchmark of scale share. Source it after lib.sh.

# A busy kernel runs about 1,500 functions, on eight times as many paths.
LEVELS=8
# Before any pin.
CPUS=$(nproc)

# leaves COUNT LEVELS ROUNDS: see kernel/trace/funcprof/tests/modules/scale.c.
leaves() {
	settle
	echo "leaves $*" >/sys/kernel/debug/funcprof_scale
}

# The hook has spare memory for a thousand new functions, and then needs a moment to get more.
meet_leaves() {
	local count level

	for level in $(seq $LEVELS); do
		for count in $(seq 500 500 "$1"); do
			echo "leaves $count $level 1" >/sys/kernel/debug/funcprof_scale
		done
	done
}

# How many ranges of four doublings above 16,384 ticks the functions' calls fell in.
long_ranges() {
	awk -v khz="$(status clock_khz)" 'NR > 1 {
		ticks = ($4 + $5) / 2 * khz / 1e6
		for (range = 0; ticks >= 16384; range++)
			ticks /= 16
		if (range && !seen[$1, range]++)
			count++
	} END { print count + 0 }' funcprof/histograms
}

# The memory of the present profile by the formula in design.rst, in KiB.
formula_kb() {
	local records paths=0 cpu=642 record=410

	records=$(($(wc -l <funcprof/per_cpu) - 1))
	case $(status mode) in
	count) record=32 ;;
	paths) paths=$(($(wc -l <funcprof/paths) - 1)) cpu=902 ;;
	esac
	echo $((CPUS * cpu + (records * record + $(long_ranges) * 80 + paths * 112) / 1024))
}
