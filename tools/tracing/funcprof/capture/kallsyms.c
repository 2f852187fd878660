// SPDX-License-Identifier: GPL-2.0
/* The running kernel's symbols, also those of modules that are loaded meanwhile. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "capture/names.h"
#include "profile/rows.h"

/* kallsyms gives no sizes. Within this reach of a module's last symbol lies no other module. */
#define LAST_SYMBOL_REACH 4096

/* The columns of /proc/modules. */
#define MODULE_NAME 0
#define MODULE_SIZE 1
#define MODULE_ADDRESS 5

static bool has_module(const struct kernel_modules *modules, const struct kernel_module *module)
{
	for (size_t i = 0; i < modules->count; i++) {
		const struct kernel_module *other = &modules->items[i];

		if (other->address == module->address && other->size == module->size &&
		    !strcmp(other->name, module->name))
			return true;
	}
	return false;
}

static void free_modules(struct kernel_modules *modules)
{
	free(modules->items);
	free(modules->text);
}

bool funcprof_parse_modules(struct kernel_symbols *symbols, char *text)
{
	struct kernel_modules now = { .text = text };
	struct fields fields;
	bool added = false;

	for (char *rest = text; rest;) {
		struct kernel_module module;

		funcprof_split_fields(strsep(&rest, "\n"), &fields);
		if (fields.count <= MODULE_ADDRESS)
			continue;
		module.address = strtoull(fields.items[MODULE_ADDRESS], NULL, 16);
		module.size = strtoull(fields.items[MODULE_SIZE], NULL, 10);
		module.name = fields.items[MODULE_NAME];
		added |= !has_module(&symbols->modules, &module);
		now.items = funcprof_grow(now.items, now.count, sizeof(module));
		now.items[now.count++] = module;
	}
	free_modules(&symbols->modules);
	symbols->modules = now;
	return added;
}

/* Of several names for one address, the first in the file comes last, and so is found. */
static int compare_symbols(const void *left, const void *right)
{
	const struct kernel_symbol *a = left, *b = right;

	return cmp_u64(a->address, b->address) ?: (a->name < b->name) - (a->name > b->name);
}

/* ftrace goes on listing a module's init functions, even once another has their place. */
static bool is_displaced(const struct kernel_symbols *symbols, const struct kernel_symbol *symbol)
{
	const struct kernel_module *owner = NULL;
	bool of_module = false;

	for (size_t i = 0; i < symbols->modules.count; i++) {
		const struct kernel_module *module = &symbols->modules.items[i];

		of_module |= !strcmp(module->name, symbol->module);
		if (module->address > (owner ? owner->address : 0) &&
		    symbol->address - module->address < module->size)
			owner = module;
	}
	return of_module && owner && strcmp(owner->name, symbol->module);
}

void funcprof_parse_kallsyms(struct kernel_symbols *symbols, char *text)
{
	struct fields fields;

	free(symbols->items);
	free(symbols->text);
	symbols->items = NULL;
	symbols->count = 0;
	symbols->text = text;
	for (char *rest = symbols->text; rest;) {
		struct kernel_symbol symbol = {};

		funcprof_split_fields(strsep(&rest, "\n"), &fields);
		if (fields.count < 3 || *fields.items[1] == 'A' || *fields.items[2] == '$')
			continue;
		symbol.address = strtoull(fields.items[0], NULL, 16);
		symbol.name = fields.items[2];
		if (fields.count > 3) {
			symbol.module = fields.items[3] + strlen("[");
			symbol.module[strcspn(symbol.module, "]")] = '\0';
		}
		if (!symbol.address ||
		    (symbol.module && *fields.items[1] == 'T' && is_displaced(symbols, &symbol)))
			continue;
		symbols->items = funcprof_grow(symbols->items, symbols->count, sizeof(symbol));
		symbols->items[symbols->count++] = symbol;
	}
	if (symbols->count)
		qsort(symbols->items, symbols->count, sizeof(*symbols->items), compare_symbols);
}

void funcprof_kallsyms_load(struct kernel_symbols *symbols)
{
	funcprof_parse_modules(symbols, funcprof_read_file("/proc/modules"));
	funcprof_parse_kallsyms(symbols, funcprof_read_file("/proc/kallsyms"));
	if (!symbols->count)
		funcprof_warn("functions have no names, since /proc/kallsyms gives no addresses\n%s",
			      "Run this as root, with the sysctl kernel.kptr_restrict below 2.");
}

const struct kernel_symbol *funcprof_kallsyms_find(struct kernel_symbols *symbols, u64 address)
{
	const struct kernel_symbol *symbol;
	size_t low = 0, high;

	if (symbols->stale && symbols->count &&
	    funcprof_parse_modules(symbols, funcprof_read_file("/proc/modules")))
		funcprof_parse_kallsyms(symbols, funcprof_read_file("/proc/kallsyms"));
	symbols->stale = false;

	for (high = symbols->count; low < high;) {
		size_t middle = low + (high - low) / 2;

		if (symbols->items[middle].address <= address)
			low = middle + 1;
		else
			high = middle;
	}
	if (!low)
		return NULL;
	symbol = &symbols->items[low - 1];
	if (low < symbols->count && !strcmp(symbol->module ?: "", symbol[1].module ?: ""))
		return symbol;
	return address - symbol->address < LAST_SYMBOL_REACH ? symbol : NULL;
}

void funcprof_kallsyms_free(struct kernel_symbols *symbols)
{
	free_modules(&symbols->modules);
	free(symbols->items);
	free(symbols->text);
}
