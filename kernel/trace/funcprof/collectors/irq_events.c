// SPDX-License-Identifier: GPL-2.0
/*
 * The trace events of irqs/ and irqsoff/, either of which can be built without the other.
 */
#define CREATE_TRACE_POINTS
#include <trace/events/funcprof_irq.h>
