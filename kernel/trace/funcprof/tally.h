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

#include "profile.h"

/* Returns 0, or an error that ends the walk. */
typedef int funcprof_tally_visitor(unsigned long ip, unsigned long hits, int cpu, void *data);

#ifdef CONFIG_FUNCPROF_TRAMPOLINES

/* For the trampoline. It is never cleared, since a preempted one may be about to read it. */
extern struct tally_slot *funcprof_tally_slots;

/* In the hook, if this CPU has tallies: that of @ip, new if need be; or NULL. */
long *funcprof_tally_here(unsigned long ip);

/* These may sleep, and need funcprof_mutex. They do nothing for a profile without tallies. */
void funcprof_tallies_create(struct funcprof_profile *profile);
void funcprof_tallies_clear(struct funcprof_profile *profile);
void funcprof_tallies_fold(struct funcprof_profile *profile);
void funcprof_tallies_destroy(struct funcprof_profile *profile);
int funcprof_tallies_walk(struct funcprof_profile *profile, int cpu, funcprof_tally_visitor *visit,
			  void *data);
void funcprof_tallies_retire(struct funcprof_profile *profile,
			     void (*retire)(unsigned long *ip, void *data), void *data);
size_t funcprof_tallies_bytes(const struct funcprof_profile *profile);
size_t funcprof_tallies_count(const struct funcprof_profile *profile);

#else

static inline long *funcprof_tally_here(unsigned long ip)
{
	return NULL;
}

static inline void funcprof_tallies_create(struct funcprof_profile *profile) { }
static inline void funcprof_tallies_clear(struct funcprof_profile *profile) { }
static inline void funcprof_tallies_fold(struct funcprof_profile *profile) { }
static inline void funcprof_tallies_destroy(struct funcprof_profile *profile) { }
static inline void funcprof_tallies_retire(struct funcprof_profile *profile,
					   void (*retire)(unsigned long *ip, void *data),
					   void *data) { }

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
