/* SPDX-License-Identifier: GPL-2.0 */
/* A function's parameters and result, from DWARF or from BTF. Private to this folder. */
#ifndef FUNCPROF_PROTOTYPE_H
#define FUNCPROF_PROTOTYPE_H

#include "symbols/image.h"

struct btf;

struct value_type {
	u64 size;			/* in bytes; 0 for void, or if it is not known */
	bool is_integer, is_signed;
};

struct parameter {
	char *declaration;		/* as in C, without qualifiers: "struct file *file" */
	struct value_type type;
};

/* Starts zeroed. */
struct prototype {
	struct value_type result;
	struct parameter *parameters;
	size_t count;
};

/* Takes over @declaration. */
static inline void funcprof_add_parameter(struct prototype *prototype, char *declaration,
					  struct value_type type)
{
	prototype->parameters = funcprof_grow(prototype->parameters, prototype->count,
					      sizeof(*prototype->parameters));
	prototype->parameters[prototype->count++] = (struct parameter){ declaration, type };
}

static inline void funcprof_prototype_free(struct prototype *prototype)
{
	for (size_t i = 0; i < prototype->count; i++)
		free(prototype->parameters[i].declaration);
	free(prototype->parameters);
}

/* Each of these returns whether it found the function. */

/* prototype-dwarf.c */
bool funcprof_dwarf_prototype(struct debug *debug, const struct function *function,
			      struct prototype *prototype);

/* prototype-btf.c: the running kernel's BTF for @module; or NULL. @debug keeps it. */
const struct btf *funcprof_running_btf(struct debug *debug, const char *module);
void funcprof_free_btf(struct debug *debug);
/* BTF goes by name alone, so functions that share one get the same prototype. */
bool funcprof_btf_prototype(const struct btf *btf, const char *name, struct prototype *prototype);

/* types.c */
void funcprof_free_prototypes(struct debug *debug);

#endif
