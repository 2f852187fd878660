// SPDX-License-Identifier: GPL-2.0
/*
 * Usage: scribble SEED COUNT FILE...
 * Make COUNT seeded writes to each FILE: noise, near misses, oversized ones and
 * bad buffers. Fail if one that is refused changes what a writable FILE reads.
 * Print how many were taken, and how many refused.
 */
#include <err.h>
#include <errno.h>
#include <fcntl.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#define ARRAY_SIZE(array) (sizeof(array) / sizeof((array)[0]))
#define ROOM (8 << 20)
#define MAX_READ 8192

static const char * const words[] = {
	"0", "1", "2", "16", "64", "256", "65535", "65536", "4194304", "4294967295", "4294967296",
	"18446744073709551615", "18446744073709551616", "0x10", "-1", "1.5", ".", "ns", "us", "ms",
	"s", " ", " ", "\n", "\t", "\r", ",", "-", ":", "/", "..", "*", "?", "[", "]", "\\", "!",
	"+", "%s%n", "N", "all", "time", "paths", "count", "task", "cgroup", "local", "caller",
	"lock", "owner", "stack", "mutex", "rwsem", "anon-", "vfs_read", "fpw_", "jiffies_lock",
	"sample",
};

static const size_t sizes[] = { 63, 64, 255, 256, 1023, 4094, 4095, 4096, 4097, 65537, ROOM };

/* It ends at a page that cannot be read. */
static char *buffer;

static const char *random_word(void)
{
	return words[random() % ARRAY_SIZE(words)];
}

/* Returns the length of what to write from @start. */
static size_t make_text(const char **start)
{
	size_t size = 0;

	*start = buffer;
	switch (random() % 8) {
	case 0:
		size = random() % 200;
		for (size_t i = 0; i < size; i++)
			buffer[i] = random();
		return size;
	case 1:
		for (int count = 1 + random() % 2; count--;)
			size += sprintf(buffer + size, "%s", random_word());
		for (size_t i = size; i < 8192; i++)
			buffer[i] = buffer[i - size];
		return sizes[random() % ARRAY_SIZE(sizes)];
	case 2:
		*start = buffer + ROOM - random() % 4;
		return 8;
	default:
		for (int count = 1 + random() % 4 * (random() % 3); count--;)
			size += sprintf(buffer + size, "%s", random_word());
		return size;
	}
}

static void read_text(const char *path, char *text)
{
	int fd = open(path, O_RDONLY);
	ssize_t size = read(fd, text, MAX_READ - 1);

	if (size < 0)
		err(1, "cannot read %s", path);
	text[size] = '\0';
	close(fd);
}

/* Returns whether it was taken. */
static bool scribble(const char *path, bool writable)
{
	char before[MAX_READ] = "", after[MAX_READ] = "";
	const char *text;
	size_t size = make_text(&text);
	int fd = open(path, O_WRONLY);
	ssize_t written;

	if (fd < 0)
		err(1, "cannot open %s", path);
	if (writable)
		read_text(path, before);
	written = write(fd, text, size);
	if (written < 0 && errno != EINVAL && errno != EBUSY && errno != EFAULT && errno != ERANGE)
		err(1, "writing %zu bytes to %s", size, path);
	close(fd);
	if (writable)
		read_text(path, after);

	if (written > 0 && !writable)
		errx(1, "%s took a write", path);
	if (written <= 0 && strcmp(before, after))
		errx(1, "a refused write changed %s from '%s' to '%s'", path, before, after);
	return written > 0;
}

int main(int argc, char **argv)
{
	int count, taken = 0, made = 0;

	if (argc < 4)
		errx(2, "usage: scribble SEED COUNT FILE...");
	srandom(atoi(argv[1]));
	count = atoi(argv[2]);
	buffer = mmap(NULL, 2 * ROOM, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
	if (buffer == MAP_FAILED || mprotect(buffer, ROOM, PROT_READ | PROT_WRITE))
		err(1, "no buffer");

	for (char **path = argv + 3; *path; path++) {
		struct stat status;
		bool writable;

		if (stat(*path, &status))
			err(1, "%s", *path);
		/* The files of trace_stat have the mode that they have on a stock kernel. */
		writable = status.st_mode & 0200 && !strstr(*path, "trace_stat");
		for (int i = 0; i < (writable ? count : 2); i++, made++)
			taken += scribble(*path, writable);
	}
	printf("%d %d\n", taken, made - taken);
	return 0;
}
