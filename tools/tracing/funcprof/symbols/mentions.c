// SPDX-License-Identifier: GPL-2.0
/*
 * Which units mention a name, and which functions mention a DIE.
 *
 * A kernel has no index of names, and to find every function of a name libdw
 * would visit millions of DIEs. But gcc writes a name as its offset in .debug_str,
 * so a unit whose bytes lack that offset can be passed over. The test may let too
 * many through, never too few.
 */
#include <dwarf.h>
#include <endian.h>
#include <stdlib.h>
#include <string.h>

#include "symbols/image.h"

#define OFFSET_SIZE 4

struct needles {
	u32 *offsets;		/* sorted, and in the file's byte order */
	size_t count;
	/* Wherever an offset lies, one of two pairs of its bytes is at an even place. */
	bool pairs[1 << 16];
	size_t first_pair;		/* the other follows; neither has the top byte, often 0 */
};

static unsigned short pair_at(const void *bytes)
{
	unsigned short pair;

	memcpy(&pair, bytes, sizeof(pair));
	return pair;
}

static int compare_offsets(const void *a, const void *b)
{
	return memcmp(a, b, OFFSET_SIZE);
}

/* The linker merges tails, so the name may be the end of any longer string. */
static void find_offsets(struct needles *needles, const Elf_Data *strings, const char *name,
			 bool big_endian)
{
	const char *start = strings->d_buf, *end = start + strings->d_size;

	needles->first_pair = big_endian;
	for (const char *at = start; (at = memmem(at, end - at, name, strlen(name) + 1)); at++) {
		u32 offset = big_endian ? htobe32(at - start) : htole32(at - start);

		needles->offsets = funcprof_grow(needles->offsets, needles->count, OFFSET_SIZE);
		needles->offsets[needles->count++] = offset;
		needles->pairs[pair_at((char *)&offset + needles->first_pair)] = true;
		needles->pairs[pair_at((char *)&offset + needles->first_pair + 1)] = true;
	}
	if (needles->count)
		qsort(needles->offsets, needles->count, OFFSET_SIZE, compare_offsets);
}

static bool is_needle(const struct needles *needles, const char *at, const char *end)
{
	return at + OFFSET_SIZE <= end &&
	       bsearch(at, needles->offsets, needles->count, OFFSET_SIZE, compare_offsets);
}

/* A unit's header comes before @at, so it is safe to look two bytes back. */
static bool has_needle(const struct needles *needles, const char *at, const char *end)
{
	for (; at + 2 <= end; at += 2)
		if (__builtin_expect(needles->pairs[pair_at(at)], false) &&
		    (is_needle(needles, at - needles->first_pair, end) ||
		     is_needle(needles, at - needles->first_pair - 1, end)))
			return true;
	return false;
}

/* clang goes through a table of offsets, and dwz moves strings to another file. */
static bool names_are_offsets(const struct image *image)
{
	return !funcprof_debug_section(image, ".debug_str_offsets") &&
	       !funcprof_debug_section(image, ".gnu_debugaltlink");
}

bool *funcprof_units_mentioning(struct image *image, const char *name)
{
	const Elf_Data *strings = image->debug_str;
	const Elf_Data *info = funcprof_debug_section(image, ".debug_info");
	bool *mentions = funcprof_calloc(image->nr_units, sizeof(*mentions));
	struct needles *needles __free(free) = NULL;

	/* A name that is no longer than an offset is written in place. */
	if (!strings || !info || strlen(name) + 1 <= OFFSET_SIZE || !names_are_offsets(image))
		return memset(mentions, true, image->nr_units * sizeof(*mentions));

	needles = funcprof_calloc(1, sizeof(*needles));
	find_offsets(needles, strings, name, image->big_endian);
	for (size_t i = 0; i < image->nr_units; i++) {
		const struct unit *unit = &image->units[i];
		const char *bytes = info->d_buf;

		mentions[i] = unit->offset_size != OFFSET_SIZE ||
			      (needles->count && unit->die < info->d_size &&
			       has_needle(needles, bytes + unit->die,
					  bytes + min_u64(unit->end, info->d_size)));
	}
	free(needles->offsets);
	return mentions;
}

/* Compilers write each reference within a unit in four bytes; dwz shortens them. */
static bool has_plain_references(Dwarf_Die *die)
{
	Dwarf_Attribute attribute;

	return (dwarf_attr(die, DW_AT_sibling, &attribute) ||
		dwarf_attr(die, DW_AT_type, &attribute)) && attribute.form == DW_FORM_ref4;
}

bool funcprof_may_refer_to(const struct image *image, Dwarf_Die *function, Dwarf_Die *origin)
{
	u32 offset = dwarf_cuoffset(origin);
	Dwarf_Die next;

	if (!has_plain_references(origin) || dwarf_siblingof(function, &next))
		return true;
	offset = image->big_endian ? htobe32(offset) : htole32(offset);
	return memmem(function->addr, (char *)next.addr - (char *)function->addr, &offset,
		      sizeof(offset));
}
