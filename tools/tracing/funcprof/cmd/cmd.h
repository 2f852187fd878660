/* SPDX-License-Identifier: GPL-2.0 */
/*
 * What a verb is made of. A file in this folder adds one like this:
 *
 *	FUNCPROF_VERB(report, "Print a profile's functions", &argp, run, NULL);
 *
 * The list of verbs, --help and the shell's completion all follow from that.
 */
#ifndef FUNCPROF_CMD_H
#define FUNCPROF_CMD_H

#include <argp.h>

#include "base/base.h"
#include "view/table.h"

struct verb {
	const char *name;
	const char *summary;
	/* Its .doc ends in "\vExamples:\n...". */
	const struct argp *argp;
	/* argv[0] is "funcprof NAME". Returns the exit status, or -1 after an error. */
	int (*run)(int argc, char **argv);
	/*
	 * Optional: the NULL-ended words that can follow the long option @option,
	 * or NULL. An option whose argument is named "a|b|c" needs none of this.
	 */
	const char *const *(*values)(const char *option);
};

#define FUNCPROF_VERB(name, ...) \
	static const struct verb name##_verb = { #name, __VA_ARGS__ }; \
	FUNCPROF_REGISTER(funcprof_verbs, name##_verb)

extern const struct verb *const __start_funcprof_verbs[], *const __stop_funcprof_verbs[];
#define VERBS_START __start_funcprof_verbs
#define VERBS_END __stop_funcprof_verbs

/*
 * argp_parse(), in order. A parser function that has reported an error returns
 * any non-zero value but ARGP_ERR_UNKNOWN; -1 will do. Returns 0 or -1.
 */
int funcprof_parse_args(const struct argp *argp, int argc, char **argv, void *input);

/* --format, --color and --no-pager. Its input, set at ARGP_KEY_INIT, is an enum format *. */
extern const struct argp funcprof_format_argp;

/* Keys for a verb's options that have no letter start here. */
#define OPTION_LONG_ONLY 0x100

/* Prints the words that can complete the last of @words, which follow the verb. */
void funcprof_complete(const struct verb *verb, int nr_words, char **words);

#endif
