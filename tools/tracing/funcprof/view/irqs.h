/* SPDX-License-Identifier: GPL-2.0 */
/* What funcprof irqsoff and funcprof irqs print. */
#ifndef FUNCPROF_VIEW_IRQS_H
#define FUNCPROF_VIEW_IRQS_H

#include "collectors/collectors.h"
#include "view/table.h"

/* On stdout: the table @file, or if that is NULL what matters most. */
int funcprof_print_irq_data(const struct profile *profile, const struct descriptor *descriptor,
			    const char *file, enum format format);

#endif
