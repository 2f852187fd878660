// SPDX-License-Identifier: GPL-2.0
/* Parsing a verb's arguments, and the options for its output. */
#include "base/text.h"
#include "cmd/cmd.h"

enum { OPTION_COLOR = 0x1000, OPTION_NO_PAGER, OPTION_FORMAT };

int funcprof_parse_args(const struct argp *argp, int argc, char **argv, void *input)
{
	argp_err_exit_status = EXIT_TROUBLE;
	return argp_parse(argp, argc, argv, ARGP_IN_ORDER, NULL, input) ? -1 : 0;
}

static error_t parse_terminal(int key, char *arg, struct argp_state *state __maybe_unused)
{
	static const char *const modes[] = { "auto", "always", "never", NULL };
	int mode;

	switch (key) {
	case OPTION_COLOR:
		mode = funcprof_choose("--color", arg, modes);
		if (mode < 0)
			return -1;
		funcprof_set_color(mode);
		return 0;
	case OPTION_NO_PAGER:
		funcprof_disable_pager();
		return 0;
	case ARGP_KEY_SUCCESS:
		funcprof_settle_color();
		return 0;
	}
	return ARGP_ERR_UNKNOWN;
}

static const struct argp terminal_argp = {
	.options = (const struct argp_option[]){
		{ "color", OPTION_COLOR, "auto|always|never", 0, "When to use colour", 0 },
		{ "no-pager", OPTION_NO_PAGER, NULL, 0, "Do not page the output", 0 },
		{}
	},
	.parser = parse_terminal,
};

static error_t parse_format(int key, char *arg, struct argp_state *state)
{
	int format;

	if (key != OPTION_FORMAT)
		return ARGP_ERR_UNKNOWN;
	format = funcprof_choose("--format", arg, funcprof_format_names);
	if (format < 0)
		return -1;
	*(enum format *)state->input = format;
	return 0;
}

const struct argp funcprof_format_argp = {
	.options = (const struct argp_option[]){
		{ "format", OPTION_FORMAT, "table|csv|json", 0, "How to print (table)", 0 },
		{}
	},
	.parser = parse_format,
	.children = (const struct argp_child[]){ { .argp = &terminal_argp }, {} },
};
