// SPDX-License-Identifier: GPL-2.0
/*
 * The empty function that calibration profiles. It has a file to itself because
 * the rest of funcprof is built without ftrace sites.
 */
#include "hook/hook.h"

noinline void funcprof_empty(void)
{
	barrier();
}
