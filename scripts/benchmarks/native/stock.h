/* SPDX-License-Identifier: GPL-2.0 */
/*
 * What is private to the stock kernel's objects. The build makes these symbols visible.
 */
#ifndef NATIVE_STOCK_H
#define NATIVE_STOCK_H

#include <linux/ftrace.h>
#include <linux/jump_label.h>
#include <linux/static_call.h>

#include <asm/timer.h>

/* These three have the layout of private types in kernel/trace/ftrace.c. */
struct stock_record {
	struct hlist_node	node;
	unsigned long		ip;
	unsigned long		hits;
	u64			time;
	u64			squares;
};

struct stock_page {
	struct stock_page	*next;
	unsigned long		used;
	struct stock_record	records[];
};

struct stock_table {
	atomic_t		disabled;
	struct hlist_head	*hash;
	struct stock_page	*filling;
	struct stock_page	*first;
};

DECLARE_PER_CPU(struct stock_table, ftrace_profile_stats);
extern int ftrace_profile_enabled;
extern struct fgraph_ops fprofiler_ops;

extern struct fgraph_ops *fgraph_array[], *fgraph_direct_gops;
extern unsigned long fgraph_array_bitmask;
DECLARE_STATIC_CALL(fgraph_func, *fprofiler_ops.entryfunc);
DECLARE_STATIC_CALL(fgraph_retfunc, *fprofiler_ops.retfunc);

DECLARE_PER_CPU(struct cyc2ns_data, cyc2ns);
extern struct static_key __use_tsc;

/* The branch that follows the test of the stack's address, in or under ftrace_graph_func(). */
extern u8 stack_test[];

#endif
