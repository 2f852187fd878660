// SPDX-License-Identifier: GPL-2.0
/*
 * Starting funcprof by its own funcprof_start(), so with its own tables and calibration.
 * The functions here stand in for the parts of Linux that it calls. idle-functions lists
 * those that need do nothing.
 */
#include "../trace.h"
#include "../ftrace_internal.h"
#include "collectors/functions/control.h"
#include "hook/frame.h"
#include "hook/tables/tally.h"
#include "lib/memory.h"

#include "kernel.h"

/* Only sample mode minds: it goes by how long a call takes. */
unsigned int tsc_khz;
int tsc_clocksource_reliable = 1;

static struct trace_array top_level = { .ops = &global_ops };
struct ftrace_ops global_ops = { .private = &top_level };

/* What ftrace would have the sites call, for the last ops that was registered. */
static void *trampoline;

void *funcprof_alloc_node(size_t bytes, int node)
{
	return native_alloc(bytes);
}

void *funcprof_alloc_unfaulting(size_t *bytes, gfp_t extra, int node)
{
	return native_alloc(*bytes);
}

bool funcprof_can_spare(size_t bytes)
{
	return true;
}

void __percpu *pcpu_alloc_noprof(size_t size, size_t align, bool reserved, gfp_t gfp)
{
	return (void __percpu __force *)(native_alloc(size) - per_cpu_offset(0));
}

/* The real pool needs the page allocator. Only a function's first call comes here. */
void *funcprof_pool_alloc(struct funcprof_cursor *cursor, size_t size)
{
	size = ALIGN(size, 8);
	if (size > cursor->left) {
		cursor->next = native_alloc(PAGE_SIZE);
		cursor->left = cursor->next ? PAGE_SIZE : 0;
	}
	if (size > cursor->left)
		return NULL;
	cursor->left -= size;
	return cursor->next + cursor->left;
}

void on_each_cpu_cond_mask(smp_cond_func_t cond, smp_call_func_t func, void *info, bool wait,
			   const struct cpumask *mask)
{
	func(info);
}

unsigned long ftrace_location(unsigned long ip)
{
	return ip;
}

int register_ftrace_function(struct ftrace_ops *ops)
{
	trampoline = (void *)ops->trampoline ?: native_trampoline(ops->func);
	return 0;
}

int ftrace_startup(struct ftrace_ops *ops, int command)
{
	return register_ftrace_function(ops);
}

struct task_struct *idle_task(int cpu)
{
	return current;
}

void *native_start(const char *profiler, unsigned int khz)
{
	unsigned int *mode = &funcprof_settings.mode;

	tsc_khz = khz;
	for (*mode = 0; funcprof_mode_names[*mode]; ++*mode) {
		if (strcmp(funcprof_mode_names[*mode], profiler))
			continue;
		funcprof_boot();
		return funcprof_start(&funcprof_profiler) ? NULL : trampoline;
	}
	return NULL;
}

static int add_tally(unsigned long ip, unsigned long hits, int cpu, void *sum)
{
	*(unsigned long long *)sum += hits;
	return 0;
}

static void add_sampled(struct native_totals *totals, const struct funcprof_sampler *sampler,
			bool is_root)
{
	const struct funcprof_record *record = &sampler->record;

	totals->hits += record->hits + *sampler->turns.counter + sampler->turns.granted;
	if (is_root)
		totals->root_mean = (record->stats.sum + sampler->unseen.awake) /
				    (funcprof_stats_total(&record->stats) +
				     funcprof_stats_total(&sampler->unseen_stats));
}

struct native_totals native_read(unsigned long root_site)
{
	struct funcprof_record *record = funcprof_tables_of(funcprof_profile(), 0)->normal.records;
	struct native_totals totals = {};

	if (funcprof_settings.mode == FUNCPROF_MODE_COUNT)
		funcprof_tallies_walk(funcprof_profile(), 0, add_tally, &totals.hits);
	for (; record; record = record->older) {
		if (funcprof_settings.mode == FUNCPROF_MODE_COUNT) {
			totals.hits += record->hits;
			continue;
		}
		if (funcprof_settings.mode == FUNCPROF_MODE_SAMPLE) {
			add_sampled(&totals, to_sampler(record), record->ip == root_site);
			continue;
		}
		/* A call that was not timed would make the hook look cheap. */
		totals.hits += funcprof_stats_total(&record->stats);
		if (record->ip == root_site)
			totals.root_ticks = record->stats.sum - record->nested;
	}
	return totals;
}
