/* SPDX-License-Identifier: GPL-2.0 */
/* The collectors that have a verb of their own. Any other needs no mention here. */
#ifndef FUNCPROF_COLLECTORS_H
#define FUNCPROF_COLLECTORS_H

#include "profile/descriptor.h"

extern const struct descriptor funcprof_locks, funcprof_irqs, funcprof_irqsoff, funcprof_preemptoff;
extern const struct descriptor funcprof_waits, funcprof_errors, funcprof_by_arg;

/* For a collector with a table of waits and a duration filter. */
char *funcprof_describe_waits(const struct profile *profile, const struct descriptor *descriptor);

/* Columns that the verbs and the HTML report both show. */
#define SUMMARY_COLUMNS "cpu samples total_ns avg_ns p50_ns p90_ns p99_ns max_ns below inside above"
#define WORST_COLUMNS "rank max_ns count cpu pid task end_time start end"

#define SLOW_SECTION "slow_calls"
#define SLOW_SETTING "slow_threshold_ns"

#endif
