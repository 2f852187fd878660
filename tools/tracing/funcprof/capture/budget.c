// SPDX-License-Identifier: GPL-2.0
/*
 * --overhead: holding sample mode to a share of the CPU time that the machine's work takes.
 *
 * Reading the functions costs much more than reading the status. So only the status is
 * watched until the cost is too high. Then the functions are read twice, to see which are
 * hot now, and fewer calls are timed, or else the hottest functions are unhooked.
 */
#include <stdlib.h>
#include <string.h>

#include "base/units.h"
#include "capture/changes.h"
#include "capture/profiler.h"
#include "profile/stats.h"

/* How often to look while the cost is too high, and while it is not. */
#define SETTLING_NS (100 * NSEC_PER_MSEC)
#define SETTLED_NS (500 * NSEC_PER_MSEC)
/* And when it is too high, but there is nothing left to give up. */
#define FLOOR_NS (5 * NSEC_PER_SEC)
/* Less work than this tells too little. */
#define MIN_WORK_NS (50 * NSEC_PER_MSEC)

/* The rates fall and rise by this factor, and at most to this many times below the first. */
#define RATE_STEP 4
#define MAX_THINNING 64
#define MAX_PERIOD 65536		/* the kernel's limit */
/* What to aim at, as a share of the budget; and the most of it that timed calls should take. */
#define AIM 0.9
#define TIMING_SHARE 0.25
/* Unhooking stops the machine for a while. It must save at least this share of the budget. */
#define MIN_SAVING 0.02

#define NAMES_SHOWN 5

struct budget {
	u64 due_ns;
	struct profile *last;		/* the reading that the next is compared with */
	bool last_has_functions;
	u64 first_period, thinning, most_thinning;
	struct profile *unhooked;	/* as a set: a symbol for each, hottest first */
	bool told_of_floor;
};

int funcprof_budget_start(struct profiler *profiler)
{
	struct budget *budget;
	char *text;

	if (!profiler->overhead_percent)
		return 0;
	budget = funcprof_calloc(1, sizeof(*budget));
	profiler->budget = budget;
	budget->unhooked = funcprof_profile_new("");
	budget->last = funcprof_profile_new("");
	budget->last_has_functions = true;
	budget->thinning = 1;
	budget->most_thinning = 1;
	budget->due_ns = funcprof_now_ns() + SETTLING_NS;

	text = funcprof_tracefs_read(SAMPLE_PERIOD_FILE);
	if (!text)
		return -1;
	budget->first_period = strtoull(text, NULL, 10);
	free(text);
	return 0;
}

u64 funcprof_budget_due(const struct profiler *profiler)
{
	return profiler->budget ? profiler->budget->due_ns : 0;
}

static int set_thinning(struct budget *budget, u64 thinning)
{
	char text[UNITS_MAX];

	budget->thinning = thinning;
	budget->most_thinning = max_u64(budget->most_thinning, thinning);
	snprintf(text, sizeof(text), "%llu",
		 min_u64(budget->first_period * thinning, MAX_PERIOD));
	return funcprof_tracefs_set(SAMPLE_PERIOD_FILE, text);
}

/* System calls say what the machine does, and a subtree is lost with its roots. */
static bool must_stay(const struct profiler *profiler, const struct function *function)
{
	static const char *const system_calls[] = { "__x64_sys_*", "__ia32_sys_*", "__arm64_sys_*",
						    "__se_sys_*", "sys_*" };
	const struct filter not_a_root = { .exclude = profiler->roots };

	for (size_t i = 0; i < ARRAY_SIZE(system_calls); i++)
		if (funcprof_pattern_matches(system_calls[i], function->name, function->module))
			return true;
	return !funcprof_filter_passes(&not_a_root, function->name, function->module);
}

/* Flags its lines in available_filter_functions: ftrace cannot tell us which of a name it is. */
static bool flag_lines(const struct profiler *profiler, const struct function *function,
		       bool *flags)
{
	const struct function *line;
	u64 count = 0;

	while ((line = funcprof_find(profiler->selection.available, function->name,
				     function->module, count))) {
		flags[line->index] = true;
		count++;
	}
	return count;
}

static int compare_hits(const void *a, const void *b)
{
	return cmp_u64((*(struct function *const *)b)->value[METRIC_HITS],
		       (*(struct function *const *)a)->value[METRIC_HITS]);
}

/* Unhooks the hottest functions of @interval, until that saves @excess_ns of its cost. */
static int unhook(struct profiler *profiler, struct profile *interval, double excess_ns,
		  double allowed_ns)
{
	bool *flags = funcprof_calloc(profiler->selection.available->nr_symbols, sizeof(*flags));
	double saved_ns = 0, cost_ns = funcprof_cost_ns(interval);
	struct budget *budget = profiler->budget;
	size_t count = 0;
	int result = 0;

	if (interval->nr_functions)
		qsort(interval->functions, interval->nr_functions, sizeof(*interval->functions),
		      compare_hits);
	for (size_t i = 0; i < interval->nr_functions && saved_ns < excess_ns; i++) {
		struct function *function = interval->functions[i];

		if (must_stay(profiler, function) || !flag_lines(profiler, function, flags))
			continue;
		saved_ns += function->value[METRIC_HITS] * cost_ns;
		interval->functions[count++] = function;
	}

	if (saved_ns >= excess_ns || saved_ns >= MIN_SAVING * allowed_ns) {
		for (size_t i = 0; i < count; i++)
			funcprof_intern(budget->unhooked, interval->functions[i]->name,
					interval->functions[i]->module, 0);
		result = funcprof_selection_exclude(&profiler->selection, flags);
		budget->due_ns = funcprof_now_ns() + SETTLING_NS;
	} else if (!budget->told_of_floor) {
		funcprof_warn("the cost stays at %.1f%%: %s",
			      100 * (funcprof_slowdown(interval) - 1),
			      "what is left is system calls, task switches and interrupts");
		budget->told_of_floor = true;
	}
	free(flags);
	return result;
}

/* The cost of @interval was above @allowed_ns. */
static int cut_cost(struct profiler *profiler, struct profile *interval, double allowed_ns)
{
	double cost_ns = funcprof_overhead_ns(interval);
	double counting_ns = funcprof_sum(interval, METRIC_UNTIMED) * funcprof_cost_ns(interval);
	struct budget *budget = profiler->budget;

	if (cost_ns - counting_ns > TIMING_SHARE * allowed_ns && budget->thinning < MAX_THINNING) {
		if (set_thinning(budget, budget->thinning * RATE_STEP))
			return -1;
		budget->due_ns = funcprof_now_ns() + SETTLING_NS;
		/* What the rest costs at the new rates remains to be seen. */
		cost_ns = counting_ns;
	}
	if (cost_ns <= allowed_ns)
		return 0;
	return unhook(profiler, interval, cost_ns - AIM * allowed_ns, allowed_ns);
}

static int take_reading(struct profiler *profiler, bool with_functions)
{
	struct budget *budget = profiler->budget;

	funcprof_profile_free(budget->last);
	budget->last = with_functions ? funcprof_snapshot(profiler, SNAPSHOT_BRIEF) :
					funcprof_snapshot_status();
	budget->last_has_functions = with_functions;
	return budget->last ? 0 : -1;
}

/* Acts on what has happened since the last reading, and takes the next. */
static int judge(struct profiler *profiler, struct profile *interval)
{
	double cost_ns = funcprof_overhead_ns(interval);
	double work_ns = funcprof_get_u64(&interval->status, "busy_ns") - cost_ns;
	double allowed_ns = work_ns * profiler->overhead_percent / 100;
	struct budget *budget = profiler->budget;

	if (work_ns < MIN_WORK_NS)
		return 0;
	if (cost_ns <= allowed_ns) {
		budget->due_ns = funcprof_now_ns() + SETTLED_NS;
		if (budget->thinning > 1 && cost_ns * RATE_STEP < allowed_ns &&
		    set_thinning(budget, budget->thinning / RATE_STEP))
			return -1;
		return take_reading(profiler, false);
	}
	if (!budget->last_has_functions)
		return take_reading(profiler, true);

	/* Unless something can be done, look again only after a while. */
	budget->due_ns = funcprof_now_ns() + FLOOR_NS;
	return cut_cost(profiler, interval, allowed_ns) ?: take_reading(profiler, false);
}

int funcprof_budget_keep(struct profiler *profiler)
{
	struct budget *budget = profiler->budget;
	struct profile *now, *interval;
	int result;

	now = budget->last_has_functions ? funcprof_snapshot(profiler, SNAPSHOT_BRIEF) :
					   funcprof_snapshot_status();
	if (!now)
		return -1;
	budget->due_ns = funcprof_now_ns() + SETTLING_NS;
	interval = funcprof_interval(budget->last, now);
	result = judge(profiler, interval);
	funcprof_profile_free(interval);
	funcprof_profile_free(now);
	return result;
}

static void note_given_up(const struct budget *budget, struct pairs *settings)
{
	const struct profile *unhooked = budget->unhooked;
	struct strings parts = {}, names = {};
	char *text;

	for (size_t i = 0; i < min_u64(unhooked->nr_symbols, NAMES_SHOWN); i++)
		funcprof_strings_add(&names, unhooked->symbols[i]->name);
	text = funcprof_strings_join(&names, ", ");
	if (budget->most_thinning > 1)
		funcprof_strings_addf(&parts, "timed down to 1/%llu as many calls",
				      budget->most_thinning);
	if (names.count)
		funcprof_strings_addf(&parts, "unhooked %zu function%s: %s%s", unhooked->nr_symbols,
				      names.count == 1 ? "" : "s", text,
				      names.count < unhooked->nr_symbols ? ", ..." : "");
	free(text);

	text = funcprof_strings_join(&parts, "; ");
	if (parts.count)
		funcprof_set(settings, "given_up", "%s", text);
	free(text);
	funcprof_strings_free(&names);
	funcprof_strings_free(&parts);
}

void funcprof_budget_mark(const struct profiler *profiler, struct profile *profile)
{
	const struct budget *budget = profiler->budget;

	if (!budget)
		return;
	funcprof_set(&profile->settings, "overhead_percent", "%g", profiler->overhead_percent);
	note_given_up(budget, &profile->settings);
	profile->metrics |= BIT(METRIC_PARTIAL);
	for (size_t i = 0; i < profile->nr_functions; i++) {
		struct function *function = profile->functions[i];

		if (!funcprof_find(budget->unhooked, function->name, function->module, 0))
			continue;
		function->value[METRIC_PARTIAL] = 1;
		for (size_t cpu = 0; cpu < function->nr_cpus; cpu++)
			function->cpus[cpu].value[METRIC_PARTIAL] = 1;
	}
}

void funcprof_budget_free(struct profiler *profiler)
{
	if (!profiler->budget)
		return;
	funcprof_profile_free(profiler->budget->last);
	funcprof_profile_free(profiler->budget->unhooked);
	free(profiler->budget);
}
