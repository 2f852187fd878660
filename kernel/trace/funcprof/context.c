// SPDX-License-Identifier: GPL-2.0
/*
 * Following what runs on each CPU: task switches, wake-ups, interrupts and NMIs.
 *
 * The hooks do nothing for sleep and interrupt time. When a context leaves the
 * CPU its open calls are made full, and when it is back they are told for how
 * long it was gone.
 */
#include <linux/cgroup.h>
#include <linux/ftrace_irq.h>
#include <linux/kcsan-checks.h>
#include <linux/smp.h>

#ifdef CONFIG_CGROUPS
#include <trace/events/cgroup.h>
#endif
#include <trace/events/sched.h>

#include "feedback.h"
#include "frame.h"
#include "irq/entry.h"

DEFINE_STATIC_KEY_FALSE(funcprof_switch_key);
DEFINE_STATIC_KEY_FALSE(funcprof_irq_key);
bool funcprof_nmi_callback_enabled __read_mostly;

static __always_inline void context_begin(struct funcprof_task *task, enum funcprof_kind kind)
{
	task->context = (struct funcprof_context){ .top = &task->root, .kind = kind };
}

/*
 * Make @task's state belong to the running profile, or return false if there is
 * none. Calls that it has open from an earlier one are forgotten.
 */
bool funcprof_attach(struct task_struct *task)
{
	/* Pairs with the release in funcprof_contexts_start(). */
	unsigned int generation = smp_load_acquire(&funcprof_run.generation);
	struct funcprof_task *state = &task->funcprof;

	if (generation && unlikely(state->generation != generation)) {
		context_begin(state, FUNCPROF_TASK);
		state->depth = 0;
		state->chosen = false;
		state->root.node = NULL;
		state->absent[0].context = state->context;
		state->generation = generation;
	}
	return generation;
}

static void context_leave(struct funcprof_task *task, u64 now)
{
	struct funcprof_absence *absence = &task->absent[task->depth];

	if (task->context.dispatch && funcprof_run.settings.compensate)
		task->overhead += funcprof_elapsed(task->context.mark, now);
	funcprof_frames_deactivate(task);

	absence->context = task->context;
	absence->since = now;
	absence->overhead = task->overhead;
	absence->child = task->context.top->child;
}

/* Returns how long the context was gone. */
static u64 context_return(struct funcprof_task *task, u64 now)
{
	struct funcprof_absence *absence = &task->absent[task->depth];
	s64 gone;

	task->context = absence->context;
	if (task->context.top == &task->root)
		return 0;

	/*
	 * Leave out the hooks that ran meanwhile, and the calls that the scheduler
	 * made on this task after the switch hook: those are callees, not sleep.
	 */
	gone = now - absence->since - (task->overhead - absence->overhead) -
	       (task->context.top->child - absence->child);
	if (likely(gone >= 0))
		return gone;

	/* The clock stepped back. Make up for it, so that the task's time stands still. */
	task->overhead += gone;
	return 0;
}

/* The last step of a return that began at @now. */
static void context_resume(struct funcprof_cpu *cpu, struct funcprof_task *task, u64 now)
{
	if (task->context.top != &task->root) {
		funcprof_frames_activate(cpu, task);
		funcprof_discount(task, now);
	}
	if (task->context.dispatch)
		task->context.mark = funcprof_now();
}

void __funcprof_switch(struct task_struct *prev, struct task_struct *next, bool runnable)
{
	struct funcprof_cpu *cpu = this_cpu_ptr(&funcprof_cpu);
	struct funcprof_task *in = &next->funcprof;
	u64 now, sleep, runq;

	if (!funcprof_attach(prev) || !funcprof_attach(next))
		return;

	in->chosen = funcprof_scope_has_task(next);

	now = funcprof_now();
	context_leave(&prev->funcprof, now);
	prev->funcprof.context.dispatch = 0;
	WRITE_ONCE(prev->funcprof.woken, runnable ? now : 0);

	sleep = context_return(in, now);
	runq = min(sleep, funcprof_elapsed(READ_ONCE(in->woken), now));
	funcprof_frames_slept(in, sleep, runq);

	/* @prev makes a few more calls, so the short entry stays armed only if it suits both. */
	cpu->owner = next;
	if (!funcprof_may_arm(cpu, next))
		funcprof_disarm(cpu);
	context_resume(cpu, in, now);
}

static void on_wakeup(void *data, struct task_struct *task)
{
	/* A preempted task that is woken has been waiting since the preemption. */
	if (funcprof_attached(&task->funcprof) && !READ_ONCE(task->funcprof.woken))
		WRITE_ONCE(task->funcprof.woken, funcprof_now());
}

void __funcprof_irq_enter(enum funcprof_kind kind)
{
	struct funcprof_task *task = &current->funcprof;
	u64 now;

	funcprof_dispatch_enter(kind);
	funcprof_feedback_enter(kind);
	if (!funcprof_attach(current))
		return;

	/* Beyond the last level, an interrupt counts as part of the one it lands on. */
	if (task->depth < FUNCPROF_MAX_CONTEXTS - 1) {
		now = funcprof_now();
		context_leave(task, now);
		context_begin(task, kind);
		funcprof_rearm(this_cpu_ptr(&funcprof_cpu));
		funcprof_discount(task, now);
	}
	task->depth++;
}

void __funcprof_irq_exit(enum funcprof_kind kind)
{
	struct funcprof_cpu *cpu = this_cpu_ptr(&funcprof_cpu);
	struct funcprof_task *task = &current->funcprof;
	u64 now;

	funcprof_dispatch_exit(kind);
	funcprof_feedback_exit(kind);

	/* At depth 0, the interrupt began before the profile. */
	if (!funcprof_attached(task) || !task->depth || --task->depth >= FUNCPROF_MAX_CONTEXTS - 1)
		return;

	/* Another CPU may have moved the task. */
	if (funcprof_scope.cgroup)
		task->chosen = funcprof_scope_has_task(current);

	now = funcprof_now();
	funcprof_frames_interrupted(task, context_return(task, now));
	funcprof_rearm(cpu);
	context_resume(cpu, task, now);
}

#ifdef CONFIG_MIPS
/* For entry code in assembly. */
asmlinkage void funcprof_hardirq_enter(void)
{
	funcprof_irq_enter(FUNCPROF_HARDIRQ);
}

asmlinkage void funcprof_hardirq_exit(void)
{
	funcprof_irq_exit(FUNCPROF_HARDIRQ);
}
#endif

/*
 * An NMI can land in the middle of any hook, so it leaves the interrupted calls
 * and their table alone. A table can neither come nor go during an NMI.
 *
 * Breakpoints count as NMIs, so one can land in here too. It takes the next
 * level, and puts back exactly what it found, however half-changed that was.
 */
static __always_inline void nmi_enter_level(struct funcprof_cpu *cpu, struct funcprof_task *task)
{
	unsigned int level = cpu->nmi_depth;

	WRITE_ONCE(cpu->nmi_depth, level + 1);
	barrier();
	if (level >= FUNCPROF_MAX_NMIS)
		return;

	cpu->nmi_saved[level] = (struct funcprof_saved){ cpu->lane, task->context };
	context_begin(task, FUNCPROF_NMI);
	funcprof_disarm(cpu);
	cpu->lane.busy = false;
	cpu->lane.table = cpu->lane.table && !level ? &cpu->store->nmi : NULL;
	if (cpu->store)
		cpu->store->nmis++;
}

static __always_inline void nmi_exit_level(struct funcprof_cpu *cpu, struct funcprof_task *task)
{
	unsigned int level = cpu->nmi_depth - 1;

	if (level < FUNCPROF_MAX_NMIS) {
		task->context = cpu->nmi_saved[level].context;
		cpu->lane = cpu->nmi_saved[level].lane;
	}
	barrier();
	WRITE_ONCE(cpu->nmi_depth, level);
}

/*
 * An NMI borrows the lane, the task's context and the top of its shadow stack from
 * the hook that it lands in. To KCSAN, which cannot tell that they are put back, each
 * use is a race.
 */
static __always_inline void nmi_tell_kcsan(bool enter)
{
	instrumentation_begin();
	if (enter)
		kcsan_disable_current();
	else
		kcsan_enable_current();
	instrumentation_end();
}

/* The first and last step of an NMI: RCU may not be watching, and kprobes cannot nest yet. */
noinstr void funcprof_nmi_callback(bool enter)
{
	struct funcprof_cpu *cpu = raw_cpu_ptr(&funcprof_cpu);

	/* Even with no table, the dispatch keeps its marks in the task's context. */
	if (enter && (cpu->nmi_depth || READ_ONCE(funcprof_run.generation)))
		nmi_enter_level(cpu, &current->funcprof);
	else if (!enter && cpu->nmi_depth)
		nmi_exit_level(cpu, &current->funcprof);
	else
		return;
	nmi_tell_kcsan(enter);
}

#ifdef CONFIG_CGROUPS
/* A task that moves itself is in its new cgroup from its next call. */
static void on_cgroup_move(void *data, struct cgroup *cgroup, const char *path,
			   struct task_struct *task, bool threadgroup)
{
	guard(irqsave)();
	if (funcprof_scope.cgroup)
		funcprof_cpu_refresh();
}

static int follow_cgroup_moves(bool on)
{
	return on ? register_trace_cgroup_attach_task(on_cgroup_move, NULL) :
		    unregister_trace_cgroup_attach_task(on_cgroup_move, NULL);
}
#else
static int follow_cgroup_moves(bool on)
{
	return 0;
}
#endif

/* Start following. The rest of funcprof_run must be filled in. */
int funcprof_contexts_start(void)
{
	static unsigned int last_generation;
	int err;

	err = register_trace_sched_wakeup(on_wakeup, NULL);
	if (err)
		return err;
	err = follow_cgroup_moves(true);
	if (err) {
		unregister_trace_sched_wakeup(on_wakeup, NULL);
		return err;
	}

	static_branch_inc(&funcprof_switch_key);
	static_branch_inc(&funcprof_irq_key);
	funcprof_graph_follow(true);
	WRITE_ONCE(funcprof_nmi_callback_enabled, true);

	/* Only now, with every hook in place, may any of them act. */
	last_generation = last_generation + 1 ?: 1;
	/* Pairs with the acquire in funcprof_attach(). */
	smp_store_release(&funcprof_run.generation, last_generation);
	return 0;
}

/* Stop following. No CPU may have a store any more. */
void funcprof_contexts_stop(void)
{
	/* The hooks run with interrupts off, so the IPI waits for the last that acted. */
	WRITE_ONCE(funcprof_run.generation, 0);
	kick_all_cpus_sync();

	WRITE_ONCE(funcprof_nmi_callback_enabled, false);
	funcprof_graph_follow(false);
	static_branch_dec(&funcprof_irq_key);
	static_branch_dec(&funcprof_switch_key);
	follow_cgroup_moves(false);
	unregister_trace_sched_wakeup(on_wakeup, NULL);
}
