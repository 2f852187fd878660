// SPDX-License-Identifier: GPL-2.0
/*
 * The choice of a clock.
 */
#include <linux/cpumask.h>
#include <linux/math64.h>
#include <linux/time64.h>

#include "lib/clock.h"

/* Describe the counter in @clock, if it ticks evenly and alike on all CPUs. */
#if defined(CONFIG_X86_64)
static bool choose_counter(struct funcprof_clock *clock)
{
	bool even = boot_cpu_has(X86_FEATURE_CONSTANT_TSC) && boot_cpu_has(X86_FEATURE_NONSTOP_TSC);

	*clock = (struct funcprof_clock){ .name = "tsc", .khz = tsc_khz, .native = true };
	return tsc_khz && !check_tsc_unstable() && (even || tsc_clocksource_reliable);
}
#elif defined(CONFIG_ARM64)
#include <asm/virt.h>

static bool counter_has_erratum(bool physical)
{
#ifdef CONFIG_ARM_ARCH_TIMER_OOL_WORKAROUND
	int cpu;

	for_each_possible_cpu(cpu) {
		const struct arch_timer_erratum_workaround *workaround =
			per_cpu(timer_unstable_counter_workaround, cpu);

		if (workaround &&
		    (physical ? workaround->read_cntpct_el0 : workaround->read_cntvct_el0))
			return true;
	}
#endif
	return false;
}

static bool choose_counter(struct funcprof_clock *clock)
{
	/* Without VHE, KVM leaves a guest's offset in the virtual counter while the host runs. */
	bool physical = is_hyp_mode_available() && !is_kernel_in_hyp_mode();
	u64 hz = arch_timer_get_rate();

	if (!hz || counter_has_erratum(physical))
		return false;

	*clock = (struct funcprof_clock){
		.name		= physical ? "cntpct" : "cntvct",
		.physical	= physical,
		.native		= true,
	};
	while (hz << clock->shift < NSEC_PER_SEC)
		clock->shift++;
	clock->khz = DIV_ROUND_CLOSEST_ULL(hz << clock->shift, MSEC_PER_SEC);
	return true;
}
#else
static bool choose_counter(struct funcprof_clock *clock)
{
	return false;
}
#endif

void funcprof_clock_choose(struct funcprof_clock *clock, bool allow_counter)
{
	if (allow_counter && choose_counter(clock))
		return;
	*clock = (struct funcprof_clock){
		.name	= "local",
		.khz	= NSEC_PER_MSEC,
		.native	= !FUNCPROF_HAS_COUNTER,
	};
}

/* Whether Linux has lost its trust in @clock since that was chosen. */
bool funcprof_clock_is_unstable(const struct funcprof_clock *clock)
{
#ifdef CONFIG_X86_64
	return clock->native && check_tsc_unstable();
#else
	return false;
#endif
}
