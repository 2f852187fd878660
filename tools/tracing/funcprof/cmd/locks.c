// SPDX-License-Identifier: GPL-2.0
/* funcprof locks: who waited for which lock, and for how long. Also record's --locks. */
#include <string.h>

#include "base/text.h"
#include "base/units.h"
#include "capture/changes.h"
#include "capture/collector.h"
#include "cmd/capture.h"
#include "view/locks.h"

/* The kernel's limit. */
#define PID_MAX (4 * 1024 * 1024)

static const char *const groups[] = {
	"caller", "lock", "task", "cgroup", "owner", "stack", "owner_stack", NULL
};

static const char *const types[] = {
	"spinlock", "mutex", "rtmutex", "semaphore", "rwlock", "rwlock-read", "rwlock-write",
	"rwsem", "rwsem-read", "rwsem-write", "percpu", "percpu-read", "percpu-write",
	"rt", "rt-read", "rt-write", NULL
};

/* What the user asked for. Empty or NULL is the kernel's default. */
struct lock_request {
	struct strings groups, types, names, pids;
	const char *cgroup;
	u64 filter_ns;
	struct pairs settings;		/* by the names of the kernel's files */
};

struct locks_options {
	struct lock_request request;
	struct workload workload;
	struct lock_view view;
	const char *input;
	bool stacks, only_command, all;
	bool collecting;		/* an option needs a new collection */
};

enum {
	OPTION_DURATION_FILTER = OPTION_LONG_ONLY, OPTION_STACKS, OPTION_ONLY_COMMAND,
	OPTION_MAX_MEMORY, OPTION_TOP,
	OPTION_RECORD_LOCKS = 0x1600, OPTION_RECORD_FILTER,
};

/* Adds the words of @text, which must be among @choices unless that is NULL. */
static int add_words(struct strings *list, const char *option, const char *text,
		     const char *const *choices)
{
	size_t first = list->count;

	funcprof_strings_split(list, text, ", \t\n");
	if (list->count == first)
		return funcprof_error("%s is empty; give a value, or several with commas", option);
	for (size_t i = first; choices && i < list->count; i++)
		if (funcprof_choose(option, list->items[i], choices) < 0)
			return -1;
	return 0;
}

static int add_pids(struct locks_options *options, const char *text)
{
	struct workload *workload = &options->workload;
	struct strings *pids = &options->request.pids;
	u64 pid;

	if (add_words(pids, "-p", text, NULL))
		return -1;
	while (workload->nr_pids < pids->count) {
		if (funcprof_parse_number("-p", pids->items[workload->nr_pids], 1, PID_MAX, &pid))
			return -1;
		workload->pids = funcprof_grow(workload->pids, workload->nr_pids, sizeof(pid_t));
		workload->pids[workload->nr_pids++] = pid;
	}
	return 0;
}

static void add_stacks(struct strings *list)
{
	bool owner = false, other = false;

	if (!list->count)
		funcprof_strings_add(list, "caller");
	for (size_t i = 0; i < list->count; i++)
		*(strncmp(list->items[i], "owner", strlen("owner")) ? &other : &owner) = true;
	if (other)
		funcprof_strings_add(list, "stack");
	if (owner)
		funcprof_strings_add(list, "owner_stack");
}

static int finish_options(struct locks_options *options)
{
	const struct lock_request *request = &options->request;
	const struct workload *workload = &options->workload;

	if (options->input && (options->collecting || workload->command || workload->duration_ns))
		return funcprof_error("-i shows waits as they were recorded; %s",
				      "it takes only --sort, --top, --histogram and --format");
	if (options->only_command && !workload->command)
		return funcprof_error("--only-command needs a command, after --");
	if (options->all && (options->only_command || request->pids.count || request->cgroup))
		return funcprof_error("-a means all tasks; it cannot go with %s",
				      "-p, --cgroup or --only-command");
	if (options->stacks)
		add_stacks(&options->request.groups);
	return 0;
}

static error_t parse_collecting(int key, const char *arg, struct locks_options *options)
{
	struct lock_request *request = &options->request;

	switch (key) {
	case 'b':
		return add_words(&request->groups, "--by", arg, groups);
	case 'Y':
		return add_words(&request->types, "--type", arg, types);
	case 'L':
		return add_words(&request->names, "--lock", arg, NULL);
	case 'p':
		return add_pids(options, arg);
	case 'G':
		request->cgroup = arg;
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
		return funcprof_parse_duration("--duration-filter", arg, NSEC_PER_USEC,
					       &request->filter_ns);
	case OPTION_MAX_MEMORY:
		return funcprof_parse_max_memory(arg, &request->settings);
	}
	return ARGP_ERR_UNKNOWN;
}

static error_t parse_locks(int key, char *arg, struct argp_state *state)
{
	struct locks_options *options = state->input;
	error_t result;

	switch (key) {
	case ARGP_KEY_INIT:
		state->child_inputs[0] = &options->workload;
		state->child_inputs[1] = &options->view.format;
		return 0;
	case 'i':
		options->input = arg;
		return 0;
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
	result = parse_collecting(key, arg, options);
	options->collecting |= result != ARGP_ERR_UNKNOWN;
	return result;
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
		{ "max-memory", OPTION_MAX_MEMORY, "KB", 0, "The kernel's limit for each CPU", 0 },
		{ "input", 'i', "FILE", 0, "Show what record --locks saved", 0 },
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
	.children = (const struct argp_child[]){
		{ .argp = &funcprof_workload_argp }, { .argp = &funcprof_format_argp }, {}
	},
};

static int start_locks(struct lock_request *request)
{
	struct pairs *settings = &request->settings;

	funcprof_set_list(settings, "group_by", &request->groups);
	funcprof_set_list(settings, "types", &request->types);
	funcprof_set_list(settings, "lock_names", &request->names);
	funcprof_set_list(settings, "pids", &request->pids);
	funcprof_set(settings, "cgroup", "%s", request->cgroup ?: "");
	funcprof_set(settings, "duration_filter", "%lluns", request->filter_ns);
	return funcprof_collector_prepare(&funcprof_locks, settings) ?:
	       funcprof_collector_start(&funcprof_locks);
}

static int stop_and_read(struct profile *profile)
{
	return funcprof_collector_stop(&funcprof_locks) ?:
	       funcprof_collector_read(&funcprof_locks, profile);
}

static int watch(struct locks_options *options, struct profile *profile)
{
	struct workload *workload = &options->workload;

	workload->quiet_command = options->view.format != FORMAT_TABLE;
	if (funcprof_workload_prepare(workload))
		return -1;
	if (options->only_command)
		funcprof_strings_addf(&options->request.pids, "%d", workload->child);
	if (start_locks(&options->request) || funcprof_workload_start(workload))
		return -1;
	if (!workload->command && !workload->duration_ns)
		funcprof_note("collecting lock waits; Ctrl-C stops and shows them");
	while (funcprof_workload_wait(workload, 0, -1) != WAKE_END)
		;
	return stop_and_read(profile);
}

static int watch_and_show(struct locks_options *options)
{
	struct profile *profile = funcprof_profile_new("the kernel's table");
	int result = watch(options, profile);
	/* Before the pager, which can stay for long. */
	int restored = funcprof_tracefs_restore();
	int status = funcprof_workload_finish(&options->workload);

	result = result ?: funcprof_print_locks(profile, &options->view);
	funcprof_profile_free(profile);
	return (result || restored) && !options->workload.failed ? -1 : status;
}

static int load_and_show(const struct locks_options *options)
{
	struct profile *profile = funcprof_load(options->input);
	int result = profile ? funcprof_print_locks(profile, &options->view) : -1;

	funcprof_profile_free(profile);
	return result;
}

static int run_locks(int argc, char **argv)
{
	struct locks_options options = {};
	int result = funcprof_parse_args(&locks_argp, argc, argv, &options);

	if (!result)
		result = options.input ? load_and_show(&options) : watch_and_show(&options);
	funcprof_strings_free(&options.request.groups);
	funcprof_strings_free(&options.request.types);
	funcprof_strings_free(&options.request.names);
	funcprof_strings_free(&options.request.pids);
	funcprof_pairs_free(&options.request.settings);
	funcprof_workload_free(&options.workload);
	return result;
}

static const char *const *lock_values(const char *option)
{
	if (!strcmp(option, "by"))
		return groups;
	if (!strcmp(option, "type"))
		return types;
	return strcmp(option, "sort") ? NULL : funcprof_lock_sort_keys;
}

static const struct verb locks_verb = {
	.name = "locks",
	.summary = "Count and time lock waits, by caller, lock, task or owner",
	.argp = &locks_argp,
	.run = run_locks,
	.values = lock_values,
};

FUNCPROF_VERB(locks_verb);

static struct lock_request recorded;
static bool recording;

static error_t parse_recorded(int key, char *arg, struct argp_state *state __maybe_unused)
{
	switch (key) {
	case OPTION_RECORD_LOCKS:
		recording = true;
		return arg ? add_words(&recorded.groups, "--locks", arg, groups) : 0;
	case OPTION_RECORD_FILTER:
		recording = true;
		return funcprof_parse_duration("--duration-filter", arg, NSEC_PER_USEC,
					       &recorded.filter_ns);
	}
	return ARGP_ERR_UNKNOWN;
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

static bool started;

static int start_recorded(void)
{
	started = recording;
	return recording ? start_locks(&recorded) : 0;
}

static int save_recorded(struct profile *profile)
{
	if (recording && !started)
		funcprof_warn("--snapshot saves no lock waits; see funcprof/locks/waits");
	if (!started)
		return 0;
	if (stop_and_read(profile))
		return -1;
	funcprof_warn_of_collector(profile, &funcprof_locks);
	return 0;
}

static const struct collector locks_collector = {
	&recorded_argp, start_recorded, save_recorded, NULL, NULL
};

FUNCPROF_COLLECTOR(locks_collector);
