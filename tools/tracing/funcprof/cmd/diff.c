// SPDX-License-Identifier: GPL-2.0
/* funcprof diff: what got slower, faster, appeared or went. */
#include <string.h>

#include "base/text.h"
#include "base/units.h"
#include "cmd/shared.h"
#include "profile/groups.h"
#include "profile/stats.h"
#include "view/changes.h"
#include "view/summary.h"

#define MAX_FAILURES_NAMED 20

struct diff {
	struct strings names[NR_SIDES];	/* files and folders */
	struct time_range ranges[NR_SIDES];
	enum side side;			/* that of the last --before or --after; NR_SIDES if none */
	struct change_view view;
	struct filter filter;
	struct keys metrics;
	u64 min_change;
	const char *min_change_text;
	double fail_above;		/* negative if not given */

	struct comparison comparison;
	u64 interval_ns[NR_SIDES];	/* how long each run is, if they are a monitor's; or 0 */
};

enum {
	OPTION_METRIC = OPTION_LONG_ONLY, OPTION_TOP, OPTION_FAIL_ABOVE, OPTION_MIN_CHANGE,
	OPTION_NO_NOISE, OPTION_SECTION, OPTION_MIN_HITS, OPTION_BEFORE, OPTION_AFTER,
	OPTION_SINCE, OPTION_UNTIL,
};

static int wrong_inputs(void)
{
	return funcprof_error("give two profiles: funcprof diff BEFORE AFTER\n%s",
			      "or two sets: funcprof diff --before FILE... --after FILE...");
}

static error_t parse_inputs(struct diff *diff, int key, char *arg, const struct argp_state *state)
{
	switch (key) {
	case OPTION_BEFORE:
	case OPTION_AFTER:
		if (diff->side == NR_SIDES && state->arg_num)
			return wrong_inputs();
		diff->side = key == OPTION_BEFORE ? BEFORE : AFTER;
		funcprof_strings_add(&diff->names[diff->side], arg);
		return 0;
	case OPTION_SINCE:
	case OPTION_UNTIL:
		if (diff->side == NR_SIDES)
			return funcprof_error("put --since and --until after the %s",
					      "--before DIR or --after DIR");
		return key == OPTION_SINCE ?
		       funcprof_parse_date("--since", arg, &diff->ranges[diff->side].since_ns) :
		       funcprof_parse_until(arg, &diff->ranges[diff->side]);
	case ARGP_KEY_ARG:
		if (diff->side == NR_SIDES && state->arg_num >= NR_SIDES)
			return wrong_inputs();
		funcprof_strings_add(&diff->names[diff->side == NR_SIDES ? state->arg_num :
						  diff->side], arg);
		return 0;
	}
	return ARGP_ERR_UNKNOWN;
}

static error_t parse(int key, char *arg, struct argp_state *state)
{
	struct diff *diff = state->input;

	switch (key) {
	case ARGP_KEY_INIT:
		state->child_inputs[0] = &diff->filter;
		state->child_inputs[1] = &diff->view.format;
		return 0;
	case OPTION_METRIC:
		diff->metrics.count = 0;
		if (funcprof_parse_keys("--metric", arg, &diff->metrics))
			return -1;
		if (diff->metrics.count > 1 || diff->metrics.items[0] >= NR_METRICS)
			return funcprof_error("--metric takes one figure, such as avg or hits");
		return 0;
	case OPTION_TOP:
		return funcprof_parse_number("--top", arg, 0, U64_MAX, &diff->view.top);
	case OPTION_FAIL_ABOVE:
		return funcprof_parse_percent("--fail-above", arg, &diff->fail_above);
	case OPTION_MIN_CHANGE:
		diff->min_change_text = arg;
		return 0;
	case OPTION_MIN_HITS:
		return funcprof_parse_number("--min-hits", arg, 0, U64_MAX,
					     &diff->comparison.min_hits);
	case OPTION_NO_NOISE:
		diff->view.no_noise = true;
		return 0;
	case OPTION_SECTION:
		diff->view.section = arg;
		return 0;
	case ARGP_KEY_END:
		if (!diff->names[BEFORE].count || !diff->names[AFTER].count)
			return wrong_inputs();
		if (diff->view.section && funcprof_is_filtering(&diff->filter))
			return funcprof_error("-f, -x and -m pick functions; leave out --section");
		return 0;
	}
	return parse_inputs(diff, key, arg, state);
}

static const struct argp argp = {
	.options = (const struct argp_option[]){
		{ "before", OPTION_BEFORE, "FILE...", 0,
		  "The earlier runs, or a folder of funcprof monitor", 0 },
		{ "after", OPTION_AFTER, "FILE...", 0, "The later ones", 0 },
		{ "since", OPTION_SINCE, "TIME", 0,
		  "Of the folder just named, the intervals from 03:00, or from 2h ago", 0 },
		{ "until", OPTION_UNTIL, "TIME", 0, "And those that began before this", 0 },
		{ "metric", OPTION_METRIC, "KEY", 0,
		  "The figure to compare: total (the default), avg, self, hits, p99, ...", 0 },
		{ "section", OPTION_SECTION, "NAME", 0,
		  "Only this table of a collector, such as lock_waits", 0 },
		{ "top", OPTION_TOP, "N", 0, "Show the N largest changes", 0 },
		{ "min-change", OPTION_MIN_CHANGE, "TIME", 0, "Ignore smaller changes", 0 },
		{ "min-hits", OPTION_MIN_HITS, "N", 0, "Ignore those with fewer calls a run", 0 },
		{ "no-noise", OPTION_NO_NOISE, NULL, 0, "Leave out changes within the noise", 0 },
		{ "fail-above", OPTION_FAIL_ABOVE, "PERCENT", 0,
		  "Exit with 1 if a function rose by more than this, and more than its noise", 0 },
		{}
	},
	.parser = parse,
	.args_doc = "BEFORE AFTER\n--before FILE... --after FILE...",
	.doc = "Show what got slower or faster, appeared or went, largest first.\vExamples:\n"
	       "  funcprof diff old.data new.data\n"
	       "  funcprof diff --metric avg -f 'ext4_*' old.data new.data\n"
	       "  funcprof diff --section lock_waits old.data new.data\n"
	       "  funcprof diff --fail-above 10% --before old.*.data --after new.*.data",
	.children = (const struct argp_child[]){
		{ .argp = &funcprof_filter_argp }, { .argp = &funcprof_format_argp }, {}
	},
};

/* The run at @index, counting through both sides; or NULL after the last. */
static const struct profile *run_at(const struct comparison *comparison, size_t index)
{
	const struct runs *before = &comparison->sides[BEFORE], *after = &comparison->sides[AFTER];

	if (index < before->count)
		return before->items[index];
	return index - before->count < after->count ? after->items[index - before->count] : NULL;
}

static void drop_small_changes(struct comparison *comparison, u64 min_change)
{
	size_t kept = 0;

	for (size_t i = 0; i < comparison->count; i++)
		if (comparison->changes[i].size >= min_change)
			comparison->changes[kept++] = comparison->changes[i];
	comparison->count = kept;
}

static int check_limit(const struct diff *diff)
{
	const struct comparison *comparison = &diff->comparison;
	const struct change *worst = NULL;
	struct strings lines __free(strings) = {};
	size_t count = 0;

	for (size_t i = 0; i < comparison->count && diff->fail_above >= 0; i++) {
		char *line __free(free) = NULL;
		const struct change *change = &comparison->changes[i];

		if (change->verdict != VERDICT_UP || change->size * 100.0 <=
		    diff->fail_above * change->before->value[comparison->metric])
			continue;
		worst = worst ?: change;
		if (count++ < MAX_FAILURES_NAMED) {
			line = funcprof_describe_change(change, comparison->metric);
			funcprof_strings_add(&lines, line);
		}
	}
	if (!worst)
		return 0;
	funcprof_note("%s rose by more than %g%% in %zu %s%s; most in %s",
		      funcprof_metric_names[comparison->metric], diff->fail_above, count,
		      diff->view.section ? "row" : "function", count == 1 ? "" : "s",
		      worst->after->name);
	for (size_t i = 0; i < lines.count; i++)
		funcprof_note("  %s", lines.items[i]);
	if (count > lines.count)
		funcprof_note("  and %zu more", count - lines.count);
	return EXIT_FINDING;
}

static int check_run(const struct diff *diff, const struct profile *profile)
{
	enum metric metric = diff->comparison.metric;

	if (!funcprof_has(profile, metric) ||
	    (!(METRICS_COUNTS & BIT(metric)) && !funcprof_is_timed(profile)))
		return funcprof_error("%s has no %s; choose another --metric", profile->name,
				      funcprof_metric_names[metric]);
	/* A job that recorded nothing must not pass for one that got no slower. */
	if (diff->fail_above >= 0 && !profile->nr_functions && !diff->view.section)
		return funcprof_error("%s has no calls, so --fail-above has nothing to judge",
				      profile->name);
	funcprof_warn_of_losses(profile);
	if (diff->view.format != FORMAT_TABLE)
		funcprof_note_estimates(profile);
	return 0;
}

/* The section @name of the first run, if all have it and its rows can be compared. */
static const struct section *comparable(const struct comparison *comparison, const char *name)
{
	const struct section *section = funcprof_section(run_at(comparison, 0), name);
	const struct profile *run;

	for (size_t i = 0; (run = run_at(comparison, i)); i++)
		if (!funcprof_section(run, name))
			return NULL;
	return section->kind && section->kind->keys ? section : NULL;
}

/* Gives @part, for each run of @diff, a profile of the rows of its section that is like @first. */
static int take_section(struct comparison *part, const struct diff *diff,
			const struct section *first)
{
	char *common __free(free) = funcprof_strdup(first->kind->keys);
	const struct table_kind *kind;
	const struct descriptor *descriptor = funcprof_descriptor_of(first->name, &kind);
	const struct comparison *whole = &diff->comparison;
	struct strings keys __free(strings) = {};
	const struct profile *run;

	*part = (struct comparison){ .metric = whole->metric, .filter = whole->filter,
				     .min_hits = whole->min_hits };
	for (size_t i = 0; (run = run_at(whole, i)); i++) {
		if (funcprof_check_tables(run, descriptor))
			return -1;
		if (kind == descriptor->tables || diff->view.section)
			funcprof_warn_of_collector(run, descriptor);
		funcprof_strings_free(&keys);
		funcprof_common_columns(&keys, common, first, funcprof_section(run, first->name));
		free(common);
		common = funcprof_strings_join(&keys, " ");
	}
	for (size_t i = 0; (run = run_at(whole, i)); i++)
		funcprof_runs_add(&part->sides[i >= whole->sides[BEFORE].count],
				  funcprof_table_as_profile(run, funcprof_section(run, first->name),
							    &keys));
	return 0;
}

static bool all_have_metric(const struct comparison *comparison)
{
	const struct profile *run;

	for (size_t i = 0; (run = run_at(comparison, i)); i++)
		if (!funcprof_has(run, comparison->metric))
			return false;
	return true;
}

/* Prints the changes in each collector's tables for people, or adds them to @json. */
static int show_sections(const struct diff *diff, json_t *json)
{
	const struct profile *last = diff->comparison.sides[AFTER].items[0];

	for (size_t i = 0; i < last->nr_sections && !funcprof_is_filtering(&diff->filter); i++) {
		const struct section *section = comparable(&diff->comparison,
							   last->sections[i]->name);
		struct change_view view = diff->view;
		struct comparison part;

		if (!section || section->kind->minor)
			continue;
		if (take_section(&part, diff, section))
			return -1;
		if (!diff->metrics.count && !diff->min_change_text)
			part.metric = METRIC_TOTAL;
		view.section = section->name;
		if (all_have_metric(&part)) {
			funcprof_compare(&part);
			drop_small_changes(&part, diff->min_change);
			if (json) {
				json_object_set_new(json, section->name,
						    funcprof_changes_json(&part, &view));
			} else {
				putchar('\n');
				funcprof_print_changes(&part, &view, NULL);
			}
		}
		funcprof_comparison_free(&part);
	}
	return 0;
}

static int show_all(const struct diff *diff)
{
	json_t *head __free(json) = json_pack("{s{}}", "sections");
	json_t *sections = json_object_get(head, "sections");
	struct strings doubts __free(strings) = {};

	if (diff->view.format == FORMAT_JSON && show_sections(diff, sections))
		return -1;
	funcprof_print_changes(&diff->comparison, &diff->view,
			       json_object_size(sections) ? head : NULL);
	if (diff->view.format == FORMAT_TABLE)
		return show_sections(diff, NULL);

	funcprof_describe_doubts(&diff->comparison, &doubts);
	for (size_t i = 0; i < doubts.count; i++)
		funcprof_note("%s", doubts.items[i]);
	return 0;
}

static int choose_section(struct diff *diff)
{
	const struct profile *last = diff->comparison.sides[AFTER].items[0];
	const char *names[PROFILE_MAX_SECTIONS + 1] = {};
	struct comparison part;
	size_t count = 0;

	for (size_t i = 0; i < last->nr_sections; i++)
		if (comparable(&diff->comparison, last->sections[i]->name))
			names[count++] = last->sections[i]->name;
	if (!count)
		return funcprof_error("no collector has data in both profiles; %s",
				      "record both with --locks, --waits, --irqs or the like");
	if (funcprof_choose("--section", diff->view.section, names) < 0 ||
	    take_section(&part, diff, comparable(&diff->comparison, diff->view.section)))
		return -1;
	funcprof_comparison_free(&diff->comparison);
	diff->comparison = part;
	return 0;
}

static int load_side(struct diff *diff, enum side side)
{
	struct strings files __free(strings) = {}, seen __free(strings) = {};
	bool intervals = true;

	for (size_t i = 0; i < diff->names[side].count; i++)
		if (funcprof_add_inputs(&files, diff->names[side].items[i], diff->ranges[side]))
			return -1;
	if (files.count > MAX_RUNS)
		return funcprof_error("%zu profiles on one side pass the limit of %d; %s",
				      files.count, MAX_RUNS, "name fewer, or use --since");
	for (size_t i = 0; i < files.count; i++) {
		char *real __free(free) = realpath(files.items[i], NULL);
		struct profile *run;

		/* A copy of a run would pass for a sign that runs do not differ. */
		if (funcprof_strings_has(&seen, real ?: files.items[i]))
			return funcprof_error("%s is named twice on one side; leave one out",
					      files.items[i]);
		funcprof_strings_add(&seen, real ?: files.items[i]);
		intervals &= !!funcprof_interval_start(files.items[i]);
		run = funcprof_load(files.items[i]);
		if (!run)
			return -1;
		funcprof_runs_add(&diff->comparison.sides[side], run);
	}
	if (intervals)
		diff->interval_ns[side] =
			funcprof_keep_like_intervals(&diff->comparison.sides[side]);
	return 0;
}

static int choose_metric(struct diff *diff)
{
	struct comparison *comparison = &diff->comparison;
	u64 compensate = funcprof_get_u64(&run_at(comparison, 0)->status, "compensate");
	const struct profile *run;
	bool mixed = false;

	comparison->metric = METRIC_TOTAL;
	for (size_t i = 0; (run = run_at(comparison, i)); i++) {
		if (!funcprof_is_timed(run))
			comparison->metric = METRIC_HITS;
		mixed |= funcprof_get_u64(&run->status, "compensate") != compensate;
	}
	if (diff->metrics.count)
		comparison->metric = diff->metrics.items[0];
	for (size_t i = 0; (run = run_at(comparison, i)); i++)
		if (check_run(diff, run))
			return -1;

	if (METRICS_COUNTS & BIT(comparison->metric))
		return funcprof_parse_number("--min-change", diff->min_change_text ?: "0", 0,
					     U64_MAX, &diff->min_change);
	if (mixed)
		funcprof_warn("only one of the profiles has the profiler's own cost taken out");
	return funcprof_parse_duration("--min-change", diff->min_change_text ?: "0", NSEC_PER_USEC,
				       &diff->min_change);
}

/* The other patterns' rows are still judged, but a mistyped one must not go unnoticed. */
static void name_unmatched(const struct comparison *comparison)
{
	const struct strings *patterns = &comparison->filter->include;

	for (size_t i = 0; i < patterns->count; i++)
		if (!funcprof_has_match(comparison->sides[BEFORE].mean, patterns->items[i]))
			funcprof_require_match(comparison->sides[AFTER].mean, patterns->items[i]);
}

static int compare(struct diff *diff)
{
	struct comparison *comparison = &diff->comparison;

	comparison->filter = &diff->filter;
	if (load_side(diff, BEFORE) || load_side(diff, AFTER) ||
	    (diff->view.section && choose_section(diff)) || choose_metric(diff))
		return -1;
	if (diff->interval_ns[BEFORE] && diff->interval_ns[AFTER] &&
	    !funcprof_are_like_lengths(diff->interval_ns[BEFORE], diff->interval_ns[AFTER]))
		funcprof_warn("the two sides' intervals differ in length; use --metric avg");
	funcprof_compare(comparison);
	if (!comparison->count && comparison->too_rare)
		return funcprof_error("no row has %llu hits in a run; lower --min-hits",
				      comparison->min_hits);
	if (!comparison->count &&
	    funcprof_require_matches(comparison->sides[AFTER].mean, &diff->filter))
		return -1;
	name_unmatched(comparison);
	drop_small_changes(comparison, diff->min_change);
	return show_all(diff) ?: check_limit(diff);
}

static int run(int argc, char **argv)
{
	struct diff diff = { .side = NR_SIDES, .fail_above = -1 };
	int result = funcprof_parse_args(&argp, argc, argv, &diff) ?: compare(&diff);

	funcprof_comparison_free(&diff.comparison);
	funcprof_strings_free(&diff.names[BEFORE]);
	funcprof_strings_free(&diff.names[AFTER]);
	funcprof_filter_free(&diff.filter);
	return result;
}

FUNCPROF_VERB(diff, "Show what changed between two profiles, or two sets of runs", &argp, run,
	      funcprof_key_values);
