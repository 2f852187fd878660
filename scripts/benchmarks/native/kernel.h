/* SPDX-License-Identifier: GPL-2.0 */
/*
 * What kernel.c gives ours.c and stock.c.
 */
#ifndef NATIVE_KERNEL_H
#define NATIVE_KERNEL_H

#include <linux/types.h>

#include "native.h"

/* Zeroed memory that starts on a page, and is never freed. */
void *native_alloc(size_t bytes);
/* Puts each static branch where its key says. */
void native_patch_branches(void);
/* Returns Linux's own trampoline, set to call @func. */
void *native_trampoline(void *func);

#endif
