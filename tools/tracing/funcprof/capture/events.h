/* SPDX-License-Identifier: GPL-2.0 */
/* Collecting trace events in a tracefs instance of our own. */
#ifndef FUNCPROF_EVENTS_H
#define FUNCPROF_EVENTS_H

#include <string.h>

#include "profile/event.h"
#include "profile/profile.h"

#define SLOW_CALL_EVENT "funcprof:slow_call"
#define BUFFER_MIN_KB 8
#define BUFFER_MAX_KB 4194304

/* The parts of an event that take work to find out. */
enum event_details {
	DETAIL_PID = BIT(0),
	DETAIL_TEXT = BIT(1),
	DETAIL_PLACE = BIT(2),		/* ip and sym */
	DETAIL_STACK = BIT(3),
	DETAIL_RENAMES = BIT(4),	/* comm as it was at the time, if the task began since */
	DETAIL_COMM = BIT(5),		/* of any event; a slow call brings its own */
};

struct event_request {
	struct strings names;		/* system:event */
	struct pairs filters;		/* by those names: the kernel's filter expression */
	enum event_details details;
	struct strings tids;		/* only these tasks and their new children; none for all */
	u32 child;			/* one of ours that has yet to exec, or 0 */
	const char *cpus;		/* a list; NULL for all */
	u64 buffer_kb;			/* for each CPU; 0 for the kernel's default */
	bool stop_at_slow_call;
};

/* event-names.c: adds the events that match SYSTEM:EVENT or EVENT, which may be globs. */
int funcprof_match_events(const char *pattern, struct strings *names);

struct events;

/* Sets everything up, but collects nothing yet. NULL after an error. */
struct events *funcprof_events_open(const struct event_request *request);
/* Takes NULL too. It must come before funcprof_tracefs_restore(), which removes the instance. */
void funcprof_events_close(struct events *events);
int funcprof_events_start(struct events *events);
/* Hands over, in time order, the events that no earlier one can still turn up for. */
int funcprof_events_read(struct events *events, const struct event_sink *sink);
/* Stops collecting, hands over the rest, and says how many were lost in all. */
int funcprof_events_finish(struct events *events, const struct event_sink *sink, u64 *lost);

/* slow.c; all last until funcprof_tracefs_restore(). The profiler must have been prepared. */
int funcprof_set_slow_threshold(u64 ns);
/* Just before the start: a run that has set no threshold takes the default. */
int funcprof_settle_slow_threshold(void);
/* Has the first slow call end the kernel's top-level trace. */
int funcprof_arm_freeze(void);

/* What follows "system:". */
static inline const char *event_of(const char *name)
{
	const char *colon = strchr(name, ':');

	return colon ? colon + 1 : name;
}

#endif
