// SPDX-License-Identifier: GPL-2.0
/* Time off the CPU as call paths, for the exporters that draw those. */
#include <string.h>

#include "collectors/collectors.h"
#include "export/export.h"
#include "profile/groups.h"

/* Far more than the kernel keeps, and well within PROFILE_MAX_DEPTH. */
#define MAX_FRAMES 256

static u32 add_label(struct profile *paths, u32 parent, const char *name)
{
	return funcprof_add_path(paths, parent, funcprof_intern(paths, name, "-", 0));
}

/* @frame is NAME, +OFFSET and [MODULE], of which the last two may be missing. It is cut up. */
static u32 add_frame(struct profile *paths, u32 parent, char *frame)
{
	char *module = strchr(frame + 1, '[');

	if (module) {
		*module++ = '\0';
		module[strcspn(module, "]")] = '\0';
	}
	frame[strcspn(frame, "+")] = '\0';
	return funcprof_add_path(paths, parent,
				 funcprof_intern(paths, frame, module ?: "vmlinux", 0));
}

/* The task, its stack from the outside in, the state and the cause. */
static void add_row(struct profile *paths, const struct rows *rows, size_t row)
{
	char *state __free(free) = NULL;
	const char *stack = funcprof_rows_text(rows, row, "stack");
	const char *waker = funcprof_rows_text(rows, row, "waker");
	u32 at = add_label(paths, 0, funcprof_rows_text(rows, row, "task"));
	struct strings frames __free(strings) = {};

	funcprof_strings_split(&frames, strcmp(stack, "-") ? stack : "", ";");
	for (size_t i = min_u64(frames.count, MAX_FRAMES); i--;)
		at = add_frame(paths, at, frames.items[i]);
	state = funcprof_asprintf("[%s]", funcprof_rows_text(rows, row, "state"));
	at = add_label(paths, at, state);
	if (strcmp(waker, "-"))
		at = add_label(paths, at, waker);
	paths->paths[at].sleep_ns = funcprof_rows_number(rows, row, "total_ns");
}

struct profile *funcprof_waits_as_paths(const struct profile *profile)
{
	const struct rows *rows = funcprof_part_rows(profile, &funcprof_waits, "waits");
	struct profile *paths;

	if (!funcprof_has_data(profile, &funcprof_waits)) {
		funcprof_print_error("%s has no time off the CPU; use funcprof record --waits",
				     profile->name);
		return NULL;
	}
	if (funcprof_check_tables(profile, &funcprof_waits))
		return NULL;

	paths = funcprof_profile_new(profile->name);
	paths->metrics = BIT(METRIC_HITS) | BIT(METRIC_TOTAL) | BIT(METRIC_SELF);
	paths->only_sleep = true;
	for (size_t row = 0; row < rows->nr_rows && paths->nr_paths < PROFILE_MAX_PATHS; row++)
		add_row(paths, rows, row);
	return paths;
}
