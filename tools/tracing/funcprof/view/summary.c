// SPDX-License-Identifier: GPL-2.0
/* What to know about a profile before trusting its rows. */
#include <stdlib.h>
#include <string.h>

#include "base/text.h"
#include "base/units.h"
#include "profile/stats.h"
#include "profile/trouble.h"
#include "view/summary.h"

/* A longer setting, such as a list of functions, is cut in the summary. */
#define SETTING_MAX "200"

#define HEAVY_SLOWDOWN 1.5

#define INTERRUPT_WORK "Softirq and interrupt work"
#define NO_STACK_CAUSE "their task had no return stack, most likely for lack of memory"
#define NO_STACK_REMEDY "free some, or narrow the run with -p or a command"

void funcprof_describe_losses(const struct profile *profile, struct strings *lines)
{
	static const struct phrase losses[] = {
		{ "lost_memory", "calls found no memory: " },
		{ "lost_paths", "calls are missing from the paths, for lack of memory: " },
		{ "lost_depth", "calls were too deep to time; profile fewer functions" },
		{ "lost_no_stack", "calls were not timed: " NO_STACK_CAUSE "; " NO_STACK_REMEDY },
		{ "lost_nested_nmi", "calls in an exception within an NMI were not counted" },
		{ "lost_cpu_offline", "calls on a CPU coming up or going down were not counted" },
		{ "lost_slow_calls", "slow calls were not saved; raise --slow or --slow-buffer" },
		{ "lost_slow_trees", "slow calls have no tree; raise -t or --max-memory" },
		{ "lost_boot_steps", "table of the boot ends early, for lack of memory" },
		{ "lost_unsaved_trees", "trees were shown but not saved, for their size" },
		{}
	};

	funcprof_describe_trouble(&profile->status, "", losses, lines);
}

static void describe_cost(const struct profile *profile, struct strings *lines)
{
	const char *compensate = funcprof_get(&profile->status, "compensate");
	char each[UNITS_MAX], all[UNITS_MAX], slower[128] = "";
	double cost = funcprof_cost_ns(profile), slowdown = funcprof_slowdown(profile);

	if (!cost)
		return;
	if (slowdown)
		snprintf(slower, sizeof(slower), "; estimated slowdown %.2fx", slowdown);
	funcprof_format_duration(each, round_sat(cost));
	funcprof_format_duration(all, funcprof_overhead_ns(profile));
	funcprof_strings_addf(lines, "Profiling cost %s a call, %s in all%s%s", each, all,
			      !compensate || !funcprof_is_timed(profile) ? "" :
			      strcmp(compensate, "0") ? " (taken out)" : " (left in the times)",
			      slower);
}

static void describe_run(const struct profile *profile, struct strings *lines)
{
	u64 duration_ns = funcprof_get_u64(&profile->status, "duration_ns");
	u64 runs = funcprof_get_u64(&profile->settings, "runs");
	const char *kernel = funcprof_get(&profile->status, "kernel");
	const char *arch = funcprof_get(&profile->status, "arch");
	char duration[UNITS_MAX], *line __free(free) = NULL;
	struct strings parts __free(strings) = {};

	funcprof_strings_addf(&parts, "%llu calls of %zu function%s",
			      funcprof_sum(profile, METRIC_HITS), profile->nr_functions,
			      profile->nr_functions == 1 ? "" : "s");
	if (duration_ns)
		funcprof_strings_addf(&parts, "in %s",
				      funcprof_format_duration(duration, duration_ns));
	if (runs > 1 && !funcprof_get(&profile->settings, "intervals"))
		funcprof_strings_addf(&parts, "over %llu runs", runs);
	if (kernel)
		funcprof_strings_addf(&parts, "on Linux %s", kernel);
	if (arch)
		funcprof_strings_addf(&parts, "(%s)", arch);
	line = funcprof_strings_join(&parts, " ");
	funcprof_strings_add(lines, line);
}

void funcprof_describe_gaps(const struct profile *profile, struct strings *lines)
{
	const char *tasks = funcprof_get(&profile->settings, "tasks") ?: "all";
	u64 unlabelled = funcprof_get_u64(&profile->settings, UNLABELLED_SETTING);

	if (funcprof_only_collectors(profile))
		return;
	if (!profile->nr_functions)
		funcprof_strings_addf(lines, "No profiled function was called; %s",
				      "choose more functions or tasks, or record for longer.");
	if (unlabelled > 1)
		funcprof_strings_addf(lines, "%llu tables that name no CPU were added up; %s",
				      unlabelled, "put separate runs in separate files.");
	if (funcprof_get(&profile->settings, "subtree"))
		funcprof_strings_addf(lines, INTERRUPT_WORK " is in no subtree but its own; %s",
				      "add a root such as -g handle_softirqs.");
	if (strcmp(tasks, "all"))
		funcprof_strings_addf(lines, INTERRUPT_WORK ", such as receiving packets, %s",
				      "is no task's and is left out; -a has it.");
}

void funcprof_describe(const struct profile *profile, struct strings *lines)
{
	static const char *const shown[][2] = {
		{ "command", "Command" }, { "auto_excluded", "Left out as too cheap to time" },
		{ "given_up", "Given up for --overhead" }, { "intervals", "Intervals" },
	};

	if (!funcprof_only_collectors(profile))
		describe_run(profile, lines);
	for (size_t i = 0; i < ARRAY_SIZE(shown); i++) {
		const char *value = funcprof_get(&profile->settings, shown[i][0]);

		if (value)
			funcprof_strings_addf(lines, "%s: %." SETTING_MAX "s", shown[i][1], value);
	}
	if (funcprof_only_collectors(profile))
		return;
	describe_cost(profile, lines);
	funcprof_describe_gaps(profile, lines);
	if (funcprof_is_sampled(profile))
		funcprof_strings_add(lines, SAMPLED_NOTE);
	if (profile->stock) {
		funcprof_strings_add(lines,
				     "From the stock profiler. Missing: self, sleep and interrupt time, min, max,");
		funcprof_strings_add(lines,
				     "histograms, paths, modules and losses. Times include the profiler's cost.");
	}
	if (!funcprof_is_timed(profile))
		funcprof_strings_add(lines, "Calls were counted, not timed.");
}

void funcprof_warn_of_losses(const struct profile *profile)
{
	struct strings lines __free(strings) = {};

	funcprof_describe_losses(profile, &lines);
	for (size_t i = 0; i < lines.count; i++)
		funcprof_warn("%s: %s", profile->name, lines.items[i]);
}

void funcprof_note_gaps(const struct profile *profile)
{
	struct strings lines __free(strings) = {};

	funcprof_describe_gaps(profile, &lines);
	for (size_t i = 0; i < lines.count; i++)
		funcprof_note("%s", lines.items[i]);
}

void funcprof_note_estimates(const struct profile *profile)
{
	static bool noted;

	if (noted || !funcprof_is_sampled(profile))
		return;
	funcprof_note("%s", SAMPLED_NOTE);
	noted = true;
}

void funcprof_advise_on_cost(const struct profile *profile)
{
	const char *given_up = funcprof_get(&profile->settings, "given_up");
	double slowdown = funcprof_slowdown(profile);

	if (given_up)
		funcprof_note("given up for --overhead: %s", given_up);
	if (slowdown > HEAVY_SLOWDOWN && funcprof_has(profile, METRIC_ERROR) &&
	    funcprof_is_timed(profile) && !funcprof_is_sampled(profile))
		funcprof_note("this run slowed the machine about %.1f times; %s", slowdown,
			      "--sample costs far less, and its times are truer");
}

void funcprof_print_summary(const struct profile *profile, enum format format)
{
	struct strings lines __free(strings) = {};
	size_t nr_losses;

	if (format != FORMAT_TABLE) {
		funcprof_warn_of_losses(profile);
		funcprof_note_estimates(profile);
		return;
	}
	funcprof_describe_losses(profile, &lines);
	nr_losses = lines.count;
	funcprof_describe(profile, &lines);
	for (size_t i = 0; i < lines.count; i++)
		funcprof_print_comment(i < nr_losses ? STYLE_RED : STYLE_DIM, "%s", lines.items[i]);
}

json_t *funcprof_pairs_json(const struct pairs *pairs, bool numbers)
{
	json_t *object = json_object();

	for (size_t i = 0; i < pairs->count; i++) {
		const struct pair *pair = &pairs->items[i];
		u64 number;

		if (numbers && strcmp(pair->key, "build_id") &&
		    funcprof_scan_u64(pair->value, &number))
			json_object_set_new(object, pair->key, funcprof_json_u64(number));
		else
			json_object_set_new(object, pair->key, funcprof_json_text(pair->value));
	}
	return object;
}

json_t *funcprof_summary_json(const struct profile *profile)
{
	double factor = round_sat(funcprof_slowdown(profile) * 100) / 100.0;

	return json_pack("{s:s, s:o, s:o, s:o, s:o}",
			 "profiler", profile->stock ? "stock" : "funcprof",
			 "status", funcprof_pairs_json(&profile->status, true),
			 "settings", funcprof_pairs_json(&profile->settings, false),
			 "build_ids", funcprof_pairs_json(&profile->build_ids, false),
			 "slowdown", factor ? json_real(factor) : json_null());
}

char *funcprof_name_in(const char *name, const char *module)
{
	return funcprof_asprintf(*module && strcmp(module, "vmlinux") ? "%s [%s]" : "%s", name,
				 module);
}

char *funcprof_display_name(const struct function *function)
{
	char *name __free(free) = funcprof_name_in(function->name, function->module);

	if (funcprof_is_label(function))
		return funcprof_unescape(function->name);
	if (function->source)
		return funcprof_asprintf("%s (%s)", name, function->source);
	return funcprof_asprintf(function->ambiguous ? "%s (offset %llu)" : "%s", name,
				 function->offset);
}
