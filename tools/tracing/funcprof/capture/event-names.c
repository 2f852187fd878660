// SPDX-License-Identifier: GPL-2.0
/* Which trace events the user means. */
#include <fnmatch.h>
#include <string.h>

#include "base/text.h"
#include "capture/events.h"
#include "capture/tracefs.h"

/* A message has room for about this many choices. */
#define CHOICES_MAX 120

static void add_once(struct strings *list, const char *text)
{
	if (!funcprof_strings_has(list, text))
		funcprof_strings_add(list, text);
}

/* Lists the events of the pattern's system if there is one, and otherwise the systems. */
static int refuse(const char *pattern, const struct strings *available)
{
	char *hint __free(free) = NULL, *list __free(free) = NULL;
	size_t prefix = event_of(pattern) - pattern;
	struct suggestions near = { .wanted = pattern };
	struct strings systems __free(strings) = {}, siblings __free(strings) = {}, choices;

	for (size_t i = 0; i < available->count; i++) {
		char *system __free(free) = funcprof_strdup(available->items[i]);
		const char *name = available->items[i];

		funcprof_suggest(&near, prefix ? name : event_of(name));
		*strchrnul(system, ':') = '\0';
		add_once(&systems, system);
		if (prefix && !strncmp(name, pattern, prefix))
			funcprof_strings_add(&siblings, event_of(name));
	}
	choices = siblings.count ? siblings : systems;
	choices.count = min_u64(choices.count, CHOICES_MAX);
	hint = funcprof_suggestions_text(&near);
	list = funcprof_strings_join(&choices, ", ");
	return funcprof_error("unknown event '%s'%s\n%s: %s\n%s/available_events has them all.",
			      pattern, hint, siblings.count ? "Its system has" :
			      "Write SYSTEM:EVENT; the systems are", list, funcprof_tracefs_path());
}

int funcprof_match_events(const char *pattern, struct strings *names)
{
	char *text __free(free) = funcprof_tracefs_read("available_events");
	struct strings available __free(strings) = {};
	bool found = false;

	if (!text)
		return -1;
	funcprof_strings_split(&available, text, "\n");
	for (size_t i = 0; i < available.count; i++) {
		const char *name = available.items[i];

		if (fnmatch(pattern, strchr(pattern, ':') ? name : event_of(name), 0))
			continue;
		add_once(names, name);
		found = true;
	}
	return found ? 0 : refuse(pattern, &available);
}
