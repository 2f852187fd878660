// SPDX-License-Identifier: GPL-2.0
/*
 * The files that say how to undo a run's changes to tracefs.
 *
 * A journal is named TIME-PID-TRACEFS-BOOT. A record is five fields that each end
 * in a NUL: the four of struct change, and their CRC.
 */
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

#include "capture/journal.h"
#include "capture/signals.h"
#include "capture/tracefs.h"
#include "profile/rows.h"

#define TIME_DIGITS 20
#define CRC_SIZE sizeof("12345678")
#define JOURNAL_MAX_BYTES (64 << 20)
/* How long a killed run gets to finish the system call that it is in. */
#define DYING_NS (30 * NSEC_PER_SEC)
#define DYING_POLL_US 20000

enum { FIELD_KIND, FIELD_FILE, FIELD_TEXT, FIELD_NAMES, FIELD_CRC, NR_FIELDS };

static char *own_path;
static int own_fd = -1;
static bool given_up;

struct change *funcprof_change_new(enum change_kind kind, const char *file, const char *text,
				   const char *names)
{
	struct change *change = funcprof_calloc(1, sizeof(*change));

	change->kind = kind;
	change->file = funcprof_strdup(file);
	change->text = funcprof_strdup(text);
	change->names = funcprof_strdup(names);
	return change;
}

struct change *funcprof_change_free(struct change *change)
{
	struct change *earlier = change->earlier;

	free(change->file);
	free(change->text);
	free(change->names);
	free(change);
	return earlier;
}

/* A small system may have no /run, or a read-only one; its /dev is still in memory. */
static struct strings list_folders(void)
{
	const char *chosen = getenv("FUNCPROF_RUN_DIR");
	struct strings folders = {};

	if (chosen && *chosen) {
		funcprof_strings_add(&folders, chosen);
	} else {
		funcprof_strings_split(&folders, "/run/funcprof /dev/.funcprof", " ");
		funcprof_strings_addf(&folders, "/tmp/.funcprof-%u", geteuid());
	}
	return folders;
}

/* A journal says what to write to the kernel, so nobody else may be able to make one. */
static bool is_private(const char *folder)
{
	struct stat about;

	if (lstat(folder, &about))
		return false;
	errno = EPERM;
	return S_ISDIR(about.st_mode) && about.st_uid == geteuid() && !(about.st_mode & 022);
}

/* How the names end of this boot's journals for this tracefs. Free it. */
static char *name_ending(void)
{
	char *boot __free(free) = funcprof_read_file("/proc/sys/kernel/random/boot_id");
	struct stat tracefs = {};

	boot[strspn(boot, "0123456789abcdef-")] = '\0';
	stat(funcprof_tracefs_path(), &tracefs);
	return funcprof_asprintf("-%llx.%llx-%s", (u64)tracefs.st_dev, (u64)tracefs.st_ino, boot);
}

static bool create_in(const char *folder, const char *ending)
{
	if ((mkdir(folder, 0700) && errno != EEXIST) || !is_private(folder))
		return false;
	free(own_path);
	own_path = funcprof_asprintf("%s/%0*llu-%d%s", folder, TIME_DIGITS, funcprof_now_ns(),
				     getpid(), ending);
	own_fd = open(own_path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
	/* Until it is locked it is empty, and others pass over an empty one. */
	if (own_fd >= 0 && flock(own_fd, LOCK_EX))
		funcprof_journal_close(false);
	return own_fd >= 0;
}

static void give_up(const char *place)
{
	funcprof_warn("cannot note the old settings in %s: %m\n%s", place,
		      "Should this run be killed, clean up with 'funcprof reset --defaults'.");
	funcprof_journal_close(false);
	given_up = true;
}

static void create(void)
{
	char *ending __free(free) = name_ending();
	struct strings folders __free(strings) = list_folders();
	int first_error = 0;

	for (size_t i = 0; i < folders.count && !create_in(folders.items[i], ending); i++)
		first_error = first_error ?: errno;
	errno = first_error;
	if (own_fd < 0)
		give_up(folders.items[0]);
}

static void format_crc(char crc[CRC_SIZE], const char *data, size_t size)
{
	snprintf(crc, CRC_SIZE, "%08x", (u32)crc32_z(0, (const unsigned char *)data, size));
}

void funcprof_journal_add(const struct change *change)
{
	char *record __free(free) = NULL, crc[CRC_SIZE];
	size_t size, done = 0;
	ssize_t written = 1;
	FILE *out;

	if (own_fd < 0 && !given_up)
		create();
	if (own_fd < 0)
		return;
	out = funcprof_open_text(&record, &size);
	fprintf(out, "%c%c%s%c%s%c%s%c", change->kind, 0, change->file, 0, change->text, 0,
		change->names, 0);
	fclose(out);
	format_crc(crc, record, size);
	record = funcprof_realloc(record, size + CRC_SIZE, 1);
	memcpy(record + size, crc, CRC_SIZE);
	for (size += CRC_SIZE; done < size && written > 0; done += written)
		written = write(own_fd, record + done, size - done);
	if (written <= 0)
		give_up(own_path);
}

void funcprof_journal_close(bool keep)
{
	if (own_fd < 0)
		return;
	if (!keep)
		unlink(own_path);
	close(own_fd);
	own_fd = -1;
}

/* Returns the size of the record at @data, or 0 if it is not a sound one. */
static size_t parse_record(struct journal *journal, const char *data, size_t size)
{
	const char *fields[NR_FIELDS];
	struct change *change;
	char crc[CRC_SIZE];
	size_t at = 0;

	for (int i = 0; i < NR_FIELDS; i++) {
		fields[i] = data + at;
		at += strnlen(data + at, size - at) + 1;
		if (at > size)
			return 0;
	}
	format_crc(crc, data, fields[FIELD_CRC] - data);
	if (strcmp(crc, fields[FIELD_CRC]) || !*data || !strchr("CSAFI", *data) ||
	    *fields[FIELD_FILE] == '/' || strstr(fields[FIELD_FILE], ".."))
		return 0;
	change = funcprof_change_new(*fields[FIELD_KIND], fields[FIELD_FILE], fields[FIELD_TEXT],
				     fields[FIELD_NAMES]);
	change->earlier = journal->last;
	journal->last = change;
	return at;
}

static void parse(struct journal *journal, off_t file_size)
{
	char *data __free(free) = funcprof_calloc(min_u64(file_size, JOURNAL_MAX_BYTES), 1);
	ssize_t got = read(journal->fd, data, min_u64(file_size, JOURNAL_MAX_BYTES));
	size_t at = 0, length;

	while (got > 0 && (length = parse_record(journal, data + at, got - at)))
		at += length;
	journal->damaged = (off_t)at != file_size;
}

static struct journal *free_journal(struct journal *journal)
{
	struct journal *earlier = journal->earlier;

	while (journal->last)
		journal->last = funcprof_change_free(journal->last);
	if (journal->fd >= 0)
		close(journal->fd);
	free(journal->path);
	free(journal->owner);
	free(journal);
	return earlier;
}

/* Whether @pid has been sent SIGKILL, but may still have its files open. */
static bool is_dying(unsigned long pid)
{
	char *status __free(free) = funcprof_read_file("/proc/%lu/status", pid);
	const char *pending = strstr(status, "\nShdPnd:");
	const char *end = pending ? strchrnul(pending + 1, '\n') : NULL;

	/* The mask's width differs between machines; its last four digits will do. */
	return end && strtoul(end - 4, NULL, 16) & BIT(SIGKILL - 1) &&
	       !strstr(status, "\nState:\tZ");
}

/* So that a reset can follow a kill at once. If the id is now another task's, we only wait. */
static void wait_if_dying(unsigned long pid)
{
	u64 until_ns = funcprof_now_ns() + DYING_NS;

	while (is_dying(pid) && funcprof_now_ns() < until_ns && !funcprof_end_signal())
		usleep(DYING_POLL_US);
}

/* NULL if it is our own, if its run has only begun, or if that has just ended in good order. */
static struct journal *open_journal(const char *folder, const char *name, bool lock)
{
	struct journal *journal = funcprof_calloc(1, sizeof(*journal));
	unsigned long pid = strtoul(name + TIME_DIGITS + 1, NULL, 10);
	struct stat about;

	journal->path = funcprof_asprintf("%s/%s", folder, name);
	journal->owner = funcprof_asprintf("funcprof %lu", pid);
	journal->fd = open(journal->path, O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
	if (journal->fd < 0 || (own_fd >= 0 && !strcmp(journal->path, own_path)) ||
	    fstat(journal->fd, &about) || !about.st_size)
		return free_journal(journal);
	wait_if_dying(pid);
	journal->alive = flock(journal->fd, (lock ? LOCK_EX : LOCK_SH) | LOCK_NB);
	if (fstat(journal->fd, &about) || !about.st_nlink)
		return free_journal(journal);
	if (!journal->alive)
		parse(journal, about.st_size);
	return journal;
}

static bool is_journal(const char *name, const char *ending)
{
	return strlen(name) > TIME_DIGITS + strlen(ending) && funcprof_ends_with(name, ending);
}

static void insert_by_time(struct journal **list, struct journal *journal)
{
	while (*list && strcmp(basename((*list)->path), basename(journal->path)) > 0)
		list = &(*list)->earlier;
	journal->earlier = *list;
	*list = journal;
}

struct journal *funcprof_journals_read(bool lock)
{
	char *ending __free(free) = name_ending();
	struct strings folders __free(strings) = list_folders();
	struct journal *journals = NULL, *journal;

	for (size_t i = 0; i < folders.count; i++) {
		const char *folder = folders.items[i];
		struct strings names __free(strings) = {};

		if (is_private(folder))
			names = funcprof_list_folder(folder);
		for (size_t j = 0; j < names.count; j++) {
			journal = is_journal(names.items[j], ending) ?
				  open_journal(folder, names.items[j], lock) : NULL;
			if (journal)
				insert_by_time(&journals, journal);
		}
	}
	return journals;
}

int funcprof_journal_remove(const struct journal *journal)
{
	return unlink(journal->path) ? funcprof_error("cannot remove %s: %m", journal->path) : 0;
}

void funcprof_journals_free(struct journal *journals)
{
	while (journals)
		journals = free_journal(journals);
}
