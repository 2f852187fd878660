// SPDX-License-Identifier: GPL-2.0
/*
 * Making a row of sample mode stand for all calls, timed or not.
 *
 * The timed calls count as they are. The untimed ones, whose number is known, count as the
 * average of those that stood for them.
 */
#include "collectors/functions/estimate.h"

/* The interval that holds the true total 95 times in 100 is this many deviations each way. */
#define DEVIATIONS	2
/* With the same confidence, what none of n samples shows happens in under 3 of n calls. */
#define UNSEEN_CALLS	3

/* The sums of a row's records; see struct funcprof_sampler. */
struct funcprof_estimate {
	struct funcprof_unseen	unseen;
	struct funcprof_summary	summary;
};

int funcprof_estimate_add(struct funcprof_row *row, const struct funcprof_sampler *sampler,
			  struct funcprof_arena *arena, bool with_histogram)
{
	const struct funcprof_unseen *unseen = &sampler->unseen;
	struct funcprof_unseen *sum;

	if (!row->estimate)
		row->estimate = funcprof_arena_alloc(arena, sizeof(*row->estimate));
	if (!row->estimate)
		return -ENOMEM;

	sum = &row->estimate->unseen;
	sum->samples += unseen->samples;
	sum->awake += unseen->awake;
	sum->nested += unseen->nested;
	sum->irq += unseen->irq;
	sum->overhead += unseen->overhead;
	sum->sleep += unseen->sleep;
	sum->runq += unseen->runq;
	sum->cpu += unseen->cpu;
	sum->splits += unseen->splits;
	sum->unsplit_cpu += unseen->unsplit_cpu;
	funcprof_moments_merge(&sum->split, &unseen->split);
	sum->self += unseen->self;
	funcprof_u128_add(&sum->products, unseen->products);
	funcprof_moments_merge(&sum->shown, &unseen->shown);
	funcprof_u128_add(&sum->variance, unseen->variance);
	return funcprof_summary_add(&row->estimate->summary, &sampler->unseen_stats,
				    with_histogram ? arena : NULL);
}

/* No timed call has stood for others yet, so let them all. */
static void borrow_timed_calls(struct funcprof_row *row)
{
	struct funcprof_estimate *estimate = row->estimate;

	estimate->summary = row->summary;
	estimate->unseen.samples = 1;
	estimate->unseen.awake = funcprof_elapsed(row->sleep, row->summary.moments.sum);
	estimate->unseen.nested = row->summary.moments.sum - row->total;
	estimate->unseen.irq = row->irq;
	estimate->unseen.cpu = funcprof_elapsed(row->irq, estimate->unseen.awake);
	estimate->unseen.overhead = row->raw - row->summary.moments.sum;
}

static int add_untimed_calls(struct funcprof_row *row, struct funcprof_arena *arena)
{
	const struct funcprof_unseen *unseen = &row->estimate->unseen;
	const struct funcprof_summary *others = &row->estimate->summary;
	u64 untimed = row->untimed, count, awake, added, sum;
	int err;

	if (!others->moments.count)
		borrow_timed_calls(row);
	count = others->moments.count;

	awake = funcprof_scale(unseen->awake, untimed, count);
	added = funcprof_elapsed(funcprof_scale(unseen->nested, untimed, count), awake);
	row->total += added + unseen->sleep;
	row->irq += min(funcprof_scale(max(unseen->irq, 0), untimed, count), added);
	row->sleep += unseen->sleep;
	row->runq += unseen->runq;
	row->raw += awake + unseen->sleep + funcprof_scale(unseen->overhead, untimed, count);
	row->error = DEVIATIONS * funcprof_u128_sqrt(unseen->variance) +
		     UNSEEN_CALLS * div64_u64(added, unseen->samples ?: 1) ?: 1;

	/* The walks of sleeps.c know the sum better than the timed calls do. */
	sum = row->summary.moments.sum + awake + unseen->sleep;
	err = funcprof_summary_add_scaled(&row->summary, others, untimed, arena);
	funcprof_moments_set_sum(&row->summary.moments, sum);
	return err;
}

/*
 * The self time of @calls that were not split, and took @cpu in all. They count as the average
 * of those that stood for them, corrected for how much more or less CPU time they took.
 */
static u64 self_of(const struct funcprof_unseen *unseen, u64 calls, u64 cpu)
{
	u64 self = funcprof_scale(unseen->self, calls, unseen->split.count);
	u64 expected = funcprof_scale(unseen->split.sum, calls, unseen->split.count);
	u64 correction = funcprof_regress(&unseen->split, unseen->self, unseen->products,
					  abs_diff(cpu, expected));

	return cpu > expected ? self + correction : funcprof_elapsed(correction, self);
}

/* Self time is known of fewer calls than were timed. */
static void add_unsplit_calls(struct funcprof_row *row)
{
	const struct funcprof_unseen *unseen = &row->estimate->unseen;
	u64 unsplit = funcprof_elapsed(unseen->splits, row->summary.moments.count);
	u64 others = row->estimate->summary.moments.count;
	u64 cpu = unseen->unsplit_cpu + funcprof_scale(unseen->cpu, row->untimed, others ?: 1);

	if (unseen->split.count)
		row->self += self_of(unseen, unsplit, cpu);
	else if (unseen->splits)
		row->self += funcprof_scale(row->self, unsplit, unseen->splits);
	if (unsplit)
		row->self = min(row->self, funcprof_elapsed(row->sleep + row->irq, row->total));
}

int funcprof_estimate_finish(struct funcprof_row *row, struct funcprof_arena *arena)
{
	const struct funcprof_moments *shown = &row->estimate->unseen.shown;
	int err = 0;

	if (!row->summary.moments.count)
		return 0;

	if (row->untimed)
		err = add_untimed_calls(row, arena);
	add_unsplit_calls(row);
	row->shown = shown->count ? funcprof_moments_scaled(shown, row->summary.moments.count) :
				    row->summary.moments;
	return err;
}
