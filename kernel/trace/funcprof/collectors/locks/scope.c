// SPDX-License-Identifier: GPL-2.0
/*
 * Which waits count: those for certain locks, or by certain tasks.
 *
 * set_ftrace_pid will not do here: looking a task up in it takes a spinlock.
 */
#include <linux/cgroup.h>
#include <linux/kallsyms.h>

#include "collectors/locks/locks.h"
#include "lib/memory.h"

/* An alias; a symbol, for every lock within it; or SYMBOL+OFFSET for one. */
static int parse_lock(struct funcprof_lock_scope *scope, char *word)
{
	struct funcprof_lock_range *range = &scope->locks[scope->nr_locks];
	size_t prefix = str_has_prefix(word, FUNCPROF_ALIAS_PREFIX);
	unsigned long offset;

	if (scope->nr_locks == ARRAY_SIZE(scope->locks))
		return -EINVAL;
	scope->nr_locks++;
	if (prefix)
		return kstrtou64(word + prefix, 16, &range->alias) || !range->alias ? -EINVAL : 0;

	range->start = kallsyms_lookup_name(strsep(&word, "+"));
	if (!range->start || !kallsyms_lookup_size_offset(range->start, &range->size, &offset))
		return -EINVAL;
	if (word) {
		if (kstrtoul(word, 0, &offset) || offset >= range->size)
			return -EINVAL;
		range->start += offset;
		range->size = 1;
	}
	return 0;
}

/* A number in the writer's namespace. One that names no task matches none. */
static int parse_pid(struct funcprof_lock_scope *scope, char *word)
{
	int pid;

	if (scope->nr_pids == ARRAY_SIZE(scope->pids) || kstrtoint(word, 10, &pid) || pid < 1 ||
	    pid > PID_MAX_LIMIT)
		return -EINVAL;

	guard(rcu)();
	scope->pids[scope->nr_pids++] = pid_nr(find_vpid(pid)) ?: -1;
	return 0;
}

static int parse_cgroup(struct funcprof_lock_scope *scope, const char *path)
{
#ifdef CONFIG_CGROUPS
	struct cgroup *cgroup = cgroup_get_from_path(path);

	if (!IS_ERR(cgroup)) {
		scope->cgroup = cgroup;
		return 0;
	}
#endif
	return -EINVAL;
}

/* Add a list to @scope. On -EINVAL, the word at @error_at in @text is at fault. */
int funcprof_lock_scope_parse(struct funcprof_lock_scope *scope, enum funcprof_lock_list list,
			      const char *text, size_t *error_at)
{
	char *copy __free(kfree) = NULL;
	char *rest, *word;

	*error_at = 0;
	if (!text || !*text)
		return 0;
	if (list == FUNCPROF_LIST_CGROUP)
		return parse_cgroup(scope, text);

	copy = kstrdup(text, FUNCPROF_GFP);
	if (!copy)
		return -ENOMEM;
	for (rest = copy; (word = strsep(&rest, ", \t\n"));) {
		*error_at = word - copy;
		if (*word && (list == FUNCPROF_LIST_PIDS ? parse_pid : parse_lock)(scope, word))
			return -EINVAL;
	}
	return 0;
}

void funcprof_lock_scope_free(struct funcprof_lock_scope *scope)
{
#ifdef CONFIG_CGROUPS
	if (scope->cgroup)
		cgroup_put(scope->cgroup);
#endif
	scope->cgroup = NULL;
}

static bool has_lock(const struct funcprof_lock_scope *scope, unsigned long lock)
{
	const struct funcprof_lock_range *range;

	for (range = scope->locks; range < scope->locks + scope->nr_locks; range++) {
		if (range->alias ? range->alias == funcprof_lock_alias(lock) :
				   lock - range->start < READ_ONCE(range->size))
			return true;
	}
	return !scope->nr_locks;
}

/* A listed thread or process, or a descendant of one. */
static bool has_task(const struct funcprof_lock_scope *scope, struct task_struct *task)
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

/* For a wait that begins now. Any context, with preemption off, which stands in for RCU. */
bool funcprof_lock_scope_has(const struct funcprof_lock_scope *scope, unsigned long lock)
{
	if (scope->nr_pids && !(in_task() && has_task(scope, current)))
		return false;
#ifdef CONFIG_CGROUPS
	if (scope->cgroup &&
	    !(in_task() &&
	      cgroup_is_descendant(rcu_dereference_raw(current->cgroups)->dfl_cgrp, scope->cgroup)))
		return false;
#endif
	return has_lock(scope, lock);
}
