// SPDX-License-Identifier: GPL-2.0
/*
 * options/sleep-time and options/graph-time, which choose what trace_stat shows.
 *
 * They are flags of the graph tracer, which has one set of flags for all instances.
 * The profiler belongs to the top level, so it keeps the values that were written
 * there, and the top level's files show those.
 */
#include "../../trace.h"
#include "hook/fgraph.h"
#include "hook/hook.h"

/* A flag of the graph tracer is being written in @tr. */
void funcprof_graph_set_flag(struct trace_array *tr, u32 bit, bool set)
{
	if (!(tr->flags & TRACE_ARRAY_FL_GLOBAL))
		return;

	if (bit == TRACE_GRAPH_SLEEP_TIME)
		WRITE_ONCE(funcprof_run.sleep_time, set);
	if (bit == TRACE_GRAPH_GRAPH_TIME) {
		WRITE_ONCE(funcprof_run.graph_time, set);
		funcprof_refresh();
	}
}

/* The @flags of @tracer, as the files of @tr are to show them. */
u32 funcprof_tracer_flags(struct trace_array *tr, const struct tracer *tracer, u32 flags)
{
	if (!(tr->flags & TRACE_ARRAY_FL_GLOBAL) || strcmp(tracer->name, "function_graph"))
		return flags;

	return (flags & ~(TRACE_GRAPH_SLEEP_TIME | TRACE_GRAPH_GRAPH_TIME)) |
	       (READ_ONCE(funcprof_run.sleep_time) ? TRACE_GRAPH_SLEEP_TIME : 0) |
	       (READ_ONCE(funcprof_run.graph_time) ? TRACE_GRAPH_GRAPH_TIME : 0);
}
