// SPDX-License-Identifier: GPL-2.0
/*
 * ftrace's lists of functions. A name written to one costs the kernel a search of
 * all symbols, and takes every function of that name. So we write line numbers
 * of available_filter_functions, which cost nothing and are exact.
 */
#include <stdlib.h>
#include <string.h>

#include "capture/changes.h"
#include "capture/selection.h"

#define AVAILABLE "available_filter_functions"
/* Stands in for a weak function that was overridden. */
#define INVALID "__ftrace_invalid_address__"

/* Splits "name [module]" in place, and returns the module. */
static const char *split_line(char *line)
{
	char *module = strstr(line, " [");

	if (!module)
		return "vmlinux";
	*module = '\0';
	module += strlen(" [");
	module[strcspn(module, "]")] = '\0';
	return module;
}

/* Adds the next function of this name. */
static struct function *add_namesake(struct profile *list, const char *name, const char *module)
{
	struct function *first = funcprof_intern(list, name, module, 0);

	return funcprof_intern(list, name, module, first->value[METRIC_HITS]++);
}

static u64 count_namesakes(const struct profile *list, const struct function *like)
{
	const struct function *first = funcprof_find(list, like->name, like->module, 0);

	return first ? first->value[METRIC_HITS] : 0;
}

struct profile *funcprof_available_functions(void)
{
	char *text __free(free) = NULL;
	struct profile *available;

	if (!funcprof_tracefs_has(AVAILABLE)) {
		funcprof_print_error("this kernel cannot choose functions: it lacks %s",
				     "CONFIG_DYNAMIC_FTRACE");
		return NULL;
	}
	text = funcprof_tracefs_read(AVAILABLE);
	if (!text)
		return NULL;
	available = funcprof_profile_new("the kernel's " AVAILABLE);
	for (char *rest = text; rest;) {
		char *line = strsep(&rest, "\n");
		const char *module = split_line(line);
		struct function *function = add_namesake(available, line, module);

		if (*line && strncmp(line, INVALID, strlen(INVALID)))
			funcprof_add_row(available, function);
	}
	return available;
}

struct profile *funcprof_available_sites(const struct profile *available)
{
	char *text __free(free) = funcprof_tracefs_read(AVAILABLE "_addrs");
	struct profile *sites;

	if (!text)
		return NULL;
	sites = funcprof_profile_new("the running kernel");
	for (char *rest = text; rest;) {
		char *name;
		u64 address = strtoull(strsep(&rest, "\n"), &name, 16);
		const char *module = split_line(name += !!*name);
		struct function *site = funcprof_intern(sites, name, module, address);

		if (site->index >= available->nr_symbols ||
		    strcmp(name, available->symbols[site->index]->name))
			break;
		if (available->symbols[site->index]->has_row)
			funcprof_add_row(sites, site);
	}
	funcprof_mark_ambiguous(sites);
	if (sites->nr_functions == available->nr_functions)
		return sites;
	funcprof_print_error("a module came or went while %s was read; try again", AVAILABLE);
	funcprof_profile_free(sites);
	return NULL;
}

/* What a list holds: functions, and patterns that wait for their module. */
struct listing {
	const char *file;
	struct profile *functions;	/* those with a row are listed */
	struct strings patterns;
};

static void free_listing(struct listing *listing)
{
	funcprof_profile_free(listing->functions);
	funcprof_strings_free(&listing->patterns);
	free(listing);
}

static struct listing *read_listing(const char *file)
{
	char *text __free(free) = funcprof_tracefs_read(file);
	struct listing *listing;

	if (!text)
		return NULL;
	listing = funcprof_calloc(1, sizeof(*listing));
	listing->file = file;
	listing->functions = funcprof_profile_new(file);
	for (char *rest = text; rest;) {
		char *line = strsep(&rest, "\n");

		/* Any other line with a colon is a probe, which outlasts our changes. */
		if (strstr(line, PATTERN_MODULE)) {
			funcprof_strings_add(&listing->patterns, line);
		} else if (*line && *line != '#' && !strchr(line, ':')) {
			const char *module = split_line(line);

			funcprof_add_row(listing->functions,
					 add_namesake(listing->functions, line, module));
		}
	}
	return listing;
}

/* Returns 1 if taking @function out shortens the list, 0 if not, or -1. It is put back. */
static int is_listed(const char *file, const struct function *function, size_t length)
{
	char number[32];
	struct listing *without;
	int listed;

	snprintf(number, sizeof(number), "!%zu", function->index + 1);
	without = funcprof_tracefs_append(file, number) ? NULL : read_listing(file);
	if (!without)
		return -1;
	listed = without->functions->nr_functions < length;
	free_listing(without);
	return listed && funcprof_tracefs_append(file, number + 1) ? -1 : listed;
}

/* A list shows only names. Where it has some functions of a name, find out which. */
static int resolve_namesakes(struct listing *listing, const struct profile *available)
{
	struct profile *exact = funcprof_profile_new(listing->file);
	int listed = 0;

	for (size_t i = 0; i < available->nr_symbols && listed >= 0; i++) {
		const struct function *function = available->symbols[i];
		u64 count = count_namesakes(listing->functions, function);

		listed = count && count < count_namesakes(available, function) ?
			 is_listed(listing->file, function, listing->functions->nr_functions) :
			 count > 0;
		if (listed > 0)
			funcprof_add_row(exact,
					 funcprof_intern(exact, function->name, function->module,
							 function->offset));
	}
	funcprof_profile_free(listing->functions);
	listing->functions = exact;
	return listed < 0 ? -1 : 0;
}

static int write_words(const char *file, struct strings *words, bool append)
{
	char *text __free(free) = funcprof_strings_join(words, "\n");
	int result = append ? funcprof_tracefs_append(file, text) :
			      funcprof_tracefs_write(file, text);

	funcprof_strings_free(words);
	return result;
}

/* Adds the line number that "NAME MODULE NAMESAKE" has now, if it is still there. */
static void add_number(struct strings *words, const struct profile *available, char *line)
{
	const char *name = strsep(&line, " "), *module = strsep(&line, " ");
	const struct function *now = funcprof_find(available, name, module,
						   strtoull(line ?: "0", NULL, 10));

	if (now)
		funcprof_strings_addf(words, "%zu", now->index + 1);
}

/* Modules may have come and gone, so the line numbers are found anew. */
int funcprof_filter_file_undo(const struct change *change)
{
	struct strings lines __free(strings) = {}, words = {};
	struct profile *available __free(profile) = NULL;

	if (!strchr(change->names, ' '))
		return funcprof_tracefs_write(change->file, change->text);
	available = funcprof_available_functions();
	if (!available)
		return -1;
	funcprof_strings_split(&lines, change->names, "\n");
	for (size_t i = 0; i < lines.count; i++) {
		if (strchr(lines.items[i], ' '))
			add_number(&words, available, lines.items[i]);
		else
			funcprof_strings_add(&words, lines.items[i]);
	}
	return write_words(change->file, &words, false);
}

/* Notes the list twice: as words to write back, and by names, which outlast a module's going. */
static void note_listing(const struct listing *listing, const struct profile *available)
{
	char *text __free(free) = NULL, *names __free(free) = NULL;
	FILE *by_number = funcprof_open_text(&text, NULL);
	FILE *by_name = funcprof_open_text(&names, NULL);

	for (size_t i = 0; i < listing->patterns.count; i++) {
		fprintf(by_number, "%s%s", i ? "\n" : "", listing->patterns.items[i]);
		fprintf(by_name, "%s\n", listing->patterns.items[i]);
	}
	for (size_t i = 0; i < listing->functions->nr_functions; i++) {
		const struct function *function = listing->functions->functions[i];

		fprintf(by_number, "%s%zu", i || listing->patterns.count ? "\n" : "",
			funcprof_find(available, function->name, function->module,
				      function->offset)->index + 1);
		fprintf(by_name, "%s %s %llu\n", function->name, function->module,
			function->offset);
	}
	fclose(by_number);
	fclose(by_name);
	funcprof_tracefs_will_change(funcprof_change_new(CHANGE_FILTER, listing->file, text,
							 names));
}

static int save_listing(const char *file, const struct profile *available)
{
	struct listing *listing = read_listing(file);
	struct profile *own __free(profile) = NULL;
	int result = 0;

	if (!listing)
		return -1;
	if (listing->functions->nr_functions) {
		own = available ? NULL : funcprof_available_functions();
		result = available || own ? resolve_namesakes(listing, available ?: own) : -1;
	}
	if (!result)
		note_listing(listing, available ?: own);
	free_listing(listing);
	return result;
}

static int write_numbers(const char *file, const struct profile *available, const bool *listed,
			 bool append)
{
	struct strings numbers = {};

	for (size_t i = 0; listed && i < available->nr_functions; i++)
		if (listed[available->functions[i]->index])
			funcprof_strings_addf(&numbers, "%zu", available->functions[i]->index + 1);
	return write_words(file, &numbers, append);
}

/* Only modules' lines can move, so only their names are looked for. */
static int verify(const char *file, const struct profile *available, const bool *listed)
{
	struct listing *listing = NULL;
	int result = 0;

	for (size_t i = 0; listed && i < available->nr_functions && !result; i++) {
		const struct function *function = available->functions[i];

		if (!listed[function->index] || !strcmp(function->module, "vmlinux"))
			continue;
		listing = listing ?: read_listing(file);
		if (!listing)
			return -1;
		if (!count_namesakes(listing->functions, function))
			result = funcprof_error("a module came or went while %s was set; try again",
						file);
	}
	if (listing)
		free_listing(listing);
	return result;
}

int funcprof_filter_file_set(const char *file, const struct profile *available, const bool *listed)
{
	if (!listed && !funcprof_tracefs_has(file))
		return 0;
	return save_listing(file, available) ?: write_numbers(file, available, listed, false) ?:
	       verify(file, available, listed);
}

int funcprof_filter_file_add(const char *file, const struct profile *available, const bool *listed)
{
	return write_numbers(file, available, listed, true) ?: verify(file, available, listed);
}
