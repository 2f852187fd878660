/* SPDX-License-Identifier: GPL-2.0 */
/* The options that locks and waits have in common. */
#ifndef FUNCPROF_WAITING_H
#define FUNCPROF_WAITING_H

#include "cmd/watch.h"
#include "view/collected.h"

struct waiting {
	struct watch watch;		/* first, so that one pointer is to both */
	struct row_view view;
	const char *const *sort_keys;
	bool all;
};

/* Which tasks, --duration-filter, which rows, and watch's own. Its input is a struct waiting *. */
extern const struct argp funcprof_waiting_argp;

/* Adds to a setting that is a list. */
void funcprof_add_word(struct pairs *settings, const char *key, const char *word);
/* The same for each word of @text, which must be among @choices unless that is NULL. */
int funcprof_add_words(struct pairs *settings, const char *key, const char *option,
		       const char *text, const char *const *choices);
int funcprof_parse_duration_filter(struct pairs *settings, const char *option, const char *text);
/* Whether -p or --cgroup has been given. */
bool funcprof_has_tasks(const struct pairs *settings);
/* Adds the command, once it has its pid, to the tasks. */
void funcprof_add_command(struct watch *watch);
/* So that --inherit takes over only the memory limit, and never which waits to take. */
void funcprof_settle_choice(struct pairs *settings, const struct descriptor *descriptor);

#endif
