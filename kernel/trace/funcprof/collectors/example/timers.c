// SPDX-License-Identifier: GPL-2.0
/*
 * An example of a whole collector, funcprof/timers/: how long each hrtimer callback runs.
 */
#include <trace/events/timer.h>

#include "compat/linux.h"
#include "core/items.h"

enum { LOST_MEMORY };

struct timer_item {
	struct funcprof_item	item;
	struct funcprof_stats	times;
	unsigned long		callback;	/* the key */
};

/* The callbacks that are running, by in_hardirq(): a hard one can interrupt a soft one. */
struct timer_store {
	struct funcprof_keyed_store keyed;
	struct timer_call {
		unsigned long	callback;
		u64		start;
	} calls[2];
};

static DEFINE_PER_CPU(struct funcprof_store *, live);

static struct timer_call *call_in(struct funcprof_store *store)
{
	return &container_of(store, struct timer_store, keyed.base)->calls[!!in_hardirq()];
}

static void on_entry(void *unused, struct hrtimer *timer, funcprof_expiry_time_t now)
{
	unsigned long callback = (unsigned long)funcprof_timer_function(timer);
	struct funcprof_store *store;

	guard(funcprof_irqsave)();
	store = raw_cpu_read(live);
	if (store)
		*call_in(store) = (struct timer_call){ callback,
						       funcprof_clock_read(&store->clock) };
}

static bool add_call(struct funcprof_store *store, const struct timer_call *call)
{
	u64 ticks = funcprof_elapsed(call->start, funcprof_clock_read(&store->clock));
	struct timer_item *item;
	bool added;

	item = funcprof_item_get(to_keyed_store(store), offsetof(struct timer_item, callback),
				 &call->callback, sizeof(call->callback));
	if (!item)
		return false;
	raw_write_seqcount_begin(&item->item.seq);
	added = funcprof_stats_add(&item->times, &store->cursor, ticks);
	raw_write_seqcount_end(&item->item.seq);
	return added;
}

static void on_exit(void *unused, struct hrtimer *timer)
{
	struct funcprof_store *store;

	guard(funcprof_irqsave)();
	store = raw_cpu_read(live);
	/* With no callback noted, this one began before the start. */
	if (!store || !call_in(store)->callback)
		return;
	if (!add_call(store, call_in(store)))
		funcprof_count(store->collection, LOST_MEMORY);
	call_in(store)->callback = 0;
	funcprof_store_refill(store);
}

static int timers_hook(struct funcprof_collection *collection)
{
	int err = register_trace_hrtimer_expire_entry(on_entry, NULL);

	if (err)
		return err;
	err = register_trace_hrtimer_expire_exit(on_exit, NULL);
	if (err)
		unregister_trace_hrtimer_expire_entry(on_entry, NULL);
	return err;
}

static void timers_unhook(struct funcprof_collection *collection)
{
	unregister_trace_hrtimer_expire_exit(on_exit, NULL);
	unregister_trace_hrtimer_expire_entry(on_entry, NULL);
}

static int name_callback(struct funcprof_namer *namer, const void *key)
{
	return funcprof_name_function(namer, *(const unsigned long *)key);
}

static const struct funcprof_column columns[] = {
	{ "callback module offset", FUNCPROF_COLUMN_KEY },
	{ "count", FUNCPROF_COLUMN_COUNT },
	{ "", FUNCPROF_COLUMN_DURATIONS, offsetof(struct timer_item, times) },
	{}
};

static const struct funcprof_layout layout = {
	.file		= "callbacks",
	.columns	= columns,
	.key_offset	= offsetof(struct timer_item, callback),
	.name		= name_callback,
};

static struct funcprof_collector timers = {
	FUNCPROF_COLLECTOR(timers, timers),
	.steps		= { .hook = timers_hook, .unhook = timers_unhook },
	.store_size	= sizeof(struct timer_store),
	.reserve	= SZ_64K,
	.live		= &live,
	.counters	= { [LOST_MEMORY] = "lost_memory" },
	.layout		= &layout,
	.max_memory_kb	= 1024,
};

static int __init example_init(void)
{
	return funcprof_register(&timers);
}
device_initcall(example_init);
