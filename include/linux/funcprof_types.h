/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The state that funcprof keeps in each task and for each timed call.
 * Times are in ticks of the profile's clock.
 */
#ifndef _LINUX_FUNCPROF_TYPES_H
#define _LINUX_FUNCPROF_TYPES_H

#include <linux/types.h>

struct funcprof_call;
struct funcprof_node;
struct funcprof_record;
struct funcprof_table;
struct funcprof_trail;

/**
 * struct funcprof_sample - a timed call's part in sample mode's estimates
 * @weight: it stands for 2^@weight calls, itself included
 * @self_weight: the same for its self time, unless @split is FUNCPROF_UNSPLIT
 * @split: an enum funcprof_split
 * @callees: while it is being split, how many of its callees have been timed
 * @self_share: once that is cut short, its self time so far, in 65,535ths of its CPU time
 */
struct funcprof_sample {
	u8	weight;
	u8	self_weight:6;
	u8	split:2;
	union {
		u16	callees;
		u16	self_share;
	};
};

/**
 * struct funcprof_frame - a call that is being timed
 * @parent: the timed call that this one runs under, or the task's root
 * @record: the function's record
 * @start: the clock at entry
 * @overhead: the task's overhead at entry
 * @child: time not its own: callees, sleep and interrupts. The top bit says
 *	that the frame is *full*; only then do the fields below hold anything.
 * @table: the table that @record and @node are in
 * @node: the call's path
 * @sleep: time switched out
 * @own_sleep: the part of @sleep that fell in no timed callee
 * @runq: the part of @sleep spent runnable
 * @irq: time under interrupts
 * @level: the number of timed calls that it runs under
 * @route: how the hook was entered, which decides its cost
 * @active: whether it counts in @record->active
 * @sample: what the call stands for; all zeroes but in sample mode
 */
struct funcprof_frame {
	struct funcprof_frame	*parent;
	struct funcprof_record	*record;
	u64			start;
	u64			overhead;
	u64			child;

	struct funcprof_table	*table;
	struct funcprof_node	*node;
	u64			sleep;
	u64			own_sleep;
	u64			runq;
	u64			irq;
	u16			level;
	u8			route;
	bool			active;
	struct funcprof_sample	sample;
};

/**
 * struct funcprof_context - what runs on a task: its own code, or an interrupt
 * @top: the innermost timed call, or the task's root
 * @trail: what has happened under its outermost timed call, if trees are kept; or NULL
 * @mark: when ftrace's dispatch was entered, if @dispatch says that it was
 * @marked: @top at that time; it is only ever compared
 * @accounted: funcprof_accounted() at that time
 * @kind: an enum funcprof_kind
 * @dispatch: an enum funcprof_dispatch
 */
struct funcprof_context {
	struct funcprof_frame	*top;
	struct funcprof_trail	*trail;
	u64			mark;
	struct funcprof_frame	*marked;
	u32			accounted;
	u8			kind;
	u8			dispatch;
};

/**
 * struct funcprof_absence - a context that is switched out or interrupted
 * @context: the context
 * @since: the clock when it left
 * @overhead: the task's overhead then
 * @child: its top frame's child time then
 */
struct funcprof_absence {
	struct funcprof_context	context;
	u64			since;
	u64			overhead;
	u64			child;
};

/**
 * struct funcprof_stack - a task's shadow stack; all NULL if it has none
 * @next: the place for the next call
 * @end: the first place that is no part of it
 * @base: the outermost call
 */
struct funcprof_stack {
	struct funcprof_call	*next;
	struct funcprof_call	*end;
	struct funcprof_call	*base;
};

/* The task, a hard interrupt, its soft interrupts, and one more hard one. */
#define FUNCPROF_MAX_CONTEXTS	4

/* The lists of tasks in the profile's scope. */
enum funcprof_task_list {
	FUNCPROF_ONLY_TASKS,
	FUNCPROF_NOT_TASKS,
	FUNCPROF_TASK_LISTS
};

/**
 * struct funcprof_task - a task's part of the running profile
 * @context: what runs on the task now
 * @overhead: running total of the profiler's cost on this task
 * @stack: the calls whose return is hooked, those of earlier profiles too
 * @woken: when the task last became runnable
 * @generation: the profile that all this belongs to; stale if not the running one
 * @depth: how many interrupts are nested on the task
 * @chosen: whether the task is in the profile's scope
 * @listed: for each list of tasks, the last version of it that had this task
 * @root: stands in as the parent of each context's outermost call
 * @absent: indexed by @depth at the time of leaving
 *
 * Only the CPU that runs the task, or is switching to it, touches this, with
 * interrupts off. The exceptions are @woken, which the waker writes; @listed,
 * which changes under tasklist_lock; and @stack, which a start may give.
 */
struct funcprof_task {
	struct funcprof_context	context;
	u64			overhead;
	struct funcprof_stack	stack;
	u64			woken;
	unsigned int		generation;
	u8			depth;
	bool			chosen;
	unsigned int		listed[FUNCPROF_TASK_LISTS];
	struct funcprof_frame	root;
	struct funcprof_absence	absent[FUNCPROF_MAX_CONTEXTS];
};

#endif /* _LINUX_FUNCPROF_TYPES_H */
