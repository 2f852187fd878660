/* SPDX-License-Identifier: GPL-2.0 */
/* The options of the verbs that run something in the kernel. */
#ifndef FUNCPROF_CMD_CAPTURE_H
#define FUNCPROF_CMD_CAPTURE_H

#include "capture/profiler.h"
#include "cmd/shared.h"

/* -d, --inherit and the command. Its input is a struct workload *. */
extern const struct argp funcprof_workload_argp;
/* Those, and which functions, tasks and CPUs to profile. Its input is a struct profiler *. */
extern const struct argp funcprof_profiler_argp;
/* --overhead, with the same input. The verb must wait with funcprof_profiler_wait(). */
extern const struct argp funcprof_budget_argp;

/* Adds the processes of -p. */
int funcprof_parse_pids(struct workload *workload, const char *list);
/* Whether any option has narrowed or changed what is profiled. */
bool funcprof_profiler_is_custom(const struct profiler *profiler);

/*
 * record-repeat.c: forks @runs children, each once the last has ended well. In a child, returns
 * @file with the run's number in it, to be freed. In the parent, sets *@status and returns NULL.
 */
char *funcprof_fork_runs(const char *file, u64 runs, int *status);

/*
 * Something that record runs beside the profiler, and saves as sections of the
 * profile; report shows those with no further code. A file adds one with
 * FUNCPROF_COLLECTOR(), if a descriptor's plain option will not do for it.
 * Each function does nothing unless its options ask.
 */
struct collector {
	/* Its options for record. It keeps their values itself. */
	const struct argp *argp;
	/* Before the profiler starts. funcprof_tracefs_set() gets all put back. */
	int (*start)(void);
	/* After the profiler has stopped: stop, and call funcprof_set_section(). */
	int (*save)(struct profile *profile, const struct debug_options *debug_options);
	/* Optional. Just inside the profiler's run, to leave out its patching of the kernel. */
	int (*set_running)(bool running);
	/* Optional. Whatever has failed, before tracefs is put back: close its files there. */
	void (*close)(void);
};

#define FUNCPROF_COLLECTOR(collector) FUNCPROF_REGISTER(funcprof_collectors, collector)

extern const struct collector *const __start_funcprof_collectors[] __weak;
extern const struct collector *const __stop_funcprof_collectors[] __weak;
#define COLLECTORS_START __start_funcprof_collectors
#define COLLECTORS_END __stop_funcprof_collectors

#endif
