// SPDX-License-Identifier: GPL-2.0
/*
 * Count mode: a plain ftrace callback, with no return hook and no clock. Where funcprof has
 * its own trampolines, most calls are counted before they get here; see tally.h.
 */
#include "hook/fgraph.h"
#include "hook/gate.h"
#include "hook/tables/tally.h"

static noinline void count_full(unsigned long ip)
{
	struct funcprof_cpu *cpu = raw_cpu_ptr(&funcprof_cpu);
	struct funcprof_table *table = cpu->dest.table;
	struct funcprof_record *record;

	if (cpu->dest.busy)
		return;
	if (!table)
		return funcprof_unrecorded(cpu);
	if (!funcprof_in_scope(cpu, &current->funcprof)) {
		table->passes[FUNCPROF_ROUTE_SKIPPED]++;
		if (IS_ENABLED(CONFIG_FUNCPROF_TRAMPOLINES))
			funcprof_rearm(cpu);
		return;
	}

	record = funcprof_table_get(table, ip);
	if (record)
		record->hits++;
	else
		table->lost[FUNCPROF_LOST_MEMORY]++;
	funcprof_refill(cpu);
	funcprof_rearm(cpu);
}

static __always_inline void count(unsigned long ip)
{
	struct funcprof_record *record;

	if (likely(funcprof_find(raw_cpu_ptr(&funcprof_cpu.dest.armed_counts), ip, &record)))
		record->hits++;
	else
		count_full(ip);
}

/* Any context, as is the next. */
static void count_call(unsigned long ip, unsigned long parent_ip, struct ftrace_ops *ops,
		       struct ftrace_regs *fregs)
{
	guard(funcprof_irqsave)();
	count(ip);
}

#ifdef CONFIG_FUNCPROF_TRAMPOLINES
#define TRAMPOLINE	((unsigned long)funcprof_count_caller)

asmlinkage void funcprof_count_miss(unsigned long site)
{
	guard(funcprof_irqsave)();
	count(site - MCOUNT_INSN_SIZE);
	if (raw_cpu_read(funcprof_cpu.dest.gate) == FUNCPROF_GATE_TALLY)
		funcprof_tally_here(site - MCOUNT_INSN_SIZE);
}
#else
#define TRAMPOLINE	0
#endif

static struct ftrace_ops count_ops = { .func = count_call, .trampoline = TRAMPOLINE };

bool funcprof_owns_ops(const struct ftrace_ops *ops)
{
	return ops == &count_ops || ops == funcprof_hook_for(FUNCPROF_MODE_TIME)->ops;
}

static int count_hook_start(unsigned long only_ip)
{
	return funcprof_hook_filter(&count_ops, only_ip) ?: register_ftrace_function(&count_ops);
}

static void count_hook_stop(void)
{
	unregister_ftrace_function(&count_ops);
}

const struct funcprof_hook funcprof_count_hook = {
	.ops = &count_ops,
	.start = count_hook_start,
	.stop = count_hook_stop,
};
