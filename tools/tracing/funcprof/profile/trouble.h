/* SPDX-License-Identifier: GPL-2.0 */
/* What the status of the profiler, or of a collector, says went wrong during a run. */
#ifndef FUNCPROF_TROUBLE_H
#define FUNCPROF_TROUBLE_H

#include "profile/profile.h"

/* A key and its text, in a list that ends with an empty one. */
struct phrase {
	const char *key, *text;
};

/*
 * Adds a sentence, after @prefix, for each loss and for each thing that puts the figures in
 * doubt. @losses says what follows a count; after one that ends in ": " comes why memory was short.
 */
void funcprof_describe_trouble(const struct pairs *status, const char *prefix,
			       const struct phrase *losses, struct strings *lines);
/* Counters add up, trouble in either run stays, and any other key only if both agree on it. */
void funcprof_merge_status(struct pairs *sum, const struct pairs *from);

#endif
