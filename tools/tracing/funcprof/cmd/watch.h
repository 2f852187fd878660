/* SPDX-License-Identifier: GPL-2.0 */
/* What the verbs have in common that run one collector, or show what it saved. */
#ifndef FUNCPROF_WATCH_H
#define FUNCPROF_WATCH_H

#include "cmd/capture.h"
#include "profile/descriptor.h"

struct watch {
	const struct descriptor *descriptor;
	struct workload workload;
	const char *input;
	const char *output;		/* where to save the profile too, or NULL */
	enum format format;
	struct pairs settings;		/* by the names of the kernel's files */
	bool measuring;			/* an option that is in no setting rules out -i */
	/* Optional. The command has its pid by now, and the collector is about to be set up. */
	int (*prepare)(struct watch *watch);
	/* Optional. Adds to what has just been measured. */
	void (*complete)(struct profile *profile);
	/* After tracefs is put back. Returns the exit status, or -1. */
	int (*present)(struct watch *watch, struct profile *profile);
};

/* -i, -d, --max-memory, --format and the command. Its input is a struct watch *. */
extern const struct argp funcprof_watch_argp;

/* Runs a verb. The input of its @argp is @watch. */
int funcprof_watch(const struct argp *argp, int argc, char **argv, struct watch *watch);

#endif
