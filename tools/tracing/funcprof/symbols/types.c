// SPDX-License-Identifier: GPL-2.0
/* Giving the arguments and results in the trees of slow calls their names and types. */
#include <search.h>
#include <string.h>

#include "base/text.h"
#include "profile/trees.h"
#include "symbols/prototype.h"

#define BITS_PER_BYTE 8

/* A function that has been looked up. */
struct known {
	char *module;
	u64 offset;
	bool found;
	struct prototype prototype;
};

static int compare_known(const void *left, const void *right)
{
	const struct known *a = left, *b = right;

	return cmp_u64(a->offset, b->offset) ?: strcmp(a->module, b->module);
}

static void free_known(void *data)
{
	struct known *known = data;

	funcprof_prototype_free(&known->prototype);
	free(known->module);
	free(known);
}

void funcprof_free_prototypes(struct debug *debug)
{
	tdestroy(debug->prototypes, free_known);
	funcprof_free_btf(debug);
}

/* NULL if it is not known. A clone, such as name.isra.0, does not keep to its prototype. */
static const struct prototype *prototype_of(struct debug *debug, const struct function *function)
{
	char *module __free(free) = funcprof_strdup(function->module);
	const struct known key = { .module = module, .offset = function->offset };
	struct known *known;

	if (strpbrk(function->name, "[."))
		return NULL;
	known = funcprof_tree_get(&debug->prototypes, &key, sizeof(key), compare_known);
	if (known->module == module) {
		known->module = funcprof_strdup(module);
		known->found = funcprof_dwarf_prototype(debug, function, &known->prototype) ||
			       funcprof_btf_prototype(funcprof_running_btf(debug, module),
						      function->name, &known->prototype);
	}
	return known->found ? &known->prototype : NULL;
}

/* A structure that is passed by value may take two registers, or none. */
static bool fits_a_register(struct value_type type)
{
	return type.size && type.size <= sizeof(u64);
}

/* @cell is the register as the kernel shows it. An integer has only a part of it. */
static char *typed_value(struct value_type type, const char *cell)
{
	u64 spare = BITS_PER_BYTE * (sizeof(u64) - type.size);
	char *end;
	u64 value = strtoull(cell, &end, 0);

	if (*end || !type.is_integer || !fits_a_register(type))
		return funcprof_strdup(cell);
	if (type.is_signed)
		return funcprof_asprintf("%lld", (s64)(value << spare) >> spare);
	return funcprof_asprintf("%llu", value << spare >> spare);
}

static char *typed_arguments(const struct prototype *prototype, const char *cell)
{
	struct strings values __free(strings) = {}, typed __free(strings) = {};
	bool in_step = true;

	funcprof_strings_split(&values, cell, ";");
	for (size_t i = 0; i < prototype->count; i++) {
		char *name __free(free) = funcprof_escape(prototype->parameters[i].declaration);
		char *value __free(free) = NULL;
		struct value_type type = prototype->parameters[i].type;

		in_step &= i < values.count && fits_a_register(type);
		value = typed_value(type, in_step ? values.items[i] : "?");
		funcprof_strings_addf(&typed, "%s=%s", name, value);
	}
	return typed.count ? funcprof_strings_join(&typed, ";") : funcprof_strdup("void");
}

static char *type_cell(void *debug, const struct rows *rows, size_t row, size_t column)
{
	const char *cell = funcprof_rows_cell(rows, row, column);
	bool is_result = !strcmp(rows->names[column], "retval");
	const struct prototype *prototype;

	if (!strcmp(cell, "-") || (!is_result && strcmp(rows->names[column], "arguments")))
		return NULL;
	prototype = prototype_of(debug, &(struct function){
		.name = funcprof_rows_text(rows, row, "function"),
		.module = funcprof_rows_text(rows, row, "module"),
		.offset = funcprof_rows_number(rows, row, "offset"),
	});
	if (!prototype)
		return NULL;
	if (!is_result)
		return typed_arguments(prototype, cell);
	return typed_value(prototype->result, prototype->result.size ? cell : "-");
}

void funcprof_type_trees(struct debug *debug, struct profile *profile)
{
	const struct section *section = funcprof_section(profile, TREES_SECTION);

	funcprof_set_section(profile, TREES_SECTION,
			     funcprof_rows_edited(&section->rows, type_cell, debug));
}
