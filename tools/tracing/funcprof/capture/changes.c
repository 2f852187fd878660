// SPDX-License-Identifier: GPL-2.0
/* Changes to tracefs that last for a run, and putting them back. */
#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "capture/changes.h"
#include "capture/selection.h"

/* How ftrace shows that a list of tasks is not set. */
#define NO_PID "no pid"
/* We open about one file for each CPU, so none of ours has a higher number. */
#define DESCRIPTORS_MAX (4 * PROFILE_MAX_CPUS)

/* A crash handler may walk this at any time, so only whole changes are linked in. */
static struct change *last_change;

bool funcprof_warn_of_killed_runs(void)
{
	static bool looked, found;
	struct journal *journals = looked ? NULL : funcprof_journals_read(false);

	looked = true;
	for (const struct journal *run = journals; run && !found; run = run->earlier) {
		found = !run->alive;
		if (found)
			funcprof_warn("%s ended without putting tracefs back; %s", run->owner,
				      "'funcprof reset' does that");
	}
	funcprof_journals_free(journals);
	return found;
}

void funcprof_tracefs_will_change(struct change *change)
{
	funcprof_warn_of_killed_runs();
	funcprof_journal_add(change);
	change->earlier = last_change;
	__atomic_store_n(&last_change, change, __ATOMIC_SEQ_CST);
}

int funcprof_tracefs_lock(const char *file)
{
	int fd = openat(funcprof_tracefs_fd(), file, O_RDWR | O_CLOEXEC);

	if (fd < 0)
		return funcprof_tracefs_fail("write", file);
	if (!flock(fd, LOCK_EX | LOCK_NB) || errno != EWOULDBLOCK)
		return 0;
	close(fd);
	return 1;
}

int funcprof_tracefs_claim(const char *file, const char *what)
{
	bool killed = funcprof_warn_of_killed_runs();
	int taken = funcprof_tracefs_lock(file);

	if (taken < 0)
		return -1;
	if (taken)
		return funcprof_error("another funcprof is using %s; wait for it, or end it", what);
	if (funcprof_tracefs_is(file, "0")) {
		funcprof_tracefs_will_change(funcprof_change_new(CHANGE_CLAIM, file, "", ""));
		return 0;
	}
	return funcprof_error("%s is already running, and is left alone\n%s%s %s/%s", what,
			      killed ? "Run 'funcprof reset'. " : "",
			      "If it is yours, stop it: echo 0 >", funcprof_tracefs_path(), file);
}

/* One of ftrace's lists of tasks that reads as empty is still set, and matches no task. */
static bool holds(const char *file, const char *text)
{
	bool lists_tasks = !strcmp(file, "set_ftrace_pid") ||
			   !strcmp(file, "set_ftrace_notrace_pid");

	return funcprof_tracefs_is(file, lists_tasks && !*text ? NO_PID : text);
}

int funcprof_tracefs_set(const char *file, const char *text)
{
	char *old __free(free) = NULL;

	if (holds(file, text))
		return 0;
	old = funcprof_tracefs_read(file);
	if (!old)
		return -1;
	/* First, since opening a filter clears it even if the write is then refused. */
	funcprof_tracefs_will_change(funcprof_change_new(CHANGE_SETTING, file,
							 strcmp(old, NO_PID) ? old : "", ""));
	return funcprof_tracefs_write(file, text);
}

char *funcprof_tracefs_make_instance(void)
{
	char name[32], folder[64];

	/* A killed run, or one in another container, may have had our id. */
	snprintf(name, sizeof(name), INSTANCE_PREFIX "%d", getpid());
	for (int again = 2;; again++) {
		snprintf(folder, sizeof(folder), "instances/%s", name);
		if (!funcprof_tracefs_has(folder))
			break;
		snprintf(name, sizeof(name), INSTANCE_PREFIX "%d-%d", getpid(), again);
	}
	funcprof_tracefs_will_change(funcprof_change_new(CHANGE_INSTANCE, folder, "", ""));
	if (!mkdirat(funcprof_tracefs_fd(), folder, 0750))
		return funcprof_asprintf("%s", name);
	funcprof_tracefs_fail("create", folder);
	return NULL;
}

static bool remove_instance(const char *folder)
{
	return !unlinkat(funcprof_tracefs_fd(), folder, AT_REMOVEDIR) || errno == ENOENT;
}

int funcprof_undo(const struct change *change)
{
	switch (change->kind) {
	case CHANGE_CLAIM:
		break;
	case CHANGE_SETTING:
		return holds(change->file, change->text) ? 0 :
		       funcprof_tracefs_write(change->file, change->text);
	case CHANGE_COMMAND:
		return funcprof_tracefs_append(change->file, change->text);
	case CHANGE_FILTER:
		return funcprof_filter_file_undo(change);
	case CHANGE_INSTANCE:
		if (!remove_instance(change->file))
			return funcprof_error("cannot remove %s/%s: %m\n%s",
					      funcprof_tracefs_path(), change->file,
					      "Close what has its files open, and run 'funcprof reset'.");
	}
	return 0;
}

int funcprof_tracefs_restore(void)
{
	bool busy = false;
	int result = 0;

	while (last_change) {
		struct change *change = last_change;

		if (funcprof_undo(change)) {
			busy |= errno == EBUSY;
			result = -1;
		}
		__atomic_store_n(&last_change, change->earlier, __ATOMIC_SEQ_CST);
		funcprof_change_free(change);
	}
	funcprof_journal_close(busy);
	return result;
}

/* An instance cannot go while its files are open, and a library has opened them for us. */
static void close_instance_files(void)
{
	int root = funcprof_tracefs_fd();
	struct stat tracefs, about;

	if (fstat(root, &tracefs))
		return;
	/* The claims stay. They are the only files that are open for both reading and writing. */
	for (int fd = STDERR_FILENO + 1; fd < DESCRIPTORS_MAX; fd++)
		if (fd != root && !fstat(fd, &about) && about.st_dev == tracefs.st_dev &&
		    (fcntl(fd, F_GETFL) & O_ACCMODE) != O_RDWR)
			close(fd);
}

static bool write_plainly(const char *file, const char *text, int flags)
{
	int fd = openat(funcprof_tracefs_fd(), file, O_WRONLY | O_CLOEXEC | flags);
	ssize_t size;

	if (fd < 0)
		return false;
	/* An empty write would not reach the file's handler. */
	text = *text ? text : "\n";
	do {
		size = TEMP_FAILURE_RETRY(write(fd, text, strlen(text)));
		text += size > 0 ? size : 0;
	} while (size > 0 && *text);
	close(fd);
	return !*text;
}

static bool undo_plainly(const struct change *change)
{
	if (change->kind == CHANGE_CLAIM)
		return true;
	if (change->kind != CHANGE_INSTANCE)
		return write_plainly(change->file, change->text,
				     change->kind == CHANGE_COMMAND ? O_APPEND : O_TRUNC);
	if (remove_instance(change->file))
		return true;
	close_instance_files();
	return remove_instance(change->file);
}

int funcprof_restore_in_emergency(void)
{
	bool whole = true;

	for (const struct change *change = last_change; change; change = change->earlier)
		whole &= undo_plainly(change);
	funcprof_journal_close(!whole);
	return whole ? 0 : -1;
}
