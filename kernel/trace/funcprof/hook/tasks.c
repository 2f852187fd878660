// SPDX-License-Identifier: GPL-2.0
/*
 * The lists of tasks to profile, and to leave out.
 *
 * A list is a mark in each of its tasks, so a switch needs no look-up and no lock, as
 * it does for set_ftrace_pid. The mark is the list's version, so writing a new list
 * takes every task off the old one.
 */
#include <linux/funcprof.h>
#include <linux/sched/signal.h>
#include <linux/string.h>

#include "hook/tasks.h"
#include "lib/memory.h"

#define SEPARATORS	", \t\r\n"

unsigned int funcprof_list_versions[FUNCPROF_TASK_LISTS] __read_mostly;

/* As they were written. */
static char *texts[FUNCPROF_TASK_LISTS];

/* @child is about to become visible, under tasklist_lock. Its state is a copy of ours. */
void funcprof_fork(struct task_struct *child)
{
	const unsigned int *ours = current->funcprof.listed;
	struct funcprof_task *state = &child->funcprof;

	state->generation = 0;
	/* We may have been listed since the copy was made. */
	state->listed[FUNCPROF_ONLY_TASKS] = ours[FUNCPROF_ONLY_TASKS];
	/* A process that leaves itself out does not mean the programs that it runs. */
	state->listed[FUNCPROF_NOT_TASKS] = thread_group_leader(child) ? 0 :
					    ours[FUNCPROF_NOT_TASKS];
}

/* Mark the thread with this @id in our namespace, and if it is a process, all its threads. */
static void mark(enum funcprof_task_list list, unsigned int version, pid_t id)
{
	struct task_struct *task, *thread;

	guard(rcu)();
	read_lock(&tasklist_lock);
	task = find_task_by_vpid(id);
	if (task && thread_group_leader(task)) {
		for_each_thread(task, thread)
			WRITE_ONCE(thread->funcprof.listed[list], version);
	} else if (task) {
		WRITE_ONCE(task->funcprof.listed[list], version);
	}
	read_unlock(&tasklist_lock);
}

/* Read the id at *@text, and move on to the next. Returns 0 at the end, or -EINVAL. */
static int next_id(const char **text)
{
	char word[sizeof("2147483647")];
	size_t length;
	int id;

	*text += strspn(*text, SEPARATORS);
	length = strcspn(*text, SEPARATORS);
	if (!length)
		return 0;
	if (length >= sizeof(word))
		return -EINVAL;

	strscpy(word, *text, length + 1);
	if (kstrtoint(word, 10, &id) || id < 1 || id > PID_MAX_LIMIT)
		return -EINVAL;
	*text += length;
	return id;
}

/* Replace @list. On -EINVAL, the word at @error_at in @text is no id, and nothing has changed. */
int funcprof_list_set(enum funcprof_task_list list, const char *text, size_t *error_at)
{
	static unsigned int last_version;
	const char *rest = text;
	char *copy = NULL;
	int id, count = 0;

	while ((id = next_id(&rest)) > 0)
		count++;
	*error_at = rest - text;
	if (id)
		return id;
	if (count) {
		copy = kstrdup(text, FUNCPROF_GFP);
		if (!copy)
			return -ENOMEM;
		last_version = last_version + 1 ?: 1;
	}

	for (rest = text; (id = next_id(&rest)); cond_resched())
		mark(list, last_version, id);
	WRITE_ONCE(funcprof_list_versions[list], count ? last_version : 0);
	kfree(texts[list]);
	texts[list] = copy;
	return 0;
}

const char *funcprof_list_get(enum funcprof_task_list list)
{
	return texts[list] ?: "";
}
