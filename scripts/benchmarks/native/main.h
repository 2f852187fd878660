/* SPDX-License-Identifier: GPL-2.0 */
/*
 * What main.c gets from the linker and from sites.S.
 */
#ifndef NATIVE_MAIN_H
#define NATIVE_MAIN_H

#include <linux/types.h>

extern __u8 __executable_start[], etext[], data_start[], edata[], end[];

/* What the workload's ftrace sites call until they are patched. It does nothing. */
void workload_fentry(void);
/* A trampoline that adds one to counted_calls, and goes on to counted_trampoline. */
void count_and_go_on(void);
extern unsigned long counted_calls;
extern void *counted_trampoline;

#endif
