// SPDX-License-Identifier: GPL-2.0
/*
 * The known-answer module for trees of slow calls, time off the CPU, origins of errors and
 * splits by argument.
 */
#include <linux/completion.h>
#include <linux/delay.h>
#include <linux/kthread.h>

#include "commands.h"

/* Keeps the compiler from knowing what a function returns, or from jumping to it. */
#define opaque(call) ({				\
	typeof(call) __value = call;		\
						\
	asm volatile("" : "+r" (__value));	\
	__value;				\
})

static noinline int fpy_inner(void)
{
	fpw_spin(2 * NSEC_PER_USEC);
	return opaque(7);
}

static noinline int fpy_first(void)
{
	return opaque(fpy_inner()) + 1;
}

static noinline int fpy_second(unsigned long us)
{
	if (us)
		usleep_range(us, us);
	return opaque(us ? -EAGAIN : 0);
}

static noinline int fpy_root(int index, unsigned long us, const void *pointer, long firsts)
{
	long i;

	for (i = 0; i < firsts; i++)
		opaque(fpy_first());
	opaque(fpy_second(us));
	return opaque(fpy_first()) + index + !pointer;
}

/* tree COUNT US FIRSTS: COUNT calls of fpy_root, of which the one in the middle sleeps for US */
static s64 run_tree(u64 count, u64 us, u64 firsts)
{
	unsigned long i;

	for (i = 0; i < count; i++)
		opaque(fpy_root(-i, i == (unsigned long)count / 2 ? us : 0, &i, firsts));
	return 0;
}

static DECLARE_COMPLETION(ready);
static DECLARE_COMPLETION(woken);
static u64 wake_at;

static noinline void fpy_wake(void)
{
	ktime_t when = wake_at - 100 * NSEC_PER_USEC;

	set_current_state(TASK_UNINTERRUPTIBLE);
	schedule_hrtimeout(&when, HRTIMER_MODE_ABS);
	while (fpw_now() < wake_at)
		barrier();
	complete(&woken);
	barrier();
}

static int waker(void *unused)
{
	wait_for_completion(&ready);
	fpy_wake();
	return 0;
}

static noinline void fpy_await(void)
{
	wait_for_completion(&woken);
	barrier();
}

/* wait COUNT US: COUNT times, fpy_await waits until a new thread in fpy_wake ends it, US later */
static s64 run_wait(u64 count, u64 us, u64 c)
{
	while (count--) {
		struct task_struct *task = kthread_create(waker, NULL, "fpy_waker");

		if (IS_ERR(task))
			return PTR_ERR(task);
		get_task_struct(task);
		wake_up_process(task);
		usleep_range(500, 510);
		wake_at = fpw_now() + us * NSEC_PER_USEC;
		complete(&ready);
		fpy_await();
		kthread_stop_put(task);
	}
	return 0;
}

static noinline void fpy_volley(struct completion *theirs, struct completion *ours)
{
	complete(theirs);
	wait_for_completion(ours);
	barrier();
}

static int partner(void *count)
{
	unsigned long left = (unsigned long)count;

	wait_for_completion(&ready);
	while (--left)
		fpy_volley(&woken, &ready);
	complete(&woken);
	return 0;
}

/* rally COUNT: two tasks wake each other COUNT times. Gives the time. */
static s64 run_rally(u64 count, u64 b, u64 c)
{
	struct task_struct *task;
	u64 start;

	if (!(unsigned long)count)
		return -EINVAL;
	task = kthread_create(partner, (void *)(unsigned long)count, "fpy_partner");
	if (IS_ERR(task))
		return PTR_ERR(task);
	get_task_struct(task);
	wake_up_process(task);
	start = fpw_now();
	while (count--)
		fpy_volley(&ready, &woken);
	start = fpw_now() - start;
	kthread_stop_put(task);
	return start;
}

static noinline int fpy_origin(long error)
{
	return opaque((int)-error);
}

static noinline void *fpy_pointer(long error)
{
	return opaque(ERR_PTR(-error));
}

static noinline int fpy_handled(long error)
{
	return opaque((int)-error);
}

static noinline int fpy_in_void(long error)
{
	return opaque((int)-error);
}

static int void_result;

/* It leaves its callee's errno in the register. */
static noinline void fpy_void(long error)
{
	WRITE_ONCE(void_result, fpy_in_void(error));
}

enum failure { PLAIN, POINTER, OWN, TRANSLATED };

static noinline long fpy_middle(enum failure how, long error)
{
	long result;

	if (fpy_handled(ENOENT) != -ENOENT)
		return 0;
	if (how == POINTER)
		result = PTR_ERR(fpy_pointer(error));
	else if (how == OWN)
		result = opaque(-error);
	else
		result = fpy_origin(how == TRANSLATED ? EIO : error);
	fpy_void(error);
	if (fpy_handled(EBUSY) != -EBUSY)
		return 0;
	return how == TRANSLATED && result == -EIO ? -error : result;
}

static noinline int fpy_outer(enum failure how, long error)
{
	return opaque(fpy_middle(how, error));
}

/* fail HOW ERRNO: fails so, by an enum failure, beside handled errors; with 0 it succeeds */
static s64 run_fail(u64 how, u64 error, u64 c)
{
	return opaque(fpy_outer(how, error));
}

/* many COUNT ERRNO: is returned the errnos from 1 to COUNT, and then fails with ERRNO, or 0 */
static s64 run_many(u64 count, u64 error, u64 c)
{
	unsigned long i;

	for (i = 1; i <= count; i++) {
		if (fpy_origin(i) >= 0)
			return 0;
	}
	return -error;
}

static noinline long fpy_sized(const void *pointer, int sign, unsigned long size)
{
	fpw_spin(size * 10);
	return opaque(size % 3 || !pointer ? sign : -EIO);
}

/* sizes COUNT: calls with a size from 0 to COUNT - 1, of 10 ns for each unit */
static s64 run_sizes(u64 count, u64 b, u64 c)
{
	unsigned long i;

	for (i = 0; i < count; i++)
		opaque(fpy_sized(&i, i & 1 ? -100000 : 5, i));
	return 0;
}

static const struct fpw_command commands[] = {
	{ "tree",	run_tree },
	{ "wait",	run_wait },
	{ "rally",	run_rally },
	{ "fail",	run_fail },
	{ "many",	run_many },
	{ "sizes",	run_sizes },
	{}
};

static const struct fpw_command * const tables[] = { commands, NULL };
static struct fpw_driver driver = { .tables = tables };

static int __init why_init(void)
{
	return fpw_register(&driver);
}
module_init(why_init);

static void __exit why_exit(void)
{
	fpw_unregister(&driver);
}
module_exit(why_exit);

MODULE_DESCRIPTION("Slow calls, waits and errors with known answers, for testing funcprof");
MODULE_LICENSE("GPL");
