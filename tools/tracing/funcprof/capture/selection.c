// SPDX-License-Identifier: GPL-2.0
/* Which functions to profile, from the user's patterns. */
#include <stdlib.h>
#include <string.h>

#include "capture/profiler.h"
#include "capture/tracefs.h"

static int compare_names(const void *a, const void *b)
{
	return strcmp((*(struct function *const *)a)->name, (*(struct function *const *)b)->name);
}

int funcprof_selection_load(struct selection *selection)
{
	const struct profile *available;

	if (selection->available)
		return 0;
	selection->available = funcprof_available_functions();
	available = selection->available;
	if (!available)
		return -1;
	selection->chosen = funcprof_calloc(available->nr_symbols, sizeof(*selection->chosen));
	selection->by_name = funcprof_calloc(available->nr_functions, sizeof(*selection->by_name));
	for (size_t i = 0; i < available->nr_functions; i++) {
		selection->chosen[available->functions[i]->index] = true;
		selection->by_name[i] = available->functions[i];
	}
	qsort(selection->by_name, available->nr_functions, sizeof(*selection->by_name),
	      compare_names);
	return 0;
}

static bool is_loaded(const struct selection *selection, const char *module)
{
	const struct filter filter = { .modules = { (char *[]){ (char *)module }, 1 } };

	for (size_t i = 0; i < selection->available->nr_functions; i++)
		if (funcprof_filter_passes(&filter, "", selection->available->functions[i]->module))
			return true;
	return false;
}

/*
 * Whether the command may yet load @module, which is then noted. ftrace keeps a pattern for a
 * module until it comes, and applies it before the module's init function runs.
 */
static bool awaits(struct selection *selection, const char *module)
{
	char *name __free(free) = funcprof_strdup(module);

	if (!selection->command || !*module || strpbrk(module, "*?[/.:") ||
	    is_loaded(selection, module))
		return false;
	for (char *dash = name; (dash = strchr(dash, '-'));)
		*dash = '_';
	if (!funcprof_strings_has(&selection->awaited, name))
		funcprof_strings_add(&selection->awaited, name);
	return true;
}

/* Adds to @later what each of @patterns means for the awaited modules. */
static void keep_for_later(const struct selection *selection, const struct filter *modules,
			   const struct strings *patterns, struct strings *later)
{
	for (size_t i = 0; i < patterns->count * selection->awaited.count; i++) {
		const char *pattern = patterns->items[i % patterns->count];
		const char *module = selection->awaited.items[i / patterns->count];
		const char *own = strstr(pattern, PATTERN_MODULE);
		int length = own ? (size_t)(own - pattern) : strlen(pattern);

		if (funcprof_is_source_pattern(pattern))
			funcprof_warn("'%s' cannot apply to %s, which is not loaded yet", pattern,
				      module);
		else if (funcprof_filter_passes(modules, "", module) &&
			 (!own || funcprof_pattern_matches(own, "", module)))
			funcprof_strings_addf(later, "%.*s%s" PATTERN_MODULE "%s", length, pattern,
					      length ? "" : "*", module);
	}
}

/* Whether @pattern may match nothing so far. */
static bool is_for_later(const struct selection *selection, const char *pattern)
{
	const char *own = strstr(pattern, PATTERN_MODULE);

	for (size_t i = 0; i < selection->awaited.count; i++)
		if (!own || funcprof_pattern_matches(own, "", selection->awaited.items[i]))
			return true;
	return false;
}

/* Tries only the names that start as @pattern does, so a long list takes no time. */
static int mark_pattern(const struct selection *selection, const char *pattern, bool *marks)
{
	size_t prefix = strcspn(pattern, "*?[\\:"), count = selection->available->nr_functions;
	struct function *const *names = selection->by_name;
	size_t low = 0, high = count;
	bool found = false;

	while (low < high) {
		size_t middle = low + (high - low) / 2;

		if (strncmp(names[middle]->name, pattern, prefix) < 0)
			low = middle + 1;
		else
			high = middle;
	}
	for (; low < count && !strncmp(names[low]->name, pattern, prefix); low++) {
		if (funcprof_pattern_matches(pattern, names[low]->name, names[low]->module)) {
			marks[names[low]->index] = true;
			found = true;
		}
	}
	if (found || is_for_later(selection, pattern))
		return 0;
	return funcprof_require_match(selection->available, pattern);
}

static int mark_source(struct selection *selection, const char *pattern, bool *marks)
{
	if (!selection->debug) {
		selection->sites = funcprof_available_sites(selection->available);
		if (!selection->sites)
			return -1;
		funcprof_describe_kernel(&selection->sites->status);
		funcprof_note_modules(&selection->sites->build_ids);
		selection->debug = funcprof_debug_open(&selection->debug_options, selection->sites,
						       TARGET_RUNNING);
	}
	if (!selection->debug)
		return -1;
	return funcprof_mark_source_pattern(selection->debug, pattern, marks);
}

/* By symbol index, those that any of @patterns matches. NULL after an error. */
static bool *mark(struct selection *selection, const struct strings *patterns)
{
	bool *marks = funcprof_calloc(selection->available->nr_symbols, sizeof(*marks));

	for (size_t i = 0; i < patterns->count; i++) {
		const char *pattern = patterns->items[i];

		if (funcprof_is_source_pattern(pattern) ? mark_source(selection, pattern, marks) :
							  mark_pattern(selection, pattern, marks)) {
			free(marks);
			return NULL;
		}
	}
	return marks;
}

static int choose(struct selection *selection, const struct filter *filter, const bool *included,
		  const bool *excluded, const bool *roots)
{
	const struct filter modules = { .modules = filter->modules };
	const struct strings everything = { (char *[]){ "*" }, 1 };
	bool any = false;

	for (size_t i = 0; i < selection->available->nr_functions; i++) {
		const struct function *function = selection->available->functions[i];
		size_t at = function->index;

		selection->chosen[at] = roots[at] ||
			((included[at] || !filter->include.count) && !excluded[at] &&
			 funcprof_filter_passes(&modules, function->name, function->module));
		any |= selection->chosen[at];
	}
	selection->narrowed = filter->include.count || filter->modules.count;
	keep_for_later(selection, &modules, filter->include.count ? &filter->include : &everything,
		       &selection->later.include);
	keep_for_later(selection, &modules, &filter->exclude, &selection->later.exclude);
	funcprof_note_clones(selection->available, filter);
	if (!any && !selection->later.include.count)
		return funcprof_error("-f, -m and -x together leave no function to profile");
	return 0;
}

static int check_modules(struct selection *selection, const struct filter *filter)
{
	const struct strings *modules = &filter->modules;

	for (size_t i = 0; i < filter->include.count; i++) {
		const char *own = strstr(filter->include.items[i], PATTERN_MODULE);

		if (own)
			awaits(selection, own + strlen(PATTERN_MODULE));
	}
	for (size_t i = 0; i < modules->count; i++) {
		const struct filter one = { .modules = { modules->items + i, 1 } };

		if (awaits(selection, modules->items[i]) ||
		    !funcprof_require_matches(selection->available, &one))
			continue;
		funcprof_note("to load one later, give its name and a command that loads it");
		return -1;
	}
	return 0;
}

int funcprof_select(struct selection *selection, const struct filter *filter,
		    const struct strings *roots)
{
	bool *included __free(free) = NULL, *excluded __free(free) = NULL;
	bool *kept __free(free) = NULL;

	if (!funcprof_is_filtering(filter) && !roots->count)
		return 0;
	if (funcprof_selection_load(selection) || check_modules(selection, filter))
		return -1;
	included = mark(selection, &filter->include);
	excluded = included ? mark(selection, &filter->exclude) : NULL;
	kept = excluded ? mark(selection, roots) : NULL;
	return kept ? choose(selection, filter, included, excluded, kept) : -1;
}

/* The path of the filter file @name, good until the next call. */
static const char *filter_file(const struct selection *selection, const char *name)
{
	static char path[96];

	if (!selection->instance)
		return name;
	snprintf(path, sizeof(path), "instances/%s/%s", selection->instance, name);
	return path;
}

static int set_file(const struct selection *selection, const char *name, const bool *listed,
		    const struct strings *later)
{
	const char *file = filter_file(selection, name);
	int result = funcprof_filter_file_set(file, selection->available, listed);

	for (size_t i = 0; i < later->count && !result; i++)
		result = funcprof_tracefs_append(file, later->items[i]);
	return result;
}

int funcprof_selection_apply(const struct selection *selection)
{
	bool *excluded __free(free) = NULL;
	const struct profile *available = selection->available;
	const struct filter *later = &selection->later;

	/* With only exclusions, a module that is loaded later is profiled too. */
	if (available && !selection->narrowed) {
		excluded = funcprof_calloc(available->nr_symbols, sizeof(*excluded));
		for (size_t i = 0; i < available->nr_symbols; i++)
			excluded[i] = !selection->chosen[i];
	}
	return set_file(selection, "set_ftrace_filter",
			selection->narrowed ? selection->chosen : NULL, &later->include) ?:
	       set_file(selection, "set_ftrace_notrace", excluded, &later->exclude);
}

int funcprof_selection_exclude(const struct selection *selection, const bool *excluded)
{
	return funcprof_filter_file_add(filter_file(selection, "set_ftrace_notrace"),
					selection->available, excluded);
}

void funcprof_selection_free(struct selection *selection)
{
	funcprof_debug_close(selection->debug);
	funcprof_profile_free(selection->sites);
	funcprof_strings_free(&selection->debug_options.modules);
	funcprof_profile_free(selection->available);
	funcprof_strings_free(&selection->awaited);
	funcprof_filter_free(&selection->later);
	free(selection->instance);
	free(selection->chosen);
	free(selection->by_name);
}
