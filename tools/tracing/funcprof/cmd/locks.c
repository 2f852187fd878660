// SPDX-License-Identifier: GPL-2.0
/* funcprof locks: who waited for which lock, and for how long. Also record's --locks. */
#include <string.h>

#include "base/text.h"
#include "base/units.h"
#include "capture/collector.h"
#include "cmd/watch.h"
#include "view/locks.h"

static const char *const groups[] = {
	"caller", "lock", "task", "cgroup", "owner", "stack", "owner_stack", NULL
};

static const char *const types[] = {
	"spinlock", "mutex", "rtmutex", "semaphore", "rwlock", "rwlock-read", "rwlock-write",
	"rwsem", "rwsem-read", "rwsem-write", "percpu", "percpu-read", "percpu-write",
	"rt", "rt-read", "rt-write", NULL
};

struct locks_options {
	struct watch watch;		/* first, so that one pointer is to both */
	struct lock_view view;
	bool stacks, only_command, all;
};

enum {
	OPTION_DURATION_FILTER = OPTION_LONG_ONLY, OPTION_STACKS, OPTION_ONLY_COMMAND, OPTION_TOP,
	OPTION_RECORD_LOCKS = 0x1600, OPTION_RECORD_FILTER,
};

static void add_word(struct pairs *settings, const char *key, const char *word)
{
	const char *before = funcprof_get(settings, key);

	funcprof_set(settings, key, "%s%s%s", before ?: "", before ? " " : "", word);
}

/* Adds to a setting the words of @text, which must be among @choices unless that is NULL. */
static int add_words(struct pairs *settings, const char *key, const char *option, const char *text,
		     const char *const *choices)
{
	struct strings words __free(strings) = {};

	funcprof_strings_split(&words, text, ", \t\n");
	if (!words.count)
		return funcprof_error("%s is empty; give a value, or several with commas", option);
	for (size_t i = 0; i < words.count; i++) {
		if (choices && funcprof_choose(option, words.items[i], choices) < 0)
			return -1;
		add_word(settings, key, words.items[i]);
	}
	return 0;
}

static int parse_filter(struct pairs *settings, const char *text)
{
	u64 ns;

	if (funcprof_parse_duration("--duration-filter", text, NSEC_PER_USEC, &ns))
		return -1;
	funcprof_set(settings, "duration_filter", "%lluns", ns);
	return 0;
}

static void add_stacks(struct pairs *settings)
{
	struct strings keys __free(strings) = {};

	funcprof_strings_split(&keys, funcprof_get(settings, "group_by") ?: "caller", " ");
	funcprof_set_list(settings, "group_by", &keys);
	for (size_t i = 0; i < keys.count; i++)
		add_word(settings, "group_by",
			 strstr(keys.items[i], "owner") ? "owner_stack" : "stack");
}

static int finish_options(struct locks_options *options)
{
	struct pairs *settings = &options->watch.settings;

	if (options->only_command && !options->watch.workload.command)
		return funcprof_error("--only-command needs a command, after --");
	if (options->all && (options->only_command || funcprof_get(settings, "pids") ||
			     funcprof_get(settings, "cgroup")))
		return funcprof_error("-a means all tasks; it cannot go with %s",
				      "-p, --cgroup or --only-command");
	if (options->stacks)
		add_stacks(settings);
	return 0;
}

static error_t parse_locks(int key, char *arg, struct argp_state *state)
{
	struct locks_options *options = state->input;
	struct pairs *settings = &options->watch.settings;

	options->watch.measuring |= key == 'a' || key == OPTION_STACKS;
	switch (key) {
	case ARGP_KEY_INIT:
		state->child_inputs[0] = &options->watch;
		return 0;
	case 'b':
		return add_words(settings, "group_by", "--by", arg, groups);
	case 'Y':
		return add_words(settings, "types", "--type", arg, types);
	case 'L':
		return add_words(settings, "lock_names", "--lock", arg, NULL);
	case 'p':
		return add_words(settings, "pids", "-p", arg, NULL) ?:
		       funcprof_parse_pids(&options->watch.workload, arg);
	case 'G':
		funcprof_set(settings, "cgroup", "%s", arg);
		return *arg ? 0 : funcprof_error("--cgroup is empty; try /system.slice");
	case 'a':
		options->all = true;
		return 0;
	case OPTION_ONLY_COMMAND:
		options->only_command = true;
		return 0;
	case OPTION_STACKS:
		options->stacks = true;
		return 0;
	case OPTION_DURATION_FILTER:
		return parse_filter(settings, arg);
	case 's':
		options->view.sort = funcprof_choose("--sort", arg, funcprof_lock_sort_keys);
		return options->view.sort < 0 ? -1 : 0;
	case OPTION_TOP:
		return funcprof_parse_number("--top", arg, 1, U64_MAX, &options->view.top);
	case 'H':
		options->view.histograms = true;
		return 0;
	case ARGP_KEY_SUCCESS:
		return finish_options(options);
	}
	return ARGP_ERR_UNKNOWN;
}

static const struct argp locks_argp = {
	.options = (const struct argp_option[]){
		{ "by", 'b', "KEY,...", 0,
		  "A row for each caller (the default), lock, task, cgroup or owner", 0 },
		{ "stacks", OPTION_STACKS, NULL, 0,
		  "Show the waiter's stack; by owner, the owner's", 0 },
		{ "duration-filter", OPTION_DURATION_FILTER, "TIME", 0,
		  "Leave out shorter waits: 250ns, 10us, 1.5ms; a bare number is microseconds", 0 },
		{ "type", 'Y', "TYPE,...", 0, "Only these: spinlock, mutex, rwsem, ...", 0 },
		{ "lock", 'L', "NAME,...", 0, "Only these locks, as --by lock names them", 0 },
		{ "pid", 'p', "PID,...", 0, "Only these tasks and their descendants", 0 },
		{ "cgroup", 'G', "PATH", 0, "Only the tasks in this cgroup and below it", 0 },
		{ "only-command", OPTION_ONLY_COMMAND, NULL, 0,
		  "Only COMMAND and its descendants", 0 },
		{ "all", 'a', NULL, 0, "All tasks and interrupts (the default)", 0 },
		{ "sort", 's', "KEY", 0, "By total (the default), count, avg, max, p99, ...", 0 },
		{ "top", OPTION_TOP, "N", 0, "Only the first N rows", 0 },
		{ "histogram", 'H', NULL, 0, "Show how long each row's waits took, as bars", 0 },
		{}
	},
	.parser = parse_locks,
	.args_doc = "[-- COMMAND [ARG...]]",
	.doc = "Count and time the waits for kernel locks.\vExamples:\n"
	       "  funcprof locks -- make\n"
	       "  funcprof locks -d 10 --duration-filter 1ms --by owner --stacks\n"
	       "  funcprof locks --by lock,caller --type spinlock --sort max\n"
	       "  funcprof locks -i funcprof.data --histogram",
	.children = (const struct argp_child[]){ { .argp = &funcprof_watch_argp }, {} },
};

/* --inherit takes over only the memory limit, and never which waits to take or how to group. */
static void settle_choice(struct pairs *settings)
{
	for (const struct phrase *usual = funcprof_locks.defaults; usual->key; usual++)
		if (!funcprof_get(settings, usual->key) && strcmp(usual->key, "max_memory_kb"))
			funcprof_set(settings, usual->key, "%s", usual->text);
}

static int prepare(struct watch *watch)
{
	char *pid __free(free) = funcprof_asprintf("%d", watch->workload.child);

	if (((struct locks_options *)watch)->only_command)
		add_word(&watch->settings, "pids", pid);
	settle_choice(&watch->settings);
	return 0;
}

static int present(struct watch *watch, struct profile *profile)
{
	return funcprof_print_locks(profile, &((struct locks_options *)watch)->view, watch->format);
}

static int run_locks(int argc, char **argv)
{
	struct locks_options options = {
		.watch = { &funcprof_locks, .prepare = prepare, .present = present },
	};

	return funcprof_watch(&locks_argp, argc, argv, &options.watch);
}

static const char *const *lock_values(const char *option)
{
	if (!strcmp(option, "by"))
		return groups;
	if (!strcmp(option, "type"))
		return types;
	return strcmp(option, "sort") ? NULL : funcprof_lock_sort_keys;
}

FUNCPROF_VERB(locks, "Count and time lock waits, by caller, lock, task or owner",
	      &locks_argp, run_locks, lock_values);

static struct pairs recorded;
static bool recording, started;

static error_t parse_recorded(int key, char *arg, struct argp_state *state __maybe_unused)
{
	if (key != OPTION_RECORD_LOCKS && key != OPTION_RECORD_FILTER)
		return ARGP_ERR_UNKNOWN;
	recording = true;
	if (key == OPTION_RECORD_FILTER)
		return parse_filter(&recorded, arg);
	return arg ? add_words(&recorded, "group_by", "--locks", arg, groups) : 0;
}

static const struct argp recorded_argp = {
	.options = (const struct argp_option[]){
		{ "locks", OPTION_RECORD_LOCKS, "KEY,...", OPTION_ARG_OPTIONAL,
		  "Also save the lock waits of all tasks, by caller or by these keys", 0 },
		{ "duration-filter", OPTION_RECORD_FILTER, "TIME", 0,
		  "As --locks, leaving out shorter waits", 0 },
		{}
	},
	.parser = parse_recorded,
};

static int start_recorded(void)
{
	started = recording;
	settle_choice(&recorded);
	return !recording ? 0 : funcprof_collector_prepare(&funcprof_locks, &recorded) ?:
				funcprof_collector_start(&funcprof_locks);
}

static int save_recorded(struct profile *profile)
{
	if (recording && !started)
		funcprof_warn("--snapshot saves no lock waits; see funcprof/locks/waits");
	if (!started)
		return 0;
	if (funcprof_collector_stop(&funcprof_locks) ||
	    funcprof_collector_read(&funcprof_locks, profile))
		return -1;
	funcprof_warn_of_collector(profile, &funcprof_locks);
	return 0;
}

static const struct collector locks_collector = {
	&recorded_argp, start_recorded, save_recorded, NULL, NULL
};

FUNCPROF_COLLECTOR(locks_collector);
