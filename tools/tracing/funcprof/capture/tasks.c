// SPDX-License-Identifier: GPL-2.0
/* The name and the process of a task: from /proc, or once it is gone, from ftrace's notes. */
#include <glob.h>
#include <search.h>
#include <stdlib.h>
#include <string.h>

#include "capture/names.h"
#include "capture/profiler.h"
#include "capture/tracefs.h"

static void set_comm(struct task_name *task, const char *text, size_t length)
{
	free(task->comm);
	task->comm = funcprof_strndup(text, length);
}

static bool read_comm(struct task_name *task)
{
	char *text __free(free) = funcprof_read_file("/proc/%u/comm", task->tid);
	size_t length = strlen(text);

	if (!length)
		return false;
	/* /proc adds what a worker is busy with now, which it may not have been then. */
	if (!strncmp(text, "kworker/", strlen("kworker/")) && strchr(text, ':'))
		set_comm(task, text, strcspn(text, "+-\n"));
	else
		set_comm(task, text, length - strlen("\n"));
	return true;
}

static bool ask_proc(struct task_name *task)
{
	char *status __free(free) = NULL;
	const char *tgid;

	if (!funcprof_in_initial_pid_namespace() || !read_comm(task))
		return false;
	status = funcprof_read_file("/proc/%u/status", task->tid);
	tgid = strstr(status, "\nTgid:");
	if (tgid)
		task->pid = strtoul(tgid + strlen("\nTgid:"), NULL, 10);
	return tgid;
}

/* What follows @tid in one of ftrace's lists, which is read into *@cache; or NULL. */
static const char *find_saved(char **cache, const char *file, u32 tid)
{
	char key[16];
	size_t length = snprintf(key, sizeof(key), "\n%u ", tid);
	const char *at;

	if (!*cache) {
		char *text = funcprof_tracefs_has(file) ? funcprof_tracefs_read(file) : NULL;

		*cache = funcprof_asprintf("\n%s", text ?: "");
		free(text);
	}
	at = strstr(*cache, key);
	return at ? at + length : NULL;
}

static void ask_ftrace(struct task_names *names, struct task_name *task)
{
	const char *comm = names->saved ?
			   find_saved(&names->saved_comms, "saved_cmdlines", task->tid) : NULL;
	const char *pid = find_saved(&names->saved_pids, "saved_tgids", task->tid);

	if (comm)
		set_comm(task, comm, strcspn(comm, "\n"));
	if (pid)
		task->pid = strtoul(pid, NULL, 10);
}

static int compare_tids(const void *a, const void *b)
{
	return cmp_u64(((const struct task_name *)a)->tid, ((const struct task_name *)b)->tid);
}

static struct task_name *get_task(struct task_names *names, u32 tid)
{
	struct task_name key = { .tid = tid };

	return funcprof_tree_get(&names->tree, &key, sizeof(key), compare_tids);
}

const struct task_name *funcprof_task_name(struct task_names *names, u32 tid)
{
	static const struct task_name idle = { .comm = "swapper" };
	struct task_name *task, found = { .tid = tid };

	if (!tid)
		return &idle;
	task = get_task(names, tid);
	if (task->round == names->round)
		return task;
	task->round = names->round;
	if (!ask_proc(&found))
		ask_ftrace(names, &found);
	task->pid = found.pid ?: task->pid;
	if (found.comm && task->told <= names->losses)
		set_comm(task, found.comm, strlen(found.comm));
	free(found.comm);
	return task;
}

void funcprof_task_names_learn(struct task_names *names, const struct strings *tids)
{
	glob_t all = {};

	for (size_t i = 0; i < tids->count; i++)
		read_comm(get_task(names, strtoul(tids->items[i], NULL, 10)));
	if (tids->count)
		return;
	if (glob("/proc/[0-9]*/task/[0-9]*", GLOB_NOSORT, NULL, &all) == GLOB_NOSPACE)
		funcprof_out_of_memory();
	for (size_t i = 0; i < all.gl_pathc; i++)
		read_comm(get_task(names, strtoul(basename(all.gl_pathv[i]), NULL, 10)));
	globfree(&all);
}

void funcprof_task_renamed(struct task_names *names, u32 tid, const char *comm)
{
	struct task_name *task = get_task(names, tid);

	set_comm(task, comm, strlen(comm));
	task->told = names->losses + 1;
}

void funcprof_task_names_expire(struct task_names *names)
{
	free(names->saved_comms);
	free(names->saved_pids);
	names->saved_comms = NULL;
	names->saved_pids = NULL;
	names->round++;
}

static void free_task(void *task)
{
	free(((struct task_name *)task)->comm);
	free(task);
}

void funcprof_task_names_free(struct task_names *names)
{
	funcprof_task_names_expire(names);
	tdestroy(names->tree, free_task);
}
