// SPDX-License-Identifier: GPL-2.0
/* What the verbs have in common that run one collector, or show what it saved. */
#include "base/units.h"
#include "capture/changes.h"
#include "capture/collector.h"
#include "cmd/watch.h"

#define OPTION_MAX_MEMORY 0x1800

static error_t parse(int key, char *arg, struct argp_state *state)
{
	struct watch *watch = state->input;
	struct workload *workload = &watch->workload;
	u64 kb;

	switch (key) {
	case ARGP_KEY_INIT:
		state->child_inputs[0] = workload;
		state->child_inputs[1] = &watch->format;
		return 0;
	case 'i':
		watch->input = arg;
		return 0;
	case OPTION_MAX_MEMORY:
		funcprof_set(&watch->settings, "max_memory_kb", "%s", arg);
		return funcprof_parse_number("--max-memory", arg, MEMORY_MIN_KB, MEMORY_MAX_KB,
					     &kb);
	case ARGP_KEY_SUCCESS:
		if (watch->output && funcprof_check_side_output(watch->output))
			return -1;
		workload->quiet_command = watch->format != FORMAT_TABLE;
		if (watch->input && (workload->command || workload->duration_ns ||
				     watch->settings.count || watch->measuring))
			return funcprof_error("-i shows what was saved, %s; %s",
					      "with the rows as they were recorded",
					      "leave out the command and the options to measure");
		return 0;
	}
	return ARGP_ERR_UNKNOWN;
}

const struct argp funcprof_watch_argp = {
	.options = (const struct argp_option[]){
		{ "input", 'i', "FILE", 0, "Show what was saved there, and measure nothing", 0 },
		{ "max-memory", OPTION_MAX_MEMORY, "KB", 0, "The kernel's limit for each CPU", 0 },
		{}
	},
	.parser = parse,
	.children = (const struct argp_child[]){
		{ .argp = &funcprof_workload_argp }, { .argp = &funcprof_format_argp }, {}
	},
};

static struct profile *measure(struct watch *watch)
{
	const struct descriptor *descriptor = watch->descriptor;
	struct workload *workload = &watch->workload;

	/* The fork comes first, or the child would hold our claim until its exec. */
	if (funcprof_collector_find(descriptor) || funcprof_workload_prepare(workload) ||
	    (watch->prepare && watch->prepare(watch)) ||
	    funcprof_collector_prepare(descriptor, &watch->settings) ||
	    funcprof_collector_start(descriptor) || funcprof_workload_start(workload))
		return NULL;
	if (!workload->command && !workload->duration_ns)
		funcprof_note("measuring; Ctrl-C stops");
	while (funcprof_workload_wait(workload, 0, -1) != WAKE_END)
		;
	return funcprof_collector_stop(descriptor) ? NULL : funcprof_collector_profile(descriptor);
}

int funcprof_watch(const struct argp *argp, int argc, char **argv, struct watch *watch)
{
	struct profile *profile __free(profile) = NULL;
	int result, status;

	if (!funcprof_parse_args(argp, argc, argv, watch))
		profile = watch->input ? funcprof_load_all(watch->input) : measure(watch);
	/* Before the pager, which can stay for long. */
	result = funcprof_tracefs_restore();
	status = funcprof_workload_finish(&watch->workload);
	if (profile && watch->complete && !watch->input)
		watch->complete(profile);
	if (profile && watch->output)
		result |= funcprof_save(profile, watch->output);
	if (profile)
		result |= watch->present(watch, profile);
	else if (!watch->workload.failed)
		result = -1;

	funcprof_workload_free(&watch->workload);
	funcprof_pairs_free(&watch->settings);
	return result < 0 ? -1 : status ?: result;
}
