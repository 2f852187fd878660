/* SPDX-License-Identifier: GPL-2.0 */
/* The kernel's tracefs, and putting back what was changed there. Files are relative to it. */
#ifndef FUNCPROF_TRACEFS_H
#define FUNCPROF_TRACEFS_H

#include <stdio.h>

#include "base/base.h"

/* Takes $FUNCPROF_TRACEFS, or else finds it, or else mounts it if @may_mount. */
int funcprof_tracefs_open(bool may_mount);
const char *funcprof_tracefs_path(void);
bool funcprof_tracefs_has(const char *file);

/* The whole file, less its last newline. Free it. NULL after an error. */
char *funcprof_tracefs_read(const char *file);
int funcprof_tracefs_copy(const char *file, FILE *to);
/* Quietly: whether the file can be read, and holds just @text. */
bool funcprof_tracefs_is(const char *file, const char *text);

/* For good. A refusal is reported with the reason from error_log. */
int funcprof_tracefs_write(const char *file, const char *text);
int funcprof_tracefs_append(const char *file, const char *text);

/* Until funcprof_tracefs_restore(). The file must accept what it reads back. */
int funcprof_tracefs_set(const char *file, const char *text);
/* For any other change: has @undo called by funcprof_tracefs_restore(). */
void funcprof_tracefs_defer(int (*undo)(void *data), void *data);
/* Undoes each change, the last first. exit() does this too. */
int funcprof_tracefs_restore(void);

/*
 * For a file that starts something when 1 is written to it: an error if it is
 * on, or if another funcprof has claimed it. The claim lasts until exit.
 */
int funcprof_tracefs_claim(const char *file, const char *what);

#endif
