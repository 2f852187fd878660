// SPDX-License-Identifier: GPL-2.0
/*
 * Starting the stock profiler. Its own start needs all of ftrace, so this sets what that
 * would.
 */
#include <linux/ftrace.h>
#include <linux/sched.h>

#include "kernel.h"
#include "stock.h"

#define HASH_SLOTS	1024
#define PAGES		256

/* So that sched_clock() gives ticks of the TSC. */
static void start_clock(void)
{
	*raw_cpu_ptr(&cyc2ns) = (struct cyc2ns_data){ .cyc2ns_mul = 1024, .cyc2ns_shift = 10 };
	atomic_set(&__use_tsc.enabled, 1);
	native_patch_branches();
}

static void make_table(struct stock_table *table)
{
	int i;

	table->hash = native_alloc(HASH_SLOTS * sizeof(*table->hash));
	for (i = 0; i < PAGES; i++) {
		table->filling = native_alloc(PAGE_SIZE);
		table->filling->next = table->first;
		table->first = table->filling;
	}
}

void *native_start(const char *profiler, unsigned int khz)
{
	if (strcmp(profiler, "stock"))
		return NULL;

	start_clock();
	make_table(raw_cpu_ptr(&ftrace_profile_stats));
	ftrace_profile_enabled = 1;

	current->ret_stack = native_alloc(PAGE_SIZE);
	fgraph_array[0] = &fprofiler_ops;
	fgraph_array_bitmask = 1;
	fgraph_direct_gops = &fprofiler_ops;
	native_redirect(STATIC_CALL_TRAMP(fgraph_func), fprofiler_ops.entryfunc);
	native_redirect(STATIC_CALL_TRAMP(fgraph_retfunc), fprofiler_ops.retfunc);

	/* fgraph takes only stacks at kernel addresses. Swap js and jns, in either encoding. */
	stack_test[*stack_test == 0x0f] ^= 1;
	return native_trampoline(ftrace_graph_func);
}

struct native_totals native_read(unsigned long root_site)
{
	struct stock_page *page = raw_cpu_ptr(&ftrace_profile_stats)->first;
	struct native_totals totals = {};
	struct stock_record *record;

	for (; page; page = page->next) {
		for (record = page->records; record < page->records + page->used; record++) {
			totals.hits += record->time ? record->hits : 0;
			if (record->ip == root_site)
				totals.root_ticks = record->time;
		}
	}
	return totals;
}
