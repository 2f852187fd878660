// SPDX-License-Identifier: GPL-2.0
/* Reading and writing the kernel's tracefs. */
#include <errno.h>
#include <fcntl.h>
#include <linux/magic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mount.h>
#include <sys/vfs.h>
#include <tracefs.h>
#include <unistd.h>

#include "capture/tracefs.h"

#define USUAL_PLACE "/sys/kernel/tracing"

static char *root_path;
static int root = -1;

static const char *remedy(void)
{
	if (errno != EACCES && errno != EPERM)
		return "";
	return geteuid() ? "\nProfiling the kernel needs root: run this with sudo." :
			   "\nLockdown, a security module or a container keeps even root out.";
}

int funcprof_tracefs_fail(const char *action, const char *file)
{
	return funcprof_error("cannot %s %s/%s: %m%s", action, root_path, file, remedy());
}

static bool is_tracefs(const char *path)
{
	struct statfs about;

	return !statfs(path, &about) && (u32)about.f_type == TRACEFS_MAGIC;
}

/*
 * The library reads /proc/mounts, which an early boot or a chroot may lack. It also assumes
 * a tracefs within debugfs, which Linux 7.3 can be built without.
 */
static char *find_tracefs(bool may_mount)
{
	const char *path = USUAL_PLACE;

	if (is_tracefs(path) ||
	    (tracefs_tracing_dir_is_mounted(false, &path) > 0 && is_tracefs(path)))
		return funcprof_strdup(path);
	funcprof_check_memory();
	if (!may_mount)
		funcprof_print_error("tracefs is not mounted");
	else if (!mount("tracefs", USUAL_PLACE, "tracefs", MS_NOSUID | MS_NODEV | MS_NOEXEC, NULL))
		return funcprof_strdup(USUAL_PLACE);
	else if (errno == ENOENT && access("/sys/kernel", F_OK))
		funcprof_print_error("/sys is not mounted: run 'mount -t sysfs none /sys'");
	else if (errno == ENOENT || errno == ENODEV)
		funcprof_print_error("this kernel has no tracefs, and so no function profiler\n%s",
				     "Boot one built with CONFIG_FUNCPROF or CONFIG_FUNCTION_PROFILER.");
	else
		funcprof_print_error("cannot mount tracefs: %m%s", remedy());
	return NULL;
}

int funcprof_tracefs_open(bool may_mount)
{
	const char *chosen = getenv("FUNCPROF_TRACEFS");

	if (root >= 0)
		return 0;
	free(root_path);
	root_path = chosen && *chosen ? funcprof_strdup(chosen) : find_tracefs(may_mount);
	if (!root_path)
		return -1;
	root = open(root_path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
	if (root < 0)
		return funcprof_error("cannot open %s: %m%s", root_path, remedy());
	return 0;
}

const char *funcprof_tracefs_path(void)
{
	return root_path;
}

int funcprof_tracefs_fd(void)
{
	return root;
}

bool funcprof_tracefs_is_real(void)
{
	return is_tracefs(root_path);
}

bool funcprof_tracefs_has(const char *file)
{
	/* If we may not look, let the read or the write say so. */
	return !faccessat(root, file, F_OK, 0) || errno == EACCES;
}

static bool copy_quietly(const char *file, FILE *to)
{
	int fd = openat(root, file, O_RDONLY | O_CLOEXEC), saved_errno;
	char buffer[16384];
	ssize_t size;

	if (fd < 0)
		return false;
	do
		size = TEMP_FAILURE_RETRY(read(fd, buffer, sizeof(buffer)));
	while (size > 0 && fwrite(buffer, size, 1, to));
	saved_errno = errno;
	close(fd);
	errno = saved_errno;
	return !size;
}

int funcprof_tracefs_copy(const char *file, FILE *to)
{
	return copy_quietly(file, to) ? 0 : funcprof_tracefs_fail("read", file);
}

static char *read_quietly(const char *file)
{
	char *text = NULL;
	size_t size = 0;
	FILE *memory = funcprof_open_text(&text, &size);
	int error = copy_quietly(file, memory) ? 0 : errno;

	fclose(memory);
	if (error) {
		free(text);
		errno = error;
		return NULL;
	}
	if (size && text[size - 1] == '\n')
		text[size - 1] = '\0';
	return text;
}

char *funcprof_tracefs_read(const char *file)
{
	char *text = read_quietly(file);

	if (!text)
		funcprof_tracefs_fail("read", file);
	return text;
}

bool funcprof_tracefs_is(const char *file, const char *text)
{
	char *content __free(free) = read_quietly(file);
	bool same = content && !strcmp(content, text);

	if (!content)
		funcprof_check_memory();
	return same;
}

static int report_refusal(const char *file, const char *text, const char *old_log)
{
	char *log __free(free) = read_quietly("error_log");
	int error = errno, length = strcspn(text, "\n");
	const char *reason = NULL;

	if (log && old_log && strcmp(log, old_log))
		for (const char *at = log; (at = strstr(at, "error: ")); reason = at)
			at += strlen("error: ");
	reason = reason ?: strerror(error);
	errno = error;
	return funcprof_error("the kernel refused '%.*s' for %s: %.*s%s", length > 80 ? 80 : length,
			      text, file, (int)strcspn(reason, "\n"), reason, remedy());
}

static int write_line(const char *file, const char *text, int flags)
{
	char *line __free(free) = NULL, *log __free(free) = NULL;
	int fd = openat(root, file, O_WRONLY | O_CLOEXEC | flags), result = 0;

	if (fd < 0)
		return funcprof_tracefs_fail("write", file);
	log = read_quietly("error_log");
	line = funcprof_asprintf("%s\n", text);
	/* The filter files take one word from each write. */
	for (size_t done = 0, length = strlen(line); done < length && !result;) {
		ssize_t size = TEMP_FAILURE_RETRY(write(fd, line + done, length - done));

		if (size <= 0)
			result = report_refusal(file, line + done, log);
		done += size;
	}
	close(fd);
	return result;
}

int funcprof_tracefs_write(const char *file, const char *text)
{
	return write_line(file, text, O_TRUNC);
}

int funcprof_tracefs_append(const char *file, const char *text)
{
	return write_line(file, text, O_APPEND);
}
