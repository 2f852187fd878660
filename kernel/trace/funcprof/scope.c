// SPDX-License-Identifier: GPL-2.0
/*
 * What to profile: which tasks, cgroup, CPUs and subtree.
 *
 * Tasks and CPUs are judged when they change, never for a call.
 */
#include <linux/cgroup.h>
#include <linux/slab.h>
#include <linux/string.h>

#include "../trace.h"
#include "../ftrace_internal.h"
#include "scope.h"

struct funcprof_subtree {
	struct ftrace_ops	roots;		/* never registered: only its filter is used */
	char			globs[];
};

struct funcprof_scope funcprof_scope __read_mostly;

static bool in_cgroup(struct task_struct *task)
{
#ifdef CONFIG_CGROUPS
	/* Interrupts are off, which holds off the grace period that frees the set. */
	if (funcprof_scope.cgroup)
		return cgroup_is_descendant(rcu_dereference_raw(task->cgroups)->dfl_cgrp,
					    funcprof_scope.cgroup);
#endif
	return true;
}

/* With a pid filter, this calls traceable code. */
bool funcprof_scope_has_task(struct task_struct *task)
{
	struct trace_array *tr = global_ops.private;
	struct trace_pid_list *pids = rcu_dereference_sched(tr->function_pids);
	struct trace_pid_list *no_pids = rcu_dereference_sched(tr->function_no_pids);

	if ((pids || no_pids) && trace_ignore_this_task(pids, no_pids, task))
		return false;
	return in_cgroup(task);
}

/* Who asks for certain tasks does not mean the interrupts that land on them. */
bool funcprof_scope_has_interrupts(void)
{
	struct trace_array *tr = global_ops.private;

	return !funcprof_scope.cgroup && !rcu_access_pointer(tr->function_pids);
}

bool funcprof_scope_is_root(unsigned long ip)
{
	return ftrace_ops_test(&funcprof_scope.subtree->roots, ip, NULL);
}

int funcprof_scope_set_cgroup(const char *path)
{
#ifdef CONFIG_CGROUPS
	struct cgroup *cgroup = *path ? cgroup_get_from_path(path) : NULL;

	if (IS_ERR(cgroup))
		return PTR_ERR(cgroup);
	if (funcprof_scope.cgroup)
		cgroup_put(funcprof_scope.cgroup);
	funcprof_scope.cgroup = cgroup;
	return 0;
#else
	return *path ? -ENOENT : 0;
#endif
}

int funcprof_scope_get_cgroup(char *path, size_t size)
{
	*path = '\0';
#ifdef CONFIG_CGROUPS
	if (funcprof_scope.cgroup)
		return min(cgroup_path(funcprof_scope.cgroup, path, size), 0);
#endif
	return 0;
}

static void subtree_free(struct funcprof_subtree *subtree)
{
	if (subtree)
		ftrace_free_filter(&subtree->roots);
	kfree(subtree);
}

static int subtree_match(struct funcprof_subtree *subtree, size_t *error_at)
{
	char *copy __free(kfree) = kstrdup(subtree->globs, GFP_KERNEL);
	char *rest = copy, *glob;

	if (!copy)
		return -ENOMEM;

	while ((glob = strsep(&rest, " \t\r\n"))) {
		int err;

		if (!*glob)
			continue;
		/* ftrace reads "!" as taking functions out, which could leave all of them in. */
		err = *glob == '!' ? -EINVAL :
		      ftrace_set_filter(&subtree->roots, glob, strlen(glob), 0);
		if (err) {
			*error_at = glob - copy;
			return err;
		}
	}
	return 0;
}

/* On -EINVAL, the glob at @error_at in @globs matches no function. */
int funcprof_scope_set_subtree(const char *globs, size_t *error_at)
{
	struct funcprof_subtree *subtree = NULL;
	size_t size = strlen(globs) + 1;
	int err;

	if (*globs) {
		subtree = kzalloc(struct_size(subtree, globs, size), GFP_KERNEL);
		if (!subtree)
			return -ENOMEM;
		memcpy(subtree->globs, globs, size);
		err = subtree_match(subtree, error_at);
		if (err) {
			subtree_free(subtree);
			return err;
		}
	}
	subtree_free(funcprof_scope.subtree);
	funcprof_scope.subtree = subtree;
	return 0;
}

const char *funcprof_scope_get_subtree(void)
{
	return funcprof_scope.subtree ? funcprof_scope.subtree->globs : "";
}
