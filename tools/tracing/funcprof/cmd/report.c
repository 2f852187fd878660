// SPDX-License-Identifier: GPL-2.0
/* funcprof report: print a profile. */
#include <errno.h>
#include <unistd.h>

#include "capture/profiler.h"
#include "cmd/shared.h"
#include "view/histogram.h"
#include "view/sections.h"
#include "view/summary.h"

struct options {
	const char *input, *histogram, *section;
	bool live;
	struct time_range range;
	struct function_view view;
	struct debug_options debug;
};

enum { OPTION_LIVE = OPTION_LONG_ONLY, OPTION_PER_CPU, OPTION_SECTION, OPTION_SRCLINE };

static error_t parse(int key, char *arg, struct argp_state *state)
{
	struct options *options = state->input;

	switch (key) {
	case ARGP_KEY_INIT:
		state->child_inputs[0] = &options->view.filter;
		state->child_inputs[1] = &options->view;
		state->child_inputs[2] = &options->debug;
		state->child_inputs[3] = &options->range;
		return 0;
	case 'i':
	case ARGP_KEY_ARG:
		if (options->input)
			return funcprof_error("'%s': report takes one profile; %s", arg,
					      "add up more with funcprof merge, or cat captured text");
		options->input = arg;
		return 0;
	case OPTION_LIVE:
		options->live = true;
		return 0;
	case OPTION_PER_CPU:
		options->view.per_cpu = true;
		return 0;
	case OPTION_SRCLINE:
		options->view.srcline = true;
		return 0;
	case 'H':
		options->histogram = arg;
		return 0;
	case OPTION_SECTION:
		options->section = arg;
		return 0;
	case ARGP_KEY_END:
		if (options->live && options->input)
			return funcprof_error("give --live or a file, not both");
		if (!options->input && (options->range.since_ns || options->range.until_ns))
			return funcprof_error("--since and --until need a monitor's folder");
		if (!!options->histogram + !!options->section +
		    (options->view.per_cpu || options->view.by_module) > 1)
			return funcprof_error("--histogram and --section are views of their own");
		return 0;
	}
	return ARGP_ERR_UNKNOWN;
}

static const struct argp argp = {
	.options = (const struct argp_option[]){
		{ "input", 'i', "FILE", 0,
		  "A profile, pasted text or a monitor's folder (" PROFILE_DEFAULT_FILE ")", 0 },
		{ "live", OPTION_LIVE, NULL, 0, "The profile that the kernel holds now", 0 },
		{ "per-cpu", OPTION_PER_CPU, NULL, 0, "A row for each CPU", 0 },
		{ "srcline", OPTION_SRCLINE, NULL, 0, "Add each function's file:line", 0 },
		{ "histogram", 'H', "FUNCTION", 0, "How long its calls took, as bars", 0 },
		{ "section", OPTION_SECTION, "NAME", 0, "Only this other table of the profile", 0 },
		{}
	},
	.parser = parse,
	.args_doc = "[FILE]",
	.doc = "Print a profile: for each function, its calls and their times.\vExamples:\n"
	       "  funcprof report --sort self --top 20\n"
	       "  funcprof report -m ext4 --columns hits,p50,p99,function\n"
	       "  funcprof report --histogram vfs_read\n"
	       "  funcprof report -i console.log --format csv",
	.children = (const struct argp_child[]){
		{ .argp = &funcprof_filter_argp }, { .argp = &funcprof_view_argp },
		{ .argp = &funcprof_debug_argp }, { .argp = &funcprof_range_argp }, {}
	},
};

static struct profile *load(const struct options *options)
{
	struct profile *profile = NULL;
	bool stock;

	if (options->live)
		return funcprof_snapshot(NULL, SNAPSHOT_ALL);
	if (options->input || !access(PROFILE_DEFAULT_FILE, F_OK) || errno != ENOENT)
		return funcprof_load_range(options->input ?: PROFILE_DEFAULT_FILE, options->range);

	funcprof_mute(true);
	if (!funcprof_find_profiler(false, &stock))
		profile = funcprof_snapshot(NULL, SNAPSHOT_ALL);
	funcprof_mute(false);
	if (profile)
		funcprof_note("there is no %s; this is the profile that the kernel holds",
			      PROFILE_DEFAULT_FILE);
	else
		funcprof_print_error("there is no %s here, nor a profile in the kernel %s\n%s",
				     PROFILE_DEFAULT_FILE, "that we can read",
				     "Make one with 'funcprof record', or name one with -i.");
	return profile;
}

static int print_functions(const struct profile *profile, const struct function_view *view)
{
	struct function_table table = {};
	int result = funcprof_require_some_match(profile, &view->filter) ?:
		     funcprof_function_table(&table, profile, view);

	if (!result) {
		if (view->format == FORMAT_JSON) {
			table.table.head = funcprof_summary_json(profile);
			json_object_set_new(table.table.head, "sections",
					    funcprof_sections_json(profile));
		}
		if (view->format == FORMAT_CSV && profile->stock && !view->columns.count)
			funcprof_note("empty columns are those that the stock profiler lacks");
		funcprof_start_pager();
		funcprof_print_summary(profile, view->format);
		if (view->format != FORMAT_TABLE && !profile->nr_functions)
			funcprof_note_gaps(profile);
		if (view->format == FORMAT_CSV && funcprof_only_collectors(profile))
			funcprof_note("it has only collectors' tables; name one with --section");
		if (view->format != FORMAT_TABLE || !funcprof_only_collectors(profile))
			funcprof_function_table_print(&table);
		if (view->format == FORMAT_TABLE)
			funcprof_print_sections(profile, &view->filter, view->top);
	}
	funcprof_function_table_free(&table);
	return result;
}

static bool wants_sources(const struct function_view *view)
{
	return view->srcline || funcprof_has_key(&view->columns, COL_SOURCE) ||
	       funcprof_has_key(&view->sort, COL_SOURCE);
}

static int report(const struct options *options)
{
	const struct function_view *view = &options->view;
	struct profile *profile __free(profile) = load(options);

	if (!profile || funcprof_add_sources(profile, &options->debug, wants_sources(view)))
		return -1;
	if ((options->section || options->histogram) &&
	    (view->sort.count || view->columns.count || view->reverse))
		funcprof_warn("--sort, --reverse and --columns apply only to the table of functions");
	if (options->section)
		return funcprof_print_section(profile, options->section, &view->filter,
					      view->format, view->top);
	if (options->histogram)
		return funcprof_print_histograms(profile, options->histogram, view->format);
	return print_functions(profile, view);
}

static int run(int argc, char **argv)
{
	struct options options = {};
	int result = funcprof_parse_args(&argp, argc, argv, &options) ?: report(&options);

	funcprof_filter_free(&options.view.filter);
	funcprof_strings_free(&options.debug.modules);
	return result;
}

FUNCPROF_VERB(report, "Print a profile's functions, or one function's histogram",
	      &argp, run, funcprof_key_values);
