// SPDX-License-Identifier: GPL-2.0
/* A function's calls, split by an argument or by its result. */
#include "collectors/collectors.h"

#define KEYS "function module argument low high"

const struct descriptor funcprof_by_arg = {
	.folder = "by_arg",
	.prefix = "by_arg",
	.title = "Calls by argument",
	.needs = "CONFIG_FUNCPROF_BY_ARG",
	.needs_times = true,
	.defaults = { { "functions", "" }, { "max_memory_kb", "4096" } },
	.losses = { { "lost_memory", "calls are in no row, for lack of memory: " } },
	.tables = {
		{
			.file = "values",
			.keys = KEYS,
			.example = "offset",
			.text = KEYS,
			.id = "id",
			.durations = { { .name = "", .count = "hits" } },
			.order = ORDER_BY_KEY,
			.histograms = "histograms",
		},
		{ .file = "histograms" },
	},
	.pages = { {
		.file = "values",
		.columns = "function argument low high hits total_ns avg_ns p50_ns p99_ns max_ns",
		.sort = "total_ns",
		.durations = "",
	} },
};

FUNCPROF_DESCRIPTOR(funcprof_by_arg);
