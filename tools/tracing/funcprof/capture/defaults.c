// SPDX-License-Identifier: GPL-2.0
/* The kernel's default for each setting, so that a run takes over none that it was not given. */
#include <stdlib.h>
#include <string.h>

#include "capture/changes.h"

/* In an order that the kernel accepts: a switch comes before its settings. */
static const char *const defaults[][2] = {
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
	{ "funcprof/instance", "" },
	{ "funcprof/cpus", "" },
	{ "funcprof/cgroup", "" },
	{ "funcprof/pids", "" },
	{ "funcprof/notrace_pids", "" },

	{ "funcprof/locks/enable", "0" },
	{ "funcprof/locks/group_by", "" },
	{ "funcprof/locks/types", "" },
	{ "funcprof/locks/lock_names", "" },
	{ "funcprof/locks/pids", "" },
	{ "funcprof/locks/cgroup", "" },
	{ "funcprof/locks/duration_filter", "0ns" },
	{ "funcprof/locks/max_memory_kb", "8192" },

	{ "funcprof/irqs/enable", "0" },
	{ "funcprof/irqs/threshold", "0ns" },
	{ "funcprof/irqs/max_memory_kb", "32768" },

	{ "funcprof/irqsoff/enable", "0" },
	{ "funcprof/irqsoff/threshold", "0ns" },
	{ "funcprof/irqsoff/limits", "" },
	{ "funcprof/irqsoff/range", "" },
	{ "funcprof/irqsoff/top", "8" },
	{ "funcprof/irqsoff/max_memory_kb", "512" },

	{ "funcprof/preemptoff/enable", "0" },
	{ "funcprof/preemptoff/threshold", "0ns" },
	{ "funcprof/preemptoff/limits", "" },
	{ "funcprof/preemptoff/range", "" },
	{ "funcprof/preemptoff/top", "8" },
	{ "funcprof/preemptoff/max_memory_kb", "512" },
};

static bool inheriting;

void funcprof_inherit_settings(void)
{
	inheriting = true;
}

/* Only the kernel knows how a default reads, so the file is compared before and after. */
static int set_default(const char *file, const char *text)
{
	char *old = funcprof_tracefs_read(file);
	int result = old ? funcprof_tracefs_set(file, text) : -1;

	if (!result && !funcprof_tracefs_is(file, old))
		funcprof_note("%s was '%.40s', but this run takes the default; %s", file, old,
			      "--inherit would keep it");
	free(old);
	return result;
}

int funcprof_set_or_default(const char *file, const char *text)
{
	if (text)
		return funcprof_tracefs_set(file, text);
	for (size_t i = 0; i < ARRAY_SIZE(defaults) && !inheriting; i++)
		if (!strcmp(file, defaults[i][0]) && funcprof_tracefs_has(file))
			return set_default(file, defaults[i][1]);
	return 0;
}

int funcprof_visit_defaults(int (*use)(const char *file, const char *text))
{
	int result = 0;

	for (size_t i = 0; i < ARRAY_SIZE(defaults); i++)
		if (funcprof_tracefs_has(defaults[i][0]))
			result |= use(defaults[i][0], defaults[i][1]);
	return result;
}
