/* SPDX-License-Identifier: GPL-2.0 */
/* Turning the kernel's binary records into events. */
#ifndef FUNCPROF_DECODE_H
#define FUNCPROF_DECODE_H

#include <event-parse.h>

#include "capture/events.h"
#include "capture/names.h"

/* An event that gives a task its name. */
struct naming {
	const struct tep_event *type;
	const char *field;
	bool hidden;			/* the user has not asked for it */
};

struct decoder {
	struct tep_handle *tep;
	enum event_details details;
	const struct tep_event *slow_call;
	struct naming namings[2];
	struct kernel_symbols symbols;
	struct task_names tasks;
	struct trace_seq text;
	u64 secret;			/* keys the stand-ins for addresses */
};

/* Reads the formats of the events. Whatever the result, call funcprof_decoder_free(). */
int funcprof_decoder_init(struct decoder *decoder, const struct event_request *request);
/* Before each batch of records: tasks and modules may have come and gone. */
void funcprof_decoder_refresh(struct decoder *decoder);
/* Hands @record to @sink. @stack is its kernel_stack record, or NULL. */
void funcprof_decode(struct decoder *decoder, struct tep_record *record, struct tep_record *stack,
		     const struct event_sink *sink);
void funcprof_decoder_free(struct decoder *decoder);

#endif
