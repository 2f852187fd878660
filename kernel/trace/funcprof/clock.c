// SPDX-License-Identifier: GPL-2.0
/*
 * The choice of a clock.
 */
#include <linux/time64.h>

#include "clock.h"

/* The cycle counter's frequency if it ticks evenly and alike on all CPUs, or 0. */
static u32 stable_cycles_khz(void)
{
#ifdef CONFIG_X86_64
	bool even = boot_cpu_has(X86_FEATURE_CONSTANT_TSC) && boot_cpu_has(X86_FEATURE_NONSTOP_TSC);

	if (!check_tsc_unstable() && (even || tsc_clocksource_reliable))
		return tsc_khz;
#endif
	return 0;
}

void funcprof_clock_choose(struct funcprof_clock *clock, bool allow_cycles)
{
	u32 khz = allow_cycles ? stable_cycles_khz() : 0;

	if (khz)
		*clock = (struct funcprof_clock){ .name = "tsc", .khz = khz, .cycles = true };
	else
		*clock = (struct funcprof_clock){ .name = "local", .khz = NSEC_PER_MSEC };
}
