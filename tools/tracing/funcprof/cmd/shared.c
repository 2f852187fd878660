// SPDX-License-Identifier: GPL-2.0
/* Options that several verbs take. */
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/output.h"
#include "base/text.h"
#include "base/units.h"
#include "cmd/shared.h"

enum { OPTION_COLUMNS = 0x1100, OPTION_TOP, OPTION_GROUP_BY, OPTION_SINCE, OPTION_UNTIL };

int funcprof_parse_patterns(const char *option, const char *text, struct strings *patterns)
{
	size_t before = patterns->count;

	funcprof_strings_split(patterns, text, ", \t\r\n");
	if (patterns->count == before)
		return funcprof_error("%s is empty; give a name or a glob", option);
	return 0;
}

static error_t parse_filter(int key, char *arg, struct argp_state *state)
{
	struct filter *filter = state->input;

	switch (key) {
	case 'f':
		return funcprof_parse_patterns("-f", arg, &filter->include);
	case 'x':
		return funcprof_parse_patterns("-x", arg, &filter->exclude);
	case 'm':
		return funcprof_parse_patterns("-m", arg, &filter->modules);
	}
	return ARGP_ERR_UNKNOWN;
}

const struct argp funcprof_filter_argp = {
	.options = (const struct argp_option[]){
		{ "function", 'f', "GLOB", 0, "Only these functions; also GLOB:mod:MODULE", 0 },
		{ "exclude", 'x', "GLOB", 0, "Not these functions", 0 },
		{ "module", 'm', "GLOB", 0, "Only these modules; the kernel is vmlinux", 0 },
		{}
	},
	.parser = parse_filter,
};

static error_t parse_view(int key, char *arg, struct argp_state *state)
{
	static const char *const groups[] = { "function", "module", NULL };
	struct function_view *view = state->input;
	int group;

	switch (key) {
	case ARGP_KEY_INIT:
		state->child_inputs[0] = &view->format;
		return 0;
	case 's':
		return funcprof_parse_keys("--sort key", arg, &view->sort);
	case 'r':
		view->reverse = true;
		return 0;
	case OPTION_COLUMNS:
		return funcprof_parse_keys("column", arg, &view->columns);
	case OPTION_TOP:
		return funcprof_parse_number("--top", arg, 0, U64_MAX, &view->top);
	case OPTION_GROUP_BY:
		group = funcprof_choose("--group-by", arg, groups);
		view->by_module = group == 1;
		return group < 0 ? -1 : 0;
	}
	return ARGP_ERR_UNKNOWN;
}

const struct argp funcprof_view_argp = {
	.options = (const struct argp_option[]){
		{ "sort", 's', "KEY,...", 0, "Sort by total, self, hits, p99, ...", 0 },
		{ "reverse", 'r', NULL, 0, "Sort the other way", 0 },
		{ "columns", OPTION_COLUMNS, "KEY,...", 0, "Show these columns", 0 },
		{ "top", OPTION_TOP, "N", 0, "Show the first N rows", 0 },
		{ "group-by", OPTION_GROUP_BY, "function|module", 0, "What a row stands for", 0 },
		{}
	},
	.parser = parse_view,
	.children = (const struct argp_child[]){ { .argp = &funcprof_format_argp }, {} },
};

static error_t parse_debug(int key, char *arg, struct argp_state *state)
{
	struct debug_options *options = state->input;

	switch (key) {
	case 'k':
		options->vmlinux = arg;
		return *arg ? 0 : funcprof_error("-k is empty; name a vmlinux");
	case 'M':
		funcprof_strings_add(&options->modules, arg);
		return 0;
	}
	return ARGP_ERR_UNKNOWN;
}

const struct argp funcprof_debug_argp = {
	.options = (const struct argp_option[]){
		{ "vmlinux", 'k', "FILE", 0, "The kernel with its debug information", 0 },
		{ "module-dir", 'M', "DIR", 0, "Modules with theirs: a folder or a .ko file", 0 },
		{}
	},
	.parser = parse_debug,
};

static error_t parse_range(int key, char *arg, struct argp_state *state)
{
	struct time_range *range = state->input;

	switch (key) {
	case OPTION_SINCE:
		return funcprof_parse_date("--since", arg, &range->since_ns);
	case OPTION_UNTIL:
		return funcprof_parse_until(arg, range);
	}
	return ARGP_ERR_UNKNOWN;
}

const struct argp funcprof_range_argp = {
	.options = (const struct argp_option[]){
		{ "since", OPTION_SINCE, "TIME", 0,
		  "Of a folder of funcprof monitor, the intervals from 03:00, or from 2h ago", 0 },
		{ "until", OPTION_UNTIL, "TIME", 0, "And those that began before this", 0 },
		{}
	},
	.parser = parse_range,
};

const char *const *funcprof_key_values(const char *option)
{
	if (!strcmp(option, "metric"))
		return funcprof_metric_names;
	return strcmp(option, "sort") && strcmp(option, "columns") ? NULL : funcprof_key_names();
}

int funcprof_check_profile_output(const char *file)
{
	if (!strcmp(file, "-") && isatty(STDOUT_FILENO))
		return funcprof_error("a profile is compressed; send it to a file or a pipe");
	return 0;
}

int funcprof_check_side_output(const char *file)
{
	struct output output;
	struct stat old;

	if (!strcmp(file, "-"))
		return funcprof_error("the table goes to stdout; name a file with -o");
	/* Opening a named pipe would end its reader. */
	if (!stat(file, &old) && S_ISFIFO(old.st_mode))
		return 0;
	if (funcprof_output_open(&output, file))
		return -1;
	funcprof_output_abort(&output);
	return 0;
}
