// SPDX-License-Identifier: GPL-2.0
/*
 * --overhead: holding sample mode to a share of the CPU time that the machine's work takes.
 *
 * Reading the functions costs much more than reading the status. So only the status is
 * watched until the cost is too high. Then the functions are read twice, to see which are
 * hot now, and fewer calls are timed, or else the hottest functions are unhooked.
 * The cost is always taken from a span with none of that reading or unhooking in it.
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
/* Less work than this tells too little. */
#define MIN_WORK_NS (50 * NSEC_PER_MSEC)

/* The rates fall and rise by this factor, and at most to this many times below the first. */
#define RATE_STEP 4
#define MAX_THINNING 256
#define MAX_PERIOD 65536		/* the kernel's limit */
/* What to aim at, as a share of the budget; and the most of it that timed calls should take. */
#define AIM 0.9
#define TIMING_SHARE 0.25
/* Unhooking stops the machine for a while. It must save at least this share of the budget. */
#define MIN_SAVING 0.02
/* The coldest functions stay hooked, as far as this share of the budget pays for them. */
#define COLD_SHARE 0.02
/* With nothing left to give up, look again when the cost has grown by this share of the budget. */
#define FLOOR_MARGIN 0.2

#define NAMES_SHOWN 5

struct budget {
	u64 due_ns;
	struct profile *status;		/* as of the end of the last look */
	struct profile *functions;	/* the first of the two readings, or NULL */
	u64 own_cpu_ns;			/* our own CPU time at that reading */
	bool was_high;			/* whether the cost was too high at the last look */
	double floor;			/* a cost, as a share of the work, that could not be cut */
	u64 first_period, thinning, most_thinning;
	struct profile *unhooked;	/* as a set: a symbol for each, hottest first */
	bool told_of_floor;
};

int funcprof_budget_start(struct profiler *profiler)
{
	char *text __free(free) = NULL;
	struct budget *budget;

	if (!profiler->overhead_percent)
		return 0;
	budget = funcprof_calloc(1, sizeof(*budget));
	profiler->budget = budget;
	budget->unhooked = funcprof_profile_new("");
	budget->status = funcprof_profile_new("");
	budget->functions = funcprof_profile_new("");
	budget->own_cpu_ns = funcprof_own_cpu_ns();
	budget->was_high = true;
	budget->thinning = 1;
	budget->most_thinning = 1;
	budget->due_ns = funcprof_now_ns() + SETTLING_NS;

	text = funcprof_tracefs_read(SAMPLE_PERIOD_FILE);
	if (!text)
		return -1;
	budget->first_period = strtoull(text, NULL, 10);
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
	const struct filter not_kept = { .exclude = profiler->kept };

	for (size_t i = 0; i < ARRAY_SIZE(system_calls); i++)
		if (funcprof_pattern_matches(system_calls[i], function->name, function->module))
			return true;
	return !funcprof_filter_passes(&not_a_root, function->name, function->module) ||
	       !funcprof_filter_passes(&not_kept, function->name, function->module);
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

/* The calls in @interval of the functions that may be unhooked. */
static u64 calls_to_spare(const struct profiler *profiler, const struct profile *interval)
{
	u64 hits = 0;

	for (size_t i = 0; i < interval->nr_functions; i++)
		if (!must_stay(profiler, interval->functions[i]))
			hits += interval->functions[i]->value[METRIC_HITS];
	return hits;
}

/* Unhooks the hottest functions of @interval, until they account for @calls. */
static int unhook(struct profiler *profiler, struct profile *interval, double calls)
{
	size_t nr_symbols = profiler->selection.available->nr_symbols;

	bool *flags __free(free) = funcprof_calloc(nr_symbols, sizeof(bool));

	qsort(interval->functions, interval->nr_functions, sizeof(*interval->functions),
	      compare_hits);
	for (size_t i = 0; i < interval->nr_functions && calls > 0; i++) {
		const struct function *function = interval->functions[i];

		if (must_stay(profiler, function) || !flag_lines(profiler, function, flags))
			continue;
		calls -= function->value[METRIC_HITS];
		funcprof_intern(profiler->budget->unhooked, function->name, function->module, 0);
	}
	return funcprof_selection_exclude(&profiler->selection, flags);
}

static void reach_floor(struct budget *budget, double cost)
{
	if (!budget->told_of_floor)
		funcprof_warn("the cost stays at %.1f%%: %s", 100 * cost,
			      "what is left is system calls, task switches and interrupts");
	budget->told_of_floor = true;
	budget->floor = cost;
}

/* @cost is too high. It and the other costs here are shares of @interval's @work_ns. */
static int cut_cost(struct profiler *profiler, struct profile *interval, double work_ns,
		    double cost)
{
	double allowed = profiler->overhead_percent / 100, excess, spare;
	double per_call = funcprof_cost_ns(interval) / work_ns;
	double counting = funcprof_sum(interval, METRIC_UNTIMED) * per_call;
	struct budget *budget = profiler->budget;

	if (cost - counting > TIMING_SHARE * allowed && budget->thinning < MAX_THINNING) {
		if (set_thinning(budget, budget->thinning * RATE_STEP))
			return -1;
		/* What the rest costs at the new rates remains to be seen. */
		cost = counting;
	}
	if (cost <= allowed)
		return 0;

	excess = cost - AIM * allowed;
	spare = calls_to_spare(profiler, interval) * per_call - COLD_SHARE * allowed;
	if (spare >= MIN_SAVING * allowed)
		return unhook(profiler, interval, (excess < spare ? excess : spare) / per_call);
	reach_floor(budget, cost);
	return 0;
}

static void forget_functions(struct budget *budget)
{
	funcprof_profile_free(budget->functions);
	budget->functions = NULL;
}

/* Takes one of the two readings, and acts on the second. At least @work_ns lies between them. */
static int read_functions(struct profiler *profiler, double work_ns, double cost)
{
	struct budget *budget = profiler->budget;
	struct profile *now, *interval __free(profile) = NULL;
	u64 own_ns = funcprof_own_cpu_ns();
	double between_ns;
	int result;

	now = funcprof_snapshot(profiler, SNAPSHOT_BRIEF);
	if (!now)
		return -1;
	if (!budget->functions) {
		budget->functions = now;
		budget->own_cpu_ns = own_ns;
		return 0;
	}

	interval = funcprof_interval(budget->functions, now);
	between_ns = funcprof_work_ns(interval) - (own_ns - budget->own_cpu_ns);
	result = cut_cost(profiler, interval, between_ns > work_ns ? between_ns : work_ns, cost);
	funcprof_profile_free(now);
	forget_functions(budget);
	return result;
}

/* Takes over @status, which is NULL if it could not be read. */
static int begin_span(struct budget *budget, struct profile *status)
{
	funcprof_profile_free(budget->status);
	budget->status = status;
	return status ? 0 : -1;
}

/* The last @work_ns of work had @cost, as a share of that. Sets when to look again. */
static int judge(struct profiler *profiler, double work_ns, double cost)
{
	double allowed = profiler->overhead_percent / 100;
	struct budget *budget = profiler->budget;
	int result = 0;

	if (cost > allowed && cost > budget->floor + FLOOR_MARGIN * allowed) {
		/* A brief burst costs less than a reading would. */
		if (budget->was_high)
			result = read_functions(profiler, work_ns, cost) ?:
				 begin_span(budget, funcprof_snapshot_status());
		budget->was_high = true;
		budget->due_ns = funcprof_now_ns() + SETTLING_NS;
		return result;
	}

	forget_functions(budget);
	budget->was_high = false;
	if (cost <= allowed)
		budget->floor = 0;
	if (budget->thinning > 1 && cost * RATE_STEP < allowed)
		result = set_thinning(budget, budget->thinning / RATE_STEP);
	budget->due_ns = funcprof_now_ns() + SETTLED_NS;
	return result;
}

int funcprof_budget_keep(struct profiler *profiler)
{
	struct profile *now = funcprof_snapshot_status(), *interval __free(profile) = NULL;
	struct budget *budget = profiler->budget;
	double work_ns, cost_ns;

	if (!now)
		return -1;
	interval = funcprof_interval(budget->status, now);
	work_ns = funcprof_work_ns(interval);
	cost_ns = funcprof_overhead_ns(interval);

	if (work_ns < MIN_WORK_NS) {
		funcprof_profile_free(now);
		budget->due_ns = funcprof_now_ns() + SETTLING_NS;
		return 0;
	}
	begin_span(budget, now);
	return judge(profiler, work_ns, cost_ns / work_ns);
}

static void note_given_up(const struct budget *budget, struct pairs *settings)
{
	const struct profile *unhooked = budget->unhooked;
	struct strings parts __free(strings) = {}, names __free(strings) = {};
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
	funcprof_profile_free(profiler->budget->status);
	funcprof_profile_free(profiler->budget->functions);
	funcprof_profile_free(profiler->budget->unhooked);
	free(profiler->budget);
}
