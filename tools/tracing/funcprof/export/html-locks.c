// SPDX-License-Identifier: GPL-2.0
/* The HTML report's table of lock waits. */
#include <stdlib.h>

#include "export/html.h"
#include "view/locks.h"

static void put_locks(const struct lock_waits *locks, FILE *out)
{
	char *summary = funcprof_describe_locks(locks), *note;
	struct strings sentences = {};
	struct lock_table table;

	funcprof_strings_add(&sentences, summary);
	funcprof_describe_lock_losses(locks, &sentences);
	note = funcprof_strings_join(&sentences, "; ");
	/* Every column, as in JSON. The second is the total. */
	funcprof_lock_table(&table, locks, &(struct lock_view){ .format = FORMAT_JSON });
	funcprof_html_table(out, &(struct html_table){
		.title = "Lock waits", .note = note, .table = &table.table, .sort = 1,
		.histogram = funcprof_lock_table_histogram,
	});
	funcprof_lock_table_free(&table);
	funcprof_strings_free(&sentences);
	free(note);
	free(summary);
}

int funcprof_html_locks(const struct export *export, FILE *out)
{
	struct lock_waits locks;
	int result;

	if (!funcprof_section(export->profile, LOCK_WAITS))
		return 0;
	result = funcprof_locks_load(&locks, export->profile);
	if (!result)
		put_locks(&locks, out);
	funcprof_locks_free(&locks);
	return result;
}
