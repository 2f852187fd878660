// SPDX-License-Identifier: GPL-2.0
/*
 * The files in funcprof/ that choose how and what to profile.
 */
#include "collectors/functions/control.h"
#include "hook/sample/sample.h"
#include "hook/tasks.h"
#include "lib/memory.h"

static const char * const root_names[] = {
	[FUNCPROF_ROOT_NONE]	= "none",
	[FUNCPROF_ROOT_TASK]	= "task",
	[FUNCPROF_ROOT_CGROUP]	= "cgroup",
	NULL
};

static const char * const clock_names[] = { "auto", "local", NULL };

static void refresh(struct funcprof_collector *collector)
{
	funcprof_refresh();
}

static int cpus_show(struct seq_file *m, const struct funcprof_control *control)
{
	seq_printf(m, "%*pbl\n", cpumask_pr_args(&funcprof_scope.cpus));
	return 0;
}

static int cpus_store(const struct funcprof_control *control, const char *text)
{
	struct cpumask *cpus __free(kvfree) = funcprof_alloc(sizeof(*cpus));

	if (!cpus)
		return -ENOMEM;
	if (cpulist_parse(text, cpus) || !cpumask_subset(cpus, cpu_possible_mask) ||
	    (*text && cpumask_empty(cpus)))
		return funcprof_refuse(control, text, -EINVAL,
				       "Not a list of this machine's CPUs; write one like 0-3,8, or an empty line for all");

	cpumask_copy(&funcprof_scope.cpus, cpus);
	return 0;
}

static int cgroup_show(struct seq_file *m, const struct funcprof_control *control)
{
	char *path __free(kvfree) = funcprof_alloc(PATH_MAX);
	int err;

	if (!path)
		return -ENOMEM;

	err = funcprof_scope_get_cgroup(path, PATH_MAX);
	if (!err)
		seq_printf(m, "%s\n", path);
	return err;
}

static int cgroup_store(const struct funcprof_control *control, const char *text)
{
	if (funcprof_scope_set_cgroup(text))
		return funcprof_refuse(control, text, -EINVAL,
				       "No such cgroup; write its path below the cgroup2 mount, as in /proc/PID/cgroup");
	return 0;
}

static int instance_show(struct seq_file *m, const struct funcprof_control *control)
{
	seq_printf(m, "%s\n", funcprof_scope.instance ?: "");
	return 0;
}

static int instance_store(const struct funcprof_control *control, const char *text)
{
	int err = funcprof_scope_set_instance(text);

	if (err == -ENOENT)
		return funcprof_refuse(control, text, -EINVAL,
				       "No such instance; write a name from instances/, or an empty line for the top level");
	return err;
}

static int subtree_show(struct seq_file *m, const struct funcprof_control *control)
{
	seq_printf(m, "%s\n", funcprof_scope_get_subtree());
	return 0;
}

static int subtree_store(const struct funcprof_control *control, const char *text)
{
	size_t position = 0;
	int err = funcprof_scope_set_subtree(text, &position);

	if (err == -EINVAL)
		return funcprof_refuse_at(control, text, position, err,
					  "This matches no function; see available_filter_functions");
	return err;
}

static enum funcprof_task_list list_of(const struct funcprof_control *control)
{
	return strcmp(control->name, "pids") ? FUNCPROF_NOT_TASKS : FUNCPROF_ONLY_TASKS;
}

static int tasks_show(struct seq_file *m, const struct funcprof_control *control)
{
	seq_printf(m, "%s\n", funcprof_list_get(list_of(control)));
	return 0;
}

static int tasks_store(const struct funcprof_control *control, const char *text)
{
	size_t position;
	int err = funcprof_list_set(list_of(control), text, &position);

	if (err == -EINVAL)
		return funcprof_refuse_at(control, text, position, err,
					  "Not a process or thread id; write ids, or an empty line for none");
	return err;
}

const struct funcprof_control funcprof_profiler_controls[] = {
	{
		FUNCPROF_NUMBER("mode", &funcprof_settings.mode),
		.names = funcprof_mode_names,
#ifdef CONFIG_FUNCPROF_TIME
		.max = FUNCPROF_MODE_SAMPLE,
		.remedy = "No such mode; write time, count, paths or sample",
#else
		.min = FUNCPROF_MODE_COUNT,
		.max = FUNCPROF_MODE_COUNT,
		.remedy = "The only mode is count; the others need CONFIG_FUNCTION_GRAPH_TRACER",
#endif
	}, {
		FUNCPROF_NUMBER("compensate", &funcprof_settings.compensate),
		.max = 1,
		.remedy = "Write 1 or 0",
	}, {
		FUNCPROF_NUMBER("path_root", &funcprof_settings.path_root),
		.names = root_names,
		.max = IS_ENABLED(CONFIG_CGROUPS) ? FUNCPROF_ROOT_CGROUP : FUNCPROF_ROOT_TASK,
		.remedy = "No such root; write none, task or (with CONFIG_CGROUPS) cgroup",
	}, {
		FUNCPROF_NUMBER("clock", &funcprof_local_clock),
		.names = clock_names,
		.max = 1,
		.remedy = "No such clock; write auto or local",
	}, {
		FUNCPROF_NUMBER("subtree_depth", &funcprof_settings.subtree_depth),
		.max = U16_MAX,
		.remedy = "Write a number of levels up to 65535, or 0 for no limit",
	}, {
		FUNCPROF_NUMBER("fused", &funcprof_run.fuse),
		.max = 1,
		.remedy = "Write 1 or 0",
		.any_time = true,
		.changed = refresh,
	}, {
		FUNCPROF_NUMBER("sample_period", &funcprof_run.sample_period),
		.min = 1,
		.max = FUNCPROF_MAX_PERIOD,
		.remedy = "Write a number of calls from 1 to " __stringify(FUNCPROF_MAX_PERIOD),
		.any_time = true,
		.changed = refresh,
	},
	{ "cpus",		cpus_show,	cpus_store },
	{ "cgroup",		cgroup_show,	cgroup_store },
	{ "instance",		instance_show,	instance_store },
	{ "subtree",		subtree_show,	subtree_store },
	{ "pids",		tasks_show,	tasks_store },
	{ "notrace_pids",	tasks_show,	tasks_store },
	{}
};
