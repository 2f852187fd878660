/* SPDX-License-Identifier: GPL-2.0 */
/* Choosing functions by name and module. */
#ifndef FUNCPROF_PATTERN_H
#define FUNCPROF_PATTERN_H

#include "profile/profile.h"

/* As in set_ftrace_filter: GLOB, GLOB:mod:MODULE or :mod:MODULE. */
#define PATTERN_MODULE ":mod:"

bool funcprof_pattern_matches(const char *pattern, const char *name, const char *module);

/* A function passes if it matches any of each list but @exclude, or the list is empty. */
struct filter {
	struct strings include, exclude, modules;
};

static inline bool funcprof_is_filtering(const struct filter *filter)
{
	return filter->include.count || filter->exclude.count || filter->modules.count;
}

bool funcprof_filter_passes(const struct filter *filter, const char *name, const char *module);
void funcprof_filter_free(struct filter *filter);

/* Whether some function in @profile matches @pattern. */
bool funcprof_has_match(const struct profile *profile, const char *pattern);
/* An error, with near names, if none does. */
int funcprof_require_match(const struct profile *profile, const char *pattern);
/* The same for each pattern and module that @filter includes. */
int funcprof_require_matches(const struct profile *profile, const struct filter *filter);
/* The same, but while one of its patterns matches, it only names those that do not. */
int funcprof_require_some_match(const struct profile *profile, const struct filter *filter);
/* Cuts the name of a clone, such as F.part.0, down to F. */
void funcprof_cut_clone(char *name);
/* Says so if @filter takes a function F, but not its clone F.part.0 or the like. */
void funcprof_note_clones(const struct profile *profile, const struct filter *filter);

#endif
