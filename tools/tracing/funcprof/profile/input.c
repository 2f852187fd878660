// SPDX-License-Identifier: GPL-2.0
/* The lines of a file, compressed or not, within the limits on size. */
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <zlib.h>

#include "profile/input.h"

#define CHUNK 16384
#define GZIP_WINDOW (MAX_WBITS + 16)

struct input {
	const char *name;
	FILE *file;
	z_stream zlib;			/* next_in and avail_in serve plain files too */
	bool started, compressed, in_member, ended, after_cr;
	u64 bytes, line_number;
	size_t start, end;		/* of what is unread in @text */
	unsigned char raw[CHUNK];
	char text[PROFILE_MAX_LINE + CHUNK + 1];
};

struct input *funcprof_input_open(const char *name, FILE *file)
{
	struct input *input = funcprof_calloc(1, sizeof(*input));

	input->name = name;
	input->file = file;
	return input;
}

void funcprof_input_close(struct input *input)
{
	if (input->compressed)
		inflateEnd(&input->zlib);
	free(input);
}

int funcprof_input_limit(struct input *input, u64 limit, const char *what)
{
	return funcprof_error("%s: more than %llu %s, which is the limit", input->name, limit,
			      what);
}

static int read_raw(struct input *input)
{
	input->zlib.next_in = input->raw;
	input->zlib.avail_in = fread(input->raw, 1, CHUNK, input->file);
	if (ferror(input->file))
		return funcprof_error("cannot read %s: %m", input->name);
	return 0;
}

static int start(struct input *input)
{
	struct stat file;

	input->started = true;
	if (fileno(input->file) >= 0 && !fstat(fileno(input->file), &file) &&
	    file.st_size > PROFILE_MAX_BYTES)
		return funcprof_input_limit(input, PROFILE_MAX_BYTES, "bytes");
	if (read_raw(input))
		return -1;
	if (input->zlib.avail_in < 2 || memcmp(input->raw, "\x1f\x8b", 2))
		return 0;
	if (inflateInit2(&input->zlib, GZIP_WINDOW) != Z_OK)
		funcprof_out_of_memory();
	input->compressed = true;
	return 0;
}

/* Writes up to CHUNK bytes at @to. Returns how many, which may be none, or -1. */
static int read_chunk(struct input *input, char *to)
{
	z_stream *zlib = &input->zlib;
	int size, result;

	if (!zlib->avail_in && read_raw(input))
		return -1;
	if (!zlib->avail_in && !input->in_member) {
		input->ended = true;
		return 0;
	}
	if (input->compressed) {
		zlib->next_out = (unsigned char *)to;
		zlib->avail_out = CHUNK;
		result = inflate(zlib, Z_NO_FLUSH);
		if (result == Z_MEM_ERROR)
			funcprof_out_of_memory();
		if (result == Z_BUF_ERROR)
			return funcprof_error("%s is truncated; copy or record it again",
					      input->name);
		if (result != Z_OK && result != Z_STREAM_END)
			return funcprof_error("%s is corrupt (%s); copy or record it again",
					      input->name, zlib->msg ?: zError(result));
		size = CHUNK - zlib->avail_out;
		input->in_member = result == Z_OK;
		if (!input->in_member)
			inflateReset(zlib);
	} else {
		size = zlib->avail_in;
		memcpy(to, input->raw, size);
		zlib->avail_in = 0;
	}
	input->bytes += size;
	if (input->bytes > PROFILE_MAX_BYTES)
		return funcprof_input_limit(input, PROFILE_MAX_BYTES, "bytes");
	return size;
}

/*
 * Makes every line end a newline. Serial lines carry stray NUL bytes; dropping
 * them also turns UTF-16, as PowerShell saves it, into the ASCII that it holds.
 */
static size_t clean(struct input *input, char *text, size_t size)
{
	size_t kept = 0;

	if (!input->after_cr && !memchr(text, '\r', size) && !memchr(text, '\0', size))
		return size;
	for (size_t i = 0; i < size; i++) {
		char c = text[i];

		if (!c)
			continue;
		if (!input->after_cr || (c != '\r' && c != '\n'))
			text[kept++] = c == '\r' ? '\n' : c;
		input->after_cr = c == '\r';
	}
	return kept;
}

static int refill(struct input *input)
{
	int size;

	input->end -= input->start;
	memmove(input->text, input->text + input->start, input->end);
	input->start = 0;
	size = read_chunk(input, input->text + input->end);
	if (size < 0)
		return -1;
	input->end += clean(input, input->text + input->end, size);
	return 0;
}

static char *skip_byte_order_mark(char *line)
{
	if (!strncmp(line, "\xef\xbb\xbf", 3))
		return line + 3;
	return !strncmp(line, "\xff\xfe", 2) || !strncmp(line, "\xfe\xff", 2) ? line + 2 : line;
}

int funcprof_input_line(struct input *input, char **line)
{
	if (!input->started && start(input))
		return -1;
	for (;;) {
		char *text = input->text + input->start;
		char *end = memchr(text, '\n', input->end - input->start);
		size_t length = end ? (size_t)(end - text) : input->end - input->start;

		if (length > PROFILE_MAX_LINE)
			return funcprof_error("%s:%llu: not a profile: a line of over %u bytes",
					      input->name, input->line_number + 1,
					      PROFILE_MAX_LINE);
		if (end || (input->ended && length)) {
			text[length] = '\0';
			input->start += length + !!end;
			input->line_number++;
			*line = skip_byte_order_mark(text);
			return 1;
		}
		if (input->ended)
			return 0;
		if (refill(input))
			return -1;
	}
}

void funcprof_input_report(struct input *input, const char *format, ...)
{
	char cause[512];
	va_list args;

	va_start(args, format);
	vsnprintf(cause, sizeof(cause), format, args);
	va_end(args);

	/* A damaged stream yields nonsense long before its checksum is reached. */
	while (input->compressed && !input->ended)
		if (read_chunk(input, input->text) < 0)
			return;
	funcprof_print_error("%s:%llu: %s", input->name, input->line_number, cause);
}
