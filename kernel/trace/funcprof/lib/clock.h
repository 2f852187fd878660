/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The clocks that times are taken with. Ticks become nanoseconds only when read.
 */
#ifndef _FUNCPROF_CLOCK_H
#define _FUNCPROF_CLOCK_H

#include <linux/sched/clock.h>
#include <linux/timex.h>

/**
 * struct funcprof_clock - a clock
 * @name: as the status files show it
 * @khz: its ticks in a millisecond
 * @shift: a slow counter is shifted up by this, so that the hook's cost, which
 *	may be less than one of its steps, can be given in ticks
 * @physical: on arm64, whether the counter is the physical one, not the virtual
 * @native: whether it is the one that funcprof_clock_native() reads
 */
struct funcprof_clock {
	const char	*name;
	u32		khz;
	u8		shift;
	bool		physical;
	bool		native;
};

#define FUNCPROF_HAS_COUNTER	(IS_ENABLED(CONFIG_X86_64) || IS_ENABLED(CONFIG_ARM64))

void funcprof_clock_choose(struct funcprof_clock *clock, bool allow_counter);
bool funcprof_clock_is_unstable(const struct funcprof_clock *clock);

/*
 * The architecture's cheapest clock, with no barrier. This and the next run in
 * any context, with preemption off, and call nothing traceable, as
 * local_clock() itself can be.
 */
static __always_inline u64 funcprof_clock_native(const struct funcprof_clock *clock)
{
#if defined(CONFIG_X86_64)
	return rdtsc();
#elif defined(CONFIG_ARM64)
	return (clock->physical ? read_sysreg(cntpct_el0) : read_sysreg(cntvct_el0)) <<
	       clock->shift;
#else
	return local_clock_noinstr();
#endif
}

static __always_inline u64 funcprof_clock_read(const struct funcprof_clock *clock)
{
	if (FUNCPROF_HAS_COUNTER && likely(clock->native))
		return funcprof_clock_native(clock);
	return local_clock_noinstr();
}

/* The ticks from @then to @now. A clock that stepped back gives 0. */
static __always_inline u64 funcprof_elapsed(u64 then, u64 now)
{
	return (s64)(now - then) > 0 ? now - then : 0;
}

#endif /* _FUNCPROF_CLOCK_H */
