// SPDX-License-Identifier: GPL-2.0
/*
 * Names for text addresses, in tables that outlive the text.
 *
 * Before a module's text is freed, each address of it that was recorded is
 * *retired*: replaced by a key, which is the address of its funcprof_place.
 * No text can be at that address, so whatever is loaded next starts afresh.
 */
#include <linux/hash.h>
#include <linux/kallsyms.h>
#include <linux/log2.h>
#include <linux/module.h>
#include <linux/string.h>

#include <asm/sections.h>
#include <trace/misc/funcprof.h>

#include "lib/symbols.h"

static const char vmlinux[] = "vmlinux";

/* Size @symtab for about @expected addresses. */
int funcprof_symtab_init(struct funcprof_symtab *symtab, size_t expected,
			 const struct funcprof_symtab *retired)
{
	*symtab = (struct funcprof_symtab){
		.bits = clamp_t(int, order_base_2(expected), 4, 18),
		.retired = retired,
	};
	symtab->places = funcprof_arena_alloc(&symtab->arena, sizeof(void *) << symtab->bits);
	symtab->symbols = funcprof_arena_alloc(&symtab->arena, sizeof(void *) << symtab->bits);
	if (symtab->places && symtab->symbols)
		return 0;

	funcprof_symtab_free(symtab);
	return -ENOMEM;
}

void funcprof_symtab_free(struct funcprof_symtab *symtab)
{
	funcprof_modsyms_free(&symtab->modsyms);
	funcprof_arena_free(&symtab->arena);
	*symtab = (struct funcprof_symtab){};
}

static struct funcprof_symbol *intern_sym(struct funcprof_symtab *symtab, const char *name,
					  const char *module, unsigned long offset)
{
	struct funcprof_symbol **slot = &symtab->symbols[hash_long(offset, symtab->bits)];
	size_t module_size = module == vmlinux ? 0 : strlen(module) + 1;
	size_t length = strlen(name);
	struct funcprof_symbol *symbol;

	for (symbol = *slot; symbol; symbol = symbol->next) {
		if (symbol->offset == offset && !strcmp(symbol->name, name) &&
		    !strcmp(symbol->module, module))
			return symbol;
	}

	symbol = funcprof_arena_alloc(&symtab->arena, sizeof(*symbol) + length + 1 + module_size);
	if (!symbol)
		return NULL;
	memcpy(symbol->name, name, length);
	symbol->length = length;
	symbol->module = module_size ? memcpy(symbol->name + length + 1, module, module_size) :
				       vmlinux;
	symbol->offset = offset;
	symbol->next = *slot;
	*slot = symbol;
	return symbol;
}

/* Find @address in a module's text, and copy that module's name. Returns the offset, or -1. */
static long module_offset(unsigned long address, char name[MODULE_NAME_LEN])
{
#ifdef CONFIG_MODULES
	struct module *mod;

	guard(preempt)();
	mod = __module_text_address(address);
	if (mod) {
		bool init = within_module_mem_type(address, mod, MOD_INIT_TEXT);

		strscpy(name, mod->name, MODULE_NAME_LEN);
		return address - (unsigned long)mod->mem[init ? MOD_INIT_TEXT : MOD_TEXT].base +
		       (init ? mod->mem[MOD_TEXT].size : 0);
	}
#endif
	return -1;
}

/* Ask kallsyms. What is neither the kernel's text nor a module's is "[unknown]". */
static void place_resolve(struct funcprof_symtab *symtab, struct funcprof_place *place,
			  unsigned long address)
{
	bool core = is_kernel_text(address) || is_kernel_inittext(address);
	char name[KSYM_NAME_LEN] __uninitialized, module[MODULE_NAME_LEN] __uninitialized;
	long offset = core ? address - (unsigned long)_stext : module_offset(address, module);

	if (offset >= 0 &&
	    ((!core && funcprof_modsyms_lookup(&symtab->modsyms, address, &place->delta, name)) ||
	     kallsyms_lookup(address, NULL, &place->delta, NULL, name))) {
		place->symbol = intern_sym(symtab, name, core ? vmlinux : module,
					   offset - place->delta);
	} else {
		place->delta = 0;
		place->symbol = intern_sym(symtab, "[unknown]", vmlinux, 0);
	}
}

static struct funcprof_place *place_find(const struct funcprof_symtab *symtab,
					 unsigned long address)
{
	struct funcprof_place *place = NULL;

	if (symtab && symtab->places)
		place = symtab->places[hash_long(address, symtab->bits)];
	while (place && place->address != address)
		place = place->next;
	return place;
}

static void place_link(struct funcprof_symtab *symtab, struct funcprof_place *place,
		       unsigned long address)
{
	struct funcprof_place **slot = &symtab->places[hash_long(address, symtab->bits)];

	place->address = address;
	place->next = *slot;
	*slot = place;
}

/* What @address, or a retired key, stands for; or NULL for lack of memory. */
const struct funcprof_place *funcprof_symtab_lookup(struct funcprof_symtab *symtab,
						    unsigned long address)
{
	struct funcprof_place *place = place_find(symtab, address), *old;

	if (place)
		return place;

	place = funcprof_arena_alloc(&symtab->arena, sizeof(*place));
	if (!place)
		return NULL;

	old = place_find(symtab->retired, address);
	if (old) {
		place->symbol = intern_sym(symtab, old->symbol->name, old->symbol->module,
					   old->symbol->offset);
		place->delta = old->delta;
	} else {
		place_resolve(symtab, place, address);
	}
	if (!place->symbol)
		return NULL;

	place_link(symtab, place, address);
	return place;
}

/*
 * Remember the name of @address in @symtab, which may be all zeroes, and return
 * a key to store instead. Without memory, the key reads as "[unknown]".
 */
unsigned long funcprof_symtab_retire(struct funcprof_symtab *symtab, unsigned long address)
{
	struct funcprof_place *place = NULL;

	if (symtab->places || !funcprof_symtab_init(symtab, 1024, NULL))
		place = funcprof_arena_alloc(&symtab->arena, sizeof(*place));
	if (place)
		place_resolve(symtab, place, address);
	if (!place || !place->symbol)
		return (unsigned long)symtab;

	place_link(symtab, place, (unsigned long)place);
	return place->address;
}

/* Call this after the last address of a module has been retired. */
void funcprof_symtab_retire_done(struct funcprof_symtab *symtab)
{
	funcprof_modsyms_free(&symtab->modsyms);
}

/* An order that depends on no address, so that it stays the same from read to read. */
int funcprof_symbol_compare(const struct funcprof_symbol *a, const struct funcprof_symbol *b)
{
	if (a->offset != b->offset)
		return a->offset < b->offset ? -1 : 1;
	return strcmp(a->module, b->module) ?: strcmp(a->name, b->name);
}

/* Any context. */
void *funcprof_named_or_null(void *code)
{
	char name[KSYM_NAME_LEN];

	return kallsyms_lookup((unsigned long)code, NULL, NULL, NULL, name) ? code : NULL;
}
