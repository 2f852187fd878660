// SPDX-License-Identifier: GPL-2.0
/*
 * Measuring what each route through the hook costs, by profiling an empty
 * function into a scratch store.
 *
 * The full entry and return time most of their own work as they go. What they
 * cannot see of themselves, and all of the short ones, is the route's *fixed cost*,
 * which compensation takes as a constant.
 */
#include <linux/cpu.h>
#include <linux/math64.h>
#include <linux/sort.h>

#include "hook/frame.h"

/* Batches are short, since preemption is off; their median shrugs off an interrupt. */
#define BATCHES		15
#define BATCH_CALLS	32
#define WARM_UP_CALLS	4
#define SCRATCH_KB	256

/* What a batch took, in ticks. The first two leave out what it takes with no hook. */
enum measure {
	ELAPSED,	/* by the clock, less what the hook adds to the run's cost by itself */
	UNSEEN,		/* by the clock, less what the hook timed itself at */
	RAW_INSIDE,	/* the recorded time, by the clock */
	INSIDE,		/* of that, what the hook did not time itself */
	MEASURES
};

/*
 * The empty function with its ftrace site a no-op, whoever else is tracing. It is global like
 * the hooked ones, so that with IBT it too begins with a landing pad.
 */
noinline void funcprof_empty_unhooked(void)
{
	/* With frame pointers, x86 gives a frame even to a leaf if that has an ftrace site. */
	if (IS_ENABLED(CONFIG_X86) && IS_ENABLED(CONFIG_FRAME_POINTER))
		barrier_data(__builtin_frame_address(0));
	nop();
}

static __always_inline u64 time_function(void (*function)(void), unsigned int calls)
{
	u64 start = funcprof_now();

	while (calls--)
		function();
	return funcprof_elapsed(start, funcprof_now());
}

/* The same, with no guess at any call's path in @table. */
static __always_inline u64 time_searches(void (*function)(void), unsigned int calls,
					 struct funcprof_table *table)
{
	u64 start = funcprof_now();

	while (calls--) {
		*table->guess = NULL;
		function();
	}
	return funcprof_elapsed(start, funcprof_now());
}

static noinline u64 time_unhooked(unsigned int calls)
{
	return time_function(funcprof_empty_unhooked, calls);
}

/* Every call is direct, as the baseline's is: a retpoline would pass for the hook's cost. */
static noinline u64 time_calls(struct funcprof_table *table, enum funcprof_route route,
			       unsigned int calls)
{
	/* Another tracer may hold the empty function's site, which then skips the trampoline. */
	bool own_site = IS_ENABLED(CONFIG_FUNCPROF_TRAMPOLINES) && funcprof_route_is_fused(route) &&
			funcprof_run.settings.mode != FUNCPROF_MODE_COUNT;

	if (route == FUNCPROF_ROUTE_SWITCH)
		return time_function(funcprof_empty_switch, calls);
	if (route == FUNCPROF_ROUTE_INTERRUPT)
		return time_function(funcprof_empty_interrupt, calls);
	if (route == FUNCPROF_ROUTE_SEARCHED && table->path_slots)
		return own_site ? time_searches(funcprof_empty_fused, calls, table) :
				  time_searches(funcprof_empty, calls, table);
	if (!own_site)
		return time_function(funcprof_empty, calls);
	return funcprof_run.profile->tallies ? time_function(funcprof_empty_sampled, calls) :
					       time_function(funcprof_empty_fused, calls);
}

/* Set @result to the running totals behind each measure. Of ELAPSED, it is the part left out. */
static void read_totals(struct funcprof_table *table, enum funcprof_route route,
			u64 result[MEASURES])
{
	struct funcprof_record *record;

	guard(funcprof_irqsave)();
	result[ELAPSED] = table->spent;
	result[UNSEEN] = -current->funcprof.overhead;
	result[RAW_INSIDE] = 0;
	result[INSIDE] = 0;
	if (funcprof_run.settings.mode == FUNCPROF_MODE_COUNT)
		return;
	for (record = table->records; record; record = record->older) {
		result[RAW_INSIDE] += record->raw;
		result[INSIDE] += record->stats.sum;
	}
	if (route == FUNCPROF_ROUTE_CALLEE)
		result[INSIDE] = current->funcprof.context.top->child;
}

/* Most calls are made with interrupts on. That makes these routes longer. */
static bool wants_interrupts(enum funcprof_route route)
{
	if (route <= FUNCPROF_ROUTE_UNDER_SPLIT || route == FUNCPROF_ROUTE_CALLEE)
		return IS_ENABLED(CONFIG_FUNCPROF_TRAMPOLINES);
	return route == FUNCPROF_ROUTE_SHARED || route == FUNCPROF_ROUTE_LISTED ||
	       route == FUNCPROF_ROUTE_SHARED_SKIPPED;
}

/* Interrupts are off, and this CPU is set up for @route. */
static void time_batch(struct funcprof_table *table, enum funcprof_route route,
		       u64 result[MEASURES])
{
	bool irqs_on = wants_interrupts(route);
	u64 before[MEASURES], unhooked, elapsed;

	/* Each batch has its own baseline, since a sibling thread can change the CPU's speed. */
	time_unhooked(WARM_UP_CALLS);
	unhooked = time_unhooked(BATCH_CALLS);

	if (irqs_on)
		local_irq_enable();
	time_calls(table, route, WARM_UP_CALLS);
	read_totals(table, route, before);
	elapsed = funcprof_elapsed(unhooked, time_calls(table, route, BATCH_CALLS));
	read_totals(table, route, result);
	if (irqs_on)
		local_irq_disable();

	result[UNSEEN] = funcprof_elapsed(before[UNSEEN] - result[UNSEEN], elapsed);
	result[ELAPSED] = funcprof_elapsed(result[ELAPSED] - before[ELAPSED], elapsed);
	result[RAW_INSIDE] -= before[RAW_INSIDE];
	result[INSIDE] -= before[INSIDE];
}

/* Most calls have a parent, and paths and trails treat those that do not differently. */
static __always_inline bool needs_parent(enum funcprof_route route)
{
	if (route == FUNCPROF_ROUTE_CALLEE || route == FUNCPROF_ROUTE_UNDER_SPLIT)
		return true;
	return (funcprof_run.settings.mode == FUNCPROF_MODE_PATHS ||
		funcprof_run.settings.tree_calls) && route <= FUNCPROF_ROUTE_LISTED;
}

/* In sample mode, the empty function has all the turns or none, as @route needs. */
static void time_rigged_batch(struct funcprof_table *table, enum funcprof_route route,
			      u64 result[MEASURES])
{
	if (funcprof_sampling())
		funcprof_turns_rig(table, !funcprof_route_counts(route));
	time_batch(table, route, result);
	if (funcprof_sampling())
		funcprof_turns_rig(table, true);
}

static void time_batch_under_parent(struct funcprof_cpu *cpu, struct funcprof_table *table,
				    enum funcprof_route route, u64 result[MEASURES])
{
#ifdef CONFIG_FUNCPROF_TIME
	struct funcprof_task *task = &current->funcprof;
	struct funcprof_call parent = {};

	if (needs_parent(route) &&
	    funcprof_frame_open(cpu, task, &parent.frame, (unsigned long)time_batch, 0,
				funcprof_now(), FUNCPROF_ROUTE_FULL)) {
		time_rigged_batch(table, route, result);
		funcprof_call_close(&parent, funcprof_now(), 0);
		return;
	}
#endif
	time_rigged_batch(table, route, result);
}

/* Take this CPU over for one batch. A refresh that cuts in spoils only that batch. */
static void run_batch(struct funcprof_table *table, enum funcprof_route route, u64 result[MEASURES])
{
	struct funcprof_cpu *cpu;

	guard(preempt)();
	guard(irq)();
	cpu = this_cpu_ptr(&funcprof_cpu);
	funcprof_attach(current);
	current->funcprof.chosen = true;
	cpu->chosen = route < FUNCPROF_ROUTE_SKIPPED || route > FUNCPROF_ROUTE_NO_ROOT;
	funcprof_cpu_route(cpu, table, route);
	if (route == FUNCPROF_ROUTE_NO_ROOT)
		funcprof_gate_set(cpu, FUNCPROF_GATE_ROOTS);
	time_batch_under_parent(cpu, table, route, result);
	funcprof_cpu_refresh();
}

static int compare_ticks(const void *a, const void *b)
{
	return (*(const u64 *)a > *(const u64 *)b) - (*(const u64 *)a < *(const u64 *)b);
}

static void run_batches(struct funcprof_table *table, enum funcprof_route route,
			u64 median[MEASURES])
{
	u64 results[MEASURES][BATCHES];
	unsigned int batch, i;

	/* A CPU that is on its way up or down has no store, so it may have no table. */
	guard(cpus_read_lock)();
	for (batch = 0; batch < BATCHES; batch++) {
		run_batch(table, route, median);
		for (i = 0; i < MEASURES; i++)
			results[i][batch] = median[i];
	}
	for (i = 0; i < MEASURES; i++) {
		sort(results[i], BATCHES, sizeof(u64), compare_ticks, NULL);
		median[i] = results[i][BATCHES / 2];
	}
}

/* Put the record for @ip, made up if need be, first in its chain. */
static void put_first(struct funcprof_table *table, unsigned long ip)
{
	guard(funcprof_irqsave)();
	__funcprof_table_get(table, ip);
}

/* Run batches with the empty function's record, so far the only one, second in its chain. */
static void run_search_batches(struct funcprof_table *table, u64 median[MEASURES])
{
	unsigned long ip = table->records ? table->records->ip : 0;

	put_first(table, ip ^ 1);
	run_batches(table, FUNCPROF_ROUTE_SEARCHED, median);
	put_first(table, ip);
}

/* The cost of one call, from that of a batch. */
static struct funcprof_cost per_call(u64 total, u64 inside)
{
	total = DIV_ROUND_CLOSEST_ULL(total, BATCH_CALLS);
	inside = DIV_ROUND_CLOSEST_ULL(inside, BATCH_CALLS);
	return (struct funcprof_cost){ .total = total, .inside = min(inside, total) };
}

static bool route_is_possible(const struct funcprof_profile *profile, enum funcprof_route route)
{
	enum funcprof_mode mode = profile->settings.mode;
	bool counting = mode == FUNCPROF_MODE_COUNT, fusing = !counting && funcprof_can_fuse();

	switch (route) {
	case FUNCPROF_ROUTE_FAST:
	case FUNCPROF_ROUTE_SEARCHED:
	case FUNCPROF_ROUTE_MIXED:
		return fusing && mode != FUNCPROF_MODE_SAMPLE;
	case FUNCPROF_ROUTE_FULL:
		return fusing;
	case FUNCPROF_ROUTE_SHARED:
	case FUNCPROF_ROUTE_LISTED:
	case FUNCPROF_ROUTE_SHARED_SKIPPED:
		return !counting;
	case FUNCPROF_ROUTE_UNDER_SPLIT:
	case FUNCPROF_ROUTE_CALLEE:
		return fusing && mode == FUNCPROF_MODE_SAMPLE;
	case FUNCPROF_ROUTE_COUNT:
		return counting || (fusing && mode == FUNCPROF_MODE_SAMPLE);
	case FUNCPROF_ROUTE_TALLY:
		return profile->tallies && (counting || fusing);
	case FUNCPROF_ROUTE_SKIPPED:
		return counting || fusing;
	case FUNCPROF_ROUTE_SHUT_OUT:
		return fusing || (counting && IS_ENABLED(CONFIG_FUNCPROF_TRAMPOLINES));
	case FUNCPROF_ROUTE_NO_ROOT:
		return fusing;
	default:
		return true;
	}
}

static void set_fixed_costs(const struct funcprof_cost costs[FUNCPROF_ROUTES], u64 full_entry)
{
	/* What a timed call has over one that is not taken is its way back. */
	u64 way_back = funcprof_elapsed(costs[FUNCPROF_ROUTE_SHARED_SKIPPED].total,
					costs[FUNCPROF_ROUTE_SHARED].total);

	/* The hooks read these meanwhile, but time no call yet. */
	data_race(memcpy(funcprof_run.fixed_costs, costs, sizeof(funcprof_run.fixed_costs)));
	/* And this likewise. */
	data_race(funcprof_run.graph_return = way_back);
	WRITE_ONCE(funcprof_run.full_entry, full_entry);
}

/*
 * Fill in @profile->costs and funcprof_run.fixed_costs. The profile must be set up
 * on all CPUs, but not be recording yet.
 */
int funcprof_calibrate(struct funcprof_profile *profile)
{
	const struct funcprof_hook *hook = funcprof_hook_for(profile->settings.mode);
	unsigned long ip = ftrace_location((unsigned long)funcprof_empty);
	struct funcprof_cost fixed_costs[FUNCPROF_ROUTES] = {};
	u64 hooked[MEASURES], full_entry = 0;
	struct funcprof_tables *scratch;
	enum funcprof_route route;
	int err;

	if (WARN_ON_ONCE(!ip))
		return -ENODEV;
	scratch = funcprof_tables_create(raw_smp_processor_id(), profile->settings.mode,
					 SCRATCH_KB);
	if (!scratch)
		return -ENOMEM;

	err = hook->start(ip);
	if (err)
		goto out;
	for (route = 0; route < FUNCPROF_ROUTES; route++) {
		if (!route_is_possible(profile, route))
			continue;

		/* It takes a second callback on the function to make ftrace go through its list. */
		err = route == FUNCPROF_ROUTE_LISTED ? funcprof_count_hook.start(ip) : 0;
		if (err)
			break;
		if (route == FUNCPROF_ROUTE_SEARCHED && !scratch->normal.path_slots)
			run_search_batches(&scratch->normal, hooked);
		else
			run_batches(&scratch->normal, route, hooked);
		if (route == FUNCPROF_ROUTE_LISTED)
			funcprof_count_hook.stop();

		profile->costs[route] = per_call(hooked[ELAPSED], hooked[RAW_INSIDE]);
		fixed_costs[route] = per_call(hooked[UNSEEN], hooked[INSIDE]);
		if (route == FUNCPROF_ROUTE_FULL)
			full_entry = hooked[RAW_INSIDE] / BATCH_CALLS;
	}
	hook->stop();

	/*
	 * These two read the clock at the same points. And the short return leaves a
	 * bucket that is full to the full return, which must find the same bucket.
	 */
	fixed_costs[FUNCPROF_ROUTE_MIXED].inside = fixed_costs[FUNCPROF_ROUTE_FAST].inside;

	/* A search comes on top of the route that the call goes on to take. */
	fixed_costs[FUNCPROF_ROUTE_SEARCHED].total =
		funcprof_elapsed(fixed_costs[FUNCPROF_ROUTE_FAST].total,
				 fixed_costs[FUNCPROF_ROUTE_SEARCHED].total);

	if (profile->settings.compensate)
		set_fixed_costs(fixed_costs, full_entry);
out:
	funcprof_tables_destroy(&scratch->base);
	return err;
}
