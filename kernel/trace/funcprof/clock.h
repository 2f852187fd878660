/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The clocks that times are taken with. Ticks become nanoseconds only when read.
 */
#ifndef _FUNCPROF_CLOCK_H
#define _FUNCPROF_CLOCK_H

#include <linux/sched/clock.h>
#include <linux/timex.h>

struct funcprof_clock {
	const char	*name;
	u32		khz;
	bool		cycles;		/* the raw cycle counter, not local_clock() */
};

void funcprof_clock_choose(struct funcprof_clock *clock, bool allow_cycles);

/* Any context, with preemption off. Calls nothing traceable. */
static __always_inline u64 funcprof_clock_read(const struct funcprof_clock *clock)
{
#ifdef CONFIG_X86_64
	if (likely(clock->cycles))
		return rdtsc();
#endif
	return local_clock();
}

/* The ticks from @then to @now. A clock that stepped back gives 0. */
static __always_inline u64 funcprof_elapsed(u64 then, u64 now)
{
	return (s64)(now - then) > 0 ? now - then : 0;
}

#endif /* _FUNCPROF_CLOCK_H */
