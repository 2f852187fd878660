/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Handing out the tasks' shadow stacks. These may sleep.
 */
#ifndef _FUNCPROF_STACKS_H
#define _FUNCPROF_STACKS_H

#include <linux/types.h>

#ifdef CONFIG_FUNCPROF_TIME

/* With the profiler's mutex held, and no call being recorded. */
int funcprof_stacks_start(void);
void funcprof_stacks_give(void);
void funcprof_stacks_stop(void);

/* For an online @cpu that has no table. */
void funcprof_stacks_give_idle(int cpu);
size_t funcprof_stacks_bytes(void);

#else

static inline void funcprof_stacks_give(void) { }
static inline void funcprof_stacks_stop(void) { }
static inline void funcprof_stacks_give_idle(int cpu) { }

static inline int funcprof_stacks_start(void)
{
	return 0;
}

static inline size_t funcprof_stacks_bytes(void)
{
	return 0;
}

#endif

#endif /* _FUNCPROF_STACKS_H */
