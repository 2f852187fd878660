// SPDX-License-Identifier: GPL-2.0
/*
 * Timing interrupt handlers. A call is only noted; it is counted after its return.
 */
#include <linux/hash.h>
#include <linux/interrupt.h>
#include <linux/sizes.h>

#include <trace/events/funcprof_irq.h>
#include <trace/events/irq.h>

#include "collectors/irqs/dispatch.h"
#include "core/feedback.h"
#include "hook/dispatch.h"
#include "lib/memory.h"

enum { LOST_NO_ENTRY, LOST_DEPTH, LOST_MEMORY, LOST_EVENTS, LOST_UNSEEN };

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

DEFINE_PER_CPU(struct funcprof_irq_store *, funcprof_dispatch_live);

void __funcprof_dispatch_enter(struct funcprof_irq_store *base, enum funcprof_kind kind)
{
	struct funcprof_dispatch_store *store = to_dispatch_store(base);

	if (kind != FUNCPROF_HARDIRQ) {
		store->entry = 0;
		return;
	}
	store->entry = funcprof_clock_read(&base->clock);
	store->interrupts++;
	store->unseen = store->unseen << 1 | 1;
}

void __funcprof_dispatch_exit(struct funcprof_irq_store *base, enum funcprof_kind kind)
{
	struct funcprof_dispatch_store *store = to_dispatch_store(base);

	store->entry = 0;
	/* With none, this one began before the start. */
	if (!store->interrupts)
		return;
	if (kind != FUNCPROF_HARDIRQ) {
		/* On MIPS one entry can serve more lines after the soft interrupts. */
		store->entry = funcprof_clock_read(&base->clock);
		return;
	}
	base->lost[LOST_UNSEEN] += store->unseen & 1;
	store->unseen >>= 1;
	store->interrupts--;
}

static struct funcprof_handler *handler_get(struct funcprof_dispatch_store *store,
					    const char *label, int irq, unsigned int position,
					    const char *name)
{
	struct funcprof_handler **chain = &store->handlers[hash_32(irq, FUNCPROF_HANDLER_BITS)];
	struct funcprof_handler *handler;

	for (handler = *chain; handler; handler = handler->next) {
		const struct funcprof_handler_id *id = &handler->id;

		/* A vector has one name; a number gets another with each request_irq(). */
		if (id->irq == irq && id->label == label && id->position == position &&
		    (label || !strncmp(id->name, name, sizeof(id->name) - 1)))
			return handler;
	}

	handler = funcprof_pool_alloc(&store->base.cursor, sizeof(*handler));
	if (!handler)
		return NULL;
	handler->id = (struct funcprof_handler_id){ label, irq, position };
	strscpy(handler->id.name, name);
	funcprof_stats_init(&handler->delay);
	funcprof_stats_init(&handler->run);
	handler->next = *chain;
	handler->older = store->newest;
	*chain = handler;
	/* Pairs with the acquire in first_handler(). */
	smp_store_release(&store->newest, handler);
	return handler;
}

/* Count @call, which returned at @now. Returns false for lack of memory. */
static bool handler_count(struct funcprof_irq_store *store, struct funcprof_handler *handler,
			  const struct funcprof_handler_call *call, u64 now)
{
	u64 delay = funcprof_elapsed(call->entry, call->since);
	u64 run = funcprof_elapsed(call->since + call->nested, now);
	u32 khz = store->clock.khz;

	handler->hits++;
	if (!call->entry) {
		store->lost[LOST_NO_ENTRY]++;
		return funcprof_stats_add(&handler->run, &store->cursor, run);
	}

	if (unlikely(delay > handler->delay.max || !handler->worst_ns)) {
		u64 ago = funcprof_elapsed(call->since, funcprof_clock_read(&store->clock));

		handler->worst_ns = local_clock() - funcprof_ticks_to_ns(ago, khz);
	}
	if (unlikely(delay >= store->threshold) && funcprof_feedback_mutes())
		store->lost[LOST_EVENTS] += trace_funcprof_irq_delay_enabled();
	else if (unlikely(delay >= store->threshold))
		trace_funcprof_irq_delay(handler->id.label ? -1 : handler->id.irq, handler->id.name,
					 funcprof_ticks_to_ns(delay, khz),
					 funcprof_ticks_to_ns(run, khz));

	return funcprof_stats_add(&handler->delay, &store->cursor, delay) &&
	       funcprof_stats_add(&handler->run, &store->cursor, run);
}

/* This CPU's store, with interrupts off, which a handler may have changed. */
static struct funcprof_dispatch_store *store_get(unsigned long *flags)
{
	struct funcprof_irq_store *store;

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
	struct funcprof_dispatch_store *store = store_get(&flags);

	if (!store)
		return;
	if (store->depth < FUNCPROF_HANDLER_DEPTH) {
		store->calls[store->depth] = (struct funcprof_handler_call){
			.entry = store->entry,
			.position = action && action == store->follower ? store->position + 1 : 1,
			.since = funcprof_clock_read(&store->base.clock),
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
	struct funcprof_dispatch_store *store = store_get(&flags);
	const struct funcprof_handler_call *call;
	struct funcprof_handler *handler;
	u64 now;

	if (!store)
		return;
	/* At depth 0, it was called before the start. */
	if (!store->depth)
		goto out;
	if (--store->depth >= FUNCPROF_HANDLER_DEPTH) {
		store->base.lost[LOST_DEPTH]++;
		goto out;
	}

	now = funcprof_clock_read(&store->base.clock);
	call = &store->calls[store->depth];
	handler = handler_get(store, label, irq, call->position, name);
	if (handler)
		handler->unhandled += unhandled;
	if (!handler || !handler_count(&store->base, handler, call, now))
		store->base.lost[LOST_MEMORY]++;
	if (unlikely(store->base.pool.low))
		funcprof_pool_kick(&store->base.pool);

	/* An interrupt that was nested in this handler has ended its own dispatch, not ours. */
	store->entry = call->entry;
	store->follower = follower;
	store->position = call->position;
	if (store->depth)
		store->calls[store->depth - 1].nested +=
			funcprof_elapsed(call->since, funcprof_clock_read(&store->base.clock));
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

static int dispatch_hook(void)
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

static void dispatch_unhook(void)
{
	static_branch_dec(&funcprof_irq_key);
	remove_probes(UINT_MAX);
}

static struct funcprof_irq_store *store_create(struct funcprof_irq_collector *collector, int cpu,
					       u32 khz)
{
	struct funcprof_dispatch_store *store;

	store = funcprof_alloc_node(sizeof(*store), cpu_to_node(cpu));
	return store ? &store->base : NULL;
}

struct funcprof_irq_collector funcprof_dispatch = {
	.name		= "irqs",
	.losses		= { "no_entry", "depth", "memory", "events", "unseen" },
	.live		= &funcprof_dispatch_live,
	.reserve	= SZ_128K,
	.create		= store_create,
	.hook		= dispatch_hook,
	.unhook		= dispatch_unhook,
	.max_memory_kb	= 32768,
};
