/* SPDX-License-Identifier: GPL-2.0 */
/*
 * What sample mode keeps in each record, beside the figures of the calls that it timed.
 * The rules are those of the record's table. Times are in ticks.
 */
#ifndef _FUNCPROF_SAMPLER_H
#define _FUNCPROF_SAMPLER_H

#include "hook/tables/table.h"

#define FUNCPROF_STEPS_SHIFT	10

/**
 * struct funcprof_spread - how much a figure differs between a function's timed calls
 * @count: how many calls have given it
 * @last: the last one's
 * @steps: a moving sum of the squared changes in it, over about 2^FUNCPROF_STEPS_SHIFT calls
 */
struct funcprof_spread {
	u64	count;
	u64	last;
	u64	steps;
};

/**
 * struct funcprof_turns - which of a function's calls is timed next; see turns.c
 * @counter: the function's tally on this CPU, or else @own. While it is below zero, a
 *	call only adds one to it.
 * @own: the counter of a function that has no tally
 * @granted: how far below zero the counter was put
 * @left: the calls to let pass, as of that moment
 * @after: the calls that follow the next turn in its block
 * @weight: that block has 2^@weight calls
 * @repeats: how many more blocks are to have that size, before it is chosen again
 * @drawn: whether the turn comes right after @left. If not, that is the end of a block.
 * @count: how many turns there have been
 * @recent: a moving average of the timed calls' durations
 * @cpu: the spread of their CPU time, which is their time less sleep and interrupts
 * @self: that of their self time
 * @callees: how many callees have been timed to find the function's self time
 */
struct funcprof_turns {
	long			*counter;
	long			own;
	long			granted;
	long			left;
	u16			after;
	u8			weight;
	u8			repeats;
	bool			drawn;
	u64			count;
	u64			recent;
	struct funcprof_spread	cpu;
	struct funcprof_spread	self;
	u64			callees;
};

/**
 * struct funcprof_unseen - sums for the calls that were not timed
 * @samples: how many timed calls stood for others. Each is in the next four once for
 *	each of those others.
 * @awake: their time, less sleep
 * @nested: the part of @awake that ran under another call of the function
 * @irq: the part under interrupts, less what is nested; it can be negative for a moment
 * @overhead: what compensation took out of them
 * @sleep: the untimed calls' sleep, added as each sleep ends; see sleeps.c
 * @runq: the part of @sleep spent runnable
 * @cpu: the CPU time in @awake, at every level of a recursion
 * @splits: how many calls have their self time in the record
 * @unsplit_cpu: the CPU time of the other timed calls
 * @split: the CPU times of the calls that were split, once for each other that they stood for
 * @self: the sum of their self times, likewise
 * @products: the sum of the two times' products, likewise
 * @shown: all calls as the stock options have them, while one of those is off
 * @variance: that of the estimate of the function's total time
 */
struct funcprof_unseen {
	u64			samples;
	u64			awake;
	u64			nested;
	s64			irq;
	u64			overhead;
	u64			sleep;
	u64			runq;
	u64			cpu;
	u64			splits;
	u64			unsplit_cpu;
	struct funcprof_moments	split;
	u64			self;
	struct funcprof_u128	products;
	struct funcprof_moments	shown;
	struct funcprof_u128	variance;
};

/**
 * struct funcprof_sampler - a record in sample mode
 * @record: the calls that were timed, as in time mode; but its self time is only that
 *	of the calls that were split
 * @turns: see struct funcprof_turns
 * @last: the last timed call's time, less sleep
 * @last_weight: its weight
 * @unseen: see struct funcprof_unseen
 * @unseen_stats: each timed call's duration, once for each other call that it stood for
 */
struct funcprof_sampler {
	struct funcprof_record	record;
	struct funcprof_turns	turns;
	u64			last;
	u8			last_weight;
	struct funcprof_unseen	unseen;
	struct funcprof_stats	unseen_stats;
};

#define to_sampler(ptr)	container_of_const(ptr, struct funcprof_sampler, record)

/* Add the calls that have passed the counter to the record. Returns how many they are. */
static __always_inline long funcprof_sampler_add_passed(struct funcprof_sampler *sampler)
{
	long passed = READ_ONCE(*sampler->turns.counter) + sampler->turns.granted;

	sampler->record.hits += passed;
	sampler->record.untimed += passed;
	return passed;
}

/* The same, and send the function's next call to the full entry. */
static __always_inline long funcprof_sampler_recall(struct funcprof_sampler *sampler)
{
	long passed = funcprof_sampler_add_passed(sampler);
	struct funcprof_turns *turns = &sampler->turns;

	turns->left -= passed;
	turns->granted = 0;
	WRITE_ONCE(*turns->counter, 0);
	return passed;
}

#endif /* _FUNCPROF_SAMPLER_H */
