/* SPDX-License-Identifier: GPL-2.0 */
/* The lock waits of a profile, which three of its sections hold. */
#ifndef FUNCPROF_PROFILE_LOCKS_H
#define FUNCPROF_PROFILE_LOCKS_H

#include "profile/profile.h"
#include "profile/rows.h"

#define LOCK_WAITS "lock_waits"
#define LOCK_HISTOGRAMS "lock_histograms"
#define LOCK_STATUS "lock_status"

struct lock_waits {
	struct rows waits;		/* as funcprof/locks/waits */
	struct rows status;		/* one row, or none */

	/* private */
	struct bucket *buckets;		/* by id, then rising */
	u64 *ids;			/* of each bucket's row */
	size_t nr_buckets;
};

/* An error if @profile has none, or if they are damaged. Free them in any case. */
int funcprof_locks_load(struct lock_waits *locks, const struct profile *profile);
void funcprof_locks_free(struct lock_waits *locks);
/* Keep the numbers in @text, which is funcprof/locks/status, as a table. Frees @text. */
void funcprof_locks_set_status(struct profile *profile, char *text);

/* Returns the number of buckets of a row of locks->waits. */
size_t funcprof_locks_histogram(const struct lock_waits *locks, size_t row,
				const struct bucket **buckets);

#endif
