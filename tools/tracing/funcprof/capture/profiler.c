// SPDX-License-Identifier: GPL-2.0
/* Setting up, starting and stopping the kernel's function profiler. */
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "capture/changes.h"
#include "capture/events.h"
#include "capture/profiler.h"
#include "capture/trees.h"

#define CGROUP_MOUNT "/sys/fs/cgroup"
#define INSTANCE_FILE "funcprof/instance"
#define PIDS_FILE "funcprof/pids"
#define NOTRACE_PIDS_FILE "funcprof/notrace_pids"
/* The inode of the first PID namespace, the same on every kernel. */
#define INITIAL_PID_NAMESPACE 0xeffffffc
/* Threads that are born faster than they can be listed inherit their place anyway. */
#define THREAD_SCANS 8

static bool follows_command(const struct profiler *profiler)
{
	return profiler->workload.command && !profiler->all_tasks && !profiler->cgroup &&
	       !profiler->workload.nr_pids;
}

static int check_stock(const struct profiler *profiler)
{
	const char *option = profiler->overhead_percent ? "--overhead" :
			     profiler->sample ? "--sample" : profiler->paths ? "--paths" :
			     profiler->roots.count ? "--subtree" :
			     profiler->cgroup ? "--cgroup" : profiler->workload.nr_pids ? "-p" :
			     profiler->max_memory_kb ? "--max-memory" : NULL;

	if (option)
		return funcprof_error("this kernel's stock profiler cannot do %s\n%s", option,
				      "Leave that out, or boot a kernel with CONFIG_FUNCPROF.");
	if (follows_command(profiler))
		funcprof_warn("the stock profiler follows no command: all tasks are recorded");
	return 0;
}

bool funcprof_in_initial_pid_namespace(void)
{
	struct stat namespace;

	return stat("/proc/self/ns/pid", &namespace) || namespace.st_ino == INITIAL_PID_NAMESPACE;
}

int funcprof_profiler_check(struct profiler *profiler)
{
	if (funcprof_find_profiler(true, &profiler->stock))
		return -1;
	if (profiler->stock && check_stock(profiler))
		return -1;
	if (profiler->sample && !(funcprof_tracefs_has(SAMPLE_PERIOD_FILE) && funcprof_can_time()))
		return funcprof_error("this kernel has no sample mode\n%s",
				      "It needs a newer funcprof, and CONFIG_FUNCTION_GRAPH_TRACER.");
	if (!profiler->stock && (follows_command(profiler) || profiler->workload.nr_pids) &&
	    !funcprof_tracefs_has(PIDS_FILE) && !funcprof_in_initial_pid_namespace())
		return funcprof_error("ftrace does not know this container's process ids\n%s",
				      "Run this on the host, or use -a or --cgroup.");
	funcprof_warn_of_offline_cpus(profiler->cpus);
	profiler->selection.command = profiler->workload.command;
	return funcprof_select(&profiler->selection, &profiler->filter, &profiler->roots);
}

/* The tracer that uses the top level's filters, or NULL. */
static const char *filtered_tracer(void)
{
	return funcprof_tracefs_is("current_tracer", "function") ? "function" :
	       funcprof_tracefs_is("current_tracer", "function_graph") ? "function_graph" : NULL;
}

int funcprof_check_tracer(void)
{
	const char *tracer = filtered_tracer();

	if (!tracer)
		return 0;
	return funcprof_error("the %s tracer is in use, and shares our filters\n%s %s/%s",
			      tracer, "If it is yours, stop it: echo nop >",
			      funcprof_tracefs_path(), "current_tracer");
}

static int set_if_present(const char *file, const char *text)
{
	return funcprof_tracefs_has(file) ? funcprof_tracefs_set(file, text) : 0;
}

/* A tracer keeps the top level's filters. The profiler then takes those of a new instance. */
static int choose_filters(struct selection *selection)
{
	if (!funcprof_tracefs_has(INSTANCE_FILE))
		return funcprof_check_tracer();
	if (filtered_tracer()) {
		selection->instance = funcprof_tracefs_make_instance();
		if (!selection->instance)
			return -1;
	}
	return funcprof_tracefs_set(INSTANCE_FILE, selection->instance ?: "");
}

bool funcprof_can_time(void)
{
	char *tracers __free(free) = funcprof_tracefs_has("available_tracers") ?
				     funcprof_tracefs_read("available_tracers") : NULL;

	return !tracers || strstr(tracers, "function_graph");
}

static int set_cgroup(const char *path)
{
	char *absolute __free(free) = NULL;
	size_t mount = strlen(CGROUP_MOUNT);

	if (!strncmp(path, CGROUP_MOUNT, mount) && (!path[mount] || path[mount] == '/'))
		path += mount;
	absolute = funcprof_asprintf("/%s", path + strspn(path, "/"));
	return funcprof_tracefs_set("funcprof/cgroup", absolute);
}

/* The subtree is cleared first and set last, since count mode refuses one. */
static int set_options(const struct profiler *profiler)
{
	char *roots __free(free) = funcprof_strings_join(&profiler->roots, " ");
	const char *mode = profiler->paths ? "paths" : profiler->sample ? "sample" :
			   profiler->count || !funcprof_can_time() ? "count" : "time";
	const char *const settings[][2] = {
		{ "funcprof/subtree", "" },
		{ "funcprof/mode", mode },
		{ "funcprof/path_root", profiler->path_root ?: "none" },
		{ "funcprof/cpus", profiler->cpus ?: "" },
		{ "funcprof/cgroup", profiler->cgroup ? NULL : "" },
		{ "funcprof/subtree_depth", profiler->subtree_depth ?: "0" },
		{ "funcprof/subtree", roots },
	};
	int result = 0;

	for (size_t i = 0; i < ARRAY_SIZE(settings) && !result; i++)
		if (settings[i][1] && (*settings[i][1] || funcprof_tracefs_has(settings[i][0])))
			result = funcprof_tracefs_set(settings[i][0], settings[i][1]);
	return result ?: profiler->cgroup ? set_cgroup(profiler->cgroup) : 0;
}

/* The settings that --inherit applies to. */
static int set_tuning(const struct profiler *profiler)
{
	const char *const settings[][2] = {
		{ "funcprof/compensate", profiler->no_compensate ? "0" : NULL },
		{ "funcprof/max_memory_kb", profiler->max_memory_kb },
		{ "funcprof/clock", NULL },
		{ "funcprof/fused", NULL },
		{ SAMPLE_PERIOD_FILE, NULL },
	};

	for (size_t i = 0; i < ARRAY_SIZE(settings); i++)
		if (funcprof_set_or_default(settings[i][0], settings[i][1]))
			return -1;
	return 0;
}

/* So that Time means entry to return, and no row is hidden. */
static int set_stock_options(void)
{
	return set_if_present("options/sleep-time", "1") ?:
	       set_if_present("options/graph-time", "1") ?: set_if_present("tracing_thresh", "0");
}

static int follow_threads(const struct workload *workload)
{
	struct strings tids __free(strings) = {};
	size_t done = 0;
	int result = 0;

	/* A thread may start another before its own id has been written. */
	for (int scan = 0; scan < THREAD_SCANS && !result; scan++) {
		char *text __free(free) = NULL;
		struct strings found;

		funcprof_workload_threads(workload, &tids);
		if (tids.count == done)
			break;
		found = (struct strings){ tids.items + done, tids.count - done };
		text = funcprof_strings_join(&found, " ");
		result = done ? funcprof_tracefs_append("set_ftrace_pid", text) :
				funcprof_tracefs_set("set_ftrace_pid", text);
		done = tids.count;
	}
	return done ? result : funcprof_error("the process has ended");
}

/* For a kernel that has only ftrace's lists of tasks. */
static int set_ftrace_tasks(const struct profiler *profiler)
{
	const struct workload *workload = &profiler->workload;
	char pid[16] = "";

	if (!follows_command(profiler) && !workload->nr_pids) {
		/* All but ourselves, who would only show how we wait and read. */
		if (funcprof_in_initial_pid_namespace())
			snprintf(pid, sizeof(pid), "%d", getpid());
		return set_if_present("set_ftrace_pid", "") ?:
		       set_if_present("set_ftrace_notrace_pid", profiler->stock ? "" : pid);
	}
	if (profiler->stock)
		return set_if_present("set_ftrace_pid", "");
	if (set_if_present("set_ftrace_notrace_pid", "") ||
	    funcprof_tracefs_set("options/function-fork", "1"))
		return -1;
	if (workload->nr_pids)
		return follow_threads(workload);
	snprintf(pid, sizeof(pid), "%d", workload->child);
	return funcprof_tracefs_set("set_ftrace_pid", pid);
}

/* ftrace's lists stay empty: it looks at them at each task switch, under a lock of all CPUs. */
static int set_tasks(const struct profiler *profiler)
{
	char *pids __free(free) = NULL, self[16] = "";
	const struct workload *workload = &profiler->workload;
	int result = 0;

	if (!funcprof_tracefs_has(PIDS_FILE))
		return set_ftrace_tasks(profiler);
	pids = follows_command(profiler) ? funcprof_asprintf("%d", workload->child) :
					   funcprof_workload_processes(workload);
	if (!*pids)
		snprintf(self, sizeof(self), "%d", getpid());
	if (!profiler->selection.instance)
		result = set_if_present("set_ftrace_pid", "") ?:
			 set_if_present("set_ftrace_notrace_pid", "");
	return result ?: funcprof_tracefs_set(PIDS_FILE, pids) ?:
	       funcprof_tracefs_set(NOTRACE_PIDS_FILE, self);
}

static void note_settings(const struct profiler *profiler, struct pairs *settings)
{
	const struct workload *workload = &profiler->workload;
	const char *const options[][2] = {
		{ "tasks", workload->nr_pids ? "pids" : profiler->cgroup ? "cgroup" :
			   follows_command(profiler) && !profiler->stock ? "command" : "all" },
		{ "cgroup", profiler->cgroup }, { "cpus", profiler->cpus },
		{ "subtree_depth", profiler->subtree_depth }, { "path_root", profiler->path_root },
		{ "max_memory_kb", profiler->max_memory_kb },
	};
	struct strings command = { .items = workload->command }, pids __free(strings) = {};

	while (command.items && command.items[command.count])
		command.count++;
	for (size_t i = 0; i < workload->nr_pids; i++)
		funcprof_strings_addf(&pids, "%d", workload->pids[i]);
	funcprof_set_list(settings, "command", &command);
	funcprof_set_list(settings, "pids", &pids);
	funcprof_set_list(settings, "include", &profiler->filter.include);
	funcprof_set_list(settings, "exclude", &profiler->filter.exclude);
	funcprof_set_list(settings, "modules", &profiler->filter.modules);
	funcprof_set_list(settings, "subtree", &profiler->roots);
	for (size_t i = 0; i < ARRAY_SIZE(options); i++)
		if (options[i][1])
			funcprof_set(settings, options[i][0], "%s", options[i][1]);
}

int funcprof_profiler_prepare(struct profiler *profiler)
{
	if (profiler->overhead_percent && funcprof_selection_load(&profiler->selection))
		return -1;
	if (funcprof_ftrace_is_disabled())
		return funcprof_error("kernel.ftrace_enabled is 0, so no call would be seen\n%s",
				      "Turn it on: sysctl -w kernel.ftrace_enabled=1");
	/* The fork comes first, or the child would hold our claim until its exec. */
	if (funcprof_workload_prepare(&profiler->workload) ||
	    funcprof_tracefs_claim(PROFILER_SWITCH, "the function profiler") ||
	    choose_filters(&profiler->selection))
		return -1;
	profiler->notes = funcprof_profile_new("");
	note_settings(profiler, &profiler->notes->settings);
	funcprof_note_modules(&profiler->notes->build_ids);
	if (profiler->stock ? set_stock_options() : set_options(profiler) || set_tuning(profiler))
		return -1;
	return funcprof_selection_apply(&profiler->selection) ?: set_tasks(profiler);
}

int funcprof_profiler_start(struct profiler *profiler)
{
	int result = funcprof_settle_slow_threshold() ?: funcprof_settle_tree_calls() ?:
		     funcprof_tracefs_set(PROFILER_SWITCH, "1");

	profiler->started_ns = funcprof_now_ns();
	profiler->stopped_ns = 0;
	return result ?: funcprof_budget_start(profiler);
}

int funcprof_profiler_wait(struct profiler *profiler, u64 until_ns, int fd)
{
	for (;;) {
		u64 due_ns = funcprof_budget_due(profiler);
		bool budget_first = due_ns && (!until_ns || due_ns < until_ns);
		enum wake wake = funcprof_workload_wait(&profiler->workload,
							budget_first ? due_ns : until_ns, fd);

		if (wake != WAKE_TIMEOUT || !budget_first)
			return wake;
		if (funcprof_budget_keep(profiler))
			return -1;
	}
}

int funcprof_profiler_stop(struct profiler *profiler)
{
	profiler->stopped_ns = funcprof_now_ns();
	if (funcprof_tracefs_is(PROFILER_SWITCH, "0"))
		funcprof_warn("somebody else stopped the profiler, so the profile ends early");
	return funcprof_tracefs_write(PROFILER_SWITCH, "0");
}

int funcprof_profiler_finish(struct profiler *profiler, int result)
{
	int status;

	result |= funcprof_tracefs_restore();
	status = funcprof_workload_finish(&profiler->workload);
	funcprof_workload_free(&profiler->workload);
	funcprof_selection_free(&profiler->selection);
	funcprof_filter_free(&profiler->filter);
	funcprof_strings_free(&profiler->roots);
	funcprof_strings_free(&profiler->kept);
	funcprof_strings_free(&profiler->auto_excluded);
	funcprof_budget_free(profiler);
	funcprof_profile_free(profiler->notes);
	return result && !profiler->workload.failed ? -1 : status;
}
