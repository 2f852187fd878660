/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The collector of failed system calls. chains.c follows each errno up through the calls that
 * return it, asking results.c whether a caller looks at it. errors.c keeps the one that a
 * system call ends with.
 */
#ifndef _FUNCPROF_ERRORS_H
#define _FUNCPROF_ERRORS_H

#include "core/items.h"
#include "core/slots.h"

#define FUNCPROF_CHAIN_CALLS	20
#define FUNCPROF_TASK_CHAINS	8

enum funcprof_error_counter {
	FUNCPROF_ERRORS_UNWATCHED,
	FUNCPROF_ERRORS_LOST_MEMORY,
	FUNCPROF_ERRORS_LOST_TASKS,
	FUNCPROF_ERRORS_LOST_CHAINS,
};

/**
 * struct funcprof_error_chain - an errno on its way up
 * @error: the errno; 0 if the chain is free
 * @holder: the place on the shadow stack of the call that it was last returned to
 * @dropped: that call has returned something else
 * @length: how many of @calls there are; any beyond are left out
 * @serial: is higher in the chain that was added to later
 * @total: the ticks of the last call that returned it
 * @calls: their functions, the origin first
 */
struct funcprof_error_chain {
	u16		error;
	u16		holder;
	bool		dropped;
	u8		length;
	u64		serial;
	u64		total;
	unsigned long	calls[FUNCPROF_CHAIN_CALLS];
};

/* A task's slot, from an errno until the end of the system call. Only the task uses it. */
struct funcprof_failures {
	struct funcprof_slot		slot;
	unsigned int			generation;	/* of the profile that they are from */
	u64				serial;
	u64				displaced;	/* a bit for each errno, modulo 64 */
	struct funcprof_error_chain	chains[FUNCPROF_TASK_CHAINS];
};

struct funcprof_errors {
	struct funcprof_collection	base;
	struct funcprof_slots		tasks;
};

#define to_errors(collection)	container_of(collection, struct funcprof_errors, base)

/* errors.c. Interrupts are off for all that follows. */
DECLARE_PER_CPU(struct funcprof_store *, funcprof_error_store);

/* chains.c */
const struct funcprof_error_chain *funcprof_final_chain(struct funcprof_errors *errors,
							unsigned int error);
void funcprof_forget_chains(struct funcprof_errors *errors, const struct task_struct *task);

/* results.c */
bool funcprof_result_is_ignored(unsigned long ret);

#endif /* _FUNCPROF_ERRORS_H */
