/* SPDX-License-Identifier: GPL-2.0 */
/* Running the kernel's lock-wait collector, and reading it. */
#ifndef FUNCPROF_CAPTURE_LOCKS_H
#define FUNCPROF_CAPTURE_LOCKS_H

#include "profile/profile.h"

/* What the user asked for. Empty or NULL is the kernel's default. */
struct lock_request {
	struct strings groups, types, names, pids;
	const char *cgroup, *max_memory_kb;
	u64 filter_ns;
};

/* Claims the collector, makes every setting and starts it, until funcprof_tracefs_restore(). */
int funcprof_locks_start(const struct lock_request *request);
/* Stops it, and adds its sections to @profile. */
int funcprof_locks_collect(struct profile *profile);
void funcprof_lock_request_free(struct lock_request *request);

#endif
