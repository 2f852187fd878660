// SPDX-License-Identifier: GPL-2.0
/* A stream that compresses into another. zlib's own writes only to a file descriptor. */
#include <zlib.h>

#include "profile/profile.h"

#define GZIP_WINDOW (MAX_WBITS + 16)

static void compress_some(z_stream *zlib, int flush)
{
	unsigned char buffer[16384];

	do {
		zlib->next_out = buffer;
		zlib->avail_out = sizeof(buffer);
		deflate(zlib, flush);
		fwrite(buffer, 1, sizeof(buffer) - zlib->avail_out, zlib->opaque);
	} while (!zlib->avail_out);
}

static ssize_t gzip_write(void *cookie, const char *data, size_t size)
{
	z_stream *zlib = cookie;

	zlib->next_in = (unsigned char *)data;
	zlib->avail_in = size;
	compress_some(zlib, Z_NO_FLUSH);
	return size;
}

static int gzip_close(void *cookie)
{
	z_stream *zlib __free(free) = cookie;

	compress_some(zlib, Z_FINISH);
	return deflateEnd(zlib);
}

FILE *funcprof_open_gzip(FILE *out, bool fast)
{
	static const cookie_io_functions_t functions = { .write = gzip_write, .close = gzip_close };
	z_stream *zlib = funcprof_calloc(1, sizeof(*zlib));
	FILE *text = fopencookie(zlib, "w", functions);

	if (!text || deflateInit2(zlib, fast ? Z_BEST_SPEED : Z_DEFAULT_COMPRESSION, Z_DEFLATED,
				  GZIP_WINDOW, 8, Z_DEFAULT_STRATEGY) != Z_OK)
		funcprof_out_of_memory();
	/* zlib keeps this for its user. */
	zlib->opaque = out;
	return text;
}
