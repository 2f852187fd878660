# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=dash
# Sample mode against time mode, on the mix of timed_work. Source it after lib.sh.

# profile_mix MODE ROUNDS FILE: copy the functions to FILE and the histograms to FILE.bars, and
# print the nanoseconds. Addresses are not random, since they decide which calls take a fault.
# Each run gets a new file system, since ext4 searches longer for a free inode the more were
# freed in the last seconds.
profile_mix() {
	umount /mnt
	mount_ext4
	echo "$1" >"$TRACING/funcprof/mode"
	PROFILE=1 linux64 -R "$SELFTESTS/timed_work" mix /mnt "$2"
	cp "$TRACING/funcprof/functions" "$3"
	cp "$TRACING/funcprof/histograms" "$3.bars"
}

# against_time TIMED SAMPLED...: compare the first file with the mean of the others, and print
#   total, self PERCENT FUNCTION  the worst error among the 20 largest functions
#   covered ROWS OF               the rows whose total is within total_error_ns
#   p50, p99 ROWS OF              those within 15%, of the rows with 1,000 timed calls
#   astray COUNT FUNCTION...      of those, the ones that most runs get wrong beyond chance
# Where the true percentile is at a gap between two clusters of durations, one call more or less
# moves it across. So "astray" allows any value from the true 45th percentile to the 55th for p50,
# and from the 98th to the 99.8th for p99, each with its 15%.
# Time mode slows the work fourfold, which lengthens sleeps and adds ticks and RCU work. So the
# totals are without sleep and interrupts, and are scaled to the same hits. "covered" takes only
# rows that have the same hits; the percentiles, those within 5% of that.
against_time() {
	awk -v bars="$1.bars" '
	function of(column) { return $at[column] + 0 }
	function off_by(got, wanted) { return got > wanted ? got - wanted : wanted - got }
	function worst(what, truth, sums,    i, key, top, taken, error, most, name) {
		for (i = 0; i < 20; i++) {
			top = ""
			for (key in truth)
				if (!(key in taken) && (top == "" || truth[key] > truth[top]))
					top = key
			taken[top]
			error = 100 * off_by(sums[top] / (ARGC - 2), truth[top]) / truth[top]
			if (error >= most) {
				most = error
				name = top
			}
		}
		printf "%s %.1f %s\n", what, most, name
	}
	function percentile(key, percent,    i, seen) {
		for (i = 0; seen < in_bars[key] * percent / 100; i++)
			seen += bar_count[key, i + 1]
		return bar_middle[key, i]
	}
	function check(what, least, most) {
		if (of(what) < 0.85 * percentile(key, least) || of(what) > 1.15 * percentile(key, most))
			strays[key ":" what]++
	}
	BEGIN {
		while ((getline <bars) > 0) {
			key = $1 "/" $3
			bar_middle[key, ++nr_bars[key]] = ($4 + $5) / 2
			bar_count[key, nr_bars[key]] = $6
			in_bars[key] += $6
		}
	}
	FNR == 1 { for (i = 1; i <= NF; i++) at[$i] = i; next }
	{
		key = $1 "/" $3
		cpu = of("total_ns") - of("sleep_ns") - of("irq_ns")
	}
	FILENAME == ARGV[1] {
		hits[key] = of("hits")
		total[key] = cpu
		self[key] = of("self_ns")
		p50[key] = of("p50_ns")
		p99[key] = of("p99_ns")
		next
	}
	key in hits {
		totals[key] += cpu * hits[key] / of("hits")
		selves[key] += of("self_ns") * hits[key] / of("hits")
		if (!of("untimed"))
			next
		if (of("hits") == hits[key]) {
			rows++
			covered += off_by(cpu, total[key]) <= of("total_error_ns")
		}
		if (of("hits") - of("untimed") < 1000 || off_by(of("hits"), hits[key]) > hits[key] / 20)
			next
		ranked++
		medians += off_by(of("p50_ns"), p50[key]) <= 0.15 * p50[key]
		tails += off_by(of("p99_ns"), p99[key]) <= 0.15 * p99[key]
		check("p50_ns", 45, 55)
		check("p99_ns", 98, 99.8)
	}
	END {
		worst("total", total, totals)
		worst("self", self, selves)
		print "covered", covered + 0, rows + 0
		print "p50", medians + 0, ranked + 0
		print "p99", tails + 0, ranked + 0
		for (key in strays)
			if (strays[key] > (ARGC - 2) / 2)
				astray[++nr_astray] = key
		printf "astray %d", nr_astray
		for (i = 1; i <= nr_astray; i++)
			printf " %s", astray[i]
		print ""
	}' "$@"
}
