/* SPDX-License-Identifier: GPL-2.0 */
/* What the status of the profiler, or of a collector, says went wrong during a run. */
#ifndef FUNCPROF_TROUBLE_H
#define FUNCPROF_TROUBLE_H

#include "profile/profile.h"

/* Why there was no memory for something, and the remedy. It follows "for lack of memory: ". */
const char *funcprof_memory_cause(const struct pairs *status);
/* Adds a sentence, after @prefix, for each thing that puts the counts or the times in doubt. */
void funcprof_describe_doubts(const struct pairs *status, const char *prefix,
			      struct strings *lines);
/* Gives @sum what holds for both runs, of the keys that are not plain counters. */
void funcprof_merge_trouble(struct pairs *sum, const struct pairs *from);
/* Whether @key is one of those. */
bool funcprof_is_trouble(const char *key);

#endif
