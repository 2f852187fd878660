/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Making a row of sample mode stand for all calls, timed or not. These may sleep.
 */
#ifndef _FUNCPROF_ESTIMATE_H
#define _FUNCPROF_ESTIMATE_H

#include "collectors/functions/snapshot.h"
#include "hook/sample/sampler.h"

/* Both return 0 or -ENOMEM. The row's memory is in @arena. */
int funcprof_estimate_add(struct funcprof_row *row, const struct funcprof_sampler *sampler,
			  struct funcprof_arena *arena, bool with_histogram);
int funcprof_estimate_finish(struct funcprof_row *row, struct funcprof_arena *arena);

#endif /* _FUNCPROF_ESTIMATE_H */
