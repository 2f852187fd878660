/* SPDX-License-Identifier: GPL-2.0 */
/* Slow calls: printed as they come, or gathered for a profile. */
#ifndef FUNCPROF_SLOW_H
#define FUNCPROF_SLOW_H

#include "view/stream.h"

struct slow_view {
	struct stream stream;
	bool stacks;
};

/* Prints the header, if the format has one. */
struct event_sink funcprof_slow_view_begin(struct slow_view *view);

struct slow_list {
	bool stacks;
	/* private */
	struct slow_row *rows;
	size_t count;
};

struct event_sink funcprof_slow_list_begin(struct slow_list *list);
/* Empties the list into the text of a section, the slowest first. Free it. */
char *funcprof_slow_list_end(struct slow_list *list);

#endif
