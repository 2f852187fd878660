// SPDX-License-Identifier: GPL-2.0
/*
 * The known-answer module for slow calls and timelines: calls with known
 * results, and numbered events at known times.
 */
#include <linux/completion.h>
#include <linux/cpu.h>
#include <linux/delay.h>
#include <linux/hrtimer.h>
#include <linux/smp.h>

#include "commands.h"
#include "compat/linux.h"

#define CREATE_TRACE_POINTS
#include "tick_event.h"

struct ticker {
	struct hrtimer		timer;
	struct completion	done;
	u64			period_ns;
	u64			count;
	u64			fired;
};

/* Tests run one command at a time, so these need no lock. */
static struct ticker tickers[2];

static noinline int fpw_returns_int(int value)
{
	fpw_spin(NSEC_PER_MSEC);
	return value;
}

static noinline long fpw_returns_long(long value)
{
	fpw_spin(NSEC_PER_MSEC);
	return value;
}

/* returns: calls of 1 ms that give 42, -EINVAL as an int, -ENOMEM as a long, and an address */
static s64 run_returns(u64 a, u64 b, u64 c)
{
	return fpw_returns_int(42) + fpw_returns_int(-EINVAL) + fpw_returns_long(-ENOMEM) +
	       !fpw_returns_long((long)tickers);
}

static noinline void fpw_wait(unsigned long ms)
{
	usleep_range(ms * USEC_PER_MSEC, ms * USEC_PER_MSEC);
	/* No tail call. */
	barrier();
}

/* waits A B C: three calls that sleep for so many milliseconds */
static s64 run_waits(u64 a, u64 b, u64 c)
{
	fpw_wait(a);
	fpw_wait(b);
	fpw_wait(c);
	return 0;
}

static enum hrtimer_restart fire_tick(struct hrtimer *timer)
{
	struct ticker *ticker = container_of(timer, struct ticker, timer);

	trace_fpw_tick(++ticker->fired, ticker);
	if (ticker->fired == ticker->count) {
		complete(&ticker->done);
		return HRTIMER_NORESTART;
	}
	hrtimer_add_expires_ns(timer, ticker->period_ns);
	return HRTIMER_RESTART;
}

static void start_ticker(void *data)
{
	struct ticker *ticker = data;

	funcprof_timer_setup(&ticker->timer, fire_tick, CLOCK_MONOTONIC,
			     HRTIMER_MODE_REL_PINNED_HARD);
	hrtimer_start(&ticker->timer, ticker->period_ns, HRTIMER_MODE_REL_PINNED_HARD);
}

/* ticks MS A_MS B_MS: for MS, an event every A_MS on CPU 0 and every B_MS on CPU 1 */
static s64 run_ticks(u64 ms, u64 a_ms, u64 b_ms)
{
	const u64 periods[] = { a_ms, b_ms };
	int cpu;

	guard(cpus_read_lock)();
	if (!a_ms || !b_ms || ms < max(a_ms, b_ms) || !cpu_online(0) || !cpu_online(1))
		return -EINVAL;

	for (cpu = 0; cpu < ARRAY_SIZE(tickers); cpu++) {
		tickers[cpu] = (struct ticker){
			.period_ns = periods[cpu] * NSEC_PER_MSEC,
			.count = div64_u64(ms, periods[cpu]),
		};
		init_completion(&tickers[cpu].done);
		smp_call_function_single(cpu, start_ticker, &tickers[cpu], true);
	}
	for (cpu = 0; cpu < ARRAY_SIZE(tickers); cpu++) {
		wait_for_completion(&tickers[cpu].done);
		hrtimer_cancel(&tickers[cpu].timer);
	}
	return 0;
}

/* burst COUNT FIRST: events from the writer's task, without a pause, numbered from FIRST */
static s64 run_burst(u64 count, u64 first, u64 c)
{
	while (count--)
		trace_fpw_tick(first++, tickers);
	return 0;
}

static const struct fpw_command commands[] = {
	{ "returns",	run_returns },
	{ "waits",	run_waits },
	{ "ticks",	run_ticks },
	{ "burst",	run_burst },
	{}
};

static const struct fpw_command * const tables[] = { commands, NULL };
static struct fpw_driver events = { .tables = tables };
module_driver(events, fpw_register, fpw_unregister);

MODULE_DESCRIPTION("Slow calls and events with known answers, for testing funcprof");
MODULE_LICENSE("GPL");
