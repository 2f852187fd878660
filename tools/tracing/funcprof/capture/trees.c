// SPDX-License-Identifier: GPL-2.0
/* Taking the trees of slow calls from the kernel. */
#include "capture/changes.h"
#include "capture/trees.h"

static bool calls_given;

int funcprof_set_tree_calls(u64 calls)
{
	char *text __free(free) = funcprof_asprintf("%llu", calls);

	if (!funcprof_tracefs_has(TREE_CALLS_FILE))
		return funcprof_error("this kernel cannot keep trees: %s/%s is missing\n%s",
				      funcprof_tracefs_path(), TREE_CALLS_FILE,
				      "Boot one with a newer funcprof.");
	if (funcprof_tracefs_is("funcprof/mode", "sample"))
		return funcprof_error("a tree needs every call timed; leave out --sample");
	calls_given = true;
	return funcprof_tracefs_set(TREE_CALLS_FILE, text);
}

int funcprof_settle_tree_calls(void)
{
	return calls_given ? 0 : funcprof_set_or_default(TREE_CALLS_FILE, NULL);
}

int funcprof_take_trees(struct profile *profile, bool discard)
{
	char *text = funcprof_tracefs_read("funcprof/slow_trees");
	const struct rows *rows;

	if (!text)
		return -1;
	funcprof_set_section(profile, TREES_SECTION, text);
	rows = &funcprof_section(profile, TREES_SECTION)->rows;
	if (!discard || !rows->nr_rows)
		return 0;
	return funcprof_tracefs_write("funcprof/slow_trees_discard",
				      funcprof_rows_text(rows, rows->nr_rows - 1, "call"));
}

int funcprof_note_lost_trees(struct profile *profile)
{
	char *count __free(free) = funcprof_tracefs_read("funcprof/slow_trees_lost");

	if (count)
		funcprof_set(&profile->status, "lost_slow_trees", "%s", count);
	return count ? 0 : -1;
}
