// SPDX-License-Identifier: GPL-2.0
/* funcprof record --irqs and the like: save a collector's data with the profile. */
#include "capture/collector.h"
#include "cmd/capture.h"

#define OPTION_FIRST 0x1700
#define MAX_DESCRIPTORS 32

static struct argp_option options[MAX_DESCRIPTORS + 1];
/* By the index of the descriptor; NULL for those that were not asked for. */
static const struct descriptor *wanted[MAX_DESCRIPTORS];
/* A snapshot starts nothing, and stops nothing. */
static bool started;

static __constructor void add_options(void)
{
	const struct descriptor *descriptor;
	struct argp_option *option = options;

	for (int i = 0; i < MAX_DESCRIPTORS && (descriptor = funcprof_descriptor(i)); i++)
		if (descriptor->record_help)
			*option++ = (struct argp_option){ descriptor->folder, OPTION_FIRST + i,
							  .doc = descriptor->record_help };
}

static error_t parse(int key, char *arg __maybe_unused, struct argp_state *state __maybe_unused)
{
	if (key < OPTION_FIRST || key >= OPTION_FIRST + MAX_DESCRIPTORS)
		return ARGP_ERR_UNKNOWN;
	wanted[key - OPTION_FIRST] = funcprof_descriptor(key - OPTION_FIRST);
	return 0;
}

static const struct argp argp = { .options = options, .parser = parse };

/* One that watches calls runs around the profiler, which then measures what it costs. */
static int start(void)
{
	started = true;
	for (int i = 0; i < MAX_DESCRIPTORS; i++)
		if (wanted[i] && (funcprof_collector_prepare(wanted[i], &(struct pairs){}) ||
				  (wanted[i]->needs_times && funcprof_collector_start(wanted[i]))))
			return -1;
	return 0;
}

static int set_running(bool running)
{
	for (int i = 0; i < MAX_DESCRIPTORS; i++)
		if (wanted[i] && !wanted[i]->needs_times &&
		    (running ? funcprof_collector_start(wanted[i]) :
			       funcprof_collector_stop(wanted[i])))
			return -1;
	return 0;
}

static int save(struct profile *profile, const struct debug_options *debug_options)
{
	for (int i = 0; i < MAX_DESCRIPTORS; i++) {
		if (!wanted[i])
			continue;
		if (funcprof_collector_find(wanted[i]) ||
		    (started && wanted[i]->needs_times && funcprof_collector_stop(wanted[i])) ||
		    funcprof_collector_read(wanted[i], profile))
			return -1;
		/* This says what is missing. The run is still good: -i can add the lines later. */
		funcprof_add_section_sources(profile, wanted[i], debug_options);
		funcprof_warn_of_collector(profile, wanted[i]);
	}
	return 0;
}

static const struct collector described = { &argp, start, save, set_running, NULL };

FUNCPROF_COLLECTOR(described);
