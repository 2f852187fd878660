// SPDX-License-Identifier: GPL-2.0
/*
 * The sleep of sample mode's untimed calls. Contexts as in hook.h.
 *
 * A short function that seldom sleeps has most of its time in calls that a sample misses.
 * So after a long sleep the task's stack is walked, and each function on it that has no
 * timed call open is charged. Short sleeps, and functions that the walk does not show, as
 * after a tail call, are left to the timed calls, which stand for the others.
 *
 * Only kallsyms knows for certain which function an address is in, and is too slow to ask
 * here. So the charge goes to a record for the address, and a reader adds up each function's.
 */
#include <linux/stacktrace.h>

#include "hook/frame.h"
#include "hook/sample/sample.h"

DEFINE_STATIC_KEY_FALSE(funcprof_sample_key);

#define MAX_FRAMES		32
/* This file's own, and funcprof_call_out(). */
#define OWN_FRAMES		3
/* A kernel thread's function, and what leads to it. */
#define THREAD_FRAMES		4U
/* An address that is further from the last ftrace site is taken to have none. */
#define MAX_FUNCTION_BYTES	SZ_16K
#define NO_SITE			ULONG_MAX

/*
 * Walks may take the share 1/TIME_PER_WALK of a CPU's time. For each 2^DEBT_SHIFT ticks
 * that they are ahead of that, a sleep must be twice as long to get one.
 */
#define TIME_PER_WALK	256
#define DEBT_SHIFT	24

/* The return addresses on the current task's stack, innermost first; and their ftrace sites. */
struct walk {
	unsigned long	addresses[MAX_FRAMES];
	unsigned long	sites[MAX_FRAMES];
	unsigned int	count;
};

static void leave_to_timed_calls(struct funcprof_task *task, u64 sleep, u64 runq, u64 now)
{
	struct funcprof_frame *frame;

	for (frame = task->context.top; frame != &task->root; frame = frame->parent)
		funcprof_sample_slept(task, frame, sleep, runq, now);
}

/* This must not depend on which calls are timed. */
static bool deserves_walk(const struct funcprof_cpu *cpu, const struct task_struct *task,
			  u64 sleep, u64 now)
{
	u64 debt = funcprof_elapsed(now, cpu->sleep.paid_until) >> DEBT_SHIFT;

	return IS_ENABLED(CONFIG_STACKTRACE) && cpu->long_call &&
	       sleep >> min(debt, 63) >= cpu->long_call && !is_idle_task(task) &&
	       !task->funcprof.depth && funcprof_in_scope(cpu, &task->funcprof);
}

/* The scheduler is switching to @task, whose open calls have been made active. */
void funcprof_sleep_ended(struct funcprof_cpu *cpu, struct task_struct *task, u64 sleep, u64 runq,
			  u64 now)
{
	if (deserves_walk(cpu, task, sleep, now)) {
		cpu->sleep.ticks = sleep;
		cpu->sleep.runq = runq;
	} else {
		leave_to_timed_calls(&task->funcprof, sleep, runq, now);
	}
}

/* The last ftrace site before @address, or 0. It is its function's, unless that is notrace. */
static unsigned long site_before(unsigned long address)
{
	unsigned long site = 0, next = address - MAX_FUNCTION_BYTES;

	while (next <= address && (next = ftrace_location_range(next, address))) {
		site = next;
		next += MCOUNT_INSN_SIZE;
	}
	return site;
}

/* The node for the call at place @at, which remembers its site; or NULL for lack of memory. */
static struct funcprof_node *node_at(struct funcprof_table *table, const struct walk *walk,
				     unsigned int at)
{
	unsigned long address = walk->addresses[at];
	/* The outermost gets a site of 0, which is an unknown caller. */
	unsigned long ret = at + 1 < walk->count ? walk->addresses[at + 1] : 1;
	struct funcprof_node *node;

	node = funcprof_path_get(table, NULL, FUNCPROF_NODE_CALL, funcprof_call_key(address, ret));
	if (node && !node->ftrace_site)
		node->ftrace_site = site_before(address) ?: NO_SITE;
	return node;
}

/* Whether one of the addresses is in @frame's function. */
static bool shows_frame(const struct walk *walk, const struct funcprof_frame *frame)
{
	unsigned int i = frame->active ? walk->count : 0;

	while (i && !funcprof_record_is(frame->record, walk->sites[i - 1]))
		i--;
	return i;
}

/* Whether the function at place @at gets this sleep in another way, as it must only once. */
static bool is_charged(struct funcprof_task *task, const struct walk *walk, unsigned int at)
{
	unsigned long address = walk->addresses[at], site = walk->sites[at];
	const struct funcprof_frame *frame;
	unsigned int i;

	for (frame = task->context.top; frame != &task->root; frame = frame->parent) {
		if (frame->active && funcprof_record_is(frame->record, site))
			return true;
	}

	/* The lowest address is the one to keep: the others may be in notrace code after it. */
	for (i = 0; i < walk->count; i++) {
		if (walk->sites[i] == site &&
		    (walk->addresses[i] == address ? i < at : walk->addresses[i] < address))
			return true;
	}
	return false;
}

static void charge(struct funcprof_cpu *cpu, const struct walk *walk, unsigned int at)
{
	struct funcprof_table *table = cpu->dest.table;
	struct funcprof_record *record = funcprof_table_get(table, walk->addresses[at]);
	struct funcprof_node *node = node_at(table, walk, at);

	if (record) {
		to_sampler(record)->unseen.sleep += cpu->sleep.ticks;
		to_sampler(record)->unseen.runq += cpu->sleep.runq;
	} else {
		table->lost[FUNCPROF_LOST_MEMORY]++;
	}
	if (node) {
		node->counts.total += cpu->sleep.ticks;
		node->counts.sleep += cpu->sleep.ticks;
		node->counts.runq += cpu->sleep.runq;
	}
}

/*
 * How many of the addresses are in scope. In a subtree, the outermost frame is its root. That
 * may have left the stack by a tail call, so the subtree ends at the address that it returns to.
 */
static unsigned int count_in_scope(struct funcprof_task *task, const struct walk *walk)
{
	const struct funcprof_frame *frame = task->context.top;
	unsigned int i = walk->count;
	unsigned long ret;

	if (!funcprof_run.subtree)
		return walk->count;
	while (frame->parent != &task->root)
		frame = frame->parent;

	ret = funcprof_real_return(frame, to_call(frame)->ret);
	while (i--) {
		if (walk->addresses[i] == ret)
			return i;
	}
	return walk->count;
}

static void charge_stack(void *data)
{
	struct funcprof_task *task = &current->funcprof;
	struct funcprof_cpu *cpu = data;
	struct funcprof_frame *frame;
	struct funcprof_node *node;
	u64 now = funcprof_now();
	struct walk walk;
	unsigned int i, in_scope;

	walk.count = IS_ENABLED(CONFIG_STACKTRACE) ?
		     stack_trace_save(walk.addresses, MAX_FRAMES, OWN_FRAMES) : 0;
	/* These do not return, and may have been entered before the run. */
	if (current->flags & (PF_KTHREAD | PF_USER_WORKER) && walk.count < MAX_FRAMES)
		walk.count -= min(walk.count, THREAD_FRAMES);

	for (i = 0; i < walk.count; i++) {
		node = node_at(cpu->dest.table, &walk, i);
		walk.sites[i] = node ? node->ftrace_site : NO_SITE;
	}

	for (frame = task->context.top; frame != &task->root; frame = frame->parent) {
		if (frame->sample.weight && !shows_frame(&walk, frame))
			funcprof_sample_slept(task, frame, cpu->sleep.ticks, cpu->sleep.runq, now);
	}

	in_scope = count_in_scope(task, &walk);
	for (i = 0; i < in_scope; i++) {
		if (walk.sites[i] != NO_SITE && !is_charged(task, &walk, i) &&
		    funcprof_timed_hooks(walk.sites[i]))
			charge(cpu, &walk, i);
	}
}

static noinline void walk_after_sleep(struct funcprof_cpu *cpu, struct funcprof_task *task)
{
	u64 start = funcprof_now();

	funcprof_settle(cpu, task);
	if (!funcprof_run.subtree || task->context.top != &task->root)
		funcprof_call_out(cpu, charge_stack, cpu);
	funcprof_refill(cpu);

	cpu->sleep.paid_until = start + funcprof_elapsed(start, cpu->sleep.paid_until) +
				TIME_PER_WALK * funcprof_elapsed(start, funcprof_now());
	funcprof_discount(task, start);
	if (funcprof_in_dispatch(task))
		funcprof_dispatch_mark(task, funcprof_now());
}

/* Interrupts are on, but the task cannot leave the CPU. */
void __funcprof_switched(void)
{
	struct funcprof_cpu *cpu = raw_cpu_ptr(&funcprof_cpu);

	if (likely(!cpu->sleep.ticks))
		return;

	/* Lockdep must know, since the walk takes the RCU read lock. */
	guard(irqsave)();
	if (cpu->dest.table && funcprof_sampling())
		walk_after_sleep(cpu, &current->funcprof);
	cpu->sleep.ticks = 0;
}
