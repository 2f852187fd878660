// SPDX-License-Identifier: GPL-2.0
/*
 * Usage: realtime CPU FILE
 * Hold CPU as a SCHED_FIFO task. Create FILE, and spin until it is removed.
 */
#define _GNU_SOURCE
#include <err.h>
#include <fcntl.h>
#include <sched.h>
#include <stdlib.h>
#include <unistd.h>

#define TURNS_BETWEEN_LOOKS	1000000

int main(int argc, char **argv)
{
	const struct sched_param priority = { .sched_priority = 50 };
	cpu_set_t cpus;

	if (argc != 3)
		errx(2, "usage: realtime CPU FILE");

	CPU_ZERO(&cpus);
	CPU_SET(atoi(argv[1]), &cpus);
	if (sched_setaffinity(0, sizeof(cpus), &cpus) ||
	    sched_setscheduler(0, SCHED_FIFO, &priority))
		err(1, "cannot hold CPU %s", argv[1]);
	if (creat(argv[2], 0600) < 0)
		err(1, "cannot create %s", argv[2]);

	while (!access(argv[2], F_OK)) {
		for (int turn = 0; turn < TURNS_BETWEEN_LOOKS; turn++)
			asm volatile("");
	}
	return 0;
}
