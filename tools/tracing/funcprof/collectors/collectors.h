/* SPDX-License-Identifier: GPL-2.0 */
/* The collectors that have a verb of their own. Any other needs no mention here. */
#ifndef FUNCPROF_COLLECTORS_H
#define FUNCPROF_COLLECTORS_H

#include "profile/descriptor.h"

extern const struct descriptor funcprof_locks, funcprof_irqs, funcprof_irqsoff, funcprof_preemptoff;

/* Columns that the verbs and the HTML report both show. */
#define LOCK_COLUMNS "count total_ns avg_ns max_ns min_ns p50_ns p90_ns p99_ns failed type " \
		     "caller module offset lock lock_id pid task cgroup owner_pid owner " \
		     "stack owner_stack"
#define SUMMARY_COLUMNS "cpu samples total_ns avg_ns p50_ns p90_ns p99_ns max_ns below inside above"
#define WORST_COLUMNS "rank max_ns count cpu pid task end_time start end"

#define SLOW_SECTION "slow_calls"
#define SLOW_SETTING "slow_threshold_ns"

#endif
