// SPDX-License-Identifier: GPL-2.0
/* funcprof locks: who waited for which lock, and for how long. Also record's --locks. */
#include <string.h>

#include "capture/collector.h"
#include "cmd/waiting.h"

static const char *const groups[] = {
	"caller", "lock", "task", "cgroup", "owner", "stack", "owner_stack", NULL
};

static const char *const types[] = {
	"spinlock", "mutex", "rtmutex", "semaphore", "rwlock", "rwlock-read", "rwlock-write",
	"rwsem", "rwsem-read", "rwsem-write", "percpu", "percpu-read", "percpu-write",
	"rt", "rt-read", "rt-write", NULL
};

static const char *const sort_keys[] = {
	"total", "count", "avg", "min", "max", "p50", "p90", "p99", "failed", NULL
};

struct locks_options {
	struct waiting waiting;		/* first, so that one pointer is to both */
	bool stacks, only_command;
};

enum {
	OPTION_STACKS = OPTION_LONG_ONLY, OPTION_ONLY_COMMAND,
	OPTION_RECORD_LOCKS = 0x1600, OPTION_RECORD_FILTER,
};

static void add_stacks(struct pairs *settings)
{
	struct strings keys __free(strings) = {};

	funcprof_strings_split(&keys, funcprof_get(settings, "group_by") ?: "caller", " ");
	funcprof_set_list(settings, "group_by", &keys);
	for (size_t i = 0; i < keys.count; i++)
		funcprof_add_word(settings, "group_by",
				  strstr(keys.items[i], "owner") ? "owner_stack" : "stack");
}

static int finish_options(struct locks_options *options)
{
	if (options->only_command && !options->waiting.watch.workload.command)
		return funcprof_error("--only-command needs a command, after --");
	if (options->only_command && options->waiting.all)
		return funcprof_error("-a means all tasks; it cannot go with --only-command");
	if (options->stacks)
		add_stacks(&options->waiting.watch.settings);
	return 0;
}

static error_t parse_locks(int key, char *arg, struct argp_state *state)
{
	struct locks_options *options = state->input;
	struct pairs *settings = &options->waiting.watch.settings;

	switch (key) {
	case ARGP_KEY_INIT:
		state->child_inputs[0] = &options->waiting;
		return 0;
	case 'o':
		options->waiting.watch.output = arg;
		return 0;
	case 'b':
		return funcprof_add_words(settings, "group_by", "--by", arg, groups);
	case 'Y':
		return funcprof_add_words(settings, "types", "--type", arg, types);
	case 'L':
		return funcprof_add_words(settings, "lock_names", "--lock", arg, NULL);
	case OPTION_ONLY_COMMAND:
		options->only_command = true;
		return 0;
	case OPTION_STACKS:
		options->stacks = true;
		options->waiting.watch.measuring = true;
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
		{ "type", 'Y', "TYPE,...", 0, "Only these: spinlock, mutex, rwsem, ...", 0 },
		{ "lock", 'L', "NAME,...", 0, "Only these locks, as --by lock names them", 0 },
		{ "only-command", OPTION_ONLY_COMMAND, NULL, 0,
		  "Only COMMAND and its descendants", 0 },
		{ "output", 'o', "FILE", 0, "Also save the waits there, for export and diff", 0 },
		{}
	},
	.parser = parse_locks,
	.args_doc = "[-- COMMAND [ARG...]]",
	.doc = "Count and time the waits for kernel locks.\vExamples:\n"
	       "  funcprof locks -- make\n"
	       "  funcprof locks -d 10 --duration-filter 1ms --by owner --stacks\n"
	       "  funcprof locks --by lock,caller --type spinlock --sort max\n"
	       "  funcprof locks -i funcprof.data --histogram",
	.children = (const struct argp_child[]){ { .argp = &funcprof_waiting_argp }, {} },
};

static int prepare(struct watch *watch)
{
	if (((struct locks_options *)watch)->only_command)
		funcprof_add_command(watch);
	funcprof_settle_choice(&watch->settings, &funcprof_locks);
	return 0;
}

static int present(struct watch *watch, struct profile *profile)
{
	return funcprof_print_collected(profile, &funcprof_locks, &((struct waiting *)watch)->view,
					watch->format);
}

static int run_locks(int argc, char **argv)
{
	struct locks_options options = {
		.waiting.watch = { &funcprof_locks, .prepare = prepare, .present = present },
		.waiting.sort_keys = sort_keys,
	};

	return funcprof_watch(&locks_argp, argc, argv, &options.waiting.watch);
}

static const char *const *lock_values(const char *option)
{
	if (!strcmp(option, "by"))
		return groups;
	if (!strcmp(option, "type"))
		return types;
	return strcmp(option, "sort") ? NULL : sort_keys;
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
		return funcprof_parse_duration_filter(&recorded, "--duration-filter", arg);
	return arg ? funcprof_add_words(&recorded, "group_by", "--locks", arg, groups) : 0;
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
	funcprof_settle_choice(&recorded, &funcprof_locks);
	return !recording ? 0 : funcprof_collector_prepare(&funcprof_locks, &recorded) ?:
				funcprof_collector_start(&funcprof_locks);
}

static int save_recorded(struct profile *profile,
			 const struct debug_options *debug_options __maybe_unused)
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
