/* SPDX-License-Identifier: GPL-2.0 */
/* Reading and writing the kernel's tracefs. Files are relative to it. */
#ifndef FUNCPROF_TRACEFS_H
#define FUNCPROF_TRACEFS_H

#include <stdio.h>

#include "base/base.h"

/* Takes $FUNCPROF_TRACEFS, or else finds it, or else mounts it if @may_mount. */
int funcprof_tracefs_open(bool may_mount);
const char *funcprof_tracefs_path(void);
int funcprof_tracefs_fd(void);
/* False for a folder that stands in for it, which says nothing of the running kernel. */
bool funcprof_tracefs_is_real(void);
bool funcprof_tracefs_has(const char *file);
/* Reports that @action, such as "write", has failed with errno. Returns -1. */
int funcprof_tracefs_fail(const char *action, const char *file);

/* The whole file, less its last newline. Free it. NULL after an error. */
char *funcprof_tracefs_read(const char *file);
int funcprof_tracefs_copy(const char *file, FILE *to);
/* Quietly: whether the file can be read, and holds just @text. */
bool funcprof_tracefs_is(const char *file, const char *text);

/* For good; see changes.h. A refusal sets errno, and is reported with its reason. */
int funcprof_tracefs_write(const char *file, const char *text);
int funcprof_tracefs_append(const char *file, const char *text);

#endif
