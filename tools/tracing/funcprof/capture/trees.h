/* SPDX-License-Identifier: GPL-2.0 */
/* Taking the trees of slow calls from the kernel. */
#ifndef FUNCPROF_CAPTURE_TREES_H
#define FUNCPROF_CAPTURE_TREES_H

#include "profile/trees.h"

#define TREE_CALLS_FILE "funcprof/slow_tree_calls"
#define TREE_CALLS_DEFAULT 10000
#define TREE_CALLS_MAX 1000000

/* After the slow-call threshold is set. Until funcprof_tracefs_restore(). */
int funcprof_set_tree_calls(u64 calls);
/* For a run that may not have set it. */
int funcprof_settle_tree_calls(void);
/* Makes those that the kernel holds the section of @profile. With @discard, it then frees them. */
int funcprof_take_trees(struct profile *profile, bool discard);
/* Notes in the status of @profile how many slow calls have no tree. */
int funcprof_note_lost_trees(struct profile *profile);

#endif
