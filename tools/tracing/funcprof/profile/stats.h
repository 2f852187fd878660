/* SPDX-License-Identifier: GPL-2.0 */
/* Arithmetic on rows and histograms. */
#ifndef FUNCPROF_STATS_H
#define FUNCPROF_STATS_H

#include "profile/profile.h"

#define METRICS_PERCENTILES (BIT(METRIC_P50) | BIT(METRIC_P90) | BIT(METRIC_P99))
/* Those that describe single calls, and so mean nothing until one has completed. */
#define METRICS_PER_CALL (BIT(METRIC_MIN) | BIT(METRIC_AVG) | BIT(METRIC_MAX) | \
			  BIT(METRIC_STDDEV) | METRICS_PERCENTILES)
#define METRICS_COUNTS (BIT(METRIC_HITS) | BIT(METRIC_OPEN) | BIT(METRIC_UNTIMED) | \
			BIT(METRIC_PARTIAL))
/* Those that are 0 in a profile that lacks them. */
#define METRICS_OPTIONAL (BIT(METRIC_ERROR) | BIT(METRIC_PARTIAL))

/*
 * Makes @into the row of both sets of calls. Percentiles cannot be had from two
 * rows: those of the larger set stay, until funcprof_set_percentiles().
 */
void funcprof_combine(u64 into[NR_METRICS], const u64 from[NR_METRICS]);

/*
 * For a timed row of trace_stat, which has no column of open calls. Its average may be that of the
 * completed calls, and so tell how many they are.
 */
void funcprof_infer_open_calls(u64 value[NR_METRICS]);

/* After these two, call funcprof_tidy() on the function. */
void funcprof_add_bucket(struct function *function, struct bucket bucket);
void funcprof_add_cpu_row(struct function *function, u32 cpu, const u64 value[NR_METRICS]);
/* Sorts its buckets and per-CPU rows, and adds up those that coincide or overlap. */
void funcprof_tidy(struct function *function);
/* Only the buckets. With @widen, those that overlap become one, which blurs nothing. */
void funcprof_tidy_buckets(struct function *function, bool widen);

/* From its histogram, if it has one. */
void funcprof_set_percentiles(struct function *function);

/* The sum of a column over all rows. */
u64 funcprof_sum(const struct profile *profile, enum metric metric);
/* What the hook added to each call, from the status; 0 if that is not known. */
double funcprof_cost_ns(const struct profile *profile);
/* What the whole run cost. Where the status does not say, that of the recorded calls. */
u64 funcprof_overhead_ns(const struct profile *profile);
/* Whether the times among a function's @value could be off by more than about a quarter. */
bool funcprof_is_rough(const u64 *value);
#define ROUGH_REASON "over a fifth of what was measured was the profiler's cost."
#define PARTIAL_REASON "--overhead unhooked it, so its figures stop part-way."
/* The CPU time of the machine's work, without the profiler's. */
double funcprof_work_ns(const struct profile *profile);
/* How many times as much CPU time the machine's work took as it would have; or 0. */
double funcprof_slowdown(const struct profile *profile);
/* Whether a key of the status is one that adds up over time. */
bool funcprof_is_counter(const char *key);

/* interval.c, for two readings of a running profile: whether somebody has started it afresh. */
bool funcprof_was_restarted(const struct profile *before, const struct profile *after);
/*
 * If not: raises each sum in @after that is below what it was, as an estimate can be. The
 * intervals between readings then add up to the last reading.
 */
void funcprof_hold_up(struct profile *after, const struct profile *before);
/* What happened between the two. */
struct profile *funcprof_interval(const struct profile *before, const struct profile *after);

#endif
