/* SPDX-License-Identifier: GPL-2.0 */
/* The wire format of Protocol Buffers, as far as pprof needs it. */
#ifndef FUNCPROF_PROTOBUF_H
#define FUNCPROF_PROTOBUF_H

#include "base/base.h"

/* Starts zeroed. Free @bytes when done. */
struct protobuf {
	unsigned char *bytes;
	size_t length, room;
};

/* An element of a packed field. */
void funcprof_pb_varint(struct protobuf *message, u64 value);
/* Leaves out a 0, which is what a missing field reads as. */
void funcprof_pb_number(struct protobuf *message, u32 field, u64 value);
void funcprof_pb_bytes(struct protobuf *message, u32 field, const void *bytes, size_t length);
/* Adds @inner, a message or a packed field, and empties it for the next. */
void funcprof_pb_nest(struct protobuf *message, u32 field, struct protobuf *inner);

#endif
