// SPDX-License-Identifier: GPL-2.0
/*
 * Pausing the collectors while the machine suspends or hibernates.
 *
 * To hibernate, the last CPU copies memory page by page, with code that is profiled.
 * A record that changed meanwhile would be half in the image.
 */
#include <linux/rculist.h>
#include <linux/smp.h>
#include <linux/syscore_ops.h>

#include "core/collector.h"

/* The interface changed between two releases of 6.12. The Makefile tells which this is. */
#ifdef FUNCPROF_SYSCORE_HAS_DATA
#define SYSCORE_ARGS	void *unused
#else
#define SYSCORE_ARGS	void
#endif

/* Both are called on the one CPU that is still online, with interrupts off. */
static int collectors_suspend(SYSCORE_ARGS)
{
	struct funcprof_collector *collector;

	list_for_each_entry_lockless(collector, &funcprof_collectors, list) {
		if (collector->live)
			this_cpu_write(*collector->live, NULL);
		if (collector->steps.suspend)
			collector->steps.suspend(true);
	}
	return 0;
}

static void collectors_resume(SYSCORE_ARGS)
{
	struct funcprof_collector *collector;

	list_for_each_entry_lockless(collector, &funcprof_collectors, list) {
		if (collector->steps.suspend)
			collector->steps.suspend(false);
		funcprof_resume_cpu(collector, smp_processor_id());
	}
}

static int __init suspend_init(void)
{
	static struct syscore_ops ops = {
		.suspend	= collectors_suspend,
		.resume		= collectors_resume,
	};
#ifdef FUNCPROF_SYSCORE_HAS_DATA
	static struct syscore syscore = { .ops = &ops };

	register_syscore(&syscore);
#else
	register_syscore_ops(&ops);
#endif
	return 0;
}
late_initcall(suspend_init);
