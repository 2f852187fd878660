// SPDX-License-Identifier: GPL-2.0
/*
 * The module that makes the machine a hard place to profile: short of memory, or
 * with time that is not its own.
 */
#include <linux/kernel_stat.h>
#include <linux/timex.h>

#include "commands.h"
#include "hoard.h"

static unsigned long kb_to_pages(unsigned long kb)
{
	return kb / (PAGE_SIZE / 1024);
}

/* Keep the hoard for @ms, while other tasks wait for memory; or with 0 until "release". */
static s64 hold(s64 result, u64 ms)
{
	if (ms) {
		msleep(ms);
		fpw_give_back();
	} else {
		fpw_unshield();
	}
	return result;
}

/* squeeze KB MS: leave KB available, or with 0 nothing at all. The result is the KiB taken. */
static s64 run_squeeze(u64 kb, u64 ms, u64 c)
{
	return hold(fpw_hoard(kb_to_pages(kb)), ms);
}

/* fragment KB MS: leave KB free, with no two pages together. The result is the KiB freed. */
static s64 run_fragment(u64 kb, u64 ms, u64 c)
{
	unsigned long freed = 0, i;

	fpw_hoard(0);
	/* The largest blocks come first. */
	while (freed < kb_to_pages(kb)) {
		struct page *block = list_first_entry_or_null(&fpw_pages, struct page, lru);
		unsigned int order = block ? page_private(block) : 0;

		if (!order)
			break;
		list_del(&block->lru);
		set_page_private(block, 0);
		split_page(block, order);
		for (i = 0; i < BIT(order); i += 2, freed++) {
			fpw_keep(block + i, 0);
			__free_page(block + i + 1);
		}
		cond_resched();
	}
	return hold(freed * (PAGE_SIZE / 1024), ms);
}

/* release: give all the memory back */
static s64 run_release(u64 a, u64 b, u64 c)
{
	fpw_give_back();
	return 0;
}

/* account STEAL_NS GUEST_NS: add to this CPU's times, as a hypervisor and KVM make Linux do */
static s64 run_account(u64 steal_ns, u64 guest_ns, u64 c)
{
	guard(irqsave)();
	kcpustat_this_cpu->cpustat[CPUTIME_STEAL] += steal_ns;
	kcpustat_this_cpu->cpustat[CPUTIME_GUEST] += guest_ns;
	return 0;
}

/* unstable: mark the TSC so, until the next boot */
static s64 run_unstable(u64 a, u64 b, u64 c)
{
#ifdef CONFIG_X86
	mark_tsc_unstable("a test of funcprof");
	return 0;
#else
	return -EOPNOTSUPP;
#endif
}

static const struct fpw_command commands[] = {
	{ "squeeze",	run_squeeze },
	{ "fragment",	run_fragment },
	{ "release",	run_release },
	{ "account",	run_account },
	{ "unstable",	run_unstable },
	{}
};

static const struct fpw_command * const tables[] = { commands, NULL };
static struct fpw_driver machine = { .tables = tables };

static void machine_unregister(struct fpw_driver *driver)
{
	fpw_unregister(driver);
	fpw_give_back();
}

module_driver(machine, fpw_register, machine_unregister);

MODULE_DESCRIPTION("A machine in trouble, for testing funcprof");
MODULE_LICENSE("GPL");
