/* SPDX-License-Identifier: GPL-2.0 */
/*
 * How the interrupt hooks tell collectors/irqs/ when an interrupt was
 * entered. Interrupts are off.
 */
#ifndef _FUNCPROF_HOOK_DISPATCH_H
#define _FUNCPROF_HOOK_DISPATCH_H

#include <linux/funcprof.h>
#include <linux/percpu.h>

struct funcprof_store;

DECLARE_PER_CPU(struct funcprof_store *, funcprof_dispatch_live);

void __funcprof_dispatch_enter(struct funcprof_store *base, enum funcprof_kind kind);
void __funcprof_dispatch_exit(struct funcprof_store *base, enum funcprof_kind kind);

static __always_inline void funcprof_dispatch_enter(enum funcprof_kind kind)
{
	if (IS_ENABLED(CONFIG_FUNCPROF_IRQS) && raw_cpu_read(funcprof_dispatch_live))
		__funcprof_dispatch_enter(raw_cpu_read(funcprof_dispatch_live), kind);
}

static __always_inline void funcprof_dispatch_exit(enum funcprof_kind kind)
{
	if (IS_ENABLED(CONFIG_FUNCPROF_IRQS) && raw_cpu_read(funcprof_dispatch_live))
		__funcprof_dispatch_exit(raw_cpu_read(funcprof_dispatch_live), kind);
}

#endif /* _FUNCPROF_HOOK_DISPATCH_H */
