/* SPDX-License-Identifier: GPL-2.0 */
/* Running one of the kernel's collectors, and reading it. */
#ifndef FUNCPROF_CAPTURE_COLLECTOR_H
#define FUNCPROF_CAPTURE_COLLECTOR_H

#include "profile/descriptor.h"

/* Opens tracefs; an error if the kernel lacks the collector. */
int funcprof_collector_find(const struct descriptor *descriptor);
/* The profiler's --max-memory: gives that limit to each collector whose default is lower. */
void funcprof_collectors_raise_memory(u64 kb);
/*
 * Claims it, and makes every setting, until funcprof_tracefs_restore(). Those that are not
 * among @settings get their defaults. An error if somebody else is using it.
 */
int funcprof_collector_prepare(const struct descriptor *descriptor, const struct pairs *settings);
int funcprof_collector_start(const struct descriptor *descriptor);
int funcprof_collector_stop(const struct descriptor *descriptor);
/* Adds what it holds to @profile, with the build ids of the modules that it names. */
int funcprof_collector_read(const struct descriptor *descriptor, struct profile *profile);
/* The same as a new profile, of no function, that says which kernel runs; or NULL. */
struct profile *funcprof_collector_profile(const struct descriptor *descriptor);

#endif
