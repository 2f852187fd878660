/* SPDX-License-Identifier: GPL-2.0 */
/*
 * What a register holds. An argument's or result's type is unknown, so these go by its looks.
 */
#ifndef _FUNCPROF_VALUE_H
#define _FUNCPROF_VALUE_H

#include <linux/err.h>
#include <linux/uaccess.h>

/* The errno in a long or a pointer, or in an int, which leaves the upper half clear; or 0. */
static __always_inline unsigned int funcprof_errno_in(unsigned long value)
{
	if (value == (u32)value)
		value = (int)value;
	return IS_ERR_VALUE(value) ? -value : 0;
}

/* Such a value is never shown, since it would give the kernel's layout away. */
static __always_inline bool funcprof_is_address(unsigned long value)
{
	return value >= TASK_SIZE_MAX && !funcprof_errno_in(value);
}

#endif /* _FUNCPROF_VALUE_H */
