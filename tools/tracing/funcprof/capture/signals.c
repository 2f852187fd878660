// SPDX-License-Identifier: GPL-2.0
/* What signals do to a run: they end it in good order, even while it is stalled or stopped. */
#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "base/spool.h"
#include "capture/changes.h"
#include "capture/signals.h"

/* After the deadline we are continued this often, in case something stops us again. */
#define NUDGE_NS (100 * NSEC_PER_MSEC)
#define CRASH_STACK_SIZE 65536

static struct sigaction original_actions[NSIG];
static sigset_t original_mask;
static bool catching, has_timer;
static timer_t timer;

/* What the handlers read. Signals are blocked while these change. */
static u64 deadline_ns = U64_MAX;
static bool run_has_started;
static pid_t child;
/* What they write. @woken is set by every signal, so that none slips in before a sleep. */
static sig_atomic_t end_signal, resized, woken;

static u64 read_clock(clockid_t clock)
{
	struct timespec now;

	clock_gettime(clock, &now);
	return now.tv_sec * NSEC_PER_SEC + now.tv_nsec;
}

u64 funcprof_now_ns(void)
{
	return read_clock(CLOCK_MONOTONIC);
}

u64 funcprof_own_cpu_ns(void)
{
	return read_clock(CLOCK_PROCESS_CPUTIME_ID);
}

static struct timespec to_timespec(u64 ns)
{
	return (struct timespec){ min_u64(ns / NSEC_PER_SEC, INT32_MAX), ns % NSEC_PER_SEC };
}

static void block_signals(sigset_t *before)
{
	sigset_t all;

	sigfillset(&all);
	sigprocmask(SIG_BLOCK, &all, before);
}

void funcprof_signals_end_run(void)
{
	funcprof_spool_begin();
	/* These stop a background job that touches its terminal. */
	signal(SIGTTIN, SIG_IGN);
	signal(SIGTTOU, SIG_IGN);
}

static bool child_has_ended(void)
{
	siginfo_t ended = {};

	return child > 0 && !waitid(P_PID, child, &ended, WEXITED | WNOHANG | WNOWAIT) &&
	       ended.si_pid;
}

static bool time_is_up(void)
{
	return funcprof_now_ns() >= deadline_ns && (run_has_started || funcprof_spool_is_needed());
}

static void note_end(int number, const siginfo_t *info)
{
	/* Past "ulimit -f" the write fails, and whoever made it says so. */
	if (number == SIGXFSZ && info->si_pid == getpid())
		return;
	/* After a first Ctrl-C the reader may well be a pager, with the user at its keys. */
	if (number != SIGINT || info->si_code != SI_KERNEL || end_signal)
		funcprof_spool_hurry();
	end_signal = end_signal ?: number;
	funcprof_signals_end_run();
}

static void on_signal(int number, siginfo_t *info, void *context __maybe_unused)
{
	int saved_errno = errno;

	woken = true;
	if (number == SIGWINCH)
		resized = true;
	else if (number != SIGCHLD && number != SIGCONT)
		note_end(number, info);
	else if (number == SIGCHLD ? child_has_ended() : time_is_up())
		funcprof_signals_end_run();
	errno = saved_errno;
}

/* The heap cannot be trusted, so nothing is saved. We still die of the signal. */
static void on_crash(int number, siginfo_t *info __maybe_unused, void *context __maybe_unused)
{
	sigset_t just_this;

	funcprof_restore_in_emergency();
	sigaction(number, &original_actions[number], NULL);
	sigemptyset(&just_this);
	sigaddset(&just_this, number);
	sigprocmask(SIG_UNBLOCK, &just_this, NULL);
	raise(number);
	/* It was ignored, as it is for the first process of a PID namespace. */
	_exit(EXIT_SIGNAL + number);
}

static void at_exit(void)
{
	funcprof_mute(false);
	funcprof_signals_end_run();
	if (funcprof_restore_in_emergency())
		funcprof_print_error("not all of tracefs was put back; try 'funcprof reset'");
	funcprof_spool_finish();
}

static bool is_crash(int number)
{
	return number == SIGSEGV || number == SIGBUS || number == SIGILL || number == SIGFPE ||
	       number == SIGABRT || number == SIGTRAP || number == SIGSYS;
}

static bool is_left_alone(int number)
{
	/* Respect nohup. */
	if (number == SIGHUP)
		return original_actions[number].sa_handler == SIG_IGN;
	return number == SIGURG || number == SIGTSTP || number == SIGTTIN || number == SIGTTOU;
}

/* The handler of a stack overflow needs a stack of its own. */
static void set_crash_stack(void)
{
	static char room[CRASH_STACK_SIZE];
	stack_t stack;

	if (!sigaltstack(NULL, &stack) && stack.ss_flags & SS_DISABLE)
		sigaltstack(&(stack_t){ .ss_sp = room, .ss_size = sizeof(room) }, NULL);
}

void funcprof_signals_catch(void)
{
	/* SIGCONT is the one signal that reaches a process which is stopped. */
	struct sigevent nudge = { .sigev_notify = SIGEV_SIGNAL, .sigev_signo = SIGCONT };
	struct sigaction action = { .sa_flags = SA_SIGINFO | SA_RESTART | SA_ONSTACK };
	sigset_t mask;

	if (catching)
		return;
	catching = true;
	funcprof_spool_prepare();
	set_crash_stack();
	atexit(at_exit);
	has_timer = !timer_create(CLOCK_MONOTONIC, &nudge, &timer);

	block_signals(&original_mask);
	mask = original_mask;
	sigfillset(&action.sa_mask);
	/* sigaction() itself refuses the signals that cannot be caught. */
	for (int number = 1; number < NSIG; number++) {
		action.sa_sigaction = is_crash(number) ? on_crash : on_signal;
		if (!sigaction(number, NULL, &original_actions[number]) && !is_left_alone(number) &&
		    !sigaction(number, &action, NULL))
			sigdelset(&mask, number);
	}
	sigprocmask(SIG_SETMASK, &mask, NULL);
}

void funcprof_signals_release(void)
{
	if (!catching)
		return;
	for (int number = 1; number < NSIG; number++)
		sigaction(number, &original_actions[number], NULL);
	sigprocmask(SIG_SETMASK, &original_mask, NULL);
}

pid_t funcprof_signals_fork(void)
{
	sigset_t before;

	block_signals(&before);
	child = fork();
	if (child)
		sigprocmask(SIG_SETMASK, &before, NULL);
	else
		funcprof_signals_release();
	return child;
}

void funcprof_signals_set_deadline(u64 ns, bool started)
{
	struct itimerspec when = {};
	sigset_t before;

	if (ns != U64_MAX)
		when = (struct itimerspec){ to_timespec(NUDGE_NS), to_timespec(ns) };
	block_signals(&before);
	deadline_ns = ns;
	run_has_started = started;
	if (has_timer)
		timer_settime(timer, TIMER_ABSTIME, &when, NULL);
	sigprocmask(SIG_SETMASK, &before, NULL);
}

int funcprof_signals_resume_output(void)
{
	int result;

	if (!catching)
		return 0;
	funcprof_signals_set_deadline(U64_MAX, true);
	result = funcprof_spool_drain();
	sigaction(SIGTTIN, &original_actions[SIGTTIN], NULL);
	sigaction(SIGTTOU, &original_actions[SIGTTOU], NULL);
	return result;
}

bool funcprof_signals_doze(u64 ns, int fd)
{
	struct pollfd input = { .fd = fd, .events = POLLIN };
	struct timespec timeout;
	sigset_t before;
	bool ready;

	block_signals(&before);
	timeout = to_timespec(woken ? 0 : ns);
	ready = ppoll(&input, 1, &timeout, &before) > 0;
	woken = false;
	if (ready && (!(input.revents & POLLIN) || input.revents & (POLLHUP | POLLERR)))
		end_signal = end_signal ?: SIGHUP;
	sigprocmask(SIG_SETMASK, &before, NULL);
	return ready;
}

int funcprof_end_signal(void)
{
	return end_signal;
}

bool funcprof_was_resized(void)
{
	bool was = resized;

	if (was)
		resized = false;
	return was;
}
