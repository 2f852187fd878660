/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Names for text addresses, in tables that outlive the text.
 */
#ifndef _FUNCPROF_SYMBOLS_H
#define _FUNCPROF_SYMBOLS_H

#include "lib/arena.h"
#include "lib/modsyms.h"

/* A function. A table has one for each, even if its module was loaded many times. */
struct funcprof_symbol {
	struct funcprof_symbol	*next;
	const char		*module;
	unsigned long		offset;	/* in the text of @module */
	void			*data;	/* for the table's user */
	unsigned int		length;
	char			name[];
};

/* An address. */
struct funcprof_place {
	struct funcprof_place	*next;
	unsigned long		address;
	struct funcprof_symbol	*symbol;
	unsigned long		delta;	/* from the start of @symbol */
};

/**
 * struct funcprof_symtab - a cache of looked-up addresses; its user serializes
 * @arena: holds the symbols and places
 * @places: the places by address
 * @symbols: the symbols by offset
 * @bits: the log2 of the size of both hash tables
 * @modsyms: the symbols of the modules that were met
 * @retired: the table that explains retired keys, if there is one
 */
struct funcprof_symtab {
	struct funcprof_arena	arena;
	struct funcprof_place	**places;
	struct funcprof_symbol	**symbols;
	unsigned int		bits;
	struct funcprof_modsyms	*modsyms;
	const struct funcprof_symtab *retired;
};

int funcprof_symtab_init(struct funcprof_symtab *symtab, size_t expected,
			 const struct funcprof_symtab *retired);
void funcprof_symtab_free(struct funcprof_symtab *symtab);
const struct funcprof_place *funcprof_symtab_lookup(struct funcprof_symtab *symtab,
						    unsigned long address);
unsigned long funcprof_symtab_retire(struct funcprof_symtab *symtab, unsigned long address);
void funcprof_symtab_retire_done(struct funcprof_symtab *symtab);
int funcprof_symbol_compare(const struct funcprof_symbol *a, const struct funcprof_symbol *b);

static inline bool funcprof_symbol_is_known(const struct funcprof_symbol *symbol)
{
	return symbol->name[0] != '[';
}

#endif /* _FUNCPROF_SYMBOLS_H */
