/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Looking up many addresses in modules.
 */
#ifndef _FUNCPROF_MODSYMS_H
#define _FUNCPROF_MODSYMS_H

#include <linux/kallsyms.h>

/* A list with the sorted symbols of each module that has been asked about. NULL is empty. */
struct funcprof_modsyms;

#ifdef CONFIG_MODULES
bool funcprof_modsyms_lookup(struct funcprof_modsyms **list, unsigned long address,
			     unsigned long *delta, char name[KSYM_NAME_LEN]);
void funcprof_modsyms_free(struct funcprof_modsyms **list);
#else
static inline bool funcprof_modsyms_lookup(struct funcprof_modsyms **list, unsigned long address,
					   unsigned long *delta, char name[KSYM_NAME_LEN])
{
	return false;
}

static inline void funcprof_modsyms_free(struct funcprof_modsyms **list) { }
#endif

#endif /* _FUNCPROF_MODSYMS_H */
