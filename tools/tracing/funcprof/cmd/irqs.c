// SPDX-License-Identifier: GPL-2.0
/* funcprof irqsoff and funcprof irqs: measure interrupt latency, or show what was saved. */
#include <string.h>

#include "base/output.h"
#include "base/text.h"
#include "base/units.h"
#include "cmd/watch.h"
#include "view/irqs.h"

/* The kernel's limits. */
#define MAX_WORST 256
#define MAX_LIMITS 64

#define THRESHOLD_HELP "Emit a trace event for each that takes this long"

struct request {
	struct watch watch;		/* first, so that one pointer is to both */
	const char *output, *show;
	struct debug_options debug;
	u64 fail_above_ns, least_ns, most_ns;
};

enum {
	OPTION_SHOW = OPTION_LONG_ONLY, OPTION_PREEMPT, OPTION_TOP, OPTION_LIMITS,
	OPTION_MIN, OPTION_MAX, OPTION_FAIL_ABOVE,
};

static int check_show(const struct request *request)
{
	const char *tables[ARRAY_SIZE(request->watch.descriptor->tables)];

	for (size_t i = 0; i < ARRAY_SIZE(tables); i++)
		tables[i] = request->watch.descriptor->tables[i].file;
	return request->show && funcprof_choose("--show", request->show, tables) < 0 ? -1 : 0;
}

static int parse_limits(struct request *request, const char *list)
{
	struct strings words __free(strings) = {}, limits __free(strings) = {};
	u64 last = 0, ns;

	funcprof_strings_split(&words, list, ", \t\n");
	if (!words.count || words.count > MAX_LIMITS)
		return funcprof_error("--limits takes 1 to %d times, such as 10us,100us,1ms",
				      MAX_LIMITS);
	for (size_t i = 0; i < words.count; i++) {
		if (funcprof_parse_duration("--limits", words.items[i], NSEC_PER_USEC, &ns))
			return -1;
		if (ns <= last)
			return funcprof_error("--limits must rise, but %s is not above %s",
					      words.items[i], i ? words.items[i - 1] : "0");
		funcprof_strings_addf(&limits, "%lluns", ns);
		last = ns;
	}
	funcprof_set_list(&request->watch.settings, "limits", &limits);
	return 0;
}

static int parse_bound(struct request *request, const char *option, const char *text, u64 *ns)
{
	if (funcprof_parse_duration(option, text, NSEC_PER_USEC, ns))
		return -1;
	if (request->least_ns > request->most_ns)
		return funcprof_error("the range is upside down: --min is above --max");
	funcprof_set(&request->watch.settings, "range", "%lluns %lluns", request->least_ns,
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
		if (request->watch.descriptor != &funcprof_irqs)
			state->child_inputs[1] = &request->debug;
		return 0;
	case 'o':
		request->output = arg;
		return strcmp(arg, "-") ? 0 :
		       funcprof_error("the table goes to stdout; give -o a file");
	case 't':
		if (funcprof_parse_duration("--threshold", arg, NSEC_PER_USEC, &number))
			return -1;
		funcprof_set(&request->watch.settings, "threshold", "%lluns", number);
		return 0;
	case OPTION_SHOW:
		request->show = arg;
		return 0;
	case OPTION_PREEMPT:
		request->watch.descriptor = &funcprof_preemptoff;
		return 0;
	case OPTION_TOP:
		funcprof_set(&request->watch.settings, "top", "%s", arg);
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
	case ARGP_KEY_SUCCESS:
		return check_show(request);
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
		{ "threshold", 't', "TIME", 0, THRESHOLD_HELP, 0 },
		{ "output", 'o', "FILE", 0, "Also save the data", 0 },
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
		{ .argp = &funcprof_watch_argp }, { .argp = &funcprof_debug_argp }, {}
	},
};

static const struct argp irqs_argp = {
	.options = (const struct argp_option[]){
		{ "show", OPTION_SHOW, "handlers|per_cpu|histograms", 0, "That table", 0 },
		{ "threshold", 't', "TIME", 0, THRESHOLD_HELP, 0 },
		{ "output", 'o', "FILE", 0, "Also save the data", 0 },
		{}
	},
	.parser = parse,
	.args_doc = "[-- COMMAND [ARG...]]",
	.doc = "Time how long each interrupt handler waits to be called, and runs.\vExamples:\n"
	       "  funcprof irqs -d 10\n"
	       "  funcprof irqs --show histograms -- ping -f -c 10000 gateway\n"
	       "  funcprof irqs -i funcprof.data --format csv",
	.children = (const struct argp_child[]){ { .argp = &funcprof_watch_argp }, {} },
};

/* Find out before the run that the data could not be saved after it. */
static int try_output(struct watch *watch)
{
	const char *file = ((struct request *)watch)->output;
	struct output output = {};

	if (file && funcprof_output_open(&output, file))
		return -1;
	funcprof_output_abort(&output);
	return 0;
}

/* The longest section counts, also if it is outside the range of the list. */
static int judge(const struct request *request, const struct profile *profile)
{
	const struct rows *rows = funcprof_part_rows(profile, request->watch.descriptor,
						     "summary");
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
static int present(struct watch *watch, struct profile *profile)
{
	const struct request *request = (struct request *)watch;
	int result = funcprof_add_section_sources(profile, watch->descriptor, &request->debug);

	if (result && watch->input)
		return -1;
	if (request->output)
		result |= funcprof_save(profile, request->output);
	result |= funcprof_print_irq_data(profile, watch->descriptor, request->show, watch->format);
	return result ?: judge(request, profile);
}

static int run(const struct argp *argp, const struct descriptor *descriptor, int argc, char **argv)
{
	struct request request = {
		.watch = { descriptor, .prepare = try_output, .present = present },
		.most_ns = U64_MAX, .fail_above_ns = U64_MAX,
	};
	int result = funcprof_watch(argp, argc, argv, &request.watch);

	funcprof_strings_free(&request.debug.modules);
	return result;
}

static int run_irqsoff(int argc, char **argv)
{
	return run(&irqsoff_argp, &funcprof_irqsoff, argc, argv);
}

static int run_irqs(int argc, char **argv)
{
	return run(&irqs_argp, &funcprof_irqs, argc, argv);
}

FUNCPROF_VERB(irqsoff, "Show how long interrupts stay off, and who keeps them off",
	      &irqsoff_argp, run_irqsoff, NULL);
FUNCPROF_VERB(irqs, "Show how long each interrupt handler waits, and runs",
	      &irqs_argp, run_irqs, NULL);
