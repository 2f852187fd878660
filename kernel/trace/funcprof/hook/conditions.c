// SPDX-License-Identifier: GPL-2.0
/*
 * What happens to the machine during a run, that the hook cannot see but a reader of
 * the figures should know.
 */
#include <linux/cpu.h>
#include <linux/kernel_stat.h>
#include <linux/tick.h>
#include <linux/timekeeping.h>

#include "compat/linux.h"
#include "hook/fgraph.h"
#include "hook/hook.h"

/* Of the running profile: the times at its start, and whether ftrace has been off since. */
static u64 steal_before, guest_before;
static bool ftrace_was_off;

/* A CPU's busy time in the run is this, plus busy_clock() while it is online. */
static DEFINE_PER_CPU(u64, busy_base);

void funcprof_ftrace_disabled(void)
{
	WRITE_ONCE(ftrace_was_off, true);
}

static u64 time_on_all_cpus(enum cpu_usage_stat usage)
{
	u64 ns = 0;
	int cpu;

	for_each_possible_cpu(cpu)
		ns += funcprof_cpu_time(usage, cpu);
	return ns;
}

static u64 guest_time(void)
{
	return time_on_all_cpus(CPUTIME_GUEST) + time_on_all_cpus(CPUTIME_GUEST_NICE);
}

/* Without NO_HZ, Linux knows only what a CPU was doing at each tick. */
static u64 idle_time(int cpu, u64 (*exact_us)(int cpu, u64 *updated), enum cpu_usage_stat usage)
{
	u64 us = exact_us(cpu, NULL);

	return us == U64_MAX ? funcprof_cpu_time(usage, cpu) : us * NSEC_PER_USEC;
}

/* Runs while @cpu is not idle. */
static u64 busy_clock(int cpu)
{
	return ktime_get_ns() - idle_time(cpu, get_cpu_idle_time_us, CPUTIME_IDLE) -
	       idle_time(cpu, get_cpu_iowait_time_us, CPUTIME_IOWAIT);
}

void funcprof_busy_begin(void)
{
	int cpu;

	guard(cpus_read_lock)();
	for_each_possible_cpu(cpu)
		per_cpu(busy_base, cpu) = cpu_online(cpu) ? -busy_clock(cpu) : 0;
}

/* @cpu is coming @online, or going offline. */
void funcprof_busy_hotplug(int cpu, bool online)
{
	per_cpu(busy_base, cpu) += online ? -busy_clock(cpu) : busy_clock(cpu);
}

static u64 busy_time(void)
{
	u64 ns = 0;
	int cpu;

	guard(cpus_read_lock)();
	for_each_possible_cpu(cpu)
		ns += per_cpu(busy_base, cpu) + (cpu_online(cpu) ? busy_clock(cpu) : 0);
	return funcprof_elapsed(0, ns);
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

/* Those of the running profile, so far. */
struct funcprof_conditions funcprof_conditions_now(void)
{
	return (struct funcprof_conditions){
		.ftrace_disabled = READ_ONCE(ftrace_was_off),
		.steal_ns	= funcprof_elapsed(steal_before, time_on_all_cpus(CPUTIME_STEAL)),
		.guest_ns	= funcprof_elapsed(guest_before, guest_time()),
		.busy_ns	= busy_time(),
	};
}
