/* SPDX-License-Identifier: GPL-2.0 */
/* Colour and the pager, which are for terminals only. */
#ifndef FUNCPROF_TERMINAL_H
#define FUNCPROF_TERMINAL_H

#include <stdio.h>

#include "base/base.h"

enum style { STYLE_PLAIN, STYLE_BOLD, STYLE_DIM, STYLE_RED, STYLE_GREEN, STYLE_YELLOW };

enum color_mode { COLOR_AUTO, COLOR_ALWAYS, COLOR_NEVER };

void funcprof_set_color(enum color_mode mode);
/* Decides on colour now, before a pager or the spool takes the place of the terminal. */
void funcprof_settle_color(void);
void funcprof_disable_pager(void);

/* The escape sequences around styled text; "" unless @out is stdout and takes colour. */
const char *funcprof_style(FILE *out, enum style style);
const char *funcprof_style_end(FILE *out);
/* A line on stdout that starts with "# ". */
__printf(2, 3) void funcprof_print_comment(enum style style, const char *format, ...);

/* Sends stdout through the pager, if it is a terminal. Call it once no error can follow. */
void funcprof_start_pager(void);
/* Flushes stdout and waits for the pager; main() does this. Reports a failed write. */
int funcprof_finish_stdout(void);

#endif
