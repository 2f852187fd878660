/* SPDX-License-Identifier: GPL-2.0 */
/* Trace events, as capture/ hands them to the views. What they point to lasts for one call. */
#ifndef FUNCPROF_EVENT_H
#define FUNCPROF_EVENT_H

#include "base/base.h"

/* As in the kernel's include/trace/events/funcprof.h. */
enum retval_type { RETVAL_UNKNOWN, RETVAL_NUMBER, RETVAL_ADDRESS };

/* The fields of funcprof:slow_call. */
struct slow_call {
	const char *function, *module, *caller;		/* NULL if not known */
	u64 duration_ns, sleep_ns, runq_ns, irq_ns;
	s64 retval;
	enum retval_type retval_type;
};

/* A string is NULL, and @pid or @ip is 0, if it is not known or was not asked for. */
struct event {
	u64 time_ns;			/* CLOCK_MONOTONIC */
	u32 cpu, tid, pid;
	const char *comm;
	const char *name;		/* system:event */
	const char *text;		/* its fields, by its own format */
	u64 ip;				/* where it was fired */
	const char *sym;
	struct strings stack;		/* the innermost frame first */
	const struct slow_call *slow;
};

/* Events that a CPU's buffer had no room for. It is told of before any event that follows them. */
struct loss {
	u32 cpu;
	u64 count;			/* 0 if the kernel could not say */
	u64 until_ns;			/* the time of the CPU's next event */
};

struct event_sink {
	void (*event)(void *data, const struct event *event);
	void (*loss)(void *data, const struct loss *loss);
	void *data;
};

#endif
