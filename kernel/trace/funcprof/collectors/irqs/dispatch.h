/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Interrupt dispatch: how long each handler waits for its call, and how long it runs.
 */
#ifndef _FUNCPROF_IRQ_DISPATCH_H
#define _FUNCPROF_IRQ_DISPATCH_H

#include "core/collector.h"

#define FUNCPROF_HANDLER_BITS	8
#define FUNCPROF_HANDLER_DEPTH	8
#define FUNCPROF_HANDLER_NAME	64

/**
 * struct funcprof_handler_id - which handler; it outlives free_irq()
 * @label: for a CPU's own vector, its row in /proc/interrupts; otherwise NULL
 * @irq: otherwise, its number
 * @position: its place among the handlers of a shared line, from 1
 * @name: as given to request_irq()
 */
struct funcprof_handler_id {
	const char	*label;
	int		irq;
	unsigned int	position;
	char		name[FUNCPROF_HANDLER_NAME];
};

/**
 * struct funcprof_handler - one handler on one CPU
 * @next: in its hash chain
 * @older: in the list of all
 * @id: never changes
 * @hits: its calls
 * @unhandled: those that returned IRQ_NONE
 * @worst_ns: when it was called after the longest delay, by local_clock()
 * @delay: from the interrupt's entry to the call
 * @run: from the call to the return, less the handlers that ran inside
 */
struct funcprof_handler {
	struct funcprof_handler		*next;
	struct funcprof_handler		*older;
	struct funcprof_handler_id	id;
	u64				hits;
	u64				unhandled;
	u64				worst_ns;
	struct funcprof_stats		delay;
	struct funcprof_stats		run;
};

/* A handler that is running. @entry is its interrupt's; @nested is other handlers' time. */
struct funcprof_handler_call {
	u64		entry;
	u64		since;
	u64		nested;
	unsigned int	position;
};

/**
 * struct funcprof_dispatch_store - one CPU's handlers; all times are in ticks
 * @base: the common part
 * @entry: when the interrupt that is being dispatched was entered; 0 if there is none
 * @interrupts: how many hard interrupts have been entered and not left
 * @unseen: a bit for each of those, the innermost lowest: no handler has been called in it
 * @follower: the next handler on the line of the last that returned
 * @position: the place of that last one
 * @depth: how many handlers are running
 * @calls: the outermost of them
 * @newest: the list of all handlers, which only grows at its head
 * @handlers: the same by number
 */
struct funcprof_dispatch_store {
	struct funcprof_irq_store	base;
	u64				entry;
	unsigned int			interrupts;
	unsigned int			unseen;
	const struct irqaction		*follower;
	unsigned int			position;
	unsigned int			depth;
	struct funcprof_handler_call	calls[FUNCPROF_HANDLER_DEPTH];
	struct funcprof_handler		*newest;
	struct funcprof_handler		*handlers[1 << FUNCPROF_HANDLER_BITS];
};

#define to_dispatch_store(pointer)	container_of(pointer, struct funcprof_dispatch_store, base)

extern struct funcprof_irq_collector funcprof_dispatch;

#endif /* _FUNCPROF_IRQ_DISPATCH_H */
