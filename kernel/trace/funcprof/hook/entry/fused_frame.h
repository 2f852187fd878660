/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The fused path's calls on the shadow stack. Interrupts are off.
 */
#ifndef _FUNCPROF_FUSED_FRAME_H
#define _FUNCPROF_FUSED_FRAME_H

#include "hook/entry/fused.h"
#include "hook/frame.h"

/* The flags in funcprof_call::kind. */
#define WITH_PATH	BIT(0)
#define ON_LOCAL_CLOCK	BIT(1)
/* In place of those, sample mode's. */
#define SAMPLED		BIT(2)
#define SAMPLED_CALLEE	BIT(3)

/* Without a return trampoline of our own, the calls return through fgraph's. */
#define MARKED		(!IS_ENABLED(CONFIG_FUNCPROF_TRAMPOLINES))

static __always_inline struct funcprof_call *push(struct task_struct *task, unsigned long *retp,
						  u32 kind)
{
	struct funcprof_call *call = funcprof_push(task, *retp, funcprof_entry_key(retp), kind,
						   MARKED);

	*retp = MARKED ? funcprof_graph_handler() : (unsigned long)funcprof_return;
	return call;
}

static __always_inline void pop(struct task_struct *task, struct funcprof_call *call,
				unsigned long *retp)
{
	*retp = call->ret;
	funcprof_pop(task, call, MARKED);
}

static __always_inline void pay_for_search(struct funcprof_table *table, struct funcprof_task *task)
{
	table->passes[FUNCPROF_ROUTE_SEARCHED]++;
	task->overhead += funcprof_run.fixed_costs[FUNCPROF_ROUTE_SEARCHED].total;
}

/* As funcprof_find(). Each step down a chain would otherwise pass for the caller's own time. */
static __always_inline bool find_short(struct task_struct *task, const struct funcprof_hash *hash,
				       unsigned long ip, struct funcprof_record **record)
{
	unsigned int left = FUNCPROF_NEAR;

	*record = *funcprof_slot(hash, ip);
	if (likely(funcprof_record_is(*record, ip)))
		return true;
	while (--left && (*record = (*record)->next)) {
		pay_for_search(raw_cpu_read(funcprof_cpu.dest.table), &task->funcprof);
		if (funcprof_record_is(*record, ip))
			return true;
	}
	return false;
}

/* With @local, the clock is not the native one. */
static __always_inline void enter_short(struct task_struct *task, struct funcprof_call *call,
					struct funcprof_record *record, bool local)
{
	funcprof_frame_link(&task->funcprof, &call->frame, record);
	call->frame.start = local ? local_clock_noinstr() :
				    funcprof_clock_native(&funcprof_run.clock);
}

#endif /* _FUNCPROF_FUSED_FRAME_H */
