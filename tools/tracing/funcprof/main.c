// SPDX-License-Identifier: GPL-2.0
/* The funcprof command: finds the verb and runs it. */
#include <signal.h>
#include <string.h>

#include "base/spool.h"
#include "base/text.h"
#include "cmd/cmd.h"

static void usage(FILE *out)
{
	fputs("Usage: funcprof VERB [OPTION...]\n"
	      "Count and time the Linux kernel's function calls.\n\n", out);
	for (const struct verb *const *verb = VERBS_START; verb < VERBS_END; verb++)
		fprintf(out, "  %-9s %s\n", (*verb)->name, (*verb)->summary);
	fputs("\nTo start:\n"
	      "  funcprof record -- ls -R /usr\n"
	      "  funcprof report\n\n"
	      "'funcprof VERB --help' has a verb's options and examples.\n", out);
}

static const struct verb *find_verb(const char *name)
{
	for (const struct verb *const *verb = VERBS_START; verb < VERBS_END; verb++)
		if (!strcmp((*verb)->name, name))
			return *verb;
	return NULL;
}

static int unknown_verb(const char *name)
{
	char *hint __free(free) = NULL;
	struct suggestions near = { .wanted = name };

	for (const struct verb *const *verb = VERBS_START; verb < VERBS_END; verb++)
		funcprof_suggest(&near, (*verb)->name);
	hint = funcprof_suggestions_text(&near);
	return funcprof_error("'%s' is not a verb%s\n'funcprof --help' lists them.", name, hint);
}

static int complete(int nr_words, char **words)
{
	const struct verb *chosen = nr_words > 1 ? find_verb(words[0]) : NULL;

	if (chosen) {
		funcprof_complete(chosen, nr_words - 1, words + 1);
	} else if (nr_words < 2 || !strcmp(words[0], "help")) {
		for (const struct verb *const *verb = VERBS_START; verb < VERBS_END; verb++)
			puts((*verb)->name);
		puts("help\n--help\n--version");
	}
	return 0;
}

static int run_verb(int argc, char **argv)
{
	const struct verb *verb = find_verb(argv[0]);
	static char name[64];

	if (!verb)
		return unknown_verb(argv[0]);
	snprintf(name, sizeof(name), "funcprof %s", verb->name);
	argv[0] = name;
	return verb->run(argc, argv);
}

static int run(int argc, char **argv)
{
	if (!argc) {
		usage(stderr);
		return -1;
	}
	if (!strcmp(argv[0], "help") && argc > 1)
		return run_verb(2, (char *[]){ argv[1], "--help", NULL });
	if (!strcmp(argv[0], "help") || !strcmp(argv[0], "--help") || !strcmp(argv[0], "-h")) {
		usage(stdout);
		return 0;
	}
	if (!strcmp(argv[0], "--version") || !strcmp(argv[0], "version")) {
		puts("funcprof " FUNCPROF_VERSION);
		return 0;
	}
	if (!strcmp(argv[0], "--complete"))
		return complete(argc - 1, argv + 1);
	return run_verb(argc, argv);
}

static void do_nothing(int signal __maybe_unused)
{
}

int main(int argc, char **argv)
{
	int status;

	/* Past "ulimit -f", let the write fail. A handler, unlike SIG_IGN, ends at exec. */
	signal(SIGXFSZ, do_nothing);
	status = run(argc - 1, argv + 1);
	if (funcprof_spool_finish())
		status = -1;
	if (funcprof_finish_stdout() || status < 0)
		return EXIT_TROUBLE;
	return status;
}
