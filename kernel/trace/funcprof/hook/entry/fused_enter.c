// SPDX-License-Identifier: GPL-2.0
/*
 * The short entry of time mode. It has a file to itself since, with
 * CONFIG_FUNCPROF_FIXED_REGS, it is compiled to leave most registers alone.
 */
#include "hook/entry/fused_frame.h"

/* Finds nothing unless the call needs nothing but its record. */
static __always_inline bool find_armed(unsigned long ip, struct funcprof_record **record)
{
	const struct funcprof_hash armed = {
		.slots = raw_cpu_read(funcprof_cpu.dest.armed.slots),
		.mask = raw_cpu_read(funcprof_cpu.dest.armed.mask),
	};

	return funcprof_find(&armed, ip, record);
}

void funcprof_fused_enter(unsigned long *retp)
{
	struct task_struct *task = current;
	struct funcprof_record *record;

	if (unlikely(!find_armed(funcprof_entry_ip(retp), &record) || !funcprof_may_push(task)))
		return funcprof_fused_miss(retp);
	enter_short(task, push(task, retp, 0), record, false);
}
