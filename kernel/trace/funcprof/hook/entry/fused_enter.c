// SPDX-License-Identifier: GPL-2.0
/*
 * The short entry of time mode. It has a file to itself since, with
 * CONFIG_FUNCPROF_FIXED_REGS, it is compiled to leave most registers alone.
 */
#include "hook/entry/fused_frame.h"

/* It finds nothing unless the call needs nothing but its record. */
static __always_inline struct funcprof_hash armed_hash(void)
{
	return (struct funcprof_hash){
		.slots = raw_cpu_read(funcprof_cpu.dest.armed.slots),
		.mask = raw_cpu_read(funcprof_cpu.dest.armed.mask),
	};
}

static __always_inline void enter_record(unsigned long *retp, struct funcprof_record *record)
{
	struct task_struct *task = current;

	if (unlikely(!funcprof_may_push(task)))
		return funcprof_fused_miss(retp);
	enter_short(task, push(task, retp, 0), record, false);
}

/* Inline, the search would have every call save more registers. */
static noinline void enter_after_search(unsigned long *retp)
{
	const struct funcprof_hash armed = armed_hash();
	struct funcprof_record *record;

	if (!find_short(current, &armed, funcprof_entry_ip(retp), &record))
		return funcprof_fused_miss(retp);
	enter_record(retp, record);
}

void funcprof_fused_enter(unsigned long *retp)
{
	const struct funcprof_hash armed = armed_hash();
	unsigned long ip = funcprof_entry_ip(retp);
	struct funcprof_record *record = *funcprof_slot(&armed, ip);

	if (likely(funcprof_record_is(record, ip)))
		enter_record(retp, record);
	else if (record->next)
		enter_after_search(retp);
	else
		funcprof_fused_miss(retp);
}
