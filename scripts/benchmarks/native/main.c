// SPDX-License-Identifier: GPL-2.0
/*
 * Usage: PROGRAM PROFILER
 *
 * Times workload() with and without a profiler's hook, whose object code is linked in.
 * Prints four figures for one run of it: the calls made, the TSC ticks without the hook
 * and with it, and the ticks that the profiler recorded.
 */
#define _GNU_SOURCE
#include <asm/prctl.h>
#include <err.h>
#include <signal.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>
#include <x86intrin.h>

#include "main.h"
#include "native.h"

/* A batch lasts about this many ticks without the hook: too short for most to be interrupted. */
#define BATCH_TICKS	100000
#define BATCHES		9
#define WARM_UP_RUNS	3

/*
 * Sample mode times fewer calls as a run goes on, so it first runs for this many calls. Its
 * batches are longer by a factor, so that each has its share of the calls that are timed.
 */
#define SAMPLE_WARM_UP_CALLS	20000000
#define SAMPLE_BATCH_FACTOR	16

#define HUGE_PAGE	(2 << 20)

#define CALL		0xe8
#define CALL_SIZE	5
#define NOP		0x90
#define CLI		0xfa
#define STI		0xfb

enum measure { CALLS, BARE, HOOKED, RECORDED, MEASURES };

static __u8 **sites;
static size_t nr_sites;
static unsigned long root_site;

static bool calls(const __u8 *code, const void *function)
{
	__s32 distance;

	memcpy(&distance, code + 1, sizeof(distance));
	return *code == CALL && code + CALL_SIZE + distance == function;
}

static void put_call(__u8 *code, const void *function)
{
	__s32 distance = (const __u8 *)function - code - CALL_SIZE;

	*code = CALL;
	memcpy(code + 1, &distance, sizeof(distance));
}

void native_redirect(void *from, void *to)
{
	for (__u8 *code = __executable_start; code + CALL_SIZE <= etext; code++)
		if (calls(code, from))
			put_call(code, to);
}

static void find_sites(void)
{
	sites = calloc((etext - __executable_start) / CALL_SIZE, sizeof(*sites));
	if (!sites)
		err(1, "no memory for the ftrace sites");
	for (__u8 *code = __executable_start; code + CALL_SIZE <= etext; code++) {
		if (!calls(code, workload_fentry))
			continue;
		sites[nr_sites++] = code;
		if (!root_site && code >= (__u8 *)workload)
			root_site = (unsigned long)code;
	}
}

/* With NULL, the sites are no-ops, as in a kernel that traces nothing. */
static void hook(const void *trampoline)
{
	for (size_t i = 0; i < nr_sites; i++) {
		if (trampoline)
			put_call(sites[i], trampoline);
		else
			memcpy(sites[i], "\x0f\x1f\x44\x00\x00", CALL_SIZE);
	}
}

/* User space may not mask interrupts, so each cli and sti becomes a no-op when it first runs. */
static void on_fault(int signal, siginfo_t *info, void *context)
{
	__u8 *code = (__u8 *)((ucontext_t *)context)->uc_mcontext.gregs[REG_RIP];

	if (info->si_code != SI_KERNEL || (*code != CLI && *code != STI))
		errx(1, "signal %d at %016lx", signal, (unsigned long)code);
	*code = NOP;
}

/* In huge pages if this machine allows it, as the kernel's linear map is. */
static void *map_ram(void)
{
	__u8 *ram = mmap(NULL, NATIVE_MEMORY + HUGE_PAGE, PROT_READ | PROT_WRITE,
			    MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

	if (ram == MAP_FAILED)
		err(1, "no memory for the profiler");
	ram += -(uintptr_t)ram % HUGE_PAGE;
	madvise(ram, NATIVE_MEMORY, MADV_HUGEPAGE);
	return ram;
}

/* As in the kernel, %gs leads to a copy of the data, of which only the per-CPU part is used. */
static void boot(void)
{
	const struct sigaction action = { .sa_sigaction = on_fault, .sa_flags = SA_SIGINFO };
	__u8 *copy = mmap(NULL, (size_t)end, PROT_READ | PROT_WRITE,
			     MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);

	if (copy == MAP_FAILED || syscall(SYS_arch_prctl, ARCH_SET_GS, copy) ||
	    sigaction(SIGSEGV, &action, NULL) ||
	    mprotect(__executable_start, etext - __executable_start,
		     PROT_READ | PROT_WRITE | PROT_EXEC))
		err(1, "cannot run the kernel's code in this process");
	memcpy(copy + (size_t)data_start, data_start, edata - data_start);
	native_boot((unsigned long)copy, map_ram());
}

static void run(unsigned int runs)
{
	while (runs--)
		workload();
}

static __u64 ticks_of(unsigned int runs)
{
	__u64 start;

	_mm_lfence();
	start = __rdtsc();
	run(runs);
	_mm_lfence();
	return __rdtsc() - start;
}

static unsigned int measure_khz(void)
{
	struct timespec start, now;
	__u64 ticks = __rdtsc();

	clock_gettime(CLOCK_MONOTONIC, &start);
	do
		clock_gettime(CLOCK_MONOTONIC, &now);
	while ((now.tv_sec - start.tv_sec) * 1000000000 + now.tv_nsec - start.tv_nsec < 1000000);
	return __rdtsc() - ticks;
}

/* The profiler must have every call that a counter in front of its trampoline sees. */
static void check_hits(void *trampoline)
{
	unsigned long long hits = native_read(root_site).hits;

	counted_calls = 0;
	counted_trampoline = trampoline;
	hook(count_and_go_on);
	run(WARM_UP_RUNS);
	hits = native_read(root_site).hits - hits;
	if (!hits || hits != counted_calls)
		errx(1, "the profiler recorded %llu of %lu calls", hits, counted_calls);
}

static void time_batch(void *trampoline, unsigned int runs, double result[MEASURES])
{
	static double all_bare, all_runs;
	struct native_totals before, after;

	hook(NULL);
	run(WARM_UP_RUNS + runs);
	result[BARE] = ticks_of(runs);
	all_bare += result[BARE];
	all_runs += runs;

	hook(trampoline);
	run(WARM_UP_RUNS);
	before = native_read(root_site);
	result[HOOKED] = ticks_of(runs);
	after = native_read(root_site);
	result[CALLS] = after.hits - before.hits;
	result[RECORDED] = after.root_ticks - before.root_ticks;
	/*
	 * A sampled root has only the mean of the whole run. A busy sibling thread can halve the
	 * CPU's speed at any moment, so set that mean against the mean of all the bare batches.
	 */
	if (after.root_mean)
		result[RECORDED] = result[BARE] * after.root_mean / (all_bare / all_runs);
}

static int compare(const void *a, const void *b)
{
	const double *left = a, *right = b;

	return (*left > *right) - (*left < *right);
}

int main(int argc, char **argv)
{
	double results[MEASURES][BATCHES], result[MEASURES];
	unsigned int runs;
	void *trampoline;
	bool sampling;

	if (argc != 2)
		errx(2, "usage: %s PROFILER", argv[0]);
	boot();
	find_sites();
	trampoline = native_start(argv[1], measure_khz());
	if (!trampoline)
		errx(1, "cannot start the profiler '%s'", argv[1]);
	check_hits(trampoline);
	sampling = !strcmp(argv[1], "sample");

	hook(NULL);
	run(WARM_UP_RUNS);
	runs = 1 + BATCH_TICKS * (sampling ? SAMPLE_BATCH_FACTOR : 1) / ticks_of(1);
	if (sampling) {
		while (native_read(root_site).hits < SAMPLE_WARM_UP_CALLS)
			time_batch(trampoline, runs, result);
		check_hits(trampoline);
	}
	for (int batch = 0; batch < BATCHES; batch++) {
		time_batch(trampoline, runs, result);
		for (int i = 0; i < MEASURES; i++)
			results[i][batch] = result[i] / runs;
	}
	for (int i = 0; i < MEASURES; i++) {
		qsort(results[i], BATCHES, sizeof(double), compare);
		printf("%.1f%c", results[i][BATCHES / 2], i < MEASURES - 1 ? ' ' : '\n');
	}
	return 0;
}
