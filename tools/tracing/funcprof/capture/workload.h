/* SPDX-License-Identifier: GPL-2.0 */
/* What a capture waits for: a command, running processes, a time or a signal. */
#ifndef FUNCPROF_WORKLOAD_H
#define FUNCPROF_WORKLOAD_H

#include "capture/signals.h"

struct workload {
	char **command;			/* or NULL */
	bool quiet_command;		/* send its stdout to stderr */
	pid_t *pids;			/* running processes; the end of the last ends the wait */
	size_t nr_pids;
	u64 duration_ns;		/* or 0 */

	pid_t child;			/* from funcprof_workload_prepare() until it has ended */
	u64 deadline_ns;		/* when the duration is up */
	bool failed;			/* the command could not be run */
	/* private */
	bool gated;			/* the next two are open */
	int gate, verdict;		/* pipes: the child's leave to exec, and its errno */
	int status;
};

enum wake { WAKE_END, WAKE_TIMEOUT, WAKE_INPUT, WAKE_RESIZE };

/*
 * From here on a signal ends the wait, not the program. Forks the command, which
 * does not run yet. Whatever follows, call funcprof_workload_finish().
 */
int funcprof_workload_prepare(struct workload *workload);
/* Lets the command run and starts the clock. An error if a signal came first. */
int funcprof_workload_start(struct workload *workload);
/* Counts the duration from now. */
void funcprof_workload_restart_clock(struct workload *workload);
/* Until the end, until funcprof_now_ns() is @until_ns (0: never), or input on @fd (-1: none). */
enum wake funcprof_workload_wait(struct workload *workload, u64 until_ns, int fd);
/*
 * After tracefs is put back: ends the command if it still runs, and hands over
 * the output that was held back. Returns the exit status to pass on.
 */
int funcprof_workload_finish(struct workload *workload);

/* The ids of the processes that workload->pids are threads of, between spaces. Free it. */
char *funcprof_workload_processes(const struct workload *workload);
/* Adds the ids of all threads of workload->pids that @tids lacks, in decimal. */
void funcprof_workload_threads(const struct workload *workload, struct strings *tids);
void funcprof_workload_free(struct workload *workload);

#endif
