// SPDX-License-Identifier: GPL-2.0
/*
 * Timing the sections that run with interrupts, or preemption, off.
 *
 * A section costs two clock reads and a hash look-up. The stack is unwound only
 * for one that changes its CPU's list of the worst, and after its end is timed.
 */
#include <linux/ftrace.h>
#include <linux/funcprof_irqsoff.h>
#include <linux/kprobes.h>
#include <linux/stacktrace.h>

#include <trace/events/funcprof_irq.h>
#include <trace/events/power.h>

#include "collectors/irqsoff/sections.h"
#include "core/feedback.h"
#include "hook/call.h"
#include "lib/lockdep.h"

enum kind { IRQSOFF, PREEMPTOFF, KINDS };
enum { LOST_NO_START, LOST_NO_END, LOST_MEMORY, LOST_EVENTS };

DEFINE_STATIC_KEY_FALSE(funcprof_irqsoff_key);
DEFINE_PER_CPU(unsigned long, funcprof_lock_caller);
static DEFINE_PER_CPU(struct funcprof_store *, live_stores[KINDS]);

static __always_inline struct funcprof_section_store *live_store(enum kind kind)
{
	struct funcprof_store *store = raw_cpu_read(live_stores[kind]);

	/* An NMI may have landed in a hook. Its time is part of what it landed in. */
	return store && !in_nmi() ? to_section_store(store) : NULL;
}

static __always_inline void lose(struct funcprof_section_store *store, unsigned int counter)
{
	funcprof_count(store->keyed.base.collection, counter);
}

#ifdef CONFIG_FUNCPROF_TIME
/* @ip is a helper's return address, which is a trampoline's if that helper is being profiled. */
static __always_inline unsigned long real_caller(unsigned long ip)
{
	return unlikely(funcprof_is_handler(ip)) ? funcprof_displaced_caller() ?: ip : ip;
}
#else
#define real_caller(ip)	(ip)
#endif

static noinline struct funcprof_site *site_create(struct funcprof_section_store *store,
						  void **chain, unsigned long end)
{
	struct funcprof_site *site = funcprof_pool_alloc(&store->keyed.base.cursor, sizeof(*site));

	if (!site)
		return NULL;
	site->start = store->start;
	site->end = end;
	funcprof_link_add(&store->keyed, chain, &site->link);
	return site;
}

static __always_inline struct funcprof_site *site_get(struct funcprof_section_store *store,
						      unsigned long end)
{
	unsigned long start = store->start;
	void **chain = funcprof_chain(&store->keyed, start + 31 * end);
	struct funcprof_site *site;

	for (site = *chain; site; site = site->link.next) {
		if (READ_ONCE(site->start) == start && READ_ONCE(site->end) == end)
			return site;
	}
	return site_create(store, chain, end);
}

/* The entry of @site in the list of the worst, or else the one that it would push out. */
static struct funcprof_occurrence *worst_slot(struct funcprof_section_store *store,
					      const struct funcprof_site *site)
{
	struct funcprof_occurrence *slot, *least = store->worst;

	for (slot = store->worst; slot < store->worst + store->nr_worst; slot++) {
		if (!slot->site || slot->site == site)
			return slot;
		if (slot->ticks < least->ticks)
			least = slot;
	}
	return least;
}

/* Save the stack from @end outwards. The unwinder needs RCU to find a module's tables. */
static void save_stack(struct funcprof_occurrence *slot, unsigned long end)
{
	unsigned int n = 0, first;

	guard(funcprof_lockdep)();
	if (rcu_is_watching() && cpu_online(raw_smp_processor_id()))
		n = stack_trace_save(slot->frames, ARRAY_SIZE(slot->frames), 0);

	for (first = 0; first < n && slot->frames[first] != end; first++)
		;
	if (first == n)
		first = 0;
	slot->nr_frames = n - first;
	memmove(slot->frames, slot->frames + first, slot->nr_frames * sizeof(*slot->frames));
}

static noinline void note_worst(struct funcprof_section_store *store, struct funcprof_site *site,
				u64 ticks)
{
	struct funcprof_occurrence *slot = worst_slot(store, site);

	site->max = ticks;
	slot->site = site;
	slot->ticks = ticks;
	slot->end_ns = local_clock();
	slot->pid = current->pid;
	memcpy(slot->comm, current->comm, sizeof(slot->comm) - 1);
	save_stack(slot, site->end);

	slot = worst_slot(store, NULL);
	store->floor = slot->site ? slot->ticks + 1 : 0;
}

static noinline void emit_event(struct funcprof_section_store *store, enum kind kind,
				unsigned long end, u64 ticks)
{
	u64 ns = funcprof_ticks_to_ns(ticks, store->keyed.base.clock.khz);

	if (!(kind == IRQSOFF ? trace_funcprof_irqsoff_enabled() :
				trace_funcprof_preemptoff_enabled()))
		return;

	guard(funcprof_lockdep)();
	if (!rcu_is_watching() || funcprof_feedback_mutes_section(ns))
		lose(store, LOST_EVENTS);
	else if (kind == IRQSOFF)
		trace_funcprof_irqsoff(ns, store->start, end);
	else
		trace_funcprof_preemptoff(ns, store->start, end);
}

static __always_inline void count_site(struct funcprof_section_store *store, unsigned long end,
				       u64 ticks)
{
	struct funcprof_site *site = site_get(store, end);

	store->counts.sides[FUNCPROF_INSIDE]++;
	store->counts.inside_ticks += ticks;
	if (unlikely(!site)) {
		lose(store, LOST_MEMORY);
		return;
	}
	site->total += ticks;
	if (unlikely((!site->count++ || ticks > site->max) && ticks >= store->floor))
		note_worst(store, site, ticks);
}

/* These two run with interrupts off, outside NMIs. */
static __always_inline void section_open(struct funcprof_section_store *store, unsigned long ip)
{
	if (unlikely(store->state == FUNCPROF_SECTION_OPEN))
		lose(store, LOST_NO_END);
	store->state = FUNCPROF_SECTION_OPEN;
	store->start = ip;
	store->since = funcprof_clock_read(&store->keyed.base.clock);
}

static __always_inline void section_close(struct funcprof_section_store *store, enum kind kind,
					  unsigned long ip, u64 now)
{
	u64 ticks = funcprof_elapsed(store->since, now);
	unsigned int bucket;

	if (unlikely(store->state != FUNCPROF_SECTION_OPEN)) {
		if (store->state == FUNCPROF_SECTION_CLOSED)
			lose(store, LOST_NO_START);
		goto out;
	}

	if (unlikely(!funcprof_stats_add(&store->stats, &store->keyed.base.cursor, ticks))) {
		lose(store, LOST_MEMORY);
		goto out;
	}
	for (bucket = 0; ticks >= store->limits[bucket]; bucket++)
		;
	store->counts.buckets[bucket]++;

	if (unlikely(ticks >= store->keyed.base.threshold))
		emit_event(store, kind, ip, ticks);

	if (ticks < store->least)
		store->counts.sides[FUNCPROF_BELOW]++;
	else if (ticks > store->most)
		store->counts.sides[FUNCPROF_ABOVE]++;
	else
		count_site(store, ip, ticks);
out:
	/* Last, so that a fault in the unwinder opens no section. */
	barrier();
	store->state = FUNCPROF_SECTION_CLOSED;
}

static __always_inline unsigned long irqflags_caller(unsigned long ip)
{
	return real_caller(in_lock_functions(ip) ? raw_cpu_read(funcprof_lock_caller) : ip);
}

/*
 * Unless they are known to have been on (@were_on), an open section goes on:
 * an exception has been taken in it.
 */
void __funcprof_irqs_off(unsigned long ip, bool were_on)
{
	struct funcprof_section_store *store = live_store(IRQSOFF);

	if (store && (store->state != FUNCPROF_SECTION_OPEN || were_on))
		section_open(store, irqflags_caller(ip));
}

NOKPROBE_SYMBOL(__funcprof_irqs_off);

void __funcprof_irqs_on(unsigned long ip)
{
	struct funcprof_section_store *store;
	u64 now;

	/* It is no error to enable interrupts twice. */
	if (unlikely(!raw_irqs_disabled()))
		return;
	store = live_store(IRQSOFF);
	if (!store)
		return;

	now = funcprof_clock_read(&store->keyed.base.clock);
	section_close(store, IRQSOFF, irqflags_caller(ip), now);
}

NOKPROBE_SYMBOL(__funcprof_irqs_on);

/* On the way in, ct_cpuidle_enter() reports interrupts as on. Nothing reports the way out. */
static void irqsoff_idle(void *data, unsigned int state, unsigned int cpu)
{
	if (state == (unsigned int)PWR_EVENT_EXIT && raw_irqs_disabled())
		__funcprof_irqs_off(_RET_IP_, false);
}

static int hook_sections(struct static_key_false *key,
			 void (*idle)(void *data, unsigned int state, unsigned int cpu))
{
	int err = register_trace_cpu_idle(idle, NULL);

	if (err)
		return err;
	/* The interrupt hooks are for feedback.c. */
	static_branch_inc(&funcprof_irq_key);
	static_branch_enable(key);
	return 0;
}

static void unhook_sections(struct static_key_false *key,
			    void (*idle)(void *data, unsigned int state, unsigned int cpu))
{
	static_branch_disable(key);
	static_branch_dec(&funcprof_irq_key);
	unregister_trace_cpu_idle(idle, NULL);
}

static int irqsoff_hook(struct funcprof_collection *collection)
{
	return hook_sections(&funcprof_irqsoff_key, irqsoff_idle);
}

static void irqsoff_unhook(struct funcprof_collection *collection)
{
	unhook_sections(&funcprof_irqsoff_key, irqsoff_idle);
}

#ifdef CONFIG_FUNCPROF_PREEMPTOFF

DEFINE_STATIC_KEY_FALSE(funcprof_preemptoff_key);

/* Preemption is off, so this cannot recurse. */
void __funcprof_preempt(enum funcprof_preempt_step step, unsigned long ip)
{
	struct funcprof_section_store *store;
	unsigned long flags;
	u64 now;

	raw_local_irq_save(flags);
	store = live_store(PREEMPTOFF);
	if (!store)
		goto out;

	switch (step) {
	case FUNCPROF_PREEMPT_OFF:
		section_open(store, real_caller(ip));
		break;
	case FUNCPROF_PREEMPT_OFF_FOR:
		store->start = real_caller(ip);
		break;
	case FUNCPROF_PREEMPT_ON_FOR:
		store->end = real_caller(ip);
		break;
	case FUNCPROF_PREEMPT_ON:
		now = funcprof_clock_read(&store->keyed.base.clock);
		section_close(store, PREEMPTOFF, store->end ?: real_caller(ip), now);
		store->end = 0;
		break;
	}
out:
	raw_local_irq_restore(flags);
}

NOKPROBE_SYMBOL(__funcprof_preempt);

/* The idle task never enables preemption, but its sleep delays nobody. */
static void preemptoff_idle(void *data, unsigned int state, unsigned int cpu)
{
	__funcprof_preempt(state == (unsigned int)PWR_EVENT_EXIT ? FUNCPROF_PREEMPT_OFF :
								   FUNCPROF_PREEMPT_ON, _RET_IP_);
}

static int preemptoff_hook(struct funcprof_collection *collection)
{
	return hook_sections(&funcprof_preemptoff_key, preemptoff_idle);
}

static void preemptoff_unhook(struct funcprof_collection *collection)
{
	unhook_sections(&funcprof_preemptoff_key, preemptoff_idle);
}

#endif /* CONFIG_FUNCPROF_PREEMPTOFF */

static struct funcprof_store *store_create(struct funcprof_collection *collection, int cpu)
{
	const struct funcprof_sections *sections = to_sections(collection->collector);
	const struct funcprof_limits *limits = &sections->limits;
	struct funcprof_section_store *store;
	u32 khz = collection->clock.khz;
	struct funcprof_store *base;
	unsigned int i;

	base = funcprof_store_create(collection, cpu,
				     struct_size(store, worst, sections->nr_worst));
	if (!base)
		return NULL;

	store = to_section_store(base);
	funcprof_stats_init(&store->stats);
	store->nr_worst = sections->nr_worst;
	store->least = funcprof_ns_to_ticks(sections->least_ns, khz);
	store->most = sections->most_ns == U64_MAX ? U64_MAX :
		      funcprof_ns_to_ticks(sections->most_ns + 1, khz) - 1;
	store->limits_ns = *limits;
	for (i = 0; i < limits->count; i++)
		store->limits[i] = funcprof_ns_to_ticks(limits->ns[i], khz);
	store->limits[i] = U64_MAX;
	return base;
}

/* A CPU goes down, or to sleep, in a section. Forget that before it is back. */
static void store_resume(struct funcprof_store *store)
{
	to_section_store(store)->state = FUNCPROF_SECTION_UNKNOWN;
}

/*
 * All memory is allocated at the start, since a refill would be a long section itself. So a
 * generous max_memory_kb must not be taken at its word.
 */
static int limit_memory(struct funcprof_collection *collection)
{
	collection->max_memory_kb = min(collection->max_memory_kb, SZ_64M / SZ_1K);
	return 0;
}

#define SECTIONS(kind, prefix) {							\
	.collector = {									\
		FUNCPROF_COLLECTOR(prefix##_sections.collector, prefix),		\
		.steps = {								\
			.prepare	= limit_memory,					\
			.create_store	= store_create,					\
			.hook		= prefix##_hook,				\
			.resume_store	= store_resume,					\
			.retire		= funcprof_worst_retire,			\
			.unhook		= prefix##_unhook,				\
		},									\
		.reserve	= SIZE_MAX,						\
		.live		= &live_stores[kind],					\
		.counters = { "lost_no_start", "lost_no_end", "lost_memory", "lost_events" }, \
		.has_threshold	= true,							\
		.max_memory_kb	= 512,							\
	},										\
	.most_ns	= U64_MAX,							\
	.nr_worst	= 8,								\
}

static int __init sections_init(void)
{
	static struct funcprof_sections irqsoff_sections = SECTIONS(IRQSOFF, irqsoff);
	int err = funcprof_sections_register(&irqsoff_sections);
#ifdef CONFIG_FUNCPROF_PREEMPTOFF
	static struct funcprof_sections preemptoff_sections = SECTIONS(PREEMPTOFF, preemptoff);

	err = err ?: funcprof_sections_register(&preemptoff_sections);
#endif
	return err;
}
device_initcall(sections_init);
