// SPDX-License-Identifier: GPL-2.0
/* Which of the kernel's files some text is from: tail and head say so above it, grep before it. */
#include <string.h>

#include "profile/tables.h"

/* @path is cut up. A collector's folder is part of the section's name: irqs_status. */
static char *section_of(char *path, char buffer[SECTION_NAME_MAX])
{
	const struct descriptor *descriptor;
	char *slash = strrchr(path, '/');

	if (!slash)
		return path;
	*slash = '\0';
	descriptor = funcprof_descriptor_in(basename(path));
	return descriptor ? funcprof_section_name(buffer, descriptor, slash + 1) : slash + 1;
}

char *funcprof_heading(char *line, char buffer[SECTION_NAME_MAX])
{
	char *end;

	line += strspn(line, " \t");
	end = strncmp(line, "==> ", 4) ? NULL : strstr(line + 4, " <==");
	if (!end)
		return NULL;
	*end = '\0';
	return section_of(line + 4, buffer);
}

bool funcprof_is_own_table(const char *section)
{
	for (int kind = 0; kind < NR_TABLES; kind++)
		if (!strcmp(section, funcprof_table_names[kind]))
			return true;
	return false;
}

bool funcprof_grepped(char **line, char section[SECTION_NAME_MAX])
{
	char *path __free(free) = NULL, *rest = *line + strcspn(*line, ": \t");
	char buffer[SECTION_NAME_MAX];
	const struct table_kind *kind;
	const char *name;
	size_t digits;

	if (*rest != ':')
		return false;
	path = funcprof_strndup(*line, rest++ - *line);
	digits = strspn(rest, "0123456789");
	if (digits && rest[digits] == ':')
		rest += digits + 1;
	/* No line of these files begins with a space, as the value after a key does. */
	if (!*rest || *rest == ' ')
		return false;

	name = section_of(path, buffer);
	if (!funcprof_is_own_table(name) && strcmp(name, "status") &&
	    !funcprof_descriptor_of(name, &kind))
		return false;
	snprintf(section, SECTION_NAME_MAX, "%s", name);
	*line = rest;
	return true;
}
