/* SPDX-License-Identifier: GPL-2.0 */
/*
 * What funcprof's trampolines know of its state. Assembly includes this too.
 */
#ifndef _LINUX_FUNCPROF_GATE_H
#define _LINUX_FUNCPROF_GATE_H

/*
 * The first byte of funcprof_cpu is the CPU's gate. It says what is to become of the calls
 * that the CPU makes now, so that they need not each be judged against the scope.
 */
#define FUNCPROF_GATE_OPEN	0	/* each is judged, by the full entry */
#define FUNCPROF_GATE_ARMED	1	/* all are taken, by the short entry */
#define FUNCPROF_GATE_TALLY	2	/* count mode: all are taken, by the trampoline */
#define FUNCPROF_GATE_UNCOUNTED	3	/* count mode: all are turned away */
#define FUNCPROF_GATE_SAMPLE	4	/* sample mode: each is only counted, until its turn */
#define FUNCPROF_GATE_CALLEES	5	/* sample mode: each is timed, for its caller's sake */
#define FUNCPROF_GATE_ROOTS	6	/* all are turned away but a subtree's roots */
#define FUNCPROF_GATE_SHUT	7	/* all are turned away */

/* The place in funcprof_cpu of the mask that sample mode's trampoline finds a slot with. */
#define FUNCPROF_CPU_TALLY_MASK	4

/* Functions are spread evenly through the text. Without its low bits, an address is a hash. */
#define FUNCPROF_SITE_SHIFT	4
#define FUNCPROF_ROOT_BITS	65536
#define FUNCPROF_TALLY_SLOTS	16384
#define FUNCPROF_TALLY_MASK	((FUNCPROF_TALLY_SLOTS - 1) << FUNCPROF_SITE_SHIFT)

#ifndef __ASSEMBLY__
#include <linux/linkage.h>
#include <linux/types.h>

/* In sample mode, count a call of @ip and return true, if its return need not be hooked. */
asmlinkage bool funcprof_sample_counts(unsigned long ip);
#endif

#endif /* _LINUX_FUNCPROF_GATE_H */
