// SPDX-License-Identifier: GPL-2.0
/* Slow calls. The command makes their table itself, from trace events. */
#include "base/units.h"
#include "collectors/collectors.h"

static char *describe(const struct profile *profile,
		      const struct descriptor *descriptor __maybe_unused)
{
	u64 threshold_ns = funcprof_get_u64(&profile->settings, SLOW_SETTING);
	char threshold[UNITS_MAX];

	return !threshold_ns ? NULL :
	       funcprof_asprintf("Each call that took %s or longer.",
				 funcprof_format_duration(threshold, threshold_ns));
}

static const struct descriptor slow_calls = {
	.prefix = "slow",
	.title = "Slow calls",
	.tables = { {
		.file = "calls",
		.keys = "function module",
		.durations = { { .name = "" } },
		.event_ns = "duration_ns",
	} },
	.pages = { { .file = "calls", .sort = "duration_ns" } },
	.describe = describe,
};

FUNCPROF_DESCRIPTOR(slow_calls);
