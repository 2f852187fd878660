// SPDX-License-Identifier: GPL-2.0
/* Which functions or file a request means, in vmlinux and the modules. */
#include <dwarf.h>
#include <stdlib.h>
#include <string.h>

#include "base/text.h"
#include "symbols/image.h"

#define MAX_NAMED 8

struct search {
	struct debug *debug;
	const struct request *request;
	char *name;			/* of the function, less a clone's suffix */
	struct listings *found;
	struct strings searched;	/* modules */
	size_t nr_usable;		/* of those */
};

static void free_listing(struct listing *listing)
{
	free(listing->copies);
	free(listing->inlinings);
	free(listing->path);
	free(listing->lines);
	free(listing->rows);
	free(listing->units);
	free(listing->inline_calls);
	free(listing->text);
	free(listing);
}

void funcprof_listings_free(struct listings *listings)
{
	for (size_t i = 0; i < listings->count; i++)
		free_listing(listings->items[i]);
	free(listings->items);
	*listings = (struct listings){};
}

static bool find_file(struct image *image, const char *pattern, struct listings *found)
{
	bool any = false;

	for (size_t i = 0; i < image->nr_units; i++) {
		struct unit *unit = &image->units[i];

		for (size_t j = 0; j < funcprof_unit_nr_files(unit); j++) {
			struct place start = { .line = 1 };

			if (strcmp(funcprof_unit_basename(unit, j), basename(pattern)))
				continue;
			start.file = funcprof_unit_file(unit, j);
			if (!start.file || !funcprof_match_file(image->debug, pattern, start.file))
				continue;
			funcprof_listing_add_unit(funcprof_listing_at(found, image->debug, NULL,
								      start), unit);
			any = true;
		}
	}
	return any;
}

/* A module that is not @needed may lack debug information, or be of another build. */
static int search_module(struct search *search, const char *module, bool needed)
{
	struct image *image;

	if (funcprof_strings_has(&search->searched, module))
		return 0;
	funcprof_strings_add(&search->searched, module);
	image = funcprof_image(search->debug, module);
	if (image->problem)
		return needed ? funcprof_error("%s", image->problem) : 0;
	search->nr_usable++;
	if (search->name ? funcprof_find_definitions(image, search->name, search->found) :
			   find_file(image, search->request->file, search->found))
		return 0;
	/* There may be thousands. */
	if (strcmp(module, VMLINUX) && search->searched.count > MAX_NAMED)
		funcprof_drop_image(image);
	return 0;
}

static size_t score(const struct search *search, const struct listing *listing)
{
	const struct request *request = search->request;
	bool has_clone = !search->name || !strcmp(search->name, request->function);

	for (size_t i = 0; i < listing->nr_copies && !has_clone; i++)
		has_clone = !strcmp(listing->copies[i].symbol ?: "", request->function);
	if (!has_clone)
		return 0;
	return request->file ? funcprof_match_file(search->debug, request->file,
						   listing->start.file) : 1;
}

static size_t best_score(const struct search *search)
{
	size_t best = 0;

	for (size_t i = 0; i < search->found->count; i++)
		best = max_u64(best, score(search, search->found->items[i]));
	return best;
}

/* A row of that name, in a file that cannot be used, is a function that would go unlisted. */
static int check_profiled(const struct search *search)
{
	const struct profile *profile = search->debug->profile;
	bool any = best_score(search);

	if (!search->name || (any && search->request->file))
		return 0;
	for (size_t i = 0; i < profile->nr_functions; i++) {
		const struct function *function = profile->functions[i];
		struct image *image;

		if (!*function->module || !funcprof_is_clone_of(function->name, search->name))
			continue;
		image = funcprof_image(search->debug, function->module);
		if (image->problem && (image->mismatch || !any))
			return funcprof_error("%s", image->problem);
		if (image->problem && !image->warned)
			funcprof_warn("there is another %s; %s", search->name, image->problem);
		image->warned = true;
	}
	return 0;
}

static int search_everywhere(struct search *search)
{
	struct debug *debug = search->debug;
	const struct profile *profile = debug->profile;

	if (search_module(search, VMLINUX, debug->options->vmlinux))
		return -1;
	for (size_t i = 0; i < profile->nr_functions; i++)
		if (*profile->functions[i]->module)
			search_module(search, profile->functions[i]->module, false);
	for (size_t i = 0; i < debug->nr_module_files; i++)
		if (debug->module_files[i].named)
			search_module(search, debug->module_files[i].module, false);
	if (check_profiled(search))
		return -1;
	if (best_score(search))
		return 0;
	funcprof_list_usual_modules(debug);
	for (size_t i = 0; i < debug->nr_module_files; i++)
		search_module(search, debug->module_files[i].module, false);
	return 0;
}

static char *name_files(const struct listings *found)
{
	struct strings names __free(strings) = {};

	for (size_t i = 0; i < found->count && i < MAX_NAMED; i++)
		funcprof_strings_add(&names, found->items[i]->start.file->relative);
	if (found->count > MAX_NAMED)
		funcprof_strings_addf(&names, "and %zu more", found->count - MAX_NAMED);
	return funcprof_strings_join(&names, ", ");
}

static char *suggest_functions(const struct search *search)
{
	struct suggestions near = { .wanted = search->request->function };

	for (size_t i = 0; i < search->debug->nr_images; i++)
		for (size_t j = 0; j < search->debug->images[i]->nr_symbols; j++)
			funcprof_suggest(&near, search->debug->images[i]->symbols[j].name);
	return funcprof_suggestions_text(&near);
}

/* It may well be in a file that could not be used, so that is said first. */
static int report_unusable(const struct search *search)
{
	const struct debug *debug = search->debug;
	const struct image *worst = NULL;

	for (size_t i = 0; i < debug->nr_images; i++) {
		const struct image *image = debug->images[i];

		if (image->problem && (!worst || image->mismatch > worst->mismatch ||
				       (debug->options->modules.count && !worst->mismatch &&
					!strcmp(worst->module, VMLINUX))))
			worst = image;
	}
	if (worst && (worst->mismatch || !search->nr_usable))
		return funcprof_error("%s", worst->problem);
	if (worst)
		funcprof_warn("%s", worst->problem);
	return 0;
}

static int explain_nothing(const struct search *search, const char *module)
{
	char *text __free(free) = NULL;
	const struct request *request = search->request;
	const char *where = module ?: search->searched.count > 1 ? "vmlinux or the modules" :
								    VMLINUX;

	if (report_unusable(search))
		return -1;
	if (!request->function)
		return funcprof_error("no code in %s comes from a file %s\n%s", where,
				      request->file,
				      "Check its path and that it is configured in, or name a module with -m.");
	if (search->found->count && request->file) {
		text = name_files(search->found);
		funcprof_print_error("there is no %s in %s; %s is in %s", request->function,
				     request->file, search->name, text);
	} else {
		text = suggest_functions(search);
		funcprof_print_error("there is no function %s in %s%s", request->function, where,
				     *text || module ? text : "; for a module's, give -m");
	}
	return -1;
}

static int compare_places(const struct place *a, const struct place *b)
{
	return strcmp(a->file ? a->file->path : "", b->file ? b->file->path : "") ?:
	       cmp_u64(a->line, b->line);
}

static int compare_listings(const void *a, const void *b)
{
	return compare_places(&(*(struct listing *const *)a)->start,
			      &(*(struct listing *const *)b)->start);
}

static int choose(struct search *search, const char *module)
{
	char *names __free(free) = NULL;
	struct listings *found = search->found;
	size_t best = best_score(search), kept = 0;

	if (found->count)
		qsort(found->items, found->count, sizeof(*found->items), compare_listings);
	if (!best)
		return explain_nothing(search, module);
	for (size_t i = 0; i < found->count; i++) {
		if (score(search, found->items[i]) == best)
			found->items[kept++] = found->items[i];
		else
			free_listing(found->items[i]);
	}
	found->count = kept;
	if (search->name || kept == 1)
		return 0;
	names = name_files(found);
	return funcprof_error("%zu files are called %s; give more of the path: %s", kept,
			      search->request->file, names);
}

int funcprof_find_listings(struct debug *debug, const struct request *request, const char *module,
			   struct listings *found)
{
	struct search search = { .debug = debug, .request = request, .found = found };
	int result;

	if (request->function)
		search.name = funcprof_strndup(request->function, strcspn(request->function, "."));
	result = module ? search_module(&search, module, true) : search_everywhere(&search);
	result = result ?: choose(&search, module);
	funcprof_strings_free(&search.searched);
	free(search.name);
	return result;
}

static int compare_inlinings(const void *left, const void *right)
{
	const struct inlining *a = left, *b = right;

	return compare_places(&a->call, &b->call) ?: strcmp(a->host, b->host) ?:
	       strcmp(a->module, b->module);
}

static void sort_inlinings(struct listing *listing)
{
	struct inlining *items = listing->inlinings;
	size_t kept = 0;

	if (!listing->nr_inlinings)
		return;
	qsort(items, listing->nr_inlinings, sizeof(*items), compare_inlinings);
	for (size_t i = 0; i < listing->nr_inlinings; i++)
		if (!kept || compare_inlinings(&items[kept - 1], &items[i]))
			items[kept++] = items[i];
	listing->nr_inlinings = kept;
}

static void mark(struct listing *listing, struct place place)
{
	if (place.file == listing->start.file && place.line <= listing->end)
		listing->lines[place.line].code = true;
}

struct marker {
	struct listing *listing;
	struct image *image;
};

static void mark_inlined(struct scope *scope, void *data)
{
	const struct marker *marker = data;

	if (dwarf_tag(&scope->die) != DW_TAG_inlined_subroutine)
		return;
	mark(marker->listing, funcprof_called_at(marker->image, &scope->die));
	mark(marker->listing, funcprof_declared_at(marker->image, &scope->die));
}

/* The line table leaves out a function's first line, and those that only call inlined code. */
static void mark_functions(struct listing *listing, struct unit *unit)
{
	Dwarf_Die die = {};

	while (funcprof_next_function(unit, &die)) {
		if (dwarf_hasattr(&die, DW_AT_inline))
			continue;
		mark(listing, funcprof_declared_at(unit->image, &die));
		funcprof_walk(&die, mark_inlined, &(struct marker){ listing, unit->image });
	}
}

int funcprof_read_listing(struct listing *listing)
{
	if (funcprof_read_source(listing))
		return -1;
	for (size_t i = 0; i < listing->nr_units; i++) {
		funcprof_mark_lines(listing->units[i], listing->start.file, listing->lines,
				    listing->end);
		if (!listing->function)
			mark_functions(listing, listing->units[i]);
	}
	if (listing->function)
		mark(listing, listing->start);
	for (size_t i = 0; i < listing->nr_inline_calls; i++)
		mark(listing, (struct place){ listing->start.file, listing->inline_calls[i] });
	sort_inlinings(listing);
	if (listing->debug->target == TARGET_PROFILE)
		funcprof_add_figures(listing);
	return 0;
}
