// SPDX-License-Identifier: GPL-2.0
/*
 * The module that answers each of funcprof's trace events with an irq_work, as perf
 * does for a reader who wants to be woken at once.
 */
#include <linux/irq_work.h>
#include <linux/tracepoint.h>

#include "commands.h"

/* Where a chain is cut short, if nothing else ends it. */
#define MOST_ECHOES	2000

static const char * const event_names[] = {
	"slow_call", "funcprof_irq_delay", "funcprof_irqsoff", "funcprof_preemptoff",
};

static DEFINE_PER_CPU(unsigned int, echoes_left);

static void fpe_wake_reader(struct irq_work *work)
{
	fpw_spin(5 * NSEC_PER_USEC);
}

static struct irq_work wake_up_work = IRQ_WORK_INIT_HARD(fpe_wake_reader);

static notrace void on_event(void *unused)
{
	if (raw_cpu_read(echoes_left) && irq_work_queue(&wake_up_work))
		raw_cpu_dec(echoes_left);
}

struct search {
	const char		*name;
	struct tracepoint	*found;
};

static void match(struct tracepoint *tracepoint, void *data)
{
	struct search *search = data;

	if (!strcmp(tracepoint->name, search->name))
		search->found = tracepoint;
}

/* echo EVENT: raise one irq_work. The result is how many more came before this task ran again. */
static s64 run_echo(u64 event, u64 b, u64 c)
{
	struct search search = {};
	unsigned int left;
	int err;

	if (event >= ARRAY_SIZE(event_names))
		return -EINVAL;
	search.name = event_names[event];
	for_each_kernel_tracepoint(match, &search);
	err = search.found ? tracepoint_probe_register(search.found, on_event, NULL) : -ENOENT;
	if (err)
		return err;

	migrate_disable();
	local_irq_disable();
	this_cpu_write(echoes_left, MOST_ECHOES);
	irq_work_queue(&wake_up_work);
	local_irq_enable();
	while (irq_work_is_busy(&wake_up_work) && this_cpu_read(echoes_left))
		cpu_relax();
	left = this_cpu_xchg(echoes_left, 0);
	migrate_enable();

	tracepoint_probe_unregister(search.found, on_event, NULL);
	tracepoint_synchronize_unregister();
	irq_work_sync(&wake_up_work);
	return MOST_ECHOES - left;
}

static const struct fpw_command commands[] = {
	{ "echo",	run_echo },
	{}
};

static const struct fpw_command * const tables[] = { commands, NULL };
static struct fpw_driver echo = { .tables = tables };
module_driver(echo, fpw_register, fpw_unregister);

MODULE_DESCRIPTION("A reader of events that raises interrupts, for testing funcprof");
MODULE_LICENSE("GPL");
