/* SPDX-License-Identifier: GPL-2.0 */
/* Other people's text: searching it, escaping it, and guessing what was meant. */
#ifndef FUNCPROF_TEXT_H
#define FUNCPROF_TEXT_H

#include <stdio.h>

#include "base/base.h"

bool funcprof_ends_with(const char *text, const char *end);
/* Whether @name is one of the words of @list, which may be NULL. */
bool funcprof_lists(const char *list, const char *name);

/* The length of the printable UTF-8 character at @text, or 0 if there is none. */
size_t funcprof_printable_char(const char *text, size_t length);

/* Writes @text with each byte of a control character or of bad UTF-8 as \ooo. */
void funcprof_put_printable(FILE *out, const char *text, size_t length);

/* The columns that funcprof_put_printable() fills. */
size_t funcprof_printable_width(const char *text);

/*
 * A copy of @text with the kernel's \ooo escapes undone, except those that hide
 * a control character or bad UTF-8. The result is printable UTF-8.
 */
char *funcprof_unescape(const char *text);

/* A copy of @text with ";", "\", white space and all but printable ASCII as \ooo. */
char *funcprof_escape(const char *text);

/* Collects the names that are nearest to a mistyped one. Set @wanted, zero the rest. */
struct suggestions {
	const char *wanted;
	const char *names[3];
	size_t distances[3];
};

void funcprof_suggest(struct suggestions *near, const char *name);
/* "; did you mean a, b or c?", or "" if nothing was near. Free it. */
char *funcprof_suggestions_text(const struct suggestions *near);

/* The index of @word in the NULL-ended @choices, or an error that lists them. */
int funcprof_choose(const char *what, const char *word, const char *const *choices);

#endif
