// SPDX-License-Identifier: GPL-2.0
/* A profile's figures for a listing: the function's own, and each line's calls. */
#include <dwarf.h>
#include <stdlib.h>
#include <string.h>

#include "symbols/image.h"

/* Inlining puts one call on several lines; in a single listing, on few. */
#define SITE_MAX_LINES 16

/* The lines of the listing that one call instruction is on. */
struct site {
	u32 lines[SITE_MAX_LINES];
	size_t count;
};

/* Where one of the profile's functions is, if it can hold code of the listing. */
struct host {
	struct image *image;
	u64 address;
};

struct lookup {
	const struct listing *listing;
	struct image *image;
	u64 address;
	struct site site;
	bool in_function;		/* the listed one is among those at @address */
};

static bool has_line(const struct site *site, u32 line)
{
	for (size_t i = 0; i < site->count; i++)
		if (site->lines[i] == line)
			return true;
	return false;
}

static void add_line(struct lookup *lookup, struct place place)
{
	const struct listing *listing = lookup->listing;
	struct site *site = &lookup->site;

	if (place.file != listing->start.file || place.line < listing->start.line ||
	    place.line > listing->end)
		return;
	if (!has_line(site, place.line) && site->count < SITE_MAX_LINES)
		site->lines[site->count++] = place.line;
}

static void note_function(struct lookup *lookup, Dwarf_Die *die)
{
	lookup->in_function |= !strcmp(dwarf_diename(die) ?: "", lookup->listing->function ?: "");
}

static void visit_inlined(struct scope *scope, void *data)
{
	struct lookup *lookup = data;

	if (dwarf_tag(&scope->die) != DW_TAG_inlined_subroutine ||
	    dwarf_haspc(&scope->die, lookup->address) != 1)
		return;
	note_function(lookup, &scope->die);
	/* The .part of a function, inlined back into it, is no call. */
	if (funcprof_origin(&scope->die) != funcprof_origin(&scope->parent->die))
		add_line(lookup, funcprof_called_at(lookup->image, &scope->die));
}

static struct site site_at(const struct listing *listing, struct image *image, u64 address)
{
	struct lookup lookup = {
		.listing = listing,
		.image = image,
		.address = address,
		.in_function = !listing->function || listing->assembly,
	};
	Dwarf_Die die;

	add_line(&lookup, funcprof_line_at(image, address));
	if (funcprof_function_at(image, address, &die)) {
		note_function(&lookup, &die);
		funcprof_walk(&die, visit_inlined, &lookup);
	}
	/* A macro such as SYSCALL_DEFINE puts several functions on the same lines. */
	return lookup.in_function ? lookup.site : (struct site){};
}

/* The return address itself may be on the next line. */
static u64 call_before(const struct image *image, u64 return_address)
{
	return return_address - image->delay_slot - 1;
}

struct tail_call {
	const struct listing *listing;
	struct image *image;
	const char *callee;
	struct site site;
	bool found, ambiguous;
};

/* The function that the call site @die names; NULL for an indirect call. */
static const char *callee_of(Dwarf_Die *die)
{
	Dwarf_Attribute attribute;
	Dwarf_Die callee;

	return dwarf_formref_die(dwarf_attr(die, DW_AT_call_origin, &attribute) ?:
				 dwarf_attr(die, DW_AT_abstract_origin, &attribute), &callee) ?
	       dwarf_diename(&callee) : NULL;
}

static bool get_return_address(Dwarf_Die *die, Dwarf_Addr *address)
{
	Dwarf_Attribute attribute;

	return !dwarf_formaddr(dwarf_attr(die, DW_AT_call_return_pc, &attribute) ?:
			       dwarf_attr(die, DW_AT_low_pc, &attribute), address);
}

static void visit_tail_call(struct scope *scope, void *data)
{
	struct tail_call *call = data;
	Dwarf_Attribute attribute;
	Dwarf_Die *die = &scope->die;
	Dwarf_Addr address;
	struct site site;

	if (!dwarf_hasattr(die, DW_AT_call_tail_call) && !dwarf_hasattr(die, DW_AT_GNU_tail_call))
		return;
	if (!funcprof_is_clone_of(call->callee, callee_of(die) ?: ""))
		return;
	if (dwarf_formaddr(dwarf_attr(die, DW_AT_call_pc, &attribute), &address)) {
		if (!get_return_address(die, &address))
			return;
		address = call_before(call->image, address);
	}
	site = site_at(call->listing, call->image, address);
	call->ambiguous |= call->found && memcmp(site.lines, call->site.lines, sizeof(site.lines));
	call->site = site;
	call->found = true;
}

/* A tail call leaves no return address, but DWARF may know of just one to that function. */
static struct site tail_call_site(const struct listing *listing, const struct host *host,
				  const char *callee)
{
	struct tail_call call = { .listing = listing, .image = host->image, .callee = callee };
	Dwarf_Die die;

	if (funcprof_function_at(host->image, host->address, &die))
		funcprof_walk(&die, visit_tail_call, &call);
	return call.ambiguous ? (struct site){} : call.site;
}

struct direct_call {
	u64 return_address;
	const char *callee;
};

static void visit_direct_call(struct scope *scope, void *data)
{
	struct direct_call *call = data;
	int tag = dwarf_tag(&scope->die);
	Dwarf_Addr address;

	if ((tag == DW_TAG_call_site || tag == DW_TAG_GNU_call_site) &&
	    get_return_address(&scope->die, &address) && address == call->return_address)
		call->callee = callee_of(&scope->die);
}

/* The function that the call which returns to @site in @host names, or NULL. */
static const char *direct_callee(const struct host *host, u64 site)
{
	struct direct_call call = { .return_address = host->address + site };
	Dwarf_Die die;

	if (funcprof_function_at(host->image, host->address, &die))
		funcprof_walk(&die, visit_direct_call, &call);
	return call.callee;
}

static bool is_copy(const struct listing *listing, const struct host *host)
{
	for (size_t i = 0; i < listing->nr_copies; i++)
		if (listing->copies[i].image == host->image &&
		    listing->copies[i].address == host->address)
			return true;
	return false;
}

/* By symbol index. */
static struct host *find_hosts(const struct listing *listing)
{
	const struct debug *debug = listing->debug;
	struct host *hosts = funcprof_calloc(debug->profile->nr_symbols + 1, sizeof(*hosts));

	for (size_t i = 0; i < debug->profile->nr_symbols; i++) {
		for (size_t j = 0; j < debug->nr_images && !hosts[i].image; j++) {
			struct image *image = debug->images[j];
			const struct symbol *symbol = funcprof_locate(image,
								      debug->profile->symbols[i]);

			if (symbol &&
			    funcprof_listing_has_unit(listing,
						      funcprof_unit_at(image, symbol->address)))
				hosts[i] = (struct host){ image, symbol->address };
		}
	}
	return hosts;
}

/* The function that made a path's last call; NULL for a root that nothing called. */
static const struct function *maker(const struct profile *profile, const struct path *path)
{
	return path->caller ?: profile->paths[path->parent].function;
}

/* Equal for paths that end in the same call instruction. */
static int compare_calls(const void *left, const void *right, void *data)
{
	const struct profile *profile = data;
	const struct path *a = &profile->paths[*(const u32 *)left];
	const struct path *b = &profile->paths[*(const u32 *)right];

	return cmp_u64(maker(profile, a)->index, maker(profile, b)->index) ?:
	       cmp_u64(!a->caller, !b->caller) ?:
	       (a->caller ? cmp_u64(a->site, b->site) :
			    cmp_u64(a->function->index, b->function->index));
}

static void add_call(struct calls *calls, const struct path *path, bool nested)
{
	calls->hits = add_sat(calls->hits, path->hits);
	calls->total_ns = add_sat(calls->total_ns, nested ? 0 : path->total_ns);
}

/* The sites of the paths. sites[0] stands for those that are on no line of the listing. */
struct placement {
	struct site *sites;
	size_t nr_sites;
	u32 *site_of;			/* by path index */
};

/*
 * In a sampled profile, a function that was reached by a tail call has the site of the one
 * that made it. Of the @count paths in @group, which share a site, keep the one that was called.
 */
static void drop_tail_calls(const struct profile *profile, const struct host *hosts,
			    struct placement *placement, const u32 *group, size_t count)
{
	const struct path *first = &profile->paths[*group];
	const char *callee = direct_callee(&hosts[first->caller->index], first->site);
	size_t called = 0;

	while (called < count &&
	       !funcprof_is_clone_of(profile->paths[group[called]].function->name, callee ?: ""))
		called++;
	if (called == count)
		return;
	for (size_t i = 0; i < count; i++)
		if (i != called)
			placement->site_of[group[i]] = 0;
}

static void place_paths(const struct listing *listing, const struct host *hosts,
			struct placement *placement)
{
	u32 *order __free(free) = funcprof_calloc(listing->debug->profile->nr_paths + 1,
						  sizeof(*order));
	struct profile *profile = (struct profile *)listing->debug->profile;
	size_t count = 0;

	for (u32 i = 1; i <= profile->nr_paths; i++) {
		const struct function *function = maker(profile, &profile->paths[i]);

		if (function && hosts[function->index].image)
			order[count++] = i;
	}
	qsort_r(order, count, sizeof(*order), compare_calls, profile);
	placement->site_of = funcprof_calloc(profile->nr_paths + 1, sizeof(*placement->site_of));
	placement->sites = funcprof_grow(NULL, placement->nr_sites++, sizeof(*placement->sites));
	for (size_t i = 0; i < count; i++) {
		const struct path *path = &profile->paths[order[i]];
		const struct host *host = &hosts[maker(profile, path)->index];

		if (!i || compare_calls(&order[i - 1], &order[i], profile)) {
			placement->sites = funcprof_grow(placement->sites, placement->nr_sites,
							 sizeof(*placement->sites));
			placement->sites[placement->nr_sites++] = path->caller ?
				site_at(listing, host->image,
					call_before(host->image, host->address + path->site)) :
				tail_call_site(listing, host, path->function->name);
		}
		placement->site_of[order[i]] = placement->nr_sites - 1;
	}
	for (size_t start = funcprof_is_sampled(profile) ? 0 : count, end; start < count;
	     start = end) {
		for (end = start + 1; end < count &&
		     !compare_calls(&order[start], &order[end], profile);)
			end++;
		if (end - start > 1 && profile->paths[order[start]].caller)
			drop_tail_calls(profile, hosts, placement, order + start, end - start);
	}
}

/* In a recursion, the outermost call from a line already holds the time of the others. */
static bool is_nested(const struct profile *profile, const struct placement *placement, u32 index,
		      u32 line)
{
	while ((index = profile->paths[index].parent))
		if (has_line(&placement->sites[placement->site_of[index]], line))
			return true;
	return false;
}

static void add_calls(struct listing *listing, const struct host *hosts)
{
	const struct profile *profile = listing->debug->profile;
	struct placement placement = {};

	place_paths(listing, hosts, &placement);
	for (u32 i = 1; i <= profile->nr_paths; i++) {
		const struct site *site = &placement.sites[placement.site_of[i]];
		const struct path *path = &profile->paths[i];

		for (size_t j = 0; j < site->count; j++) {
			listing->lines[site->lines[j]].code = true;
			add_call(&listing->lines[site->lines[j]].calls, path,
				 is_nested(profile, &placement, i, site->lines[j]));
		}
		if (placement.site_of[i] && !site->count &&
		    is_copy(listing, &hosts[maker(profile, path)->index]))
			add_call(&listing->unplaced, path, false);
	}
	free(placement.sites);
	free(placement.site_of);
}

void funcprof_add_figures(struct listing *listing)
{
	const struct profile *profile = listing->debug->profile;
	struct host *hosts __free(free) = find_hosts(listing);

	for (size_t i = 0; i < profile->nr_functions; i++) {
		if (!is_copy(listing, &hosts[profile->functions[i]->index]))
			continue;
		listing->rows = funcprof_grow(listing->rows, listing->nr_rows,
					      sizeof(*listing->rows));
		listing->rows[listing->nr_rows++] = profile->functions[i];
	}
	add_calls(listing, hosts);
}
