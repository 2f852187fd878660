// SPDX-License-Identifier: GPL-2.0
/*
 * funcprof/irqs/: how long each interrupt handler waits for its call, and how long it runs.
 * A call is only noted; it is counted after its return.
 */
#include <linux/interrupt.h>

#include <trace/events/funcprof_irq.h>
#include <trace/events/irq.h>

#include "core/feedback.h"
#include "core/items.h"
#include "hook/dispatch.h"
#include "lib/lockdep.h"

#define MAX_DEPTH	8

enum { LOST_NO_ENTRY, LOST_DEPTH, LOST_MEMORY, LOST_EVENTS, LOST_UNSEEN };

/**
 * struct handler_key - which handler; it outlives free_irq()
 * @label: for a CPU's own vector, its row in /proc/interrupts; otherwise NULL
 * @irq: otherwise, its number
 * @position: its place among the handlers of a shared line, from 1
 * @name: as given to request_irq()
 */
struct handler_key {
	const char	*label;
	int		irq;
	unsigned int	position;
	char		name[64];
};

/**
 * struct handler - one handler on one CPU
 * @item: the common part
 * @hits: its calls
 * @untimed: those that are not in @delay
 * @unhandled: those that returned IRQ_NONE
 * @entry_ns: when the interrupt with the longest delay was entered, by local_clock()
 * @call_ns: and when the handler was then called
 * @delay: from the interrupt's entry to the call
 * @run: from the call to the return, less the handlers that ran inside
 * @key: which it is
 */
struct handler {
	struct funcprof_item	item;
	u64			hits;
	u64			untimed;
	u64			unhandled;
	u64			entry_ns;
	u64			call_ns;
	struct funcprof_stats	delay;
	struct funcprof_stats	run;
	struct handler_key	key;
};

/* A handler that is running. @entry is its interrupt's; @nested is other handlers' time. */
struct handler_call {
	u64		entry;
	u64		since;
	u64		nested;
	unsigned int	position;
};

/**
 * struct dispatch_store - one CPU's handlers; all times are in ticks
 * @keyed: the common part
 * @entry: when the interrupt that is being dispatched was entered; 0 if there is none
 * @interrupts: how many hard interrupts have been entered and not left
 * @unseen: a bit for each of those, the innermost lowest: no handler has been called in it
 * @follower: the next handler on the line of the last that returned
 * @position: the place of that last one
 * @depth: how many handlers are running
 * @calls: the outermost of them
 */
struct dispatch_store {
	struct funcprof_keyed_store	keyed;
	u64				entry;
	unsigned int			interrupts;
	unsigned int			unseen;
	const struct irqaction		*follower;
	unsigned int			position;
	unsigned int			depth;
	struct handler_call		calls[MAX_DEPTH];
};

#define to_dispatch_store(store)	container_of(store, struct dispatch_store, keyed.base)

/* An x86 vector that has no irqaction, but a pair of tracepoints named after it. */
struct vector {
	const char		*label;
	const char		*name;
	struct tracepoint	*entry;
	struct tracepoint	*exit;
};

static struct vector vectors[] = {
	{ "LOC", "local_timer" },
	{ "RES", "reschedule" },
	{ "CAL", "call_function" },
	{ "CAL", "call_function_single" },
	{ "IWI", "irq_work" },
	{ "PLT", "x86_platform_ipi" },
	{ "SPU", "spurious_apic" },
	{ "ERR", "error_apic" },
	{ "TRM", "thermal_apic" },
	{ "THR", "threshold_apic" },
	{ "DFR", "deferred_error_apic" },
};

DEFINE_PER_CPU(struct funcprof_store *, funcprof_dispatch_live);

void __funcprof_dispatch_enter(struct funcprof_store *base, enum funcprof_kind kind)
{
	struct dispatch_store *store = to_dispatch_store(base);

	if (kind != FUNCPROF_HARDIRQ) {
		store->entry = 0;
		return;
	}
	store->entry = funcprof_clock_read(&base->clock);
	store->interrupts++;
	store->unseen = store->unseen << 1 | 1;
}

void __funcprof_dispatch_exit(struct funcprof_store *base, enum funcprof_kind kind)
{
	struct dispatch_store *store = to_dispatch_store(base);

	store->entry = 0;
	/* With none, this one began before the start. */
	if (!store->interrupts)
		return;
	if (kind != FUNCPROF_HARDIRQ) {
		/* On MIPS one entry can serve more lines after the soft interrupts. */
		store->entry = funcprof_clock_read(&base->clock);
		return;
	}
	if (unlikely(store->unseen & 1))
		funcprof_count(base->collection, LOST_UNSEEN);
	store->unseen >>= 1;
	store->interrupts--;
}

static struct handler *handler_get(struct dispatch_store *store, const char *label, int irq,
				   unsigned int position, const char *name)
{
	void **chain = funcprof_chain(&store->keyed, irq);
	struct handler_key new __uninitialized;
	struct handler *handler;

	for (handler = *chain; handler; handler = handler->item.link.next) {
		const struct handler_key *key = &handler->key;

		/* A vector has one name; a number gets another with each request_irq(). */
		if (key->irq == irq && key->label == label && key->position == position &&
		    (label || !strncmp(key->name, name, sizeof(key->name) - 1)))
			return handler;
	}
	new = (struct handler_key){ label, irq, position };
	strscpy(new.name, name);
	return funcprof_item_add(&store->keyed, chain, &new, sizeof(new));
}

static noinline void note_worst(struct funcprof_store *store, struct handler *handler,
				const struct handler_call *call, u64 delay)
{
	u64 ago = funcprof_elapsed(call->since, funcprof_clock_read(&store->clock));

	handler->call_ns = local_clock() - funcprof_ticks_to_ns(ago, store->clock.khz);
	handler->entry_ns = funcprof_elapsed(funcprof_ticks_to_ns(delay, store->clock.khz),
					     handler->call_ns);
}

static noinline void emit_event(struct funcprof_store *store, const struct handler_key *key,
				u64 delay, u64 run)
{
	guard(funcprof_lockdep)();
	if (!funcprof_feedback_mutes())
		trace_funcprof_irq_delay(key->label ? -1 : key->irq, key->name,
					 funcprof_ticks_to_ns(delay, store->clock.khz),
					 funcprof_ticks_to_ns(run, store->clock.khz));
	else if (trace_funcprof_irq_delay_enabled())
		funcprof_count(store->collection, LOST_EVENTS);
}

/* Count @call, which returned at @now. Returns false for lack of memory. */
static bool handler_count(struct funcprof_store *store, struct handler *handler,
			  const struct handler_call *call, u64 now, bool unhandled)
{
	u64 delay = funcprof_elapsed(call->entry, call->since);
	u64 run = funcprof_elapsed(call->since + call->nested, now);
	bool whole = true;

	raw_write_seqcount_begin(&handler->item.seq);
	handler->hits++;
	handler->unhandled += unhandled;
	if (likely(call->entry)) {
		if (unlikely(delay > handler->delay.max || !handler->call_ns))
			note_worst(store, handler, call, delay);
		whole = funcprof_stats_add(&handler->delay, &store->cursor, delay);
	}
	if (unlikely(!call->entry || !whole))
		handler->untimed++;
	whole = whole && funcprof_stats_add(&handler->run, &store->cursor, run);
	raw_write_seqcount_end(&handler->item.seq);

	if (unlikely(!call->entry))
		funcprof_count(store->collection, LOST_NO_ENTRY);
	else if (unlikely(delay >= store->threshold))
		emit_event(store, &handler->key, delay, run);
	return whole;
}

/* This CPU's store, with interrupts off, which a handler may have changed. */
static struct dispatch_store *store_get(unsigned long *flags)
{
	struct funcprof_store *store;

	raw_local_irq_save(*flags);
	store = raw_cpu_read(funcprof_dispatch_live);
	if (store && !in_nmi())
		return to_dispatch_store(store);
	raw_local_irq_restore(*flags);
	return NULL;
}

static void handler_called(const struct irqaction *action)
{
	unsigned long flags;
	struct dispatch_store *store = store_get(&flags);

	if (!store)
		return;
	if (store->depth < MAX_DEPTH) {
		store->calls[store->depth] = (struct handler_call){
			.entry = store->entry,
			.position = action && action == store->follower ? store->position + 1 : 1,
			.since = funcprof_clock_read(&store->keyed.base.clock),
		};
	}
	store->depth++;
	store->unseen &= ~1U;
	store->follower = NULL;
	raw_local_irq_restore(flags);
}

static void handler_returned(const char *label, int irq, const char *name,
			     const struct irqaction *follower, bool unhandled)
{
	unsigned long flags;
	struct dispatch_store *store = store_get(&flags);
	const struct handler_call *call;
	struct handler *handler;
	u64 now;

	if (!store)
		return;
	/* At depth 0, it was called before the start. */
	if (!store->depth)
		goto out;
	if (--store->depth >= MAX_DEPTH) {
		funcprof_count(store->keyed.base.collection, LOST_DEPTH);
		goto out;
	}

	now = funcprof_clock_read(&store->keyed.base.clock);
	call = &store->calls[store->depth];
	handler = handler_get(store, label, irq, call->position, name);
	if (!handler || !handler_count(&store->keyed.base, handler, call, now, unhandled))
		funcprof_count(store->keyed.base.collection, LOST_MEMORY);
	funcprof_store_refill(&store->keyed.base);

	/* An interrupt that was nested in this handler has ended its own dispatch, not ours. */
	store->entry = call->entry;
	store->follower = follower;
	store->position = call->position;
	if (store->depth)
		store->calls[store->depth - 1].nested +=
			funcprof_elapsed(call->since,
					 funcprof_clock_read(&store->keyed.base.clock));
out:
	raw_local_irq_restore(flags);
}

static void on_handler_entry(void *data, int irq, struct irqaction *action)
{
	handler_called(action);
}

static void on_handler_exit(void *data, int irq, struct irqaction *action, int result)
{
	handler_returned(NULL, irq, action->name ?: "", READ_ONCE(action->next),
			 result == IRQ_NONE);
}

static void on_vector_entry(void *data, int number)
{
	handler_called(NULL);
}

static void on_vector_exit(void *data, int number)
{
	const struct vector *vector = data;

	handler_returned(vector->label, vector - vectors, vector->name, NULL, false);
}

/* Which vectors there are depends on the configuration. */
static void match_vector(struct tracepoint *tracepoint, void *unused)
{
	struct vector *vector;

	for (vector = vectors; vector < vectors + ARRAY_SIZE(vectors); vector++) {
		size_t length = str_has_prefix(tracepoint->name, vector->name);

		if (length && !strcmp(tracepoint->name + length, "_entry"))
			vector->entry = tracepoint;
		if (length && !strcmp(tracepoint->name + length, "_exit"))
			vector->exit = tracepoint;
	}
}

/* Take out the first @count probes that dispatch_hook() adds. */
static void remove_probes(unsigned int count)
{
	struct vector *vector;

	if (count > 0)
		unregister_trace_irq_handler_entry(on_handler_entry, NULL);
	if (count > 1)
		unregister_trace_irq_handler_exit(on_handler_exit, NULL);
	count -= min(count, 2);

	for (vector = vectors; vector < vectors + ARRAY_SIZE(vectors) && count; vector++) {
		if (!vector->entry)
			continue;
		tracepoint_probe_unregister(vector->entry, on_vector_entry, vector);
		if (count > 1)
			tracepoint_probe_unregister(vector->exit, on_vector_exit, vector);
		count -= min(count, 2);
	}
}

static int dispatch_hook(struct funcprof_collection *collection)
{
	unsigned int count = 0;
	struct vector *vector;
	int err;

	if (IS_ENABLED(CONFIG_X86))
		for_each_kernel_tracepoint(match_vector, NULL);

	err = register_trace_irq_handler_entry(on_handler_entry, NULL);
	count += !err;
	err = err ?: register_trace_irq_handler_exit(on_handler_exit, NULL);
	count += !err;
	for (vector = vectors; vector < vectors + ARRAY_SIZE(vectors); vector++) {
		if (!vector->entry)
			continue;
		err = err ?: tracepoint_probe_register(vector->entry, on_vector_entry, vector);
		count += !err;
		err = err ?: tracepoint_probe_register(vector->exit, on_vector_exit, vector);
		count += !err;
	}

	if (err)
		remove_probes(count);
	else
		static_branch_inc(&funcprof_irq_key);
	return err;
}

static void dispatch_unhook(struct funcprof_collection *collection)
{
	static_branch_dec(&funcprof_irq_key);
	remove_probes(UINT_MAX);
}

static int name_handler(struct funcprof_namer *namer, const void *data)
{
	const struct handler_key *key = data;

	if (key->label)
		funcprof_name_text(namer, key->label);
	else
		seq_buf_printf(&namer->out, " %d", key->irq);
	funcprof_name_text(namer, key->name);
	seq_buf_printf(&namer->out, " %u", key->position);
	return 0;
}

/* As in /proc/interrupts: the numbers, then the vectors. */
static int compare_handlers(const void *left, const void *right)
{
	const struct handler_key *a = left, *b = right;

	return !!a->label - !!b->label ?: a->irq - b->irq ?: (int)(a->position - b->position) ?:
	       strncmp(a->name, b->name, sizeof(a->name));
}

static const struct funcprof_column columns[] = {
	{ "irq name position",	FUNCPROF_COLUMN_KEY },
	{ "hits",		FUNCPROF_COLUMN_SUM,	   offsetof(struct handler, hits) },
	{ "untimed",		FUNCPROF_COLUMN_SUM,	   offsetof(struct handler, untimed) },
	{ "delay",		FUNCPROF_COLUMN_DURATIONS, offsetof(struct handler, delay) },
	{ "run",		FUNCPROF_COLUMN_DURATIONS, offsetof(struct handler, run) },
	{ "cpu",		FUNCPROF_COLUMN_WORST_CPU },
	{ "entry_time",		FUNCPROF_COLUMN_AT_WORST,  offsetof(struct handler, entry_ns) },
	{ "call_time",		FUNCPROF_COLUMN_AT_WORST,  offsetof(struct handler, call_ns) },
	{ "unhandled",		FUNCPROF_COLUMN_SUM,	   offsetof(struct handler, unhandled) },
	{}
};

static const struct funcprof_layout layout = {
	.file		= "handlers",
	.per_cpu	= true,
	.columns	= columns,
	.key_offset	= offsetof(struct handler, key),
	.name		= name_handler,
	.compare	= compare_handlers,
};

static struct funcprof_collector dispatch_collector = {
	FUNCPROF_COLLECTOR(dispatch_collector, irqs),
	.steps		= { .hook = dispatch_hook, .unhook = dispatch_unhook },
	.store_size	= sizeof(struct dispatch_store),
	.reserve	= SZ_128K,
	.live		= &funcprof_dispatch_live,
	.counters = {
		"lost_no_entry", "lost_depth", "lost_memory", "lost_events", "lost_unseen"
	},
	.layout		= &layout,
	.has_threshold	= true,
	.max_memory_kb	= 32768,
};

static int __init dispatch_init(void)
{
	return funcprof_register(&dispatch_collector);
}
device_initcall(dispatch_init);
