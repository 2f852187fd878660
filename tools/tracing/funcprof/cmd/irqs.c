// SPDX-License-Identifier: GPL-2.0
/* funcprof irqsoff and funcprof irqs: measure interrupt latency, or show what was saved. */
#include <stdlib.h>
#include <string.h>

#include "base/output.h"
#include "base/text.h"
#include "base/units.h"
#include "capture/changes.h"
#include "capture/collector.h"
#include "cmd/capture.h"
#include "cmd/debug.h"
#include "symbols/sections.h"
#include "view/irqs.h"

/* The kernel's limits. */
#define MAX_WORST 256
#define MAX_LIMITS 64

struct request {
	const struct descriptor *descriptor;
	struct workload workload;
	const char *input, *output, *show;
	enum format format;
	struct debug_options debug;
	u64 fail_above_ns;

	struct pairs settings;		/* by the names of the kernel's files */
	u64 least_ns, most_ns;
};

enum {
	OPTION_SHOW = OPTION_LONG_ONLY, OPTION_THRESHOLD, OPTION_PREEMPT, OPTION_TOP, OPTION_LIMITS,
	OPTION_MIN, OPTION_MAX, OPTION_FAIL_ABOVE, OPTION_MAX_MEMORY,
};

static int check_common(struct request *request)
{
	bool to_stdout = request->output && !strcmp(request->output, "-");
	const char *tables[ARRAY_SIZE(request->descriptor->tables)];

	for (size_t i = 0; i < ARRAY_SIZE(tables); i++)
		tables[i] = request->descriptor->tables[i].file;
	if (request->input &&
	    (request->workload.command || request->workload.duration_ns || request->settings.count))
		return funcprof_error("-i shows what was saved; %s",
				      "leave out the command and the options for measuring");
	if (to_stdout)
		return funcprof_error("the table goes to stdout; give -o a file");
	if (request->show && funcprof_choose("--show", request->show, tables) < 0)
		return -1;
	request->workload.quiet_command = request->format != FORMAT_TABLE;
	return 0;
}

static error_t parse_common(int key, char *arg, struct argp_state *state)
{
	struct request *request = state->input;
	u64 ns;

	switch (key) {
	case ARGP_KEY_INIT:
		state->child_inputs[0] = &request->workload;
		state->child_inputs[1] = &request->format;
		return 0;
	case 'i':
		request->input = arg;
		return 0;
	case 'o':
		request->output = arg;
		return 0;
	case OPTION_THRESHOLD:
		if (funcprof_parse_duration("--threshold", arg, NSEC_PER_USEC, &ns))
			return -1;
		funcprof_set(&request->settings, "threshold", "%lluns", ns);
		return 0;
	case OPTION_MAX_MEMORY:
		return funcprof_parse_max_memory(arg, &request->settings);
	case ARGP_KEY_SUCCESS:
		return check_common(request);
	}
	return ARGP_ERR_UNKNOWN;
}

static const struct argp common_argp = {
	.options = (const struct argp_option[]){
		{ "input", 'i', "FILE", 0, "Show what was saved there, and measure nothing", 0 },
		{ "output", 'o', "FILE", 0, "Also save the data", 0 },
		{ "threshold", OPTION_THRESHOLD, "TIME", 0,
		  "Emit a trace event for each that takes this long", 0 },
		{ "max-memory", OPTION_MAX_MEMORY, "KB", 0, "The kernel's limit for each CPU", 0 },
		{}
	},
	.parser = parse_common,
	.children = (const struct argp_child[]){
		{ .argp = &funcprof_workload_argp }, { .argp = &funcprof_format_argp }, {}
	},
};

static int parse_limits(struct request *request, const char *list)
{
	struct strings words = {}, limits = {};
	u64 last = 0, ns;
	int result = 0;

	funcprof_strings_split(&words, list, ", \t\n");
	if (!words.count || words.count > MAX_LIMITS)
		result = funcprof_error("--limits takes 1 to %d times, such as 10us,100us,1ms",
					MAX_LIMITS);
	for (size_t i = 0; i < words.count && !result; i++) {
		result = funcprof_parse_duration("--limits", words.items[i], NSEC_PER_USEC, &ns);
		if (result)
			break;
		if (ns <= last)
			result = funcprof_error("--limits must rise, but %s is not above %s",
						words.items[i], i ? words.items[i - 1] : "0");
		funcprof_strings_addf(&limits, "%lluns", ns);
		last = ns;
	}
	funcprof_set_list(&request->settings, "limits", &limits);
	funcprof_strings_free(&words);
	funcprof_strings_free(&limits);
	return result;
}

static int parse_bound(struct request *request, const char *option, const char *text, u64 *ns)
{
	if (funcprof_parse_duration(option, text, NSEC_PER_USEC, ns))
		return -1;
	if (request->least_ns > request->most_ns)
		return funcprof_error("the range is upside down: --min is above --max");
	funcprof_set(&request->settings, "range", "%lluns %lluns", request->least_ns,
		     request->most_ns);
	return 0;
}

/* For both verbs; each lists only its own options. */
static error_t parse(int key, char *arg, struct argp_state *state)
{
	struct request *request = state->input;
	u64 number;

	switch (key) {
	case ARGP_KEY_INIT:
		state->child_inputs[0] = request;
		if (request->descriptor != &funcprof_irqs)
			state->child_inputs[1] = &request->debug;
		return 0;
	case OPTION_SHOW:
		request->show = arg;
		return 0;
	case OPTION_PREEMPT:
		request->descriptor = &funcprof_preemptoff;
		return 0;
	case OPTION_TOP:
		funcprof_set(&request->settings, "top", "%s", arg);
		return funcprof_parse_number("--top", arg, 1, MAX_WORST, &number);
	case OPTION_LIMITS:
		return parse_limits(request, arg);
	case OPTION_MIN:
		return parse_bound(request, "--min", arg, &request->least_ns);
	case OPTION_MAX:
		return parse_bound(request, "--max", arg, &request->most_ns);
	case OPTION_FAIL_ABOVE:
		return funcprof_parse_duration("--fail-above", arg, NSEC_PER_USEC,
					       &request->fail_above_ns);
	}
	return ARGP_ERR_UNKNOWN;
}

static const struct argp irqsoff_argp = {
	.options = (const struct argp_option[]){
		{ "preempt", OPTION_PREEMPT, NULL, 0, "Preemption off, not interrupts off", 0 },
		{ "top", OPTION_TOP, "N", 0, "Keep the N worst distinct sections (8)", 0 },
		{ "min", OPTION_MIN, "TIME", 0, "Keep shorter ones out of that list", 0 },
		{ "max", OPTION_MAX, "TIME", 0, "Keep longer ones out of that list", 0 },
		{ "limits", OPTION_LIMITS, "TIME,...", 0, "The histogram's limits, rising", 0 },
		{ "fail-above", OPTION_FAIL_ABOVE, "TIME", 0,
		  "Exit with 1 if any section is longer", 0 },
		{ "show", OPTION_SHOW, "worst|summary|histogram|stacks", 0, "Only that table", 0 },
		{}
	},
	.parser = parse,
	.args_doc = "[-- COMMAND [ARG...]]",
	.doc = "Time every section that runs with interrupts off, on all CPUs.\vExamples:\n"
	       "  funcprof irqsoff -d 10\n"
	       "  funcprof irqsoff --min 50us --show stacks -- ./load.sh\n"
	       "  funcprof irqsoff --fail-above 200us -d 60 -o board.data\n"
	       "  funcprof irqsoff -i board.data -k vmlinux",
	.children = (const struct argp_child[]){
		{ .argp = &common_argp }, { .argp = &funcprof_debug_argp }, {}
	},
};

static const struct argp irqs_argp = {
	.options = (const struct argp_option[]){
		{ "show", OPTION_SHOW, "handlers|per_cpu|histograms", 0, "That table", 0 },
		{}
	},
	.parser = parse,
	.args_doc = "[-- COMMAND [ARG...]]",
	.doc = "Time how long each interrupt handler waits to be called, and runs.\vExamples:\n"
	       "  funcprof irqs -d 10\n"
	       "  funcprof irqs --show histograms -- ping -f -c 10000 gateway\n"
	       "  funcprof irqs -i funcprof.data --format csv",
	.children = (const struct argp_child[]){ { .argp = &common_argp }, {} },
};

/* Find out before the run that the data could not be saved after it. */
static int try_output(const char *file)
{
	struct output output = {};

	if (!file)
		return 0;
	if (funcprof_output_open(&output, file))
		return -1;
	funcprof_output_abort(&output);
	return 0;
}

static struct profile *measure(struct request *request)
{
	struct workload *workload = &request->workload;
	const struct descriptor *descriptor = request->descriptor;
	struct profile *profile;

	/* The fork comes first, or the child would hold our claim until its exec. */
	if (funcprof_collector_find(descriptor) || try_output(request->output) ||
	    funcprof_workload_prepare(workload) ||
	    funcprof_collector_prepare(descriptor, &request->settings) ||
	    funcprof_collector_start(descriptor) || funcprof_workload_start(workload))
		return NULL;
	if (!workload->command && !workload->duration_ns)
		funcprof_note("measuring; Ctrl-C stops");
	while (funcprof_workload_wait(workload, 0, -1) != WAKE_END)
		;

	profile = funcprof_collector_stop(descriptor) ? NULL : funcprof_empty_profile();
	if (profile && funcprof_collector_read(descriptor, profile)) {
		funcprof_profile_free(profile);
		return NULL;
	}
	return profile;
}

/* The longest section counts, also if it is outside the range of the list. */
static int judge(const struct request *request, const struct profile *profile)
{
	const struct rows *rows = funcprof_part_rows(profile, request->descriptor, "summary");
	char longest[UNITS_MAX], limit[UNITS_MAX];
	u64 max_ns = 0;

	if (request->fail_above_ns == U64_MAX)
		return 0;
	if (!rows->nr_columns)
		return funcprof_error("%s has no summary of its sections", profile->name);
	for (size_t i = 0; i < rows->nr_rows; i++)
		max_ns = max_u64(max_ns, funcprof_rows_number(rows, i, "max_ns"));
	if (max_ns <= request->fail_above_ns)
		return 0;
	funcprof_note("the longest section, %s, is above %s",
		      funcprof_format_duration(longest, max_ns),
		      funcprof_format_duration(limit, request->fail_above_ns));
	return EXIT_FINDING;
}

/* Whatever fails, what was measured is still saved and shown. */
static int present(const struct request *request, struct profile *profile)
{
	int result = funcprof_add_section_sources(profile, request->descriptor, &request->debug);

	if (result && request->input)
		return -1;
	if (request->output)
		result |= funcprof_save(profile, request->output);
	result |= funcprof_print_irq_data(profile, request->descriptor, request->show,
					  request->format);
	return result ?: judge(request, profile);
}

static int run(const struct argp *argp, const struct descriptor *descriptor, int argc, char **argv)
{
	struct request request = {
		.descriptor = descriptor, .most_ns = U64_MAX, .fail_above_ns = U64_MAX
	};
	struct profile *profile = NULL;
	int result, status;

	if (!funcprof_parse_args(argp, argc, argv, &request))
		profile = request.input ? funcprof_load(request.input) : measure(&request);
	result = funcprof_tracefs_restore();
	status = funcprof_workload_finish(&request.workload);
	if (profile)
		result |= present(&request, profile);
	else if (!request.workload.failed)
		result = -1;

	funcprof_profile_free(profile);
	funcprof_workload_free(&request.workload);
	funcprof_strings_free(&request.debug.modules);
	funcprof_pairs_free(&request.settings);
	return result < 0 ? -1 : status ?: result;
}

static int run_irqsoff(int argc, char **argv)
{
	return run(&irqsoff_argp, &funcprof_irqsoff, argc, argv);
}

static int run_irqs(int argc, char **argv)
{
	return run(&irqs_argp, &funcprof_irqs, argc, argv);
}

static const struct verb irqsoff_verb = {
	.name = "irqsoff",
	.summary = "Show how long interrupts stay off, and who keeps them off",
	.argp = &irqsoff_argp,
	.run = run_irqsoff,
};

static const struct verb irqs_verb = {
	.name = "irqs",
	.summary = "Show how long each interrupt handler waits, and runs",
	.argp = &irqs_argp,
	.run = run_irqs,
};

FUNCPROF_VERB(irqsoff_verb);
FUNCPROF_VERB(irqs_verb);
