/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The ways through the hook. Each has its own cost, which a start measures.
 */
#ifndef _FUNCPROF_ROUTE_H
#define _FUNCPROF_ROUTE_H

#include <linux/types.h>

enum funcprof_route {
	/* A timed call on the fused path. */
	FUNCPROF_ROUTE_FAST,		/* the short entry and the short return */
	FUNCPROF_ROUTE_SEARCHED,	/* the same, after a wrong first probe or guess */
	FUNCPROF_ROUTE_MIXED,		/* the short entry and the full return */
	FUNCPROF_ROUTE_FULL,		/* the full entry and the full return */
	FUNCPROF_ROUTE_UNDER_SPLIT,	/* the same in sample mode, if the caller is being split */

	/* A timed call on the shared path. */
	FUNCPROF_ROUTE_SHARED,
	FUNCPROF_ROUTE_LISTED,		/* from ftrace's list of callbacks */

	/* In sample mode, a call on the fused path that is timed only for its caller's sake. */
	FUNCPROF_ROUTE_CALLEE,

	/* A call that is only counted, in count or sample mode. */
	FUNCPROF_ROUTE_COUNT,		/* counted in its record */
	FUNCPROF_ROUTE_TALLY,		/* counted by the trampoline */

	/* A call that is not taken. */
	FUNCPROF_ROUTE_SKIPPED,		/* by the full entry, or by count mode's callback */
	FUNCPROF_ROUTE_SHARED_SKIPPED,	/* on the shared path */
	FUNCPROF_ROUTE_SHUT_OUT,	/* at the gate, like all others */
	FUNCPROF_ROUTE_NO_ROOT,		/* at the gate, as no root of the subtree */

	/* No call, but the hooks of a context that has no timed call open. */
	FUNCPROF_ROUTE_SWITCH,
	FUNCPROF_ROUTE_INTERRUPT,

	FUNCPROF_ROUTES
};

/* The route of the calls in funcprof_tallied, which is the quickest that sample mode has. */
#define FUNCPROF_ROUTE_TALLIED \
	(IS_ENABLED(CONFIG_FUNCPROF_TRAMPOLINES) ? FUNCPROF_ROUTE_TALLY : FUNCPROF_ROUTE_COUNT)

/* Whether a call on @route is counted, and nothing else is recorded of it. */
static inline bool funcprof_route_counts(enum funcprof_route route)
{
	return route >= FUNCPROF_ROUTE_CALLEE && route <= FUNCPROF_ROUTE_TALLY;
}

/* Whether a call on @route, in a mode that times calls, keeps to the fused path. */
static inline bool funcprof_route_is_fused(enum funcprof_route route)
{
	return route <= FUNCPROF_ROUTE_UNDER_SPLIT || funcprof_route_counts(route) ||
	       route == FUNCPROF_ROUTE_SKIPPED || route == FUNCPROF_ROUTE_SHUT_OUT ||
	       route == FUNCPROF_ROUTE_NO_ROOT;
}

/* What a route adds to a call, in ticks. */
struct funcprof_cost {
	u64	total;
	u64	inside;		/* the part between the entry and return time stamps */
};

#endif /* _FUNCPROF_ROUTE_H */
