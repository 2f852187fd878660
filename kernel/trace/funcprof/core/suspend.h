/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Telling the collectors when the machine suspends or hibernates.
 */
#ifndef _FUNCPROF_SUSPEND_H
#define _FUNCPROF_SUSPEND_H

#include <linux/init.h>
#include <linux/list.h>

/* Both are called on the one CPU that is still online, with interrupts off. */
struct funcprof_suspend_ops {
	void			(*suspend)(void);
	void			(*resume)(void);
	struct list_head	list;
};

void __init funcprof_watch_suspend(struct funcprof_suspend_ops *ops);

#endif /* _FUNCPROF_SUSPEND_H */
