// SPDX-License-Identifier: GPL-2.0
/* Lock waits. */
#include "base/units.h"
#include "collectors/collectors.h"

#define KEYS "type caller module lock task cgroup owner stack owner_stack"

/* "2 waits, 25.0 ms in all; 1 shorter than 3.00 ms left out" */
static char *describe(const struct profile *profile)
{
	const struct rows *waits = funcprof_part_rows(profile, &funcprof_locks, "waits");
	const struct pairs *status = funcprof_part_status(profile, &funcprof_locks);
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
	.pages = { { "waits", NULL, LOCK_COLUMNS, "total_ns", "" } },
	.describe = describe,
};

FUNCPROF_DESCRIPTOR(funcprof_locks);
