/* SPDX-License-Identifier: GPL-2.0 */
/* Which functions to profile: set_ftrace_filter and set_ftrace_notrace. */
#ifndef FUNCPROF_SELECTION_H
#define FUNCPROF_SELECTION_H

#include "capture/journal.h"
#include "profile/pattern.h"
#include "symbols/symbols.h"

struct selection {
	/*
	 * available_filter_functions, a symbol for each line; NULL until needed.
	 * The offset counts the earlier functions of that name in that module.
	 */
	struct profile *available;
	bool *chosen;			/* by symbol index */
	bool narrowed;			/* something was included, not only excluded */
	char *instance;			/* whose files to use; NULL for the top level's */
	struct debug_options debug_options;	/* for patterns that name a source file */
	char *const *command;		/* that of the run, which may load a module; or NULL */
	struct strings awaited;		/* the chosen modules that are not loaded yet */

	/* private */
	struct filter later;		/* ftrace's patterns for those */
	struct function **by_name;	/* the rows, sorted */
	struct profile *sites;		/* for those patterns; NULL until needed */
	struct debug *debug;
};

/* Reads the list, if that is still to do, and chooses every function. */
int funcprof_selection_load(struct selection *selection);
/* An error if a pattern matches nothing, or if nothing is left. @roots stay chosen. */
int funcprof_select(struct selection *selection, const struct filter *filter,
		    const struct strings *roots);
/* Sets both files until funcprof_tracefs_restore(). */
int funcprof_selection_apply(const struct selection *selection);
/* Leaves out more of selection->available, while the profiler runs. */
int funcprof_selection_exclude(const struct selection *selection, const bool *excluded);
void funcprof_selection_free(struct selection *selection);

/* filters.c: the functions' list, and a file of them that is put back as it was. */
struct profile *funcprof_available_functions(void);
/* The same list, with each call site's address as its offset. */
struct profile *funcprof_available_sites(const struct profile *available);
int funcprof_filter_file_set(const char *file, const struct profile *available, const bool *listed);
int funcprof_filter_file_add(const char *file, const struct profile *available, const bool *listed);
int funcprof_filter_file_undo(const struct change *change);

#endif
