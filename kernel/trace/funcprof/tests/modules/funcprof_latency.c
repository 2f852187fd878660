// SPDX-License-Identifier: GPL-2.0
/*
 * The known-answer module for the interrupt collectors: sections of known length
 * at known lines, and interrupt lines whose handlers take a known time.
 */
#include <linux/interrupt.h>
#include <linux/irq.h>
#include <linux/irq_work.h>
#include <linux/smp.h>

#ifdef CONFIG_X86_LOCAL_APIC
#include <asm/apic.h>
#endif

#include "commands.h"
#include "raise.h"

#define MAX_LINES	(IS_ENABLED(CONFIG_SPARSE_IRQ) ? 300 : 150)

static DEFINE_RAW_SPINLOCK(outer);
static DEFINE_RAW_SPINLOCK(inner);

/* With PREEMPT_RT, only a raw lock turns interrupts off. */
#ifdef CONFIG_PREEMPT_RT
static DEFINE_RAW_SPINLOCK(plain);
#define PLAIN(op, args...)	raw_spin_##op(&plain, ##args)
#else
static DEFINE_SPINLOCK(plain);
#define PLAIN(op, args...)	spin_##op(&plain, ##args)
#endif

/* Keeps the call before it from becoming a jump, whatever the kernel's options. */
#define no_tail_call()	barrier()

/* The result is the line that takes the lock. It is released two lines on. */
static noinline s64 fpl_locked(u64 ns)
{
	unsigned long flags;

	raw_spin_lock_irqsave(&outer, flags);
	fpw_spin(ns);
	raw_spin_unlock_irqrestore(&outer, flags);
	return __LINE__ - 3;
}

/* The same through a wrapper that is an inline function. */
static noinline s64 fpl_wrapped(u64 ns)
{
	PLAIN(lock_irq);
	fpw_spin(ns);
	PLAIN(unlock_irq);
	return __LINE__ - 3;
}

static noinline s64 fpl_bare(u64 ns)
{
	local_irq_disable();
	fpw_spin(ns);
	local_irq_enable();
	return __LINE__ - 3;
}

static noinline s64 fpl_nested(u64 ns)
{
	unsigned long flags;

	raw_spin_lock_irqsave(&inner, flags);
	fpl_locked(ns / 2);
	fpl_locked(ns / 2);
	raw_spin_unlock_irqrestore(&inner, flags);
	return 0;
}

static noinline s64 fpl_no_start(u64 ns)
{
	unsigned long flags;

	/* lockdep is told the truth, and nobody else. */
	raw_local_irq_save(flags);
	lockdep_hardirqs_off(_THIS_IP_);
	fpw_spin(ns);
	local_irq_restore(flags);
	return 0;
}

static noinline s64 fpl_preempt(u64 ns)
{
	preempt_disable();
	fpw_spin(ns);
	preempt_enable();
	return 0;
}

static noinline s64 fpl_preempt_locked(u64 ns)
{
	raw_spin_lock(&outer);
	fpw_spin(ns);
	raw_spin_unlock(&outer);
	return 0;
}

static noinline void fpl_after_reader(u64 ns)
{
	fpw_spin(ns);
	no_tail_call();
}

/* A reader that was preempted ends in this section, so RCU has work left at the section's end. */
static noinline s64 fpl_preempt_reader(u64 ns)
{
	rcu_read_lock();
	preempt_disable();
	set_tsk_need_resched(current);
	set_preempt_need_resched();
	preempt_enable();

	preempt_disable();
	rcu_read_unlock();
	fpl_after_reader(ns);
	preempt_enable();
	return 0;
}

static noinline s64 fpl_bh(u64 ns)
{
	PLAIN(lock_bh);
	fpw_spin(ns);
	PLAIN(unlock_bh);
	return 0;
}

/* NAME NS [COUNT]: that many sections of NS each */
#define SECTION_COMMAND(name)					\
static s64 run_##name(u64 ns, u64 count, u64 c)			\
{								\
	s64 result = 0;						\
								\
	for (count = count ?: 1; count; count--)		\
		result = fpl_##name(ns);			\
	return result;						\
}

SECTION_COMMAND(locked)
SECTION_COMMAND(wrapped)
SECTION_COMMAND(bare)
SECTION_COMMAND(nested)
SECTION_COMMAND(no_start)
SECTION_COMMAND(preempt)
SECTION_COMMAND(preempt_locked)
SECTION_COMMAND(preempt_reader)
SECTION_COMMAND(bh)

#define CALLER(n)						\
static noinline void fpl_caller##n(u64 ns)			\
{								\
	unsigned long flags;					\
								\
	PLAIN(lock_irqsave, flags);				\
	fpw_spin((n) * ns);					\
	PLAIN(unlock_irqrestore, flags);			\
	no_tail_call();						\
}

CALLER(1) CALLER(2) CALLER(3) CALLER(4) CALLER(5) CALLER(6) CALLER(7) CALLER(8) CALLER(9)

/* nine NS: nine callers of one lock function, of which caller N holds it for N times NS */
static s64 run_nine(u64 ns, u64 b, u64 c)
{
	static void (* const callers[])(u64 ns) = {
		fpl_caller5, fpl_caller1, fpl_caller9, fpl_caller3, fpl_caller7, fpl_caller4,
		fpl_caller8, fpl_caller6, fpl_caller2,
	};
	unsigned int i;

	for (i = 0; i < ARRAY_SIZE(callers); i++)
		callers[i](ns);
	return 0;
}

/* pairs COUNT LOCKED: empty sections. The result is the time that they took. */
static s64 run_pairs(u64 count, u64 locked, u64 c)
{
	u64 start = fpw_now();
	unsigned long flags;

	while (count--) {
		if (locked) {
			raw_spin_lock_irqsave(&outer, flags);
			raw_spin_unlock_irqrestore(&outer, flags);
		} else {
			local_irq_save(flags);
			local_irq_restore(flags);
		}
	}
	return fpw_now() - start;
}

/* Lines of our own, which an irq_work raises as a chained controller's handler would. */
static int first_irq;
static unsigned int raised_irq;

static void raise_line(struct irq_work *work)
{
	generic_handle_irq(raised_irq);
}

static void raise_irq(unsigned int irq)
{
	struct irq_work work = IRQ_WORK_INIT_HARD(raise_line);

	raised_irq = irq;
	fpw_raise(&work);
	irq_work_sync(&work);
}

/* A handler, which in the middle of its @ns raises the line @inside, unless that is 0. */
struct device_model {
	const char	*name;
	unsigned int	line;
	u64		ns;
	unsigned int	inside;
	bool		not_mine;
};

static irqreturn_t fpl_handler(int irq, void *data)
{
	const struct device_model *device = data;

	fpw_spin(device->ns / 2);
	if (device->inside)
		generic_handle_irq(first_irq + device->inside);
	fpw_spin(device->ns / 2);
	return IRQ_RETVAL(!device->not_mine);
}

static int request_device(struct device_model *device)
{
	unsigned int irq = first_irq + device->line;

	irq_set_chip_and_handler(irq, &dummy_irq_chip, handle_simple_irq);
	irq_clear_status_flags(irq, IRQ_NOREQUEST);
	return request_irq(irq, fpl_handler, IRQF_SHARED | IRQF_NO_THREAD, device->name, device);
}

/* Raise the first device's line @count times. The result is its number. */
static s64 interrupt_devices(struct device_model *devices, unsigned int nr_devices, u64 count)
{
	unsigned int n;
	int err = 0;

	for (n = 0; n < nr_devices; n++) {
		err = request_device(&devices[n]);
		if (err)
			break;
	}
	for (count = count ?: 1; count && !err; count--)
		raise_irq(first_irq + devices[0].line);
	while (n--)
		free_irq(first_irq + devices[n].line, &devices[n]);
	return err ?: first_irq + devices[0].line;
}

/* shared FIRST_NS SECOND_NS [COUNT]: two handlers on one line */
static s64 run_shared(u64 first_ns, u64 second_ns, u64 count)
{
	struct device_model devices[] = {
		{ "fpl_first", 0, first_ns }, { "fpl_second", 0, second_ns },
	};

	return interrupt_devices(devices, ARRAY_SIZE(devices), count);
}

/* bystander COUNT: two handlers on one line, of which the first always returns IRQ_NONE */
static s64 run_bystander(u64 count, u64 b, u64 c)
{
	struct device_model devices[] = { { "fpl_first", .not_mine = true }, { "fpl_second" } };

	return interrupt_devices(devices, ARRAY_SIZE(devices), count);
}

/* twins: two handlers of one awkward name on one line */
static s64 run_twins(u64 a, u64 b, u64 c)
{
	struct device_model devices[] = { { "a b\n<i>", 0 }, { "a b\n<i>", 0 } };

	return interrupt_devices(devices, ARRAY_SIZE(devices), 1);
}

/* cascade OUTER_NS INNER_NS: a handler inside another, and a third after the outer one */
static s64 run_cascade(u64 outer_ns, u64 inner_ns, u64 c)
{
	struct device_model devices[] = {
		{ "fpl_outer", 0, outer_ns, 1 }, { "fpl_inner", 1, inner_ns }, { "fpl_after", 0 },
	};

	return interrupt_devices(devices, ARRAY_SIZE(devices), 1);
}

/* many COUNT: one interrupt on each of that many lines */
static s64 run_many(u64 count, u64 b, u64 c)
{
	struct device_model device = { "fpl_many" };
	s64 result = count > MAX_LINES ? -EINVAL : 0;

	for (; device.line < count && result >= 0; device.line++)
		result = interrupt_devices(&device, 1, 1);
	return result;
}

/* unraised: a handler that is called with no interrupt */
static s64 run_unraised(u64 a, u64 b, u64 c)
{
	struct device_model device = { "fpl_unraised" };
	int err = request_device(&device);

	if (err)
		return err;
	err = generic_handle_irq_safe(first_irq);
	free_irq(first_irq, &device);
	return err;
}

static void do_nothing(void *unused)
{
}

static void empty_work(struct irq_work *work)
{
}

/* raise COUNT: interrupts with one empty handler. The result is the time that they took. */
static s64 run_raise(u64 count, u64 b, u64 c)
{
	struct irq_work work = IRQ_WORK_INIT_HARD(empty_work);
	u64 start = fpw_now();

	while (count--) {
		fpw_raise(&work);
		irq_work_sync(&work);
	}
	return fpw_now() - start;
}

/*
 * unseen COUNT: interrupts that pass no handler's tracepoint, as Hyper-V's do. These come on
 * a vector that no device of a test machine has. Linux logs and acknowledges them.
 */
static s64 run_unseen(u64 count, u64 b, u64 c)
{
#ifdef CONFIG_X86_LOCAL_APIC
	guard(preempt)();
	while (count--) {
		__apic_send_IPI_self(FIRST_SYSTEM_VECTOR - 1);
		fpw_spin(NSEC_PER_MSEC);
	}
	return 0;
#else
	return -EOPNOTSUPP;
#endif
}

/* ipi CPU COUNT: call a function on that CPU */
static s64 run_ipi(u64 cpu, u64 count, u64 c)
{
	int err = 0;

	while (count-- && !err)
		err = smp_call_function_single(cpu, do_nothing, NULL, true);
	return err;
}

static const struct fpw_command commands[] = {
	{ "locked",		run_locked },
	{ "wrapped",		run_wrapped },
	{ "bare",		run_bare },
	{ "nested",		run_nested },
	{ "no_start",		run_no_start },
	{ "preempt",		run_preempt },
	{ "preempt_locked",	run_preempt_locked },
	{ "preempt_reader",	run_preempt_reader },
	{ "bh",			run_bh },
	{ "nine",		run_nine },
	{ "pairs",		run_pairs },
	{ "shared",		run_shared },
	{ "bystander",		run_bystander },
	{ "twins",		run_twins },
	{ "cascade",		run_cascade },
	{ "many",		run_many },
	{ "unraised",		run_unraised },
	{ "unseen",		run_unseen },
	{ "raise",		run_raise },
	{ "ipi",		run_ipi },
	{}
};

static const struct fpw_command * const tables[] = { commands, NULL };
static struct fpw_driver driver = { .tables = tables };

static int __init latency_init(void)
{
	int err;

	first_irq = irq_alloc_descs(-1, 1, MAX_LINES, NUMA_NO_NODE);
	if (first_irq < 0)
		return first_irq;

	err = fpw_register(&driver);
	if (err)
		irq_free_descs(first_irq, MAX_LINES);
	return err;
}
module_init(latency_init);

static void __exit latency_exit(void)
{
	fpw_unregister(&driver);
	irq_free_descs(first_irq, MAX_LINES);
}
module_exit(latency_exit);

MODULE_DESCRIPTION("Interrupt latencies with known answers, for testing funcprof");
MODULE_LICENSE("GPL");
