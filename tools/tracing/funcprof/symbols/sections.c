// SPDX-License-Identifier: GPL-2.0
/* From the places in a collector's tables to lines of source. */
#include <dwarf.h>
#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

#include "base/text.h"
#include "symbols/image.h"

#define SOURCE_SUFFIX "_source"

static bool matches_any(const char *const *globs, const char *text)
{
	while (*globs && fnmatch(*globs, text, 0))
		globs++;
	return *globs;
}

/* Whether the inlined function @die only wraps a lock or the interrupt flag, as rq_lock() does. */
static bool is_helper(struct image *image, Dwarf_Die *die)
{
	static const char *const headers[] = {
		"*/include/linux/spinlock*.h", "*/include/linux/rwlock*.h",
		"*/include/linux/seqlock.h", "*/include/linux/local_lock*.h", "*/irqflags.h",
		"*/preempt.h", "*/include/linux/bottom_half.h", NULL
	};
	static const char *const names[] = {
		"lock_*", "*_lock", "*_lock_*", "*unlock*", "*_trylock*", "class_*structor", NULL
	};
	const struct source_file *file = funcprof_declared_at(image, die).file;

	return matches_any(names, dwarf_diename(die) ?: "") ||
	       (file && matches_any(headers, file->path));
}

struct search {
	struct image *image;
	u64 address;
	struct place call;		/* of the outermost helper at @address */
};

/* Inlined copies are visited from the outside in. */
static void visit(struct scope *scope, void *data)
{
	struct search *search = data;

	if (!search->call.file && dwarf_tag(&scope->die) == DW_TAG_inlined_subroutine &&
	    dwarf_haspc(&scope->die, search->address) > 0 && is_helper(search->image, &scope->die))
		search->call = funcprof_called_at(search->image, &scope->die);
}

static struct place line_outside_helpers(struct image *image, u64 address)
{
	struct search search = { .image = image, .address = address };
	Dwarf_Die die;

	if (funcprof_function_at(image, address, &die))
		funcprof_walk(&die, visit, &search);
	return search.call.file ? search.call : funcprof_line_at(image, address);
}

/* @site is a return address as "function+0x1f", at @offset in the text of @module. */
static struct place place_of(struct debug *debug, const char *site, const char *module, u64 offset)
{
	char *name __free(free) = NULL;
	const char *plus = strrchr(site, '+');
	struct function function = { .module = module };
	const struct symbol *symbol;
	struct image *image;
	u64 delta;

	if (!plus || *site == '[' || !*module || strchr(module, '/'))
		return (struct place){};
	delta = strtoull(plus + 1, NULL, 16);
	name = funcprof_strndup(site, plus - site);
	function.name = name;
	function.offset = offset - delta;
	image = funcprof_image(debug, module);
	symbol = funcprof_locate(image, &function);
	/* The call is the instruction before. */
	return symbol ? line_outside_helpers(image, symbol->address + sub_sat(delta, 1)) :
			(struct place){};
}

static const char *cell_of(const struct rows *rows, size_t row, const char *place,
			   const char *suffix)
{
	char column[SECTION_NAME_MAX];

	snprintf(column, sizeof(column), "%s%s", place, suffix);
	return funcprof_rows_text(rows, row, column);
}

static void add_source(struct strings *fields, struct debug *debug, const struct rows *rows,
		       size_t row, const char *name)
{
	char *file __free(free) = NULL;
	const char *known = cell_of(rows, row, name, SOURCE_SUFFIX);
	struct place place = place_of(debug, cell_of(rows, row, name, ""),
				      cell_of(rows, row, name, "_module"),
				      strtoull(cell_of(rows, row, name, "_offset"), NULL, 10));

	if (!place.file) {
		funcprof_strings_add(fields, *known ? known : "-");
		return;
	}
	file = funcprof_escape(place.file->relative);
	funcprof_strings_addf(fields, "%s:%u", file, place.line);
}

static void add_columns(struct debug *debug, struct profile *profile, const struct section *section)
{
	const struct rows *rows = &section->rows;
	struct strings places __free(strings) = {};
	char *text = NULL;
	FILE *out = funcprof_open_text(&text, NULL);

	funcprof_strings_split(&places, section->kind->places, " ");
	/* Line 0 is the header. */
	for (size_t line = 0; line <= rows->nr_rows; line++) {
		struct strings fields = {};

		for (size_t i = 0; i < rows->nr_columns; i++)
			if (!funcprof_ends_with(rows->names[i], SOURCE_SUFFIX))
				funcprof_strings_add(&fields,
						     rows->names[line * rows->nr_columns + i]);
		for (size_t i = 0; i < places.count; i++) {
			if (line)
				add_source(&fields, debug, rows, line - 1, places.items[i]);
			else
				funcprof_strings_addf(&fields, "%s" SOURCE_SUFFIX, places.items[i]);
		}
		funcprof_put_fields(out, &fields);
	}
	fclose(out);
	funcprof_set_section(profile, section->name, text);
}

int funcprof_add_section_sources(struct profile *profile, const struct descriptor *descriptor,
				 const struct debug_options *options)
{
	struct debug *debug __free(debug) = funcprof_debug_open(options, profile, TARGET_PROFILE);

	if (!debug)
		return -1;
	for (const struct table_kind *kind = descriptor->tables; kind->file; kind++)
		if (kind->places && funcprof_part_rows(profile, descriptor, kind->file)->nr_columns)
			add_columns(debug, profile, funcprof_part(profile, descriptor, kind->file));
	if (options->vmlinux || options->modules.count)
		return funcprof_report_debug_problems(debug, true);
	return 0;
}
