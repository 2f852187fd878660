// SPDX-License-Identifier: GPL-2.0
/*
 * The full entry and the full return of a timed call, and what happens to open
 * calls when their context leaves a CPU or comes back. Contexts as in hook.h.
 */
#include "hook/frame.h"
#include "hook/slow.h"
#include "hook/watch.h"

static __always_inline void frame_fill(struct funcprof_frame *frame, struct funcprof_table *table,
				       enum funcprof_route route)
{
	frame->child |= FUNCPROF_FRAME_FULL;
	frame->table = table;
	if (funcprof_run.settings.mode != FUNCPROF_MODE_PATHS)
		frame->node = NULL;
	frame->sleep = 0;
	frame->own_sleep = 0;
	frame->runq = 0;
	frame->irq = 0;
	frame->route = route;
	frame->active = true;
}

static __always_inline bool frame_is_full(const struct funcprof_frame *frame)
{
	return frame->child & FUNCPROF_FRAME_FULL;
}

/* Send @frame, which is open in the context that runs on @task, to the full return. */
void funcprof_frame_make_full(struct funcprof_task *task, struct funcprof_frame *frame)
{
	if (frame != &task->root && !frame_is_full(frame))
		frame_fill(frame, raw_cpu_read(funcprof_cpu.dest.table), FUNCPROF_ROUTE_MIXED);
}

/* The outermost frame of a context is a root. Only the full entry opens one. */
bool __funcprof_in_subtree(const struct funcprof_task *task, unsigned long ip)
{
	if (task->context.top == &task->root)
		return funcprof_scope_is_root(ip);
	return !funcprof_at_subtree_depth(task);
}

static __always_inline void frame_enter_path(struct funcprof_table *table,
					     struct funcprof_task *task,
					     struct funcprof_frame *frame, unsigned long ip,
					     unsigned long ret)
{
	struct funcprof_node *parent = frame->parent->node, *node = NULL;
	bool rooted = parent;

	if (unlikely(frame->parent == &task->root)) {
		struct funcprof_node *label;

		rooted = funcprof_path_label(table, task->context.kind,
					     funcprof_run.settings.path_root, &label);
		parent = label;
	}

	if (likely(rooted))
		node = funcprof_path_get(table, parent, FUNCPROF_NODE_CALL,
					 funcprof_call_key(ip, ret));
	frame->node = node;
	if (unlikely(!node)) {
		table->lost[FUNCPROF_LOST_PATHS]++;
		return;
	}
	node->record = frame->record;
	node->counts.hits++;
}

/*
 * Start timing, in @frame, a call of @ip that funcprof_judge() took and that is to
 * return to @ret. Returns false if it could not be recorded, or was only counted.
 */
bool funcprof_frame_open(struct funcprof_cpu *cpu, struct funcprof_task *task,
			 struct funcprof_frame *frame, unsigned long ip, unsigned long ret, u64 now,
			 enum funcprof_route route)
{
	struct funcprof_table *table = cpu->dest.table;
	struct funcprof_record *record = funcprof_table_get(table, ip);

	if (unlikely(!record)) {
		table->lost[FUNCPROF_LOST_MEMORY]++;
		return false;
	}

	funcprof_settle(cpu, task);
	if (funcprof_sampling()) {
		enum funcprof_role role;

		role = funcprof_turn_take(cpu, task, record, &frame->sample, now);
		if (role == FUNCPROF_ROLE_CALLEE)
			funcprof_callee_open(table, task, frame, now, route);
		if (role != FUNCPROF_ROLE_TIMED) {
			/* Even with no new frame, the caller's split may have been cut. */
			funcprof_follow_top(cpu, task);
			return role == FUNCPROF_ROLE_CALLEE;
		}
	}

	funcprof_frame_link(task, frame, record);
	frame_fill(frame, table, route);
	frame->start = now;
	if (funcprof_sampling())
		funcprof_sample_open(table, frame, ip, ret);
	else if (table->path_slots)
		frame_enter_path(table, task, frame, ip, ret);
	if (funcprof_run.subtree && funcprof_run.settings.subtree_depth)
		frame->level = frame->parent == &task->root ? 0 : frame->parent->level + 1;
	funcprof_follow_top(cpu, task);
	return true;
}

/* Count a call of @ip that funcprof_judge() took, but that can have no frame. */
void funcprof_count_untimed(struct funcprof_cpu *cpu, unsigned long ip, enum funcprof_loss cause)
{
	struct funcprof_table *table = cpu->dest.table;
	struct funcprof_record *record = funcprof_table_get(table, ip);

	if (record) {
		record->hits++;
		record->untimed++;
	}
	table->lost[record ? cause : FUNCPROF_LOST_MEMORY]++;
}

static noinline void record_hide(struct funcprof_record *record, const struct funcprof_frame *frame,
				 u64 total, u64 self)
{
	u64 shown = funcprof_shown_time(frame, total, self);

	record->hidden += total - shown;
	funcprof_u128_add(&record->hidden_squares, funcprof_u128_mul(total - shown, total + shown));
}

static __always_inline void frame_record(struct funcprof_table *table, struct funcprof_frame *frame,
					 u64 raw, u64 total, u64 self)
{
	struct funcprof_record *record = frame->record;
	struct funcprof_node *node = frame->node;
	bool nested = --record->active;

	if (unlikely(!funcprof_stats_add(&record->stats, &table->cursor, total))) {
		record->untimed++;
		table->lost[FUNCPROF_LOST_MEMORY]++;
		return;
	}

	record->self += self;
	record->raw += raw;
	if (unlikely(nested))
		record->nested += total;
	if (unlikely(funcprof_hides_time()))
		record_hide(record, frame, total, self);
	if (node) {
		node->counts.total += total;
		node->counts.self += self;
	}

	if (likely(!(frame->sleep | frame->irq)))
		return;
	if (!nested) {
		record->sleep += frame->sleep;
		record->runq += frame->runq;
		record->irq += frame->irq;
	}
	if (node) {
		node->counts.sleep += frame->sleep;
		node->counts.runq += frame->runq;
		node->counts.irq += frame->irq;
	}
}

/* Give up timing an open call. Its record may be another CPU's. */
static void frame_abandon(struct funcprof_frame *frame)
{
	atomic_long_inc(&frame->record->abandoned);
	frame->record = NULL;
}

/* @call, which has @task's top frame, returned @retval at @now. */
void funcprof_frame_close(struct funcprof_cpu *cpu, struct funcprof_task *task,
			  struct funcprof_call *call, u64 now, unsigned long retval)
{
	struct funcprof_frame *frame = &call->frame;
	struct funcprof_table *table = cpu->dest.table;
	s64 child = frame->child & ~FUNCPROF_FRAME_FULL;
	s64 raw = now - frame->start;
	s64 total;

	if (!frame_is_full(frame))
		frame_fill(frame, table, FUNCPROF_ROUTE_MIXED);
	funcprof_settle(cpu, task);

	/* Noise in the hook's cost, or a step back of the clock, can leave too little. */
	total = funcprof_frame_time(task, frame, raw, frame->route);
	if (unlikely(total < child || raw < total)) {
		if (total < child && frame->active)
			table->clamped++;
		total = max(total, child);
		raw = max(raw, total);
	}
	funcprof_frame_unlink(task, frame, total, frame->route);
	funcprof_follow_top(cpu, task);

	if (likely(frame->active)) {
		bool sampling = funcprof_sampling();
		u64 self = sampling ? funcprof_sample_self(frame, total, total - child) :
				      total - child;

		table->passes[frame->route]++;
		frame_record(table, frame, raw, total, self);
		if (sampling)
			funcprof_sample_close(cpu, frame, raw, total, self);
		funcprof_slow_check(cpu, call, total, retval);
	} else if (frame->record && !cpu->store && READ_ONCE(funcprof_run.recording)) {
		frame_abandon(frame);
		funcprof_unrecorded(cpu);
	}
	/* A CPU that is coming online has no watchers yet, but a task can bring a trail along. */
	if (unlikely(cpu->watchers || task->context.trail))
		funcprof_watch_return(cpu, call, total, retval);
}

/* The context that runs on @task is leaving this CPU, or this CPU is losing its table. */
void funcprof_frames_deactivate(struct funcprof_task *task)
{
	struct funcprof_tables *store = this_cpu_read(funcprof_cpu.store);
	struct funcprof_frame *frame;

	for (frame = task->context.top; frame != &task->root; frame = frame->parent) {
		if (!frame_is_full(frame))
			frame_fill(frame, store ? &store->normal : NULL, FUNCPROF_ROUTE_MIXED);
		if (frame->active)
			frame->record->active--;
		frame->active = false;
	}
}

/* The node in @table for the path of @frame, whose parent has been moved there. */
static struct funcprof_node *path_move(struct funcprof_table *table, struct funcprof_task *task,
				       const struct funcprof_frame *frame)
{
	const struct funcprof_node *old = frame->node;
	struct funcprof_node *parent = NULL;

	if (old->parent && frame->parent != &task->root)
		parent = frame->parent->node;
	else if (old->parent)
		parent = funcprof_path_get(table, NULL, old->parent->type, old->parent->key);

	if (old->parent && !parent)
		return NULL;
	return funcprof_path_get(table, parent, FUNCPROF_NODE_CALL, old->key);
}

/* A completed call's hit and time belong on one CPU, so the hit goes with the call. */
static void frame_move(struct funcprof_table *table, struct funcprof_task *task,
		       struct funcprof_frame *frame)
{
	struct funcprof_record *old = frame->record, *new;

	frame->table = table;
	if (frame->node) {
		frame->node = path_move(table, task, frame);
		if (!frame->node)
			table->lost[FUNCPROF_LOST_PATHS]++;
	}
	if (!old)
		return;

	new = funcprof_table_get(table, READ_ONCE(old->ip));
	if (new) {
		atomic_long_inc(&old->left);
		new->arrived++;
		frame->record = new;
	} else {
		frame_abandon(frame);
		table->lost[FUNCPROF_LOST_MEMORY]++;
	}
}

/* A path is found from its root, so turn the list round, and mend it on the way back in. */
static void frames_move(struct funcprof_table *table, struct funcprof_task *task)
{
	struct funcprof_frame *frame, *next, *inner = NULL, *outer = &task->root;

	for (frame = task->context.top; frame != &task->root; frame = next) {
		next = frame->parent;
		frame->parent = inner;
		inner = frame;
	}
	for (frame = inner; frame; frame = next) {
		next = frame->parent;
		frame->parent = outer;
		if (frame_is_full(frame) && frame->table != table)
			frame_move(table, task, frame);
		outer = frame;
	}
}

/* The context that runs on @task is back, perhaps on another CPU. */
void funcprof_frames_activate(struct funcprof_cpu *cpu, struct funcprof_task *task)
{
	struct funcprof_table *table = cpu->dest.table;
	struct funcprof_frame *frame;

	if (!table)
		return;

	for (frame = task->context.top; frame != &task->root; frame = frame->parent) {
		if (!frame_is_full(frame) || frame->active)
			continue;
		if (unlikely(frame->table != table))
			frames_move(table, task);
		if (unlikely(!frame->record))
			continue;
		frame->record->active++;
		frame->active = true;
		/* As in funcprof_turn_grant(). */
		if (funcprof_sampling())
			table->debt -= funcprof_sampler_recall(to_sampler(frame->record));
	}
}

void funcprof_frames_slept(struct funcprof_task *task, u64 sleep, u64 runq)
{
	struct funcprof_frame *frame;

	task->context.top->child += sleep;
	task->context.top->own_sleep += sleep;
	for (frame = task->context.top; frame != &task->root; frame = frame->parent) {
		frame->sleep += sleep;
		frame->runq += runq;
	}
}

void funcprof_frames_interrupted(struct funcprof_task *task, u64 irq)
{
	struct funcprof_frame *frame;

	task->context.top->child += irq;
	for (frame = task->context.top; frame != &task->root; frame = frame->parent)
		frame->irq += irq;
}
