// SPDX-License-Identifier: GPL-2.0
/* The options of the verbs that run something in the kernel. */
#include <string.h>

#include "base/units.h"
#include "capture/changes.h"
#include "capture/collector.h"
#include "cmd/capture.h"
#include "profile/input.h"

/* The kernel's limit. */
#define PID_LIMIT (4 * 1024 * 1024)

enum {
	OPTION_FUNCTIONS_FROM = 0x1200, OPTION_EXCLUDE_FROM, OPTION_SUBTREE_DEPTH, OPTION_COUNT,
	OPTION_NO_COMPENSATE, OPTION_MAX_MEMORY, OPTION_INHERIT, OPTION_SAMPLE, OPTION_OVERHEAD,
};

static error_t parse_workload(int key, char *arg, struct argp_state *state)
{
	struct workload *workload = state->input;

	switch (key) {
	case 'd':
		if (funcprof_parse_duration("-d", arg, NSEC_PER_SEC, &workload->duration_ns))
			return -1;
		return workload->duration_ns ? 0 : funcprof_error("-d: the time must be above 0");
	case OPTION_INHERIT:
		funcprof_inherit_settings();
		return 0;
	case ARGP_KEY_ARG:
		workload->command = state->argv + state->next - 1;
		state->next = state->argc;
		return 0;
	}
	return ARGP_ERR_UNKNOWN;
}

const struct argp funcprof_workload_argp = {
	.options = (const struct argp_option[]){
		{ "duration", 'd', "TIME", 0, "Stop after this long: 10, 1.5s, 500ms", 0 },
		{ "inherit", OPTION_INHERIT, NULL, 0,
		  "Take the memory limit, clock and the like from tracefs, not the defaults", 0 },
		{}
	},
	.parser = parse_workload,
};

int funcprof_parse_pids(struct workload *workload, const char *list)
{
	struct strings words __free(strings) = {};
	int result = 0;
	u64 pid;

	funcprof_strings_split(&words, list, ", \t\n");
	if (!words.count)
		return funcprof_error("-p is empty; give a process id");
	for (size_t i = 0; i < words.count && !result; i++) {
		result = funcprof_parse_number("-p", words.items[i], 1, PID_LIMIT, &pid);
		workload->pids = funcprof_grow(workload->pids, workload->nr_pids, sizeof(pid_t));
		workload->pids[workload->nr_pids++] = pid;
	}
	return result;
}

/* Patterns, or a line of available_filter_functions: "name [module]". */
static void add_line(struct strings *list, char *line)
{
	char *module;

	line[strcspn(line, "#")] = '\0';
	line += strspn(line, " \t");
	module = strstr(line, " [");
	if (module)
		funcprof_strings_addf(list, "%.*s%s%.*s", (int)strcspn(line, " \t"), line,
				      PATTERN_MODULE, (int)strcspn(module + 2, "]"), module + 2);
	else
		funcprof_strings_split(list, line, ",; \t\"");
}

static int read_list(struct strings *list, const char *name)
{
	FILE *file __free(fclose) = funcprof_fopen(strcmp(name, "-") ? name : "/dev/stdin");
	size_t before = list->count;
	struct input *input;
	char *line;
	int result;

	if (!file)
		return funcprof_error("cannot read %s: %m", name);
	input = funcprof_input_open(name, file);
	while ((result = funcprof_input_line(input, &line)) > 0) {
		add_line(list, line);
		if (list->count > PROFILE_MAX_FUNCTIONS) {
			result = funcprof_input_limit(input, PROFILE_MAX_FUNCTIONS, "functions");
			break;
		}
	}
	funcprof_input_close(input);
	if (!result && list->count == before)
		return funcprof_error("%s names no function; put one on each line", name);
	return result;
}

static int check_profiler(const struct profiler *profiler)
{
	bool cpus[PROFILE_MAX_CPUS];

	if (profiler->all_tasks && (profiler->workload.nr_pids || profiler->cgroup))
		return funcprof_error("-a means all tasks; it cannot go with -p or --cgroup");
	if (profiler->sample && profiler->count)
		return funcprof_error("--count times no call; %s",
				      "it cannot go with --sample, --overhead or monitor");
	if (profiler->sample && profiler->paths)
		return funcprof_error("--paths cannot go with --sample or --overhead: %s\n%s",
				      NO_STACKS_REASON, "For callers, --sample alone will do.");
	if (profiler->count && profiler->roots.count)
		return funcprof_error("--subtree needs to see calls return; --count does not");
	if (profiler->subtree_depth && !profiler->roots.count)
		return funcprof_error("--subtree-depth needs --subtree");
	for (size_t i = 0; i < profiler->roots.count; i++)
		if (strpbrk(profiler->roots.items[i], ":@/"))
			return funcprof_error("--subtree takes names and globs, not '%s'",
					      profiler->roots.items[i]);
	return profiler->cpus ? funcprof_parse_cpus(profiler->cpus, cpus) : 0;
}

static error_t parse_profiler(int key, char *arg, struct argp_state *state)
{
	struct profiler *profiler = state->input;
	u64 number;

	switch (key) {
	case ARGP_KEY_INIT:
		state->child_inputs[0] = &profiler->filter;
		state->child_inputs[1] = &profiler->workload;
		state->child_inputs[2] = &profiler->selection.debug_options;
		return 0;
	case OPTION_FUNCTIONS_FROM:
		return read_list(&profiler->filter.include, arg);
	case OPTION_EXCLUDE_FROM:
		return read_list(&profiler->filter.exclude, arg);
	case 'g':
		return funcprof_parse_patterns("--subtree", arg, &profiler->roots);
	case OPTION_SUBTREE_DEPTH:
		profiler->subtree_depth = arg;
		return funcprof_parse_number("--subtree-depth", arg, 0, PROFILE_MAX_DEPTH, &number);
	case 'a':
		profiler->all_tasks = true;
		return 0;
	case 'p':
		return funcprof_parse_pids(&profiler->workload, arg);
	case 'G':
		profiler->cgroup = arg;
		return *arg ? 0 : funcprof_error("--cgroup is empty; try /system.slice");
	case 'C':
		profiler->cpus = arg;
		return 0;
	case OPTION_COUNT:
		profiler->count = true;
		return 0;
	case OPTION_SAMPLE:
		profiler->sample = true;
		return 0;
	case OPTION_NO_COMPENSATE:
		profiler->no_compensate = true;
		return 0;
	case OPTION_MAX_MEMORY:
		if (funcprof_parse_number("--max-memory", arg, MEMORY_MIN_KB, MEMORY_MAX_KB,
					  &number))
			return -1;
		profiler->max_memory_kb = arg;
		funcprof_collectors_raise_memory(number);
		return 0;
	case ARGP_KEY_END:
		return check_profiler(profiler);
	}
	return ARGP_ERR_UNKNOWN;
}

const struct argp funcprof_profiler_argp = {
	.options = (const struct argp_option[]){
		{ "functions-from", OPTION_FUNCTIONS_FROM, "FILE", 0, "As -f, for each line", 0 },
		{ "exclude-from", OPTION_EXCLUDE_FROM, "FILE", 0, "As -x, for each line", 0 },
		{ "subtree", 'g', "GLOB", 0, "Only these functions and what runs under them", 0 },
		{ "subtree-depth", OPTION_SUBTREE_DEPTH, "N", 0, "Only N levels of that", 0 },
		{ "all", 'a', NULL, 0, "All tasks, not only COMMAND and its children", 0 },
		{ "pid", 'p', "PID,...", 0, "These processes, their threads and new children", 0 },
		{ "cgroup", 'G', "PATH", 0, "The tasks in this cgroup and below it", 0 },
		{ "cpu", 'C', "LIST", 0, "Only these CPUs: 0-3,8", 0 },
		{ "count", OPTION_COUNT, NULL, 0, "Count calls, but do not time them", 0 },
		{ "sample", OPTION_SAMPLE, NULL, 0,
		  "Count every call but time only some, at far less cost", 0 },
		{ "no-compensate", OPTION_NO_COMPENSATE, NULL, 0,
		  "Leave the profiler's own cost in the times", 0 },
		{ "max-memory", OPTION_MAX_MEMORY, "KB", 0, "The kernel's limit for each CPU", 0 },
		{}
	},
	.parser = parse_profiler,
	.children = (const struct argp_child[]){
		{ .argp = &funcprof_filter_argp }, { .argp = &funcprof_workload_argp },
		{ .argp = &funcprof_debug_argp }, {}
	},
};

static error_t parse_budget(int key, char *arg, struct argp_state *state)
{
	struct profiler *profiler = state->input;

	if (key != OPTION_OVERHEAD)
		return ARGP_ERR_UNKNOWN;
	profiler->sample = true;
	if (funcprof_parse_percent("--overhead", arg, &profiler->overhead_percent))
		return -1;
	if (!profiler->overhead_percent)
		return funcprof_error("--overhead must be above 0; try 2%%");
	return 0;
}

const struct argp funcprof_budget_argp = {
	.options = (const struct argp_option[]){
		{ "overhead", OPTION_OVERHEAD, "PERCENT", 0,
		  "As --sample, but give up detail to slow the machine by no more than this", 0 },
		{}
	},
	.parser = parse_budget,
};

bool funcprof_profiler_is_custom(const struct profiler *profiler)
{
	return funcprof_is_filtering(&profiler->filter) || profiler->roots.count ||
	       profiler->cgroup || profiler->cpus || profiler->max_memory_kb || profiler->count ||
	       profiler->paths || profiler->sample || profiler->no_compensate ||
	       profiler->workload.nr_pids || profiler->workload.command;
}
