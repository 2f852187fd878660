// SPDX-License-Identifier: GPL-2.0
/*
 * Calls under, and calls from, soft interrupts, hard interrupts and NMIs.
 */
#include <linux/cpu.h>
#include <linux/delay.h>
#include <linux/hrtimer.h>
#include <linux/interrupt.h>
#include <linux/irq_work.h>
#include <linux/kthread.h>
#include <linux/slab.h>
#include <linux/stacktrace.h>
#include <linux/tracepoint.h>

#ifdef CONFIG_X86_LOCAL_APIC
#include <asm/apic.h>
#include <asm/nmi.h>
#endif

#include "../raise.h"
#include "workload.h"

static u64 handler_ns;
static bool handled;

static noinline void fpw_handler(void)
{
	fpw_leaf(handler_ns);
	WRITE_ONCE(handled, true);
}

static void hard_handler(struct irq_work *work)
{
	fpw_handler();
	fpw_no_tail_call();
}

static void soft_handler(struct tasklet_struct *tasklet)
{
	fpw_handler();
	fpw_no_tail_call();
}

static struct irq_work hard_work = IRQ_WORK_INIT_HARD(hard_handler);
static DECLARE_TASKLET(soft_work, soft_handler);

static noinline void fpw_interrupted(u64 ns, bool soft)
{
	fpw_work(ns / 2);
	if (soft) {
		local_bh_disable();
		tasklet_schedule(&soft_work);
		local_bh_enable();
	} else {
		fpw_raise(&hard_work);
	}
	while (!READ_ONCE(handled))
		cpu_relax();
	fpw_work(ns / 2);
}

/* interrupt NS HANDLER_NS SOFT: work for NS, with an interrupt in the middle */
static s64 run_interrupt(u64 ns, u64 irq_ns, u64 soft)
{
	handler_ns = irq_ns;
	handled = false;
	fpw_interrupted(ns, soft);
	irq_work_sync(&hard_work);
	tasklet_kill(&soft_work);
	return 0;
}

/* The contexts of a storm. Each counts its own calls of fpw_counted. */
enum { IN_TASK, IN_SOFTIRQ, IN_HARDIRQ, IN_NMI, CONTEXTS };

struct storm {
	struct task_struct	*task;
	struct hrtimer		hard;
	struct hrtimer		soft;
	u64			calls[CONTEXTS];
	bool			nmi_due;
};

static DEFINE_PER_CPU(struct storm, storms);
static ktime_t storm_period;
static unsigned int storm_depth;

static noinline void fpw_counted(struct storm *storm, int context, unsigned int depth)
{
	storm->calls[context]++;
	if (depth > 1)
		fpw_counted(storm, context, depth - 1);
	fpw_no_tail_call();
}

#ifdef CONFIG_X86_LOCAL_APIC
static int storm_nmi(unsigned int type, struct pt_regs *regs)
{
	struct storm *storm = this_cpu_ptr(&storms);

	if (!READ_ONCE(storm->nmi_due))
		return NMI_DONE;
	fpw_counted(storm, IN_NMI, 1);
	/* Pairs with the acquire in wait_for_nmi(). */
	smp_store_release(&storm->nmi_due, false);
	return NMI_HANDLED;
}

/* To the next CPU, so that it lands wherever that is: in a hook, often. */
static void send_nmi(void)
{
	int cpu = fpw_next_cpu();

	if (READ_ONCE(per_cpu(storms, cpu).nmi_due))
		return;
	WRITE_ONCE(per_cpu(storms, cpu).nmi_due, true);
	__apic_send_IPI_mask(cpumask_of(cpu), NMI_VECTOR);
}

#define start_nmis()	register_nmi_handler(NMI_LOCAL, storm_nmi, 0, "fpw")
#define stop_nmis()	unregister_nmi_handler(NMI_LOCAL, "fpw")
#else
#define send_nmi()	do { } while (0)
#define start_nmis()	0
#define stop_nmis()	do { } while (0)
#endif

static void wait_for_nmi(struct storm *storm)
{
	/* Pairs with the release in storm_nmi(). */
	while (smp_load_acquire(&storm->nmi_due))
		fsleep(1000);
}

/* The next is set from now, so that a slow machine still gets work done in between. */
static enum hrtimer_restart storm_again(struct hrtimer *timer)
{
	hrtimer_set_expires(timer, ktime_add(ktime_get(), storm_period));
	return HRTIMER_RESTART;
}

static enum hrtimer_restart storm_hard(struct hrtimer *timer)
{
	fpw_counted(container_of(timer, struct storm, hard), IN_HARDIRQ, 1);
	send_nmi();
	return storm_again(timer);
}

static enum hrtimer_restart storm_soft(struct hrtimer *timer)
{
	fpw_counted(container_of(timer, struct storm, soft), IN_SOFTIRQ, 1);
	return storm_again(timer);
}

static int storm_task(void *data)
{
	struct storm *storm = data;
	int i;

	funcprof_timer_setup(&storm->hard, storm_hard, CLOCK_MONOTONIC,
			     HRTIMER_MODE_REL_PINNED_HARD);
	funcprof_timer_setup(&storm->soft, storm_soft, CLOCK_MONOTONIC,
			     HRTIMER_MODE_REL_PINNED_SOFT);
	hrtimer_start(&storm->hard, 0, HRTIMER_MODE_REL_PINNED_HARD);
	hrtimer_start(&storm->soft, 0, HRTIMER_MODE_REL_PINNED_SOFT);

	while (!kthread_should_stop()) {
		for (i = 0; i < 100; i += storm_depth)
			fpw_counted(storm, IN_TASK, storm_depth);
		cond_resched();
	}
	hrtimer_cancel(&storm->hard);
	hrtimer_cancel(&storm->soft);
	return 0;
}

static bool storm_reached_all_contexts(void)
{
	int cpu, context, last = IS_ENABLED(CONFIG_X86_LOCAL_APIC) ? IN_NMI : IN_HARDIRQ;

	for_each_online_cpu(cpu) {
		for (context = 0; context <= last; context++) {
			if (!READ_ONCE(per_cpu(storms, cpu).calls[context]))
				return false;
		}
	}
	return true;
}

/*
 * storm MS PERIOD_US [DEPTH]: call fpw_counted from every context on every CPU, for
 * at least MS; in tasks, DEPTH deep. The result is the number of calls.
 */
static s64 run_storm(u64 ms, u64 period_us, u64 depth)
{
	int cpu, context, err;
	s64 calls = 0;

	guard(cpus_read_lock)();
	storm_period = (period_us ?: 1000) * NSEC_PER_USEC;
	storm_depth = clamp(depth, 1, 200);
	for_each_online_cpu(cpu)
		per_cpu(storms, cpu) = (struct storm){};
	err = start_nmis();
	if (err)
		return err;

	for_each_online_cpu(cpu) {
		struct storm *storm = &per_cpu(storms, cpu);

		storm->task = kthread_run_on_cpu(storm_task, storm, cpu, "fpw_storm/%u");
		err = err ?: PTR_ERR_OR_ZERO(storm->task);
	}
	msleep(ms);
	while (!err && !storm_reached_all_contexts())
		msleep(20);

	for_each_online_cpu(cpu) {
		if (!IS_ERR(per_cpu(storms, cpu).task))
			kthread_stop(per_cpu(storms, cpu).task);
	}
	for_each_online_cpu(cpu) {
		wait_for_nmi(&per_cpu(storms, cpu));
		for (context = 0; context < CONTEXTS; context++)
			calls += per_cpu(storms, cpu).calls[context];
	}
	stop_nmis();
	return err ?: calls;
}

static noinline void fpw_nmi_entry(atomic_t *calls)
{
	atomic_inc(calls);
	fpw_no_tail_call();
}

static void on_irq_disable(void *calls, unsigned long ip, unsigned long parent_ip)
{
	if (in_nmi())
		fpw_nmi_entry(calls);
}

static void find_irq_disable(struct tracepoint *tracepoint, void *found)
{
	if (!strcmp(tracepoint->name, "irq_disable"))
		*(struct tracepoint **)found = tracepoint;
}

/*
 * nmi_entry MS PERIOD_US: a storm, with fpw_nmi_entry called from a tracepoint in the
 * entry code of its NMIs. The result is the number of those calls.
 */
static s64 run_nmi_entry(u64 ms, u64 period_us, u64 unused)
{
	struct tracepoint *tracepoint = NULL;
	atomic_t calls = ATOMIC_INIT(0);
	s64 err;

	for_each_kernel_tracepoint(find_irq_disable, &tracepoint);
	err = tracepoint ? tracepoint_probe_register(tracepoint, on_irq_disable, &calls) : -ENOENT;
	if (err)
		return err;
	err = run_storm(ms, period_us, 1);
	tracepoint_probe_unregister(tracepoint, on_irq_disable, &calls);
	tracepoint_synchronize_unregister();
	return err < 0 ? err : atomic_read(&calls);
}

struct sampler {
	struct hrtimer	timer;
	unsigned long	caller;		/* an address that every trace should have */
	unsigned int	left;
	unsigned int	complete;
};

static enum hrtimer_restart take_sample(struct hrtimer *timer)
{
	struct sampler *sampler = container_of(timer, struct sampler, timer);
	unsigned long entries[32];
	unsigned int n = stack_trace_save(entries, ARRAY_SIZE(entries), 0);

	while (n--)
		sampler->complete += entries[n] == sampler->caller;
	WRITE_ONCE(sampler->left, sampler->left - 1);

	/* Each period differs, so that the samples land on every instruction. */
	hrtimer_set_expires(timer, ktime_add_ns(ktime_get(), 20 * NSEC_PER_USEC + sampler->left));
	return sampler->left ? HRTIMER_RESTART : HRTIMER_NORESTART;
}

static noinline void fpw_sampled(void)
{
	barrier();
}

/*
 * sample COUNT: take COUNT stack traces from a timer's interrupt, over a loop that calls
 * fpw_sampled. The result is how many of them reached this function's caller.
 */
static s64 run_sample(u64 count, u64 b, u64 c)
{
	struct sampler sampler = { .caller = _RET_IP_, .left = count ?: 1 };

	guard(preempt)();
	funcprof_timer_setup_on_stack(&sampler.timer, take_sample, CLOCK_MONOTONIC,
				      HRTIMER_MODE_REL_PINNED_HARD);
	hrtimer_start(&sampler.timer, 20 * NSEC_PER_USEC, HRTIMER_MODE_REL_PINNED_HARD);
	while (READ_ONCE(sampler.left))
		fpw_sampled();
	destroy_hrtimer_on_stack(&sampler.timer);
	return sampler.complete;
}

const struct fpw_command fpw_interrupt_commands[] = {
	{ "interrupt",	run_interrupt },
	{ "storm",	run_storm },
	{ "nmi_entry",	run_nmi_entry },
	{ "sample",	run_sample },
	{}
};
