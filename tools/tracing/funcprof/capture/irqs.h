/* SPDX-License-Identifier: GPL-2.0 */
/* Running the kernel's interrupt collectors, and reading them. */
#ifndef FUNCPROF_CAPTURE_IRQS_H
#define FUNCPROF_CAPTURE_IRQS_H

#include "profile/irqs.h"

/* Opens tracefs; an error if the kernel lacks the collector. */
int funcprof_irq_find(enum irq_kind kind);
/* An error if somebody else is using it. */
int funcprof_irq_claim(enum irq_kind kind);
/* Until funcprof_tracefs_restore(). A NULL @text leaves the file as it is. */
int funcprof_irq_set(enum irq_kind kind, const char *file, const char *text);
int funcprof_irq_start(enum irq_kind kind);
int funcprof_irq_stop(enum irq_kind kind);
/* Adds what the collector holds to @profile, with the build ids that explain its places. */
int funcprof_irq_read(enum irq_kind kind, struct profile *profile);
/* A profile of no function, that says which kernel runs. */
struct profile *funcprof_irq_empty_profile(void);

#endif
