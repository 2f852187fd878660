// SPDX-License-Identifier: GPL-2.0
/* Which trace events the user means. */
#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

#include "base/text.h"
#include "capture/events.h"
#include "capture/tracefs.h"

/* A message has room for about this many choices. */
#define CHOICES_MAX 120

static void add_once(struct strings *list, const char *text)
{
	for (size_t i = list->count; i--;)
		if (!strcmp(list->items[i], text))
			return;
	funcprof_strings_add(list, text);
}

/* What follows "system:". */
static const char *event_of(const char *name)
{
	const char *colon = strchr(name, ':');

	return colon ? colon + 1 : name;
}

/* Lists the events of the pattern's system if there is one, and otherwise the systems. */
static int refuse(const char *pattern, const struct strings *available)
{
	size_t prefix = event_of(pattern) - pattern;
	struct suggestions near = { .wanted = pattern };
	struct strings systems = {}, siblings = {}, choices;
	char *hint, *list;

	for (size_t i = 0; i < available->count; i++) {
		const char *name = available->items[i];
		char *system = funcprof_strndup(name, strcspn(name, ":"));

		funcprof_suggest(&near, prefix ? name : event_of(name));
		add_once(&systems, system);
		if (prefix && !strncmp(name, pattern, prefix))
			funcprof_strings_add(&siblings, event_of(name));
		free(system);
	}
	choices = siblings.count ? siblings : systems;
	choices.count = min_u64(choices.count, CHOICES_MAX);
	hint = funcprof_suggestions_text(&near);
	list = funcprof_strings_join(&choices, ", ");
	funcprof_print_error("unknown event '%s'%s\n%s: %s\n%s/available_events has them all.",
			     pattern, hint, siblings.count ? "Its system has" :
			     "Write SYSTEM:EVENT; the systems are", list, funcprof_tracefs_path());
	free(list);
	free(hint);
	funcprof_strings_free(&siblings);
	funcprof_strings_free(&systems);
	return -1;
}

int funcprof_match_events(const char *pattern, struct strings *names)
{
	char *text = funcprof_tracefs_read("available_events");
	struct strings available = {};
	bool found = false;
	int result;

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
	result = found ? 0 : refuse(pattern, &available);
	funcprof_strings_free(&available);
	free(text);
	return result;
}
