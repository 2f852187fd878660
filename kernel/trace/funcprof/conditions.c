// SPDX-License-Identifier: GPL-2.0
/*
 * What happens to the machine during a run, that the hook cannot see but a reader of
 * the figures should know.
 */
#include <linux/kernel_stat.h>

#include "control.h"
#include "fgraph.h"

/* Of the running profile: the times at its start, and whether ftrace has been off since. */
static u64 steal_before, guest_before;
static bool ftrace_was_off;

void funcprof_ftrace_disabled(void)
{
	WRITE_ONCE(ftrace_was_off, true);
}

static u64 time_on_all_cpus(enum cpu_usage_stat usage)
{
	u64 ns = 0;
	int cpu;

	for_each_possible_cpu(cpu)
		ns += kcpustat_field(&kcpustat_cpu(cpu), usage, cpu);
	return ns;
}

static u64 guest_time(void)
{
	return time_on_all_cpus(CPUTIME_GUEST) + time_on_all_cpus(CPUTIME_GUEST_NICE);
}

/* Call this before calibration, which needs ftrace as much as the run does. */
void funcprof_conditions_begin(void)
{
	WRITE_ONCE(ftrace_was_off, false);
	/* The sysctl is cleared before we are told. Either that is seen here, or we are told. */
	smp_mb();
	if (!READ_ONCE(ftrace_enabled))
		funcprof_ftrace_disabled();
	steal_before = time_on_all_cpus(CPUTIME_STEAL);
	guest_before = guest_time();
}

/* Those of the running @profile, so far. */
struct funcprof_conditions funcprof_conditions_now(const struct funcprof_profile *profile)
{
	return (struct funcprof_conditions){
		.ftrace_disabled = READ_ONCE(ftrace_was_off),
		.clock_unstable	= funcprof_clock_is_unstable(&profile->clock),
		.steal_ns	= funcprof_elapsed(steal_before, time_on_all_cpus(CPUTIME_STEAL)),
		.guest_ns	= funcprof_elapsed(guest_before, guest_time()),
	};
}
