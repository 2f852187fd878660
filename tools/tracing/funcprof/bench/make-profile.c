// SPDX-License-Identifier: GPL-2.0
/*
 * Usage: make-profile FUNCTIONS PATHS
 * Prints a made-up profile of that size, with 4 CPUs and 16 buckets to a function.
 */
#include <stdio.h>
#include <stdlib.h>

#include "base/base.h"

#define CPUS 4
#define BUCKETS 16

static u64 next_random(u64 limit)
{
	static u64 state = 1;

	state = state * 6364136223846793005ULL + 1442695040888963407ULL;
	return (state >> 33) % limit;
}

static void print_symbol(u64 function)
{
	printf("subsystem%llu_function_%llu vmlinux %llu", function % 97, function, function * 208);
}

static void print_functions(u64 count, bool per_cpu)
{
	printf("function module offset hits open untimed total_ns sleep_ns irq_ns runq_ns %s%s\n",
	       "self_ns min_ns avg_ns max_ns stddev_ns p50_ns p90_ns p99_ns sum_ns overhead_ns",
	       per_cpu ? " cpu" : "");
	for (u64 i = 0; i < count * (per_cpu ? CPUS : 1); i++) {
		print_symbol(i % count);
		printf(" %llu 0 0", 1 + next_random(1000000));
		for (int column = 0; column < 14; column++)
			printf(" %llu", next_random(100000000));
		printf(per_cpu ? " %llu\n" : "\n", i / count);
	}
}

int main(int argc, char **argv)
{
	u64 functions = argc == 3 ? strtoull(argv[1], NULL, 10) : 0;
	u64 paths = argc == 3 ? strtoull(argv[2], NULL, 10) : 0;

	if (!functions)
		return EXIT_TROUBLE;
	print_functions(functions, false);
	print_functions(functions, true);
	puts("function module offset low_ns high_ns count");
	for (u64 i = 0; i < functions * BUCKETS; i++) {
		print_symbol(i / BUCKETS);
		printf(" %llu %llu %llu\n", 64ULL << i % BUCKETS, 72ULL << i % BUCKETS,
		       1 + next_random(10000));
	}
	printf("id parent function module offset caller caller_module caller_offset site %s\n",
	       "hits total_ns self_ns sleep_ns irq_ns");
	for (u64 id = 1; id <= paths; id++) {
		printf("%llu %llu ", id, next_random(id));
		print_symbol(next_random(functions));
		putchar(' ');
		print_symbol(next_random(functions));
		for (int column = 0; column < 6; column++)
			printf(" %llu", next_random(column < 2 ? 1000 : 100000000));
		putchar('\n');
	}
	return 0;
}
