// SPDX-License-Identifier: GPL-2.0
/* Failed system calls, and where their errors began. */
#include "collectors/collectors.h"

#define KEYS "origin module errno syscall chain"

static char *describe(const struct profile *profile, const struct descriptor *descriptor)
{
	const struct rows *rows = funcprof_part_rows(profile, descriptor, "origins");
	u64 count = 0;

	for (size_t row = 0; row < rows->nr_rows; row++)
		count = add_sat(count, funcprof_rows_number(rows, row, "count"));
	return funcprof_asprintf("%llu failed system call%s", count, count == 1 ? "" : "s");
}

const struct descriptor funcprof_errors = {
	.folder = "errors",
	.prefix = "error",
	.title = "Failed system calls",
	.needs = "CONFIG_FUNCPROF_ERRORS",
	.record_help = "Also save where the errors of failed system calls began",
	.needs_times = true,
	.defaults = { { "max_memory_kb", "4096" } },
	.losses = {
		{ "lost_memory", "failed system calls were lost for lack of memory: " },
		{ "lost_tasks", "errors were not followed: too many tasks had one at once" },
		{ "lost_chains", "origins may be wrong: their task had too many errors at once" },
	},
	.tables = {
		{
			.file = "origins",
			.keys = KEYS,
			.example = "offset",
			.text = KEYS,
			.id = "id",
			.durations = { { .name = "", .count = "count" } },
			.histograms = "histograms",
		},
		{ .file = "histograms" },
	},
	.pages = { {
		.file = "origins",
		.columns = "origin errno syscall count chain module total_ns max_ns",
		.sort = "count",
		.durations = "",
	} },
	.brief = { "count", "errno syscall origin", { { "chain", "from" } } },
	.describe = describe,
};

FUNCPROF_DESCRIPTOR(funcprof_errors);
