/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The accounting of a timed call, which every route shares. Contexts as in hook.h.
 *
 * A frame that the short entry opens is *lean*: it is active, on this CPU, in
 * the running profile, and has neither slept nor been interrupted. Whatever
 * ends any of that makes it *full* first, and so sends it to the full return.
 * In paths mode a lean frame has its node too.
 */
#ifndef _FUNCPROF_FRAME_H
#define _FUNCPROF_FRAME_H

#include "hook/call.h"
#include "hook/gate.h"

static inline bool funcprof_can_fuse(void)
{
#ifdef CONFIG_XEN_PV
	if (cpu_feature_enabled(X86_FEATURE_XENPV))
		return false;
#endif
	return IS_ENABLED(CONFIG_FUNCPROF_FUSED);
}

#ifdef CONFIG_FUNCPROF_TIME

/* The caller sets @frame->start. */
static __always_inline void funcprof_frame_link(struct funcprof_task *task,
						struct funcprof_frame *frame,
						struct funcprof_record *record)
{
	record->hits++;
	record->active++;
	frame->record = record;
	frame->child = 0;
	frame->overhead = task->overhead;
	frame->parent = task->context.top;
	task->context.top = frame;
}

/* Open a frame that has no record. Sample mode times such a call only for its caller's sake. */
static __always_inline void funcprof_callee_open(struct funcprof_table *table,
						 struct funcprof_task *task,
						 struct funcprof_frame *frame, u64 now,
						 enum funcprof_route route)
{
	*frame = (struct funcprof_frame){
		.parent		= task->context.top,
		.start		= now,
		.overhead	= task->overhead,
		.child		= FUNCPROF_FRAME_FULL,
		.table		= table,
		.route		= route,
	};
	task->context.top = frame;
	table->passes[route]++;
}

/* What tells a call of @ip that returns to @ret from the other calls under its parent. */
static __always_inline union funcprof_node_key funcprof_call_key(unsigned long ip,
								 unsigned long ret)
{
	union funcprof_node_key key = { .words = {} };

	key.ip = ip;
	key.site = funcprof_is_handler(ret) ? 0 : ret - 1;
	return key;
}

/* Whether @frame, which is returning, is of the running profile. Older ones are in no list. */
static __always_inline bool funcprof_frame_is_top(const struct funcprof_task *task,
						  const struct funcprof_frame *frame)
{
	return funcprof_attached(task) && task->context.top == frame;
}

/* The time of a call that took @raw ticks by the clock. It can be negative. */
static __always_inline s64 funcprof_frame_time(const struct funcprof_task *task,
					       const struct funcprof_frame *frame, u64 raw,
					       enum funcprof_route route)
{
	u64 time = raw - task->overhead;

	/* Left to reorder the terms, gcc needs more registers and instructions. */
	OPTIMIZER_HIDE_VAR(time);
	return time + frame->overhead - funcprof_run.fixed_costs[route].inside;
}

static __always_inline void funcprof_frame_unlink(struct funcprof_task *task,
						  struct funcprof_frame *frame, u64 total,
						  enum funcprof_route route)
{
	struct funcprof_frame *parent = frame->parent;

	task->context.top = parent;
	parent->child += total;
	task->overhead += funcprof_run.fixed_costs[route].total;
}

/* Whether sleep-time or graph-time is off, so that trace_stat shows only part of each call. */
static __always_inline bool funcprof_hides_time(void)
{
	return !READ_ONCE(funcprof_run.sleep_time) || !READ_ONCE(funcprof_run.graph_time);
}

/* That part of the full @frame. */
static __always_inline u64 funcprof_shown_time(const struct funcprof_frame *frame, u64 total,
					       u64 self)
{
	bool sleep_time = READ_ONCE(funcprof_run.sleep_time);

	if (READ_ONCE(funcprof_run.graph_time))
		return sleep_time ? total : total - frame->sleep;
	return sleep_time ? self + frame->own_sleep : self;
}

/* What is to become of a call that is being entered. */
enum funcprof_verdict {
	FUNCPROF_IGNORE,	/* it is the hook's own, or nothing is being recorded */
	FUNCPROF_SKIP,		/* it is out of scope */
	FUNCPROF_TAKE,
};

bool __funcprof_in_subtree(const struct funcprof_task *task, unsigned long ip);

static __always_inline enum funcprof_verdict
funcprof_judge(struct funcprof_cpu *cpu, const struct funcprof_task *task, unsigned long ip)
{
	if (unlikely(cpu->dest.busy))
		return FUNCPROF_IGNORE;
	if (unlikely(!cpu->dest.table)) {
		funcprof_unrecorded(cpu);
		return FUNCPROF_IGNORE;
	}
	if (!funcprof_in_scope(cpu, task) ||
	    (funcprof_run.subtree && !__funcprof_in_subtree(task, ip)))
		return FUNCPROF_SKIP;
	return FUNCPROF_TAKE;
}

bool funcprof_frame_open(struct funcprof_cpu *cpu, struct funcprof_task *task,
			 struct funcprof_frame *frame, unsigned long ip, unsigned long ret, u64 now,
			 enum funcprof_route route);
void funcprof_frame_make_full(struct funcprof_task *task, struct funcprof_frame *frame);
void funcprof_frame_close(struct funcprof_cpu *cpu, struct funcprof_task *task,
			  struct funcprof_call *call, u64 now, unsigned long retval);
void funcprof_count_untimed(struct funcprof_cpu *cpu, unsigned long ip, enum funcprof_loss cause);

/* The current task's top @call returned @retval at @now. The time since is the hook's. */
static __always_inline void funcprof_call_close(struct funcprof_call *call, u64 now,
						unsigned long retval)
{
	struct funcprof_cpu *cpu = raw_cpu_ptr(&funcprof_cpu);
	struct funcprof_task *task = &current->funcprof;

	if (unlikely(!funcprof_frame_is_top(task, &call->frame)))
		return;

	funcprof_frame_close(cpu, task, call, now, retval);
	funcprof_refill(cpu);
	funcprof_discount(task, now);
}

/* Whether a call of @ip that is taken can go on the shadow stack. If not, it is counted. */
static __always_inline bool funcprof_can_time(struct funcprof_cpu *cpu, unsigned long ip)
{
	const struct funcprof_stack *stack = &current->funcprof.stack;

	if (likely(funcprof_may_push(current)) && !ftrace_graph_is_dead())
		return true;
	funcprof_count_untimed(cpu, ip, stack->next && stack->next == stack->end ?
					FUNCPROF_LOST_DEPTH : FUNCPROF_LOST_NO_STACK);
	return false;
}

void funcprof_frames_deactivate(struct funcprof_task *task);
void funcprof_frames_activate(struct funcprof_cpu *cpu, struct funcprof_task *task);
void funcprof_frames_slept(struct funcprof_task *task, u64 sleep, u64 runq);
void funcprof_frames_interrupted(struct funcprof_task *task, u64 irq);

/* timed.c */
bool funcprof_timed_hooks(unsigned long ip);

/* shared_path.c; it may sleep. */
void funcprof_graph_follow(bool on);

#else

static inline void funcprof_frames_deactivate(struct funcprof_task *task) { }
static inline void funcprof_frames_activate(struct funcprof_cpu *cpu,
					    struct funcprof_task *task) { }
static inline void funcprof_frames_slept(struct funcprof_task *task, u64 sleep, u64 runq) { }
static inline void funcprof_frames_interrupted(struct funcprof_task *task, u64 irq) { }
static inline void funcprof_graph_follow(bool on) { }

#endif /* CONFIG_FUNCPROF_TIME */

#ifdef CONFIG_FUNCPROF_FUSED
void funcprof_fused_init(void);
#else
static inline void funcprof_fused_init(void) { }
#endif

#endif /* _FUNCPROF_FRAME_H */
