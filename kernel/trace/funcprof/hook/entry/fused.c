// SPDX-License-Identifier: GPL-2.0
/*
 * The fused path: the calls of a function that only funcprof hooks come straight
 * here, with interrupts off.
 *
 * The short entry and return handle the common call and call nothing. Anything
 * unusual makes one of their few tests fail, and goes to the full ones.
 */
#include "hook/entry/fused_frame.h"
#include "hook/entry/shared_path.h"
#include "hook/trail.h"

/* funcprof_bucket() of every short duration. Few lines of it are ever in use. */
static u8 short_buckets[FUNCPROF_SHORT] __ro_after_init;

void __init funcprof_fused_init(void)
{
	unsigned int ticks;

	for (ticks = 0; ticks < FUNCPROF_SHORT; ticks++)
		short_buckets[ticks] = funcprof_bucket(ticks);
}

/* Open a frame for a call that is in scope, or else count it. */
static __always_inline void take(struct funcprof_cpu *cpu, unsigned long *retp, u64 now, u32 kind,
				 enum funcprof_route route)
{
	struct funcprof_task *task = &current->funcprof;
	unsigned long ip = funcprof_entry_ip(retp);
	struct funcprof_call *call;

	/* Without callbacks, the calls of a tracer that is leaving come here too. */
	if ((!FTRACE_OPS_GRAPH_STUB || funcprof_timed_hooks(ip)) && funcprof_can_time(cpu, ip)) {
		call = push(current, retp, kind);
		if (likely(funcprof_frame_open(cpu, task, &call->frame, ip, call->ret, now, route)))
			goto done;
		pop(current, call, retp);
	}
	funcprof_pass(cpu, task, FUNCPROF_ROUTE_SKIPPED);
done:
	funcprof_refill(cpu);
}

static noinline void enter_full(unsigned long *retp)
{
	struct funcprof_cpu *cpu = raw_cpu_ptr(&funcprof_cpu);
	struct funcprof_task *task = &current->funcprof;
	unsigned long ip = funcprof_entry_ip(retp);
	enum funcprof_verdict verdict;
	u64 now;

	if (!cpu->fused) {
		if (funcprof_shared_enter(*retp, ip, funcprof_entry_key(retp)))
			*retp = funcprof_graph_handler();
		return;
	}
	if (!IS_ENABLED(CONFIG_FUNCPROF_TRAMPOLINES) && funcprof_gate_turns_away(cpu, ip))
		return;

	verdict = funcprof_judge(cpu, task, ip);
	if (verdict == FUNCPROF_SKIP) {
		funcprof_pass(cpu, task, FUNCPROF_ROUTE_SKIPPED);
		funcprof_rearm(cpu);
	}
	if (verdict != FUNCPROF_TAKE)
		return;

	now = funcprof_now();
	take(cpu, retp, now, funcprof_sampling() ? SAMPLED : 0, FUNCPROF_ROUTE_FULL);
	funcprof_rearm(cpu);
	funcprof_discount(task, now);
}

/* Time the call for its caller's split alone, if that wants it and it is not its turn. */
static __always_inline bool take_callee(struct funcprof_cpu *cpu, unsigned long *retp, u64 now)
{
	struct funcprof_task *task = &current->funcprof;
	struct funcprof_sample *parent = &task->context.top->sample;

	if (cpu->dest.gate != FUNCPROF_GATE_CALLEES || parent->callees >= FUNCPROF_MAX_CALLEES ||
	    !funcprof_may_push(current) || !funcprof_sample_count(cpu, funcprof_entry_ip(retp)))
		return false;

	parent->callees++;
	funcprof_callee_open(cpu->dest.table, task, &push(current, retp, SAMPLED_CALLEE)->frame,
			     now, FUNCPROF_ROUTE_CALLEE);
	funcprof_gate_move(cpu, FUNCPROF_GATE_SAMPLE);
	return true;
}

/* Sample mode's short entry. The gate has judged the call, unless it is at another position. */
void funcprof_fused_sample(unsigned long *retp)
{
	struct funcprof_cpu *cpu = raw_cpu_ptr(&funcprof_cpu);
	u64 now;

	if (funcprof_sample_pass(funcprof_entry_ip(retp)))
		return;
	if (!funcprof_gate_samples(cpu))
		return enter_full(retp);

	now = funcprof_now();
	if (!take_callee(cpu, retp, now))
		take(cpu, retp, now, SAMPLED, cpu->dest.gate == FUNCPROF_GATE_CALLEES ?
		     FUNCPROF_ROUTE_UNDER_SPLIT : FUNCPROF_ROUTE_FULL);
	funcprof_spend(&current->funcprof, funcprof_elapsed(now, funcprof_now()));
}

/* Whether a call here has no path above it, not even a label. */
static __always_inline bool starts_a_path(const struct funcprof_task *task)
{
	return task->context.top == &task->root && task->context.kind == FUNCPROF_TASK &&
	       funcprof_run.settings.path_root == FUNCPROF_ROOT_NONE;
}

/*
 * The node of a call under @parent, if it has a record; or NULL. Code mostly makes its calls
 * in the same order as last time, and a right guess saves two cache misses in a row.
 */
static __always_inline struct funcprof_node *next_path(struct funcprof_table *table,
						       struct funcprof_task *task,
						       struct funcprof_node *parent,
						       union funcprof_node_key key)
{
	struct funcprof_node *node = *table->guess;

	if (unlikely(!node || node->parent != parent || node->key.ip != key.ip ||
		     node->key.site != key.site)) {
		node = funcprof_path_find(table, parent, FUNCPROF_NODE_CALL, key);
		if (unlikely(!node || !node->record))
			return NULL;
		*table->guess = node;
		pay_for_search(table, task);
	}
	table->guess = &node->follower;
	__builtin_prefetch(node->follower);
	return node;
}

/* The short entry for paths. The node gives the record. */
static __always_inline void enter_path(struct funcprof_table *table, unsigned long *retp,
				       bool local)
{
	struct task_struct *task = current;
	struct funcprof_node *node = task->funcprof.context.top->node;
	struct funcprof_call *call;

	if (unlikely(!funcprof_may_push(task) || (!node && !starts_a_path(&task->funcprof))))
		return enter_full(retp);

	node = next_path(table, &task->funcprof, node,
			 funcprof_call_key(funcprof_entry_ip(retp), *retp));
	if (unlikely(!node))
		return enter_full(retp);

	node->counts.hits++;
	call = push(task, retp, (local ? ON_LOCAL_CLOCK : 0) | WITH_PATH);
	call->frame.node = node;
	enter_short(task, call, node->record, local);
}

/* These two are the short entries for a clock that takes a call to read. */
static noinline void enter_local_path(unsigned long *retp, struct funcprof_table *table)
{
	enter_path(table, retp, true);
}

static noinline void enter_local(unsigned long *retp, struct funcprof_table *table)
{
	struct task_struct *task = current;
	struct funcprof_record *record;

	if (table->path_slots)
		return enter_local_path(retp, table);
	if (unlikely(!find_short(task, &table->hash, funcprof_entry_ip(retp), &record) ||
		     !funcprof_may_push(task)))
		return enter_full(retp);
	enter_short(task, push(task, retp, ON_LOCAL_CLOCK), record, true);
}

void funcprof_fused_enter_other(unsigned long *retp)
{
	struct funcprof_table *table = raw_cpu_read(funcprof_cpu.dest.armed_paths);

	if (table)
		return enter_path(table, retp, false);

	table = raw_cpu_read(funcprof_cpu.dest.armed_local);
	if (FUNCPROF_HAS_COUNTER && table)
		return enter_local(retp, table);
	if (funcprof_sampling())
		return funcprof_fused_sample(retp);
	enter_full(retp);
}

/* @now is by the clock that the call's kind names, which for a full entry is the native one. */
static noinline void return_full(unsigned long *retp, u64 now)
{
	struct funcprof_call *call = funcprof_top_call(current);

	if (FUNCPROF_HAS_COUNTER && !funcprof_run.clock.native && !(call->kind & ON_LOCAL_CLOCK))
		now = funcprof_now();
	funcprof_call_close(call, now, to_return(retp)->value);
	pop(current, call, retp);
}

/* Count a call of the short @total. Fails, with no change, for a recursion or a full counter. */
static __always_inline bool count_short(struct funcprof_record *record, u64 total)
{
	if (unlikely(--record->active))
		goto recursion;
	if (unlikely(!++record->stats.counts[short_buckets[total]]))
		goto carry;
	return true;

	/* Undoing, behind a barrier, lets each test above be one instruction and a branch. */
carry:
	barrier();
	record->stats.counts[short_buckets[total]]--;
recursion:
	barrier();
	record->active++;
	return false;
}

/* Complete the lean @call, whose @total is short and no less than its child time. */
static __always_inline bool return_short(struct task_struct *task, struct funcprof_call *call,
					 unsigned long *retp, u64 raw, u64 total, u64 self,
					 bool path)
{
	struct funcprof_frame *frame = &call->frame;
	struct funcprof_record *record = frame->record;

	if (!count_short(record, total))
		return false;

	record->raw += raw;
	record->self += self;
	if (path) {
		frame->node->counts.total += total;
		frame->node->counts.self += self;
	}
	funcprof_frame_unlink(&task->funcprof, frame, total, FUNCPROF_ROUTE_FAST);
	__funcprof_stats_add(&record->stats, total, true);
	pop(task, call, retp);
	return true;
}

/* On real hardware, noise often leaves a tiny function less than no time. */
static __always_inline bool may_clamp(u64 raw, s64 total, u64 child, u64 limit)
{
	return child < limit && total < (s64)child && (s64)raw >= (s64)child;
}

static noinline void return_clamped(unsigned long *retp, u64 raw, s64 total)
{
	struct funcprof_call *call = funcprof_top_call(current);
	u64 now = call->frame.start + raw;
	u64 child = call->frame.child;

	if (may_clamp(raw, total, child, raw_cpu_read(funcprof_cpu.short_limit)) &&
	    return_short(current, call, retp, raw, child, 0, call->kind & WITH_PATH))
		raw_cpu_read(funcprof_cpu.dest.table)->clamped++;
	else
		return_full(retp, now);
}

/*
 * Whether the short return will do for @call, while calls are watched. If so, and there is a trail,
 * its next step is filled in. An errno, and an outermost call, need the full return.
 */
static __always_inline bool is_plain(struct task_struct *task, struct funcprof_call *call,
				     unsigned long *retp, u64 total)
{
	struct funcprof_trail *trail = task->funcprof.context.trail;
	unsigned long value = to_return(retp)->value;

	if (unlikely((u32)value >= (u32)-MAX_ERRNO))
		return false;
	if (!trail)
		return !(raw_cpu_read(funcprof_cpu.watchers) & FUNCPROF_WATCH_TRAILS);
	if (unlikely(trail->next == trail->end || call->frame.parent == &task->funcprof.root))
		return false;
	*trail->next++ = funcprof_call_step(call, total, value);
	return true;
}

/* Undo that, since the short return has failed after all. */
static __always_inline void take_step_back(struct task_struct *task)
{
	/* So the trail takes no register meanwhile. */
	barrier();
	if (task->funcprof.context.trail)
		task->funcprof.context.trail->next--;
}

static noinline void return_watched_clamped(unsigned long *retp, u64 raw, s64 total)
{
	struct funcprof_call *call = funcprof_top_call(current);
	u64 now = call->frame.start + raw;
	u64 child = call->frame.child;

	if (may_clamp(raw, total, child, raw_cpu_read(funcprof_cpu.watched_limit)) &&
	    is_plain(current, call, retp, child)) {
		if (return_short(current, call, retp, raw, child, 0, call->kind & WITH_PATH)) {
			raw_cpu_read(funcprof_cpu.dest.table)->clamped++;
			return;
		}
		take_step_back(current);
	}
	return_full(retp, now);
}

/* While calls are watched, every one comes here, and this is their short return. */
static __always_inline void return_watched(struct task_struct *task, struct funcprof_call *call,
					   unsigned long *retp, u64 raw, u64 total, bool path)
{
	u64 self;

	/* Or gcc keeps the stack's top in a register beside @call, and has to save another. */
	OPTIMIZER_HIDE_VAR(call);
	if (total < raw_cpu_read(funcprof_cpu.watched_limit) && is_plain(task, call, retp, total)) {
		if (likely(!check_sub_overflow(total, call->frame.child, &self) &&
			   return_short(task, call, retp, raw, total, self, path)))
			return;
		take_step_back(task);
	}
	return_watched_clamped(retp, raw, total);
}

static noinline void return_watched_flat(unsigned long *retp, u64 raw, u64 total)
{
	return_watched(current, funcprof_top_call(current), retp, raw, total, false);
}

static noinline void return_watched_path(unsigned long *retp, u64 raw, u64 total)
{
	return_watched(current, funcprof_top_call(current), retp, raw, total, true);
}

static __always_inline void return_fused(struct task_struct *task, struct funcprof_call *call,
					 unsigned long *retp, u64 now, bool path)
{
	struct funcprof_frame *frame = &call->frame;
	u64 raw = now - frame->start, self;
	u64 total = funcprof_frame_time(&task->funcprof, frame, raw, FUNCPROF_ROUTE_FAST);

	/* Unsigned, these tests also catch a negative time and a full frame. */
	if (likely(total < raw_cpu_read(funcprof_cpu.short_limit) &&
		   !check_sub_overflow(total, frame->child, &self) &&
		   return_short(task, call, retp, raw, total, self, path)))
		return;
	if (raw_cpu_read(funcprof_cpu.watchers) & ~FUNCPROF_WATCH_VALUES)
		(path ? return_watched_path : return_watched_flat)(retp, raw, total);
	else
		return_clamped(retp, raw, total);
}

static noinline void return_path(unsigned long *retp)
{
	u64 now = funcprof_clock_native(&funcprof_run.clock);

	return_fused(current, funcprof_top_call(current), retp, now, true);
}

static noinline void return_local(unsigned long *retp)
{
	u64 now = local_clock_noinstr();

	return_fused(current, funcprof_top_call(current), retp, now, false);
}

static noinline void return_local_path(unsigned long *retp)
{
	u64 now = local_clock_noinstr();

	return_fused(current, funcprof_top_call(current), retp, now, true);
}

/* What funcprof_call_close() comes to for a frame that has no record. */
static __always_inline void close_callee(struct funcprof_task *task, struct funcprof_frame *frame,
					 u64 now)
{
	struct funcprof_cpu *cpu = raw_cpu_ptr(&funcprof_cpu);
	s64 child = frame->child & ~FUNCPROF_FRAME_FULL, total;

	funcprof_settle(cpu, task);
	total = funcprof_frame_time(task, frame, now - frame->start, FUNCPROF_ROUTE_CALLEE);
	funcprof_frame_unlink(task, frame, max(total, child), FUNCPROF_ROUTE_CALLEE);
	funcprof_follow_top(cpu, task);
	funcprof_spend(task, funcprof_elapsed(now, funcprof_now()));
}

static noinline void return_sampled(unsigned long *retp)
{
	u64 now = funcprof_now();
	struct funcprof_call *call = funcprof_top_call(current);
	struct funcprof_task *task = &current->funcprof;

	if (call->kind == SAMPLED_CALLEE && likely(funcprof_frame_is_top(task, &call->frame)))
		close_callee(task, &call->frame, now);
	else
		funcprof_call_close(call, now, to_return(retp)->value);
	pop(current, call, retp);
}

void funcprof_fused_return(unsigned long *retp)
{
	struct task_struct *task = current;
	struct funcprof_call *call = funcprof_top_call(task);

	if (likely(!call->kind))
		return_fused(task, call, retp, funcprof_clock_native(&funcprof_run.clock), false);
	else if (call->kind == WITH_PATH)
		return_path(retp);
	else if (FUNCPROF_HAS_COUNTER && call->kind == ON_LOCAL_CLOCK)
		return_local(retp);
	else if (FUNCPROF_HAS_COUNTER && call->kind < SAMPLED)
		return_local_path(retp);
	else
		return_sampled(retp);
}
