// SPDX-License-Identifier: GPL-2.0
/* The kernel's settings for slow calls. */
#include <string.h>

#include "capture/changes.h"
#include "capture/events.h"

#define THRESHOLD_FILE "funcprof/slow_threshold"
#define EVENT_FOLDER "events/funcprof/slow_call/"
#define FREEZE_TRIGGER "traceoff:1"

static bool threshold_given;

int funcprof_settle_slow_threshold(void)
{
	return threshold_given ? 0 : funcprof_set_or_default(THRESHOLD_FILE, NULL);
}

int funcprof_set_slow_threshold(u64 ns)
{
	char text[32];

	if (!funcprof_tracefs_has(THRESHOLD_FILE))
		return funcprof_error("this kernel cannot report slow calls: %s/%s is missing\n%s",
				      funcprof_tracefs_path(), THRESHOLD_FILE,
				      "Boot one with CONFIG_FUNCPROF and CONFIG_FUNCTION_GRAPH_TRACER.");
	if (funcprof_tracefs_is("funcprof/mode", "count"))
		return funcprof_error("slow calls need times, which --count does not take");
	snprintf(text, sizeof(text), "%lluns", ns);
	threshold_given = true;
	return funcprof_tracefs_set(THRESHOLD_FILE, text);
}

static void undo_with(enum change_kind kind, const char *file, const char *text)
{
	funcprof_tracefs_will_change(funcprof_change_new(kind, file, text, ""));
}

int funcprof_arm_freeze(void)
{
	char *trigger __free(free) = NULL, *enable __free(free) = NULL;

	if (funcprof_tracefs_is("tracing_on", "0"))
		return funcprof_error("the trace buffer is frozen already\n%s %s/%s",
				      "Once you have read it: echo 1 >", funcprof_tracefs_path(),
				      "tracing_on");

	/* The undo below must not take away a trigger that is not ours. */
	trigger = funcprof_tracefs_read(EVENT_FOLDER "trigger");
	if (!trigger)
		return -1;
	if (*trigger != '#' && strstr(trigger, "traceoff"))
		return funcprof_error("%s/%strigger already has a traceoff; take it out first",
				      funcprof_tracefs_path(), EVENT_FOLDER);

	/* With a trigger on the event, a star follows the digit, and cannot be written back. */
	enable = funcprof_tracefs_read(EVENT_FOLDER "enable");
	if (!enable)
		return -1;
	if (*enable != '1') {
		undo_with(CHANGE_SETTING, EVENT_FOLDER "enable", "0");
		if (funcprof_tracefs_write(EVENT_FOLDER "enable", "1"))
			return -1;
	}
	undo_with(CHANGE_COMMAND, EVENT_FOLDER "trigger", "!" FREEZE_TRIGGER);
	return funcprof_tracefs_append(EVENT_FOLDER "trigger", FREEZE_TRIGGER);
}
