// SPDX-License-Identifier: GPL-2.0
/* From a function of a profile to its symbol and its place in the source. */
#include <stdlib.h>
#include <string.h>

#include "profile/pattern.h"
#include "symbols/image.h"

/* How much functions can differ in where ftrace's call is: on MIPS it follows the prologue. */
#define CALL_SITE_SLACK 256
/* A module's init text follows the rest at a page boundary, whatever the page size. */
#define SMALLEST_PAGE 4096

static int compare_names(const void *a, const void *b)
{
	return strcmp((*(const struct symbol *const *)a)->name,
		      (*(const struct symbol *const *)b)->name);
}

static const struct symbol *const *find_namesakes(const struct image *image, const char *name,
						  size_t *count)
{
	size_t low = 0, high = image->nr_symbols;

	while (low < high) {
		size_t middle = low + (high - low) / 2;

		if (strcmp(image->by_name[middle]->name, name) < 0)
			low = middle + 1;
		else
			high = middle;
	}
	while (high < image->nr_symbols && !strcmp(image->by_name[high]->name, name))
		high++;
	*count = high - low;
	return image->by_name + low;
}

/*
 * Functions with a name of their own show where their section was loaded. That
 * holds also where the loader adds to a module's text, as for arm64's PLTs.
 */
static void anchor_sections(struct image *image)
{
	const struct profile *profile = image->debug->profile;
	u64 usual = 0;

	for (size_t i = 0; i < profile->nr_symbols; i++) {
		const struct function *function = profile->symbols[i];
		const struct symbol *const *found;
		struct text_section *section;
		size_t count;

		if (strcmp(function->module, image->module))
			continue;
		found = find_namesakes(image, function->name, &count);
		section = count == 1 ? &image->sections[found[0]->section] : NULL;
		if (!section || section->anchored)
			continue;
		section->anchored = true;
		section->shift = function->offset - found[0]->offset;
		if (!section->init)
			usual = section->shift;
	}
	for (size_t i = 0; i < image->nr_sections; i++)
		if (!image->sections[i].anchored && !image->sections[i].init)
			image->sections[i].shift = usual;
}

/* Where a profile's offsets are the symbols' own. */
static bool is_exact(const struct image *image)
{
	return image->debug->target == TARGET_PROFILE && !strcmp(image->module, VMLINUX);
}

static void index_symbols(struct image *image)
{
	funcprof_read_symbols(image);
	image->by_name = funcprof_calloc(image->nr_symbols + 1, sizeof(*image->by_name));
	for (size_t i = 0; i < image->nr_symbols; i++)
		image->by_name[i] = &image->symbols[i];
	qsort(image->by_name, image->nr_symbols, sizeof(*image->by_name), compare_names);
	if (!is_exact(image))
		anchor_sections(image);
}

static u64 distance(const struct image *image, const struct symbol *symbol, u64 offset)
{
	const struct text_section *section = &image->sections[symbol->section];
	u64 ahead = offset - symbol->offset - section->shift;

	/* Second best to an exact match. */
	if (section->init && !section->anchored && !is_exact(image))
		return image->debug->target == TARGET_PROFILE && offset >= SMALLEST_PAGE &&
		       !(ahead % SMALLEST_PAGE) ? 1 : U64_MAX;
	if (image->debug->target == TARGET_PROFILE)
		return ahead ? U64_MAX : 0;
	return min_u64(ahead, -ahead);
}

const struct symbol *funcprof_locate(struct image *image, const struct function *function)
{
	const struct symbol *const *found, *best = NULL;
	u64 least = CALL_SITE_SLACK;
	size_t count;

	if (image->problem || (*function->module && strcmp(function->module, image->module)))
		return NULL;
	if (!image->by_name)
		index_symbols(image);
	found = find_namesakes(image, function->name, &count);
	/* The stock profiler gives only a name. */
	if (!*function->module)
		return count == 1 ? found[0] : NULL;
	if (count == 1 && !is_exact(image))
		return found[0];
	for (size_t i = 0; i < count; i++) {
		if (distance(image, found[i], function->offset) < least) {
			least = distance(image, found[i], function->offset);
			best = found[i];
		}
	}
	return best;
}

static struct image *image_of(struct debug *debug, const struct function *function)
{
	return funcprof_image(debug, *function->module ? function->module : VMLINUX);
}

static struct place place_of(struct image *image, const struct function *function)
{
	const struct symbol *symbol = funcprof_locate(image, function);
	struct place place = {};
	Dwarf_Die die;

	if (symbol && funcprof_function_at(image, symbol->address, &die))
		place = funcprof_declared_at(image, &die);
	return symbol && !place.file ? funcprof_line_at(image, symbol->address) : place;
}

/* A wrong build is an error, and so is having nothing if it is @needed. */
int funcprof_report_debug_problems(const struct debug *debug, bool needed)
{
	const struct image *failed = NULL;
	bool any = false;

	for (size_t i = 0; i < debug->nr_images; i++) {
		const struct image *image = debug->images[i];

		if (image->mismatch ||
		    (image->problem && debug->options->vmlinux && !strcmp(image->module, VMLINUX)))
			return funcprof_error("%s", image->problem);
		if (image->problem && (!failed || !strcmp(image->module, VMLINUX)))
			failed = image;
		any |= !image->problem;
	}
	return needed && failed && !any ? funcprof_error("%s", failed->problem) : 0;
}

static void warn_of_gaps(struct debug *debug)
{
	size_t count = 0;

	for (size_t i = 0; i < debug->nr_images; i++) {
		struct image *image = debug->images[i];

		if (image->problem && !image->warned && !count++)
			funcprof_warn("%s", image->problem);
		image->warned = true;
	}
	if (count > 1)
		funcprof_warn("%zu more modules have no debug information at hand", count - 1);
}

int funcprof_add_sources(struct profile *profile, const struct debug_options *options, bool all)
{
	struct debug *debug __free(debug) = funcprof_debug_open(options, profile, TARGET_PROFILE);
	int result = 0;

	if (!debug)
		return -1;
	if (options->vmlinux)
		funcprof_image(debug, VMLINUX);
	for (size_t i = 0; i < profile->nr_functions; i++) {
		struct function *function = profile->functions[i];
		struct place place;

		if (!all && !function->ambiguous)
			continue;
		place = place_of(image_of(debug, function), function);
		if (!place.file)
			continue;
		free(function->source);
		function->source = funcprof_asprintf("%s:%u", place.file->relative, place.line);
	}
	if (all || options->vmlinux || options->modules.count)
		result = funcprof_report_debug_problems(debug, all);
	if (all && !result)
		warn_of_gaps(debug);
	return result;
}

bool funcprof_is_source_pattern(const char *pattern)
{
	return strchr(pattern, '@') || funcprof_looks_like_file(pattern);
}

/* A clone goes with the function that it was made from. */
static bool name_matches(const char *glob, const struct function *function)
{
	char *plain __free(free) = funcprof_strndup(function->name, strcspn(function->name, "."));

	return funcprof_pattern_matches(glob, function->name, function->module) ||
	       funcprof_pattern_matches(glob, plain, function->module);
}

static int explain_no_match(struct debug *debug, const char *pattern, const char *glob,
			    const struct source_file *other)
{
	if (other && strcmp(glob, "*"))
		return funcprof_error("no function matches '%s'; there is one in %s", pattern,
				      other->relative);
	if (!other && funcprof_require_match(debug->profile, glob))
		return -1;
	return funcprof_error("no function in %s matches '%s'; %s", debug->profile->name, pattern,
			      "give the path from the top of the kernel's source");
}

int funcprof_mark_source_pattern(struct debug *debug, const char *pattern, bool *marks)
{
	char *glob __free(free) = NULL;
	size_t *scores __free(free) = funcprof_calloc(debug->profile->nr_functions, sizeof(size_t));
	const struct profile *profile = debug->profile;
	size_t length = strcspn(pattern, "@/"), best = 0;
	bool named = pattern[length] == '@';
	const char *path = named ? pattern + length + 1 : pattern;
	const struct source_file *last = NULL;
	size_t last_score = 0;
	int result;

	glob = named && length ? funcprof_strndup(pattern, length) : funcprof_strdup("*");
	for (size_t i = 0; i < profile->nr_functions; i++) {
		const struct function *function = profile->functions[i];
		const struct source_file *file;

		if (!name_matches(glob, function))
			continue;
		file = place_of(image_of(debug, function), function).file;
		if (!file)
			continue;
		if (file != last)
			last_score = funcprof_match_file(debug, path, file);
		last = file;
		scores[i] = last_score;
		best = max_u64(best, last_score);
	}
	result = funcprof_report_debug_problems(debug, true);
	if (!result)
		warn_of_gaps(debug);
	if (!result && !best)
		result = explain_no_match(debug, pattern, glob, last);
	for (size_t i = 0; i < profile->nr_functions && !result; i++)
		marks[profile->functions[i]->index] |= scores[i] == best;
	return result;
}

int funcprof_check_named_vmlinux(struct debug *debug)
{
	if (!debug->options->vmlinux)
		return 0;
	funcprof_image(debug, VMLINUX);
	return funcprof_report_debug_problems(debug, true);
}
