/* SPDX-License-Identifier: GPL-2.0 */
/* Running the kernel's interrupt collectors, and reading them. */
#ifndef FUNCPROF_CAPTURE_IRQS_H
#define FUNCPROF_CAPTURE_IRQS_H

#include "profile/irqs.h"

/* For the kernel's files of these names. NULL is the default. */
struct irq_settings {
	char *threshold, *limits, *range;
	const char *top, *max_memory_kb;
};

/* Opens tracefs; an error if the kernel lacks the collector. */
int funcprof_irq_find(enum irq_kind kind);
/* An error if somebody else is using it. */
int funcprof_irq_claim(enum irq_kind kind);
/* Makes every setting, until funcprof_tracefs_restore(). */
int funcprof_irq_configure(enum irq_kind kind, const struct irq_settings *settings);
int funcprof_irq_start(enum irq_kind kind);
int funcprof_irq_stop(enum irq_kind kind);
/* Adds what the collector holds to @profile, with the build ids that explain its places. */
int funcprof_irq_read(enum irq_kind kind, struct profile *profile);
/* A profile of no function, that says which kernel runs. */
struct profile *funcprof_irq_empty_profile(void);

#endif
