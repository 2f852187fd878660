// SPDX-License-Identifier: GPL-2.0
/* funcprof record --by-arg: split a function's calls by an argument or by its result. */
#include <string.h>

#include "capture/collector.h"
#include "cmd/capture.h"
#include "collectors/collectors.h"

#define OPTION_BY_ARG 0x16c0

static struct strings splits;
static bool started;

static int check_split(const char *text)
{
	static const char *const arguments[] = { "1", "2", "3", "4", "5", "6", "ret", NULL };
	static const char *const forms[] = { "exact", "int", NULL };
	struct strings parts __free(strings) = {};

	funcprof_strings_split(&parts, text, ":");
	if (parts.count < 2)
		return funcprof_error("--by-arg %s: give a function and its argument, as in %s",
				      text,
				      "vfs_read:3 or vfs_read:ret");
	for (size_t i = 1; i < parts.count; i++)
		if (funcprof_choose(i == 1 ? "--by-arg argument" : "--by-arg form", parts.items[i],
				    i == 1 ? arguments : forms) < 0)
			return -1;
	return 0;
}

static error_t parse(int key, char *arg, struct argp_state *state __maybe_unused)
{
	size_t before = splits.count;

	if (key != OPTION_BY_ARG)
		return ARGP_ERR_UNKNOWN;
	funcprof_strings_split(&splits, arg, ", \t\r\n");
	if (splits.count == before)
		return funcprof_error("--by-arg is empty; try vfs_read:3");
	for (size_t i = before; i < splits.count; i++)
		if (check_split(splits.items[i]))
			return -1;
	return 0;
}

static const struct argp argp = {
	.options = (const struct argp_option[]){
		{ "by-arg", OPTION_BY_ARG, "FUNCTION:N", 0,
		  "Also split its calls by the power of two of argument N, or of ret; "
		  "FUNCTION:N:exact by each value", 0 },
		{}
	},
	.parser = parse,
};

static int start(void)
{
	struct pairs settings __free(pairs) = {};

	if (!splits.count)
		return 0;
	started = true;
	funcprof_set_list(&settings, "functions", &splits);
	return funcprof_collector_prepare(&funcprof_by_arg, &settings) ?:
	       funcprof_collector_start(&funcprof_by_arg);
}

static void explain_absence(const struct rows *rows, const char *split)
{
	char *name __free(free) = funcprof_strndup(split, strcspn(split, ":"));

	for (size_t row = 0; row < rows->nr_rows; row++)
		if (!strcmp(funcprof_rows_text(rows, row, "function"), name))
			return;
	funcprof_warn("--by-arg %s: no call of it was timed; is it among the functions and tasks?",
		      split);
}

static int save(struct profile *profile, const struct debug_options *debug_options __maybe_unused)
{
	if (!splits.count)
		return 0;
	if (funcprof_collector_find(&funcprof_by_arg) ||
	    (started && funcprof_collector_stop(&funcprof_by_arg)) ||
	    funcprof_collector_read(&funcprof_by_arg, profile))
		return -1;
	for (size_t i = 0; i < splits.count; i++)
		explain_absence(funcprof_part_rows(profile, &funcprof_by_arg, "values"),
				splits.items[i]);
	funcprof_warn_of_collector(profile, &funcprof_by_arg);
	return 0;
}

static const struct collector by_arg = { &argp, start, save, NULL, NULL };

FUNCPROF_COLLECTOR(by_arg);
