// SPDX-License-Identifier: GPL-2.0
/* A folder in which funcprof monitor keeps a profile for each interval, named for its start. */
#include <ctype.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include "base/text.h"
#include "base/units.h"
#include "profile/folder.h"
#include "profile/merge.h"

/* In UTC, so that the names sort by time. Milliseconds and a Z follow. */
#define NAME_FORMAT FOLDER_PREFIX "%Y%m%dT%H%M%S."
#define DATE_MAX 64
#define DAY_NS (24ULL * 3600 * NSEC_PER_SEC)

u64 funcprof_date_now_ns(void)
{
	struct timespec now;

	clock_gettime(CLOCK_REALTIME, &now);
	return now.tv_sec * NSEC_PER_SEC + now.tv_nsec;
}

/* Reads what @format has into @tm, and returns the rest; or leaves it alone and returns @text. */
static const char *scan(const char *text, const char *format, struct tm *tm)
{
	struct tm read = *tm;
	const char *rest = strptime(text, format, &read);

	if (rest)
		*tm = read;
	return rest ?: text;
}

/* With only a time of day, it is the last time that the clock showed that. 0 if it is no date. */
static time_t scan_date(const char *text, time_t now)
{
	const char *time, *zone;
	struct tm tm, zoned = {};

	localtime_r(&now, &tm);
	tm.tm_hour = 0;
	tm.tm_min = 0;
	tm.tm_sec = 0;
	time = scan(text, "%Y-%m-%d", &tm);
	time += time != text && *time == 'T';
	zone = scan(scan(time, " %H:%M", &tm), ":%S", &tm);
	if (zone == text || *scan(scan(zone, " UTC", &zoned), " %z", &zoned))
		return 0;

	for (tm.tm_mday += time == text;; tm.tm_mday--) {
		struct tm copy = tm;
		time_t seconds;

		copy.tm_isdst = -1;
		seconds = *zone ? timegm(&copy) - zoned.tm_gmtoff : mktime(&copy);
		if (time != text || seconds <= now)
			return seconds;
	}
}

int funcprof_parse_date(const char *option, const char *text, u64 *ns)
{
	u64 now_ns = funcprof_date_now_ns();
	time_t seconds = scan_date(text, now_ns / NSEC_PER_SEC);

	if (seconds > 0) {
		*ns = min_u64(seconds, U64_MAX / NSEC_PER_SEC) * NSEC_PER_SEC;
		return 0;
	}
	if (!isdigit((unsigned char)*text) || strpbrk(text, "-:/"))
		return funcprof_error("%s: '%s' is not a time such as %s", option, text,
				      "03:00, '2025-06-30 03:00', or 90m for that long ago");
	if (funcprof_parse_duration(option, text, NSEC_PER_SEC, ns))
		return -1;
	*ns = sub_sat(now_ns, *ns) ?: 1;
	return 0;
}

int funcprof_parse_until(const char *text, struct time_range *range)
{
	range->until_is_daily = scan(text, " %H:%M", &(struct tm){}) != text;
	return funcprof_parse_date("--until", text, &range->until_ns);
}

char *funcprof_interval_path(const char *folder, u64 start_ns)
{
	time_t seconds = start_ns / NSEC_PER_SEC;
	char name[DATE_MAX];
	struct tm utc;

	strftime(name, sizeof(name), NAME_FORMAT, gmtime_r(&seconds, &utc));
	return funcprof_asprintf("%s/%s%03lluZ" FOLDER_SUFFIX, folder, name,
				 start_ns % NSEC_PER_SEC / NSEC_PER_MSEC);
}

u64 funcprof_interval_start(const char *path)
{
	struct tm utc = {};
	const char *rest = strptime(basename(path), NAME_FORMAT, &utc);
	time_t seconds = timegm(&utc);
	u64 ns;

	rest = rest ? funcprof_scan_decimal(rest, NSEC_PER_MSEC, &ns) : NULL;
	if (!rest || strcmp(rest, "Z" FOLDER_SUFFIX) || seconds < 0)
		return 0;
	return seconds * NSEC_PER_SEC + ns;
}

struct strings funcprof_list_intervals(const char *folder, struct time_range range)
{
	struct strings names __free(strings) = funcprof_list_folder(folder), paths = {};

	if (range.until_is_daily && range.until_ns <= range.since_ns)
		range.until_ns += DAY_NS;
	for (size_t i = 0; i < names.count; i++) {
		u64 start_ns = funcprof_interval_start(names.items[i]);

		if (start_ns && start_ns >= range.since_ns &&
		    start_ns < (range.until_ns ?: U64_MAX))
			funcprof_strings_addf(&paths, "%s%s%s", folder,
					      funcprof_ends_with(folder, "/") ? "" : "/",
					      names.items[i]);
	}
	if (paths.count)
		qsort(paths.items, paths.count, sizeof(*paths.items), funcprof_compare_strings);
	return paths;
}

bool funcprof_is_folder(const char *name)
{
	struct stat status;

	return strcmp(name, "-") && !stat(name, &status) && S_ISDIR(status.st_mode);
}

static char *format_start(char buffer[DATE_MAX], const char *path)
{
	time_t seconds = funcprof_interval_start(path) / NSEC_PER_SEC;
	struct tm tm;

	strftime(buffer, DATE_MAX, "%F %T %z", localtime_r(&seconds, &tm));
	return buffer;
}

static int explain_absence(const char *folder)
{
	struct strings all __free(strings) = funcprof_list_intervals(folder, (struct time_range){});
	char first[DATE_MAX], last[DATE_MAX];

	if (access(folder, R_OK))
		return funcprof_error("cannot read %s: %m", folder);
	if (!all.count)
		return funcprof_error("%s is a folder with no profile of funcprof monitor; %s",
				      folder, "name a file in it");
	return funcprof_error("no interval in %s began in that range; choose one from %s to %s",
			      folder, format_start(first, all.items[0]),
			      format_start(last, all.items[all.count - 1]));
}

int funcprof_add_inputs(struct strings *files, const char *name, struct time_range range)
{
	struct strings paths __free(strings) = {};

	if (!funcprof_is_folder(name)) {
		if (range.since_ns || range.until_ns)
			return funcprof_error("--since and --until need a folder of %s; %s is none",
					      "funcprof monitor", name);
		funcprof_strings_add(files, name);
		return 0;
	}
	paths = funcprof_list_intervals(name, range);
	for (size_t i = 0; i < paths.count; i++)
		funcprof_strings_add(files, paths.items[i]);
	return paths.count ? 0 : explain_absence(name);
}

/* A running monitor may have removed the oldest since they were listed. */
static int add_up(struct profile **sum, const struct strings *files)
{
	for (size_t i = 0; i < files->count; i++) {
		struct profile *next;

		if (i + 1 < files->count && access(files->items[i], F_OK))
			continue;
		next = funcprof_load(files->items[i]);
		if (!next || (*sum && funcprof_merge(sum, next)))
			return -1;
		*sum = *sum ?: next;
	}
	return 0;
}

struct profile *funcprof_load_range(const char *name, struct time_range range)
{
	struct strings files __free(strings) = {};
	char first[DATE_MAX], last[DATE_MAX];
	struct profile *sum = NULL;

	if (funcprof_add_inputs(&files, name, range) || add_up(&sum, &files)) {
		funcprof_profile_free(sum);
		return NULL;
	}
	if (sum && funcprof_is_folder(name)) {
		free(sum->name);
		sum->name = funcprof_strdup(name);
		funcprof_set(&sum->settings, "intervals", "%zu, which began from %s to %s",
			     files.count, format_start(first, files.items[0]),
			     format_start(last, files.items[files.count - 1]));
	}
	return sum;
}
