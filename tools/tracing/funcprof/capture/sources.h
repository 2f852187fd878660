/* SPDX-License-Identifier: GPL-2.0 */
/* Choosing the running kernel's functions by their source files. */
#ifndef FUNCPROF_SOURCES_H
#define FUNCPROF_SOURCES_H

#include "symbols/symbols.h"

/* A profile with no rows, but the release and the build ids of what is running. */
struct profile *funcprof_running_kernel(void);

/*
 * Sets @marks, by index in @available, for the functions that match any of those
 * @patterns that are source patterns. With none of these, it needs no DWARF.
 */
int funcprof_mark_sources(const struct profile *available, const struct debug_options *options,
			  const struct strings *patterns, bool *marks);

#endif
