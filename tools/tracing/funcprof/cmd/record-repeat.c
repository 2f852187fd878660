// SPDX-License-Identifier: GPL-2.0
/* funcprof record --repeat: each run is a process of its own, so that none inherits anything. */
#include <signal.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "cmd/capture.h"

/* The number goes before the last dot of the file's own name. */
static char *numbered(const char *file, u64 number)
{
	const char *name = basename(file), *dot = strrchr(name, '.');

	if (!dot || dot == name)
		dot = name + strlen(name);
	return funcprof_asprintf("%.*s.%llu%s", (int)(dot - file), file, number, dot);
}

/* Passes signals on, and notes the last in *@asked_to_end. Returns the exit status. */
static int wait_for(pid_t child, const sigset_t *signals, int *asked_to_end)
{
	siginfo_t info;
	int status = 0;

	while (!waitpid(child, &status, WNOHANG)) {
		if (sigwaitinfo(signals, &info) < 0 || info.si_signo == SIGCHLD)
			continue;
		*asked_to_end = info.si_signo;
		/* The terminal has sent its own to the child too. */
		if (info.si_code != SI_KERNEL)
			kill(child, info.si_signo);
	}
	return WIFEXITED(status) ? WEXITSTATUS(status) : EXIT_SIGNAL + WTERMSIG(status);
}

static void block_signals(sigset_t *signals, sigset_t *old)
{
	static const int ending[] = { SIGINT, SIGTERM, SIGHUP, SIGQUIT };
	struct sigaction action;

	sigemptyset(signals);
	sigaddset(signals, SIGCHLD);
	signal(SIGCHLD, SIG_DFL);
	for (size_t i = 0; i < ARRAY_SIZE(ending); i++)
		if (!sigaction(ending[i], NULL, &action) && action.sa_handler != SIG_IGN)
			sigaddset(signals, ending[i]);
	sigprocmask(SIG_BLOCK, signals, old);
}

static void warn_of_stale(const char *file, u64 runs)
{
	char *next __free(free) = numbered(file, runs + 1);

	if (!access(next, F_OK))
		funcprof_warn("%s is of an earlier recording; keep it out of this set", next);
}

char *funcprof_fork_runs(const char *file, u64 runs, int *status)
{
	int asked_to_end = 0;
	sigset_t signals, old;
	u64 run = 0;

	block_signals(&signals, &old);
	for (*status = 0; run < runs && !*status && !asked_to_end;) {
		pid_t child = fork();

		run++;
		if (!child) {
			sigprocmask(SIG_SETMASK, &old, NULL);
			return numbered(file, run);
		}
		*status = child < 0 ? funcprof_error("cannot start a run: %m") :
				      wait_for(child, &signals, &asked_to_end);
	}
	if (*status || asked_to_end)
		funcprof_note("stopped at run %llu of %llu, which is not like the others",
			      run, runs);
	if (!*status && asked_to_end)
		*status = EXIT_SIGNAL + asked_to_end;
	warn_of_stale(file, run);
	return NULL;
}
