// SPDX-License-Identifier: GPL-2.0
/*
 * Calls that sleep, block or move to another CPU.
 */
#include <linux/completion.h>
#include <linux/delay.h>
#include <linux/kthread.h>
#include <linux/sched.h>

#include "workload.h"

#define MAX_BLOCKED	5000

static noinline void fpw_sleep(u64 us)
{
	if (us)
		usleep_range(us, us);
	fpw_no_tail_call();
}

/* sleep COUNT A_US B_US: calls that sleep for A_US and B_US in turn */
static s64 run_sleep(u64 count, u64 a_us, u64 b_us)
{
	u64 i;

	for (i = 0; i < count; i++)
		fpw_sleep(i & 1 ? b_us : a_us);
	return 0;
}

static noinline void fpw_seldom(u64 us)
{
	if (us)
		usleep_range(us, us);
	else
		fpw_work(40);
	fpw_no_tail_call();
}

static noinline void fpw_above_seldom(unsigned long depth, u64 us)
{
	if (depth)
		fpw_above_seldom(depth - 1, us);
	else
		fpw_seldom(us);
	fpw_no_tail_call();
}

/*
 * seldom COUNT PERIOD US: calls of 40 ns, but each PERIODth sleeps for US; all under two
 * levels of a recursion. Gives the time of those that slept.
 */
static s64 run_seldom(u64 count, u64 period, u64 us)
{
	u64 slept = 0, start, i, next = period;

	for (i = 1; i <= count; i++) {
		if (i != next) {
			fpw_above_seldom(1, 0);
			continue;
		}
		start = fpw_now();
		fpw_above_seldom(1, us);
		slept += fpw_now() - start;
		next += period;
	}
	return slept;
}

static noinline void fpw_tail_sleeper(u64 us)
{
	fpw_sleep(us);
}

/*
 * tail_sleep COUNT US [PERIOD]: fpw_tail_sleeper jumps to fpw_sleep, which sleeps every
 * other time, or once in PERIOD
 */
static s64 run_tail_sleep(u64 count, u64 us, u64 period)
{
	unsigned long at = 0, length = (unsigned long)period ?: 2;

	while (count--)
		fpw_tail_sleeper(++at % length ? 0 : us);
	return 0;
}

static noinline void fpw_mixed(u64 us)
{
	fpw_work(us * NSEC_PER_USEC);
	fpw_leaf(2 * us * NSEC_PER_USEC);
	usleep_range(4 * us, 4 * us);
	fpw_sleep(8 * us);
	fpw_no_tail_call();
}

/* mixed US: work for US, 2 US in a callee; sleep for 4 US, 8 US in a callee */
static s64 run_mixed(u64 us, u64 b, u64 c)
{
	fpw_mixed(us);
	return 0;
}

static __always_inline int move_to_next_cpu(void)
{
	return set_cpus_allowed_ptr(current, cpumask_of(fpw_next_cpu()));
}

static noinline int fpw_migrate(unsigned long depth)
{
	int err;

	if (depth > 1) {
		err = fpw_migrate(depth - 1);
		fpw_no_tail_call();
		return err;
	}
	fpw_spin(NSEC_PER_MSEC);
	err = move_to_next_cpu();
	fpw_leaf(0);
	fpw_spin(NSEC_PER_MSEC);
	return err;
}

/* migrate COUNT [DEPTH]: spin 1 ms, move, call fpw_leaf, spin 1 ms; under DEPTH levels */
static s64 run_migrate(u64 count, u64 depth, u64 c)
{
	static struct cpumask allowed;
	int err = 0;

	cpumask_copy(&allowed, current->cpus_ptr);
	while (count-- && !err)
		err = fpw_migrate(min(depth, 100));
	return set_cpus_allowed_ptr(current, &allowed) ?: err;
}

/* Tests run one command at a time, so these need no lock. */
static struct task_struct *blocked[MAX_BLOCKED];
static unsigned int nr_blocked;
static DECLARE_COMPLETION(entered);
static DECLARE_COMPLETION(released);

static noinline void fpw_block(void)
{
	complete(&entered);
	wait_for_completion_interruptible(&released);
	fpw_no_tail_call();
}

static int blocker(void *unused)
{
	fpw_block();
	return 0;
}

/* block COUNT: returns once COUNT more tasks are inside fpw_block */
static s64 run_block(u64 count, u64 b, u64 c)
{
	while (count--) {
		struct task_struct *task;

		if (nr_blocked == MAX_BLOCKED)
			return -ENOSPC;
		task = kthread_create(blocker, NULL, "fpw_blocker");
		if (IS_ERR(task))
			return PTR_ERR(task);
		blocked[nr_blocked++] = get_task_struct(task);
		wake_up_process(task);
		wait_for_completion(&entered);
	}
	return 0;
}

void release_blocked(void)
{
	complete_all(&released);
	while (nr_blocked)
		kthread_stop_put(blocked[--nr_blocked]);
	reinit_completion(&released);
}

/* release: returns once they have all left it */
static s64 run_release(u64 a, u64 b, u64 c)
{
	release_blocked();
	return 0;
}

struct preemptions {
	u64	period_us;
	u64	ns;
};

static int preempter(void *data)
{
	const struct preemptions *each = data;

	while (!kthread_should_stop()) {
		usleep_range(each->period_us, each->period_us + 1);
		fpw_work(each->ns);
	}
	return 0;
}

/*
 * preempted COUNT PERIOD_US NS: calls of 20 ns, on a CPU that another task takes for NS in
 * every PERIOD_US. Returns how often the writer was preempted.
 */
static s64 run_preempted(u64 count, u64 period_us, u64 ns)
{
	struct preemptions each = { period_us, ns };
	unsigned long before = current->nivcsw;
	struct task_struct *task;

	if (!period_us)
		return -EINVAL;
	task = kthread_create(preempter, &each, "fpw_preempter");
	if (IS_ERR(task))
		return PTR_ERR(task);
	kthread_bind(task, raw_smp_processor_id());
	sched_set_fifo_low(task);
	wake_up_process(task);

	while (count--)
		fpw_leaf(20);
	kthread_stop(task);
	return current->nivcsw - before;
}

/* fifo HIGH: make the writer a real-time task, of the lowest priority unless HIGH */
static s64 run_fifo(u64 high, u64 b, u64 c)
{
	if (high)
		sched_set_fifo(current);
	else
		sched_set_fifo_low(current);
	return 0;
}

const struct fpw_command fpw_wait_commands[] = {
	{ "sleep",	run_sleep },
	{ "seldom",	run_seldom },
	{ "tail_sleep",	run_tail_sleep },
	{ "mixed",	run_mixed },
	{ "migrate",	run_migrate },
	{ "block",	run_block },
	{ "release",	run_release },
	{ "preempted",	run_preempted },
	{ "fifo",	run_fifo },
	{}
};
