// SPDX-License-Identifier: GPL-2.0
/* What a capture waits for: a command, running processes, a time or a signal. */
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "capture/workload.h"

/* How often to look whether processes that are not our children have ended. */
#define POLL_NS (100 * NSEC_PER_MSEC)
/* How long a command gets to end after SIGTERM. */
#define GRACE_NS (3 * NSEC_PER_SEC)

#define EXIT_CANNOT_RUN 126
#define EXIT_NOT_FOUND 127
#define EXIT_SIGNAL 128

static const int caught[] = {
	SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGPIPE, SIGUSR1, SIGUSR2, SIGALRM, SIGXCPU,
	SIGCHLD, SIGWINCH,
};

/* They are blocked except within ppoll(), so none can slip in before a wait. */
static sigset_t mask_while_waiting, original_mask;
static struct sigaction original_actions[ARRAY_SIZE(caught)];
static sig_atomic_t end_signal, resized;

static void on_signal(int signal)
{
	if (signal == SIGWINCH)
		resized = true;
	else if (signal != SIGCHLD)
		end_signal = signal;
}

static void catch_signals(void)
{
	const struct sigaction action = { .sa_handler = on_signal };
	sigset_t blocked;

	sigprocmask(SIG_SETMASK, NULL, &original_mask);
	blocked = original_mask;
	mask_while_waiting = original_mask;
	for (size_t i = 0; i < ARRAY_SIZE(caught); i++) {
		sigaddset(&blocked, caught[i]);
		sigdelset(&mask_while_waiting, caught[i]);
	}
	sigprocmask(SIG_SETMASK, &blocked, NULL);
	for (size_t i = 0; i < ARRAY_SIZE(caught); i++) {
		sigaction(caught[i], NULL, &original_actions[i]);
		/* Respect nohup. */
		if (caught[i] != SIGHUP || original_actions[i].sa_handler != SIG_IGN)
			sigaction(caught[i], &action, NULL);
	}
}

u64 funcprof_now_ns(void)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	return now.tv_sec * NSEC_PER_SEC + now.tv_nsec;
}

/* Returns whether @fd has input. */
static bool doze(u64 ns, int fd)
{
	struct timespec timeout = { min_u64(ns / NSEC_PER_SEC, INT32_MAX), ns % NSEC_PER_SEC };
	struct pollfd input = { .fd = fd, .events = POLLIN };

	if (ppoll(&input, 1, &timeout, &mask_while_waiting) <= 0)
		return false;
	if (!(input.revents & POLLIN) || input.revents & (POLLHUP | POLLERR))
		end_signal = SIGHUP;
	return true;
}

static __noreturn void run_child(const struct workload *workload, int gate, int verdict)
{
	char byte;

	for (size_t i = 0; i < ARRAY_SIZE(caught); i++)
		sigaction(caught[i], &original_actions[i], NULL);
	sigprocmask(SIG_SETMASK, &original_mask, NULL);
	if (workload->quiet_command)
		dup2(STDERR_FILENO, STDOUT_FILENO);
	if (TEMP_FAILURE_RETRY(read(gate, &byte, 1)) == 1) {
		execvp(workload->command[0], workload->command);
		if (write(verdict, &errno, sizeof(errno)) < 0)
			_exit(EXIT_CANNOT_RUN);
	}
	_exit(EXIT_NOT_FOUND);
}

static bool is_alive(pid_t pid)
{
	char *name = funcprof_asprintf("/proc/%d/status", pid), line[256];
	bool zombie = false, alone = false;
	FILE *status = fopen(name, "re");

	free(name);
	if (!status)
		return false;
	while (fgets(line, sizeof(line), status)) {
		zombie |= !strncmp(line, "State:\tZ", strlen("State:\tZ"));
		alone |= !strcmp(line, "Threads:\t1\n");
	}
	fclose(status);
	return !zombie || !alone;
}

int funcprof_workload_prepare(struct workload *workload)
{
	int gate[2], verdict[2];

	for (size_t i = 0; i < workload->nr_pids; i++)
		if (!is_alive(workload->pids[i]))
			return funcprof_error("there is no process %d in /proc", workload->pids[i]);
	catch_signals();
	if (!workload->command)
		return 0;
	if (pipe2(gate, O_CLOEXEC) || pipe2(verdict, O_CLOEXEC))
		return funcprof_error("cannot start %s: %m", workload->command[0]);
	workload->child = fork();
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
	workload->deadline_ns = add_sat(funcprof_now_ns(), workload->duration_ns ?: U64_MAX);
}

int funcprof_workload_start(struct workload *workload)
{
	int error = 0;

	doze(0, -1);
	if (end_signal)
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
	if (end_signal || funcprof_now_ns() >= workload->deadline_ns)
		return true;
	if (workload->command)
		return !child_runs(workload);
	for (size_t i = 0; i < workload->nr_pids; i++)
		if (is_alive(workload->pids[i]))
			return false;
	return workload->nr_pids;
}

enum wake funcprof_workload_wait(struct workload *workload, u64 until_ns, int fd)
{
	until_ns = until_ns ?: U64_MAX;
	while (!has_ended(workload)) {
		u64 ns = sub_sat(min_u64(until_ns, workload->deadline_ns), funcprof_now_ns());
		/* Even when late, so that signals and keys are never starved. */
		bool input = doze(workload->nr_pids ? min_u64(ns, POLL_NS) : ns, fd);

		if (end_signal || funcprof_now_ns() >= workload->deadline_ns)
			break;
		if (input)
			return WAKE_INPUT;
		if (resized) {
			resized = false;
			return WAKE_RESIZE;
		}
		if (funcprof_now_ns() >= until_ns)
			return WAKE_TIMEOUT;
	}
	return WAKE_END;
}

int funcprof_workload_finish(struct workload *workload)
{
	u64 give_up_ns = funcprof_now_ns() + GRACE_NS;
	int signal = end_signal;

	if (!child_runs(workload)) {
		close_gate(workload);
		return workload->status;
	}
	kill(workload->child, SIGTERM);
	close_gate(workload);
	while (child_runs(workload) && funcprof_now_ns() < give_up_ns)
		doze(POLL_NS, -1);
	if (workload->child)
		funcprof_warn("%s (%d) is still running after SIGTERM", workload->command[0],
			      workload->child);
	/* Being stopped when the time was up is no failure of the command's. */
	return signal ? EXIT_SIGNAL + signal : 0;
}

static int compare_names(const void *a, const void *b)
{
	return strcmp(*(char *const *)a, *(char *const *)b);
}

void funcprof_workload_threads(const struct workload *workload, struct strings *tids)
{
	size_t known = tids->count;

	if (known)
		qsort(tids->items, known, sizeof(*tids->items), compare_names);
	for (size_t i = 0; i < workload->nr_pids; i++) {
		char *name = funcprof_asprintf("/proc/%d/task", workload->pids[i]);
		DIR *tasks = opendir(name);
		const struct dirent *task;

		free(name);
		while (tasks && (task = readdir(tasks))) {
			const char *tid = task->d_name;

			if (known && bsearch(&tid, tids->items, known, sizeof(tid), compare_names))
				continue;
			if (*tid != '.')
				funcprof_strings_add(tids, tid);
		}
		if (tasks)
			closedir(tasks);
	}
}

void funcprof_workload_free(struct workload *workload)
{
	free(workload->pids);
}
