/* SPDX-License-Identifier: GPL-2.0 */
/* Changes to tracefs that last for a run, and putting them back. */
#ifndef FUNCPROF_CHANGES_H
#define FUNCPROF_CHANGES_H

#include "capture/journal.h"
#include "capture/tracefs.h"

/* The trace instances that we make have this name, and then our pid. */
#define INSTANCE_PREFIX "funcprof-"

/*
 * For a file that starts something when 1 is written to it: an error if it is
 * on, or if another funcprof has claimed it. The claim lasts until exit, and
 * covers the settings of what the file starts.
 */
int funcprof_tracefs_claim(const char *file, const char *what);
/* Only keeps other funcprofs out. Returns 0, 1 if one is there already, or -1. */
int funcprof_tracefs_lock(const char *file);

/* Until funcprof_tracefs_restore(). The file must accept what it reads back. */
int funcprof_tracefs_set(const char *file, const char *text);
/* Makes a trace instance that lasts as long. Returns its name, to be freed; or NULL. */
char *funcprof_tracefs_make_instance(void);
/* Before any other change: says how it is undone, and takes over @change. */
void funcprof_tracefs_will_change(struct change *change);
/* Undoes each change, the last first. */
int funcprof_tracefs_restore(void);
/* The same without memory or messages, for a signal handler and for exit(). */
int funcprof_restore_in_emergency(void);

/* Undoes one change, of any run. After an error, errno is EBUSY if it may work later. */
int funcprof_undo(const struct change *change);
/* Warns, once, if a run was killed and has not been cleaned up after. Returns whether so. */
bool funcprof_warn_of_killed_runs(void);

/* defaults.c: the settings that a run may be given no value for. */

/* --inherit: leave those as they are in tracefs. */
void funcprof_inherit_settings(void);
/* Sets one of them to @text, or if that is NULL, to the kernel's default. */
int funcprof_set_or_default(const char *file, const char *text);
/* Calls @use with each file of the profiler and the collectors that is there, and its default. */
int funcprof_visit_defaults(int (*use)(const char *file, const char *text));

/* reset.c: undoes what killed runs left; with @defaults, also whatever else is set. */
int funcprof_reset(bool defaults);

#endif
