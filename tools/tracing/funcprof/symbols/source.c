// SPDX-License-Identifier: GPL-2.0
/* Finding and reading a source file, and where a function ends in it. */
#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "symbols/image.h"

#define SOURCE_MAX_BYTES (256 * 1024 * 1024)

static void add_places(const struct listing *listing, struct strings *places)
{
	const struct source_file *file = listing->start.file;
	const struct debug *debug = listing->debug;
	const char *image = listing->units[0]->image->file;
	int folder = basename(image) - image;
	bool in_tree = *file->relative != '/';

	if (debug->source_dir && in_tree) {
		funcprof_strings_addf(places, "%s/%s", debug->source_dir, file->relative);
		return;
	}
	/* Where the top of an external module's source was is not recorded. */
	for (const char *tail = file->path; debug->source_dir && tail; tail = strchr(tail + 1, '/'))
		funcprof_strings_addf(places, "%s%s", debug->source_dir, tail);
	funcprof_strings_add(places, file->built);
	funcprof_strings_add(places, file->path);
	if (!in_tree)
		return;
	funcprof_strings_addf(places, "%.*ssource/%s", folder, image, file->relative);
	funcprof_strings_addf(places, "%.*s%s", folder, image, file->relative);
	funcprof_strings_add(places, file->relative);
}

static int find_source(struct listing *listing)
{
	const struct source_file *file = listing->start.file;
	struct strings places __free(strings) = {};

	add_places(listing, &places);
	for (size_t i = 0; i < places.count && !listing->path; i++) {
		const char *place = places.items[i];

		if (funcprof_is_file(place))
			listing->path = *place == '/' ? funcprof_strdup(place) :
							realpath(place, NULL);
	}
	if (listing->path)
		return 0;
	if (listing->debug->source_dir)
		return funcprof_error("the source file %s is not in %s; give the tree's top",
				      file->relative, listing->debug->source_dir);
	return funcprof_error("the source file %s is missing; name the top of the tree with -s",
			      file->path);
}

static int read_text(struct listing *listing, struct stat *status)
{
	FILE *in __free(fclose) = funcprof_fopen(listing->path);

	if (!in || fstat(fileno(in), status))
		return funcprof_error("cannot read %s: %m", listing->path);
	if (status->st_size > SOURCE_MAX_BYTES)
		return funcprof_error("%s is too large for a source file", listing->path);
	listing->text = funcprof_calloc(status->st_size + 1, 1);
	status->st_size = fread(listing->text, 1, status->st_size, in);
	return ferror(in) ? funcprof_error("cannot read %s: %m", listing->path) : 0;
}

/* Returns the number of lines. */
static u32 split_lines(struct listing *listing, size_t size)
{
	const char *at = listing->text, *end = at + size;
	u32 count = 0;

	listing->lines = funcprof_grow(NULL, 0, sizeof(*listing->lines));
	while (at < end) {
		const char *newline = memchr(at, '\n', end - at) ?: end;

		listing->lines = funcprof_grow(listing->lines, ++count, sizeof(*listing->lines));
		listing->lines[count].text = at;
		listing->lines[count].length = newline - at - (newline > at && newline[-1] == '\r');
		at = newline + 1;
	}
	return count;
}

struct scanner {
	int braces, parentheses;
	bool in_comment, in_body, had_parameters;
	bool margin;			/* the body's brace stood alone in column 0 */
};

static size_t skip_literal(const struct line *line, size_t at)
{
	char quote = line->text[at];

	while (++at < line->length && line->text[at] != quote)
		at += line->text[at] == '\\';
	return at;
}

/* Returns whether the function ends at this character. */
static bool scan_code(struct scanner *scanner, const struct line *line, size_t at)
{
	switch (line->text[at]) {
	case '(':
		scanner->parentheses++;
		return false;
	case ')':
		scanner->had_parameters = !--scanner->parentheses;
		return false;
	case '{':
		if (!scanner->in_body && !scanner->parentheses) {
			scanner->in_body = true;
			scanner->margin = line->length == 1;
		}
		scanner->braces++;
		return false;
	case '}':
		/* Trust the margin over the count, which #else can put out. */
		scanner->braces--;
		return scanner->in_body && (scanner->margin ? !at : scanner->braces <= 0);
	case ';':
		return !scanner->in_body && !scanner->parentheses;
	}
	return false;
}

static bool scan_line(struct scanner *scanner, const struct line *line)
{
	for (size_t at = 0; at < line->length; at++) {
		const char *text = line->text + at;

		if (!strncmp(text, scanner->in_comment ? "*/" : "/*", 2)) {
			scanner->in_comment = !scanner->in_comment;
			at++;
		} else if (scanner->in_comment) {
			continue;
		} else if (!strncmp(text, "//", 2)) {
			break;
		} else if (*text == '"' || *text == '\'') {
			at = skip_literal(line, at);
		} else if (scan_code(scanner, line, at)) {
			return true;
		}
	}
	return false;
}

/* Whether the function goes on after its parameters, which end on line @at. */
static bool body_follows(const struct line *lines, u32 at, u32 count)
{
	u32 next = at + 1;

	while (next < count && !lines[next].length)
		next++;
	if (!lines[next].length)
		return false;
	if (next > at + 1)
		return *lines[next].text == '{';
	return !isalpha((unsigned char)*lines[next].text);
}

/* DWARF does not say where a function ends, and its last lines often have no code. */
static u32 find_end(const struct line *lines, u32 first, u32 count)
{
	struct scanner scanner = {};

	for (u32 i = first; i < count; i++) {
		if (scan_line(&scanner, &lines[i]))
			return i;
		/* A macro made the function, and no body follows. */
		if (!scanner.in_body && scanner.had_parameters && !scanner.parentheses &&
		    !scanner.in_comment && !body_follows(lines, i, count))
			return i;
	}
	return count;
}

static void warn_if_changed(struct listing *listing, const struct stat *source)
{
	const struct line *first = &listing->lines[listing->start.line];
	const char *image = listing->units[0]->image->file;
	struct stat built;

	listing->stale = !memmem(first->text, first->length, listing->function,
				 strlen(listing->function)) &&
			 !stat(image, &built) && source->st_mtime > built.st_mtime;
	if (listing->stale)
		funcprof_warn("%s is newer than %s, and line %u does not name %s: %s",
			      listing->path, image, listing->start.line, listing->function,
			      "it may have changed");
}

int funcprof_read_source(struct listing *listing)
{
	struct stat status;
	u32 count;

	if (find_source(listing) || read_text(listing, &status))
		return -1;
	count = split_lines(listing, status.st_size);
	if (max_u64(listing->start.line, listing->end) > count)
		return funcprof_error("%s has only %u lines, so it is not %s", listing->path, count,
				      "the source of this build; name that with -s");
	if (!listing->function) {
		listing->end = count;
	} else if (!listing->assembly) {
		listing->end = find_end(listing->lines, listing->start.line, count);
		warn_if_changed(listing, &status);
	}
	return 0;
}
