/* SPDX-License-Identifier: GPL-2.0 */
/* Rows that are printed one at a time, as events come. */
#ifndef FUNCPROF_STREAM_H
#define FUNCPROF_STREAM_H

#include "profile/event.h"
#include "view/table.h"

struct stream {
	FILE *out;
	enum format format;
};

/*
 * As CSV, or as a JSON object on one line: those of @cells whose bit is set in
 * @chosen. With no @cells, the header.
 */
void funcprof_stream_row(const struct stream *stream, const struct column *columns,
			 const struct cell *cells, u32 chosen);
/* For people, a line among the rows; otherwise a warning. */
void funcprof_stream_loss(const struct stream *stream, const struct loss *loss);

/* For people: @text made printable, in @width columns; on the left if that is negative. */
void funcprof_put_padded(FILE *out, const char *text, int width);
void funcprof_put_seconds(FILE *out, u64 ns, int digits);
void funcprof_put_stack(FILE *out, const struct strings *stack);

#endif
