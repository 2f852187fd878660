/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The state that the hooks run on. Documentation/trace/funcprof/design.rst has
 * the rules that make it safe. Unless it says otherwise, everything declared
 * here runs in any context with interrupts off, and calls nothing traceable.
 */
#ifndef _FUNCPROF_HOOK_H
#define _FUNCPROF_HOOK_H

#include <linux/ftrace.h>
#include <linux/funcprof_gate.h>
#include <linux/percpu.h>

#include "hook/scope.h"
#include "hook/tables/profile.h"

/**
 * struct funcprof_run - what all CPUs know of the running profile
 * @fixed_costs: each route's cost, less the part that the route times itself
 * @graph_return: the same for a return that is only fgraph's
 * @full_entry: what the full entry takes, with the part that it times itself
 * @clock: the profile's clock
 * @settings: the profile's settings
 * @profile: the profile
 * @start: the clock at its start
 * @generation: numbers the runs; 0 while there is none. The fields above do not
 *	change while it is set, but for the first three and @start before @recording is.
 * @subtree: whether only a subtree is recorded; set after calibration
 * @recording: whether new calls are taken
 * @sleep_time: the stock option
 * @graph_time: the stock option
 * @fuse: whether the user allows the fused path
 * @sample_period: the setting; sample mode times about one call in this many
 * @slow_ns: the slow-call threshold; 0 for none
 * @watchers: the collectors that are on, as enum funcprof_watcher
 *
 * A CPU sees changes to the flags when funcprof_refresh() reaches it.
 */
struct funcprof_run {
	struct funcprof_cost		fixed_costs[FUNCPROF_ROUTES];
	u64				graph_return;
	u64				full_entry;
	struct funcprof_clock		clock;
	struct funcprof_settings	settings;
	struct funcprof_profile		*profile;
	u64				start;
	unsigned int			generation;
	bool				subtree;
	bool				recording;
	bool				sleep_time;
	bool				graph_time;
	unsigned int			fuse;
	unsigned int			sample_period;
	atomic64_t			slow_ns;
	atomic_t			watchers;
};

extern struct funcprof_run funcprof_run;

/**
 * struct funcprof_dest - the destination of a CPU's calls; an NMI swaps in its own
 * @gate: see <linux/funcprof_gate.h>. The next five members follow from it.
 * @tally_mask: FUNCPROF_TALLY_MASK if sample mode's trampoline may count; otherwise 0,
 *	which leads it to a pair of slots that stay empty
 * @armed: where the short entry looks functions up. It is @table's hash while
 *	the gate is armed, and otherwise a hash that finds nothing.
 * @armed_paths: in paths mode, @table in place of that; or NULL
 * @armed_local: on a clock that is not the native one, @table in place of both; or NULL
 * @armed_counts: in count mode, what stands in for @armed. That must find nothing,
 *	since a call of the last run may still be on its way to the short entry.
 * @table: where calls are recorded; NULL if they are not
 * @busy: the hook has called traceable code, whose calls are to be ignored
 */
struct funcprof_dest {
	u8			gate;
	u32			tally_mask;
	struct funcprof_hash	armed;
	struct funcprof_table	*armed_paths;
	struct funcprof_table	*armed_local;
	struct funcprof_hash	armed_counts;
	struct funcprof_table	*table;
	bool			busy;
};

/* What an NMI interrupted. */
struct funcprof_saved {
	struct funcprof_dest	dest;
	struct funcprof_context	context;
};

/**
 * struct funcprof_sleep - a CPU's walks of the stacks of tasks that have slept; see sleeps.c
 * @ticks: the sleep that has just ended, if it is to get a walk; otherwise 0
 * @runq: the part of it spent runnable
 * @paid_until: when the walks so far will be within their share of the time
 */
struct funcprof_sleep {
	u64	ticks;
	u64	runq;
	u64	paid_until;
};

/* A breakpoint, a debug exception, an NMI and a machine check. */
#define FUNCPROF_MAX_NMIS	4

/**
 * struct funcprof_cpu - a CPU's part of the running profile; no other CPU touches it
 * @dest: see struct funcprof_dest
 * @short_limit: calls that take less may use the short return
 * @watched_limit: stands in for that while calls are watched; see watch.h
 * @watchers: as enum funcprof_watcher
 * @slow_limit: calls that take as much or more are slow; see slow.h
 * @period: funcprof_run.sample_period
 * @long_call: sample mode times all calls of a function that takes this long; with 0, of all
 * @sleep: see struct funcprof_sleep
 * @settled: funcprof_gate_cost() when it was last added to a task's overhead
 * @store: the profile's store for this CPU, while the CPU is fully online
 * @owner: the task that the scheduler last switched to
 * @chosen: whether the CPU is in the profile's scope
 * @interrupts: whether its interrupts are
 * @all_tasks: whether all its tasks are too, but for those in funcprof/notrace_pids
 * @fused: whether calls take the fused path
 * @short_entry: whether the settings allow the short entry, or sample mode's counters
 * @may_shut: whether they allow the gate to turn calls away
 * @tallies: whether calls are counted in the profile's tallies
 * @nmi_depth: how many NMIs, or exceptions like them, are nested
 * @nmi_saved: what each of them interrupted
 */
struct funcprof_cpu {
	struct funcprof_dest	dest;
	u64			short_limit;
	u64			watched_limit;
	unsigned int		watchers;
	u64			slow_limit;
	u32			period;
	u64			long_call;
	struct funcprof_sleep	sleep;
	u64			settled;
	struct funcprof_tables	*store;
	struct task_struct	*owner;
	bool			chosen;
	bool			interrupts;
	bool			all_tasks;
	bool			fused;
	bool			short_entry;
	bool			may_shut;
	bool			tallies;
	unsigned int		nmi_depth;
	struct funcprof_saved	nmi_saved[FUNCPROF_MAX_NMIS];
};

DECLARE_PER_CPU(struct funcprof_cpu, funcprof_cpu);

/* The flags in funcprof_context::dispatch. */
enum funcprof_dispatch {
	FUNCPROF_INSIDE	= BIT(0),	/* ftrace or fgraph is dispatching */
	FUNCPROF_LISTED	= BIT(1),	/* it began in ftrace's list of callbacks, and ends there */
	FUNCPROF_ASKING	= BIT(2),	/* the next function_graph_enter() is for funcprof */
	FUNCPROF_TIMED	= BIT(3),	/* funcprof has opened a frame */
};

/* The flag in funcprof_frame::child. */
#define FUNCPROF_FRAME_FULL	BIT_ULL(63)

static __always_inline u64 funcprof_now(void)
{
	return funcprof_clock_read(&funcprof_run.clock);
}

static __always_inline bool funcprof_sampling(void)
{
	return IS_ENABLED(CONFIG_FUNCPROF_TIME) &&
	       funcprof_run.settings.mode == FUNCPROF_MODE_SAMPLE;
}

/* The profiler has spent @ticks on itself. Add them to the run's cost, but not to @task's calls. */
static __always_inline void funcprof_spend(struct funcprof_task *task, u64 ticks)
{
	struct funcprof_table *table = raw_cpu_read(funcprof_cpu.dest.table);

	if (likely(table))
		table->spent += ticks;
	if (likely(funcprof_run.settings.compensate))
		task->overhead += ticks;
}

/*
 * Take the time from @since, which the profiler spent on itself, out of @task's calls.
 * Sample mode seldom gets here, and so with cold caches: no constant tells what that costs.
 */
static __always_inline void funcprof_discount(struct funcprof_task *task, u64 since)
{
	if (funcprof_sampling())
		funcprof_spend(task, funcprof_elapsed(since, funcprof_now()));
	else if (likely(funcprof_run.settings.compensate))
		task->overhead += funcprof_elapsed(since, funcprof_now());
}

/* The time that has been taken out of the top frame so far. Only differences mean anything. */
static __always_inline u32 funcprof_accounted(const struct funcprof_task *task)
{
	return task->overhead + task->context.top->child;
}

/* ftrace's dispatch has been running on @task since @now. */
static __always_inline void funcprof_dispatch_mark(struct funcprof_task *task, u64 now)
{
	task->context.mark = now;
	task->context.marked = task->context.top;
	task->context.accounted = funcprof_accounted(task);
}

/* Whether a dispatch is what runs, and not a timed call that another tracer's handler has made. */
static __always_inline bool funcprof_in_dispatch(const struct funcprof_task *task)
{
	return task->context.dispatch && task->context.top == task->context.marked;
}

/*
 * When the dispatch began. Another tracer's handler can make calls that are timed and
 * taken out by themselves, so their time is left out here.
 */
static __always_inline u64 funcprof_dispatch_start(const struct funcprof_task *task)
{
	return task->context.mark + (s32)(funcprof_accounted(task) - task->context.accounted);
}

/* Whether @task's state belongs to the running profile. */
static __always_inline bool funcprof_attached(const struct funcprof_task *task)
{
	unsigned int generation = READ_ONCE(funcprof_run.generation);

	return generation && task->generation == generation;
}

/* Whether what @task runs now is in the profile's scope, the subtree aside. */
static __always_inline bool funcprof_in_scope(const struct funcprof_cpu *cpu,
					      const struct funcprof_task *task)
{
	return task->context.kind == FUNCPROF_TASK ? cpu->chosen && task->chosen : cpu->interrupts;
}

/* Whether the subtree ends at @task's top frame. With a depth set, every frame has its level. */
static __always_inline bool funcprof_at_subtree_depth(const struct funcprof_task *task)
{
	unsigned int depth = funcprof_run.settings.subtree_depth;

	return depth && task->context.top->level + 1 >= depth;
}

/* Count a pass along @route, which times no call, and take its cost out of @task's calls. */
static __always_inline void funcprof_pass(struct funcprof_cpu *cpu, struct funcprof_task *task,
					  enum funcprof_route route)
{
	task->overhead += funcprof_run.fixed_costs[route].total;
	if (likely(cpu->dest.table))
		cpu->dest.table->passes[route]++;
}

/* The one slot of a hash that finds nothing. */
extern struct funcprof_record *funcprof_no_slot;

/* Open the gate: send this CPU's next call to the full entry. Called from noinstr code too. */
static __always_inline void funcprof_disarm(struct funcprof_cpu *cpu)
{
	cpu->dest.gate = FUNCPROF_GATE_OPEN;
	cpu->dest.tally_mask = 0;
	cpu->dest.armed = (struct funcprof_hash){ .slots = &funcprof_no_slot };
	cpu->dest.armed_paths = NULL;
	cpu->dest.armed_local = NULL;
	cpu->dest.armed_counts = cpu->dest.armed;
}

/* cpu.c */
void __funcprof_attach(struct funcprof_task *task, unsigned int generation);
void funcprof_unrecorded(struct funcprof_cpu *cpu);
void funcprof_call_out(struct funcprof_cpu *cpu, void (*func)(void *data), void *data);
void __funcprof_refill(struct funcprof_cpu *cpu);

/*
 * Make @task's state belong to the running profile, or return false if there is
 * none. Calls that it has open from an earlier one are forgotten.
 */
static __always_inline bool funcprof_attach(struct task_struct *task)
{
	/* Pairs with the release in funcprof_contexts_start(). */
	unsigned int generation = smp_load_acquire(&funcprof_run.generation);

	if (generation && unlikely(task->funcprof.generation != generation))
		__funcprof_attach(&task->funcprof, generation);
	return generation;
}

static __always_inline void funcprof_context_begin(struct funcprof_task *task,
						   enum funcprof_kind kind)
{
	task->context = (struct funcprof_context){ .top = &task->root, .kind = kind };
}

/* After anything that may have taken memory: see that the pool is refilled. */
static __always_inline void funcprof_refill(struct funcprof_cpu *cpu)
{
	if (likely(cpu->dest.table) && unlikely(cpu->dest.table->cursor.pool->low))
		__funcprof_refill(cpu);
}

/* refresh.c */
void funcprof_cpu_route(struct funcprof_cpu *cpu, struct funcprof_table *table,
			enum funcprof_route route);
void funcprof_cpu_refresh(void);
enum funcprof_route funcprof_current_route(void);

/* context.c */
void funcprof_empty_switch(void);
void funcprof_empty_interrupt(void);
asmlinkage void funcprof_hardirq_enter(void);
asmlinkage void funcprof_hardirq_exit(void);

/* conditions.c; these may sleep. */
void funcprof_conditions_begin(void);
void funcprof_busy_begin(void);
struct funcprof_conditions funcprof_conditions_now(void);
void funcprof_busy_hotplug(int cpu, bool online);

/* online.c */
void funcprof_last_cpu_suspend(bool sleeping);

/* These may sleep, and need the profiler's mutex. */
int funcprof_cpus_start(void);
void funcprof_cpus_stop(void);
int funcprof_contexts_start(void);
void funcprof_contexts_stop(void);
int funcprof_calibrate(struct funcprof_profile *profile);

/* A way into the hook: for the ftrace site @only_ip, or if that is 0, by the scope's filter. */
struct funcprof_hook {
	const struct ftrace_ops *ops;
	int (*start)(unsigned long only_ip);
	void (*stop)(void);
};

/* Set the filter of @ops, which is not registered. */
static inline int funcprof_hook_filter(struct ftrace_ops *ops, unsigned long only_ip)
{
	/* This is the one way to have an ops initialized. */
	ftrace_ops_set_global_filter(ops);
	WRITE_ONCE(ops->func_hash, only_ip ? &ops->local_hash : funcprof_scope_filter());
	return only_ip ? ftrace_set_filter_ip(ops, only_ip, 0, 1) : 0;
}

extern const struct funcprof_hook funcprof_count_hook;
extern const struct funcprof_hook funcprof_timed_hook;

static inline const struct funcprof_hook *funcprof_hook_for(enum funcprof_mode mode)
{
	if (IS_ENABLED(CONFIG_FUNCPROF_TIME) && mode != FUNCPROF_MODE_COUNT)
		return &funcprof_timed_hook;
	return &funcprof_count_hook;
}

/* funcprof_64.S: the fused path's entry trampoline, and sample mode's. */
void funcprof_caller(void);
void funcprof_sample_caller(void);

/* funcprof_64.S: count mode's trampoline, and in count.c what it calls if it finds no tally. */
void funcprof_count_caller(void);
asmlinkage void funcprof_count_miss(unsigned long site);

/* empty.c: an empty function that can be profiled. */
void funcprof_empty(void);
/* calibrate.c: one that cannot. */
void funcprof_empty_unhooked(void);
/* funcprof_64.S: two that call those trampolines themselves. */
void funcprof_empty_fused(void);
void funcprof_empty_sampled(void);

#endif /* _FUNCPROF_HOOK_H */
