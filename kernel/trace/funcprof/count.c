// SPDX-License-Identifier: GPL-2.0
/*
 * Count mode: a plain ftrace callback, with no return hook and no clock.
 */
#include "hook.h"

static noinline void count_full(unsigned long ip)
{
	struct funcprof_cpu *cpu = raw_cpu_ptr(&funcprof_cpu);
	struct funcprof_table *table = cpu->lane.table;
	struct funcprof_record *record;

	if (cpu->lane.busy)
		return;
	if (!table)
		return funcprof_unrecorded(cpu);
	if (!funcprof_in_scope(cpu, &current->funcprof))
		return;

	record = funcprof_table_get(table, ip);
	if (record)
		record->hits++;
	else
		table->lost[FUNCPROF_LOST_MEMORY]++;
	funcprof_tend(cpu);
	funcprof_rearm(cpu);
}

/* Any context. */
static void count_call(unsigned long ip, unsigned long parent_ip, struct ftrace_ops *ops,
		       struct ftrace_regs *fregs)
{
	struct funcprof_record *record;

	guard(funcprof_irqsave)();
	if (likely(funcprof_find(raw_cpu_ptr(&funcprof_cpu.lane.armed_counts), ip, &record)))
		record->hits++;
	else
		count_full(ip);
}

/* An ops keeps the filter that it is first used with, so calibration has its own. */
static struct ftrace_ops filtered_ops = { .func = count_call };
static struct ftrace_ops probe_ops = { .func = count_call };
static struct ftrace_ops *active_ops;

static int count_hook_start(unsigned long only_ip)
{
	active_ops = only_ip ? &probe_ops : &filtered_ops;
	return funcprof_hook_filter(active_ops, only_ip) ?: register_ftrace_function(active_ops);
}

static void count_hook_stop(void)
{
	unregister_ftrace_function(active_ops);
}

const struct funcprof_hook funcprof_count_hook = {
	.start = count_hook_start,
	.stop = count_hook_stop,
};
