// SPDX-License-Identifier: GPL-2.0
/* --auto-exclude: leaving out the hot functions that take less time than the hook does. */
#include <string.h>

#include "base/units.h"
#include "capture/profiler.h"
#include "profile/stats.h"

/* Fewer calls than this during the warm-up cost too little to be worth losing. */
#define HOT_CALLS 1000

static bool is_cheap(const struct function *function, double cost_ns)
{
	return funcprof_completed(function->value) >= HOT_CALLS &&
	       function->value[METRIC_AVG] < cost_ns;
}

/* Its line in available_filter_functions, unless several lines have that name. */
static const struct function *find_line(const struct profiler *profiler,
					const struct function *function)
{
	const struct profile *available = profiler->selection.available;
	const struct filter not_a_root = { .exclude = profiler->roots };

	if (funcprof_find(available, function->name, function->module, 1) ||
	    !funcprof_filter_passes(&not_a_root, function->name, function->module))
		return NULL;
	return funcprof_find(available, function->name, function->module, 0);
}

int funcprof_auto_exclude(struct profiler *profiler)
{
	bool *excluded __free(free) = NULL;
	struct profile *warm __free(profile) = funcprof_snapshot(profiler, SNAPSHOT_BRIEF);
	char each[UNITS_MAX];
	double cost_ns;
	int result = 0;

	if (!warm)
		return -1;
	cost_ns = funcprof_cost_ns(warm);
	excluded = funcprof_calloc(profiler->selection.available->nr_symbols, sizeof(*excluded));
	for (size_t i = 0; i < warm->nr_functions; i++) {
		const struct function *function = warm->functions[i];
		const struct function *line = find_line(profiler, function);

		if (!line || !is_cheap(function, cost_ns))
			continue;
		excluded[line->index] = true;
		funcprof_strings_addf(&profiler->auto_excluded, "%s%s%s", function->name,
				      PATTERN_MODULE, function->module);
		funcprof_note("leaving out %s: %llu calls of %s", function->name,
			      function->value[METRIC_HITS],
			      funcprof_format_duration(each, function->value[METRIC_AVG]));
	}
	if (profiler->auto_excluded.count)
		result = funcprof_selection_exclude(&profiler->selection, excluded);
	else
		funcprof_note("nothing to leave out: no function had %d calls of under %s",
			      HOT_CALLS, funcprof_format_duration(each, round_sat(cost_ns)));
	return result;
}

void funcprof_drop_excluded(const struct profiler *profiler, struct profile *profile)
{
	const struct filter filter = { .exclude = profiler->auto_excluded };
	struct strings names __free(strings) = {};
	size_t kept = 0;

	if (!filter.exclude.count)
		return;
	for (size_t i = 0; i < profile->nr_functions; i++) {
		struct function *function = profile->functions[i];

		function->has_row = funcprof_filter_passes(&filter, function->name,
							   function->module);
		if (function->has_row)
			profile->functions[kept++] = function;
	}
	profile->nr_functions = kept;
	for (size_t i = 0; i < filter.exclude.count; i++)
		funcprof_strings_addf(&names, "%.*s", (int)strcspn(filter.exclude.items[i], ":"),
				      filter.exclude.items[i]);
	funcprof_set_list(&profile->settings, "auto_excluded", &names);
}
