/* SPDX-License-Identifier: GPL-2.0 */
/* What the verbs that print events as they come have in common. */
#ifndef FUNCPROF_LIVE_H
#define FUNCPROF_LIVE_H

#include "capture/events.h"
#include "cmd/capture.h"

struct live {
	struct profiler profiler;
	struct event_request request;
	struct events *events;		/* once it is prepared */
	u64 threshold_ns;		/* 0: no slow calls, and so no profiler */
	enum format format;
	bool filter_tasks;		/* only the events of -p, or else of the command */
};

/* --freeze, --buffer-size, --format and the profiler's options. Its input is a struct live *. */
extern const struct argp funcprof_live_argp;

/* A duration above 0. */
int funcprof_parse_threshold(const char *option, const char *text, u64 *ns);

/* Sets the kernel up. Whatever the result, call funcprof_live_finish() later. */
struct events *funcprof_live_prepare(struct live *live);
/* Runs the command, and passes events on until the end. */
int funcprof_live_run(struct live *live, struct events *events, const struct event_sink *sink);
/* Puts everything back, and turns @result into the exit status. */
int funcprof_live_finish(struct live *live, int result);

#endif
