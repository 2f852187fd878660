// SPDX-License-Identifier: GPL-2.0
/*
 * Adding to the trail of the context that runs, and ending it.
 */
#include <linux/sizes.h>

#include "core/tasks.h"
#include "hook/trail.h"

/* In a trail that is full, a step still counts as long at this part of the slow-call threshold. */
#define LONG_SHARE	128

/* For a context that could not be given one, so that it gets none for only the rest of its call. */
static struct funcprof_trail no_trail __ro_after_init = { .broken = true };

/* Trails may take half of a CPU's memory. The records need the rest. */
static struct funcprof_trail_chunk *take_chunk(struct funcprof_table *table)
{
	u64 most = (u64)funcprof_run.profile->base.max_memory_kb * SZ_1K / 2;
	struct llist_node *node = table ? llist_del_first(&table->spare_chunks) : NULL;
	struct funcprof_trail_chunk *chunk;

	if (node)
		return llist_entry(node, struct funcprof_trail_chunk, node);
	if (!table || table->chunk_bytes + sizeof(*chunk) > most)
		return NULL;
	chunk = funcprof_pool_alloc(&table->cursor, sizeof(*chunk));
	if (chunk) {
		table->chunk_bytes += sizeof(*chunk);
		chunk->home = &table->spare_chunks;
	}
	return chunk;
}

void funcprof_trail_free(struct funcprof_trail *trail)
{
	struct funcprof_trail_chunk *chunk, *next, *last = trail->last;

	for (chunk = last ? funcprof_first_chunk(trail) : NULL; chunk; chunk = next) {
		next = chunk == last ? NULL : chunk->next;
		llist_add(&chunk->node, chunk->home);
	}
}

/* Let the short return go on to the end of the chunk, or until the trail is full. */
static void set_end(struct funcprof_trail *trail)
{
	unsigned int most = funcprof_run.settings.tree_calls, length = funcprof_trail_length(trail);
	unsigned int room = trail->last->steps + FUNCPROF_CHUNK_STEPS - trail->next;

	trail->end = trail->next + min(room, most - min(length, most));
}

static struct funcprof_trail *get_trail(struct funcprof_cpu *cpu, struct funcprof_task *task)
{
	struct funcprof_trail *trail = task->context.trail;
	struct funcprof_trail_chunk *chunk;

	if (trail)
		return trail;
	chunk = take_chunk(cpu->dest.table);
	trail = chunk ? (void *)chunk->steps : &no_trail;
	if (chunk) {
		*trail = (struct funcprof_trail){ .next = chunk->steps + FUNCPROF_TRAIL_STEPS,
						  .last = chunk };
		set_end(trail);
	}
	task->context.trail = trail;
	return trail;
}

/*
 * A full trail still takes as many long steps again, since one of those is what was slow. It
 * also takes the callers of what it has, or that would seem to be under the next call it takes.
 */
static bool deserves_room(const struct funcprof_cpu *cpu, const struct funcprof_trail *trail,
			  const struct funcprof_step *step)
{
	unsigned int most = funcprof_run.settings.tree_calls, length = funcprof_trail_length(trail);

	return length < most ||
	       step->place < ALIGN_DOWN(trail->next[-1].place, FUNCPROF_STEP_KINDS) ||
	       (length < 2 * most && step->total >= cpu->slow_limit / LONG_SHARE);
}

static bool grow(struct funcprof_cpu *cpu, struct funcprof_trail *trail)
{
	struct funcprof_trail_chunk *chunk = take_chunk(cpu->dest.table);

	if (!chunk)
		return false;
	trail->earlier += FUNCPROF_CHUNK_STEPS;
	trail->last->next = chunk;
	trail->last = chunk;
	trail->next = chunk->steps;
	return true;
}

static void add_step(struct funcprof_cpu *cpu, struct funcprof_trail *trail,
		     const struct funcprof_step *step)
{
	if (trail->broken)
		return;
	if (!deserves_room(cpu, trail, step)) {
		trail->missing++;
	} else if (trail->next < trail->last->steps + FUNCPROF_CHUNK_STEPS || grow(cpu, trail)) {
		*trail->next++ = *step;
		set_end(trail);
	} else {
		trail->broken = true;
	}
}

/* The outermost call of @task's context has just been entered. */
void funcprof_trail_arguments(struct funcprof_cpu *cpu, struct funcprof_task *task,
			      struct ftrace_regs *fregs)
{
	struct funcprof_trail *trail = get_trail(cpu, task);
	unsigned int i;

	if (trail->broken)
		return;
	trail->has_arguments = true;
	for (i = 0; i < FUNCPROF_ARGUMENTS; i++)
		trail->arguments[i] = funcprof_argument(fregs, i);
}

static void keep(struct funcprof_trail *trail, const struct funcprof_task *task)
{
	trail->time_ns = local_clock_noinstr();
	trail->cpu = raw_smp_processor_id();
	if (task->context.kind == FUNCPROF_TASK) {
		trail->pid = current->pid;
		funcprof_note_comm(trail->comm, current);
	} else if (task->context.kind == FUNCPROF_HARDIRQ) {
		memcpy(trail->comm, "[hardirq]", sizeof("[hardirq]"));
	} else {
		memcpy(trail->comm, "[softirq]", sizeof("[softirq]"));
	}
	llist_add(&trail->node, &funcprof_run.profile->new_trees);
}

void funcprof_trail_return(struct funcprof_cpu *cpu, struct funcprof_task *task,
			   struct funcprof_call *call, u64 total, unsigned long value)
{
	struct funcprof_step step = funcprof_call_step(call, total, value);
	bool is_slow = call->frame.active && total >= cpu->slow_limit;
	struct funcprof_trail *trail;

	if (call->frame.parent != &task->root)
		return add_step(cpu, get_trail(cpu, task), &step);

	if (is_slow)
		add_step(cpu, get_trail(cpu, task), &step);
	trail = no_free_ptr(task->context.trail);
	if (is_slow && !trail->broken)
		return keep(trail, task);
	if (is_slow)
		atomic_long_inc(&funcprof_run.profile->lost_trees);
	if (trail)
		funcprof_trail_free(trail);
}

/*
 * @task's context is about to be saved. The scheduler makes a few more calls on it after that,
 * which must find the trail that is in the copy. If the task is exiting, they must find none.
 */
void funcprof_trail_leave(struct funcprof_cpu *cpu, struct funcprof_task *task, bool for_good)
{
	struct funcprof_trail *trail;

	if (task->context.top == &task->root)
		return;
	trail = get_trail(cpu, task);
	if (for_good) {
		task->context.trail = &no_trail;
		funcprof_trail_free(trail);
	}
}

/* @task is switched out, and its open calls will never return. */
void funcprof_trail_abandon(struct funcprof_task *task)
{
	if (task->generation == funcprof_run.generation && task->context.trail)
		funcprof_trail_free(no_free_ptr(task->context.trail));
}

/* @task's context is back after @total ticks. */
void funcprof_trail_absence(struct funcprof_cpu *cpu, struct funcprof_task *task,
			    enum funcprof_step_kind kind, u64 total, u64 runq)
{
	const struct funcprof_absence *absence = &task->absent[task->depth];
	struct funcprof_step step = {
		.place = (unsigned long)(to_call(task->context.top) + 1) + kind,
		.start = absence->since - absence->overhead,
		.total = total,
		.value = runq,
	};

	if (task->context.trail)
		add_step(cpu, task->context.trail, &step);
}
