/* SPDX-License-Identifier: GPL-2.0 */
/* The lines of a file, compressed or not, within the limits on size. */
#ifndef FUNCPROF_INPUT_H
#define FUNCPROF_INPUT_H

#include "profile/profile.h"

struct input;

struct input *funcprof_input_open(const char *name, FILE *file);
void funcprof_input_close(struct input *input);

/*
 * Gives the next line, without its end, a byte order mark or NUL bytes. It may
 * be changed, and lasts until the next call. Returns 1, 0 at the end, or -1.
 */
int funcprof_input_line(struct input *input, char **line);

/* Reports a fault in the current line; or, if that is why, that the file is corrupt. */
__printf(2, 3) void funcprof_input_report(struct input *input, const char *format, ...);
#define funcprof_input_error(...) (funcprof_input_report(__VA_ARGS__), -1)

/* Reports that there are more than @limit of @what, without reading on. Returns -1. */
int funcprof_input_limit(struct input *input, u64 limit, const char *what);

#endif
