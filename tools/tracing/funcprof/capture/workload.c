// SPDX-License-Identifier: GPL-2.0
/* What a capture waits for: a command, running processes, a time or a signal. */
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include "capture/workload.h"

/* How often to look whether processes that are not our children have ended. */
#define POLL_NS (100 * NSEC_PER_MSEC)
/* How long a command gets to end after SIGTERM. */
#define GRACE_NS (3 * NSEC_PER_SEC)

#define EXIT_CANNOT_RUN 126
#define EXIT_NOT_FOUND 127

static __noreturn void run_child(const struct workload *workload, int gate, int verdict)
{
	char byte;

	if (workload->quiet_command)
		dup2(STDERR_FILENO, STDOUT_FILENO);
	if (TEMP_FAILURE_RETRY(read(gate, &byte, 1)) == 1) {
		execvp(workload->command[0], workload->command);
		if (write(verdict, &errno, sizeof(errno)) < 0)
			_exit(EXIT_CANNOT_RUN);
	}
	_exit(EXIT_NOT_FOUND);
}

/* The process that /proc gives for the thread @tid, or 0 if that has ended. */
static pid_t process_in_proc(pid_t tid)
{
	char *status __free(free) = funcprof_read_file("/proc/%d/status", tid);
	const char *process = strstr(status, "\nTgid:");

	if (!process || (strstr(status, "\nState:\tZ") && strstr(status, "\nThreads:\t1\n")))
		return 0;
	return strtoul(process + strlen("\nTgid:"), NULL, 10);
}

/*
 * The process of @tid, or 0 if that has ended. /proc may be that of another PID
 * namespace, so it is asked only about a mere thread, or where there are no pidfds.
 */
static pid_t process_of(pid_t tid)
{
	struct pollfd exited = { .fd = syscall(SYS_pidfd_open, tid, 0), .events = POLLIN };

	if (exited.fd < 0)
		return errno == ESRCH ? 0 : process_in_proc(tid);
	if (poll(&exited, 1, 0) > 0)
		tid = 0;
	close(exited.fd);
	return tid;
}

static u64 end_from_now(const struct workload *workload)
{
	return add_sat(funcprof_now_ns(), workload->duration_ns ?: U64_MAX);
}

int funcprof_workload_prepare(struct workload *workload)
{
	int gate[2], verdict[2];

	for (size_t i = 0; i < workload->nr_pids; i++)
		if (!process_of(workload->pids[i]))
			return funcprof_error("there is no process %d", workload->pids[i]);
	funcprof_signals_catch();
	funcprof_signals_set_deadline(end_from_now(workload), false);
	if (!workload->command)
		return 0;
	if (pipe2(gate, O_CLOEXEC) || pipe2(verdict, O_CLOEXEC))
		return funcprof_error("cannot start %s: %m", workload->command[0]);
	workload->child = funcprof_signals_fork();
	if (!workload->child) {
		close(gate[1]);
		run_child(workload, gate[0], verdict[1]);
	}
	close(gate[0]);
	close(verdict[1]);
	workload->gate = gate[1];
	workload->verdict = verdict[0];
	workload->gated = true;
	if (workload->child > 0)
		return 0;
	workload->child = 0;
	return funcprof_error("cannot start %s: %m", workload->command[0]);
}

static void close_gate(struct workload *workload)
{
	if (!workload->gated)
		return;
	close(workload->gate);
	close(workload->verdict);
	workload->gated = false;
}

void funcprof_workload_restart_clock(struct workload *workload)
{
	workload->deadline_ns = end_from_now(workload);
	funcprof_signals_set_deadline(workload->deadline_ns, true);
}

int funcprof_workload_start(struct workload *workload)
{
	int error = 0;

	if (funcprof_end_signal())
		return funcprof_error("interrupted before anything was recorded");
	funcprof_workload_restart_clock(workload);
	if (!workload->child)
		return 0;
	if (write(workload->gate, "", 1) != 1 || read(workload->verdict, &error, sizeof(error)) < 0)
		error = errno;
	close_gate(workload);
	if (!error)
		return 0;
	waitpid(workload->child, NULL, 0);
	workload->child = 0;
	workload->failed = true;
	workload->status = error == ENOENT ? EXIT_NOT_FOUND : EXIT_CANNOT_RUN;
	return funcprof_error("cannot run %s: %s", workload->command[0], strerror(error));
}

static bool child_runs(struct workload *workload)
{
	int status;

	if (workload->child && waitpid(workload->child, &status, WNOHANG) > 0) {
		workload->child = 0;
		workload->status = WIFEXITED(status) ? WEXITSTATUS(status) :
						       EXIT_SIGNAL + WTERMSIG(status);
	}
	return workload->child;
}

static bool has_ended(struct workload *workload)
{
	if (funcprof_end_signal() || funcprof_now_ns() >= workload->deadline_ns)
		return true;
	if (workload->command)
		return !child_runs(workload);
	for (size_t i = 0; i < workload->nr_pids; i++)
		if (process_of(workload->pids[i]))
			return false;
	return workload->nr_pids;
}

enum wake funcprof_workload_wait(struct workload *workload, u64 until_ns, int fd)
{
	until_ns = until_ns ?: U64_MAX;
	while (!has_ended(workload)) {
		u64 ns = sub_sat(min_u64(until_ns, workload->deadline_ns), funcprof_now_ns());
		/* Even when late, so that signals and keys are never starved. */
		bool input = funcprof_signals_doze(workload->nr_pids ? min_u64(ns, POLL_NS) : ns,
						   fd);

		if (funcprof_end_signal() || funcprof_now_ns() >= workload->deadline_ns)
			break;
		if (input)
			return WAKE_INPUT;
		if (funcprof_was_resized())
			return WAKE_RESIZE;
		if (funcprof_now_ns() >= until_ns)
			return WAKE_TIMEOUT;
	}
	funcprof_signals_end_run();
	return WAKE_END;
}

static int end_command(struct workload *workload)
{
	u64 give_up_ns = funcprof_now_ns() + GRACE_NS;
	int signal = funcprof_end_signal();

	if (!child_runs(workload)) {
		close_gate(workload);
		return workload->status;
	}
	kill(workload->child, SIGTERM);
	/* Ctrl-Z may have stopped it. */
	kill(workload->child, SIGCONT);
	close_gate(workload);
	while (child_runs(workload) && funcprof_now_ns() < give_up_ns)
		funcprof_signals_doze(POLL_NS, -1);
	if (workload->child)
		funcprof_warn("%s (%d) is still running after SIGTERM", workload->command[0],
			      workload->child);
	/* Being stopped when the time was up is no failure of the command's. */
	return signal ? EXIT_SIGNAL + signal : 0;
}

int funcprof_workload_finish(struct workload *workload)
{
	int status = end_command(workload);

	return funcprof_signals_resume_output() ? EXIT_TROUBLE : status;
}

char *funcprof_workload_processes(const struct workload *workload)
{
	struct strings pids __free(strings) = {};

	for (size_t i = 0; i < workload->nr_pids; i++)
		funcprof_strings_addf(&pids, "%d",
				      process_of(workload->pids[i]) ?: workload->pids[i]);
	return funcprof_strings_join(&pids, " ");
}

void funcprof_workload_threads(const struct workload *workload, struct strings *tids)
{
	size_t known = tids->count;

	if (known)
		qsort(tids->items, known, sizeof(*tids->items), funcprof_compare_strings);
	for (size_t i = 0; i < workload->nr_pids; i++) {
		char *name __free(free) = funcprof_asprintf("/proc/%d/task", workload->pids[i]);
		struct strings tasks __free(strings) = funcprof_list_folder(name);

		for (size_t j = 0; j < tasks.count; j++)
			if (!known || !bsearch(&tasks.items[j], tids->items, known, sizeof(char *),
					       funcprof_compare_strings))
				funcprof_strings_add(tids, tasks.items[j]);
	}
}

void funcprof_workload_free(struct workload *workload)
{
	free(workload->pids);
}
