// SPDX-License-Identifier: GPL-2.0
/*
 * Following what runs on each CPU: task switches, wake-ups, interrupts and NMIs.
 *
 * The hooks do nothing for sleep and interrupt time. When a context leaves the
 * CPU its open calls are made full, and when it is back they are told for how
 * long it was gone. One that has no call open does not even read the clock, but
 * for a switch in sample mode.
 */
#include <linux/cgroup.h>
#include <linux/ftrace_irq.h>
#include <linux/kcsan-checks.h>
#include <linux/smp.h>

#ifdef CONFIG_CGROUPS
#include <trace/events/cgroup.h>
#endif
#include <trace/events/sched.h>

#include "compat/linux.h"
#include "core/feedback.h"
#include "hook/dispatch.h"
#include "hook/frame.h"
#include "hook/trail.h"

DEFINE_STATIC_KEY_FALSE(funcprof_switch_key);
DEFINE_STATIC_KEY_FALSE(funcprof_irq_key);
bool funcprof_nmi_callback_enabled __read_mostly;

/* Whether the clock matters to @context, one of @task's. If not, it just leaves and comes back. */
static __always_inline bool context_is_timed(const struct funcprof_task *task,
					     const struct funcprof_context *context)
{
	return context->top != &task->root || context->dispatch;
}

static __always_inline bool keeps_trails(const struct funcprof_cpu *cpu)
{
	return unlikely(cpu->watchers & FUNCPROF_WATCH_TRAILS);
}

static void context_leave(struct funcprof_cpu *cpu, struct funcprof_task *task, u64 now)
{
	struct funcprof_absence *absence = &task->absent[task->depth];

	if (funcprof_in_dispatch(task) && funcprof_run.settings.compensate)
		task->overhead += funcprof_elapsed(funcprof_dispatch_start(task), now);
	funcprof_settle(cpu, task);
	funcprof_frames_deactivate(task);

	absence->context = task->context;
	absence->since = now;
	absence->overhead = task->overhead;
	absence->child = task->context.top->child;
}

/* How long @task was switched out, if it had no timed call open. Only sample mode knows. */
static __always_inline u64 untimed_sleep(const struct funcprof_task *task, u64 now)
{
	u64 since = task->absent[0].since;

	/* A call that went to sleep before the run is not in it. */
	if (!funcprof_sampling() || task->depth || since < READ_ONCE(funcprof_run.start))
		return 0;
	return funcprof_elapsed(since, now);
}

/* The part of @task's @sleep that it was runnable for. */
static __always_inline u64 runq_part(const struct funcprof_task *task, u64 sleep, u64 now)
{
	return min(sleep, funcprof_elapsed(READ_ONCE(task->woken), now));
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

/* A change of context that began at @now is complete. Keep its cost out of @task's calls. */
static void context_changed(struct funcprof_task *task, u64 now)
{
	u64 end = funcprof_now();

	funcprof_spend(task, funcprof_elapsed(now, end));
	if (funcprof_in_dispatch(task))
		funcprof_dispatch_mark(task, end);
}

/* The last task makes a few more calls, so the gate stays as it is only if that suits both. */
static __always_inline void hand_over(struct funcprof_cpu *cpu, struct task_struct *next,
				      bool known_to_suit)
{
	cpu->owner = next;
	if (!known_to_suit && funcprof_gate_for(cpu, next) != cpu->dest.gate)
		funcprof_disarm(cpu);
	if (likely(cpu->dest.table))
		cpu->dest.table->passes[FUNCPROF_ROUTE_SWITCH]++;
}

static noinline void switch_timed(struct funcprof_cpu *cpu, struct task_struct *prev,
				  struct task_struct *next, bool runnable)
{
	struct funcprof_task *in = &next->funcprof;
	u64 now = funcprof_now(), sleep, runq;

	if (keeps_trails(cpu))
		funcprof_trail_leave(cpu, &prev->funcprof, READ_ONCE(prev->__state) & TASK_DEAD);
	context_leave(cpu, &prev->funcprof, now);
	prev->funcprof.context.dispatch = 0;
	WRITE_ONCE(prev->funcprof.woken, runnable ? now : 0);

	sleep = context_return(in, now);
	if (in->context.top == &in->root)
		sleep = untimed_sleep(in, now);
	runq = runq_part(in, sleep, now);
	funcprof_frames_slept(in, sleep, runq);
	if (keeps_trails(cpu))
		funcprof_trail_absence(cpu, in, FUNCPROF_STEP_SWITCH, sleep, runq);

	hand_over(cpu, next, false);
	funcprof_frames_activate(cpu, in);
	if (funcprof_sampling())
		funcprof_sleep_ended(cpu, next, sleep, runq, now);
	context_changed(in, now);
}

/* Neither task has a timed call open, but untimed ones can be charged with a long sleep. */
static __always_inline void switch_sampled(struct funcprof_cpu *cpu, struct task_struct *prev,
					   struct task_struct *next, bool runnable)
{
	u64 now = funcprof_now(), sleep;

	prev->funcprof.absent[0].since = now;
	WRITE_ONCE(prev->funcprof.woken, runnable ? now : 0);

	sleep = untimed_sleep(&next->funcprof, now);
	if (sleep >= cpu->long_call)
		funcprof_sleep_ended(cpu, next, sleep, runq_part(&next->funcprof, sleep, now), now);
}

void __funcprof_switch(struct task_struct *prev, struct task_struct *next, bool runnable)
{
	struct funcprof_task *out = &prev->funcprof, *in = &next->funcprof;
	struct funcprof_cpu *cpu = this_cpu_ptr(&funcprof_cpu);

	if (!funcprof_attach(prev) || !funcprof_attach(next))
		return;

	in->chosen = funcprof_scope_chooses(next, cpu->all_tasks);
	if (out->depth || in->depth || context_is_timed(out, &out->context) ||
	    context_is_timed(in, &in->absent[0].context))
		return switch_timed(cpu, prev, next, runnable);

	out->absent[0].context = out->context;
	in->context = in->absent[0].context;
	hand_over(cpu, next, funcprof_gate_stays(cpu, in, in->chosen == out->chosen));
	if (funcprof_sampling())
		switch_sampled(cpu, prev, next, runnable);
}

static void on_wakeup(void *data, struct task_struct *task)
{
	struct funcprof_task *state = &task->funcprof;

	/* If the task is still on a CPU, whatever is seen here, the switch sets @woken anew. */
	if (data_race(state->context.top == &state->root && !funcprof_sampling()))
		return;

	/* A preempted task that is woken has been waiting since the preemption. */
	if (funcprof_attached(state) && !READ_ONCE(state->woken))
		WRITE_ONCE(state->woken, funcprof_now());
}

/* An interrupt has begun or ended on @task, with no timed call open on either side. */
static __always_inline void follow_interrupt(struct funcprof_cpu *cpu, struct funcprof_task *task)
{
	if (!funcprof_gate_stays(cpu, task, cpu->interrupts == (cpu->chosen && task->chosen)))
		funcprof_rearm(cpu);
}

static noinline void interrupt_enter_timed(struct funcprof_task *task, enum funcprof_kind kind)
{
	struct funcprof_cpu *cpu = this_cpu_ptr(&funcprof_cpu);
	u64 now = funcprof_now();

	if (keeps_trails(cpu))
		funcprof_trail_leave(cpu, task, false);
	context_leave(cpu, task, now);
	funcprof_context_begin(task, kind);
	funcprof_rearm(cpu);
	context_changed(task, now);
}

static __always_inline void interrupt_enter(struct funcprof_task *task, enum funcprof_kind kind)
{
	if (context_is_timed(task, &task->context))
		return interrupt_enter_timed(task, kind);

	task->absent[task->depth].context = task->context;
	task->context.kind = kind;
	follow_interrupt(this_cpu_ptr(&funcprof_cpu), task);
}

static noinline void interrupt_exit_timed(struct funcprof_task *task)
{
	struct funcprof_cpu *cpu = this_cpu_ptr(&funcprof_cpu);
	bool hard = task->context.kind == FUNCPROF_HARDIRQ;
	u64 now = funcprof_now(), gone;

	funcprof_settle(cpu, task);
	gone = context_return(task, now);
	funcprof_frames_interrupted(task, gone);
	if (keeps_trails(cpu))
		funcprof_trail_absence(cpu, task,
				       hard ? FUNCPROF_STEP_HARDIRQ : FUNCPROF_STEP_SOFTIRQ,
				       gone, 0);
	funcprof_rearm(cpu);
	funcprof_frames_activate(cpu, task);
	context_changed(task, now);
}

static __always_inline void interrupt_exit(struct funcprof_task *task)
{
	const struct funcprof_context *context;
	struct funcprof_cpu *cpu;

	/* Another CPU may have moved the task. */
	if (unlikely(funcprof_scope.cgroup))
		task->chosen = funcprof_scope_has_task(current);

	context = &task->absent[task->depth].context;
	if (context_is_timed(task, context))
		return interrupt_exit_timed(task);

	cpu = this_cpu_ptr(&funcprof_cpu);
	task->context = *context;
	funcprof_pass(cpu, task, FUNCPROF_ROUTE_INTERRUPT);
	follow_interrupt(cpu, task);
}

void __funcprof_irq_enter(enum funcprof_kind kind)
{
	struct funcprof_task *task = &current->funcprof;

	funcprof_dispatch_enter(kind);
	funcprof_feedback_enter(kind);
	if (!funcprof_attach(current))
		return;

	/* Beyond the last level, an interrupt counts as part of the one it lands on. */
	if (task->depth < FUNCPROF_MAX_CONTEXTS - 1)
		interrupt_enter(task, kind);
	task->depth++;
}

void __funcprof_irq_exit(enum funcprof_kind kind)
{
	struct funcprof_task *task = &current->funcprof;

	/* Later, that would count as the work of the call that was interrupted. */
	if (kind == FUNCPROF_HARDIRQ)
		funcprof_rearm_timer();

	funcprof_dispatch_exit(kind);
	funcprof_feedback_exit(kind);

	/* At depth 0, the interrupt began before the profile. */
	if (funcprof_attached(task) && task->depth && --task->depth < FUNCPROF_MAX_CONTEXTS - 1)
		interrupt_exit(task);
}

/* For calibration: a switch to the same task, and an interrupt that does nothing. */
void funcprof_empty_switch(void)
{
	__funcprof_switch(current, current, true);
}

void funcprof_empty_interrupt(void)
{
	if (funcprof_attach(current))
		interrupt_enter(&current->funcprof, FUNCPROF_SOFTIRQ);
	if (funcprof_attached(&current->funcprof))
		interrupt_exit(&current->funcprof);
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

	cpu->nmi_saved[level] = (struct funcprof_saved){ cpu->dest, task->context };
	funcprof_context_begin(task, FUNCPROF_NMI);
	funcprof_disarm(cpu);
	cpu->dest.busy = false;
	cpu->dest.table = cpu->dest.table && !level ? &cpu->store->nmi : NULL;
	if (cpu->store)
		cpu->store->nmis++;
}

static __always_inline void nmi_exit_level(struct funcprof_cpu *cpu, struct funcprof_task *task)
{
	unsigned int level = cpu->nmi_depth - 1;

	if (level < FUNCPROF_MAX_NMIS) {
		task->context = cpu->nmi_saved[level].context;
		cpu->dest = cpu->nmi_saved[level].dest;
	}
	barrier();
	WRITE_ONCE(cpu->nmi_depth, level);
}

/*
 * An NMI borrows the CPU's destination, the task's context and the top of its shadow
 * stack from the hook that it lands in. To KCSAN, which cannot tell that they are put
 * back, each use is a race.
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
