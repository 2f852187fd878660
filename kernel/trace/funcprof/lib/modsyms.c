// SPDX-License-Identifier: GPL-2.0
/*
 * Looking up many addresses in modules.
 *
 * kallsyms goes through all of a module's symbols for each address, so naming the
 * functions of a large driver would take quadratic time. This sorts them once.
 */
#include <linux/module.h>
#include <linux/module_symbol.h>
#include <linux/sort.h>

#include "lib/memory.h"
#include "lib/modsyms.h"

struct modsym {
	unsigned long	address;
	unsigned int	index;	/* in the module's own table */
};

/* It holds no reference, so @table is only ever compared with that of a live module. */
struct funcprof_modsyms {
	struct funcprof_modsyms		*next;
	const struct mod_kallsyms	*table;
	unsigned int			table_size;
	unsigned int			count;
	struct modsym			symbols[];
};

/* The symbols of the module with text at @address, until preemption is on again. */
static const struct mod_kallsyms *table_at(unsigned long address, const struct module **mod)
{
	*mod = __module_text_address(address);
	return *mod ? rcu_dereference_sched((*mod)->kallsyms) : NULL;
}

static const char *name_at(const struct mod_kallsyms *table, unsigned int index)
{
	return table->strtab + table->symtab[index].st_name;
}

/* Of the symbols at one address kallsyms gives the first, so that one comes last. */
static int compare_symbols(const void *left, const void *right)
{
	const struct modsym *a = left, *b = right;

	if (a->address != b->address)
		return a->address < b->address ? -1 : 1;
	return (a->index < b->index) - (a->index > b->index);
}

/* Fails if the module at @address is no longer the one that @syms was sized for. */
static bool copy_symbols(struct funcprof_modsyms *syms, unsigned long address)
{
	const struct module *mod;
	unsigned int i;

	guard(preempt)();
	syms->table = table_at(address, &mod);
	if (!syms->table || syms->table->num_symtab != syms->table_size)
		return false;

	for (i = 1; i < syms->table_size; i++) {
		const struct mod_kallsyms *table = syms->table;
		const char *name = name_at(table, i);

		if (table->symtab[i].st_shndx != SHN_UNDEF && *name && !is_mapping_symbol(name))
			syms->symbols[syms->count++] =
				(struct modsym){ kallsyms_symbol_value(&table->symtab[i]), i };
	}
	return true;
}

/* The entry of @list for the module at @address, which is added if need be; or NULL. */
static struct funcprof_modsyms *modsyms_get(struct funcprof_modsyms **list, unsigned long address)
{
	struct funcprof_modsyms *syms;
	unsigned int size = 0;

	scoped_guard(preempt) {
		const struct module *mod;
		const struct mod_kallsyms *table = table_at(address, &mod);

		if (!table)
			return NULL;
		size = table->num_symtab;
		for (syms = *list; syms; syms = syms->next) {
			if (syms->table == table && syms->table_size == size)
				return syms;
		}
	}

	syms = funcprof_alloc(struct_size(syms, symbols, size));
	if (!syms)
		return NULL;
	*syms = (struct funcprof_modsyms){ .next = *list, .table_size = size };
	if (!copy_symbols(syms, address)) {
		kvfree(syms);
		return NULL;
	}
	sort(syms->symbols, syms->count, sizeof(struct modsym), compare_symbols, NULL);
	*list = syms;
	return syms;
}

/* The last symbol at or below @address, or NULL. */
static const struct modsym *search(const struct funcprof_modsyms *syms, unsigned long address)
{
	unsigned int low = 0, high = syms->count;

	while (low < high) {
		unsigned int middle = low + (high - low) / 2;

		if (syms->symbols[middle].address <= address)
			low = middle + 1;
		else
			high = middle;
	}
	return low ? &syms->symbols[low - 1] : NULL;
}

/*
 * Find what kallsyms_lookup() would for an @address in a module's text. May sleep. If
 * it fails, for lack of memory or as the module changes, kallsyms may still know.
 */
bool funcprof_modsyms_lookup(struct funcprof_modsyms **list, unsigned long address,
			     unsigned long *delta, char name[KSYM_NAME_LEN])
{
	const struct funcprof_modsyms *syms = modsyms_get(list, address);
	const struct modsym *symbol = syms ? search(syms, address) : NULL;
	const struct mod_kallsyms *table;
	const struct module *mod;
	enum mod_mem_type text;

	if (!symbol)
		return false;

	guard(preempt)();
	table = table_at(address, &mod);
	if (table != syms->table || symbol->index >= table->num_symtab ||
	    kallsyms_symbol_value(&table->symtab[symbol->index]) != symbol->address)
		return false;
	text = within_module_mem_type(address, mod, MOD_TEXT) ? MOD_TEXT : MOD_INIT_TEXT;
	if (!within_module_mem_type(symbol->address, mod, text))
		return false;

	*delta = address - symbol->address;
	strscpy(name, name_at(table, symbol->index), KSYM_NAME_LEN);
	return true;
}

void funcprof_modsyms_free(struct funcprof_modsyms **list)
{
	while (*list) {
		struct funcprof_modsyms *first = *list;

		*list = first->next;
		kvfree(first);
	}
}
