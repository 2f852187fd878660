/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The lists of tasks to profile, and to leave out.
 */
#ifndef _FUNCPROF_TASKS_H
#define _FUNCPROF_TASKS_H

#include <linux/sched.h>

/* The version of each list; 0 while it is empty. It changes only between runs. */
extern unsigned int funcprof_list_versions[FUNCPROF_TASK_LISTS];

static inline bool funcprof_list_is_set(enum funcprof_task_list list)
{
	return READ_ONCE(funcprof_list_versions[list]);
}

/* Any context. */
static inline bool funcprof_list_has(enum funcprof_task_list list, const struct task_struct *task)
{
	unsigned int version = READ_ONCE(funcprof_list_versions[list]);

	return version && READ_ONCE(task->funcprof.listed[list]) == version;
}

/* With the profiler's mutex held; the setter only between runs. */
int funcprof_list_set(enum funcprof_task_list list, const char *text, size_t *error_at);
const char *funcprof_list_get(enum funcprof_task_list list);

#endif /* _FUNCPROF_TASKS_H */
