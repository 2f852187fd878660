// SPDX-License-Identifier: GPL-2.0
/*
 * Telling the collectors when the machine suspends or hibernates.
 *
 * To hibernate, the last CPU copies memory page by page, with code that is profiled.
 * A record that changed meanwhile would be half in the image.
 */
#include <linux/syscore_ops.h>

#include "core/suspend.h"

/* It changes only during boot. */
static LIST_HEAD(watchers);

/* The interface changed between two releases of 6.12. The Makefile tells which this is. */
#ifdef FUNCPROF_SYSCORE_HAS_DATA
#define SYSCORE_ARGS	void *unused
#else
#define SYSCORE_ARGS	void
#endif

static int watchers_suspend(SYSCORE_ARGS)
{
	struct funcprof_suspend_ops *ops;

	list_for_each_entry(ops, &watchers, list)
		ops->suspend();
	return 0;
}

static void watchers_resume(SYSCORE_ARGS)
{
	struct funcprof_suspend_ops *ops;

	list_for_each_entry(ops, &watchers, list)
		ops->resume();
}

void __init funcprof_watch_suspend(struct funcprof_suspend_ops *ops)
{
	list_add_tail(&ops->list, &watchers);
}

static int __init suspend_init(void)
{
	static struct syscore_ops ops = { .suspend = watchers_suspend, .resume = watchers_resume };
#ifdef FUNCPROF_SYSCORE_HAS_DATA
	static struct syscore syscore = { .ops = &ops };

	register_syscore(&syscore);
#else
	register_syscore_ops(&ops);
#endif
	return 0;
}
late_initcall(suspend_init);
