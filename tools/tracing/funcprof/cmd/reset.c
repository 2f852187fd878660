// SPDX-License-Identifier: GPL-2.0
/* funcprof reset: put back what a killed run left changed. */
#include <signal.h>

#include "capture/changes.h"
#include "cmd/cmd.h"

enum { OPTION_DEFAULTS = OPTION_LONG_ONLY };

static error_t parse(int key, char *arg __maybe_unused, struct argp_state *state)
{
	if (key != OPTION_DEFAULTS)
		return ARGP_ERR_UNKNOWN;
	*(bool *)state->input = true;
	return 0;
}

static const struct argp argp = {
	.options = (const struct argp_option[]){
		{ "defaults", OPTION_DEFAULTS, NULL, 0,
		  "Stop the profiler and the collectors, and clear all their settings, yours too",
		  0 },
		{}
	},
	.parser = parse,
	.doc = "Stop what a killed funcprof left running, and put its settings back.\vExamples:\n"
	       "  funcprof reset\n"
	       "  funcprof reset --defaults",
};

static int run(int argc, char **argv)
{
	bool defaults = false;

	/* A reader that leaves early must not end the reset half way. */
	signal(SIGPIPE, SIG_IGN);
	return funcprof_parse_args(&argp, argc, argv, &defaults) ?: funcprof_reset(defaults);
}

FUNCPROF_VERB(reset, "Put back what a killed funcprof left changed in the kernel",
	      &argp, run, NULL);
