// SPDX-License-Identifier: GPL-2.0
/*
 * funcprof monitor: leave the profiler on, and save a profile for each interval.
 *
 * The profiler never stops. An interval is the difference between two readings of it, and each
 * reading ends one interval and begins the next, so no call is lost or counted twice.
 */
#include <errno.h>
#include <fnmatch.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/output.h"
#include "base/units.h"
#include "capture/changes.h"
#include "capture/collector.h"
#include "cmd/capture.h"
#include "cmd/waiting.h"
#include "collectors/collectors.h"
#include "export/counters.h"
#include "profile/merge.h"
#include "profile/stats.h"
#include "view/summary.h"

#define COUNTERS_FILE "funcprof.prom"
#define DEFAULT_OVERHEAD_PERCENT 2
#define DEFAULT_INTERVAL_NS (60 * NSEC_PER_SEC)
#define MIN_INTERVAL_NS (10 * NSEC_PER_MSEC)
#define DEFAULT_KEEP 1440
#define MAX_KEEP 1000000
#define DEFAULT_TOP 100
#define MAX_TOP 10000

/* The collectors that it can run, each with the option of its name. */
static const char *const collectors[] = { "locks", "irqs", "irqsoff", "preemptoff" };

struct monitor {
	struct profiler profiler;
	const char *folder;
	u64 keep;
	const struct descriptor *wanted[ARRAY_SIZE(collectors)];
	struct counters counters;

	struct profile *last;		/* the latest reading */
	struct profile *saved;		/* the one up to which all is saved; may be the same */
	u64 saved_until_ns;		/* when that was read, since 1970 */
	struct profile *unsaved;	/* what the collectors have had since */
	bool cannot_save, cannot_tell;	/* whether the last write of each file failed */
};

enum {
	OPTION_DIR = OPTION_LONG_ONLY, OPTION_KEEP, OPTION_TOP, OPTION_LABEL, OPTION_COLLECTORS,
};

static error_t parse(int key, char *arg, struct argp_state *state)
{
	struct monitor *monitor = state->input;
	struct counters *counters = &monitor->counters;

	switch (key) {
	case ARGP_KEY_INIT:
		state->child_inputs[0] = &monitor->profiler;
		state->child_inputs[1] = &monitor->profiler;
		return 0;
	case OPTION_DIR:
		monitor->folder = arg;
		return 0;
	case 'I':
		if (funcprof_parse_duration("--interval", arg, NSEC_PER_USEC,
					    &counters->interval_ns))
			return -1;
		return counters->interval_ns >= MIN_INTERVAL_NS ? 0 :
		       funcprof_error("--interval must be at least 10ms; try 60s");
	case OPTION_KEEP:
		return funcprof_parse_number("--keep", arg, 1, MAX_KEEP, &monitor->keep);
	case OPTION_TOP:
		return funcprof_parse_number("--top", arg, 1, MAX_TOP, &counters->export.top);
	case OPTION_LABEL:
		return funcprof_add_label(&counters->export, arg);
	case 'H':
		return funcprof_parse_patterns("--histogram", arg, &counters->histograms.include) ?:
		       funcprof_parse_patterns("--histogram", arg, &monitor->profiler.kept);
	case OPTION_COLLECTORS ... OPTION_COLLECTORS + ARRAY_SIZE(collectors) - 1:
		key -= OPTION_COLLECTORS;
		monitor->wanted[key] = funcprof_descriptor_in(collectors[key]);
		return 0;
	case ARGP_KEY_END:
		return monitor->folder && *monitor->folder ? 0 :
		       funcprof_error("name a folder for the profiles: --dir /var/lib/funcprof");
	}
	return ARGP_ERR_UNKNOWN;
}

static const struct argp argp = {
	.options = (const struct argp_option[]){
		{ "dir", OPTION_DIR, "DIR", 0, "Where to keep the profiles and " COUNTERS_FILE, 0 },
		{ "interval", 'I', "TIME", 0, "How much time each covers (60s)", 0 },
		{ "keep", OPTION_KEEP, "N", 0, "Remove all but the newest N (1440)", 0 },
		{ "histogram", 'H', "GLOB", 0,
		  "Give Prometheus the durations of these functions, and never unhook them", 0 },
		{ "top", OPTION_TOP, "N", 0, "Give it counters for N other functions (100)", 0 },
		{ "label", OPTION_LABEL, "NAME=VALUE", 0, "Add a label to every series", 0 },
		{ "locks", OPTION_COLLECTORS, NULL, 0, "Also the lock waits of all tasks", 0 },
		{ "irqs", OPTION_COLLECTORS + 1, NULL, 0, "Also the interrupt handlers", 0 },
		{ "irqsoff", OPTION_COLLECTORS + 2, NULL, 0, "Also time with interrupts off", 0 },
		{ "preemptoff", OPTION_COLLECTORS + 3, NULL, 0, "And that with preemption off", 0 },
		{}
	},
	.parser = parse,
	.args_doc = "--dir DIR [-- COMMAND [ARG...]]",
	.doc = "Sample the kernel within a budget, and save a profile an interval.\vExamples:\n"
	       "  funcprof monitor --dir /var/lib/funcprof --interval 60s\n"
	       "  funcprof monitor --dir watch --overhead 1% --locks -H vfs_fsync_range\n"
	       "  funcprof report watch --since 03:00 --until 03:10",
	.children = (const struct argp_child[]){
		{ .argp = &funcprof_profiler_argp }, { .argp = &funcprof_budget_argp }, {}
	},
};

/* What a monitor that was killed while it wrote has left; see base/output.c. */
static void remove_leftovers(const char *folder)
{
	struct strings names __free(strings) = funcprof_list_folder(folder);

	for (size_t i = 0; i < names.count; i++) {
		char *path __free(free) = funcprof_asprintf("%s/%s", folder, names.items[i]);

		if (!fnmatch(FOLDER_PREFIX "[0-9]*T*Z" FOLDER_SUFFIX ".??????", names.items[i], 0))
			unlink(path);
	}
}

/* If the clock has been set back, the newest profile has not the last name. */
static void remove_oldest(const struct monitor *monitor, const char *newest)
{
	struct strings paths __free(strings) = funcprof_list_intervals(monitor->folder,
								       (struct time_range){});
	u64 excess = sub_sat(paths.count, monitor->keep);

	for (size_t i = 0; i < paths.count && excess; i++) {
		if (!strcmp(basename(paths.items[i]), basename(newest)))
			continue;
		excess--;
		if (unlink(paths.items[i]) && errno != ENOENT) {
			funcprof_warn("cannot remove %s: %m", paths.items[i]);
			return;
		}
	}
}

/* Says when writing begins to fail, with the muted error, and when it works again. */
static void follow_writes(bool *failing, bool failed, const char *what)
{
	const char *error = funcprof_last_error();

	if (failed && !*failing)
		funcprof_warn("%.*s; trying again at each interval, with nothing lost",
			      (int)strcspn(error, ";"), error);
	else if (!failed && *failing)
		funcprof_note("%s can be written again", what);
	*failing = failed;
}

static void set_saved(struct monitor *monitor, struct profile *reading)
{
	if (monitor->saved != monitor->last)
		funcprof_profile_free(monitor->saved);
	monitor->saved = reading;
}

/* All since the last one that could be saved. The latest reading was taken at @read_ns. */
static void save_interval(struct monitor *monitor, u64 read_ns)
{
	struct profile *interval __free(profile) = funcprof_interval(monitor->saved, monitor->last);
	char *path __free(free) = funcprof_interval_path(monitor->folder, monitor->saved_until_ns);
	bool failed;

	funcprof_copy_pairs(&interval->settings, &monitor->last->settings);
	funcprof_copy_pairs(&interval->build_ids, &monitor->last->build_ids);
	funcprof_swap_sections(interval, monitor->unsaved);
	funcprof_mute(true);
	failed = funcprof_save(interval, path);
	funcprof_mute(false);
	follow_writes(&monitor->cannot_save, failed, "the profiles");
	if (failed) {
		funcprof_swap_sections(interval, monitor->unsaved);
		monitor->counters.failed_saves++;
		return;
	}

	monitor->counters.saved++;
	set_saved(monitor, monitor->last);
	/* Two names must differ, however close the readings. */
	if (read_ns / NSEC_PER_MSEC == monitor->saved_until_ns / NSEC_PER_MSEC)
		read_ns += NSEC_PER_MSEC;
	monitor->saved_until_ns = read_ns;
	remove_oldest(monitor, path);
}

static void tell_prometheus(struct monitor *monitor, const struct profile *interval)
{
	char *path __free(free) = funcprof_asprintf("%s/" COUNTERS_FILE, monitor->folder);
	struct counters *counters = &monitor->counters;
	struct output output;
	bool failed;

	counters->export.profile = monitor->last;
	counters->export.date = funcprof_date_now_ns() / NSEC_PER_SEC;
	counters->interval = interval;
	counters->own_cpu_ns = funcprof_own_cpu_ns();
	funcprof_mute(true);
	failed = funcprof_output_open(&output, path);
	if (!failed) {
		funcprof_write_counters(counters, output.file);
		failed = funcprof_output_commit(&output);
	}
	funcprof_mute(false);
	follow_writes(&monitor->cannot_tell, failed, COUNTERS_FILE);
}

/* A collector's longest durations cannot be had by subtraction, so it starts afresh. */
static int read_collectors(struct monitor *monitor, struct profile *reading)
{
	struct profile *data __free(profile) = funcprof_profile_new("the collectors' data");

	for (size_t i = 0; i < ARRAY_SIZE(collectors); i++) {
		const struct descriptor *collector = monitor->wanted[i];

		if (collector && (funcprof_collector_stop(collector) ||
				  funcprof_collector_read(collector, data) ||
				  (monitor->counters.running &&
				   funcprof_tracefs_write(path_of(collector, "enable"), "1"))))
			return -1;
	}
	funcprof_copy_pairs(&reading->build_ids, &data->build_ids);
	return funcprof_count_collectors(&monitor->counters, data) ?:
	       funcprof_merge_sections(monitor->unsaved, data);
}

static int end_interval(struct monitor *monitor)
{
	u64 read_ns = funcprof_date_now_ns();
	struct profile *now = funcprof_snapshot(&monitor->profiler, SNAPSHOT_HISTOGRAMS);
	struct profile *interval __free(profile) = NULL;

	if (!now || read_collectors(monitor, now)) {
		funcprof_profile_free(now);
		return -1;
	}
	funcprof_describe_machine(now, &monitor->last->build_ids);
	if (funcprof_was_restarted(monitor->last, now)) {
		funcprof_warn("somebody else restarted the profiler, so this interval lacks calls");
		set_saved(monitor, funcprof_profile_new(""));
	} else {
		funcprof_hold_up(now, monitor->last);
	}

	interval = funcprof_interval(monitor->last, now);
	if (monitor->last != monitor->saved)
		funcprof_profile_free(monitor->last);
	monitor->last = now;
	save_interval(monitor, read_ns);
	tell_prometheus(monitor, interval);
	return 0;
}

static int check_histograms(const struct monitor *monitor)
{
	struct selection selection = {};
	size_t count = 0;
	int result;

	if (!monitor->counters.histograms.include.count)
		return 0;
	result = funcprof_select(&selection, &monitor->counters.histograms, &(struct strings){}) ?:
		 funcprof_selection_load(&selection);
	for (size_t i = 0; !result && i < selection.available->nr_functions; i++) {
		const struct function *function = selection.available->functions[i];

		if (!selection.chosen[function->index])
			continue;
		if (!funcprof_filter_passes(&monitor->profiler.filter, function->name,
					    function->module))
			result = funcprof_error("--histogram %s: -f, -x or -m leaves it out; %s",
						function->name, "have it profiled too");
		count++;
	}
	funcprof_selection_free(&selection);
	if (!result && count > MAX_HISTOGRAMS)
		return funcprof_error("--histogram matches %zu functions; choose at most %d", count,
				      MAX_HISTOGRAMS);
	return result;
}

static int prepare_collector(const struct descriptor *collector)
{
	struct pairs settings __free(pairs) = {};

	if (collector == &funcprof_locks)
		funcprof_settle_choice(&settings, collector);
	return funcprof_collector_prepare(collector, &settings);
}

static int start(struct monitor *monitor)
{
	if (funcprof_profiler_check(&monitor->profiler) || check_histograms(monitor))
		return -1;
	if ((mkdir(monitor->folder, 0777) && errno != EEXIST) || access(monitor->folder, W_OK))
		return funcprof_error("cannot write to %s: %m; choose another --dir",
				      monitor->folder);
	if (!funcprof_is_folder(monitor->folder))
		return funcprof_error("%s is not a folder; choose another --dir", monitor->folder);
	if (funcprof_profiler_prepare(&monitor->profiler))
		return -1;
	for (size_t i = 0; i < ARRAY_SIZE(collectors); i++)
		if (monitor->wanted[i] && prepare_collector(monitor->wanted[i]))
			return -1;

	remove_leftovers(monitor->folder);
	if (funcprof_profiler_start(&monitor->profiler))
		return -1;
	monitor->saved_until_ns = funcprof_date_now_ns();
	for (size_t i = 0; i < ARRAY_SIZE(collectors); i++)
		if (monitor->wanted[i] && funcprof_collector_start(monitor->wanted[i]))
			return -1;
	return funcprof_workload_start(&monitor->profiler.workload);
}

static int watch(struct monitor *monitor)
{
	u64 interval_ns = monitor->counters.interval_ns, due_ns;
	int wake = WAKE_TIMEOUT;

	if (start(monitor))
		return -1;
	funcprof_note("monitoring into %s; Ctrl-C stops", monitor->folder);
	monitor->counters.running = true;
	due_ns = add_sat(funcprof_now_ns(), interval_ns);
	while (wake != WAKE_END) {
		wake = funcprof_profiler_wait(&monitor->profiler, due_ns, -1);
		if (wake < 0)
			return -1;
		if (wake != WAKE_TIMEOUT)
			continue;
		if (funcprof_tracefs_is(PROFILER_SWITCH, "0"))
			break;
		if (end_interval(monitor))
			return -1;
		/* Intervals that have been slept through are not made up for. */
		due_ns += interval_ns * (1 + (funcprof_now_ns() - due_ns) / interval_ns);
	}

	monitor->counters.running = false;
	if (funcprof_profiler_stop(&monitor->profiler) || end_interval(monitor))
		return -1;
	funcprof_warn_of_losses(monitor->last);
	funcprof_advise_on_cost(monitor->last);
	if (monitor->cannot_save)
		return funcprof_error("the last calls could not be saved; free space in %s\n%s",
				      monitor->folder,
				      "funcprof record --snapshot has the whole run.");
	funcprof_note("saved %llu profile%s in %s", monitor->counters.saved,
		      monitor->counters.saved == 1 ? "" : "s", monitor->folder);
	return wake == WAKE_END ? 0 : -1;
}

static int run(int argc, char **argv)
{
	struct monitor monitor = {
		.profiler = { .sample = true, .overhead_percent = DEFAULT_OVERHEAD_PERCENT },
		.keep = DEFAULT_KEEP,
		.counters = { .export.top = DEFAULT_TOP, .interval_ns = DEFAULT_INTERVAL_NS },
		.last = funcprof_profile_new(""),
		.saved = funcprof_profile_new(""),
		.unsaved = funcprof_profile_new("the collectors' data"),
	};
	int result = funcprof_parse_args(&argp, argc, argv, &monitor) ?: watch(&monitor);

	set_saved(&monitor, NULL);
	funcprof_profile_free(monitor.last);
	funcprof_profile_free(monitor.unsaved);
	funcprof_counters_free(&monitor.counters);
	return funcprof_profiler_finish(&monitor.profiler, result);
}

FUNCPROF_VERB(monitor, "Stay on, with a profile for each interval and counters for Prometheus",
	      &argp, run, NULL);
