/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Sample mode: every call is counted, and some are timed. Contexts as in hook.h.
 * Documentation/trace/funcprof/design.rst explains the estimates.
 */
#ifndef _FUNCPROF_SAMPLE_H
#define _FUNCPROF_SAMPLE_H

#include "hook/hook.h"
#include "hook/sample/sampler.h"
#include "hook/tables/tally.h"

/* A call is *split* into self time and callees by timing each of its direct callees. */
enum funcprof_split {
	FUNCPROF_UNSPLIT,
	FUNCPROF_SPLITTING,
	FUNCPROF_SPLIT_CUT,	/* it had too many, so the rest is taken to be like the start */
};

#define FUNCPROF_MAX_CALLEES	1024

enum funcprof_role {
	FUNCPROF_ROLE_COUNTED,
	FUNCPROF_ROLE_CALLEE,	/* counted too, and its time is only for its caller's split */
	FUNCPROF_ROLE_TIMED,
};

/* The limit of funcprof/sample_period. A call is long if it takes so much for each of that. */
#define FUNCPROF_MAX_PERIOD	65536
#define FUNCPROF_LONG_CALL_NS	200

/*
 * The calls that each CPU has only counted; funcprof_settle() takes their cost out later.
 * The x86-64 trampoline adds to this with interrupts on, in one instruction.
 */
DECLARE_PER_CPU(u64, funcprof_tallied);

#ifdef CONFIG_FUNCPROF_TIME

/* Count a call of @ip, if its function's counter lets it pass. */
static __always_inline bool funcprof_sample_count(struct funcprof_cpu *cpu, unsigned long ip)
{
	/* The record leads to the tally too, but is seldom in the cache. */
	long *counter = cpu->tallies ? funcprof_tally_find(ip) : NULL;
	struct funcprof_record *record;

	if (!counter) {
		if (!funcprof_find(&cpu->dest.table->hash, ip, &record))
			return false;
		counter = IS_ENABLED(CONFIG_FUNCPROF_TRAMPOLINES) ?
			  to_sampler(record)->turns.counter : &to_sampler(record)->turns.own;
	}
	if (*counter >= 0)
		return false;
	++*counter;
	return true;
}

/* The same, if the gate says that nothing needs its time. */
static __always_inline bool funcprof_sample_pass(unsigned long ip)
{
	struct funcprof_cpu *cpu = raw_cpu_ptr(&funcprof_cpu);

	if (cpu->dest.gate != FUNCPROF_GATE_SAMPLE || !funcprof_sample_count(cpu, ip))
		return false;
	if (IS_ENABLED(CONFIG_FUNCPROF_TRAMPOLINES))
		funcprof_pass(cpu, &current->funcprof, FUNCPROF_ROUTE_COUNT);
	else
		raw_cpu_inc(funcprof_tallied);
	return true;
}

/* turns.c */
enum funcprof_role funcprof_turn_take(struct funcprof_cpu *cpu, struct funcprof_task *task,
				      struct funcprof_record *record,
				      struct funcprof_sample *sample, u64 now);
void funcprof_turn_grant(struct funcprof_cpu *cpu, struct funcprof_sampler *sampler, u64 now);
void funcprof_turns_rig(struct funcprof_table *table, bool timed);
/* This one may sleep, and needs the profiler's mutex. */
void funcprof_turns_stop(struct funcprof_profile *profile);

/* sample.c */
void funcprof_sample_open(struct funcprof_table *table, struct funcprof_frame *frame,
			  unsigned long ip, unsigned long ret);
u64 funcprof_sample_self(const struct funcprof_frame *frame, u64 total, u64 self);
void funcprof_sample_close(struct funcprof_cpu *cpu, struct funcprof_frame *frame, u64 raw,
			   u64 total, u64 self);
void funcprof_sample_slept(struct funcprof_task *task, struct funcprof_frame *frame, u64 sleep,
			   u64 runq, u64 now);

/* sleeps.c */
void funcprof_sleep_ended(struct funcprof_cpu *cpu, struct task_struct *task, u64 sleep, u64 runq,
			  u64 now);

#else

static inline void funcprof_turns_rig(struct funcprof_table *table, bool timed) { }
static inline void funcprof_turns_stop(struct funcprof_profile *profile) { }
static inline void funcprof_sleep_ended(struct funcprof_cpu *cpu, struct task_struct *task,
					u64 sleep, u64 runq, u64 now) { }

#endif /* CONFIG_FUNCPROF_TIME */

#endif /* _FUNCPROF_SAMPLE_H */
