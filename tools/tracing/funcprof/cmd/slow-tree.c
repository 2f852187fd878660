// SPDX-License-Identifier: GPL-2.0
/* funcprof slow --tree: print what ran inside each slow call. */
#include <string.h>

#include "base/units.h"
#include "capture/trees.h"
#include "cmd/slow-tree.h"
#include "collectors/collectors.h"
#include "view/summary.h"
#include "view/trees.h"

#define POLL_NS (100 * NSEC_PER_MSEC)
/* Of the trees' text. The rest of the profile must fit too. */
#define MAX_SAVED_BYTES (32U * 1024 * 1024)

enum { OPTION_TREE = 0x1540, OPTION_TREE_CALLS, OPTION_FOLD };

struct watching {
	const struct tree_options *options;
	struct stream stream;
	struct profile *latest;		/* the running kernel, and the trees that were read last */
	struct debug *debug;
	struct strings saved;		/* the lines of all trees, for -o */
	size_t saved_bytes;
	u64 count, unsaved;
};

static error_t parse(int key, char *arg, struct argp_state *state)
{
	struct tree_options *options = state->input;

	switch (key) {
	case ARGP_KEY_INIT:
		*options = (struct tree_options){ .calls = TREE_CALLS_DEFAULT,
						  .fold_ns = FOLD_USUAL };
		return 0;
	case OPTION_TREE:
		break;
	case OPTION_TREE_CALLS:
		if (funcprof_parse_number("--tree-calls", arg, 1, TREE_CALLS_MAX, &options->calls))
			return -1;
		break;
	case OPTION_FOLD:
		if (funcprof_parse_duration("--fold", arg, NSEC_PER_USEC, &options->fold_ns))
			return -1;
		break;
	case 'i':
		options->input = arg;
		break;
	case 'o':
		options->output = arg;
		break;
	default:
		return ARGP_ERR_UNKNOWN;
	}
	options->wanted = true;
	return 0;
}

const struct argp funcprof_tree_argp = {
	.options = (const struct argp_option[]){
		{ "tree", OPTION_TREE, NULL, 0, "Show what ran inside each slow call", 0 },
		{ "fold", OPTION_FOLD, "TIME", 0,
		  "As --tree, with shorter calls folded away (1% of the whole); 0 shows all", 0 },
		{ "tree-calls", OPTION_TREE_CALLS, "N", 0, "As --tree, for up to N calls (10000)",
		  0 },
		{ "input", 'i', "FILE", 0, "Show the trees that were saved there", 0 },
		{ "output", 'o', "FILE", 0, "As --tree, and also save the trees there", 0 },
		{}
	},
	.parser = parse,
};

static int show_saved(const struct live *live, const struct tree_options *options)
{
	const struct stream stream = { stdout, live->format };
	struct profile *profile __free(profile) = NULL;
	struct steps steps __free(steps) = {};

	if (funcprof_profiler_is_custom(&live->profiler) || live->profiler.workload.duration_ns ||
	    options->output)
		return funcprof_error("-i shows what was saved; %s",
				      "leave out the command and the options to measure");
	profile = funcprof_load_all(options->input);
	if (!profile || funcprof_read_steps(&steps, profile))
		return -1;
	funcprof_warn_of_losses(profile);
	if (!steps.count)
		funcprof_note("%s has no tree: no outermost call was slow enough", profile->name);
	funcprof_start_pager();
	funcprof_begin_trees(&stream);
	funcprof_print_trees(&stream, &steps, options->fold_ns);
	return 0;
}

/* Without -g, the functions of -f are the roots, and every function under them is profiled. */
static int choose_roots(struct profiler *profiler)
{
	if (profiler->roots.count)
		return 0;
	profiler->roots = profiler->filter.include;
	profiler->filter.include = (struct strings){};
	for (size_t i = 0; i < profiler->roots.count; i++)
		if (strpbrk(profiler->roots.items[i], ":@/"))
			return funcprof_error("with --tree, -f takes names and globs, not '%s'",
					      profiler->roots.items[i]);
	return profiler->roots.count ? 0 :
	       funcprof_error("--tree needs the function to look into; try -f vfs_write");
}

static int prepare(struct live *live, const struct tree_options *options)
{
	struct profiler *profiler = &live->profiler;

	if (live->request.details || live->request.stop_at_slow_call || live->request.buffer_kb)
		return funcprof_error("--tree cannot go with --stack, --freeze or --buffer-size");
	if (profiler->count)
		return funcprof_error("a tree needs every call timed; leave out --count");
	profiler->workload.quiet_command = live->format != FORMAT_TABLE;
	return choose_roots(profiler) ?:
	       (options->output ? funcprof_check_side_output(options->output) : 0) ?:
	       funcprof_profiler_check(profiler) ?: funcprof_profiler_prepare(profiler) ?:
	       funcprof_set_slow_threshold(live->threshold_ns) ?:
	       funcprof_set_tree_calls(options->calls);
}

/* The header line is kept once. */
static void keep_text(struct watching *watching, const char *text, u64 count)
{
	const char *rows = strchrnul(text, '\n');

	if (!watching->saved.count)
		funcprof_strings_addf(&watching->saved, "%.*s", (int)(rows - text), text);
	if (!*rows || !rows[1])
		return;
	if (watching->saved_bytes + strlen(rows) > MAX_SAVED_BYTES) {
		watching->unsaved += count;
		return;
	}
	watching->saved_bytes += strlen(rows);
	funcprof_strings_addf(&watching->saved, "%.*s", (int)strlen(rows + 1) - 1, rows + 1);
}

static int print_new(struct watching *watching)
{
	struct steps steps __free(steps) = {};
	u64 count;

	if (funcprof_take_trees(watching->latest, true))
		return -1;
	funcprof_type_trees(watching->debug, watching->latest);
	if (funcprof_read_steps(&steps, watching->latest))
		return -1;
	funcprof_print_trees(&watching->stream, &steps, watching->options->fold_ns);

	count = steps.count ? steps.items[steps.count - 1].call - steps.items->call + 1 : 0;
	watching->count += count;
	if (watching->options->output)
		keep_text(watching, funcprof_section(watching->latest, TREES_SECTION)->text, count);
	return 0;
}

static void explain_none(const struct live *live, const struct profile *profile)
{
	const struct filter roots = { .include = live->profiler.roots };
	char longest[UNITS_MAX], threshold[UNITS_MAX];
	u64 calls = 0, max_ns = 0;

	for (size_t i = 0; i < profile->nr_functions; i++) {
		const struct function *function = profile->functions[i];

		if (!funcprof_filter_passes(&roots, function->name, function->module))
			continue;
		calls += funcprof_completed(function->value);
		max_ns = max_u64(max_ns, function->value[METRIC_MAX]);
	}
	if (calls)
		funcprof_note("none of %llu calls took %s; the longest took %s", calls,
			      funcprof_format_duration(threshold, live->threshold_ns),
			      funcprof_format_duration(longest, max_ns));
	else
		funcprof_note("no call of those functions returned in the chosen tasks");
}

static int finish(struct live *live, struct watching *watching)
{
	const char *output = watching->options->output;
	struct profile *profile __free(profile) =
		funcprof_snapshot(&live->profiler, output ? SNAPSHOT_ALL : SNAPSHOT_BRIEF);

	if (!profile || funcprof_note_lost_trees(profile))
		return -1;
	if (!watching->count && !funcprof_get_u64(&profile->status, "lost_slow_trees"))
		explain_none(live, profile);
	if (watching->unsaved)
		funcprof_set(&profile->status, "lost_unsaved_trees", "%llu", watching->unsaved);
	funcprof_warn_of_losses(profile);
	if (!output)
		return 0;
	funcprof_set_section(profile, TREES_SECTION, funcprof_strings_join(&watching->saved, "\n"));
	funcprof_set(&profile->settings, SLOW_SETTING, "%llu", live->threshold_ns);
	return funcprof_save(profile, output);
}

static int watch(struct live *live, struct watching *watching)
{
	struct workload *workload = &live->profiler.workload;

	funcprof_begin_trees(&watching->stream);
	fflush(stdout);
	if (funcprof_profiler_start(&live->profiler) || funcprof_workload_start(workload))
		return -1;
	if (!workload->command && !workload->duration_ns)
		funcprof_note("watching; Ctrl-C stops");
	while (!fflush(stdout) &&
	       funcprof_workload_wait(workload, funcprof_now_ns() + POLL_NS, -1) != WAKE_END)
		if (print_new(watching))
			return -1;

	funcprof_signals_end_run();
	return funcprof_profiler_stop(&live->profiler) ?: print_new(watching) ?:
	       finish(live, watching);
}

int funcprof_slow_trees(struct live *live, const struct tree_options *options)
{
	const struct debug_options *debug_options = &live->profiler.selection.debug_options;
	struct watching watching = { .options = options, .stream = { stdout, live->format } };
	int result = -1;

	if (options->input)
		return show_saved(live, options);
	if (prepare(live, options))
		return -1;
	watching.latest = funcprof_profile_new("the running kernel");
	funcprof_describe_kernel(&watching.latest->status);
	funcprof_note_modules(&watching.latest->build_ids);
	watching.debug = funcprof_debug_open(debug_options, watching.latest, TARGET_PROFILE);
	if (watching.debug && !funcprof_check_named_vmlinux(watching.debug))
		result = watch(live, &watching);

	funcprof_debug_close(watching.debug);
	funcprof_profile_free(watching.latest);
	funcprof_strings_free(&watching.saved);
	return result;
}
