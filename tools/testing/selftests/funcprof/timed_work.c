// SPDX-License-Identifier: GPL-2.0
/*
 * Usage: timed_work mix DIR ROUNDS | read FILE | stat FILE COUNT | pread FILE COUNT |
 *		     null - COUNT
 *
 * Do a fixed amount of work in the kernel, and print how many nanoseconds it
 * took. With PROFILE set in the environment, run the profiler just around it.
 * With PACE=MS, spin after each step of the mix until it has taken MS.
 */
#include <err.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#define ENABLED		"/sys/kernel/tracing/function_profile_enabled"
#define BLOCK		4096
#define FILES		8
#define PAGES		16

static char block[BLOCK];

static long must(long result, const char *what)
{
	if (result < 0)
		err(1, "%s", what);
	return result;
}

static long long now(void)
{
	struct timespec time;

	clock_gettime(CLOCK_MONOTONIC, &time);
	return time.tv_sec * 1000000000LL + time.tv_nsec;
}

/* Look at the clock seldom, in case that takes a system call. */
static void spin_until(long long end)
{
	int i;

	while (now() < end) {
		for (i = 0; i < 100000; i++)
			__asm__ volatile("");
	}
}

static void file_work(void)
{
	struct stat status;
	int fd, i;

	fd = must(open("new", O_CREAT | O_RDWR, 0600), "open");
	for (i = 0; i < 4; i++)
		must(write(fd, block, BLOCK), "write");
	for (i = 0; i < 4; i++)
		must(pread(fd, block, BLOCK, (off_t)i * BLOCK), "read");
	must(close(fd), "close");
	must(rename("new", "old"), "rename");
	must(stat("old", &status), "stat");
	must(unlink("old"), "unlink");
}

static void process_work(void)
{
	int pipes[2], i;
	char *memory;

	must(pipe(pipes), "pipe");
	if (!must(fork(), "fork")) {
		must(write(pipes[1], block, 1), "write");
		execl("/proc/self/exe", "timed_work", "nothing", NULL);
		err(1, "exec");
	}
	must(wait(NULL), "wait");
	must(read(pipes[0], block, 1), "read");
	close(pipes[0]);
	close(pipes[1]);

	memory = mmap(NULL, PAGES * BLOCK, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS,
		      -1, 0);
	if (memory == MAP_FAILED)
		err(1, "mmap");
	for (i = 0; i < PAGES; i++)
		memory[i * BLOCK] = 1;
	munmap(memory, PAGES * BLOCK);
}

static void paced(void (*step)(void), const char *pace)
{
	long long end = pace ? now() + strtoll(pace, NULL, 10) * 1000000 : 0;

	step();
	if (pace)
		spin_until(end);
}

static void mix(const char *dir, long rounds)
{
	const char *pace = getenv("PACE");
	int i;

	must(chdir(dir), dir);
	while (rounds--) {
		for (i = 0; i < FILES; i++)
			paced(file_work, pace);
		paced(process_work, pace);
	}
}

static void read_whole(const char *path, long count)
{
	int fd = must(open(path, O_RDONLY), path);

	(void)count;
	while (must(read(fd, block, BLOCK), path))
		;
	close(fd);
}

static void stat_often(const char *path, long count)
{
	struct stat status;

	while (count--)
		must(stat(path, &status), path);
}

static void pread_often(const char *path, long count)
{
	int fd = must(open(path, O_RDONLY), path);

	while (count--)
		must(pread(fd, block, BLOCK, 0), path);
	close(fd);
}

static void null_often(const char *path, long count)
{
	(void)path;
	while (count--)
		syscall(SYS_nfsservctl);	/* only returns ENOSYS */
}

static const struct {
	const char *name;
	void (*run)(const char *path, long count);
} jobs[] = {
	{ "mix", mix },
	{ "read", read_whole },
	{ "stat", stat_often },
	{ "pread", pread_often },
	{ "null", null_often },
};

int main(int argc, char **argv)
{
	const char *profile = getenv("PROFILE");
	long long start, elapsed;
	int enabled = -1;
	size_t i;

	if (argc == 2 && !strcmp(argv[1], "nothing"))
		return 0;

	for (i = 0; argc >= 3 && i < sizeof(jobs) / sizeof(*jobs); i++) {
		if (strcmp(argv[1], jobs[i].name))
			continue;

		if (profile) {
			enabled = must(open(ENABLED, O_WRONLY | O_CLOEXEC), ENABLED);
			must(write(enabled, "1", 1), ENABLED);
		}
		start = now();
		jobs[i].run(argv[2], argc > 3 ? strtol(argv[3], NULL, 10) : 1);
		elapsed = now() - start;
		if (profile)
			must(write(enabled, "0", 1), ENABLED);
		printf("%lld\n", elapsed);
		return 0;
	}
	errx(2, "usage: timed_work mix|read|stat|pread|null PATH [COUNT]");
}
