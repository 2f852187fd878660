// SPDX-License-Identifier: GPL-2.0
/* The DIEs of functions: by address, their places in the source, and what is in them. */
#include <dwarf.h>
#include <errno.h>
#include <stdlib.h>

#include "symbols/image.h"

/* No real code nests this deep; a damaged file must not use up the stack. */
#define MAX_NESTING 256

bool funcprof_unit_die(const struct unit *unit, Dwarf_Die *die)
{
	return dwarf_offdie(unit->image->dwarf, unit->die, die);
}

static int compare_unit(const void *key, const void *item)
{
	Dwarf_Off offset = *(const Dwarf_Off *)key;
	const struct unit *unit = item;

	return offset < unit->die ? -1 : offset >= unit->end;
}

static struct unit *unit_of(struct image *image, Dwarf_Off die)
{
	return bsearch(&die, image->units, image->nr_units, sizeof(*image->units), compare_unit);
}

static void add_spans(struct spans *spans, Dwarf_Die *die)
{
	Dwarf_Addr base, low, high;

	for (ptrdiff_t at = 0; (at = dwarf_ranges(die, at, &base, &low, &high)) > 0;) {
		if (low >= high)
			continue;
		spans->items = funcprof_grow(spans->items, spans->count, sizeof(*spans->items));
		spans->items[spans->count++] = (struct span){ low, high, dwarf_dieoffset(die) };
	}
}

static int compare_spans(const void *a, const void *b)
{
	return cmp_u64(((const struct span *)a)->low, ((const struct span *)b)->low);
}

static int compare_address(const void *key, const void *item)
{
	u64 address = *(const u64 *)key;
	const struct span *span = item;

	return address < span->low ? -1 : address >= span->high;
}

static const struct span *find_span(struct spans *spans, u64 address)
{
	if (spans->count && !spans->ready)
		qsort(spans->items, spans->count, sizeof(*spans->items), compare_spans);
	spans->ready = true;
	if (!spans->count)
		return NULL;
	return bsearch(&address, spans->items, spans->count, sizeof(*spans->items),
		       compare_address);
}

/* Not dwarf_addrdie(), which needs .debug_aranges: clang writes none. */
struct unit *funcprof_unit_at(struct image *image, u64 address)
{
	const struct span *span;
	Dwarf_Die die;

	for (size_t i = 0; i < image->nr_units && !image->unit_spans.ready; i++)
		if (funcprof_unit_die(&image->units[i], &die))
			add_spans(&image->unit_spans, &die);
	span = find_span(&image->unit_spans, address);
	return span ? unit_of(image, span->die) : NULL;
}

bool funcprof_next_function(const struct unit *unit, Dwarf_Die *die)
{
	bool more = die->addr ? !dwarf_siblingof(die, die) :
				funcprof_unit_die(unit, die) && !dwarf_child(die, die);

	while (more && (dwarf_tag(die) != DW_TAG_subprogram ||
			dwarf_hasattr(die, DW_AT_declaration)))
		more = !dwarf_siblingof(die, die);
	return more;
}

bool funcprof_function_at(struct image *image, u64 address, Dwarf_Die *die)
{
	struct unit *unit = funcprof_unit_at(image, address);
	const struct span *span;

	if (!unit)
		return false;
	for (Dwarf_Die each = {}; !unit->functions.ready && funcprof_next_function(unit, &each);)
		add_spans(&unit->functions, &each);
	span = find_span(&unit->functions, address);
	for (u64 ahead = 4; !span && ahead <= image->entry_padding; ahead += 4)
		span = find_span(&unit->functions, address + ahead);
	return span && dwarf_offdie(image->dwarf, span->die, die);
}

static struct place read_place(struct image *image, Dwarf_Die *die, int file_name, int line_name)
{
	Dwarf_Attribute attribute;
	Dwarf_Word file, line;
	struct unit *unit;
	Dwarf_Die top;

	if (dwarf_formudata(dwarf_attr_integrate(die, line_name, &attribute), &line) ||
	    !line || line >= LINE_NONE ||
	    dwarf_formudata(dwarf_attr_integrate(die, file_name, &attribute), &file))
		return (struct place){};
	/* The number is one of the unit that the attribute was found in. */
	if (dwarf_cu_getdwarf(attribute.cu) != image->dwarf ||
	    !dwarf_cu_die(attribute.cu, &top, NULL, NULL, NULL, NULL, NULL, NULL))
		return (struct place){};
	unit = unit_of(image, dwarf_dieoffset(&top));
	return (struct place){ unit ? funcprof_unit_file(unit, file) : NULL, line };
}

struct place funcprof_declared_at(struct image *image, Dwarf_Die *die)
{
	return read_place(image, die, DW_AT_decl_file, DW_AT_decl_line);
}

struct place funcprof_called_at(struct image *image, Dwarf_Die *die)
{
	return read_place(image, die, DW_AT_call_file, DW_AT_call_line);
}

struct place funcprof_line_at(struct image *image, u64 address)
{
	struct unit *unit = funcprof_unit_at(image, address);
	const char *name;
	Dwarf_Line *row;
	Dwarf_Die die;
	int line;

	errno = 0;
	row = unit && funcprof_unit_die(unit, &die) ? dwarf_getsrc_die(&die, address) : NULL;
	if (!row)
		funcprof_check_memory();
	name = row ? dwarf_linesrc(row, NULL, NULL) : NULL;
	if (!name || dwarf_lineno(row, &line) || line <= 0)
		return (struct place){};
	return (struct place){ funcprof_unit_file_named(unit, name), line };
}

Dwarf_Off funcprof_origin(Dwarf_Die *die)
{
	Dwarf_Attribute attribute;
	Dwarf_Die origin;

	if (dwarf_formref_die(dwarf_attr(die, DW_AT_abstract_origin, &attribute), &origin))
		return dwarf_dieoffset(&origin);
	return dwarf_dieoffset(die);
}

struct walk {
	void (*visit)(struct scope *scope, void *data);
	void *data;
};

static void walk_children(const struct walk *walk, Dwarf_Die *die, struct scope *parent, int depth)
{
	struct scope scope = { .parent = parent };

	if (depth > MAX_NESTING || dwarf_child(die, &scope.die))
		return;
	do {
		switch (dwarf_tag(&scope.die)) {
		case DW_TAG_inlined_subroutine:
			walk->visit(&scope, walk->data);
			walk_children(walk, &scope.die, &scope, depth + 1);
			break;
		case DW_TAG_lexical_block:
			walk_children(walk, &scope.die, parent, depth + 1);
			break;
		case DW_TAG_call_site:
		case DW_TAG_GNU_call_site:
			walk->visit(&scope, walk->data);
			break;
		}
	} while (!dwarf_siblingof(&scope.die, &scope.die));
}

void funcprof_walk(Dwarf_Die *function, void (*visit)(struct scope *scope, void *data), void *data)
{
	struct scope top = { .die = *function };

	walk_children(&(struct walk){ visit, data }, function, &top, 0);
}
