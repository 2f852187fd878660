// SPDX-License-Identifier: GPL-2.0
/* Holding output back, so that a reader who has stalled cannot hold up the end of a run. */
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/sysmacros.h>
#include <unistd.h>

#include "base/spool.h"

#define POLL_MS 100
/* In a hurry, a reader is given up on when it has taken nothing for this many polls. */
#define PATIENCE 10
#define NULL_DEVICE makedev(1, 3)

struct spool {
	int fd;
	const char *name;
	int store;			/* -1 if @fd cannot stall */
	int reader;			/* what @fd was, while @store has its place; or -1 */
	bool shared;			/* @store is the other spool's, which keeps the order */
	bool abandoned;
};

static struct spool spools[] = {
	{ .fd = STDOUT_FILENO, .name = "standard output", .store = -1, .reader = -1 },
	{ .fd = STDERR_FILENO, .name = "standard error", .store = -1, .reader = -1 },
};

static sig_atomic_t hurried;

static bool can_stall(int fd, struct stat *about)
{
	if (fstat(fd, about))
		return false;
	return S_ISFIFO(about->st_mode) || S_ISSOCK(about->st_mode) ||
	       (S_ISCHR(about->st_mode) && about->st_rdev != NULL_DEVICE);
}

static int open_store(void)
{
	int fd = memfd_create("funcprof output", MFD_CLOEXEC);

	return fd >= 0 ? fd : open(P_tmpdir, O_TMPFILE | O_RDWR | O_CLOEXEC, 0600);
}

void funcprof_spool_prepare(void)
{
	struct stat about[ARRAY_SIZE(spools)] = {};

	for (size_t i = 0; i < ARRAY_SIZE(spools); i++) {
		struct spool *spool = &spools[i];

		if (spool->store >= 0 || !can_stall(spool->fd, &about[i]))
			continue;
		spool->shared = i && about[i].st_dev == about[0].st_dev &&
				about[i].st_ino == about[0].st_ino;
		spool->store = spool->shared ? spools[0].store : open_store();
		if (spool->store < 0)
			funcprof_warn("cannot make a file to hold %s: %m\n%s", spool->name,
				      "If its reader stalls, the run cannot end until it reads on.");
	}
}

static void block_signals(sigset_t *before)
{
	sigset_t all;

	sigfillset(&all);
	sigprocmask(SIG_BLOCK, &all, before);
}

void funcprof_spool_begin(void)
{
	sigset_t before;

	block_signals(&before);
	for (struct spool *spool = spools; spool < spools + ARRAY_SIZE(spools); spool++) {
		if (spool->store < 0 || spool->reader >= 0)
			continue;
		spool->reader = fcntl(spool->fd, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
		if (spool->reader >= 0)
			dup2(spool->store, spool->fd);
	}
	sigprocmask(SIG_SETMASK, &before, NULL);
}

bool funcprof_spool_is_needed(void)
{
	for (size_t i = 0; i < ARRAY_SIZE(spools); i++) {
		struct pollfd reader = { .fd = spools[i].fd, .events = POLLOUT };

		if (spools[i].store >= 0 && !poll(&reader, 1, 0))
			return true;
	}
	return false;
}

void funcprof_spool_hurry(void)
{
	hurried = true;
	funcprof_spool_begin();
}

/* Other processes share the descriptor's flags, so they are changed for just one write. */
static ssize_t write_without_waiting(int fd, const char *data, size_t size)
{
	int flags = fcntl(fd, F_GETFL), error;
	ssize_t written;

	fcntl(fd, F_SETFL, flags | O_NONBLOCK);
	written = write(fd, data, size);
	error = errno;
	fcntl(fd, F_SETFL, flags);
	errno = error;
	return written;
}

/* Returns 0 or a negative errno, which is -EAGAIN if the reader was given up on. */
static int hand_over(const struct spool *spool)
{
	struct pollfd reader = { .fd = spool->reader, .events = POLLOUT };
	char data[PIPE_BUF];
	int idle_polls = 0;
	off_t done = 0;
	ssize_t size;

	while ((size = pread(spool->store, data, sizeof(data), done)) > 0) {
		size = write_without_waiting(spool->reader, data, size);
		if (size >= 0) {
			done += size;
			idle_polls = 0;
		} else if (errno != EAGAIN && errno != EINTR) {
			return -errno;
		} else if (poll(&reader, 1, POLL_MS) <= 0 && hurried && ++idle_polls == PATIENCE) {
			return -EAGAIN;
		}
	}
	return size ? -errno : 0;
}

static int empty(struct spool *spool)
{
	int error = spool->abandoned ? 0 : -hand_over(spool);

	spool->abandoned |= !!error;
	if (ftruncate(spool->store, 0) || lseek(spool->store, 0, SEEK_SET))
		error = errno;
	/* As elsewhere, a reader may leave early, and trouble with stderr cannot be told. */
	if (!error || error == EPIPE || spool->fd == STDERR_FILENO)
		return 0;
	if (error == EAGAIN)
		return funcprof_error("nobody reads %s, so the rest of it is dropped", spool->name);
	errno = error;
	return funcprof_error("cannot write %s: %m", spool->name);
}

static int drain(bool last)
{
	sigset_t before;
	int result = 0;

	/* So that no signal can begin the spool between the two loops. */
	funcprof_spool_begin();
	if (spools[0].reader >= 0)
		fflush(stdout);
	for (struct spool *spool = spools; spool < spools + ARRAY_SIZE(spools); spool++)
		if (spool->reader >= 0 && !spool->shared)
			result |= empty(spool);
	if (hurried && !last)
		return result;

	block_signals(&before);
	for (struct spool *spool = spools; spool < spools + ARRAY_SIZE(spools); spool++) {
		if (spool->reader < 0)
			continue;
		dup2(spool->reader, spool->fd);
		close(spool->reader);
		spool->reader = -1;
		if (last)
			spool->store = -1;
	}
	sigprocmask(SIG_SETMASK, &before, NULL);
	return result;
}

int funcprof_spool_drain(void)
{
	return drain(false);
}

int funcprof_spool_finish(void)
{
	return drain(true);
}
