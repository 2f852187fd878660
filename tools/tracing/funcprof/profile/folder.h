/* SPDX-License-Identifier: GPL-2.0 */
/* A folder in which funcprof monitor keeps a profile for each interval, named for its start. */
#ifndef FUNCPROF_FOLDER_H
#define FUNCPROF_FOLDER_H

#include "profile/profile.h"

#define FOLDER_PREFIX "funcprof-"
#define FOLDER_SUFFIX ".data"

/* The intervals that began at @since_ns or later, and before @until_ns. 0 is no limit. */
struct time_range {
	u64 since_ns, until_ns;		/* since 1970, as all times here are */
	bool until_is_daily;		/* it was a time of day: the first such after @since_ns */
};

u64 funcprof_date_now_ns(void);
/* A date, a time of day or both, local unless it ends in Z or an offset; or a duration ago. */
int funcprof_parse_date(const char *option, const char *text, u64 *ns);
/* That for --until. */
int funcprof_parse_until(const char *text, struct time_range *range);

/* The path for an interval in @folder. Free it. */
char *funcprof_interval_path(const char *folder, u64 start_ns);
/* When the interval of such a path began; 0 for any other. */
u64 funcprof_interval_start(const char *path);
/* The paths of the folder's profiles in @range, the oldest first. */
struct strings funcprof_list_intervals(const char *folder, struct time_range range);

bool funcprof_is_folder(const char *name);
/* Adds @name; or if that is a folder, its profiles in @range, of which there must be one. */
int funcprof_add_inputs(struct strings *files, const char *name, struct time_range range);
/* As funcprof_load(); a folder's profiles in @range are added up. */
struct profile *funcprof_load_range(const char *name, struct time_range range);

static inline struct profile *funcprof_load_all(const char *name)
{
	return funcprof_load_range(name, (struct time_range){});
}

#endif
