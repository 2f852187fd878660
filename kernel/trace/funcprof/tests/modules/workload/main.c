// SPDX-License-Identifier: GPL-2.0
/*
 * The known-answer module for the function profiler: loading and unloading.
 */
#include <linux/math64.h>

#include "workload.h"

#define RATE_TURNS	1000000
#define SETUP_CALLS	1024

unsigned long fpw_loop_rate;
long fpw_setup_turns;

static const struct fpw_command * const tables[] = {
	fpw_call_commands, fpw_wait_commands, fpw_interrupt_commands, NULL
};

static struct fpw_driver driver = { .tables = tables };

/* Also a function whose text is freed as soon as the module has loaded. */
static noinline void __init fpw_measure_rate(void)
{
	u64 start;

	guard(irqsave)();
	fpw_loop(1000);
	start = fpw_now();
	fpw_loop(RATE_TURNS);
	fpw_loop_rate = div64_u64((u64)RATE_TURNS << 20, max(fpw_now() - start, 1));
}

static __always_inline u64 time_setups(bool work)
{
	u64 start = fpw_now(), ns = 0;
	unsigned int i;

	for (i = 0; i < SETUP_CALLS; i++) {
		asm volatile("" : "+r" (ns) : : "memory");
		if (work)
			fpw_work(ns);
	}
	return fpw_now() - start;
}

/* On 32 bits that is several percent of a short call. */
static void __init measure_setup(void)
{
	s64 ns;

	guard(irqsave)();
	ns = time_setups(true) - time_setups(false);
	fpw_setup_turns = (max(ns, 0) * fpw_loop_rate >> 20) / SETUP_CALLS;
}

static int __init workload_init(void)
{
	fpw_measure_rate();
	measure_setup();
	return fpw_register(&driver);
}
module_init(workload_init);

static void __exit workload_exit(void)
{
	fpw_unregister(&driver);
	release_blocked();
}
module_exit(workload_exit);

MODULE_DESCRIPTION("Work with known answers, for testing funcprof");
MODULE_LICENSE("GPL");
