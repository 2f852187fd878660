// SPDX-License-Identifier: GPL-2.0
/*
 * Narrowing a collector to some tasks.
 *
 * set_ftrace_pid will not do here: looking a task up in it takes a spinlock.
 */
#include <linux/cgroup.h>

#include "core/tasks.h"

/* A number in the writer's namespace. One that names no task matches none. */
static int add_pid(void *data, char *word)
{
	struct funcprof_task_scope *scope = data;
	int pid;

	if (scope->nr_pids == ARRAY_SIZE(scope->pids) || kstrtoint(word, 10, &pid) || pid < 1 ||
	    pid > PID_MAX_LIMIT)
		return -EINVAL;

	guard(rcu)();
	scope->pids[scope->nr_pids++] = pid_nr(find_vpid(pid)) ?: -1;
	return 0;
}

static int set_cgroup(struct funcprof_task_scope *scope, const char *path)
{
	if (!path || !*path)
		return 0;
#ifdef CONFIG_CGROUPS
	scope->cgroup = cgroup_get_from_path(path);
	if (!IS_ERR(scope->cgroup))
		return 0;
	scope->cgroup = NULL;
#endif
	return -EINVAL;
}

/* Both settings are checked when they are written, and looked up again at each start. */
int funcprof_pids_store(const struct funcprof_control *control, const char *text)
{
	struct funcprof_task_scope trial = {};
	size_t position;
	int err = funcprof_parse_words(text, add_pid, &trial, &position);

	if (err == -EINVAL)
		return funcprof_refuse_at(control, text, position, err,
					  "Write up to " __stringify(FUNCPROF_MAX_PIDS)
					  " process or thread ids");
	return err ?: funcprof_text_store(control, text);
}

int funcprof_cgroup_store(const struct funcprof_control *control, const char *text)
{
	struct funcprof_task_scope trial = {};

	if (set_cgroup(&trial, text))
		return funcprof_refuse(control, text, -EINVAL,
				       "No such cgroup; write its path below the cgroup2 mount, as in /proc/PID/cgroup");
	funcprof_task_scope_free(&trial);
	return funcprof_text_store(control, text);
}

int funcprof_task_scope_init(struct funcprof_task_scope *scope,
			     const struct funcprof_task_settings *settings,
			     struct funcprof_collection *collection)
{
	size_t position;

	if (set_cgroup(scope, settings->cgroup))
		return funcprof_fail(collection, -EINVAL,
				     "The cgroup is gone; write that file again");
	return funcprof_parse_words(settings->pids, add_pid, scope, &position);
}

void funcprof_task_scope_free(struct funcprof_task_scope *scope)
{
#ifdef CONFIG_CGROUPS
	if (scope->cgroup)
		cgroup_put(scope->cgroup);
#endif
	scope->cgroup = NULL;
}

/* A listed thread or process, or a descendant of one. */
static bool is_listed(const struct funcprof_task_scope *scope, struct task_struct *task)
{
	unsigned int i;

	for (; task->pid; task = rcu_dereference_raw(task->real_parent)) {
		for (i = 0; i < scope->nr_pids; i++) {
			if (scope->pids[i] == task->pid || scope->pids[i] == task->tgid)
				return true;
		}
		/* Once a task has been released, nothing keeps its parent. */
		if (!pid_alive(task))
			break;
	}
	return false;
}

/* Any context, with preemption off, which stands in for RCU. */
bool funcprof_task_scope_has(const struct funcprof_task_scope *scope, struct task_struct *task)
{
#ifdef CONFIG_CGROUPS
	if (scope->cgroup &&
	    !cgroup_is_descendant(rcu_dereference_raw(task->cgroups)->dfl_cgrp, scope->cgroup))
		return false;
#endif
	return !scope->nr_pids || is_listed(scope, task);
}
