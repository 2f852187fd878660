// SPDX-License-Identifier: GPL-2.0
/* Running the kernel's lock-wait collector, and reading it. */
#include <stdlib.h>
#include <string.h>

#include "capture/changes.h"
#include "capture/locks.h"
#include "capture/profiler.h"
#include "profile/locks.h"

#define FOLDER "funcprof/locks/"
#define SWITCH FOLDER "enable"

static int set_list(const char *file, const struct strings *list)
{
	char *text = funcprof_strings_join(list, " ");
	int result = funcprof_tracefs_set(file, text);

	free(text);
	return result;
}

/* The collector takes the profiler's clock, which cannot be set while the profiler runs. */
static int set_clock(void)
{
	if (!funcprof_tracefs_is(PROFILER_SWITCH, "1"))
		return funcprof_set_or_default("funcprof/clock", NULL);
	if (!funcprof_tracefs_is("funcprof/clock", "auto"))
		funcprof_note("the waits are timed by the clock of the profiler that is running");
	return 0;
}

int funcprof_locks_start(const struct lock_request *request)
{
	char filter[32];

	if (funcprof_tracefs_open(true))
		return -1;
	if (!funcprof_tracefs_has(SWITCH))
		return funcprof_error("this kernel does not collect lock waits\n%s",
				      "Boot one built with CONFIG_FUNCPROF_LOCKS.");
	snprintf(filter, sizeof(filter), "%lluns", request->filter_ns);

	if (funcprof_tracefs_claim(SWITCH, "the lock-wait collector") ||
	    set_list(FOLDER "group_by", &request->groups) ||
	    set_list(FOLDER "types", &request->types) ||
	    set_list(FOLDER "lock_names", &request->names) ||
	    set_list(FOLDER "pids", &request->pids) ||
	    funcprof_tracefs_set(FOLDER "cgroup", request->cgroup ?: "") ||
	    funcprof_tracefs_set(FOLDER "duration_filter", filter) ||
	    funcprof_set_or_default(FOLDER "max_memory_kb", request->max_memory_kb) || set_clock())
		return -1;
	return funcprof_tracefs_set(SWITCH, "1");
}

static int add_table(struct profile *profile, const char *name, const char *file)
{
	char *text = funcprof_tracefs_read(file);

	if (!text)
		return -1;
	funcprof_set_section(profile, name, text);
	return 0;
}

static int add_status(struct profile *profile)
{
	char *text = funcprof_tracefs_read(FOLDER "status");

	if (!text)
		return -1;
	funcprof_locks_set_status(profile, text);
	return 0;
}

int funcprof_locks_collect(struct profile *profile)
{
	if (funcprof_tracefs_is(SWITCH, "0"))
		funcprof_warn("somebody else stopped the lock-wait collector, so it ends early");
	return funcprof_tracefs_write(SWITCH, "0") ?:
	       add_table(profile, LOCK_WAITS, FOLDER "waits") ?:
	       add_table(profile, LOCK_HISTOGRAMS, FOLDER "histograms") ?: add_status(profile);
}

void funcprof_lock_request_free(struct lock_request *request)
{
	funcprof_strings_free(&request->groups);
	funcprof_strings_free(&request->types);
	funcprof_strings_free(&request->names);
	funcprof_strings_free(&request->pids);
}
