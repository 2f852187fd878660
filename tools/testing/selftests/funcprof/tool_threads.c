// SPDX-License-Identifier: GPL-2.0
/*
 * Usage: tool_threads
 * Starts a thread, prints a line and waits for one. Then the first thread makes
 * 1 call of fpw_leaf, the second 10, and a third, started only now, 100.
 */
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

static pthread_barrier_t go;

static void *make_calls(void *count)
{
	FILE *workload = fopen("/sys/kernel/debug/funcprof_workload", "w");

	if (!workload || fprintf(workload, "leaf %s 1000\n", (char *)count) < 0 || fclose(workload))
		exit(EXIT_FAILURE);
	return NULL;
}

static void *wait_and_make_calls(void *count)
{
	pthread_barrier_wait(&go);
	return make_calls(count);
}

int main(void)
{
	pthread_t present, future;

	if (pthread_barrier_init(&go, NULL, 2) ||
	    pthread_create(&present, NULL, wait_and_make_calls, "10"))
		return EXIT_FAILURE;
	puts("ready");
	fflush(stdout);
	getchar();
	wait_and_make_calls("1");
	return pthread_create(&future, NULL, make_calls, "100") || pthread_join(present, NULL) ||
	       pthread_join(future, NULL);
}
