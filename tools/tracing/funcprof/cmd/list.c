// SPDX-License-Identifier: GPL-2.0
/* funcprof list: a function's source, with its time on the lines that spent it. */
#include <stdlib.h>
#include <string.h>

#include "capture/profiler.h"
#include "cmd/shared.h"
#include "view/listing.h"
#include "view/summary.h"

struct options {
	const char *input, *wanted;
	char *module;
	struct request request;
	struct debug_options debug;
	struct listing_view view;
};

enum { OPTION_BY_SOURCE = OPTION_LONG_ONLY, OPTION_ALL_INLINED };

static int parse_module(struct options *options, const char *arg)
{
	char *file __free(free) = NULL;

	if (options->module)
		return funcprof_error("-m takes one module; for several, use --module-dir");
	options->module = funcprof_module_of_file(arg);
	if (options->module) {
		funcprof_strings_add(&options->debug.modules, arg);
		return 0;
	}
	if (!*arg || strchr(arg, '/'))
		return funcprof_error("-m takes a module's name or .ko file, not '%s'; %s", arg,
				      "for a folder, use --module-dir");
	file = funcprof_asprintf("%s.ko", arg);
	options->module = funcprof_module_of_file(file);
	return 0;
}

static error_t parse(int key, char *arg, struct argp_state *state)
{
	struct options *options = state->input;

	switch (key) {
	case ARGP_KEY_INIT:
		state->child_inputs[0] = &options->debug;
		state->child_inputs[1] = &options->view.format;
		return 0;
	case 'i':
		options->input = arg;
		return 0;
	case 'm':
		return parse_module(options, arg);
	case 's':
		options->debug.source_dir = arg;
		return 0;
	case OPTION_BY_SOURCE:
		options->view.by_source = true;
		return 0;
	case OPTION_ALL_INLINED:
		options->view.all_inlinings = true;
		return 0;
	case ARGP_KEY_ARG:
		if (options->wanted)
			return funcprof_error("'%s': list takes one function or file", arg);
		options->wanted = arg;
		return funcprof_parse_request(arg, &options->request);
	case ARGP_KEY_END:
		if (!options->wanted)
			return funcprof_error("name a function or a file: funcprof list vfs_read");
		return 0;
	}
	return ARGP_ERR_UNKNOWN;
}

static const struct argp argp = {
	.options = (const struct argp_option[]){
		{ "input", 'i', "FILE", 0, "Add the figures of this profile", 0 },
		{ "module", 'm', "MODULE", 0, "Look only in this module: a name or a .ko file", 0 },
		{ "source", 's', "DIR", 0, "The top of the source tree", 0 },
		{ "by-source", OPTION_BY_SOURCE, NULL, 0, "Number the lines as the file does", 0 },
		{ "all-inlined", OPTION_ALL_INLINED, NULL, 0,
		  "Name every place where it was inlined", 0 },
		{}
	},
	.parser = parse,
	.args_doc = "FUNCTION[@FILE][:RANGE]\nFILE[:RANGE]",
	.doc = "Print the source of every function of a name, or of a file.\n"
	       "RANGE is LINE, FIRST-LAST or FIRST+COUNT.\vExamples:\n"
	       "  funcprof list -k vmlinux schedule:10-15\n"
	       "  funcprof list -i funcprof.data vfs_read\n"
	       "  funcprof list m_show@fs/namespace.c\n"
	       "  funcprof list kernel/sched/core.c:3823-3826",
	.children = (const struct argp_child[]){
		{ .argp = &funcprof_debug_argp }, { .argp = &funcprof_format_argp }, {}
	},
};

static char *describe_end(const struct listing *listing)
{
	if (!listing->function)
		return funcprof_asprintf("%s, whose last line is %u", listing->path, listing->end);
	return funcprof_asprintf("%s in %s, whose last line is %u", listing->function,
				 listing->start.file->relative, listing->end - listing->start.line);
}

/* A range that only ends too late is cut short. */
static int cut(struct listing *listing, const struct options *options, struct excerpt *excerpt)
{
	char *end __free(free) = NULL;
	const struct request *request = &options->request;
	u64 origin = listing->function ? listing->start.line : 0;
	u64 first = max_u64(origin + request->first, 1), last = origin + request->last;
	int result = 0;

	if (funcprof_read_listing(listing))
		return -1;
	end = describe_end(listing);
	if (first > listing->end)
		result = funcprof_error("'%s' starts past the end of %s", options->wanted, end);
	else if (last > listing->end && request->last != LINE_NONE)
		funcprof_warn("'%s' goes past the end of %s", options->wanted, end);
	*excerpt = (struct excerpt){ listing, first, min_u64(last, listing->end) };
	return result;
}

static void warn_of_profile(const struct profile *profile)
{
	funcprof_warn_of_losses(profile);
	if (!funcprof_build_id(profile, "vmlinux"))
		funcprof_warn("%s has no build id, so it may be of another kernel", profile->name);
	if (!profile->nr_paths && !profile->stock)
		funcprof_note("for figures on each line that makes calls, record with --paths");
}

/* One function's missing source or short body does not keep back its namesakes. */
static int print(const struct listings *found, const struct options *options)
{
	struct excerpt *excerpts __free(free) = funcprof_calloc(found->count, sizeof(*excerpts));
	size_t count = 0;

	for (size_t i = 0; i < found->count; i++)
		count += !cut(found->items[i], options, &excerpts[count]);
	if (count) {
		if (options->view.profile)
			warn_of_profile(options->view.profile);
		funcprof_start_pager();
		funcprof_print_excerpts(excerpts, count, &options->view);
	}
	return count == found->count ? 0 : -1;
}

/* With no profile, its release and build ids say where to look. */
static struct profile *running_kernel(void)
{
	struct profile *running = funcprof_profile_new("the running kernel");

	funcprof_describe_kernel(&running->status);
	funcprof_note_modules(&running->build_ids);
	return running;
}

static int list(struct options *options)
{
	const char *input = options->input;
	struct profile *profile __free(profile) = input ? funcprof_load_all(input) :
							  running_kernel();
	struct debug *debug __free(debug) = NULL;
	struct listings found = {};
	int result = -1;

	if (profile)
		debug = funcprof_debug_open(&options->debug, profile,
					    input ? TARGET_PROFILE : TARGET_ANY);
	options->view.profile = input ? profile : NULL;
	if (debug && !funcprof_find_listings(debug, &options->request, options->module, &found))
		result = print(&found, options);
	funcprof_listings_free(&found);
	return result;
}

static int run(int argc, char **argv)
{
	struct options options = {};
	int result = funcprof_parse_args(&argp, argc, argv, &options) ?: list(&options);

	funcprof_request_free(&options.request);
	funcprof_strings_free(&options.debug.modules);
	free(options.module);
	return result;
}

FUNCPROF_VERB(list, "Print a function's source, with its time on each line", &argp, run, NULL);
