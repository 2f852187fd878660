// SPDX-License-Identifier: GPL-2.0
/*
 * Retiring a module's addresses before its memory is freed: the collections keep their names,
 * and whatever is loaded there next starts afresh.
 */
#include <linux/module.h>
#include <linux/rculist.h>

#include "core/items.h"

bool funcprof_is_going(const struct funcprof_going *going, unsigned long address)
{
	return going->init_only ? within_module_init(address, going->mod) :
				  within_module(address, going->mod);
}

/*
 * If the text at *@address is going, put there a key that the collection's retired table
 * explains. A hook may be comparing *@address meanwhile, or storing another, which then stays.
 */
void funcprof_retire(const struct funcprof_going *going, unsigned long *address)
{
	unsigned long old = READ_ONCE(*address);

	if (funcprof_is_going(going, old))
		cmpxchg(address, old, funcprof_symtab_retire(&going->collection->retired, old));
	cond_resched();
}

#ifdef CONFIG_MODULES

/* A module's init sections go once it is live, and the rest after it is going. */
static int module_event(struct notifier_block *block, unsigned long state, void *mod)
{
	struct funcprof_going going = { .mod = mod, .init_only = state == MODULE_STATE_LIVE };
	struct funcprof_collector *collector;

	if (!going.init_only && state != MODULE_STATE_GOING)
		return NOTIFY_DONE;

	list_for_each_entry_lockless(collector, &funcprof_collectors, list) {
		guard(mutex)(&collector->mutex);
		going.collection = collector->collection;
		if (!going.collection)
			continue;
		if (collector->layout)
			funcprof_items_retire(&going);
		if (collector->steps.retire)
			collector->steps.retire(&going);
		funcprof_symtab_retire_done(&going.collection->retired);
	}
	return NOTIFY_OK;
}

static int __init watch_modules(void)
{
	static struct notifier_block notifier = {
		.notifier_call = module_event,
		/* After every notifier that might still call into the module. */
		.priority = INT_MIN,
	};

	return register_module_notifier(&notifier);
}
subsys_initcall(watch_modules);

#endif /* CONFIG_MODULES */
