/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Starting, stopping and freeing the profile. It knows no file system.
 */
#ifndef _FUNCPROF_CONTROL_H
#define _FUNCPROF_CONTROL_H

#include <linux/mutex.h>

#include "hook/tables/profile.h"

/*
 * Guards the three variables below, the scope, and the life of the profile.
 * Taken before ftrace_lock and the CPU hotplug lock.
 */
extern struct mutex funcprof_mutex;

extern struct funcprof_settings funcprof_settings;	/* for the next start */
extern struct funcprof_profile *funcprof_profile;	/* running, stopped or NULL */
extern bool funcprof_running;

/* By enum funcprof_mode, with NULL at the end. */
extern const char * const funcprof_mode_names[];

static inline bool funcprof_mode_is_built(enum funcprof_mode mode)
{
	return IS_ENABLED(CONFIG_FUNCPROF_TIME) || mode == FUNCPROF_MODE_COUNT;
}

int funcprof_start(void);
void funcprof_stop(void);
void funcprof_free(void);

/* conditions.c */
void funcprof_conditions_begin(void);
void funcprof_busy_begin(void);
struct funcprof_conditions funcprof_conditions_now(const struct funcprof_profile *profile);

/* overhead.c */
void funcprof_overhead_begin(void);
u64 funcprof_overhead_ns(void);

/* modules.c */
void funcprof_modules_init(void);

#endif /* _FUNCPROF_CONTROL_H */
