/* SPDX-License-Identifier: GPL-2.0 */
/* Bringing profiles together. */
#ifndef FUNCPROF_MERGE_H
#define FUNCPROF_MERGE_H

#include "profile/profile.h"

/*
 * Makes funcprof_find() in one profile work for the functions of the others.
 * Where a module's builds differ, its offsets mean nothing: they become 0, and
 * its functions of one name become one row. If any profile is from the stock
 * profiler, modules go too. Each may be freed and replaced.
 */
void funcprof_align(struct profile **profiles, size_t count);
/* Adds the row @from, with its histogram and CPUs, to the symbol @to of @into. */
void funcprof_add_function(struct profile *into, struct function *to, const struct function *from);

/* Adds @from to *@sum, and frees it. What only one of them has is dropped, with a warning. */
int funcprof_merge(struct profile **sum, struct profile *from);
/* merge-sections.c: the part of that which is the collectors'. */
int funcprof_merge_sections(struct profile *sum, const struct profile *from);

#endif
