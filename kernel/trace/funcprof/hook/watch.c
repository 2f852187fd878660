// SPDX-License-Identifier: GPL-2.0
/*
 * Passing a call's entry and return on to the watchers that are on.
 */
#include "hook/frame.h"
#include "hook/trail.h"

struct watched_return {
	struct funcprof_call	*call;
	u64			total;
	unsigned long		value;
	unsigned int		watchers;
};

void funcprof_watch_entry(struct funcprof_cpu *cpu, unsigned long ip, struct ftrace_regs *fregs)
{
	struct funcprof_task *task = &current->funcprof;
	struct funcprof_call *call = funcprof_top_call(current);

	if (!FUNCPROF_HAS_ARGUMENTS || !fregs || cpu->nmi_depth)
		return;
	if (cpu->watchers & FUNCPROF_WATCH_TRAILS && call->frame.parent == &task->root)
		funcprof_trail_arguments(cpu, task, fregs);
	if (IS_ENABLED(CONFIG_FUNCPROF_BY_ARG) && cpu->watchers & FUNCPROF_WATCH_VALUES)
		funcprof_values_entry(call, ip, fregs);
}

static void tell_collectors(void *data)
{
	const struct watched_return *event = data;

	if (IS_ENABLED(CONFIG_FUNCPROF_ERRORS) && event->watchers & FUNCPROF_WATCH_ERRORS)
		funcprof_errors_return(event->call, event->total, event->value);
	if (IS_ENABLED(CONFIG_FUNCPROF_BY_ARG) && event->watchers & FUNCPROF_WATCH_VALUES)
		funcprof_values_return(event->call, event->total, event->value);
}

void funcprof_watch_return(struct funcprof_cpu *cpu, struct funcprof_call *call, u64 total,
			   unsigned long value)
{
	struct watched_return event = { call, total, value, cpu->watchers };

	if (cpu->nmi_depth)
		return;
	if (event.watchers & FUNCPROF_WATCH_TRAILS || current->funcprof.context.trail)
		funcprof_trail_return(cpu, &current->funcprof, call, total, value);
	/* Calibration's calls are nobody's. */
	if (event.watchers & ~FUNCPROF_WATCH_TRAILS && call->frame.active &&
	    READ_ONCE(funcprof_run.recording))
		funcprof_call_out(cpu, tell_collectors, &event);
}
