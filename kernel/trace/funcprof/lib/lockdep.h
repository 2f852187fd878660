/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The hooks turn interrupts off unseen by lockdep. But Linux's code may take the RCU read lock, as
 * an unwinder does, and then RCU and CONFIG_DEBUG_LOCKDEP assert that lockdep knows. So
 * guard(funcprof_lockdep)() tells it, around a stack walk, a look-up of kernel text, or whatever
 * fires a trace event, which may have a stack. lockdep_hardirqs_on() could not undo that inside
 * lockdep itself, where the hooks run too. Any context.
 */
#ifndef _FUNCPROF_LOCKDEP_H
#define _FUNCPROF_LOCKDEP_H

#include <linux/cleanup.h>
#include <linux/irqflags.h>

static __always_inline bool funcprof_tell_lockdep(void)
{
#ifdef CONFIG_PROVE_LOCKING
	if (raw_irqs_disabled() && raw_cpu_read(hardirqs_enabled)) {
		raw_cpu_write(hardirqs_enabled, 0);
		return true;
	}
#endif
	return false;
}

static __always_inline void funcprof_untell_lockdep(bool told)
{
#ifdef CONFIG_PROVE_LOCKING
	if (told)
		raw_cpu_write(hardirqs_enabled, 1);
#endif
}

DEFINE_LOCK_GUARD_0(funcprof_lockdep, _T->told = funcprof_tell_lockdep(),
		    funcprof_untell_lockdep(_T->told), bool told)

#endif /* _FUNCPROF_LOCKDEP_H */
