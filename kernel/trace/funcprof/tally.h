/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Count mode's tallies: per-CPU counters that the trampoline adds to by itself.
 *
 * A function's hits are its tally plus what its record has, until the stop moves the
 * tallies into the records. A function that gets no tally is counted in its record alone.
 */
#ifndef _FUNCPROF_TALLY_H
#define _FUNCPROF_TALLY_H

#include "profile.h"

/* Returns 0, or an error that ends the walk. */
typedef int funcprof_tally_visitor(unsigned long ip, unsigned long hits, int cpu, void *data);

#ifdef CONFIG_FUNCPROF_TRAMPOLINES

/* For the trampoline. It is never cleared, since a preempted one may be about to read it. */
extern struct tally_slot *funcprof_tally_slots;

/* In the hook, with the gate at FUNCPROF_GATE_TALLY. */
void funcprof_tally_assign(unsigned long ip);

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
