// SPDX-License-Identifier: GPL-2.0
/*
 * Keeping the names of a module's functions when its text is freed.
 */
#include <linux/module.h>

#include "control.h"

#ifdef CONFIG_MODULES

/* A hook may be comparing *@address meanwhile; but nothing calls that text any more. */
static void retire(unsigned long *address, const struct module *mod, bool init_only)
{
	if (init_only ? within_module_init(*address, mod) : within_module(*address, mod))
		WRITE_ONCE(*address, funcprof_symtab_retire(&funcprof_profile->retired, *address));
	cond_resched();
}

static void retire_table(struct funcprof_table *table, const struct module *mod, bool init_only)
{
	struct funcprof_record *record;
	struct funcprof_node *node;

	for (record = funcprof_table_records(table); record; record = record->older)
		retire(&record->ip, mod, init_only);

	for (node = funcprof_table_nodes(table); node; node = node->older) {
		if (node->type != FUNCPROF_NODE_CALL)
			continue;
		retire(&node->key.ip, mod, init_only);
		retire(&node->key.site, mod, init_only);
	}
}

/* A module's init text goes once it is live, and the rest after it is going. */
static int module_event(struct notifier_block *block, unsigned long state, void *mod)
{
	int cpu;

	if (state != MODULE_STATE_LIVE && state != MODULE_STATE_GOING)
		return NOTIFY_DONE;

	guard(mutex)(&funcprof_mutex);
	if (!funcprof_profile)
		return NOTIFY_DONE;

	for_each_possible_cpu(cpu) {
		struct funcprof_store *store = funcprof_store_of(funcprof_profile, cpu);

		if (!store)
			continue;
		retire_table(&store->normal, mod, state == MODULE_STATE_LIVE);
		retire_table(&store->nmi, mod, state == MODULE_STATE_LIVE);
	}
	funcprof_symtab_retire_done(&funcprof_profile->retired);
	return NOTIFY_OK;
}

static struct notifier_block module_notifier = {
	.notifier_call = module_event,
	/* After every notifier that might still call into the module. */
	.priority = INT_MIN,
};

#endif /* CONFIG_MODULES */

void __init funcprof_modules_init(void)
{
#ifdef CONFIG_MODULES
	register_module_notifier(&module_notifier);
#endif
}
