# SPDX-License-Identifier: GPL-2.0
# Usage: awk -v csv=FILE -v flavor=FLAVOR -f report.awk ROUNDS_FILE
# Read lines of "ROUND PROFILER WORKLOAD CALLS BARE HOOKED RECORDED", in which stock comes
# first in each round. Print a table, and write the medians to FILE.

# Keep each list of values in order.
function add(measure, value,    i)
{
	for (i = rounds[row]; i > 1 && values[row, measure, i - 1] > value; i--)
		values[row, measure, i] = values[row, measure, i - 1]
	values[row, measure, i] = value
}

function quartile(measure, which,    at, low)
{
	at = 1 + (rounds[row] - 1) * which / 4
	low = values[row, measure, int(at)]
	return at == int(at) ? low : low + (at - int(at)) * (values[row, measure, int(at) + 1] - low)
}

function spread(measure, format)
{
	return sprintf(format " (" format ", " format ")",
		       quartile(measure, 2), quartile(measure, 1), quartile(measure, 3))
}

function verdict(profiler, workload)
{
	if (flavor != "default" || workload !~ /^(tree|stalls)$/ || !(profiler in target))
		return ""
	return target[profiler] (quartile("share", 2) <= target[profiler] ? " met" : " MISSED")
}

{
	row = $2 "," $3
	if (!rounds[row]++)
		rows[++nr_rows] = row
	added = ($6 - $5) / $4
	if ($2 == "stock")
		stock = added
	add("bare", $5 / $4)
	add("added", added)
	add("share", added / stock)
	add("slowdown", $6 / $5)
	add("error", 100 * ($7 / $5 - 1))
}

END {
	target["time"] = 0.55
	target["paths"] = 0.75
	target["count"] = 0.05
	target["sample"] = 0.08
	format = "%-8s %-8s %5s %22s %21s %8s %26s  %s\n"
	printf format, "workload", "profiler", "bare", "added to a call", "of stock", "slowdown",
		"error of the root, %", "target"
	print "profiler,workload,added_ticks,of_stock,slowdown,error_percent" >csv
	for (i = 1; i <= nr_rows; i++) {
		row = rows[i]
		split(row, names, ",")
		timed = names[1] != "count"
		printf format, names[2], names[1], sprintf("%.0f", quartile("bare", 2)),
			spread("added", "%.1f"), spread("share", "%.3f"),
			sprintf("%.1f", quartile("slowdown", 2)), timed ? spread("error", "%+.0f") : "",
			verdict(names[1], names[2])
		printf "%s,%.1f,%.3f,%.2f,%s\n", row, quartile("added", 2), quartile("share", 2),
			quartile("slowdown", 2), timed ? sprintf("%.1f", quartile("error", 2)) : "" >csv
	}
}
