// SPDX-License-Identifier: GPL-2.0
/* The functions of one name in an image: their clones, and where they were inlined. */
#include <dwarf.h>
#include <stdlib.h>
#include <string.h>

#include "symbols/image.h"

struct listing *funcprof_listing_at(struct listings *found, struct debug *debug,
				    const char *function, struct place start)
{
	struct listing *listing;

	for (size_t i = 0; i < found->count; i++) {
		listing = found->items[i];
		if (listing->start.file == start.file && listing->start.line == start.line &&
		    !strcmp(listing->function ?: "", function ?: ""))
			return listing;
	}
	listing = funcprof_calloc(1, sizeof(*listing));
	listing->debug = debug;
	listing->function = function;
	listing->start = start;
	found->items = funcprof_grow(found->items, found->count, sizeof(*found->items));
	found->items[found->count++] = listing;
	return listing;
}

bool funcprof_listing_has_unit(const struct listing *listing, const struct unit *unit)
{
	for (size_t i = listing->nr_units; i > 0; i--)
		if (listing->units[i - 1] == unit)
			return true;
	return false;
}

void funcprof_listing_add_unit(struct listing *listing, struct unit *unit)
{
	if (funcprof_listing_has_unit(listing, unit))
		return;
	listing->units = funcprof_grow(listing->units, listing->nr_units, sizeof(*listing->units));
	listing->units[listing->nr_units++] = unit;
}

static void add_copy(struct listing *listing, struct image *image, const char *symbol, u64 address)
{
	for (size_t i = 0; i < listing->nr_copies; i++)
		if (listing->copies[i].image == image && listing->copies[i].address == address)
			return;
	listing->copies = funcprof_grow(listing->copies, listing->nr_copies,
					sizeof(*listing->copies));
	listing->copies[listing->nr_copies++] =
		(struct copy){ image, image->module, symbol, address };
}

/* A second range is the .cold part. */
static void add_copies(struct listing *listing, struct image *image, Dwarf_Die *die)
{
	Dwarf_Addr base, low, high;

	for (ptrdiff_t at = 0; (at = dwarf_ranges(die, at, &base, &low, &high)) > 0;) {
		const struct symbol *symbol = funcprof_symbol_at(image, low, listing->function);

		for (u64 back = 4; !symbol && back <= image->entry_padding; back += 4)
			symbol = funcprof_symbol_at(image, low - back, listing->function);
		add_copy(listing, image, symbol ? symbol->name : NULL,
			 symbol ? symbol->address : low);
	}
}

int funcprof_list_function(struct debug *debug, const struct function *function,
			   struct listings *found)
{
	struct image *image = funcprof_image(debug, *function->module ? function->module : VMLINUX);
	const struct symbol *symbol = funcprof_locate(image, function);
	struct listing *listing;
	struct place start = {};
	Dwarf_Die die;

	if (image->problem)
		return funcprof_error("%s", image->problem);
	if (symbol && funcprof_function_at(image, symbol->address, &die))
		start = funcprof_declared_at(image, &die);
	if (!start.file)
		return funcprof_error("the debug information does not have %s", function->name);

	listing = funcprof_listing_at(found, debug, dwarf_diename(&die) ?: function->name, start);
	funcprof_listing_add_unit(listing, funcprof_unit_at(image, symbol->address));
	add_copy(listing, image, symbol->name, symbol->address);
	if (funcprof_read_source(listing))
		return -1;
	if (listing->stale)
		return funcprof_error("%s has changed since the build", start.file->relative);
	funcprof_add_figures(listing);
	return 0;
}

struct target {
	struct listing *listing;
	struct unit *unit;
	Dwarf_Off origin;
};

static void visit(struct scope *scope, void *data)
{
	const struct target *target = data;
	struct listing *listing = target->listing;
	struct image *image = target->unit->image;
	struct scope *host = scope->parent;
	struct place call;

	if (dwarf_tag(&scope->die) != DW_TAG_inlined_subroutine)
		return;
	/* This also takes the .part of a function, inlined back into it. */
	if (funcprof_origin(&scope->parent->die) == target->origin) {
		call = funcprof_called_at(image, &scope->die);
		if (call.file != listing->start.file)
			return;
		listing->inline_calls = funcprof_grow(listing->inline_calls,
						      listing->nr_inline_calls, sizeof(call.line));
		listing->inline_calls[listing->nr_inline_calls++] = call.line;
	} else if (funcprof_origin(&scope->die) == target->origin) {
		while (host->parent)
			host = host->parent;
		listing->inlinings = funcprof_grow(listing->inlinings, listing->nr_inlinings,
						   sizeof(*listing->inlinings));
		listing->inlinings[listing->nr_inlinings++] = (struct inlining){
			.module = image->module,
			.host = dwarf_diename(&host->die) ?: "?",
			.caller = dwarf_diename(&scope->parent->die) ?: "?",
			.call = funcprof_called_at(image, &scope->die),
		};
	}
}

/* The functions of a unit, gathered once: most of its DIEs are types. */
struct functions {
	Dwarf_Die *items;
	size_t count;
};

static void find_instances(const struct functions *functions, struct target *target,
			   Dwarf_Die *origin)
{
	for (size_t i = 0; i < functions->count; i++)
		if (!dwarf_hasattr(&functions->items[i], DW_AT_inline) &&
		    funcprof_may_refer_to(target->unit->image, &functions->items[i], origin))
			funcprof_walk(&functions->items[i], visit, target);
}

static bool search_unit(struct unit *unit, const char *name, struct listings *found)
{
	struct functions functions = {};
	bool any = false;

	for (Dwarf_Die die = {}; funcprof_next_function(unit, &die);) {
		functions.items = funcprof_grow(functions.items, functions.count, sizeof(die));
		functions.items[functions.count++] = die;
	}
	for (size_t i = 0; i < functions.count; i++) {
		Dwarf_Die die = functions.items[i];
		const char *own = dwarf_diename(&die);
		struct target target = { .unit = unit };
		struct place start;

		if (!own || strcmp(own, name))
			continue;
		start = funcprof_declared_at(unit->image, &die);
		if (!start.file)
			continue;
		any = true;
		target.listing = funcprof_listing_at(found, unit->image->debug, own, start);
		target.origin = funcprof_origin(&die);
		funcprof_listing_add_unit(target.listing, unit);
		add_copies(target.listing, unit->image, &die);
		if (dwarf_hasattr(&die, DW_AT_inline))
			find_instances(&functions, &target, &die);
		else if (!dwarf_hasattr(&die, DW_AT_abstract_origin))
			funcprof_walk(&die, visit, &target);
	}
	free(functions.items);
	return any;
}

static bool add_assembly(struct image *image, const struct symbol *symbol, struct listings *found)
{
	struct place start = funcprof_line_at(image, symbol->address);
	struct listing *listing;

	if (!start.file)
		return false;
	listing = funcprof_listing_at(found, image->debug, symbol->name, start);
	listing->assembly = true;
	listing->end = start.line;
	for (u64 i = 1; i < symbol->size; i++) {
		struct place place = funcprof_line_at(image, symbol->address + i);

		if (!place.file)
			break;
		if (place.file == start.file)
			listing->end = max_u64(listing->end, place.line);
	}
	funcprof_listing_add_unit(listing, funcprof_unit_at(image, symbol->address));
	add_copy(listing, image, symbol->name, symbol->address);
	return true;
}

static bool is_listed(const struct listings *found, const struct image *image, u64 address)
{
	for (size_t i = 0; i < found->count; i++)
		for (size_t j = 0; j < found->items[i]->nr_copies; j++)
			if (found->items[i]->copies[j].image == image &&
			    found->items[i]->copies[j].address == address)
				return true;
	return false;
}

/* An alias, or assembly: DWARF has no function of that name. */
static bool add_symbol(struct image *image, const struct symbol *symbol, struct listings *found)
{
	Dwarf_Die die;

	if (funcprof_function_at(image, symbol->address, &die) && dwarf_diename(&die) &&
	    search_unit(funcprof_unit_at(image, symbol->address), dwarf_diename(&die), found))
		return true;
	return add_assembly(image, symbol, found);
}

bool funcprof_find_definitions(struct image *image, const char *name, struct listings *found)
{
	bool *mentions __free(free) = funcprof_units_mentioning(image, name), any = false;

	for (size_t i = 0; i < image->nr_units; i++)
		if (mentions[i])
			any |= search_unit(&image->units[i], name, found);

	funcprof_read_symbols(image);
	for (size_t i = 0; i < image->nr_symbols; i++)
		if (funcprof_is_clone_of(image->symbols[i].name, name) &&
		    !is_listed(found, image, image->symbols[i].address))
			any |= add_symbol(image, &image->symbols[i], found);
	return any;
}
