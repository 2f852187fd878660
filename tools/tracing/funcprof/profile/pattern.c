// SPDX-License-Identifier: GPL-2.0
/* Choosing functions by name and module. */
#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

#include "base/text.h"
#include "profile/pattern.h"

#define CLONES_NAMED 5

static bool glob_matches(const char *glob, const char *text)
{
	/* Most names differ at once, and fnmatch() is slow to start. */
	if (*glob != *text && !strchr("*?[\\", *glob))
		return false;
	return !strcmp(glob, text) || !fnmatch(glob, text, 0);
}

static bool module_matches(const char *glob, const char *module)
{
	size_t i = 0;

	/* The module in snd-hda.ko is called snd_hda. */
	while (glob[i] && (glob[i] == module[i] || (glob[i] == '-' && module[i] == '_')))
		i++;
	return glob_matches(glob + i, module + i);
}

bool funcprof_pattern_matches(const char *pattern, const char *name, const char *module)
{
	char *glob __free(free) = NULL;
	const char *separator = strstr(pattern, PATTERN_MODULE);

	if (!separator)
		return glob_matches(pattern, name);
	if (!module_matches(separator + strlen(PATTERN_MODULE), module))
		return false;
	glob = funcprof_strndup(pattern, separator - pattern);
	return !*glob || glob_matches(glob, name);
}

static bool any_matches(const struct strings *patterns, const char *name, const char *module)
{
	for (size_t i = 0; i < patterns->count; i++)
		if (funcprof_pattern_matches(patterns->items[i], name, module))
			return true;
	return false;
}

bool funcprof_filter_passes(const struct filter *filter, const char *name, const char *module)
{
	bool in_module = !filter->modules.count;

	for (size_t i = 0; i < filter->modules.count; i++)
		in_module |= module_matches(filter->modules.items[i], module);
	return in_module && !any_matches(&filter->exclude, name, module) &&
	       (!filter->include.count || any_matches(&filter->include, name, module));
}

void funcprof_filter_free(struct filter *filter)
{
	funcprof_strings_free(&filter->include);
	funcprof_strings_free(&filter->exclude);
	funcprof_strings_free(&filter->modules);
}

static int no_match(const struct profile *profile, const char *wanted, bool is_module)
{
	char *name = funcprof_strndup(wanted, strcspn(wanted, ":")), *hint __free(free) = NULL;
	struct suggestions near = { .wanted = name };

	for (size_t i = 0; i < profile->nr_symbols; i++)
		funcprof_suggest(&near, is_module ? profile->symbols[i]->module :
						    profile->symbols[i]->name);
	hint = funcprof_suggestions_text(&near);
	funcprof_print_error("no %s in %s matches '%s'%s", is_module ? "module" : "function",
			     profile->name, wanted, hint);
	free(name);
	return -1;
}

static int require_module(const struct profile *profile, const char *glob)
{
	if (profile->stock)
		return funcprof_error("%s is from the stock profiler, which names no modules",
				      profile->name);
	for (size_t i = 0; i < profile->nr_functions; i++)
		if (module_matches(glob, profile->functions[i]->module))
			return 0;
	return no_match(profile, glob, true);
}

bool funcprof_has_match(const struct profile *profile, const char *pattern)
{
	for (size_t i = 0; i < profile->nr_functions; i++)
		if (funcprof_pattern_matches(pattern, profile->functions[i]->name,
					     profile->functions[i]->module))
			return true;
	return false;
}

int funcprof_require_match(const struct profile *profile, const char *pattern)
{
	const char *separator = strstr(pattern, PATTERN_MODULE);

	if (funcprof_has_match(profile, pattern))
		return 0;
	if (separator && require_module(profile, separator + strlen(PATTERN_MODULE)))
		return -1;
	return no_match(profile, pattern, false);
}

/* A name that starts with a dot, as on PowerPC, keeps that. */
void funcprof_cut_clone(char *name)
{
	*strchrnul(name + !!*name, '.') = '\0';
}

void funcprof_note_clones(const struct profile *profile, const struct filter *filter)
{
	struct strings names __free(strings) = {};
	char *list __free(free) = NULL;
	size_t count = 0;

	for (size_t i = 0; i < profile->nr_functions && filter->include.count; i++) {
		char *plain __free(free) = funcprof_strdup(profile->functions[i]->name);
		const struct function *row = profile->functions[i];

		funcprof_cut_clone(plain);
		if (strcmp(plain, row->name) &&
		    funcprof_filter_passes(filter, plain, row->module) &&
		    !any_matches(&filter->include, row->name, row->module) &&
		    !any_matches(&filter->exclude, row->name, row->module) &&
		    count++ < CLONES_NAMED)
			funcprof_strings_add(&names, row->name);
	}
	if (!count)
		return;
	list = funcprof_strings_join(&names, ", ");
	funcprof_note("-f leaves out %s%s, which the compiler split off or cloned; add -f '%.*s.*'",
		      list, count > names.count ? " and more" : "", (int)strcspn(list, "."), list);
}

int funcprof_require_some_match(const struct profile *profile, const struct filter *filter)
{
	bool any = false;

	for (size_t i = 0; i < profile->nr_functions && !any; i++)
		any = any_matches(&filter->include, profile->functions[i]->name,
				  profile->functions[i]->module);
	funcprof_note_clones(profile, filter);
	if (!any)
		return funcprof_require_matches(profile, filter);
	/* The others' rows are still shown, so each message only says what is missing. */
	for (size_t i = 0; i < filter->include.count; i++)
		funcprof_require_match(profile, filter->include.items[i]);
	return funcprof_require_matches(profile, &(struct filter){ .modules = filter->modules });
}

int funcprof_require_matches(const struct profile *profile, const struct filter *filter)
{
	for (size_t i = 0; i < filter->include.count; i++)
		if (funcprof_require_match(profile, filter->include.items[i]))
			return -1;
	for (size_t i = 0; i < filter->modules.count; i++)
		if (require_module(profile, filter->modules.items[i]))
			return -1;
	return 0;
}
