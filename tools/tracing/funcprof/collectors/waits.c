// SPDX-License-Identifier: GPL-2.0
/* Time off the CPU. */
#include "base/units.h"
#include "collectors/collectors.h"

#define KEYS "task function state kind waker waker_function stack waker_stack"
#define COLUMNS "task function state waker waker_function count total_ns max_ns stack " \
		"waker_stack kind avg_ns min_ns p50_ns p90_ns p99_ns"

/* "2 waits, 25.0 ms in all; 1 shorter than 3.00 ms left out" */
char *funcprof_describe_waits(const struct profile *profile, const struct descriptor *descriptor)
{
	const struct rows *waits = funcprof_part_rows(profile, descriptor, "waits");
	const struct pairs *status = funcprof_part_status(profile, descriptor);
	u64 filter_ns = funcprof_get_u64(status, "duration_filter_ns");
	u64 filtered = funcprof_get_u64(status, "filtered");
	u64 open = funcprof_get_u64(status, "open"), count = 0, total_ns = 0;
	char duration[UNITS_MAX], *text;
	struct strings parts __free(strings) = {};

	for (size_t row = 0; row < waits->nr_rows; row++) {
		count = add_sat(count, funcprof_rows_number(waits, row, "count"));
		total_ns = add_sat(total_ns, funcprof_rows_number(waits, row, "total_ns"));
	}
	funcprof_strings_addf(&parts, "%llu wait%s, %s in all", count, count == 1 ? "" : "s",
			      funcprof_format_duration(duration, total_ns));
	if (filter_ns || filtered)
		funcprof_strings_addf(&parts, "%llu shorter than %s left out", filtered,
				      filter_ns ? funcprof_format_duration(duration, filter_ns) :
						  "their run's filter");
	if (open)
		funcprof_strings_addf(&parts, "%llu more had not ended", open);
	text = funcprof_strings_join(&parts, "; ");
	return text;
}

const struct descriptor funcprof_waits = {
	.folder = "waits",
	.prefix = "offcpu",
	.title = "Time off the CPU",
	.needs = "CONFIG_FUNCPROF_WAITS",
	.defaults = {
		{ "pids", "" }, { "cgroup", "" }, { "duration_filter", "0ns" },
		{ "user_stacks", "0" }, { "max_memory_kb", "16384" },
	},
	.losses = {
		{ "lost_memory", "waits were lost for lack of memory: " },
		{ "lost_tasks", "waits were lost because too many new tasks were alive at once" },
		{ "lost_user_stacks", "user stacks have no names: too many were new at once" },
	},
	.tables = {
		{
			.file = "waits",
			.keys = KEYS,
			.text = KEYS,
			.id = "id",
			.durations = { { .name = "", .count = "count" } },
			.histograms = "histograms",
		},
		{ .file = "histograms" },
	},
	.pages = { {
		.file = "waits",
		.columns = COLUMNS,
		.sort = "total_ns",
		.durations = "",
	} },
	.brief = {
		.figures = "count total_ns max_ns",
		.keys = "state task function waker waker_function",
		.stacks = { { "stack", "waiter" }, { "waker_stack", "waker" } },
	},
	.describe = funcprof_describe_waits,
};

FUNCPROF_DESCRIPTOR(funcprof_waits);
