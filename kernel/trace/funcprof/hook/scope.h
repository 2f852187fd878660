/* SPDX-License-Identifier: GPL-2.0 */
/*
 * What to profile: which functions, tasks, cgroup, CPUs and subtree.
 */
#ifndef _FUNCPROF_SCOPE_H
#define _FUNCPROF_SCOPE_H

#include <linux/cpumask.h>
#include <linux/types.h>

#include "hook/tasks.h"

struct ftrace_ops_hash;
struct trace_array;

/* The roots of a subtree. */
struct funcprof_subtree;

/**
 * struct funcprof_scope - the scopes that are set
 * @instance: the name of the trace instance whose filters apply; NULL for the top level
 * @tracing: during a run, that instance or the top level
 * @subtree: the roots, or NULL
 * @cgroup: the cgroup, with a reference; or NULL
 * @cpus: the CPUs; empty for all
 *
 * It changes only under the profiler's mutex, between runs.
 */
struct funcprof_scope {
	char			*instance;
	struct trace_array	*tracing;
	struct funcprof_subtree	*subtree;
	struct cgroup		*cgroup;
	struct cpumask		cpus;
};

extern struct funcprof_scope funcprof_scope;

bool funcprof_scope_may_have(const struct task_struct *task);

/* With interrupts off. */
bool funcprof_scope_has_task(struct task_struct *task);
bool funcprof_scope_has_interrupts(void);
bool funcprof_scope_has_ftrace_list(void);
bool funcprof_scope_is_root(unsigned long ip);

/* As funcprof_scope_has_task(), but quick if only funcprof/notrace_pids can leave a task out. */
static inline bool funcprof_scope_chooses(struct task_struct *task, bool all_others)
{
	return all_others ? !funcprof_list_has(FUNCPROF_NOT_TASKS, task) :
			    funcprof_scope_has_task(task);
}

static inline bool funcprof_scope_has_cpu(int cpu)
{
	return cpumask_empty(&funcprof_scope.cpus) || cpumask_test_cpu(cpu, &funcprof_scope.cpus);
}

/* Around a run. The start returns -ENOENT if the instance is gone. */
int funcprof_scope_start(void);
int funcprof_scope_detour_roots(void);
void funcprof_scope_stop(void);
struct ftrace_ops_hash *funcprof_scope_filter(void);

/* For a start: let the gate pass the roots of @subtree, or no call if it is NULL. */
void funcprof_scope_mark_roots(const struct funcprof_subtree *subtree);

/* With the profiler's mutex held; the setters only between runs. Empty text clears a scope. */
int funcprof_scope_set_instance(const char *name);
int funcprof_scope_set_cgroup(const char *path);
int funcprof_scope_get_cgroup(char *path, size_t size);
int funcprof_scope_set_subtree(const char *globs, size_t *error_at);
const char *funcprof_scope_get_subtree(void);

#endif /* _FUNCPROF_SCOPE_H */
