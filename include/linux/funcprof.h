/* SPDX-License-Identifier: GPL-2.0 */
/*
 * What the rest of the kernel tells funcprof. See Documentation/trace/funcprof/.
 */
#ifndef _LINUX_FUNCPROF_H
#define _LINUX_FUNCPROF_H

#include <linux/jump_label.h>

struct task_struct;

/* What a CPU is running. */
enum funcprof_kind {
	FUNCPROF_TASK,
	FUNCPROF_HARDIRQ,
	FUNCPROF_SOFTIRQ,
	FUNCPROF_NMI,
};

#ifdef CONFIG_FUNCPROF

DECLARE_STATIC_KEY_FALSE(funcprof_switch_key);
DECLARE_STATIC_KEY_FALSE(funcprof_irq_key);
DECLARE_STATIC_KEY_FALSE(funcprof_sample_key);

void __funcprof_switch(struct task_struct *prev, struct task_struct *next, bool runnable);
void __funcprof_switched(void);
void __funcprof_irq_enter(enum funcprof_kind kind);
void __funcprof_irq_exit(enum funcprof_kind kind);
void __funcprof_irq_work(void);
void funcprof_fork(struct task_struct *child);
void funcprof_refresh(void);
void funcprof_boot(void);

/*
 * The scheduler is about to switch from @prev, which may still be @runnable.
 * The sched_switch tracepoint will not do: its iterator is profiled itself.
 */
static __always_inline void funcprof_switch(struct task_struct *prev, struct task_struct *next,
					    bool runnable)
{
	if (static_branch_unlikely(&funcprof_switch_key))
		__funcprof_switch(prev, next, runnable);
}

/* The current task is back on a CPU. Preemption is still off, but no lock is held. */
static __always_inline void funcprof_switched(void)
{
	if (IS_ENABLED(CONFIG_FUNCPROF_TIME) && static_branch_unlikely(&funcprof_sample_key))
		__funcprof_switched();
}

/*
 * Bracket a hard or soft interrupt, with interrupts off. Both calls must come
 * from one function, so that no profiled call straddles either.
 */
static __always_inline void funcprof_irq_enter(enum funcprof_kind kind)
{
	if (static_branch_unlikely(&funcprof_irq_key))
		__funcprof_irq_enter(kind);
}

static __always_inline void funcprof_irq_exit(enum funcprof_kind kind)
{
	if (static_branch_unlikely(&funcprof_irq_key))
		__funcprof_irq_exit(kind);
}

/* An irq_work is about to run. */
static __always_inline void funcprof_irq_work(void)
{
	if (static_branch_unlikely(&funcprof_irq_key))
		__funcprof_irq_work();
}

#else

static __always_inline void funcprof_switch(struct task_struct *prev, struct task_struct *next,
					    bool runnable) { }
static __always_inline void funcprof_switched(void) { }
static __always_inline void funcprof_irq_work(void) { }
static inline void funcprof_fork(struct task_struct *child) { }
static inline void funcprof_refresh(void) { }
static inline void funcprof_boot(void) { }

/* Empty functions here would change the code that gcc makes of handle_softirqs(). */
#define funcprof_irq_enter(kind)	((void)(kind))
#define funcprof_irq_exit(kind)		((void)(kind))

#endif /* CONFIG_FUNCPROF */

#endif /* _LINUX_FUNCPROF_H */
