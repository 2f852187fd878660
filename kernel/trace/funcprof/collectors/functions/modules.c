// SPDX-License-Identifier: GPL-2.0
/*
 * Keeping the names of a module's functions when its text is freed.
 */
#include <linux/module.h>

#include "collectors/functions/control.h"
#include "hook/tables/tally.h"

#ifdef CONFIG_MODULES

/* The text that is about to be freed. */
struct text {
	const struct module	*mod;
	bool			init_only;
};

/* A hook may be comparing *@address meanwhile; but nothing calls that text any more. */
static void retire(unsigned long *address, void *data)
{
	const struct text *text = data;

	if (text->init_only ? within_module_init(*address, text->mod) :
			      within_module(*address, text->mod))
		WRITE_ONCE(*address, funcprof_symtab_retire(&funcprof_profile->retired, *address));
	cond_resched();
}

static void retire_table(struct funcprof_table *table, struct text *text)
{
	struct funcprof_record *record;
	struct funcprof_node *node;

	for (record = funcprof_table_records(table); record; record = record->older)
		retire(&record->ip, text);

	for (node = funcprof_table_nodes(table); node; node = node->older) {
		if (node->type != FUNCPROF_NODE_CALL)
			continue;
		retire(&node->key.ip, text);
		retire(&node->key.site, text);
	}
}

/* A module's init text goes once it is live, and the rest after it is going. */
static int module_event(struct notifier_block *block, unsigned long state, void *mod)
{
	struct text text = { .mod = mod, .init_only = state == MODULE_STATE_LIVE };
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
		retire_table(&store->normal, &text);
		retire_table(&store->nmi, &text);
	}
	funcprof_tallies_retire(funcprof_profile, retire, &text);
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
