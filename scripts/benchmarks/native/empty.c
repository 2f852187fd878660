// SPDX-License-Identifier: GPL-2.0
/*
 * The workload in which there is nothing but the hook.
 */
#include "native.h"

static __attribute__((noipa)) void empty(void)
{
}

void workload(void)
{
	for (int i = 0; i < 1000; i++)
		empty();
}
