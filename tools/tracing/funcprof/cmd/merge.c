// SPDX-License-Identifier: GPL-2.0
/* funcprof merge: add profiles up. */
#include "cmd/shared.h"
#include "profile/merge.h"

struct options {
	const char *output;
	struct strings inputs;
};

static error_t parse(int key, char *arg, struct argp_state *state)
{
	struct options *options = state->input;

	switch (key) {
	case 'o':
		options->output = arg;
		return 0;
	case ARGP_KEY_ARG:
		funcprof_strings_add(&options->inputs, arg);
		return 0;
	case ARGP_KEY_END:
		if (!options->inputs.count)
			return funcprof_error("name some profiles: funcprof merge -o SUM A B");
		return funcprof_check_profile_output(options->output);
	}
	return ARGP_ERR_UNKNOWN;
}

static const struct argp argp = {
	.options = (const struct argp_option[]){
		{ "output", 'o', "FILE", 0, "Where to save the sum (" PROFILE_DEFAULT_FILE ")", 0 },
		{}
	},
	.parser = parse,
	.args_doc = "PROFILE...",
	.doc = "Add up profiles from many runs or machines.\vExamples:\n"
	       "  funcprof merge -o fleet.data host*.data\n"
	       "  funcprof merge -o board.data console.log    save captured text",
};

static int add_up(const struct options *options, struct profile **sum)
{
	*sum = funcprof_load_all(options->inputs.items[0]);
	if (!*sum)
		return -1;
	for (size_t i = 1; i < options->inputs.count; i++) {
		struct profile *next = funcprof_load_all(options->inputs.items[i]);

		if (!next || funcprof_merge(sum, next))
			return -1;
	}
	if (funcprof_save(*sum, options->output))
		return -1;
	funcprof_note("saved %zu function%s in %s", (*sum)->nr_functions,
		      (*sum)->nr_functions == 1 ? "" : "s", options->output);
	return 0;
}

static int run(int argc, char **argv)
{
	struct options options = { .output = PROFILE_DEFAULT_FILE };
	struct profile *sum __free(profile) = NULL;
	int result = funcprof_parse_args(&argp, argc, argv, &options) ?: add_up(&options, &sum);

	funcprof_strings_free(&options.inputs);
	return result;
}

FUNCPROF_VERB(merge, "Add up profiles from many runs or machines", &argp, run, NULL);
