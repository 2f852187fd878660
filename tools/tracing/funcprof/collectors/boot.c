// SPDX-License-Identifier: GPL-2.0
/* The initcalls and probes of a boot. A profile that began at boot has them. */
#include "base/units.h"
#include "collectors/collectors.h"

static char *describe(const struct profile *profile, const struct descriptor *descriptor)
{
	const struct rows *rows = funcprof_part_rows(profile, descriptor, "steps");
	char time[UNITS_MAX];
	u64 ns = 0;

	for (size_t row = 0; row < rows->nr_rows; row++)
		ns = add_sat(ns, funcprof_rows_number(rows, row, "held_ns"));
	return funcprof_asprintf("%zu initcalls and probes held the boot up for %s", rows->nr_rows,
				 funcprof_format_duration(time, ns));
}

static const struct descriptor boot = {
	.prefix = "boot",
	.title = "Boot",
	.tables = { {
		.file = "steps",
		.keys = "kind name device",
		.text = "result name device",
		.durations = { { .name = "" } },
		.event_ns = "held_ns",
		.top = 20,
	} },
	.pages = { { .file = "steps", .sort = "held_ns" } },
	.describe = describe,
};

FUNCPROF_DESCRIPTOR(boot);
