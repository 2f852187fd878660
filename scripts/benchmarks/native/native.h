/* SPDX-License-Identifier: GPL-2.0 */
/*
 * What the program, main.c, and the kernel's side of it call in each other. One is built
 * with the C library's headers and the other with the kernel's, so the types are plain.
 */
#ifndef NATIVE_H
#define NATIVE_H

/* What a profiler has recorded so far. */
struct native_totals {
	unsigned long long hits;	/* of all functions */
	unsigned long long root_ticks;	/* the time of workload() */
	unsigned long long root_mean;	/* in sample mode, in place of that: its time for a call */
};

/* The code to be profiled. It is run many times. */
void workload(void);

/* main.c: points every direct call of @from in the program at @to. */
void native_redirect(void *from, void *to);

#define NATIVE_MEMORY	(64 << 20)

/*
 * kernel.c: makes the objects as they are after a boot. Per-CPU data is @offset further on,
 * and @ram is NATIVE_MEMORY bytes of zeroes.
 */
void native_boot(unsigned long offset, void *ram);

/*
 * ours.c or stock.c: starts @profiler on a TSC of @khz, and returns what ftrace sites must
 * call; or NULL.
 */
void *native_start(const char *profiler, unsigned int khz);
struct native_totals native_read(unsigned long root_site);

#endif
