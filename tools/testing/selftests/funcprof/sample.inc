# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=dash
# Sample mode against time mode, on the mix of timed_work. Source it after lib.sh.

# profile_mix MODE ROUNDS FILE: copy the functions to FILE, and print the nanoseconds.
# Each run gets a new file system, since ext4 searches longer for a free inode the more were
# freed in the last seconds.
profile_mix() {
	umount /mnt
	mount_ext4
	echo "$1" >"$TRACING/funcprof/mode"
	PROFILE=1 "$SELFTESTS/timed_work" mix /mnt "$2"
	cp "$TRACING/funcprof/functions" "$3"
}

# against_time TIMED SAMPLED...: compare the first file with the mean of the others, and print
#   total, self PERCENT FUNCTION  the worst error among the 20 largest functions
#   covered ROWS OF               the rows whose total is within total_error_ns
#   p50, p99 ROWS OF              those within 15%, of the rows with 1,000 timed calls
# Time mode slows the work fourfold, which lengthens sleeps and adds ticks and RCU work. So the
# totals are without sleep and interrupts, and are scaled to the same hits. "covered" takes only
# rows that have the same hits; the percentiles, those within 5% of that.
against_time() {
	awk '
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
	}
	END {
		worst("total", total, totals)
		worst("self", self, selves)
		print "covered", covered + 0, rows + 0
		print "p50", medians + 0, ranked + 0
		print "p99", tails + 0, ranked + 0
	}' "$@"
}
