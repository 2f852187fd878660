// SPDX-License-Identifier: GPL-2.0
/* A function's prototype from DWARF. */
#include <dwarf.h>

#include "symbols/prototype.h"

#define MAX_TYPE_DEPTH 16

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

static struct value_type value_type_of(Dwarf_Die *die)
{
	Dwarf_Word size, encoding = 0;
	Dwarf_Attribute attribute;
	Dwarf_Die type;

	if (!type_of(die, &type) || dwarf_peel_type(&type, &type) ||
	    dwarf_aggregate_size(&type, &size))
		return (struct value_type){};
	dwarf_formudata(dwarf_attr(&type, DW_AT_encoding, &attribute), &encoding);
	return (struct value_type){
		.size = size,
		.is_integer = dwarf_tag(&type) == DW_TAG_base_type ||
			      dwarf_tag(&type) == DW_TAG_enumeration_type,
		.is_signed = encoding == DW_ATE_signed || encoding == DW_ATE_signed_char,
	};
}

static char *declaration_of(Dwarf_Die *parameter)
{
	char *text = NULL;
	FILE *out = funcprof_open_text(&text, NULL);

	put_type(out, parameter, 0);
	fputs(dwarf_diename(parameter) ?: "", out);
	fclose(out);
	return text;
}

bool funcprof_dwarf_prototype(struct debug *debug, const struct function *function,
			      struct prototype *prototype)
{
	struct image *image = funcprof_image(debug, function->module);
	const struct symbol *symbol = funcprof_locate(image, function);
	Dwarf_Die die, copy;

	if (!symbol || !funcprof_function_at(image, symbol->address, &copy))
		return false;
	prototype->result = value_type_of(&copy);
	for (int end = dwarf_child(&copy, &die); !end; end = dwarf_siblingof(&die, &die))
		if (dwarf_tag(&die) == DW_TAG_formal_parameter)
			funcprof_add_parameter(prototype, declaration_of(&die),
					       value_type_of(&die));
	return true;
}
