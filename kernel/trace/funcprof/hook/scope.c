// SPDX-License-Identifier: GPL-2.0
/*
 * What to profile: which functions, tasks, cgroup, CPUs and subtree.
 *
 * Tasks and CPUs are judged when they change, never for a call.
 */
#include <linux/cgroup.h>
#include <linux/string.h>

#include "../../trace.h"
#include "../../ftrace_internal.h"
#include "hook/gate.h"
#include "hook/tasks.h"
#include "hook/watch.h"
#include "lib/memory.h"

struct funcprof_subtree {
	struct ftrace_ops	roots;		/* does nothing; only its filter matters */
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

/* Whether set_ftrace_pid or set_ftrace_notrace_pid lists any task. */
bool funcprof_scope_has_ftrace_list(void)
{
	struct trace_array *tr = funcprof_scope.tracing;

	return rcu_access_pointer(tr->function_pids) || rcu_access_pointer(tr->function_no_pids);
}

/*
 * Whether set_ftrace_pid or set_ftrace_notrace_pid leaves out the task that this CPU runs,
 * or is switching to. A look-up takes a lock, but ftrace has just made one.
 */
static bool ftrace_ignores_task(void)
{
	struct trace_array *tr = funcprof_scope.tracing;

	/* A switch that races with the clearing of the lists can leave its verdict behind. */
	if (!funcprof_scope_has_ftrace_list())
		return false;
	return raw_cpu_read(tr->array_buffer.data->ftrace_ignore_pid) == FTRACE_PID_IGNORE;
}

/* False if nothing can bring @task, or an interrupt that lands on it, into this run's scope. */
bool funcprof_scope_may_have(const struct task_struct *task)
{
	return !funcprof_list_is_set(FUNCPROF_ONLY_TASKS) ||
	       funcprof_list_has(FUNCPROF_ONLY_TASKS, task);
}

/* @task is the one that this CPU runs, or is switching to. */
bool funcprof_scope_has_task(struct task_struct *task)
{
	return funcprof_scope_may_have(task) && !funcprof_list_has(FUNCPROF_NOT_TASKS, task) &&
	       !ftrace_ignores_task() && in_cgroup(task);
}

/* An interrupt's work is not that of the task it lands on. So a scope of tasks has none. */
bool funcprof_scope_has_interrupts(void)
{
	struct trace_array *tr = funcprof_scope.tracing;

	return !funcprof_scope.cgroup && !funcprof_list_is_set(FUNCPROF_ONLY_TASKS) &&
	       !rcu_access_pointer(tr->function_pids);
}

bool funcprof_scope_is_root(unsigned long ip)
{
	return ftrace_ops_test(&funcprof_scope.subtree->roots, ip, NULL);
}

void funcprof_scope_mark_roots(const struct funcprof_subtree *subtree)
{
#ifdef CONFIG_FUNCPROF_FUSED
	const struct ftrace_func_entry *entry;
	struct ftrace_hash *hash;
	size_t i;

	bitmap_zero(funcprof_root_bits, FUNCPROF_ROOT_BITS);
	if (!subtree)
		return;

	/* The ops is not registered yet, so nothing else changes its filter. */
	hash = rcu_dereference_protected(subtree->roots.func_hash->filter_hash, true);
	if (ftrace_hash_empty(hash))
		return bitmap_fill(funcprof_root_bits, FUNCPROF_ROOT_BITS);
	for (i = 0; i < BIT(hash->size_bits); i++) {
		hlist_for_each_entry(entry, &hash->buckets[i], hlist)
			__set_bit(funcprof_root_bit(entry->ip), funcprof_root_bits);
	}
#endif
}

/* Until the stop, send the subtree's roots down the shared path, where their arguments are seen. */
int funcprof_scope_detour_roots(void)
{
	if (!FUNCPROF_HAS_ARGUMENTS || !funcprof_scope.subtree)
		return 0;
	funcprof_scope.subtree->roots.func = ftrace_stub;
	return register_ftrace_function(&funcprof_scope.subtree->roots);
}

int funcprof_scope_set_instance(const char *name)
{
	char *copy = NULL;

	if (*name) {
		struct trace_array *tr = trace_array_find_get(name);

		if (!tr)
			return -ENOENT;
		trace_array_put(tr);
		copy = kstrdup(name, FUNCPROF_GFP);
		if (!copy)
			return -ENOMEM;
	}
	kfree(funcprof_scope.instance);
	funcprof_scope.instance = copy;
	return 0;
}

/* Only a run holds the instance, so that it can be removed at any other time. */
int funcprof_scope_start(void)
{
	const char *name = funcprof_scope.instance;

	funcprof_scope.tracing = name ? trace_array_find_get(name) : global_ops.private;
	return funcprof_scope.tracing ? 0 : -ENOENT;
}

/*
 * ftrace may still be testing a call against the filter. A removal waits for a grace period.
 * An ftrace that has shut itself down unregisters nothing, and so needs the filter for good.
 */
void funcprof_scope_stop(void)
{
	struct funcprof_subtree *subtree = funcprof_scope.subtree;

	if (subtree && subtree->roots.flags & FTRACE_OPS_FL_ENABLED)
		unregister_ftrace_function(&subtree->roots);
	if (funcprof_scope.instance && !ftrace_is_dead())
		trace_array_put(funcprof_scope.tracing);
}

struct ftrace_ops_hash *funcprof_scope_filter(void)
{
	return &funcprof_scope.tracing->ops->local_hash;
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
	/* An ftrace that has shut itself down has not let go of it. */
	if (subtree && subtree->roots.flags & FTRACE_OPS_FL_ENABLED)
		return;
	if (subtree)
		ftrace_free_filter(&subtree->roots);
	kvfree(subtree);
}

static int subtree_match(struct funcprof_subtree *subtree, size_t *error_at)
{
	char *copy __free(kfree) = kstrdup(subtree->globs, FUNCPROF_GFP);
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
		subtree = funcprof_alloc(struct_size(subtree, globs, size));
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
