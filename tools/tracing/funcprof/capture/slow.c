// SPDX-License-Identifier: GPL-2.0
/* The kernel's settings for slow calls. */
#include <stdlib.h>

#include "capture/events.h"
#include "capture/tracefs.h"

#define THRESHOLD_FILE "funcprof/slow_threshold"
#define EVENT_FOLDER "events/funcprof/slow_call/"
#define FREEZE_TRIGGER "traceoff:1"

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
	return funcprof_tracefs_set(THRESHOLD_FILE, text);
}

static int disable_event(void *unused __maybe_unused)
{
	return funcprof_tracefs_write(EVENT_FOLDER "enable", "0");
}

static int remove_trigger(void *unused __maybe_unused)
{
	return funcprof_tracefs_append(EVENT_FOLDER "trigger", "!" FREEZE_TRIGGER);
}

int funcprof_arm_freeze(void)
{
	char *state;
	bool enabled;

	if (funcprof_tracefs_is("tracing_on", "0"))
		return funcprof_error("the trace buffer is frozen already\n%s %s/%s",
				      "Once you have read it: echo 1 >", funcprof_tracefs_path(),
				      "tracing_on");

	/* With a trigger on the event, a star follows the digit, and cannot be written back. */
	state = funcprof_tracefs_read(EVENT_FOLDER "enable");
	if (!state)
		return -1;
	enabled = *state == '1';
	free(state);
	if (!enabled) {
		if (funcprof_tracefs_write(EVENT_FOLDER "enable", "1"))
			return -1;
		funcprof_tracefs_defer(disable_event, NULL);
	}
	if (funcprof_tracefs_append(EVENT_FOLDER "trigger", FREEZE_TRIGGER))
		return -1;
	funcprof_tracefs_defer(remove_trigger, NULL);
	return 0;
}
