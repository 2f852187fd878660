// SPDX-License-Identifier: GPL-2.0
/*
 * The second static function named fpw_twin. The first is in calls.c.
 */
#include "workload.h"

static noinline void fpw_twin(void)
{
	fpw_work(2000);
}

void other_twin(void)
{
	fpw_twin();
	fpw_no_tail_call();
}
