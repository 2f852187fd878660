/* SPDX-License-Identifier: GPL-2.0 */
/*
 * How funcprof learns where interrupts and preemption go off and come on.
 * See Documentation/trace/funcprof/interrupts.rst.
 */
#ifndef _LINUX_FUNCPROF_IRQSOFF_H
#define _LINUX_FUNCPROF_IRQSOFF_H

#include <linux/instruction_pointer.h>
#include <linux/irqflags.h>
#include <linux/jump_label.h>
#include <linux/percpu-defs.h>
#include <linux/preempt.h>

#ifdef CONFIG_FUNCPROF_IRQSOFF

DECLARE_STATIC_KEY_FALSE(funcprof_irqsoff_key);

/* The return address of the lock function that is changing the interrupt flag. */
DECLARE_PER_CPU(unsigned long, funcprof_lock_caller);

void __funcprof_irqs_off(unsigned long ip, bool were_on);
void __funcprof_irqs_on(unsigned long ip);

/* Interrupts are off at @ip. Entry code says so without knowing whether they @were_on. */
static __always_inline void funcprof_irqs_off(unsigned long ip, bool were_on)
{
	if (static_branch_unlikely(&funcprof_irqsoff_key))
		__funcprof_irqs_off(ip, were_on);
}

/* They are about to come on at @ip. */
static __always_inline void funcprof_irqs_on(unsigned long ip)
{
	if (static_branch_unlikely(&funcprof_irqsoff_key))
		__funcprof_irqs_on(ip);
}

#else

static __always_inline void funcprof_irqs_off(unsigned long ip, bool were_on) { }
static __always_inline void funcprof_irqs_on(unsigned long ip) { }

#endif /* CONFIG_FUNCPROF_IRQSOFF */

/* In the order of a section. The middle two name the caller for whom a helper acts. */
enum funcprof_preempt_step {
	FUNCPROF_PREEMPT_OFF,
	FUNCPROF_PREEMPT_OFF_FOR,
	FUNCPROF_PREEMPT_ON_FOR,
	FUNCPROF_PREEMPT_ON,
};

DECLARE_STATIC_KEY_FALSE(funcprof_preemptoff_key);

void __funcprof_preempt(enum funcprof_preempt_step step, unsigned long ip);

static __always_inline void funcprof_preempt(enum funcprof_preempt_step step, unsigned long ip)
{
#ifdef CONFIG_FUNCPROF_PREEMPTOFF
	if (static_branch_unlikely(&funcprof_preemptoff_key))
		__funcprof_preempt(step, ip);
#endif
}

/* For a helper that holds @count of preempt_count(): the step is taken if that is all of it. */
static __always_inline void funcprof_preempt_for(enum funcprof_preempt_step step, int count,
						 unsigned long ip)
{
	if (IS_ENABLED(CONFIG_FUNCPROF_PREEMPTOFF) && preempt_count() == count)
		funcprof_preempt(step, ip);
}

/*
 * A section belongs to the caller of spin_lock_irqsave(), whom the hooks could
 * find only by unwinding, at many times their cost. So the file that defines
 * the lock functions has them leave their return address.
 */
#if defined(FUNCPROF_LOCK_FUNCTIONS) && defined(CONFIG_FUNCPROF_IRQSOFF)

#define trace_hardirqs_off() do {					\
	this_cpu_write(funcprof_lock_caller, _RET_IP_);			\
	trace_hardirqs_off();						\
} while (0)

#define trace_hardirqs_on() do {					\
	this_cpu_write(funcprof_lock_caller, _RET_IP_);			\
	trace_hardirqs_on();						\
} while (0)

#ifdef CONFIG_FUNCPROF_PREEMPTOFF
static __always_inline void funcprof_lock_preempt_add(int count)
{
	preempt_count_add(count);
	funcprof_preempt_for(FUNCPROF_PREEMPT_OFF_FOR, count, _RET_IP_);
}

static __always_inline void funcprof_lock_preempt_sub(int count)
{
	funcprof_preempt_for(FUNCPROF_PREEMPT_ON_FOR, count, _RET_IP_);
	preempt_count_sub(count);
}

#define preempt_count_add funcprof_lock_preempt_add
#define preempt_count_sub funcprof_lock_preempt_sub
#endif

#endif /* FUNCPROF_LOCK_FUNCTIONS */

#endif /* _LINUX_FUNCPROF_IRQSOFF_H */
