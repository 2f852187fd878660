// SPDX-License-Identifier: GPL-2.0
/*
 * Which calls sample mode times. Contexts as in hook.h.
 *
 * A function's calls are taken in blocks. In each, one call is drawn at random to have its
 * *turn*: it is timed, and stands for the whole block. A block's size depends only on what
 * came before it, so the estimates are unbiased whatever pattern the calls have.
 *
 * Turns do most good where calls differ most. So a block has as many calls as it takes for
 * their differences to add up to the *spacing*. A CPU widens or narrows that, to time about
 * one call in funcprof/sample_period. Early in a run that would leave even the largest
 * functions too few turns, so they get more, on credit.
 */

#include "hook/frame.h"
#include "hook/sample/sample.h"

/* These are all timed and split. */
#define FIRST_CALLS	8
/* Then a block has at most the share 1/MIN_TURNS of the calls so far. */
#define MIN_TURNS	2
/* And at most this many periods of them, so that a function which turns slow is found out. */
#define MAX_PERIODS	16
#define MAX_WEIGHT	15
/* However alike n calls have been, their variance may be DOUBT/n times their time squared. */
#define DOUBT		8
/* Every function gets a turn in this time, so that all the calls of a rare one do. */
#define RARE_MS		1000

/*
 * A CPU's debt is the calls that it has timed beyond its share, times the period. The spacing
 * starts at a long call's time divided by 2^NARROWEST, and doubles for each STEP such calls.
 * However few calls there are, one may be timed in the time of CALLS_PER_TURN long ones.
 */
#define NARROWEST	10
#define STEP		128
#define MAX_DOUBLINGS	15
#define CALLS_PER_TURN	4

/*
 * A large function's blocks keep the variance of its total under period/PRECISION of that
 * total squared, which by default is an error of about 2%. That limit doubles for each CREDIT
 * calls of debt. Large is a share of all functions' self time, which is taken to be that of
 * at least MIN_WORKED long calls.
 */
#define LARGE_TOTAL	16
#define LARGE_SELF	128
#define MIN_WORKED	512
#define PRECISION	500000
#define CREDIT		131072
#define MAX_CREDITS	32

/* Choosing a size is slow, so it is kept for a block per TURNS_PER_REPEAT turns so far. */
#define TURNS_PER_REPEAT	8
#define MAX_REPEATS		7

/* Sizes are worked out as logarithms, in this many steps to a doubling. */
#define DOUBLING	8

/* The callees that may be timed for a function, beyond those of its first calls. */
#define FIRST_CALLEES		16
#define CALLEES_PER_TURN	1
#define MAX_SPLIT_SHIFT		10

/* A random number of @bits bits, at most 16. This kind of generator's high bits are its best. */
static __always_inline u32 draw_bits(struct funcprof_table *table, unsigned int bits)
{
	table->random = table->random * 1664525 + 1013904223;
	return table->random >> 16 >> (16 - bits);
}

/* About the time of all the function's calls so far. */
static __always_inline u64 time_so_far(const struct funcprof_sampler *sampler)
{
	return sampler->record.stats.sum + sampler->unseen.awake;
}

/* About DOUBLING * log2(@x). */
static __always_inline int lg(u64 x)
{
	u64 scaled = x * DOUBLING | DOUBLING;
	int shift = fls64(scaled) - 4;

	return DOUBLING * (shift - 1) + (scaled >> shift);
}

/* Count the time since the last call of this against the debt. Returns that, in calls. */
static __always_inline u32 settle_debt(const struct funcprof_cpu *cpu, u64 now)
{
	struct funcprof_table *table = cpu->dest.table;
	u64 elapsed = funcprof_elapsed(table->settled_at, now);
	u64 free_turn = CALLS_PER_TURN * cpu->long_call;

	if (elapsed >= free_turn) {
		table->debt -= (u64)funcprof_rough_div(elapsed, free_turn) * cpu->period;
		table->settled_at = now;
	}
	table->debt = clamp_t(s64, table->debt, 0, (s64)MAX_CREDITS * CREDIT * cpu->period);
	return funcprof_rough_div(table->debt, cpu->period);
}

/* The logarithm of the variance of a figure whose mean is about @mean. */
static __always_inline int lg_variance(const struct funcprof_spread *spread, u64 mean)
{
	return lg(spread->steps / 2 + DOUBT * mean * mean) -
	       lg(min(spread->count, BIT_ULL(FUNCPROF_STEPS_SHIFT)));
}

/*
 * The logarithm of a squared sum over the variance of its terms, for the function's total or
 * its self time, whichever needs more turns. A sum that is not large counts as if it just were.
 */
static __always_inline int lg_steadiness(const struct funcprof_cpu *cpu,
					 const struct funcprof_sampler *sampler, int variance)
{
	u64 total = time_so_far(sampler), self = sampler->record.self + sampler->unseen.self;
	u64 mean_self = funcprof_rough_div(self, sampler->record.hits);
	u64 worked = max(cpu->dest.table->worked, MIN_WORKED * cpu->long_call);
	/* No time is worth knowing more finely than the cost of counting, which is taken off it. */
	u64 least = sampler->record.hits * funcprof_run.fixed_costs[FUNCPROF_ROUTE_TALLIED].total;

	return min(2 * lg(max3(total, least, worked / LARGE_TOTAL)) - variance,
		   2 * lg(max3(self, least, worked / LARGE_SELF)) -
		   lg_variance(&sampler->turns.self, mean_self));
}

/* The next block's weight. Each limit is the logarithm of a block's size. */
static noinline unsigned int choose_weight(const struct funcprof_cpu *cpu,
					   const struct funcprof_sampler *sampler, u64 now)
{
	u64 hits = sampler->record.hits, total = time_so_far(sampler), duration, rare;
	int variance, spaced, precise, most;
	u32 debt;

	if ((s64)hits < FIRST_CALLS || !cpu->long_call)
		return 0;

	duration = max_t(u64, sampler->turns.recent, funcprof_rough_div(total, hits));
	if (duration >= cpu->long_call)
		return 0;

	debt = settle_debt(cpu, now);
	variance = lg_variance(&sampler->turns.cpu, duration);
	spaced = lg(cpu->long_call) - variance / 2 +
		 DOUBLING * ((int)min(debt / STEP, MAX_DOUBLINGS) - NARROWEST);
	precise = lg_steadiness(cpu, sampler, variance) - lg(hits) + lg(cpu->period) -
		  lg(PRECISION) + debt / (CREDIT / DOUBLING);

	rare = funcprof_rough_div(funcprof_elapsed(funcprof_run.start, now),
				  (u64)funcprof_run.clock.khz * RARE_MS);
	most = min(lg(hits) - lg(MIN_TURNS + rare), lg(MAX_PERIODS * cpu->period));
	return clamp(min3(spaced, precise, most) / DOUBLING, 0, MAX_WEIGHT);
}

static __always_inline void draw(struct funcprof_cpu *cpu, struct funcprof_sampler *sampler,
				 u64 now)
{
	struct funcprof_turns *turns = &sampler->turns;
	unsigned int before;

	if (turns->repeats && cpu->long_call) {
		turns->repeats--;
	} else {
		turns->weight = choose_weight(cpu, sampler, now);
		turns->repeats = min(turns->count / TURNS_PER_REPEAT, MAX_REPEATS);
	}
	before = draw_bits(cpu->dest.table, turns->weight);
	turns->left += before;
	turns->after = BIT(turns->weight) - 1 - before;
	turns->drawn = true;
}

/*
 * Let the calls before the next turn pass the counter, which has been recalled. While
 * a timed call is open none may, since one that ran under it would be a recursion.
 */
void funcprof_turn_grant(struct funcprof_cpu *cpu, struct funcprof_sampler *sampler, u64 now)
{
	struct funcprof_turns *turns = &sampler->turns;

	if (sampler->record.active || turns->granted)
		return;
	if (!turns->drawn)
		draw(cpu, sampler, now);
	if (turns->left <= 0)
		return;

	/* An NMI has a table of its own, but would have the same tally. */
	if (cpu->tallies && !cpu->nmi_depth && turns->counter == &turns->own)
		turns->counter = funcprof_tally_here(sampler->record.ip) ?: &turns->own;

	/* Subtract, since a trampoline may have been interrupted with a call added. */
	turns->granted = turns->left;
	WRITE_ONCE(*turns->counter, *turns->counter - turns->left);
}

/* Split a call that has its turn, unless too many callees have been timed for the function. */
static __always_inline void choose_split(struct funcprof_cpu *cpu,
					 struct funcprof_sampler *sampler,
					 struct funcprof_sample *sample)
{
	struct funcprof_turns *turns = &sampler->turns;
	u64 allowed = FIRST_CALLEES + CALLEES_PER_TURN * ++turns->count;
	unsigned int shift = 0;

	if (turns->callees >= allowed && turns->count > FIRST_CALLS && cpu->long_call) {
		shift = min_t(u32, funcprof_rough_div(turns->callees, allowed), MAX_SPLIT_SHIFT);
		if (draw_bits(cpu->dest.table, shift))
			return;
	}
	sample->split = FUNCPROF_SPLITTING;
	sample->self_weight = turns->weight + shift;
}

/* Stop timing the callees of the top frame, and note its share of self time so far. */
static noinline void cut_split(struct funcprof_task *task, u64 now)
{
	struct funcprof_frame *frame = task->context.top;
	s64 total = funcprof_frame_time(task, frame, now - frame->start, frame->route);
	u64 self = funcprof_elapsed(frame->child & ~FUNCPROF_FRAME_FULL, total);
	u64 cpu_time = funcprof_elapsed(frame->sleep + frame->irq, total);

	frame->sample.split = FUNCPROF_SPLIT_CUT;
	frame->sample.self_share = min_t(u32, funcprof_rough_div(self << 16, cpu_time), U16_MAX);
}

/* Whether the top frame needs the time of the call that is being entered. */
static __always_inline bool is_callee(struct funcprof_cpu *cpu, struct funcprof_task *task, u64 now)
{
	struct funcprof_sample *parent = &task->context.top->sample;

	if (parent->split != FUNCPROF_SPLITTING)
		return false;
	if (likely(parent->callees < FUNCPROF_MAX_CALLEES))
		parent->callees++;
	else if (cpu->long_call)
		cut_split(task, now);
	return parent->split == FUNCPROF_SPLITTING;
}

/*
 * Whether a call must be timed whether or not it is its turn. It then stands for no others.
 * Only frames tell what is a recursion, where a subtree ends, and how deep in it a call is.
 */
static __always_inline bool is_forced(const struct funcprof_task *task,
				      const struct funcprof_record *record)
{
	return record->active ||
	       (funcprof_run.subtree &&
		(task->context.top == &task->root || funcprof_run.settings.subtree_depth));
}

/* A function's turns are so far apart that its record has left the cache. */
static __always_inline void prefetch_sampler(const struct funcprof_sampler *sampler)
{
	__builtin_prefetch(&sampler->record.stats.squares);
	__builtin_prefetch(&sampler->record.untimed);
	__builtin_prefetch(&sampler->turns.callees);
	__builtin_prefetch(&sampler->unseen.cpu);
	__builtin_prefetch(&sampler->unseen.self);
	__builtin_prefetch(&sampler->unseen_stats);
}

/* What to do with a call that is in scope. Unless that is to time it, this has counted it. */
enum funcprof_role funcprof_turn_take(struct funcprof_cpu *cpu, struct funcprof_task *task,
				      struct funcprof_record *record,
				      struct funcprof_sample *sample, u64 now)
{
	bool callee = is_callee(cpu, task, now), forced = is_forced(task, record);
	struct funcprof_sampler *sampler = to_sampler(record);
	struct funcprof_turns *turns = &sampler->turns;
	struct funcprof_table *table = cpu->dest.table;

	prefetch_sampler(sampler);
	table->debt -= funcprof_sampler_recall(sampler);
	if (!turns->drawn && turns->left <= 0)
		draw(cpu, sampler, now);

	*sample = (struct funcprof_sample){};
	if (turns->left <= 0) {
		turns->left = turns->after;
		turns->drawn = false;
		table->debt += cpu->period;
		sample->weight = forced ? 0 : turns->weight;
		choose_split(cpu, sampler, sample);
		return FUNCPROF_ROLE_TIMED;
	}

	turns->left--;
	if (forced)
		return FUNCPROF_ROLE_TIMED;
	record->hits++;
	record->untimed++;
	funcprof_turn_grant(cpu, sampler, now);
	return callee ? FUNCPROF_ROLE_CALLEE : FUNCPROF_ROLE_COUNTED;
}

/* Once the hook is stopped, move the calls that have passed the counters into the records. */
void funcprof_turns_stop(struct funcprof_profile *profile)
{
	struct funcprof_record *record;
	struct funcprof_tables *store;
	int cpu;

	for_each_possible_cpu(cpu) {
		store = funcprof_tables_of(profile, cpu);
		if (!store)
			continue;
		/* An NMI's calls never pass a counter. */
		for (record = store->normal.records; record; record = record->older) {
			struct funcprof_sampler *sampler = to_sampler(record);

			funcprof_sampler_recall(sampler);
			sampler->turns.counter = &sampler->turns.own;
			cond_resched();
		}
	}
}

/* For calibration: have every call of the functions in @table @timed on this CPU, or none. */
void funcprof_turns_rig(struct funcprof_table *table, bool timed)
{
	struct funcprof_record *record;

	for (record = table->records; record; record = record->older) {
		struct funcprof_turns *turns = &to_sampler(record)->turns;

		if (record->active)
			continue;
		WRITE_ONCE(*turns->counter, 0);
		*turns = (struct funcprof_turns){
			.counter = &turns->own,
			.left = timed ? 0 : U16_MAX,
			.drawn = true,
		};
	}
}
