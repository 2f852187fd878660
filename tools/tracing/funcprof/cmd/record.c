// SPDX-License-Identifier: GPL-2.0
/* funcprof record: run the profiler and save the profile. */
#include <string.h>

#include "base/output.h"
#include "base/text.h"
#include "base/units.h"
#include "capture/changes.h"
#include "cmd/capture.h"
#include "profile/runs.h"
#include "profile/stats.h"
#include "view/summary.h"

#define DEFAULT_WARM_UP_NS (500 * NSEC_PER_MSEC)
#define OWN_CHILDREN 2
#define MAX_COLLECTORS 16

struct record {
	struct profiler profiler;
	const char *file;
	struct output output;
	u64 warm_up_ns;			/* 0 without --auto-exclude */
	u64 runs;			/* 0 without --repeat */
	bool dry_run, snapshot;
};

enum {
	OPTION_PATHS = OPTION_LONG_ONLY, OPTION_PATH_ROOT, OPTION_AUTO_EXCLUDE, OPTION_DRY_RUN,
	OPTION_SNAPSHOT, OPTION_REPEAT,
};

static int check_options(struct record *record)
{
	struct profiler *profiler = &record->profiler;

	if (profiler->count && (profiler->paths || record->warm_up_ns))
		return funcprof_error("%s needs times, which --count does not take",
				      profiler->paths ? "--paths" : "--auto-exclude");
	if (profiler->sample && record->warm_up_ns)
		return funcprof_error("--auto-exclude is for timing every call; %s",
				      "with --sample, use --overhead");
	if (record->snapshot && (funcprof_profiler_is_custom(profiler) || record->warm_up_ns ||
				 profiler->workload.duration_ns || record->dry_run))
		return funcprof_error("--snapshot saves what is there; %s",
				      "leave out the command and the options to measure");
	if (record->runs && !profiler->workload.command && !profiler->workload.duration_ns)
		return funcprof_error("--repeat needs runs that end; give a command, or -d");
	if (record->runs && (record->dry_run || !strcmp(record->file, "-")))
		return funcprof_error("--repeat saves a file for each run; leave out %s",
				      record->dry_run ? "--dry-run" : "-o -");
	profiler->workload.quiet_command = !strcmp(record->file, "-");
	return funcprof_check_profile_output(record->file);
}

static error_t parse(int key, char *arg, struct argp_state *state)
{
	static const char *const path_roots[] = { "none", "task", "cgroup", NULL };
	struct record *record = state->input;

	switch (key) {
	case ARGP_KEY_INIT:
		state->child_inputs[0] = &record->profiler;
		state->child_inputs[1] = &record->profiler;
		return 0;
	case 'o':
		record->file = arg;
		return 0;
	case OPTION_PATHS:
		record->profiler.paths = true;
		return 0;
	case OPTION_PATH_ROOT:
		record->profiler.paths = true;
		record->profiler.path_root = arg;
		return funcprof_choose("--path-root", arg, path_roots) < 0 ? -1 : 0;
	case OPTION_AUTO_EXCLUDE:
		record->warm_up_ns = DEFAULT_WARM_UP_NS;
		if (arg && funcprof_parse_duration("--auto-exclude", arg, NSEC_PER_USEC,
						   &record->warm_up_ns))
			return -1;
		return record->warm_up_ns ? 0 : funcprof_error("the warm-up must be above 0");
	case OPTION_DRY_RUN:
		record->dry_run = true;
		return 0;
	case OPTION_SNAPSHOT:
		record->snapshot = true;
		return 0;
	case OPTION_REPEAT:
		return funcprof_parse_number("--repeat", arg, 1, MAX_RUNS, &record->runs);
	case ARGP_KEY_SUCCESS:
		return check_options(record);
	}
	return ARGP_ERR_UNKNOWN;
}

static struct argp_child children[OWN_CHILDREN + MAX_COLLECTORS + 1] = {
	{ .argp = &funcprof_profiler_argp }, { .argp = &funcprof_budget_argp },
};

/* Before main(), so that completion sees the collectors' options too. */
static __constructor void add_collectors_options(void)
{
	size_t count = OWN_CHILDREN;

	for (const struct collector *const *at = COLLECTORS_START; at < COLLECTORS_END; at++)
		if (count < OWN_CHILDREN + MAX_COLLECTORS)
			children[count++].argp = (*at)->argp;
}

static const struct argp argp = {
	.options = (const struct argp_option[]){
		{ "output", 'o', "FILE", 0, "Where to save (" PROFILE_DEFAULT_FILE ")", 0 },
		{ "paths", OPTION_PATHS, NULL, 0, "Keep call paths, for call and flame graphs", 0 },
		{ "path-root", OPTION_PATH_ROOT, "none|task|cgroup", 0,
		  "Keep call paths, each under its task or cgroup", 0 },
		{ "auto-exclude", OPTION_AUTO_EXCLUDE, "TIME", OPTION_ARG_OPTIONAL,
		  "After a warm-up (500ms), drop hot functions that take less time than the hook",
		  0 },
		{ "repeat", OPTION_REPEAT, "N", 0,
		  "Record N runs, as funcprof.1.data and so on, for diff --before", 0 },
		{ "dry-run", OPTION_DRY_RUN, NULL, 0, "Only list the chosen functions", 0 },
		{ "snapshot", OPTION_SNAPSHOT, NULL, 0,
		  "Save the profile that the kernel holds, and leave it as it is", 0 },
		{}
	},
	.parser = parse,
	.args_doc = "[-- COMMAND [ARG...]]",
	.doc = "Profile the kernel for COMMAND, some processes or the whole system.\vExamples:\n"
	       "  funcprof record -- make\n"
	       "  funcprof record -a --sample -d 10\n"
	       "  funcprof record -f 'ext4_*' -x '*_trace*' -p 1234\n"
	       "  funcprof record --paths -g vfs_read -- cat /etc/passwd",
	.children = children,
};

static int list_functions(struct selection *selection)
{
	size_t count = 0;

	if (funcprof_selection_load(selection))
		return -1;
	for (size_t i = 0; i < selection->available->nr_functions; i++) {
		const struct function *function = selection->available->functions[i];

		if (!selection->chosen[function->index])
			continue;
		count++;
		if (strcmp(function->module, "vmlinux"))
			printf("%s [%s]\n", function->name, function->module);
		else
			puts(function->name);
	}
	funcprof_note("would profile %zu of %zu functions", count,
		      selection->available->nr_functions);
	return 0;
}

/* Find out before the run, but leave no half-made file lying about during it. */
static int try_output(struct record *record)
{
	if (funcprof_output_open(&record->output, record->file))
		return -1;
	if (record->output.temporary)
		funcprof_output_abort(&record->output);
	return 0;
}

static int save(struct record *record, const struct profile *profile)
{
	if (record->output.file || !funcprof_output_open(&record->output, record->file)) {
		funcprof_write(profile, record->output.file);
		if (!funcprof_output_commit(&record->output)) {
			funcprof_warn_of_losses(profile);
			funcprof_note("saved %llu calls of %zu function%s in %s",
				      funcprof_sum(profile, METRIC_HITS), profile->nr_functions,
				      profile->nr_functions == 1 ? "" : "s", record->output.name);
			if (profile->stock)
				funcprof_note("the stock profiler gives %s",
					      "no self time, histograms, paths or modules");
			funcprof_note_gaps(profile);
			funcprof_advise_on_cost(profile);
			return 0;
		}
	}
	funcprof_note("the kernel still holds it: try funcprof record --snapshot -o FILE");
	return -1;
}

static int warm_up(struct record *record)
{
	struct profiler *profiler = &record->profiler;
	u64 until_ns = add_sat(funcprof_now_ns(), record->warm_up_ns);
	enum wake wake;

	/* Without a command, nothing is missed by starting afresh: -d counts from then. */
	if (!profiler->workload.command)
		profiler->workload.deadline_ns = U64_MAX;
	do
		wake = funcprof_workload_wait(&profiler->workload, until_ns, -1);
	while (wake == WAKE_RESIZE);
	if (wake == WAKE_END) {
		funcprof_note("nothing was left out: the run ended within the warm-up");
		return 0;
	}
	if (funcprof_auto_exclude(profiler))
		return -1;
	if (profiler->workload.command)
		return 0;
	if (funcprof_profiler_stop(profiler) || funcprof_profiler_start(profiler))
		return -1;
	funcprof_workload_restart_clock(&profiler->workload);
	return 0;
}

static int set_collectors_running(bool running)
{
	for (const struct collector *const *at = COLLECTORS_START; at < COLLECTORS_END; at++)
		if ((*at)->set_running && (*at)->set_running(running))
			return -1;
	return 0;
}

static int run_profiler(struct record *record)
{
	struct profiler *profiler = &record->profiler;
	struct workload *workload = &profiler->workload;
	int wake;

	if (record->warm_up_ns && profiler->stock)
		return funcprof_error("the stock profiler does not know its own cost; %s",
				      "leave out --auto-exclude");
	if (record->warm_up_ns && funcprof_selection_load(&profiler->selection))
		return -1;
	if (funcprof_profiler_prepare(profiler))
		return -1;
	for (const struct collector *const *at = COLLECTORS_START; at < COLLECTORS_END; at++)
		if ((*at)->start())
			return -1;
	if (funcprof_profiler_start(profiler) || set_collectors_running(true) ||
	    funcprof_workload_start(workload))
		return -1;
	if (!workload->command && !workload->duration_ns)
		funcprof_note("recording; Ctrl-C stops and saves");
	if (record->warm_up_ns && warm_up(record))
		return -1;
	do
		wake = funcprof_profiler_wait(profiler, 0, -1);
	while (wake >= 0 && wake != WAKE_END);
	if (wake < 0)
		return -1;
	return set_collectors_running(false) ?: funcprof_profiler_stop(profiler);
}

static int restore(void)
{
	for (const struct collector *const *at = COLLECTORS_START; at < COLLECTORS_END; at++)
		if ((*at)->close)
			(*at)->close();
	return funcprof_tracefs_restore();
}

/* Only now can a mistyped module be told from one that the command was to load. */
static int check_awaited(const struct profiler *profiler, const struct profile *profile)
{
	const struct filter awaited = { .modules = profiler->selection.awaited };
	const struct strings *patterns = &profiler->filter.include;

	/* For the same reason, a pattern was allowed to match nothing. */
	for (size_t i = 0; i < patterns->count && awaited.modules.count; i++)
		if (!funcprof_is_source_pattern(patterns->items[i]))
			funcprof_require_match(profile, patterns->items[i]);
	if (profile->stock || !funcprof_require_matches(profile, &awaited))
		return 0;
	return funcprof_error("it was not loaded at the start, and did not run; check its name");
}

static int record_profile(struct record *record)
{
	struct profile *profile __free(profile) = NULL;
	int result = 0;

	if (funcprof_profiler_check(&record->profiler))
		return -1;
	if (record->dry_run)
		return list_functions(&record->profiler.selection);
	if (try_output(record) || (!record->snapshot && run_profiler(record)))
		return -1;
	profile = funcprof_snapshot(record->snapshot ? NULL : &record->profiler, SNAPSHOT_ALL);
	if (!profile)
		return -1;
	result = check_awaited(&record->profiler, profile);
	if (result && !profile->nr_functions)
		return -1;
	for (const struct collector *const *at = COLLECTORS_START; at < COLLECTORS_END; at++)
		result |= (*at)->save(profile, &record->profiler.selection.debug_options);
	/* Saving can take any time. If it is to a named pipe, a signal must be able to end it. */
	result |= restore();
	if (record->output.file && record->output.file != stdout)
		funcprof_signals_release();
	result |= save(record, profile);
	return result;
}

static int run(int argc, char **argv)
{
	char *numbered __free(free) = NULL;
	struct record record = { .file = PROFILE_DEFAULT_FILE };
	int status = 0, result = funcprof_parse_args(&argp, argc, argv, &record);

	if (!result && record.runs) {
		numbered = funcprof_fork_runs(record.file, record.runs, &status);
		record.file = numbered;
	}
	if (!result && record.file)
		result = record_profile(&record);
	result |= restore();
	funcprof_output_abort(&record.output);
	return funcprof_profiler_finish(&record.profiler, result) ?: status;
}

FUNCPROF_VERB(record, "Profile a command, some processes or the whole system", &argp, run, NULL);
