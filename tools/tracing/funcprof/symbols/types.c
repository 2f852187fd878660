// SPDX-License-Identifier: GPL-2.0
/* Giving the arguments and results in the trees of slow calls their names and types. */
#include <dwarf.h>
#include <search.h>
#include <string.h>

#include "base/text.h"
#include "profile/trees.h"
#include "symbols/image.h"

#define MAX_TYPE_DEPTH 16
#define BITS_PER_BYTE 8

/* A function of the trees, and its DIE if that was found. */
struct known {
	const char *name, *module;
	u64 offset;
	bool looked_up, found;
	Dwarf_Die die;
};

static int compare_known(const void *left, const void *right)
{
	const struct known *a = left, *b = right;

	return cmp_u64(a->offset, b->offset) ?: strcmp(a->module, b->module);
}

/* A clone, such as name.isra.0, does not keep to its prototype. */
static Dwarf_Die *find_function(struct debug *debug, void **tree, const struct rows *rows,
				size_t row)
{
	const struct known key = {
		.name = funcprof_rows_text(rows, row, "function"),
		.module = funcprof_rows_text(rows, row, "module"),
		.offset = funcprof_rows_number(rows, row, "offset"),
	};
	struct known *known = funcprof_tree_get(tree, &key, sizeof(key), compare_known);
	const struct function function = { .name = key.name, .module = key.module,
					   .offset = key.offset };

	if (!known->looked_up && !strpbrk(key.name, "[.")) {
		struct image *image = funcprof_image(debug, key.module);
		const struct symbol *symbol = funcprof_locate(image, &function);

		known->found = symbol && funcprof_function_at(image, symbol->address, &known->die);
	}
	known->looked_up = true;
	return known->found ? &known->die : NULL;
}

/* False for void. */
static bool type_of(Dwarf_Die *die, Dwarf_Die *type)
{
	Dwarf_Attribute attribute;

	return dwarf_formref_die(dwarf_attr_integrate(die, DW_AT_type, &attribute), type);
}

/* The type of @die as in C, with a space after it if it needs one. Qualifiers are left out. */
static void put_type(FILE *out, Dwarf_Die *die, int depth)
{
	Dwarf_Die type;
	int tag;

	if (depth > MAX_TYPE_DEPTH || !type_of(die, &type)) {
		fputs("void ", out);
		return;
	}
	tag = dwarf_tag(&type);
	if (tag == DW_TAG_subroutine_type)
		fputs("function ", out);
	else if (tag == DW_TAG_structure_type || tag == DW_TAG_union_type ||
		 tag == DW_TAG_enumeration_type)
		fprintf(out, "%s %s ", tag == DW_TAG_structure_type ? "struct" :
			tag == DW_TAG_union_type ? "union" : "enum", dwarf_diename(&type) ?: "");
	else if (dwarf_diename(&type))
		fprintf(out, "%s ", dwarf_diename(&type));
	else
		put_type(out, &type, depth + 1);
	if (tag == DW_TAG_pointer_type)
		putc('*', out);
}

/* The size of the type of @die if it is an integer, and otherwise 0. */
static int integer_size(Dwarf_Die *die, bool *is_signed)
{
	Dwarf_Attribute attribute;
	Dwarf_Word encoding = 0;
	Dwarf_Die type;

	if (!type_of(die, &type) || dwarf_peel_type(&type, &type) ||
	    (dwarf_tag(&type) != DW_TAG_base_type && dwarf_tag(&type) != DW_TAG_enumeration_type))
		return 0;
	dwarf_formudata(dwarf_attr(&type, DW_AT_encoding, &attribute), &encoding);
	*is_signed = encoding == DW_ATE_signed || encoding == DW_ATE_signed_char;
	return dwarf_bytesize(&type);
}

/* @cell is the register as the kernel shows it. An integer has only a part of it. */
static void put_value(FILE *out, Dwarf_Die *die, const char *cell)
{
	bool is_signed = false;
	int size = integer_size(die, &is_signed), spare = BITS_PER_BYTE * ((int)sizeof(u64) - size);
	char *end;
	u64 value = strtoull(cell, &end, 0);

	if (*end || size <= 0 || spare < 0)
		fputs(cell, out);
	else if (is_signed)
		fprintf(out, "%lld", (s64)(value << spare) >> spare);
	else
		fprintf(out, "%llu", value << spare >> spare);
}

/* A structure that is passed by value may take two registers, or none. */
static bool fits_a_register(Dwarf_Die *parameter)
{
	Dwarf_Word size;
	Dwarf_Die type;

	return type_of(parameter, &type) && !dwarf_aggregate_size(&type, &size) && size &&
	       size <= sizeof(u64);
}

static char *typed_arguments(Dwarf_Die *function, const char *cell)
{
	struct strings values __free(strings) = {}, typed __free(strings) = {};
	bool in_step = true;
	Dwarf_Die die;

	funcprof_strings_split(&values, cell, ";");
	for (int end = dwarf_child(function, &die); !end; end = dwarf_siblingof(&die, &die)) {
		char *text __free(free) = NULL, *escaped __free(free) = NULL;
		FILE *out;

		if (dwarf_tag(&die) != DW_TAG_formal_parameter)
			continue;
		in_step &= typed.count < values.count && fits_a_register(&die);
		out = funcprof_open_text(&text, NULL);
		put_type(out, &die, 0);
		fprintf(out, "%s=", dwarf_diename(&die) ?: "");
		put_value(out, &die, in_step ? values.items[typed.count] : "?");
		fclose(out);
		escaped = funcprof_escape(text);
		funcprof_strings_add(&typed, escaped);
	}
	return typed.count ? funcprof_strings_join(&typed, ";") : funcprof_strdup("void");
}

static char *typed_result(Dwarf_Die *function, const char *cell)
{
	char *text = NULL;
	Dwarf_Die type;
	FILE *out = funcprof_open_text(&text, NULL);

	put_value(out, function, type_of(function, &type) ? cell : "-");
	fclose(out);
	return text;
}

struct typing {
	struct debug *debug;
	void *functions;
};

static char *type_cell(void *data, const struct rows *rows, size_t row, size_t column)
{
	const char *cell = funcprof_rows_cell(rows, row, column);
	bool is_result = !strcmp(rows->names[column], "retval");
	struct typing *typing = data;
	Dwarf_Die *function;

	if (!strcmp(cell, "-") || (!is_result && strcmp(rows->names[column], "arguments")))
		return NULL;
	function = find_function(typing->debug, &typing->functions, rows, row);
	return !function ? NULL : is_result ? typed_result(function, cell) :
					      typed_arguments(function, cell);
}

void funcprof_type_trees(struct debug *debug, struct profile *profile)
{
	const struct section *section = funcprof_section(profile, TREES_SECTION);
	struct typing typing = { .debug = debug };
	char *text = funcprof_rows_edited(&section->rows, type_cell, &typing);

	tdestroy(typing.functions, free);
	funcprof_set_section(profile, TREES_SECTION, text);
}
