/* SPDX-License-Identifier: GPL-2.0 */
/* The trees of slow calls: the table funcprof/slow_trees, which is saved as a section. */
#ifndef FUNCPROF_TREES_H
#define FUNCPROF_TREES_H

#include "profile/profile.h"

#define TREES_SECTION "slow_trees"

/* A call, a switch or an interrupt. Its texts are the section's, with "-" for none. */
struct step {
	const char *function, *module, *retval;
	u64 call, depth, start_ns, duration_ns, sleep_ns, runq_ns;
	size_t size;			/* itself, and the steps under it, which come next */
	/* These are for a root. */
	const char *comm, *arguments;
	u64 time_ns, cpu, tid, missing;
};

struct steps {
	struct step *items;
	size_t count;
};

DEFINE_FREE(steps, struct steps, free(it->items))

/* An error if @profile has no trees, or if they are damaged. Each step is within its caller. */
int funcprof_read_steps(struct steps *steps, const struct profile *profile);

#endif
