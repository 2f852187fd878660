// SPDX-License-Identifier: GPL-2.0
/* funcprof export: a profile in other programs' formats. */
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/output.h"
#include "base/text.h"
#include "base/units.h"
#include "cmd/shared.h"
#include "collectors/collectors.h"
#include "export/export.h"
#include "view/summary.h"

#define DEFAULT_TOP 100

/* The options that only some formats take. */
enum {
	OPTION_WEIGHT, OPTION_BASE, OPTION_TITLE, OPTION_WAITS, OPTION_TOP, OPTION_LABEL,
	OPTION_SOURCE, OPTION_NO_SOURCE, NR_OPTIONS
};

#define TREE_OPTIONS (BIT(OPTION_WEIGHT) | BIT(OPTION_WAITS))

#define KEY(option) (OPTION_LONG_ONLY + (option))
#define KEY_FORMAT KEY(NR_OPTIONS)

static const struct exporter {
	const char *name;
	int (*write)(const struct export *export, FILE *out);
	u32 options;
	bool needs_paths;	/* it has nothing but a tree to show */
	bool binary;
} exporters[] = {
	{ "folded", funcprof_export_folded, TREE_OPTIONS | BIT(OPTION_BASE), .needs_paths = true },
	{ "flamegraph", funcprof_export_svg, TREE_OPTIONS | BIT(OPTION_BASE) | BIT(OPTION_TITLE),
	  .needs_paths = true },
	{ "html", funcprof_export_html,
	  .options = BIT(OPTION_WEIGHT) | BIT(OPTION_BASE) | BIT(OPTION_TITLE) |
		     BIT(OPTION_SOURCE) | BIT(OPTION_NO_SOURCE) },
	{ "pprof", funcprof_export_pprof, TREE_OPTIONS, .needs_paths = true, .binary = true },
	{ "prometheus", funcprof_export_prometheus,
	  .options = BIT(OPTION_TOP) | BIT(OPTION_LABEL) },
	{ .name = "perfetto", .write = funcprof_export_perfetto },
};

struct arguments {
	const char *input, *output, *base;
	const struct exporter *exporter;
	struct time_range range;
	struct debug_options debug;
	u32 given;		/* BIT(OPTION_...) */
	struct export export;
};

static const struct argp_option options[] = {
	[OPTION_WEIGHT] = { "weight", KEY(OPTION_WEIGHT), "cpu|sleep|calls", 0,
			    "What a frame's width is (cpu, or calls if that is not known)", 2 },
	[OPTION_BASE] = { "base", KEY(OPTION_BASE), "FILE", 0,
			  "folded, flamegraph, html: show the change from this profile", 2 },
	[OPTION_TITLE] = { "title", KEY(OPTION_TITLE), "TEXT", 0,
			   "flamegraph, html: the heading", 2 },
	[OPTION_WAITS] = { "waits", KEY(OPTION_WAITS), NULL, 0,
			   "folded, flamegraph, pprof: draw the time off the CPU", 2 },
	[OPTION_TOP] = { "top", KEY(OPTION_TOP), "N", 0,
			 "prometheus: the N costliest functions (100); 0 for all", 3 },
	[OPTION_LABEL] = { "label", KEY(OPTION_LABEL), "NAME=VALUE", 0,
			   "prometheus: add a label to every series; can be repeated", 3 },
	[OPTION_SOURCE] = { "source", KEY(OPTION_SOURCE), "DIR", 0,
			    "html: the top of the source tree", 4 },
	[OPTION_NO_SOURCE] = { "no-source", KEY(OPTION_NO_SOURCE), NULL, 0,
			       "html: leave the functions' source out", 4 },
	{ "format", KEY_FORMAT, "folded|flamegraph|html|pprof|prometheus|perfetto", 0,
	  "What to write", 1 },
	{ "input", 'i', "FILE", 0, "The profile (" PROFILE_DEFAULT_FILE "); - for stdin", 1 },
	{ "output", 'o', "FILE", 0, "Where to write (stdout); replaced whole or not at all", 1 },
	{}
};

static int choose_exporter(struct arguments *args, const char *name)
{
	const char *names[ARRAY_SIZE(exporters) + 1] = {};
	int chosen;

	for (size_t i = 0; i < ARRAY_SIZE(exporters); i++)
		names[i] = exporters[i].name;
	chosen = funcprof_choose("--format", name, names);
	if (chosen < 0)
		return -1;
	args->exporter = &exporters[chosen];
	return 0;
}

static error_t parse_option(int key, char *arg, struct argp_state *state)
{
	struct arguments *args = state->input;
	int weight;

	if (key >= KEY(0) && key < KEY(NR_OPTIONS))
		args->given |= BIT(key - KEY(0));
	switch (key) {
	case ARGP_KEY_INIT:
		state->child_inputs[0] = &args->range;
		state->child_inputs[1] = &args->debug;
		return 0;
	case 'i':
	case ARGP_KEY_ARG:
		if (key != 'i' && args->input)
			return funcprof_error("'%s': export takes one profile; %s", arg,
					      "add up more with funcprof merge, or compare with --base");
		args->input = arg;
		return 0;
	case 'o':
		args->output = arg;
		return 0;
	case KEY_FORMAT:
		return choose_exporter(args, arg);
	case KEY(OPTION_WEIGHT):
		weight = funcprof_choose("--weight", arg, funcprof_weight_names);
		args->export.weight = weight;
		return weight < 0 ? -1 : 0;
	case KEY(OPTION_BASE):
		args->base = arg;
		return 0;
	case KEY(OPTION_TITLE):
		free(args->export.title);
		args->export.title = funcprof_strdup(arg);
		return 0;
	case KEY(OPTION_SOURCE):
		args->debug.source_dir = arg;
		return 0;
	case KEY(OPTION_NO_SOURCE):
	case KEY(OPTION_WAITS):
		return 0;
	case KEY(OPTION_TOP):
		return funcprof_parse_number("--top", arg, 0, U64_MAX, &args->export.top);
	case KEY(OPTION_LABEL):
		return funcprof_add_label(&args->export, arg);
	case ARGP_KEY_END:
		args->input = args->input ?: PROFILE_DEFAULT_FILE;
		return 0;
	}
	return ARGP_ERR_UNKNOWN;
}

static const struct argp argp = {
	.options = options,
	.parser = parse_option,
	.args_doc = "[FILE]",
	.doc = "Write a profile in another program's format.\vExamples:\n"
	       "  funcprof export --format html -o report.html\n"
	       "  funcprof export --format flamegraph --weight sleep -o sleep.svg\n"
	       "  funcprof export --format flamegraph --base old.data -o change.svg\n"
	       "  funcprof export --format pprof -o kernel.pb.gz\n"
	       "  funcprof export --format prometheus --top 20 -o funcprof.prom",
	.children = (const struct argp_child[]){
		{ .argp = &funcprof_range_argp }, { .argp = &funcprof_debug_argp }, {}
	},
};

static bool same_file(const char *a, const char *b)
{
	char *real_a __free(free) = realpath(a, NULL), *real_b __free(free) = realpath(b, NULL);

	return real_a && real_b && !strcmp(real_a, real_b);
}

static int check_arguments(const struct arguments *args)
{
	const struct exporter *exporter = args->exporter;

	if (!exporter)
		return funcprof_error("choose what to write: --format %s", options[NR_OPTIONS].arg);
	for (int option = 0; option < NR_OPTIONS; option++)
		if (args->given & ~exporter->options & BIT(option))
			return funcprof_error("--%s does not apply to --format %s; leave it out",
					      options[option].name, exporter->name);
	if (!(exporter->options & BIT(OPTION_SOURCE)) &&
	    (args->debug.vmlinux || args->debug.modules.count))
		return funcprof_error("-k and -M do not apply to --format %s; leave them out",
				      exporter->name);
	if ((args->given & TREE_OPTIONS) == TREE_OPTIONS)
		return funcprof_error("the waits are weighed by their time; leave out --weight");
	if (!strcmp(args->output, "-")) {
		if (exporter->binary && isatty(STDOUT_FILENO))
			return funcprof_error("%s is a binary format; name a file with -o",
					      exporter->name);
	} else if (same_file(args->output, args->input) ||
		   (args->base && same_file(args->output, args->base))) {
		return funcprof_error("-o %s would overwrite the profile; choose another name",
				      args->output);
	}
	return 0;
}

/* A weight that was asked for must be possible. The default gives way to calls. */
static int check_weight(struct arguments *args, const struct profile *profile)
{
	struct export *export = &args->export;
	bool flat = funcprof_is_flat(export->profile, export->base);
	const char *obstacle = funcprof_weight_obstacle(profile, export->weight, flat);

	if (obstacle && args->given & BIT(OPTION_WEIGHT))
		return funcprof_error("%s cannot be weighed by %s: %s", profile->name,
				      funcprof_weight_names[export->weight], obstacle);
	if (obstacle)
		export->weight = WEIGHT_CALLS;
	return 0;
}

static int write_output(const struct arguments *args)
{
	struct output output;

	if (funcprof_output_open(&output, args->output))
		return -1;
	if (args->exporter->write(&args->export, output.file)) {
		funcprof_output_abort(&output);
		return -1;
	}
	return funcprof_output_commit(&output);
}

static int write_profile(struct arguments *args)
{
	struct export *export = &args->export;
	enum weight asked = export->weight;

	if (check_weight(args, export->profile) ||
	    (export->base && check_weight(args, export->base)))
		return -1;
	funcprof_export_describe(export);
	if (args->exporter->needs_paths && funcprof_is_flat(export->profile, export->base))
		funcprof_export_note(export, funcprof_is_sampled(export->profile) ?
				     "Functions only: " NO_STACKS_REASON "; record with --paths" :
				     "Functions only: for call paths, record with --paths");
	funcprof_note_estimates(export->profile);
	if (args->exporter->needs_paths && export->weight != asked)
		funcprof_export_note(export, "No self time, so the values are numbers of calls");
	return write_output(args);
}

/* A profile that has waits and no function leaves no choice. */
static bool wants_waits(const struct arguments *args, const struct profile *profile)
{
	return args->given & BIT(OPTION_WAITS) ||
	       (args->exporter->needs_paths && !(args->given & BIT(OPTION_WEIGHT)) &&
		!profile->nr_functions && funcprof_has_data(profile, &funcprof_waits));
}

static int write_waits(struct arguments *args)
{
	struct export *export = &args->export;
	struct profile *paths __free(profile) = funcprof_waits_as_paths(export->profile);
	struct profile *base __free(profile) = NULL;
	char *summary __free(free) = NULL;

	if (paths && export->base)
		base = funcprof_waits_as_paths(export->base);
	if (!paths || (export->base && !base))
		return -1;

	summary = funcprof_describe_run(export->profile, &funcprof_waits);
	funcprof_export_note(export, summary);
	funcprof_warn_of_collector(export->profile, &funcprof_waits);
	funcprof_collector_losses(export->profile, &funcprof_waits, &export->losses);
	if (!export->title)
		export->title = funcprof_strdup(funcprof_waits.title);
	export->profile = paths;
	export->base = base;
	export->weight = WEIGHT_SLEEP;
	return write_output(args);
}

static int find_sources(struct arguments *args, struct profile *profile)
{
	const struct descriptor *descriptor;

	if (!(args->exporter->options & BIT(OPTION_SOURCE)))
		return 0;
	if (!(args->given & BIT(OPTION_NO_SOURCE)))
		args->export.debug = &args->debug;
	for (int i = 0; (descriptor = funcprof_descriptor(i)); i++)
		if (funcprof_add_section_sources(profile, descriptor, &args->debug))
			return -1;
	return 0;
}

static int load_and_write(struct arguments *args)
{
	struct profile *profile __free(profile) = funcprof_load_range(args->input, args->range);
	struct profile *base __free(profile) = NULL;

	if (profile && args->base)
		base = funcprof_load_all(args->base);
	args->export.profile = profile;
	args->export.base = base;
	if (funcprof_is_folder(args->input))
		args->export.intervals = funcprof_list_intervals(args->input, args->range);
	if (!profile || (args->base && !base) || find_sources(args, profile))
		return -1;
	return wants_waits(args, profile) ? write_waits(args) : write_profile(args);
}

static int run(int argc, char **argv)
{
	struct arguments args = {
		.output = "-",
		.export = { .weight = WEIGHT_CPU, .top = DEFAULT_TOP },
	};
	int result = funcprof_parse_args(&argp, argc, argv, &args) ?: check_arguments(&args) ?:
		     load_and_write(&args);

	funcprof_export_free(&args.export);
	funcprof_strings_free(&args.debug.modules);
	return result;
}

FUNCPROF_VERB(export, "Write a flame graph, an HTML report, or pprof or Prometheus data",
	      &argp, run, NULL);
