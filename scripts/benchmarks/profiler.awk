# SPDX-License-Identifier: GPL-2.0
# Make the tables of profiler.sh from its lines of
# "TIMING FLAVOR SETTING WORK QUANTITY VALUE". With cost_only, make just the first,
# with "target" for time mode.

{
	key = $1 " " $2 " " $3 " " $4 " " $5
	# Keep each key's values sorted.
	for (i = ++runs[key]; i > 1 && values[key, i - 1] > $6 + 0; i--)
		values[key, i] = values[key, i - 1]
	values[key, i] = $6 + 0
}

function median(key) {
	return values[key, int((runs[key] + 1) / 2)]
}

function spread(key) {
	return 100 * (values[key, runs[key]] - values[key, 1]) / median(key)
}

function per_call(timing, flavor, setting, work,    calls) {
	if (work == "empty")
		calls = median("icount stock off empty calls")
	else
		calls = median("icount " flavor " " setting " mix hits")
	return (median(timing " " flavor " " setting " " work " ns") - \
		median(timing " " flavor " off " work " ns")) / calls
}

function verdict(value, limit) {
	return limit == "" ? "" : sprintf("%s %s", limit, value "" !~ /nan/ && value <= limit + 0 ? "met" : "MISSED")
}

function instructions(name, flavor, setting, limit,    empty, mix, ratio) {
	empty = per_call("icount", flavor, setting, "empty")
	mix = per_call("icount", flavor, setting, "mix")
	empty_ratio = empty / per_call("icount", "stock", "time", "empty")
	ratio = mix / per_call("icount", "stock", "time", "mix")
	printf "%-18s %6.0f %5.2f %6.0f %5.2f %8.2fx %9d %5s  %s\n", name, empty, empty_ratio, mix, ratio,
	       median("icount " flavor " " setting " mix ns") / median("icount " flavor " off mix ns"),
	       median("icount " flavor " " setting " mix hits"),
	       flavor == "stock" ? "-" : median("icount " flavor " " setting " mix lost"),
	       verdict(ratio > empty_ratio ? ratio : empty_ratio, limit)
}

function other(name, tool, setting,    empty) {
	if (!runs["icount " tool " off empty ns"])
		return
	empty = per_call("icount", tool, setting, "empty")
	printf "%-18s %6.0f %5.2f\n", name, empty, empty / per_call("icount", "stock", "time", "empty")
}

function wall(name, flavor, setting,    key) {
	key = "clock " flavor " " setting
	printf "%-18s %9.0f %5.0f%% %9.1f %5.0f%%\n", name, per_call("clock", flavor, setting, "empty"),
	       spread(key " empty ns"), median(key " mix ns") / 1e6, spread(key " mix ns")
}

function error(timing, flavor, setting, work,    key) {
	key = " " work " time"
	return 100 * (median(timing " " flavor " " setting key) / median(timing " " flavor " off" key) - 1)
}

function accuracy(name, work,    fused, shared) {
	fused = error("icount", "default", "time", work)
	shared = error("icount", "default", "shared", work)
	printf "%-18s %+7.0f%% %+6.1f%% %+6.1f%%  %-9s %+7.0f%% %+6.0f%% %+6.0f%%\n", name,
	       error("icount", "stock", "time", work), fused, shared,
	       verdict(sqrt(fused * fused > shared * shared ? fused * fused : shared * shared), 10),
	       error("clock", "stock", "time", work), error("clock", "default", "time", work),
	       error("clock", "default", "shared", work)
}

function per_row(flavor, work) {
	return median("icount " flavor " time " work " ns") / median("icount " flavor " time " work " rows")
}

END {
	print "Instructions added per call, and as a share of stock's"
	printf "%-18s %12s %12s %9s %9s %5s  %s\n", "", "empty", "mix", "slowdown", "hits", "lost", "target"
	instructions("stock", "stock", "time", "")
	instructions("time", "default", "time", cost_only ? target : "0.33")
	instructions("paths", "default", "paths", cost_only ? "" : "0.60")
	instructions("count", "default", "count", cost_only ? "" : "0.17")
	instructions("sample, at first", "default", "sample", "")
	instructions("time, not fused", "default", "shared", "")
	if (cost_only)
		exit
	other("graph tracer", "graph", "graph")
	other("perf ftrace", "perf", "perf")
	other("bpftrace, pair", "bpftrace", "pair")
	other("bpftrace, fentry", "bpftrace", "fentry")
	other("bpftrace, kprobe", "bpftrace", "kprobe")
	other("bpftrace, count", "bpftrace", "count")

	hits = 100 * (median("icount default time paced hits") / median("icount stock time paced hits") - 1)
	idle = 100 * (median("icount default off mix ns") / median("icount stock off mix ns") - 1)
	printf "\nHits at one pace, against stock's:      %+6.2f%%  %s\n", hits, verdict(sqrt(hits * hits), 1)
	printf "Built in and off, against stock:        %+6.2f%%  %s\n", idle, verdict(idle, 1)
	printf "Instructions to read a trace_stat row:  %6.0f   %s (stock %.0f)\n", per_row("default", "read"),
	       verdict(per_row("default", "read"), 3800), per_row("stock", "read")
	printf "  with %d rows in place of %d:       %6.0f\n", median("icount default time read_few rows"),
	       median("icount default time read rows"), per_row("default", "read_few")

	print "\nBy the clock: the median of five runs, and their range"
	printf "%-18s %16s %16s\n", "", "empty, ns added", "mix, ms"
	wall("stock, off", "stock", "off")
	wall("stock", "stock", "time")
	wall("off", "default", "off")
	wall("time", "default", "time")
	wall("paths", "default", "paths")
	wall("count", "default", "count")
	wall("sample", "default", "sample")
	wall("time, not fused", "default", "shared")

	print "\nError in total time, against an unprofiled run"
	printf "%-18s %-35s %s\n", "", "   counting instructions", "   by the clock"
	printf "%-18s %8s %7s %7s  %-9s %8s %7s %7s\n", "", "stock", "fused", "shared", "target", "stock",
	       "fused", "shared"
	accuracy("1 level", "tree1")
	accuracy("5 levels", "tree5")
	accuracy("20 levels", "tree20")
	accuracy("stat() on ext4", "stat")
	accuracy("pread() on ext4", "pread")
}
