// SPDX-License-Identifier: GPL-2.0
/* The options that locks and waits have in common. */
#include <string.h>

#include "base/text.h"
#include "base/units.h"
#include "cmd/waiting.h"

enum { OPTION_DURATION_FILTER = 0x1900, OPTION_TOP };

void funcprof_add_word(struct pairs *settings, const char *key, const char *word)
{
	const char *before = funcprof_get(settings, key);

	funcprof_set(settings, key, "%s%s%s", before ?: "", before ? " " : "", word);
}

int funcprof_add_words(struct pairs *settings, const char *key, const char *option,
		       const char *text, const char *const *choices)
{
	struct strings words __free(strings) = {};

	funcprof_strings_split(&words, text, ", \t\n");
	if (!words.count)
		return funcprof_error("%s is empty; give a value, or several with commas", option);
	for (size_t i = 0; i < words.count; i++) {
		if (choices && funcprof_choose(option, words.items[i], choices) < 0)
			return -1;
		funcprof_add_word(settings, key, words.items[i]);
	}
	return 0;
}

int funcprof_parse_duration_filter(struct pairs *settings, const char *option, const char *text)
{
	u64 ns;

	if (funcprof_parse_duration(option, text, NSEC_PER_USEC, &ns))
		return -1;
	funcprof_set(settings, "duration_filter", "%lluns", ns);
	return 0;
}

bool funcprof_has_tasks(const struct pairs *settings)
{
	return funcprof_get(settings, "pids") || funcprof_get(settings, "cgroup");
}

void funcprof_add_command(struct watch *watch)
{
	char *pid __free(free) = funcprof_asprintf("%d", watch->workload.child);

	funcprof_add_word(&watch->settings, "pids", pid);
}

void funcprof_settle_choice(struct pairs *settings, const struct descriptor *descriptor)
{
	for (const struct phrase *usual = descriptor->defaults; usual->key; usual++)
		if (!funcprof_get(settings, usual->key) && strcmp(usual->key, "max_memory_kb"))
			funcprof_set(settings, usual->key, "%s", usual->text);
}

static error_t parse(int key, char *arg, struct argp_state *state)
{
	struct waiting *waiting = state->input;
	struct pairs *settings = &waiting->watch.settings;

	switch (key) {
	case ARGP_KEY_INIT:
		state->child_inputs[0] = &waiting->watch;
		return 0;
	case 'p':
		return funcprof_add_words(settings, "pids", "-p", arg, NULL) ?:
		       funcprof_parse_pids(&waiting->watch.workload, arg);
	case 'G':
		funcprof_set(settings, "cgroup", "%s", arg);
		return *arg ? 0 : funcprof_error("--cgroup is empty; try /system.slice");
	case 'a':
		waiting->all = true;
		waiting->watch.measuring = true;
		return 0;
	case OPTION_DURATION_FILTER:
		return funcprof_parse_duration_filter(settings, "--duration-filter", arg);
	case 's':
		waiting->view.sort = arg;
		return funcprof_choose("--sort", arg, waiting->sort_keys) < 0 ? -1 : 0;
	case OPTION_TOP:
		return funcprof_parse_number("--top", arg, 0, U64_MAX, &waiting->view.top);
	case 'H':
		waiting->view.histograms = true;
		return 0;
	case ARGP_KEY_SUCCESS:
		if (waiting->all && funcprof_has_tasks(settings))
			return funcprof_error("-a means all tasks; it cannot go with %s",
					      "-p or --cgroup");
		return 0;
	}
	return ARGP_ERR_UNKNOWN;
}

const struct argp funcprof_waiting_argp = {
	.options = (const struct argp_option[]){
		{ "duration-filter", OPTION_DURATION_FILTER, "TIME", 0,
		  "Leave out shorter waits: 250ns, 10us, 1.5ms; a bare number is microseconds", 0 },
		{ "pid", 'p', "PID,...", 0, "Only these tasks and their descendants", 0 },
		{ "cgroup", 'G', "PATH", 0, "Only the tasks in this cgroup and below it", 0 },
		{ "all", 'a', NULL, 0, "The whole machine", 0 },
		{ "sort", 's', "KEY", 0, "By total (the default), count, avg, max, p99, ...", 0 },
		{ "top", OPTION_TOP, "N", 0, "Only the first N rows", 0 },
		{ "histogram", 'H', NULL, 0, "Show how long each row's waits took, as bars", 0 },
		{}
	},
	.parser = parse,
	.children = (const struct argp_child[]){ { .argp = &funcprof_watch_argp }, {} },
};
