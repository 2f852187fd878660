// SPDX-License-Identifier: GPL-2.0
/*
 * funcprof as an ordinary fgraph client: beside other users, beside the function
 * tracer, and where there is no fused path.
 *
 * What the dispatch costs depends on who else is there. So ftrace says when it
 * begins and ends, the task's time stands still in between, and calibration
 * has only the trampolines left to measure.
 */
#include "../trace.h"
#include "../ftrace_internal.h"
#include "fgraph.h"
#include "frame.h"

DEFINE_STATIC_KEY_FALSE(funcprof_graph_key);

static int shared_entry(struct ftrace_graph_ent *trace, struct fgraph_ops *gops);

/*
 * fgraph skips a client's return callback for a moment when users come and go.
 * No return may be missed, so they all come through __funcprof_graph_returned().
 */
static void shared_return(struct ftrace_graph_ret *trace, struct fgraph_ops *gops)
{
}

/* An ops keeps the filter that it is first used with, so calibration has its own. */
static struct fgraph_ops filtered_gops = { .entryfunc = shared_entry, .retfunc = shared_return };
static struct fgraph_ops probe_gops = { .entryfunc = shared_entry, .retfunc = shared_return };
static struct fgraph_ops *active_gops = &probe_gops;

/* The current task's state, unless this call is the hook's own or nothing runs. */
static __always_inline struct funcprof_task *dispatching_task(void)
{
	struct funcprof_task *task = &current->funcprof;

	return funcprof_attached(task) && !raw_cpu_read(funcprof_cpu.lane.busy) ? task : NULL;
}

/* When the dispatch began, or now if that was missed. */
static __always_inline u64 dispatch_mark(struct funcprof_task *task)
{
	if (unlikely(!task->context.dispatch)) {
		task->context.mark = funcprof_now();
		task->context.dispatch = FUNCPROF_INSIDE;
	}
	return task->context.mark;
}

static __always_inline void dispatch_end(struct funcprof_task *task)
{
	funcprof_tend(raw_cpu_ptr(&funcprof_cpu));
	if (likely(task->context.dispatch))
		funcprof_discount(task, task->context.mark);
	task->context.dispatch = 0;
}

/* A timed call's residue is added when it returns. */
static __always_inline void entry_end(struct funcprof_task *task)
{
	if (!(task->context.dispatch & FUNCPROF_TIMED))
		funcprof_pass(raw_cpu_ptr(&funcprof_cpu), task, FUNCPROF_ROUTE_SHARED_SKIPPED);
	dispatch_end(task);
}

/*
 * Where fgraph has no callback, its ops is a stub in ftrace's list, and the
 * trampoline calls fgraph after the list, even if nothing else is in it.
 */
static __always_inline bool list_is_only_a_stub(void)
{
	struct ftrace_ops *first = rcu_dereference_raw_check(ftrace_ops_list);

	return (first->flags & FTRACE_OPS_GRAPH_STUB) &&
	       rcu_access_pointer(first->next) == &ftrace_list_end;
}

static __always_inline bool fgraph_follows_list(void)
{
	return FTRACE_OPS_GRAPH_STUB && !atomic_read(&current->tracing_graph_pause) &&
	       !ftrace_graph_is_dead();
}

void __funcprof_list_begin(void)
{
	struct funcprof_task *task;

	if (list_is_only_a_stub())
		return;

	guard(funcprof_irqsave)();
	task = dispatching_task();
	if (task) {
		dispatch_mark(task);
		task->context.dispatch = FUNCPROF_INSIDE | FUNCPROF_LISTED;
	}
}

void __funcprof_list_end(void)
{
	struct funcprof_task *task;

	if (fgraph_follows_list())
		return;

	guard(funcprof_irqsave)();
	task = dispatching_task();
	if (task)
		entry_end(task);
}

void __funcprof_graph_begin(void)
{
	struct funcprof_task *task;

	guard(funcprof_irqsave)();
	task = dispatching_task();
	if (task) {
		dispatch_mark(task);
		task->context.dispatch &= FUNCPROF_INSIDE | FUNCPROF_LISTED;
	}
}

static int shared_entry(struct ftrace_graph_ent *trace, struct fgraph_ops *gops)
{
	enum funcprof_route route = FUNCPROF_ROUTE_SHARED;
	struct ftrace_ret_stack *ret_stack;
	struct funcprof_task *task;
	struct funcprof_cpu *cpu;
	bool timed;
	u64 now;

	guard(funcprof_irqsave)();
	task = dispatching_task();
	if (!task)
		return 0;

	/*
	 * A task that was preempted in fgraph's dispatch can get here after a stop and
	 * a start: in count mode, or twice, since the new start has another slot.
	 */
	if (unlikely(funcprof_run.settings.mode == FUNCPROF_MODE_COUNT))
		return 0;
	ret_stack = ftrace_graph_get_ret_stack(current, 0);
	if (unlikely(task->context.top == &ret_stack->funcprof))
		return 1;

	cpu = raw_cpu_ptr(&funcprof_cpu);
	now = dispatch_mark(task);
	if (task->context.dispatch & FUNCPROF_LISTED)
		route = FUNCPROF_ROUTE_LISTED;
	timed = funcprof_judge(cpu, task, trace->func) == FUNCPROF_TAKE &&
		funcprof_frame_open(cpu, task, ret_stack, trace->func, now, route);
	task->context.dispatch |= timed ? FUNCPROF_SEEN | FUNCPROF_TIMED : FUNCPROF_SEEN;
	return timed;
}

/* Whether @ip is in funcprof's filter. Interrupts are off. */
bool funcprof_graph_hooks(unsigned long ip)
{
	return ftrace_ops_test(&READ_ONCE(active_gops)->ops, ip, NULL);
}

void __funcprof_graph_entered(unsigned long ip)
{
	struct funcprof_task *task;
	struct funcprof_cpu *cpu;

	guard(funcprof_irqsave)();
	task = dispatching_task();
	if (!task || !task->context.dispatch)
		return;

	/* With no frame to give, fgraph calls no client. */
	cpu = raw_cpu_ptr(&funcprof_cpu);
	if (!(task->context.dispatch & FUNCPROF_SEEN) && cpu->lane.table &&
	    funcprof_graph_hooks(ip) && funcprof_judge(cpu, task, ip) == FUNCPROF_TAKE)
		funcprof_count_untimed(cpu, ip, current->ret_stack ? FUNCPROF_LOST_DEPTH :
								     FUNCPROF_LOST_NO_STACK);

	if (FTRACE_OPS_GRAPH_STUB || !(task->context.dispatch & FUNCPROF_LISTED))
		entry_end(task);
}

void __funcprof_graph_returned(struct ftrace_ret_stack *ret_stack, struct ftrace_graph_ret *trace)
{
	struct funcprof_task *task;
	unsigned long retval = 0;

	guard(funcprof_irqsave)();
	task = dispatching_task();
	if (!task)
		return;

#ifdef CONFIG_FUNCTION_GRAPH_RETVAL
	retval = trace->retval;
#endif
	if (task->context.top == &ret_stack->funcprof)
		funcprof_frame_close(raw_cpu_ptr(&funcprof_cpu), task, ret_stack,
				     dispatch_mark(task), retval);
	dispatch_end(task);
}

void funcprof_graph_follow(bool on)
{
	if (on && funcprof_run.settings.mode != FUNCPROF_MODE_COUNT)
		static_branch_enable(&funcprof_graph_key);
	else
		static_branch_disable(&funcprof_graph_key);
}

static bool only_user;

/* Whether fgraph has no user but funcprof, which may still be calibrating. */
bool funcprof_graph_is_only_user(void)
{
	return READ_ONCE(only_user);
}

void funcprof_graph_users_changed(void)
{
	lockdep_assert_held(&ftrace_lock);
	/* fgraph sets saved_func for as long as it counts an ops as a user. */
	WRITE_ONCE(only_user, ftrace_graph_active == 1 && READ_ONCE(active_gops)->saved_func);
	WRITE_ONCE(funcprof_run.alone, only_user && filtered_gops.saved_func);
	funcprof_refresh();
}

static int graph_hook_start(unsigned long only_ip)
{
	int err = funcprof_hook_filter(only_ip ? &probe_gops.ops : &filtered_gops.ops, only_ip);

	if (err)
		return err;
	WRITE_ONCE(active_gops, only_ip ? &probe_gops : &filtered_gops);
	return register_ftrace_graph(active_gops);
}

static void graph_hook_stop(void)
{
	unregister_ftrace_graph(active_gops);
}

const struct funcprof_hook funcprof_graph_hook = {
	.start = graph_hook_start,
	.stop = graph_hook_stop,
};
