// SPDX-License-Identifier: GPL-2.0
/* Putting back what runs that were killed have left in tracefs. */
#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

#include "capture/changes.h"
#include "capture/profiler.h"

#define VALUE_SHOWN 60
#define WAIT_FOR_IT "Wait for it, or end it with SIGTERM."

/* The switches that we hold, so that no run starts in the middle. */
static struct strings locked;
static size_t nr_undone;

static bool is_switch(const char *file)
{
	return !strcmp(file, PROFILER_SWITCH) || !strcmp(basename(file), "enable");
}

static int lock_switch(const char *file, const char *text __maybe_unused)
{
	int taken;

	if (!is_switch(file) || funcprof_strings_has(&locked, file))
		return 0;
	taken = funcprof_tracefs_lock(file);
	if (taken > 0)
		return funcprof_error("a funcprof that is still running uses %s, so %s\n%s", file,
				      "nothing was changed", WAIT_FOR_IT);
	funcprof_strings_add(&locked, file);
	return taken;
}

static void tell(const struct change *change, const char *now)
{
	size_t length = min_u64(strcspn(now, "\n"), VALUE_SHOWN);

	nr_undone++;
	if (change->kind == CHANGE_INSTANCE)
		printf("removed %s\n", change->file);
	else if (is_switch(change->file) || (change->kind == CHANGE_SETTING && *change->text))
		printf("set %s to %.*s%s\n", change->file, (int)length, now,
		       now[length] ? "..." : "");
	else
		printf("put back %s\n", change->file);
}

/* Returns 0, or an errno. */
static int undo_and_tell(const struct change *change)
{
	char *before __free(free) = NULL, *after __free(free) = NULL;
	bool folder = change->kind == CHANGE_INSTANCE;
	int error;

	if (change->kind == CHANGE_CLAIM || !funcprof_tracefs_has(change->file))
		return 0;
	before = folder ? NULL : funcprof_tracefs_read(change->file);
	error = funcprof_undo(change) ? errno ?: EINVAL : 0;
	after = before && !error ? funcprof_tracefs_read(change->file) : NULL;
	if (folder ? !error : after && strcmp(before, after))
		tell(change, after ?: "");
	return error;
}

static int undo_journal(const struct journal *journal, bool defaults)
{
	bool busy = false;
	int result = 0;

	for (const struct change *change = journal->last; change; change = change->earlier) {
		int error = undo_and_tell(change);

		busy |= error == EBUSY;
		result |= error ? -1 : 0;
	}
	if (journal->damaged && !defaults)
		result = funcprof_error("%s is damaged, so not all that %s changed is known\n%s",
					journal->path, journal->owner,
					"'funcprof reset --defaults' stops and clears the rest.");
	/* What is busy now can be tried again. */
	return result | (busy && !defaults ? 0 : funcprof_journal_remove(journal));
}

static int undo_one(enum change_kind kind, const char *file, const char *text)
{
	struct change *change = funcprof_change_new(kind, file, text, "");
	int error = undo_and_tell(change);

	funcprof_change_free(change);
	return error ? -1 : 0;
}

static int stop(const char *file, const char *text)
{
	return is_switch(file) ? undo_one(CHANGE_SETTING, file, text) : 0;
}

static int set_default(const char *file, const char *text)
{
	if (!strcmp(file, "funcprof/mode") && !funcprof_can_time())
		return 0;
	return undo_one(CHANGE_SETTING, file, text);
}

/* The kernel refuses to remove one that a live run reads. */
static int remove_instances(void)
{
	char *folder __free(free) = funcprof_asprintf("%s/instances", funcprof_tracefs_path());
	struct strings names __free(strings) = funcprof_list_folder(folder);
	int result = 0;

	for (size_t i = 0; i < names.count; i++) {
		char *path __free(free) = funcprof_asprintf("instances/%s", names.items[i]);

		if (!strncmp(names.items[i], INSTANCE_PREFIX, strlen(INSTANCE_PREFIX)))
			result |= undo_one(CHANGE_INSTANCE, path, "");
	}
	return result;
}

/* Before anything changes. A live run may go on beside the reset if they share nothing. */
static int keep_others_out(const struct journal *journals, bool defaults)
{
	const struct journal *alive = NULL;
	bool any_dead = false;

	for (const struct journal *run = journals; run; run = run->earlier) {
		alive = run->alive ? run : alive;
		any_dead |= !run->alive;
		for (const struct change *change = run->last; change; change = change->earlier)
			if (change->kind == CHANGE_CLAIM && lock_switch(change->file, NULL))
				return -1;
	}
	if (alive && (defaults || !any_dead))
		return funcprof_error("%s is still running, so nothing was changed\n%s",
				      alive->owner, WAIT_FOR_IT);
	if (alive)
		funcprof_note("%s is still running, and is left alone", alive->owner);
	if (defaults)
		return funcprof_check_tracer() ?: funcprof_visit_defaults(lock_switch);
	return 0;
}

static int mention_if_on(const char *file, const char *text __maybe_unused)
{
	if (is_switch(file) && funcprof_tracefs_is(file, "1"))
		funcprof_note("%s is on, but no killed run is known to have left it so\n%s", file,
			      "'funcprof reset --defaults' stops it, whoever started it.");
	return 0;
}

static int reset(const struct journal *journals, bool defaults)
{
	int result = defaults ? funcprof_visit_defaults(stop) : 0;

	for (const struct journal *run = journals; run; run = run->earlier)
		if (!run->alive)
			result |= undo_journal(run, defaults);
	if (defaults) {
		result |= funcprof_visit_defaults(set_default);
		result |= remove_instances();
	}
	if (!nr_undone && !result)
		puts("nothing to put back");
	if (!journals)
		funcprof_visit_defaults(mention_if_on);
	return result;
}

int funcprof_reset(bool defaults)
{
	struct journal *journals;
	int result;

	if (funcprof_tracefs_open(true))
		return -1;
	/* Somebody who may not look would be told, wrongly, that all is well. */
	if (faccessat(funcprof_tracefs_fd(), ".", W_OK, AT_EACCESS))
		return funcprof_tracefs_fail("write", "");
	journals = funcprof_journals_read(true);
	result = keep_others_out(journals, defaults) ?: reset(journals, defaults);
	funcprof_journals_free(journals);
	funcprof_strings_free(&locked);
	return result;
}
