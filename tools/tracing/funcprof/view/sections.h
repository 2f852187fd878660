/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A profile's other sections, which collectors add. Any that is a table is shown
 * without further code: its columns of numbers as such, in units if named *_ns.
 */
#ifndef FUNCPROF_SECTIONS_H
#define FUNCPROF_SECTIONS_H

#include "profile/profile.h"
#include "view/table.h"

/* On stdout, with at most @top rows unless that is 0. */
int funcprof_print_section(const struct profile *profile, const char *name, enum format format,
			   u64 top);
/* All of them, each under its name, for people. */
void funcprof_print_sections(const struct profile *profile, u64 top);
/* An object with an array of rows, or else the text, for each. */
json_t *funcprof_sections_json(const struct profile *profile);

/* Calls @use with the section @name as a table, if the profile has it and it is one. */
void funcprof_with_section(const struct profile *profile, const char *name,
			   void (*use)(const struct table *table, void *data), void *data);

#endif
