// SPDX-License-Identifier: GPL-2.0
/*
 * Slow calls: the threshold, and the trace event for a call that reaches it.
 */
#include <linux/uaccess.h>

#include "collectors/functions/control.h"
#include "core/feedback.h"
#include "hook/slow.h"

#define CREATE_TRACE_POINTS
#include <trace/events/funcprof.h>

/* Written under funcprof_mutex, and read by each CPU as it is refreshed. */
static atomic64_t threshold_ns;

/* Slow calls that returned where RCU cannot be used, or whose event would feed a loop. */
static atomic_long_t missed;

u64 funcprof_slow_threshold(void)
{
	return atomic64_read(&threshold_ns);
}

void funcprof_slow_set_threshold(u64 ns)
{
	lockdep_assert_held(&funcprof_mutex);
	atomic64_set(&threshold_ns, ns);
	funcprof_refresh();
}

unsigned long funcprof_slow_missed(void)
{
	return atomic_long_read(&missed);
}

/* The threshold in ticks, rounded up, or U64_MAX. Calibration must see none. */
u64 funcprof_slow_limit(void)
{
	u64 ns = funcprof_slow_threshold();

	if (!ns || !READ_ONCE(funcprof_run.recording))
		return U64_MAX;
	return funcprof_ns_to_ticks(ns, funcprof_run.clock.khz);
}

struct slow_return {
	const struct funcprof_call	*call;
	u64				total;
	unsigned long			retval;
};

static u64 to_ns(u64 ticks)
{
	return funcprof_ticks_to_ns(ticks, funcprof_run.clock.khz);
}

/* The function's type is unknown, so go by what the register looks like. */
static void set_retval(struct funcprof_slow_call *slow, unsigned long value)
{
	if (!IS_ENABLED(CONFIG_FUNCTION_GRAPH_RETVAL))
		return;

	slow->retval_type = FUNCPROF_RETVAL_NUMBER;
	if (value == (u32)value && IS_ERR_VALUE((long)(int)value)) {
		/* An errno in an int, which leaves the upper half clear. */
		slow->retval = (int)value;
	} else if (value < TASK_SIZE_MAX || IS_ERR_VALUE(value)) {
		slow->retval = value;
	} else {
		slow->retval_type = FUNCPROF_RETVAL_ADDRESS;
		slow->retval = 1;
	}
}

static void emit(void *data)
{
	const struct slow_return *event = data;
	const struct funcprof_call *call = event->call;
	const struct funcprof_frame *frame = &call->frame;
	struct funcprof_slow_call slow = {
		.func = READ_ONCE(frame->record->ip),
		.duration_ns = to_ns(event->total),
		.sleep_ns = to_ns(frame->sleep),
		.runq_ns = to_ns(frame->runq),
		.irq_ns = to_ns(frame->irq),
	};
	int index = 0;

	if (!rcu_is_watching() || funcprof_feedback_mutes_call(slow.duration_ns)) {
		atomic_long_inc(&missed);
		return;
	}

	/* After a tail call from a profiled function, the address is in that one's frame. */
	slow.caller = ftrace_graph_ret_addr(current, &index, call->ret, call->retp);
	set_retval(&slow, event->retval);
	trace_slow_call(&slow);
}

/* Contexts as in hook.h. The caller takes the time that this costs out of the open calls. */
void funcprof_slow_report(struct funcprof_cpu *cpu, struct funcprof_call *call, u64 total,
			  unsigned long retval)
{
	struct slow_return event = { .call = call, .total = total, .retval = retval };

	funcprof_call_out(cpu, emit, &event);
}
