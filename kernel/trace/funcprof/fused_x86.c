// SPDX-License-Identifier: GPL-2.0
/*
 * The way back from the fused path to fgraph on x86-64, where the trampolines in
 * arch/x86/kernel/funcprof_64.S have called fused.c directly.
 */
#include "frame.h"
#include "fused.h"

/* Other fgraph users see the interrupt state of the traced function. */
static __always_inline void restore_irqs(unsigned long flags)
{
	if (!arch_irqs_disabled_flags(flags) && funcprof_can_fuse())
		native_irq_enable();
}

void funcprof_enter_shared(unsigned long *retp)
{
	restore_irqs(to_entry(retp)->flags);
	prepare_ftrace_return(funcprof_entry_ip(retp), retp, 0);
}

void funcprof_return_shared(unsigned long *retp)
{
	struct __arch_ftrace_regs fregs __uninitialized;

	fregs.regs.ax = to_return(retp)->value;
	fregs.regs.sp = (unsigned long)(retp + 1);
	fregs.regs.bp = 0;
	restore_irqs(to_return(retp)->flags);
	*retp = ftrace_return_to_handler((struct ftrace_regs *)&fregs);
}
