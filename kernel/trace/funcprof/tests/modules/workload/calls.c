// SPDX-License-Identifier: GPL-2.0
/*
 * Call patterns that neither sleep nor raise interrupts. Unless it says
 * otherwise, a command's result is the nanoseconds that its calls took.
 */
#include <linux/ftrace.h>
#include <linux/kallsyms.h>
#include <linux/stacktrace.h>

#include "workload.h"

/* Run @call @count times, and give the time that took. */
#define TIMED(count, call) ({					\
	unsigned long __left = (count);				\
	u64 __start = fpw_now();				\
								\
	while (__left--)					\
		call;						\
	fpw_now() - __start;					\
})

static noinline void fpw_empty(void)
{
	barrier();
}

/* empty COUNT */
static s64 run_empty(u64 count, u64 b, u64 c)
{
	return TIMED(count, fpw_empty());
}

noinline void fpw_leaf(u64 ns)
{
	fpw_work(ns);
}

/* leaf COUNT NS */
static s64 run_leaf(u64 count, u64 ns, u64 c)
{
	return TIMED(count, fpw_leaf(ns));
}

/* spread COUNT NS: calls of NS, 2 NS, ... COUNT NS */
static s64 run_spread(u64 count, u64 ns, u64 c)
{
	u64 next = 0;

	/* Or on MIPS the first call, which is the shortest, would take a TLB miss for this. */
	READ_ONCE(fpw_loop_rate);
	return TIMED(count, fpw_leaf(next += ns));
}

/* pattern COUNT PERIOD NS: calls of NS, but each PERIODth takes ten times as long */
static s64 run_pattern(u64 count, u64 period, u64 ns)
{
	unsigned long at = 0, length = period;

	return length ? TIMED(count, fpw_leaf(++at % length ? ns : 10 * ns)) : -EINVAL;
}

static noinline void fpw_child(void)
{
	fpw_work(100);
}

static noinline void fpw_parent(unsigned long children)
{
	while (children--)
		fpw_child();
}

/* parent COUNT CHILDREN */
static s64 run_parent(u64 count, u64 children, u64 c)
{
	return TIMED(count, fpw_parent(children));
}

#if defined(CONFIG_ARM64) && defined(CONFIG_DYNAMIC_FTRACE_WITH_ARGS)
static unsigned long skipped;

/* As error injection does on arm64. */
static void notrace skip_call(unsigned long ip, unsigned long parent_ip, struct ftrace_ops *ops,
			      struct ftrace_regs *fregs)
{
	ftrace_override_function_with_return(fregs);
	skipped++;
}

/* skip_child COUNT CHILDREN: as parent, but a probe skips fpw_child. Gives how often it did. */
static s64 run_skip_child(u64 count, u64 children, u64 c)
{
	static struct ftrace_ops ops = { .func = skip_call };
	int err = ftrace_set_filter_ip(&ops, (unsigned long)fpw_child, 0, 1) ?:
		  register_ftrace_function(&ops);

	skipped = 0;
	if (!err) {
		run_parent(count, children, 0);
		unregister_ftrace_function(&ops);
	}
	ftrace_free_filter(&ops);
	return err ?: (s64)skipped;
}
#else
static s64 run_skip_child(u64 count, u64 children, u64 c)
{
	return -EOPNOTSUPP;
}
#endif

/* fpw_levelN works for 100 ns and calls the level below. */
#define LEVEL(n, below)						\
	static noinline void fpw_level##n(void)			\
	{							\
		fpw_work(100);					\
		below;						\
		fpw_no_tail_call();				\
	}

LEVEL(1, barrier())
LEVEL(2, fpw_level1())
LEVEL(3, fpw_level2())
LEVEL(4, fpw_level3())
LEVEL(5, fpw_level4())
LEVEL(6, fpw_level5())
LEVEL(7, fpw_level6())
LEVEL(8, fpw_level7())
LEVEL(9, fpw_level8())
LEVEL(10, fpw_level9())
LEVEL(11, fpw_level10())
LEVEL(12, fpw_level11())
LEVEL(13, fpw_level12())
LEVEL(14, fpw_level13())
LEVEL(15, fpw_level14())
LEVEL(16, fpw_level15())
LEVEL(17, fpw_level16())
LEVEL(18, fpw_level17())
LEVEL(19, fpw_level18())
LEVEL(20, fpw_level19())

/* tree COUNT LEVELS, where LEVELS is 1, 5 or 20 */
static s64 run_tree(u64 count, u64 levels, u64 c)
{
	switch (levels) {
	case 1:
		return TIMED(count, fpw_level1());
	case 5:
		return TIMED(count, fpw_level5());
	case 20:
		return TIMED(count, fpw_level20());
	default:
		return -EINVAL;
	}
}

static noinline void fpw_recurse(unsigned long depth, u64 ns)
{
	if (depth > 1)
		fpw_recurse(depth - 1, ns);
	else
		fpw_work(ns);
	fpw_no_tail_call();
}

/* recurse DEPTH NS [COUNT]: the innermost call works for NS */
static s64 run_recurse(u64 depth, u64 ns, u64 count)
{
	return depth <= 200 ? TIMED(count ?: 1, fpw_recurse(depth, ns)) : -EINVAL;
}

static void fpw_pong(unsigned long depth, u64 ns);

static noinline void fpw_ping(unsigned long depth, u64 ns)
{
	fpw_pong(depth, ns);
	fpw_no_tail_call();
}

static noinline void fpw_pong(unsigned long depth, u64 ns)
{
	if (depth > 1)
		fpw_ping(depth - 1, ns);
	else
		fpw_work(ns);
	fpw_no_tail_call();
}

/* mutual DEPTH NS: DEPTH calls each of fpw_ping and fpw_pong */
static s64 run_mutual(u64 depth, u64 ns, u64 c)
{
	return depth <= 100 ? TIMED(1, fpw_ping(depth, ns)) : -EINVAL;
}

static noinline void fpw_a_name_longer_than_thirty_characters_one(void)
{
	barrier();
}

static noinline void fpw_a_name_longer_than_thirty_characters_two(void)
{
	barrier();
}

/* long_names: one call, and two */
static s64 run_long_names(u64 a, u64 b, u64 c)
{
	return TIMED(1, fpw_a_name_longer_than_thirty_characters_one()) +
	       TIMED(2, fpw_a_name_longer_than_thirty_characters_two());
}

static noinline void fpw_twin(void)
{
	fpw_work(1000);
}

/* twins: ten calls of this file's fpw_twin, and twenty of the other */
static s64 run_twins(u64 a, u64 b, u64 c)
{
	return TIMED(10, fpw_twin()) + TIMED(20, other_twin());
}

static noinline void fpw_two_sites(bool both)
{
	fpw_leaf(1000);		/* the first site */
	if (both)
		fpw_leaf(30000);	/* the second site */
	fpw_no_tail_call();
}

/* sites [TIMES]: thirty calls of 1 us from one line, and ten of 30 us from another */
static s64 run_sites(u64 times, u64 b, u64 c)
{
	times = times ?: 1;
	return TIMED(20 * times, fpw_two_sites(false)) + TIMED(10 * times, fpw_two_sites(true));
}

static noinline void fpw_tail_caller(u64 ns)
{
	fpw_leaf(ns);
}

/* tail COUNT NS: fpw_tail_caller jumps to fpw_leaf */
static s64 run_tail(u64 count, u64 ns, u64 c)
{
	return TIMED(count, fpw_tail_caller(ns));
}

static noinline void fpw_branch(unsigned long depth)
{
	if (!depth)
		return;
	fpw_branch(depth - 1);
	fpw_no_tail_call();
	fpw_branch(depth - 1);
	fpw_no_tail_call();
}

/* branch DEPTH: 2^(DEPTH + 1) - 1 calls, each on a path of its own */
static s64 run_branch(u64 depth, u64 b, u64 c)
{
	return depth <= 24 ? TIMED(1, fpw_branch(depth)) : -EINVAL;
}

static noinline long fpw_unwind(unsigned long depth)
{
	unsigned long entries[32];
	unsigned int n;
	long found = 0;

	if (depth) {
		found = fpw_unwind(depth - 1);
		fpw_no_tail_call();
		return found;
	}

	for (n = stack_trace_save(entries, ARRAY_SIZE(entries), 0); n--;) {
		char name[sizeof("fpw_unwind")];

		snprintf(name, sizeof(name), "%ps", (void *)entries[n]);
		found += !strcmp(name, "fpw_unwind");
	}
	return found;
}

/* unwind: how often a stack trace five calls deep shows fpw_unwind */
static s64 run_unwind(u64 a, u64 b, u64 c)
{
	return fpw_unwind(4);
}

static noinline u64 fpw_arguments(long a, long b, long c, long d, long e, long f, long g)
{
	return a + 10 * b + 100 * c + 1000 * d + 10000 * e + 100000 * f + 1000000 * g;
}

/* arguments 1: 7654321, if the hook keeps every argument and the return value */
static s64 run_arguments(u64 a, u64 b, u64 c)
{
	return fpw_arguments(a, a + 1, a + 2, a + 3, a + 4, a + 5, a + 6);
}

const struct fpw_command fpw_call_commands[] = {
	{ "empty",	run_empty },
	{ "leaf",	run_leaf },
	{ "spread",	run_spread },
	{ "pattern",	run_pattern },
	{ "parent",	run_parent },
	{ "skip_child",	run_skip_child },
	{ "tree",	run_tree },
	{ "recurse",	run_recurse },
	{ "mutual",	run_mutual },
	{ "long_names",	run_long_names },
	{ "twins",	run_twins },
	{ "sites",	run_sites },
	{ "tail",	run_tail },
	{ "branch",	run_branch },
	{ "unwind",	run_unwind },
	{ "arguments",	run_arguments },
	{}
};
