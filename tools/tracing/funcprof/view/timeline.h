/* SPDX-License-Identifier: GPL-2.0 */
/* Trace events, printed as they come, each with the time since the one before. */
#ifndef FUNCPROF_TIMELINE_H
#define FUNCPROF_TIMELINE_H

#include "view/stream.h"

/* In the order in which they are printed. */
enum timeline_field {
	FIELD_COMM, FIELD_PID, FIELD_TID, FIELD_CPU, FIELD_TIME, FIELD_DT, FIELD_EVENT, FIELD_TRACE,
	FIELD_IP, FIELD_SYM, FIELD_STACK, NR_FIELDS
};

#define DEFAULT_FIELDS (BIT(FIELD_COMM) | BIT(FIELD_TID) | BIT(FIELD_CPU) | BIT(FIELD_TIME) | \
			BIT(FIELD_DT) | BIT(FIELD_EVENT) | BIT(FIELD_TRACE))

/* Which earlier event dt is measured from. */
enum dt_mode { DT_CPU, DT_TASK, DT_GLOBAL };

/* Both end with NULL. */
extern const char *const funcprof_field_names[], *const funcprof_dt_names[];

struct timeline {
	u32 fields;			/* BIT(FIELD_...) */
	enum dt_mode dt_mode;
	u64 min_dt_ns;
	struct stream stream;

	/* private */
	void *tracks;			/* the last event of each CPU or task */
	u64 loss_until_ns;		/* the end of the latest loss on any CPU */
};

/* "comm,dt" replaces *@fields; "+ip,-cpu" changes them. */
int funcprof_parse_fields(const char *list, u32 *fields);

/* Prints the header, if the format has one. */
struct event_sink funcprof_timeline_begin(struct timeline *timeline);
void funcprof_timeline_free(struct timeline *timeline);

#endif
