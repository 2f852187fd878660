// SPDX-License-Identifier: GPL-2.0
/* Undoing what a serial console, a terminal and a mail program add to a line. */
#include <string.h>

#include "profile/tables.h"

#define DIGITS "0123456789"

/* Drops escape sequences, such as a prompt's colours; a no-break space becomes a space. */
static void strip_controls(char *line)
{
	char *to = line;

	for (const char *from = line; *from;) {
		if (from[0] == '\033' && from[1] == '[') {
			from += 2 + strspn(from + 2, DIGITS ";?");
			from += !!*from;
		} else if (!strncmp(from, "\xc2\xa0", 2)) {
			*to++ = ' ';
			from += 2;
		} else {
			*to++ = *from++;
		}
	}
	*to = '\0';
}

/* minicom and Tera Term can start each line with "[2026-01-31 12:00:00.123] ". */
static char *skip_time_of_day(char *line)
{
	size_t length = line[0] == '[' ? 1 + strspn(line + 1, DIGITS "-:. ") : 0;

	if (!length || line[length] != ']' || !memchr(line, ':', length))
		return line;
	return line + length + 1 + (line[length + 1] == ' ');
}

static char *skip_quoting(char *line)
{
	char *last = memrchr(line, '>', strspn(line, "> \t"));

	return last ? last + 1 + (last[1] == ' ') : line;
}

/* Finds printk's "[   12.345678]". */
static char *find_printk(char *line)
{
	for (line = strchr(line, '['); line; line = strchr(line + 1, '[')) {
		const char *seconds = line + 1 + strspn(line + 1, " ");
		const char *point = seconds + strspn(seconds, DIGITS);

		if (point > seconds && *point == '.' && strspn(point + 1, DIGITS) == 6 &&
		    point[7] == ']')
			return line;
	}
	return NULL;
}

char *funcprof_console_line(struct console *console, char *line)
{
	size_t length;
	char *printk;

	if (strpbrk(line, "\033\xc2"))
		strip_controls(line);
	line = skip_time_of_day(skip_quoting(line));
	printk = find_printk(line);
	if (!printk && !console->held)
		return line;

	/* A message can land in the middle of a row, which then goes on after it. */
	length = printk ? (size_t)(printk - line) : strlen(line);
	if (console->held > PROFILE_MAX_LINE)
		console->held = 0;
	memcpy(console->line + console->held, line, length);
	console->held += length;
	console->line[console->held] = '\0';
	console->nr_printks += !!printk;
	if (printk)
		return NULL;
	console->held = 0;
	return console->line;
}
