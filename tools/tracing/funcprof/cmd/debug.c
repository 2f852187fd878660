// SPDX-License-Identifier: GPL-2.0
/* The options that say where debug information is. */
#include "cmd/debug.h"

static error_t parse(int key, char *arg, struct argp_state *state)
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
	.parser = parse,
};
