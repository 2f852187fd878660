// SPDX-License-Identifier: GPL-2.0
/* Lock waits. */
#include "collectors/collectors.h"

#define KEYS "type caller module lock task cgroup owner stack owner_stack"
#define COLUMNS "count total_ns avg_ns max_ns min_ns p50_ns p90_ns p99_ns failed type caller " \
		"module offset lock lock_id pid task cgroup owner_pid owner stack owner_stack"

const struct descriptor funcprof_locks = {
	.folder = "locks",
	.prefix = "lock",
	.title = "Lock waits",
	.needs = "CONFIG_FUNCPROF_LOCKS",
	.defaults = {
		{ "group_by", "" }, { "types", "" }, { "lock_names", "" }, { "pids", "" },
		{ "cgroup", "" }, { "duration_filter", "0ns" }, { "max_memory_kb", "8192" },
	},
	.losses = {
		{ "lost_memory", "lock waits were lost for lack of memory: " },
		{ "lost_waiters", "lock waits were lost because too many tasks waited at once" },
		{ "lost_nested", "lock waits were lost in NMIs that came while one was recorded" },
	},
	.status_is_table = true,
	.tables = {
		{
			.file = "waits",
			.keys = KEYS,
			.run_keys = "pid owner_pid",
			/* One changes with each build, and the other with each boot. */
			.example = "offset lock_id",
			.text = KEYS " lock_id",
			.id = "id",
			.durations = { { .name = "", .count = "count" } },
			.histograms = "histograms",
		},
		{ .file = "histograms" },
	},
	.pages = { { "waits", NULL, COLUMNS, "total_ns", "" } },
	.brief = {
		.figures = "count total_ns avg_ns max_ns",
		.keys = "type caller module lock pid task cgroup owner_pid owner",
		.stacks = { { "stack", "waiter" }, { "owner_stack", "owner" } },
	},
	.describe = funcprof_describe_waits,
};

FUNCPROF_DESCRIPTOR(funcprof_locks);
