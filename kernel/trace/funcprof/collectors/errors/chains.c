// SPDX-License-Identifier: GPL-2.0
/*
 * Following errnos up a task's calls.
 *
 * A call that returns an errno has passed it on if one of its callees returned it the same one,
 * and is its origin otherwise. Of several such callees the last counts, since the earlier ones
 * were most likely handled. Whatever else a call was returned, it has handled.
 */
#include "collectors/errors/errors.h"
#include "hook/frame.h"
#include "hook/watch.h"
#include "lib/value.h"

static struct funcprof_error_chain *end_of(struct funcprof_failures *failures)
{
	return failures->chains + FUNCPROF_TASK_CHAINS;
}

static struct funcprof_slot *home_of(struct funcprof_errors *errors, const struct task_struct *task)
{
	return funcprof_slot_home(&errors->tasks, task, sizeof(struct funcprof_failures));
}

static void clear(struct funcprof_failures *failures)
{
	struct funcprof_error_chain *chain;

	failures->generation = current->funcprof.generation;
	failures->displaced = 0;
	for (chain = failures->chains; chain < end_of(failures); chain++)
		chain->error = 0;
}

/* The current task's slot, or NULL. */
static struct funcprof_failures *find_failures(struct funcprof_errors *errors)
{
	struct funcprof_failures *failures;

	failures = funcprof_slot_find(home_of(errors, current), current, sizeof(*failures));
	if (failures && failures->generation != current->funcprof.generation)
		clear(failures);
	return failures;
}

static struct funcprof_failures *new_failures(struct funcprof_errors *errors)
{
	struct funcprof_failures *failures;

	failures = funcprof_slot_claim(home_of(errors, current), current, sizeof(*failures));
	if (failures)
		clear(failures);
	else
		funcprof_count(&errors->base, FUNCPROF_ERRORS_LOST_TASKS);
	return failures;
}

/* The call at @place has returned @error, or 0. Returns the chain that it passes on, or NULL. */
static struct funcprof_error_chain *settle(struct funcprof_failures *failures, unsigned int place,
					   unsigned int error)
{
	struct funcprof_error_chain *chain, *passed = NULL;

	for (chain = failures->chains; chain < end_of(failures); chain++) {
		if (!chain->error || chain->dropped || chain->holder < place)
			continue;
		if (chain->holder == place && chain->error == error)
			passed = chain;
		else
			chain->dropped = true;
	}
	return passed;
}

/* A free one; or else the oldest, of the dropped ones if there are any. */
static struct funcprof_error_chain *new_chain(struct funcprof_failures *failures)
{
	struct funcprof_error_chain *chain, *best = failures->chains;

	for (chain = failures->chains; chain < end_of(failures); chain++) {
		if (!chain->error)
			return chain;
		if (chain->dropped != best->dropped ? chain->dropped : chain->serial < best->serial)
			best = chain;
	}
	if (!best->dropped)
		failures->displaced |= BIT_ULL(best->error % 64);
	return best;
}

/* Give @chain to the call at @holder, in place of one with the same errno. */
static void hand_up(struct funcprof_failures *failures, struct funcprof_error_chain *chain,
		    unsigned int holder)
{
	struct funcprof_error_chain *other;

	for (other = failures->chains; other < end_of(failures); other++) {
		if (other != chain && other->holder == holder && other->error == chain->error)
			other->error = 0;
	}
	chain->holder = holder;
	chain->serial = ++failures->serial;
}

/* What a void function leaves in the register is no errno, and its caller never looks at it. */
static unsigned int error_of(const struct funcprof_call *call, unsigned long value)
{
	unsigned int error = funcprof_errno_in(value);
	unsigned long ret;

	if (!error)
		return 0;
	ret = funcprof_real_return(&call->frame, call->ret);
	if (funcprof_is_handler(ret) || funcprof_is_probe_handler(ret))
		return error;
	return funcprof_result_is_ignored(ret) ? 0 : error;
}

void funcprof_errors_return(struct funcprof_call *call, u64 total, unsigned long value)
{
	struct funcprof_store *store = raw_cpu_read(funcprof_error_store);
	unsigned int place = call - current->funcprof.stack.base, error;
	struct funcprof_error_chain *chain;
	struct funcprof_failures *failures;
	struct funcprof_errors *errors;

	if (!store || current->funcprof.context.kind != FUNCPROF_TASK ||
	    current->flags & (PF_KTHREAD | PF_USER_WORKER | PF_EXITING))
		return;
	errors = to_errors(store->collection);
	error = error_of(call, value);
	failures = find_failures(errors) ?: (error ? new_failures(errors) : NULL);
	if (!failures)
		return;

	chain = settle(failures, place, error);
	if (!error)
		return;
	if (!chain) {
		chain = new_chain(failures);
		chain->error = error;
		chain->dropped = false;
		chain->length = 0;
	}
	if (chain->length < FUNCPROF_CHAIN_CALLS)
		chain->calls[chain->length++] = READ_ONCE(call->frame.record->ip);
	chain->total = total;
	hand_up(failures, chain, place - 1);
	funcprof_frame_make_full(&current->funcprof, call->frame.parent);
}

/*
 * The chain of the @error that the current task's system call has failed with, or NULL. It may
 * have been dropped: on arm64, a void function takes it and stores it for the task.
 */
const struct funcprof_error_chain *funcprof_final_chain(struct funcprof_errors *errors,
							unsigned int error)
{
	struct funcprof_failures *failures = find_failures(errors);
	const struct funcprof_error_chain *chain, *last = NULL;

	if (!failures)
		return NULL;
	/* Comparisons return many small negative numbers. To lose those harms no other errno. */
	if (failures->displaced & BIT_ULL(error % 64))
		funcprof_count(&errors->base, FUNCPROF_ERRORS_LOST_CHAINS);
	for (chain = failures->chains; chain < end_of(failures); chain++) {
		if (chain->error == error && (!last || chain->serial > last->serial))
			last = chain;
	}
	return last;
}

/* @task is the current one, or will never run again. */
void funcprof_forget_chains(struct funcprof_errors *errors, const struct task_struct *task)
{
	struct funcprof_slot *home = home_of(errors, task);
	struct funcprof_slot *slot;

	slot = funcprof_slot_find(home, task, sizeof(struct funcprof_failures));
	if (slot)
		funcprof_slot_free(home, slot);
}
