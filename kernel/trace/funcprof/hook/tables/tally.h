/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Tallies: per-CPU counters that a trampoline adds to by itself.
 *
 * In count mode a function's hits are its tally plus what its record has, until the stop
 * moves the tallies into the records. In sample mode the tally counts up to the function's
 * next turn; see sampler.h. A function that gets no tally is counted in its record alone.
 */
#ifndef _FUNCPROF_TALLY_H
#define _FUNCPROF_TALLY_H

#include <linux/ftrace.h>
#include <linux/funcprof_gate.h>

#include "hook/tables/profile.h"

/* Returns 0, or an error that ends the walk. */
typedef int funcprof_tally_visitor(unsigned long ip, unsigned long hits, int cpu, void *data);

#ifdef CONFIG_FUNCPROF_TRAMPOLINES

/* A function has the slot that its site hashes to, or the other of that pair; never the first. */
struct tally_slot {
	unsigned long		site;	/* what its call of the trampoline returns to */
	long __percpu		*counter;
};

/* For the trampoline. It is never cleared, since a preempted one may be about to read it. */
extern struct tally_slot *funcprof_tally_slots;

static __always_inline size_t funcprof_tally_index(unsigned long site)
{
	return (site >> FUNCPROF_SITE_SHIFT) % FUNCPROF_TALLY_SLOTS;
}

/* In the hook, if this CPU has tallies: that of @ip, or NULL. */
static __always_inline long *funcprof_tally_find(unsigned long ip)
{
	unsigned long site = ip + MCOUNT_INSN_SIZE;
	size_t index = funcprof_tally_index(site);
	struct tally_slot *slot = &funcprof_tally_slots[index];

	if (READ_ONCE(slot->site) != site)
		slot = &funcprof_tally_slots[index ^ 1];
	/* Pairs with the cmpxchg() in funcprof_tally_here(). */
	return smp_load_acquire(&slot->site) == site ? raw_cpu_ptr(slot->counter) : NULL;
}

/* The same, but new if need be. */
long *funcprof_tally_here(unsigned long ip);

/* These may sleep, and need the profiler's mutex. Without tallies they do nothing. */
void funcprof_tallies_create(struct funcprof_profile *profile);
void funcprof_tallies_clear(struct funcprof_profile *profile);
void funcprof_tallies_fold(struct funcprof_profile *profile);
void funcprof_tallies_destroy(struct funcprof_profile *profile);
int funcprof_tallies_walk(struct funcprof_profile *profile, int cpu, funcprof_tally_visitor *visit,
			  void *data);
void funcprof_tallies_retire(struct funcprof_profile *profile, const struct funcprof_going *going);
size_t funcprof_tallies_bytes(const struct funcprof_profile *profile);
size_t funcprof_tallies_count(const struct funcprof_profile *profile);

#else

static inline long *funcprof_tally_find(unsigned long ip)
{
	return NULL;
}

static inline long *funcprof_tally_here(unsigned long ip)
{
	return NULL;
}

static inline void funcprof_tallies_create(struct funcprof_profile *profile) { }
static inline void funcprof_tallies_clear(struct funcprof_profile *profile) { }
static inline void funcprof_tallies_fold(struct funcprof_profile *profile) { }
static inline void funcprof_tallies_destroy(struct funcprof_profile *profile) { }
static inline void funcprof_tallies_retire(struct funcprof_profile *profile,
					   const struct funcprof_going *going) { }

static inline int funcprof_tallies_walk(struct funcprof_profile *profile, int cpu,
					funcprof_tally_visitor *visit, void *data)
{
	return 0;
}

static inline size_t funcprof_tallies_bytes(const struct funcprof_profile *profile)
{
	return 0;
}

static inline size_t funcprof_tallies_count(const struct funcprof_profile *profile)
{
	return 0;
}

#endif

#endif /* _FUNCPROF_TALLY_H */
