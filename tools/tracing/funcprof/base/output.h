/* SPDX-License-Identifier: GPL-2.0 */
/* Files that appear whole or not at all. */
#ifndef FUNCPROF_OUTPUT_H
#define FUNCPROF_OUTPUT_H

#include <stdio.h>

#include "base/base.h"

struct output {
	FILE *file;		/* write here; errors are caught by the commit */
	const char *name;
	char *target;		/* @name with its links followed */
	char *temporary;	/* NULL for stdout, a pipe or a device */
};

/* @name is a path, or "-" for stdout. A file of that name is not touched yet. */
int funcprof_output_open(struct output *output, const char *name);
/* Puts the file in place by rename. On an error, the old one stays whole. */
int funcprof_output_commit(struct output *output);
/* Drops what was written. Harmless after a commit or a failed open. */
void funcprof_output_abort(struct output *output);

#endif
