/* SPDX-License-Identifier: GPL-2.0 */
/* Running the kernel's function profiler, ours or the stock one, and reading it. */
#ifndef FUNCPROF_PROFILER_H
#define FUNCPROF_PROFILER_H

#include "capture/selection.h"
#include "capture/workload.h"

#define PROFILER_SWITCH "function_profile_enabled"
#define SAMPLE_PERIOD_FILE "funcprof/sample_period"

/* What the user asked for. A NULL string is the kernel's default. */
struct profiler {
	struct filter filter;
	struct strings roots;
	const char *subtree_depth, *cgroup, *cpus, *path_root, *max_memory_kb;
	bool all_tasks, count, paths, sample, no_compensate;
	double overhead_percent;	/* 0 for no budget */
	struct strings kept;		/* patterns of the functions that it must not unhook */
	struct workload workload;

	struct selection selection;
	struct strings auto_excluded;	/* as NAME:mod:MODULE */
	/* private */
	bool stock;
	struct budget *budget;		/* see budget.c */
	struct profile *notes;		/* settings and build ids, until there is a profile */
	u64 started_ns, stopped_ns;
};

/* Whether our process ids are the ones that ftrace knows. */
bool funcprof_in_initial_pid_namespace(void);
/* Whether the kernel has the return hook, without which it only counts. */
bool funcprof_can_time(void);
/* An error if a function tracer is in use, since it has the top level's filters. */
int funcprof_check_tracer(void);

/* Finds the profiler and resolves the patterns. Changes nothing. */
int funcprof_profiler_check(struct profiler *profiler);
/*
 * After the check: claims the profiler, forks the command, and makes every
 * setting. Whatever the result, call funcprof_profiler_finish() later.
 */
int funcprof_profiler_prepare(struct profiler *profiler);
int funcprof_profiler_start(struct profiler *profiler);
int funcprof_profiler_stop(struct profiler *profiler);
/* As funcprof_workload_wait(), but keeps to the budget meanwhile. Returns that, or -1. */
int funcprof_profiler_wait(struct profiler *profiler, u64 until_ns, int fd);
/* Puts the settings back, ends the command and frees all. Turns @result into the exit status. */
int funcprof_profiler_finish(struct profiler *profiler, int result);

/* snapshot.c */
enum snapshot_parts {
	SNAPSHOT_BRIEF = 0,		/* the status and the functions */
	SNAPSHOT_HISTOGRAMS = 1, SNAPSHOT_PER_CPU = 2, SNAPSHOT_PATHS = 4, SNAPSHOT_ALL = 7,
};

/* Opens tracefs; an error if it has no profiler. Sets *@stock. */
int funcprof_find_profiler(bool may_mount, bool *stock);
/* What the kernel holds now. @profiler is NULL if somebody else started it. */
struct profile *funcprof_snapshot(const struct profiler *profiler, enum snapshot_parts parts);
/* Only its status, which is cheap to read. */
struct profile *funcprof_snapshot_status(void);
/* Parses a list such as 0-3,8 into PROFILE_MAX_CPUS flags. */
int funcprof_parse_cpus(const char *list, bool *cpus);

/* kernel.c: notes the build ids of the loaded modules. */
void funcprof_note_modules(struct pairs *build_ids);
/* Whether the sysctl kernel.ftrace_enabled is 0, so that no call reaches a profiler. */
bool funcprof_ftrace_is_disabled(void);
/* For the list of -C, which may be NULL. */
void funcprof_warn_of_offline_cpus(const char *list);
/* Sets the keys of a status that name the running kernel. */
void funcprof_describe_kernel(struct pairs *status);
/* Adds what is known of this machine, and keeps the build ids of the modules in use. */
void funcprof_describe_machine(struct profile *profile, const struct pairs *earlier_build_ids);

/* exclude.c: after a warm-up, stops profiling the hot functions that cost less than the hook. */
int funcprof_auto_exclude(struct profiler *profiler);
/* Takes their rows, which hold only the warm-up, out of @profile, and lists them there. */
void funcprof_drop_excluded(const struct profiler *profiler, struct profile *profile);

/* budget.c: --overhead. Each does nothing without it. */
int funcprof_budget_start(struct profiler *profiler);
/* When funcprof_budget_keep() is next due; 0 for never. */
u64 funcprof_budget_due(const struct profiler *profiler);
int funcprof_budget_keep(struct profiler *profiler);
/* Marks the rows whose counts have stopped, and notes in @profile what was given up. */
void funcprof_budget_mark(const struct profiler *profiler, struct profile *profile);
void funcprof_budget_free(struct profiler *profiler);

#endif
