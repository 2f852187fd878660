// SPDX-License-Identifier: GPL-2.0
/*
 * The shared path: for a function that another tracer hooks too, and for all where there is
 * no fused path. The architecture's code for fgraph displaces the return address.
 *
 * What ftrace's dispatch costs depends on who else is there. So the task's time stands still
 * from its beginning to its end, and calibration has only the trampolines left to measure.
 */
#include "../../../trace.h"
#include "../../../ftrace_internal.h"
#include "hook/entry/shared_path.h"
#include "hook/frame.h"
#include "hook/watch.h"

DEFINE_STATIC_KEY_FALSE(funcprof_graph_key);

/* Whether a profile runs on the current @task, and this call is not the hook's own. */
static __always_inline bool is_accounted(const struct funcprof_task *task)
{
	return likely(funcprof_attached(task)) && likely(!raw_cpu_read(funcprof_cpu.dest.busy));
}

static __always_inline void dispatch_begin_at(struct funcprof_task *task, u64 now)
{
	funcprof_dispatch_mark(task, now);
	task->context.dispatch = FUNCPROF_INSIDE;
}

/* Note that a dispatch is under way. Returns is_accounted(), without which nothing is noted. */
static __always_inline bool dispatch_begin(struct funcprof_task *task)
{
	if (!is_accounted(task))
		return false;
	if (!funcprof_in_dispatch(task))
		dispatch_begin_at(task, funcprof_now());
	return true;
}

static __always_inline void dispatch_end(struct funcprof_task *task)
{
	funcprof_refill(raw_cpu_ptr(&funcprof_cpu));
	if (likely(task->context.dispatch))
		funcprof_discount(task, funcprof_dispatch_start(task));
	task->context.dispatch = 0;
}

/* A timed call's fixed cost is added when it returns. */
static __always_inline void entry_end(struct funcprof_task *task)
{
	bool timed = task->context.dispatch & FUNCPROF_TIMED;

	dispatch_end(task);
	if (!timed)
		funcprof_pass(raw_cpu_ptr(&funcprof_cpu), task, FUNCPROF_ROUTE_SHARED_SKIPPED);
}

/*
 * Where fgraph has no callback, an ops that hooks returns is a stub in ftrace's list, and the
 * trampoline calls function_graph_enter() after the list, even if nothing else is in it.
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
	struct funcprof_task *task = &current->funcprof;

	if (list_is_only_a_stub())
		return;

	guard(funcprof_irqsave)();
	if (dispatch_begin(task))
		task->context.dispatch = FUNCPROF_INSIDE | FUNCPROF_LISTED;
}

void __funcprof_list_end(void)
{
	struct funcprof_task *task = &current->funcprof;

	if (fgraph_follows_list())
		return;

	guard(funcprof_irqsave)();
	if (is_accounted(task))
		entry_end(task);
}

/* A task that was preempted on its way here can arrive a stop and a start later, in count mode. */
static __always_inline bool is_taken(struct funcprof_task *task, unsigned long ip)
{
	return likely(funcprof_run.settings.mode != FUNCPROF_MODE_COUNT) &&
	       funcprof_judge(raw_cpu_ptr(&funcprof_cpu), task, ip) == FUNCPROF_TAKE;
}

/* The return address of this call of @ip, as it was before fgraph or a probe displaced it. */
static __always_inline unsigned long call_site(unsigned long ret, unsigned long ip,
					       unsigned long *retp)
{
	const struct ftrace_ret_stack *frame;

	if (unlikely(ret == funcprof_graph_handler()) && !funcprof_call_returns(current)) {
		frame = ftrace_graph_get_ret_stack(current, 0);
		if (frame && frame->func == ip && frame->retp == retp)
			ret = frame->ret;
	}
	return unlikely(funcprof_is_probe_handler(ret)) ? funcprof_first_return(ret, retp) : ret;
}

/* Time a call that is taken, or else count it. Returns whether it is on the shadow stack. */
static __always_inline bool take(struct funcprof_task *task, unsigned long ret, unsigned long ip,
				 unsigned long *retp)
{
	struct funcprof_cpu *cpu = raw_cpu_ptr(&funcprof_cpu);
	enum funcprof_route route = task->context.dispatch & FUNCPROF_LISTED ?
				    FUNCPROF_ROUTE_LISTED : FUNCPROF_ROUTE_SHARED;
	bool keeps_sites = funcprof_run.settings.mode != FUNCPROF_MODE_TIME;
	unsigned long site = keeps_sites ? call_site(ret, ip, retp) : 0;
	u64 start = funcprof_dispatch_start(task);
	struct funcprof_call *call;

	if (!funcprof_can_time(cpu, ip))
		return false;

	call = funcprof_push(current, ret, retp, 0, true);
	if (unlikely(!funcprof_frame_open(cpu, task, &call->frame, ip, site, start, route))) {
		funcprof_pop(current, call, true);
		return false;
	}
	funcprof_dispatch_mark(task, start);
	task->context.dispatch |= FUNCPROF_TIMED;
	return true;
}

bool funcprof_shared_enter(unsigned long ret, unsigned long ip, unsigned long *retp)
{
	struct funcprof_task *task = &current->funcprof;
	bool timed;

	guard(funcprof_irqsave)();
	if (!dispatch_begin(task))
		return false;

	timed = (!FTRACE_OPS_GRAPH_STUB || funcprof_timed_hooks(ip)) && is_taken(task, ip) &&
		take(task, ret, ip, retp);
	entry_end(task);
	return timed;
}

/* The same as take(), from a callback; it displaces the return address too. */
static __always_inline void divert(struct funcprof_task *task, unsigned long ip,
				   unsigned long parent_ip, struct ftrace_ops *ops,
				   struct ftrace_regs *fregs)
{
#ifdef CONFIG_FUNCPROF_TRAMPOLINES
	unsigned long *retp = (unsigned long *)ftrace_regs_get_stack_pointer(fregs);

	if (take(task, *retp, ip, retp))
		*retp = funcprof_graph_handler();
#else
	/* Only the architecture knows where the return address is. It may also decline. */
	task->context.dispatch |= FUNCPROF_ASKING;
	ftrace_graph_func(ip, parent_ip, ops, fregs);
	if (unlikely(task->context.dispatch & FUNCPROF_ASKING))
		funcprof_count_untimed(raw_cpu_ptr(&funcprof_cpu), ip, FUNCPROF_LOST_NO_STACK);
	task->context.dispatch &= ~FUNCPROF_ASKING;
#endif
}

void funcprof_shared_callback(unsigned long ip, unsigned long parent_ip, struct ftrace_ops *ops,
			      struct ftrace_regs *fregs)
{
	struct funcprof_task *task = &current->funcprof;

	guard(funcprof_irqsave)();
	if (!dispatch_begin(task))
		return;

	if (is_taken(task, ip))
		divert(task, ip, parent_ip, ops, fregs);
	if (unlikely(raw_cpu_read(funcprof_cpu.watchers)) &&
	    task->context.dispatch & FUNCPROF_TIMED)
		funcprof_watch_entry(raw_cpu_ptr(&funcprof_cpu), ip, fregs);
	if (!(task->context.dispatch & FUNCPROF_LISTED))
		entry_end(task);
}

/* The call is fgraph's. Without callbacks, it may be funcprof's too, or only that. */
static noinline int others_enter(unsigned long ret, unsigned long ip, unsigned long frame_pointer,
				 unsigned long *retp, struct ftrace_regs *fregs)
{
	struct funcprof_task *task = &current->funcprof;
	bool timed = false;
	int err = -EBUSY;

	scoped_guard(funcprof_irqsave) {
		if (dispatch_begin(task) && FTRACE_OPS_GRAPH_STUB && funcprof_timed_hooks(ip) &&
		    is_taken(task, ip))
			timed = take(task, ret, ip, retp);
	}

	if (!FTRACE_OPS_GRAPH_STUB || READ_ONCE(ftrace_graph_active))
		err = fgraph_enter_regs(timed ? funcprof_graph_handler() : ret, ip, frame_pointer,
					retp, fregs);

	guard(funcprof_irqsave)();
	if (is_accounted(task) && task->context.dispatch)
		entry_end(task);
	return timed ? 0 : err;
}

int funcprof_shared_graph_enter(unsigned long ret, unsigned long ip, unsigned long frame_pointer,
				unsigned long *retp, struct ftrace_regs *fregs)
{
	struct funcprof_task *task = &current->funcprof;
	/* An interrupt may change the flags meanwhile. It puts them back, or ends the dispatch. */
	u8 dispatch = data_race(task->context.dispatch);

	/* That flag is only ever set with interrupts off. */
	if (!IS_ENABLED(CONFIG_FUNCPROF_TRAMPOLINES) && dispatch & FUNCPROF_ASKING) {
		task->context.dispatch &= ~FUNCPROF_ASKING;
		return take(task, ret, ip, retp) ? 0 : -EBUSY;
	}

	/* The end of the list will account for this. */
	if (!FTRACE_OPS_GRAPH_STUB && dispatch & FUNCPROF_LISTED)
		return fgraph_enter_regs(ret, ip, frame_pointer, retp, fregs);
	return others_enter(ret, ip, frame_pointer, retp, fregs);
}

/*
 * If the top call, which returned at @now, would only go on to fgraph, then close it and return
 * true. That saves a second, mispredicted trip through return_to_handler. Without callbacks,
 * fgraph's return comes before funcprof's.
 */
static __always_inline bool hand_over(FUNCPROF_RETURN_ARG arg, u64 now)
{
	struct funcprof_call *call = funcprof_top_call(current);
	struct funcprof_task *task = &current->funcprof;

	if (FTRACE_OPS_GRAPH_STUB || call->ret != funcprof_graph_handler() ||
	    call[-1].mark == call->mark)
		return false;

	if (likely(funcprof_frame_is_top(task, &call->frame)))
		funcprof_frame_close(raw_cpu_ptr(&funcprof_cpu), task, call, now,
				     funcprof_return_value(arg));
	funcprof_pop(current, call, true);
	return true;
}

/*
 * Pass on a return that is fgraph's, and came at *@now. It runs with the interrupt @flags
 * of the caller. Returns true if funcprof has the same call, which is then to end at *@now.
 *
 * Each trip through return_to_handler is charged one fixed cost. With @handed_over, closing
 * funcprof's call has charged it, so a further call of funcprof's makes a trip of its own.
 */
static __always_inline bool others_return(FUNCPROF_RETURN_ARG arg, unsigned long flags, u64 *now,
					  unsigned long *ret, bool handed_over)
{
	struct funcprof_task *task = &current->funcprof;
	bool both;

	if (is_accounted(task) && !funcprof_in_dispatch(task))
		dispatch_begin_at(task, *now);

	raw_local_irq_restore(flags);
	*ret = fgraph_return(arg);
	raw_local_irq_disable();

	both = !handed_over && funcprof_call_follows(*ret);
	if (is_accounted(task) && task->context.dispatch) {
		/* Closing the call takes the time since then out of the others. */
		if (both && task->context.top == &funcprof_top_call(current)->frame) {
			*now = funcprof_dispatch_start(task);
			task->context.dispatch = 0;
			return true;
		}
		dispatch_end(task);
		if (!handed_over)
			task->overhead += funcprof_run.graph_return;
	}
	if (both)
		*now = funcprof_now();
	return both;
}

/* Whoever's call it is, the clock is read at the same points, so one fixed cost suits all. */
unsigned long funcprof_shared_return(FUNCPROF_RETURN_ARG arg)
{
	unsigned long flags, ret;
	bool ours = true;
	u64 now;

	raw_local_irq_save(flags);
	now = funcprof_now();
	if (!funcprof_call_returns(current))
		ours = others_return(arg, flags, &now, &ret, false);
	else if (hand_over(arg, now))
		ours = others_return(arg, flags, &now, &ret, true);

	if (ours) {
		struct funcprof_call *call = funcprof_top_call(current);

		ret = call->ret;
		funcprof_call_close(call, now, funcprof_return_value(arg));
		/* An interrupt that is waiting for the hook may unwind, and will look there. */
		if (IS_ENABLED(CONFIG_X86_64))
			WRITE_ONCE(*call->retp, ret);
		funcprof_pop(current, call, true);
	}
	raw_local_irq_restore(flags);
	return ret;
}

void funcprof_graph_follow(bool on)
{
	if (on && funcprof_run.settings.mode != FUNCPROF_MODE_COUNT)
		static_branch_enable(&funcprof_graph_key);
	else
		static_branch_disable(&funcprof_graph_key);

	if (on && funcprof_sampling())
		static_branch_enable(&funcprof_sample_key);
	else
		static_branch_disable(&funcprof_sample_key);
}
