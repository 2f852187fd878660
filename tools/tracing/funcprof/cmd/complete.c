// SPDX-License-Identifier: GPL-2.0
/* The words for completion.bash, taken from a verb's own options. */
#include <stdio.h>
#include <string.h>

#include "cmd/cmd.h"

static bool is_end(const struct argp_option *option)
{
	return !option || (!option->name && !option->key && !option->doc);
}

static void print_options(const struct argp *argp)
{
	for (const struct argp_option *option = argp->options; !is_end(option); option++)
		if (option->name && !(option->flags & (OPTION_HIDDEN | OPTION_DOC)))
			printf("--%s\n", option->name);
	for (const struct argp_child *child = argp->children; child && child->argp; child++)
		print_options(child->argp);
}

static const struct argp_option *find_option(const struct argp *argp, const char *word)
{
	const struct argp_option *option;

	for (option = argp->options; !is_end(option); option++) {
		if (word[0] != '-' || !word[1] || !option->name)
			continue;
		if (word[1] == '-' ? !strcmp(word + 2, option->name) :
				     word[1] == option->key && !word[2])
			return option;
	}
	for (const struct argp_child *child = argp->children; child && child->argp; child++) {
		option = find_option(child->argp, word);
		if (option)
			return option;
	}
	return NULL;
}

static void print_values(const struct verb *verb, const struct argp_option *option)
{
	const char *const *values = verb->values ? verb->values(option->name) : NULL;

	if (values) {
		while (*values)
			puts(*values++);
	} else if (strchr(option->arg, '|')) {
		for (const char *c = option->arg; *c; c++)
			putchar(*c == '|' ? '\n' : *c);
		putchar('\n');
	}
}

void funcprof_complete(const struct verb *verb, int nr_words, char **words)
{
	const struct argp_option *option = NULL;

	if (nr_words > 1)
		option = find_option(verb->argp, words[nr_words - 2]);
	if (option && option->arg) {
		print_values(verb, option);
	} else if (words[nr_words - 1][0] == '-') {
		print_options(verb->argp);
		puts("--help");
	}
}
