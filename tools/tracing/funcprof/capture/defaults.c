// SPDX-License-Identifier: GPL-2.0
/* The kernel's default for each setting, so that a run takes over none that it was not given. */
#include "capture/changes.h"
#include "profile/descriptor.h"

/* In an order that the kernel accepts: a switch comes before its settings. */
static const struct phrase of_profiler[] = {
	{ "function_profile_enabled", "0" },
	{ "set_ftrace_filter", "" },
	{ "set_ftrace_notrace", "" },
	{ "set_ftrace_pid", "" },
	{ "set_ftrace_notrace_pid", "" },
	{ "options/function-fork", "0" },
	{ "funcprof/subtree", "" },
	{ "funcprof/subtree_depth", "0" },
	{ "funcprof/mode", "time" },
	{ "funcprof/compensate", "1" },
	{ "funcprof/max_memory_kb", "32768" },
	{ "funcprof/path_root", "none" },
	{ "funcprof/clock", "auto" },
	{ "funcprof/fused", "1" },
	{ "funcprof/sample_period", "256" },
	{ "funcprof/slow_threshold", "0" },
	{ "funcprof/slow_tree_calls", "0" },
	{ "funcprof/instance", "" },
	{ "funcprof/cpus", "" },
	{ "funcprof/cgroup", "" },
	{ "funcprof/pids", "" },
	{ "funcprof/notrace_pids", "" },
};

/* Those, and then each collector's. */
static const struct pairs *all_defaults(void)
{
	const struct descriptor *descriptor;
	static struct pairs all;

	if (all.count)
		return &all;
	for (size_t i = 0; i < ARRAY_SIZE(of_profiler); i++)
		funcprof_set(&all, of_profiler[i].key, "%s", of_profiler[i].text);
	for (int i = 0; (descriptor = funcprof_descriptor(i)); i++) {
		if (!descriptor->folder)
			continue;
		funcprof_set(&all, path_of(descriptor, "enable"), "0");
		for (const struct phrase *setting = descriptor->defaults; setting->key; setting++)
			funcprof_set(&all, path_of(descriptor, setting->key), "%s", setting->text);
	}
	return &all;
}

static bool inheriting;

void funcprof_inherit_settings(void)
{
	inheriting = true;
}

/* Only the kernel knows how a default reads, so the file is compared before and after. */
static int set_default(const char *file, const char *text)
{
	char *old __free(free) = funcprof_tracefs_read(file);
	int result = old ? funcprof_tracefs_set(file, text) : -1;

	if (!result && !funcprof_tracefs_is(file, old))
		funcprof_note("%s was '%.40s', but this run takes the default; %s", file, old,
			      "--inherit would keep it");
	return result;
}

int funcprof_set_or_default(const char *file, const char *text)
{
	const char *usual = funcprof_get(all_defaults(), file);

	if (text)
		return funcprof_tracefs_set(file, text);
	return usual && !inheriting && funcprof_tracefs_has(file) ? set_default(file, usual) : 0;
}

int funcprof_visit_defaults(int (*use)(const char *file, const char *text))
{
	const struct pairs *all = all_defaults();
	int result = 0;

	for (size_t i = 0; i < all->count; i++)
		if (funcprof_tracefs_has(all->items[i].key))
			result |= use(all->items[i].key, all->items[i].value);
	return result;
}
