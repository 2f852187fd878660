/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The way into the fused path from Linux's own trampolines. Any context.
 */
#ifndef _FUNCPROF_FUSED_GENERIC_H
#define _FUNCPROF_FUSED_GENERIC_H

#include "hook/entry/fused.h"

#define FUNCPROF_FUSED_GENERIC \
	(IS_ENABLED(CONFIG_FUNCPROF_FUSED) && !IS_ENABLED(CONFIG_FUNCPROF_TRAMPOLINES))

/* A call that ftrace is dispatching has another tracer too. */
static __always_inline bool funcprof_may_fuse(void)
{
	return FUNCPROF_FUSED_GENERIC && likely(!current->funcprof.context.dispatch);
}

/* A call of @ip is to return to @ret. Returns where it is to return to now. */
static __always_inline unsigned long funcprof_fuse_entry(unsigned long ret, unsigned long ip,
							 unsigned long *retp)
{
	struct funcprof_entry entry __uninitialized;
	unsigned long flags;

	entry.site = ip;
	entry.ret = ret;
#ifndef CONFIG_FUNCPROF_TRAMPOLINES
	entry.key = retp;
#endif
	raw_local_irq_save(flags);
	funcprof_fused_enter(&entry.ret);
	raw_local_irq_restore(flags);
	return entry.ret;
}

/* The top call has returned @value. Returns its return address. */
static __always_inline unsigned long funcprof_fuse_return(unsigned long value)
{
	struct funcprof_return call __uninitialized;
	unsigned long flags;

	call.value = value;
	raw_local_irq_save(flags);
	funcprof_fused_return(&call.ret);
	raw_local_irq_restore(flags);
	return call.ret;
}

#endif /* _FUNCPROF_FUSED_GENERIC_H */
