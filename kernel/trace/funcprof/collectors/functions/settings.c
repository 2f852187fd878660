// SPDX-License-Identifier: GPL-2.0
/*
 * The files in funcprof/ that choose how and what to profile.
 */
#include "collectors/functions/control.h"
#include "core/files.h"
#include "hook/sample/sample.h"
#include "hook/tasks.h"
#include "lib/memory.h"

/**
 * struct setting - a member of funcprof_settings
 * @control: its file
 * @value: the member
 * @names: the words for its values; NULL if it is a number
 * @min: the least number
 * @max: the greatest
 * @remedy: what to tell someone who writes anything else
 */
struct setting {
	struct funcprof_control	control;
	unsigned int		*value;
	const char * const	*names;
	unsigned int		min;
	unsigned int		max;
	const char		*remedy;
};

static int refuse_busy(const struct funcprof_control *control, const char *text)
{
	return funcprof_refuse(control, text, -EBUSY,
			       "The profiler is running; write 0 to function_profile_enabled first");
}

static int setting_show(struct seq_file *m, const struct funcprof_control *control)
{
	const struct setting *setting = container_of(control, struct setting, control);

	guard(mutex)(&funcprof_mutex);
	if (setting->names)
		seq_printf(m, "%s\n", setting->names[*setting->value]);
	else
		seq_printf(m, "%u\n", *setting->value);
	return 0;
}

static bool setting_parse(const struct setting *setting, const char *text, unsigned int *value)
{
	if (setting->names)
		*value = match_string(setting->names, -1, text);
	else if (kstrtouint(text, 10, value))
		return false;
	return *value >= setting->min && *value <= setting->max;
}

static int setting_store(const struct funcprof_control *control, const char *text)
{
	const struct setting *setting = container_of(control, struct setting, control);
	unsigned int value;

	if (!setting_parse(setting, text, &value))
		return __funcprof_refuse(control, text, 0, -EINVAL, &setting->remedy);

	guard(mutex)(&funcprof_mutex);
	if (funcprof_running && value != *setting->value)
		return refuse_busy(control, text);
	*setting->value = value;
	return 0;
}

static const char * const root_names[] = {
	[FUNCPROF_ROOT_NONE]	= "none",
	[FUNCPROF_ROOT_TASK]	= "task",
	[FUNCPROF_ROOT_CGROUP]	= "cgroup",
	NULL
};

static const char * const clock_names[] = { "auto", "local", NULL };

#define SETTING(file, member) \
	.control = { file, setting_show, setting_store }, .value = &funcprof_settings.member

static const struct setting settings[] = {
	{
		SETTING("mode", mode),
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
		SETTING("compensate", compensate),
		.max = 1,
		.remedy = "Write 1 or 0",
	}, {
		SETTING("max_memory_kb", max_memory_kb),
		.min = FUNCPROF_MIN_MEMORY_KB,
		.max = FUNCPROF_MAX_MEMORY_KB,
		.remedy = "Write a number of KiB from " __stringify(FUNCPROF_MIN_MEMORY_KB)
			  " to " __stringify(FUNCPROF_MAX_MEMORY_KB),
	}, {
		SETTING("path_root", path_root),
		.names = root_names,
		.max = IS_ENABLED(CONFIG_CGROUPS) ? FUNCPROF_ROOT_CGROUP : FUNCPROF_ROOT_TASK,
		.remedy = "No such root; write none, task or (with CONFIG_CGROUPS) cgroup",
	}, {
		SETTING("clock", local_clock),
		.names = clock_names,
		.max = 1,
		.remedy = "No such clock; write auto or local",
	}, {
		SETTING("subtree_depth", subtree_depth),
		.max = U16_MAX,
		.remedy = "Write a number of levels up to 65535, or 0 for no limit",
	},
};

static int fused_show(struct seq_file *m, const struct funcprof_control *control)
{
	seq_printf(m, "%d\n", READ_ONCE(funcprof_run.fuse));
	return 0;
}

static int fused_store(const struct funcprof_control *control, const char *text)
{
	unsigned int fuse;

	if (kstrtouint(text, 10, &fuse) || fuse > 1)
		return funcprof_refuse(control, text, -EINVAL, "Write 1 or 0");

	guard(mutex)(&funcprof_mutex);
	WRITE_ONCE(funcprof_run.fuse, fuse);
	funcprof_refresh();
	return 0;
}

static int period_show(struct seq_file *m, const struct funcprof_control *control)
{
	seq_printf(m, "%u\n", READ_ONCE(funcprof_run.sample_period));
	return 0;
}

static int period_store(const struct funcprof_control *control, const char *text)
{
	unsigned int period;

	if (kstrtouint(text, 10, &period) || !period || period > FUNCPROF_MAX_PERIOD)
		return funcprof_refuse(control, text, -EINVAL,
				       "Write a number of calls from 1 to "
				       __stringify(FUNCPROF_MAX_PERIOD));

	guard(mutex)(&funcprof_mutex);
	WRITE_ONCE(funcprof_run.sample_period, period);
	funcprof_refresh();
	return 0;
}

static int free_store(const struct funcprof_control *control, const char *text)
{
	if (strcmp(text, "1"))
		return funcprof_refuse(control, text, -EINVAL, "Write 1 to discard the profile");

	guard(mutex)(&funcprof_mutex);
	if (funcprof_running)
		return refuse_busy(control, text);
	funcprof_free();
	return 0;
}

static int cpus_show(struct seq_file *m, const struct funcprof_control *control)
{
	guard(mutex)(&funcprof_mutex);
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

	guard(mutex)(&funcprof_mutex);
	if (funcprof_running)
		return refuse_busy(control, text);
	cpumask_copy(&funcprof_scope.cpus, cpus);
	return 0;
}

static int cgroup_show(struct seq_file *m, const struct funcprof_control *control)
{
	char *path __free(kvfree) = funcprof_alloc(PATH_MAX);
	int err;

	if (!path)
		return -ENOMEM;

	guard(mutex)(&funcprof_mutex);
	err = funcprof_scope_get_cgroup(path, PATH_MAX);
	if (!err)
		seq_printf(m, "%s\n", path);
	return err;
}

static int cgroup_store(const struct funcprof_control *control, const char *text)
{
	guard(mutex)(&funcprof_mutex);
	if (funcprof_running)
		return refuse_busy(control, text);
	if (funcprof_scope_set_cgroup(text))
		return funcprof_refuse(control, text, -EINVAL,
				       "No such cgroup; write its path below the cgroup2 mount, as in /proc/PID/cgroup");
	return 0;
}

static int instance_show(struct seq_file *m, const struct funcprof_control *control)
{
	guard(mutex)(&funcprof_mutex);
	seq_printf(m, "%s\n", funcprof_scope.instance ?: "");
	return 0;
}

static int instance_store(const struct funcprof_control *control, const char *text)
{
	int err;

	guard(mutex)(&funcprof_mutex);
	if (funcprof_running)
		return refuse_busy(control, text);

	err = funcprof_scope_set_instance(text);
	if (err == -ENOENT)
		return funcprof_refuse(control, text, -EINVAL,
				       "No such instance; write a name from instances/, or an empty line for the top level");
	return err;
}

static int subtree_show(struct seq_file *m, const struct funcprof_control *control)
{
	guard(mutex)(&funcprof_mutex);
	seq_printf(m, "%s\n", funcprof_scope_get_subtree());
	return 0;
}

static int subtree_store(const struct funcprof_control *control, const char *text)
{
	size_t position = 0;
	int err;

	guard(mutex)(&funcprof_mutex);
	if (funcprof_running)
		return refuse_busy(control, text);

	err = funcprof_scope_set_subtree(text, &position);
	if (err == -EINVAL)
		return funcprof_refuse_at(control, text, position, err,
					  "This matches no function; see available_filter_functions");
	return err;
}

static const struct funcprof_control task_lists[FUNCPROF_TASK_LISTS];

static int tasks_show(struct seq_file *m, const struct funcprof_control *control)
{
	guard(mutex)(&funcprof_mutex);
	seq_printf(m, "%s\n", funcprof_list_get(control - task_lists));
	return 0;
}

static int tasks_store(const struct funcprof_control *control, const char *text)
{
	size_t position;
	int err;

	guard(mutex)(&funcprof_mutex);
	if (funcprof_running)
		return refuse_busy(control, text);

	err = funcprof_list_set(control - task_lists, text, &position);
	if (err == -EINVAL)
		return funcprof_refuse_at(control, text, position, err,
					  "Not a process or thread id; write ids, or an empty line for none");
	return err;
}

static const struct funcprof_control task_lists[FUNCPROF_TASK_LISTS] = {
	[FUNCPROF_ONLY_TASKS]	= { "pids",		tasks_show,	tasks_store },
	[FUNCPROF_NOT_TASKS]	= { "notrace_pids",	tasks_show,	tasks_store },
};

static const struct funcprof_control controls[] = {
	{ "fused",	fused_show,	fused_store },
	{ "sample_period", period_show, period_store },
	{ "free",	NULL,		free_store },
	{ "cpus",	cpus_show,	cpus_store },
	{ "cgroup",	cgroup_show,	cgroup_store },
	{ "instance",	instance_show,	instance_store },
	{ "subtree",	subtree_show,	subtree_store },
};

void __init funcprof_settings_create(struct dentry *dir)
{
	unsigned int i;

	for (i = 0; i < ARRAY_SIZE(settings); i++)
		funcprof_create_control(dir, &settings[i].control);
	for (i = 0; i < ARRAY_SIZE(controls); i++)
		funcprof_create_control(dir, &controls[i]);
	for (i = 0; i < ARRAY_SIZE(task_lists); i++)
		funcprof_create_control(dir, &task_lists[i]);
}
