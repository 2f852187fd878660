/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Walking the current stack no further than is needed. Any context.
 */
#ifndef _FUNCPROF_STACK_H
#define _FUNCPROF_STACK_H

#include <linux/cleanup.h>
#include <linux/irqflags.h>
#include <linux/sched.h>
#include <linux/stacktrace.h>

/* A piece of kernel text. */
struct funcprof_text {
	unsigned long	start;
	unsigned long	size;
};

static inline bool funcprof_text_has(const struct funcprof_text *text, unsigned long address)
{
	return address - text->start < text->size;
}

/*
 * The hooks turn interrupts off unseen by lockdep. But an unwinder takes the RCU read lock, and
 * RCU asserts that lockdep knows. So guard(funcprof_unwinding)() tells it, around a walk or an
 * event, which may have a stack. lockdep_hardirqs_on() could not undo that inside lockdep itself,
 * where the hooks run too.
 */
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

DEFINE_LOCK_GUARD_0(funcprof_unwinding, _T->told = funcprof_tell_lockdep(),
		    funcprof_untell_lockdep(_T->told), bool told)

/* Pass each return address to @take, from the innermost, until it returns false. */
static __always_inline void funcprof_walk_stack(bool (*take)(void *data, unsigned long address),
						void *data)
{
	guard(funcprof_unwinding)();

#ifdef CONFIG_ARCH_STACKWALK
	arch_stack_walk(take, data, current, NULL);
#else
	unsigned long all[32];
	unsigned int count = stack_trace_save(all, ARRAY_SIZE(all), 0), i = 0;

	while (i < count && take(data, all[i]))
		i++;
#endif
}

#endif /* _FUNCPROF_STACK_H */
