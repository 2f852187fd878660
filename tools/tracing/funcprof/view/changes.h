/* SPDX-License-Identifier: GPL-2.0 */
/* The table of what changed, and what to know before trusting it. */
#ifndef FUNCPROF_VIEW_CHANGES_H
#define FUNCPROF_VIEW_CHANGES_H

#include "profile/diff.h"
#include "view/table.h"

struct change_view {
	enum format format;
	const char *section;		/* the collector's table that is compared, or NULL */
	u64 top;			/* 0 for all */
	bool no_noise;
};

/* Prints the changes, in JSON after the members of @head. */
void funcprof_print_changes(const struct comparison *comparison, const struct change_view *view,
			    json_t *head);
json_t *funcprof_changes_json(const struct comparison *comparison, const struct change_view *view);

/* Adds a sentence for each thing that the comparison cannot know, or has had to assume. */
void funcprof_describe_doubts(const struct comparison *comparison, struct strings *lines);
/* "vfs_read: +30.0% (+21.5% to +38.5%)", for a row that is on both sides. Free it. */
char *funcprof_describe_change(const struct change *change, enum metric metric);
/* Calls @use with the table, which lasts no longer. */
void funcprof_use_changes(const struct comparison *comparison, const struct change_view *view,
			  void (*use)(const struct table *table, void *data), void *data);

#endif
