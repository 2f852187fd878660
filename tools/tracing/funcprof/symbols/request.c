// SPDX-License-Identifier: GPL-2.0
/* What to list, in the syntax of perf probe -L. */
#include <stdlib.h>
#include <string.h>

#include "symbols/image.h"

#define MAX_LINE 100000000
#define SYNTAX "give FUNCTION[@FILE] or FILE, and then :LINE, :FIRST-LAST or :FIRST+COUNT"

static bool scan_line(const char **text, u32 *line)
{
	const char *start = *text;

	for (*line = 0; **text >= '0' && **text <= '9' && *line <= MAX_LINE; ++*text)
		*line = *line * 10 + (**text - '0');
	return *text > start && *line <= MAX_LINE;
}

static int parse_range(const char *text, const char *range, struct request *request)
{
	bool valid = scan_line(&range, &request->first);
	char sign = *range;
	u32 number = 0;

	if (valid && (sign == '-' || sign == '+')) {
		range++;
		valid = scan_line(&range, &number);
	}
	if (!valid || *range)
		return funcprof_error("'%s' has no valid range; " SYNTAX, text);
	if (sign == '+' ? !number : sign == '-' && number < request->first)
		return funcprof_error("the range of '%s' ends before it starts", text);
	if (sign)
		request->last = sign == '+' ? request->first + number - 1 : number;
	return 0;
}

int funcprof_parse_request(const char *text, struct request *request)
{
	/* A folder's name may hold either sign. */
	const char *colon = strrchr(basename(text), ':');
	char *name = funcprof_strndup(text, colon ? (size_t)(colon - text) : strlen(text));
	char *at = name + strcspn(name, "@/");

	*request = (struct request){ .last = LINE_NONE };
	if (*at == '@') {
		*at = '\0';
		request->function = name;
		request->file = funcprof_strdup(at + 1);
	} else if (funcprof_looks_like_file(name)) {
		request->file = name;
	} else {
		request->function = name;
	}
	if (request->function ? !strcspn(name, ".") || (request->file && !*request->file) : !*name)
		return funcprof_error("'%s' lacks a name; " SYNTAX, text);
	if (colon && parse_range(text, colon + 1, request))
		return -1;
	if (!request->function && !request->last)
		return funcprof_error("'%s': a file's lines count from 1", text);
	return 0;
}

void funcprof_request_free(struct request *request)
{
	free(request->function);
	free(request->file);
}
