/* SPDX-License-Identifier: GPL-2.0 */
/* Keeps other people's text from being read as the syntax around it. */
#ifndef FUNCPROF_QUOTE_H
#define FUNCPROF_QUOTE_H

#include <stdio.h>

/* In all of these, a control character or bad UTF-8 reads as \ooo. */

/* Text, or an attribute's value, in HTML or XML. */
void funcprof_put_markup(FILE *out, const char *text);
/* A JSON string, with its quotes, that is safe in <script> and in CDATA. */
void funcprof_put_script_string(FILE *out, const char *text);
/* A Prometheus label's value, with its quotes. */
void funcprof_put_label_value(FILE *out, const char *text);

#endif
