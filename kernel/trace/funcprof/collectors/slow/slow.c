// SPDX-License-Identifier: GPL-2.0
/*
 * Slow calls: the threshold, and the trace event for a call that reaches it. They are found
 * by the profiler and kept in the trace, so this adds only two files to the profiler's.
 */
#include "core/feedback.h"
#include "core/files.h"
#include "hook/slow.h"
#include "lib/value.h"

#define CREATE_TRACE_POINTS
#include <trace/events/funcprof.h>

/* Slow calls that returned where RCU cannot be used, or whose event would feed a loop. */
static atomic_long_t missed;

struct slow_return {
	const struct funcprof_call	*call;
	u64				total;
	unsigned long			retval;
};

static u64 to_ns(u64 ticks)
{
	return funcprof_ticks_to_ns(ticks, funcprof_run.clock.khz);
}

static void set_retval(struct funcprof_slow_call *slow, unsigned long value)
{
	if (!IS_ENABLED(CONFIG_FUNCTION_GRAPH_RETVAL))
		return;

	slow->retval_type = FUNCPROF_RETVAL_NUMBER;
	if (funcprof_errno_in(value)) {
		slow->retval = (int)value;
	} else if (!funcprof_is_address(value)) {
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

	if (!rcu_is_watching() || funcprof_feedback_mutes_call(slow.duration_ns)) {
		atomic_long_inc(&missed);
		return;
	}

	slow.caller = funcprof_real_return(frame, call->ret);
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

/* With its unit, so that what is read can be written back. */
static int threshold_show(struct seq_file *m, const struct funcprof_control *control)
{
	u64 ns = atomic64_read(&funcprof_run.slow_ns);

	seq_printf(m, "%llu%s\n", ns, ns ? "ns" : "");
	return 0;
}

static int threshold_store(const struct funcprof_control *control, const char *text)
{
	u64 ns;
	int err = funcprof_read_duration(control, text, &ns);

	if (err)
		return err;
	atomic64_set(&funcprof_run.slow_ns, ns);
	funcprof_refresh();
	return 0;
}

static int missed_show(struct seq_file *m, const struct funcprof_control *control)
{
	seq_printf(m, "%lu\n", atomic_long_read(&missed));
	return 0;
}

static int __init slow_init(void)
{
	static const struct funcprof_control controls[] __initconst = {
		{ "slow_threshold", threshold_show, threshold_store, .any_time = true },
		{ "slow_missed", missed_show },
		{}
	};

	if (!funcprof_profiler.dir)
		return 0;
	return funcprof_add_controls(&funcprof_profiler, funcprof_profiler.dir, controls);
}
device_initcall(slow_init);
