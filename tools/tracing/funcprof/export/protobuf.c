// SPDX-License-Identifier: GPL-2.0
/* The wire format of Protocol Buffers, as far as pprof needs it. */
#include <string.h>

#include "export/protobuf.h"

enum { WIRE_VARINT = 0, WIRE_BYTES = 2 };

#define VARINT_MAX 10

static void reserve(struct protobuf *message, size_t more)
{
	if (message->room - message->length >= more)
		return;
	message->bytes = funcprof_realloc(message->bytes, message->length + more, 2);
	message->room = (message->length + more) * 2;
}

void funcprof_pb_varint(struct protobuf *message, u64 value)
{
	reserve(message, VARINT_MAX);
	for (; value >= 0x80; value >>= 7)
		message->bytes[message->length++] = (value & 0x7f) | 0x80;
	message->bytes[message->length++] = value;
}

void funcprof_pb_number(struct protobuf *message, u32 field, u64 value)
{
	if (!value)
		return;
	funcprof_pb_varint(message, field << 3 | WIRE_VARINT);
	funcprof_pb_varint(message, value);
}

void funcprof_pb_bytes(struct protobuf *message, u32 field, const void *bytes, size_t length)
{
	funcprof_pb_varint(message, field << 3 | WIRE_BYTES);
	funcprof_pb_varint(message, length);
	if (!length)
		return;
	reserve(message, length);
	memcpy(message->bytes + message->length, bytes, length);
	message->length += length;
}

void funcprof_pb_nest(struct protobuf *message, u32 field, struct protobuf *inner)
{
	funcprof_pb_bytes(message, field, inner->bytes, inner->length);
	inner->length = 0;
}
