// SPDX-License-Identifier: GPL-2.0
/*
 * What a timed call adds to sample mode's estimates for the calls that it stands for.
 * Its own figures are recorded as in time mode. Contexts as in hook.h.
 */
#include "hook/frame.h"
#include "hook/sample/sample.h"

/* A new call weighs 2^-RECENT_SHIFT in the moving average. */
#define RECENT_SHIFT	3
/* A change between calls counts for at most this many long calls, and this many ticks. */
#define LONGEST_STEP	4
#define MAX_STEP	BIT_ULL(24)
/* After a call that takes this many times the average, the blocks' size is chosen again. */
#define SURPRISE	4
/* Timing this many callees costs about as much as a turn. */
#define CALLEES_LIKE_A_TURN	2
/* The way into an interrupt and the scheduler, and back, takes under this many full entries. */
#define LONGEST_DETOUR	16
/* A call stands out if it differs from the last by more than this many usual changes. */
#define USUAL_STEPS	4

/* How many other calls one of this @weight stands for. */
static __always_inline u32 others(unsigned int weight)
{
	return BIT(weight) - 1;
}

static __always_inline u64 cpu_time(const struct funcprof_frame *frame, u64 total)
{
	return total - frame->sleep - frame->irq;
}

/* A block's total is uncertain, as its calls differ by about @spread from the one timed. */
static __always_inline void add_variance(struct funcprof_sampler *sampler, unsigned int weight,
					 u64 spread)
{
	if (weight)
		funcprof_u128_add(&sampler->unseen.variance,
				  funcprof_u128_mul(spread << weight, spread * others(weight)));
}

/* @frame has been opened for a call of @ip. Its path is only one call long. */
void funcprof_sample_open(struct funcprof_table *table, struct funcprof_frame *frame,
			  unsigned long ip, unsigned long ret)
{
	/* Whether a function that has made a tail call was timed must make no difference. */
	ret = funcprof_real_return(frame, ret);
	frame->node = funcprof_path_get(table, NULL, FUNCPROF_NODE_CALL,
					funcprof_call_key(ip, ret));
	if (unlikely(!frame->node)) {
		table->lost[FUNCPROF_LOST_PATHS]++;
		return;
	}
	frame->node->record = frame->record;
	frame->node->counts.hits += BIT(frame->sample.weight);
}

/* The self time to record for @frame, of whose @total its timed callees have left @self. */
u64 funcprof_sample_self(const struct funcprof_frame *frame, u64 total, u64 self)
{
	switch (frame->sample.split) {
	case FUNCPROF_SPLITTING:
		return self;
	case FUNCPROF_SPLIT_CUT:
		return min(self, mul_u64_u32_shr(cpu_time(frame, total), frame->sample.self_share,
						 16));
	default:
		return 0;
	}
}

/* Interrupts and stalls land anywhere. They must not make every function look uneven. */
static __always_inline void follow_spread(const struct funcprof_cpu *cpu,
					  struct funcprof_spread *spread, u64 value)
{
	u64 step = min3(abs_diff(value, spread->last), LONGEST_STEP * cpu->long_call, MAX_STEP);

	if (spread->count++)
		spread->steps += step * step - (spread->steps >> FUNCPROF_STEPS_SHIFT);
	spread->last = value;
}

static __always_inline void add_self(struct funcprof_cpu *cpu, struct funcprof_sampler *sampler,
				     const struct funcprof_frame *frame, u64 total, u64 self)
{
	const struct funcprof_sample *sample = &frame->sample;
	struct funcprof_unseen *unseen = &sampler->unseen;
	u32 callees = sample->split == FUNCPROF_SPLIT_CUT ? FUNCPROF_MAX_CALLEES : sample->callees;
	u32 count = others(sample->self_weight);
	u64 sum = self * count, took = cpu_time(frame, total);

	follow_spread(cpu, &sampler->turns.self, self);
	if (self < cpu->long_call)
		cpu->dest.table->worked += self + sum;
	sampler->turns.callees += callees;
	cpu->dest.table->debt += callees * cpu->period / CALLEES_LIKE_A_TURN;
	unseen->splits++;
	funcprof_moments_add(&unseen->split, took, count);
	unseen->self += sum;
	funcprof_u128_add(&unseen->products, funcprof_u128_mul(sum, took));
	if (frame->node)
		frame->node->counts.self += sum;

	if (unlikely(funcprof_hides_time()))
		funcprof_moments_add(&unseen->shown, funcprof_shown_time(frame, total, self),
				     count + 1);
}

/* Add @count untimed calls like @frame, each with this CPU time, interrupt time and sleep. */
static __always_inline void add_alike(struct funcprof_table *table,
				      struct funcprof_sampler *sampler,
				      const struct funcprof_frame *frame, u64 took, u64 irq,
				      u64 sleep, u32 count)
{
	struct funcprof_unseen *unseen = &sampler->unseen;
	u64 awake = (took + irq) * count;

	if (unlikely(!funcprof_stats_add_many(&sampler->unseen_stats, &table->cursor,
					      took + irq + sleep, count))) {
		table->lost[FUNCPROF_LOST_MEMORY]++;
		return;
	}
	unseen->awake += awake;
	unseen->cpu += took * count;
	unseen->irq += irq * count;
	if (frame->node) {
		frame->node->counts.total += awake;
		frame->node->counts.irq += irq * count;
	}
}

/* A callee's entry and return together take about as long as a full entry. */
static __always_inline u64 time_in_hooks(const struct funcprof_frame *frame)
{
	return READ_ONCE(funcprof_run.full_entry) * (1 + frame->sample.callees);
}

/* A call that has slept, but never blocked, is taken to have been preempted by its interrupt. */
static __always_inline bool was_preempted(const struct funcprof_frame *frame)
{
	return frame->irq && frame->sleep && frame->sleep == frame->runq;
}

/* Whether @value is far from the last, by how much the function's calls have differed. */
static __always_inline bool stands_out(const struct funcprof_spread *spread, u64 value)
{
	u64 step = min(abs_diff(value, spread->last), MAX_STEP);

	return step * step * min(spread->count, BIT_ULL(FUNCPROF_STEPS_SHIFT)) /
	       (USUAL_STEPS * USUAL_STEPS) > spread->steps;
}

/*
 * The part of an interrupted call's CPU time @took that is its own. The way into the interrupt,
 * and perhaps the scheduler, and back can be most of it. If so, go by the call before.
 */
static u64 own_time(const struct funcprof_sampler *sampler, const struct funcprof_frame *frame,
		    u64 took)
{
	const struct funcprof_spread *spread = &sampler->turns.cpu;
	u64 longest = spread->last + LONGEST_DETOUR * READ_ONCE(funcprof_run.full_entry);

	if (took < time_in_hooks(frame) || (took < longest && stands_out(spread, took)))
		return min(took, spread->last);
	return took;
}

/*
 * An interrupt that comes while the hook runs lands in the timed call, which so gets more than
 * its share. Returns how many of the others it would have hit, if each takes @own.
 */
static u32 others_hit(const struct funcprof_sampler *sampler, const struct funcprof_frame *frame,
		      u64 own)
{
	u32 count = others(frame->sample.weight);
	u64 hooks = time_in_hooks(frame);

	/* On the shared path all calls are as exposed. add_recursion() takes it off them all. */
	if (!funcprof_route_is_fused(frame->route) || sampler->unseen.nested)
		return count;
	return min(count, funcprof_rough_div(own * count + hooks / 2, own + hooks));
}

static noinline void add_interrupted(struct funcprof_table *table, struct funcprof_sampler *sampler,
				     const struct funcprof_frame *frame, u64 took, u64 own)
{
	u32 hit = others_hit(sampler, frame, own), spared = others(frame->sample.weight) - hit;

	if (hit)
		add_alike(table, sampler, frame, took, frame->irq, frame->sleep, hit);
	if (spared)
		add_alike(table, sampler, frame, own, 0, was_preempted(frame) ? 0 : frame->sleep,
			  spared);
}

static __always_inline void add_others(struct funcprof_table *table,
				       struct funcprof_sampler *sampler,
				       const struct funcprof_frame *frame, u64 raw, u64 total,
				       u64 own)
{
	u32 count = others(frame->sample.weight);

	sampler->unseen.samples++;
	sampler->unseen.overhead += (raw - total) * count;
	if (unlikely(frame->irq))
		add_interrupted(table, sampler, frame, cpu_time(frame, total), own);
	else
		add_alike(table, sampler, frame, own, 0, frame->sleep, count);
}

/*
 * An untimed call cannot be seen to be a recursion. But over all calls, each one's time less
 * that of the recursion right under it adds up to the time of the outermost ones.
 */
static noinline void add_recursion(struct funcprof_sampler *sampler,
				   const struct funcprof_frame *frame, u64 awake)
{
	const struct funcprof_frame *outer = frame->parent;

	/* During a switch, the open call can be the next task's. The root stands for no others. */
	while (outer != &current->funcprof.root && outer->record != frame->record)
		outer = outer->parent;
	sampler->unseen.nested += awake * others(outer->sample.weight);
	sampler->unseen.irq -= frame->irq * others(outer->sample.weight);
	add_variance(sampler, outer->sample.weight, awake);
}

static __always_inline void follow_duration(struct funcprof_turns *turns, u64 total)
{
	if (total > SURPRISE * turns->recent)
		turns->repeats = 0;
	turns->recent += (s64)(total - turns->recent) >> RECENT_SHIFT;
}

/* @frame has been unlinked and recorded. */
void funcprof_sample_close(struct funcprof_cpu *cpu, struct funcprof_frame *frame, u64 raw,
			   u64 total, u64 self)
{
	struct funcprof_sampler *sampler = to_sampler(frame->record);
	u64 awake = total - frame->sleep;
	u64 step = abs_diff(awake, sampler->last) / 2;
	u64 own = cpu_time(frame, total);

	if (unlikely(frame->irq))
		own = own_time(sampler, frame, own);

	/* A call's neighbors tell how much calls differ, also where a function changes. */
	add_variance(sampler, sampler->last_weight, step);
	add_variance(sampler, frame->sample.weight, step);
	sampler->last = awake;
	sampler->last_weight = frame->sample.weight;

	if (frame->sample.split != FUNCPROF_UNSPLIT)
		add_self(cpu, sampler, frame, total, self);
	else
		sampler->unseen.unsplit_cpu += cpu_time(frame, total);
	if (frame->sample.weight)
		add_others(cpu->dest.table, sampler, frame, raw, total, own);
	if (unlikely(frame->record->active))
		add_recursion(sampler, frame, awake);

	follow_duration(&sampler->turns, total);
	follow_spread(cpu, &sampler->turns.cpu, own);
	funcprof_turn_grant(cpu, sampler, frame->start + raw);
}

/* Add a sleep of @task's open @frame, which ended at @now, to the calls that it stands for. */
void funcprof_sample_slept(struct funcprof_task *task, struct funcprof_frame *frame, u64 sleep,
			   u64 runq, u64 now)
{
	u32 count = others(frame->sample.weight);
	const struct funcprof_frame *inner;
	struct funcprof_sampler *sampler;

	if (!count || !frame->active)
		return;
	/* As in add_recursion(). */
	for (inner = task->context.top; inner != frame; inner = inner->parent) {
		if (inner->record == frame->record)
			return;
	}

	sampler = to_sampler(frame->record);
	if (was_preempted(frame)) {
		s64 total = funcprof_frame_time(task, frame, now - frame->start, frame->route);
		u64 so_far = funcprof_elapsed(frame->sleep + frame->irq, total);

		count = others_hit(sampler, frame, own_time(sampler, frame, so_far));
	}
	sampler->unseen.sleep += sleep * count;
	sampler->unseen.runq += runq * count;
	add_variance(sampler, frame->sample.weight, sleep);
	if (frame->node) {
		frame->node->counts.total += sleep * count;
		frame->node->counts.sleep += sleep * count;
		frame->node->counts.runq += runq * count;
	}
}
