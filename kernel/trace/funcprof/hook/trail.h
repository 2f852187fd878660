/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A trail: all that happens under an outermost timed call, kept until it returns. If it was slow,
 * the trail goes to the profile, as a tree; otherwise its memory is used again. Contexts as in
 * hook.h.
 *
 * A call is added when it returns, so it comes after its callees.
 */
#ifndef _FUNCPROF_TRAIL_H
#define _FUNCPROF_TRAIL_H

#include <linux/llist.h>

#include "hook/watch.h"

/* Added to a step's place, which is aligned. */
enum funcprof_step_kind {
	FUNCPROF_STEP_CALL,
	FUNCPROF_STEP_SWITCH,
	FUNCPROF_STEP_HARDIRQ,
	FUNCPROF_STEP_SOFTIRQ,
	FUNCPROF_STEP_KINDS
};

/**
 * struct funcprof_step - a call, a time off the CPU, or an interrupt
 * @record: a call's function; NULL if there was no memory for it
 * @place: where on the shadow stack it was, or would have been, plus its kind
 * @start: when it began, less all that the hook had cost the task by then
 * @total: its ticks
 * @value: what a call returned; the ticks of a switch that were spent runnable
 */
struct funcprof_step {
	const struct funcprof_record	*record;
	unsigned long			place;
	u64				start;
	u64				total;
	u64				value;
};

/* Two fit in a page of a pool. */
#define FUNCPROF_CHUNK_STEPS	50

/* A piece of a trail. Whoever is done with it gives it back to the list @home, of one CPU. */
struct funcprof_trail_chunk {
	struct llist_node		node;
	struct llist_head		*home;
	struct funcprof_trail_chunk	*next;
	struct funcprof_step		steps[FUNCPROF_CHUNK_STEPS];
};

/**
 * struct funcprof_trail - takes the place of the first steps of its first chunk
 * @next: the place for the next step
 * @end: where the short return must stop adding
 * @last: the chunk that @next is in
 * @earlier: the steps in the chunks before that
 * @missing: the steps that were left out
 * @broken: whether memory ran out, so that it cannot be used
 * @has_arguments: whether the next is set
 * @arguments: the outermost call's
 * @node: once it is a tree, in the profile's list. The rest is set then too.
 * @time_ns: local_clock() at the return
 * @cpu: where that was
 * @pid: the task's id; 0 in an interrupt
 * @comm: its name, or that of the interrupt's kind
 */
struct funcprof_trail {
	struct funcprof_step		*next;
	struct funcprof_step		*end;
	struct funcprof_trail_chunk	*last;
	unsigned int			earlier;
	unsigned long			missing;
	bool				broken;
	bool				has_arguments;
	unsigned long			arguments[FUNCPROF_ARGUMENTS];

	struct llist_node		node;
	u64				time_ns;
	int				cpu;
	pid_t				pid;
	char				comm[TASK_COMM_LEN];
};

#define FUNCPROF_TRAIL_STEPS \
	DIV_ROUND_UP(sizeof(struct funcprof_trail), sizeof(struct funcprof_step))

static inline struct funcprof_trail_chunk *funcprof_first_chunk(const struct funcprof_trail *trail)
{
	return (void *)trail - offsetof(struct funcprof_trail_chunk, steps);
}

static inline unsigned int funcprof_trail_length(const struct funcprof_trail *trail)
{
	return trail->earlier + (trail->next - trail->last->steps) - FUNCPROF_TRAIL_STEPS;
}

#ifdef CONFIG_FUNCPROF_TIME

static __always_inline struct funcprof_step funcprof_call_step(const struct funcprof_call *call,
							       u64 total, unsigned long value)
{
	const struct funcprof_frame *frame = &call->frame;

	return (struct funcprof_step){ frame->record, (unsigned long)call,
				       frame->start - frame->overhead, total, value };
}

void funcprof_trail_arguments(struct funcprof_cpu *cpu, struct funcprof_task *task,
			      struct ftrace_regs *fregs);
void funcprof_trail_return(struct funcprof_cpu *cpu, struct funcprof_task *task,
			   struct funcprof_call *call, u64 total, unsigned long value);
void funcprof_trail_leave(struct funcprof_cpu *cpu, struct funcprof_task *task, bool for_good);
void funcprof_trail_abandon(struct funcprof_task *task);
void funcprof_trail_absence(struct funcprof_cpu *cpu, struct funcprof_task *task,
			    enum funcprof_step_kind kind, u64 total, u64 runq);
/* Any context. */
void funcprof_trail_free(struct funcprof_trail *trail);

#else

static inline void funcprof_trail_leave(struct funcprof_cpu *cpu, struct funcprof_task *task,
					bool for_good) { }
static inline void funcprof_trail_abandon(struct funcprof_task *task) { }
static inline void funcprof_trail_absence(struct funcprof_cpu *cpu, struct funcprof_task *task,
					  enum funcprof_step_kind kind, u64 total, u64 runq) { }

#endif /* CONFIG_FUNCPROF_TIME */

#endif /* _FUNCPROF_TRAIL_H */
