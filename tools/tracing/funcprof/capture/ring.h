/* SPDX-License-Identifier: GPL-2.0 */
/* Reading an instance's per-CPU ring buffers as one stream, in time order. */
#ifndef FUNCPROF_RING_H
#define FUNCPROF_RING_H

#include <tracefs.h>

#include "profile/event.h"

struct ring;

struct ring_reader {
	/* @stack is the kernel_stack record that belongs to @record, or NULL. */
	void (*record)(void *data, struct tep_record *record, struct tep_record *stack);
	void (*loss)(void *data, const struct loss *loss);
	void *data;
};

/* @tep must know the page header, and the kernel_stack event if there are to be stacks. */
struct ring *funcprof_ring_open(struct tracefs_instance *instance, struct tep_handle *tep);
/* Hands over the records up to the time @until_ns. */
int funcprof_ring_read(struct ring *ring, u64 until_ns, const struct ring_reader *reader);
/* The time by the buffers' own clock, which no time namespace shifts. */
u64 funcprof_ring_now(const struct ring *ring);
/* How many records the kernel has overwritten or dropped. */
u64 funcprof_ring_lost(const struct ring *ring);
void funcprof_ring_close(struct ring *ring);

#endif
