/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Narrowing a collector to some tasks, by its files pids and cgroup.
 */
#ifndef _FUNCPROF_CORE_TASKS_H
#define _FUNCPROF_CORE_TASKS_H

#include <linux/sched.h>

#include "core/files.h"

#define FUNCPROF_MAX_PIDS	64

/* The two files, as they were written. The collector's mutex guards them. */
struct funcprof_task_settings {
	char	*pids;
	char	*cgroup;
};

/* What they stand for during a run. All zeroes is every task. */
struct funcprof_task_scope {
	unsigned int	nr_pids;
	struct cgroup	*cgroup;
	pid_t		pids[FUNCPROF_MAX_PIDS];
};

/* The start of each control, for a member of those settings. */
#define FUNCPROF_PIDS(text) \
	.name = "pids", .show = funcprof_text_show, .store = funcprof_pids_store, .value = text
#define FUNCPROF_CGROUP(text) \
	.name = "cgroup", .show = funcprof_text_show, .store = funcprof_cgroup_store, .value = text

int funcprof_pids_store(const struct funcprof_control *control, const char *text);
int funcprof_cgroup_store(const struct funcprof_control *control, const char *text);

/* For a prepare step. Free @scope also after a failure. */
int funcprof_task_scope_init(struct funcprof_task_scope *scope,
			     const struct funcprof_task_settings *settings,
			     struct funcprof_collection *collection);
void funcprof_task_scope_free(struct funcprof_task_scope *scope);
bool funcprof_task_scope_has(const struct funcprof_task_scope *scope, struct task_struct *task);

static inline bool funcprof_task_scope_is_set(const struct funcprof_task_scope *scope)
{
	return scope->nr_pids || scope->cgroup;
}

/* For a key: @comm must be zeroed. A name that is changing may come out mixed, but it ends. */
static inline void funcprof_note_comm(char comm[TASK_COMM_LEN], const struct task_struct *task)
{
	unsigned int i;

	for (i = 0; i < TASK_COMM_LEN - 1; i++) {
		comm[i] = READ_ONCE(task->comm[i]);
		if (!comm[i])
			break;
	}
}

#endif /* _FUNCPROF_CORE_TASKS_H */
