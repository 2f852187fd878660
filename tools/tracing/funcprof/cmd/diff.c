// SPDX-License-Identifier: GPL-2.0
/* funcprof diff: what got slower, faster, appeared or went. */
#include <limits.h>
#include <stdlib.h>

#include "base/text.h"
#include "base/units.h"
#include "cmd/shared.h"
#include "profile/diff.h"
#include "profile/groups.h"
#include "profile/merge.h"
#include "profile/stats.h"
#include "view/summary.h"

struct diff {
	const char *files[2], *section;
	enum format format;
	struct filter filter;
	struct keys metrics;
	u64 top, min_change;
	const char *min_change_text;
	double fail_above;		/* negative if not given */
	bool no_noise;

	struct profile *before, *after;
	enum metric metric;
	struct change *changes;
	size_t count;
	const int *keys;		/* the columns in use */
	char *text;
};

enum {
	OPTION_METRIC = OPTION_LONG_ONLY, OPTION_TOP, OPTION_FAIL_ABOVE, OPTION_MIN_CHANGE,
	OPTION_NO_NOISE, OPTION_SECTION,
};

static bool has_filter(const struct diff *diff)
{
	return diff->filter.include.count || diff->filter.exclude.count ||
	       diff->filter.modules.count;
}

static error_t parse(int key, char *arg, struct argp_state *state)
{
	struct diff *diff = state->input;

	switch (key) {
	case ARGP_KEY_INIT:
		state->child_inputs[0] = &diff->filter;
		state->child_inputs[1] = &diff->format;
		return 0;
	case OPTION_METRIC:
		diff->metrics.count = 0;
		if (funcprof_parse_keys("--metric", arg, &diff->metrics))
			return -1;
		if (diff->metrics.count > 1 || diff->metrics.items[0] >= NR_METRICS)
			return funcprof_error("--metric takes one figure, such as avg or hits");
		return 0;
	case OPTION_TOP:
		return funcprof_parse_number("--top", arg, 1, U64_MAX, &diff->top);
	case OPTION_FAIL_ABOVE:
		return funcprof_parse_percent("--fail-above", arg, &diff->fail_above);
	case OPTION_MIN_CHANGE:
		diff->min_change_text = arg;
		return 0;
	case OPTION_NO_NOISE:
		diff->no_noise = true;
		return 0;
	case OPTION_SECTION:
		diff->section = arg;
		return 0;
	case ARGP_KEY_ARG:
		if (state->arg_num < ARRAY_SIZE(diff->files))
			diff->files[state->arg_num] = arg;
		return 0;
	case ARGP_KEY_END:
		if (state->arg_num != ARRAY_SIZE(diff->files))
			return funcprof_error("give two profiles: funcprof diff BEFORE AFTER");
		if (diff->section && has_filter(diff))
			return funcprof_error("-f, -x and -m pick functions; leave out --section");
		return 0;
	}
	return ARGP_ERR_UNKNOWN;
}

static const struct argp argp = {
	.options = (const struct argp_option[]){
		{ "metric", OPTION_METRIC, "KEY", 0,
		  "The figure to compare: total (the default), avg, self, hits, p99, ...", 0 },
		{ "section", OPTION_SECTION, "NAME", 0,
		  "Only this table of a collector, such as lock_waits", 0 },
		{ "top", OPTION_TOP, "N", 0, "Show the N largest changes", 0 },
		{ "min-change", OPTION_MIN_CHANGE, "TIME", 0, "Ignore smaller changes", 0 },
		{ "no-noise", OPTION_NO_NOISE, NULL, 0, "Leave out changes within the noise", 0 },
		{ "fail-above", OPTION_FAIL_ABOVE, "PERCENT", 0,
		  "Exit with 1 if a function rose by more than this, and more than its noise", 0 },
		{}
	},
	.parser = parse,
	.args_doc = "BEFORE AFTER",
	.doc = "Show what got slower or faster, appeared or went, largest first.\vExamples:\n"
	       "  funcprof diff old.data new.data\n"
	       "  funcprof diff --metric avg -f 'ext4_*' old.data new.data\n"
	       "  funcprof diff --section lock_waits old.data new.data\n"
	       "  funcprof diff --fail-above 10% --min-change 1ms old.data new.data",
	.children = (const struct argp_child[]){
		{ .argp = &funcprof_filter_argp }, { .argp = &funcprof_format_argp }, {}
	},
};

enum {
	DIFF_FUNCTION, DIFF_MODULE, DIFF_OFFSET, DIFF_METRIC, DIFF_VERDICT, DIFF_BEFORE, DIFF_AFTER,
	DIFF_CHANGE, DIFF_PERCENT, DIFF_NOISE, DIFF_HITS_BEFORE, DIFF_HITS_AFTER, NR_DIFF_COLUMNS
};

static bool is_count(const struct diff *diff)
{
	return METRICS_COUNTS & BIT(diff->metric);
}

static struct cell value_cell(const struct function *function, enum metric metric)
{
	return (struct cell){ .number = function ? function->value[metric] : 0,
			      .missing = !function };
}

static void get_cell(void *data, size_t row, size_t column, struct cell *cell)
{
	static const char *const verdicts[][2] = {
		[VERDICT_SAME] = { "same", "same" }, [VERDICT_NOISE] = { "noise", "noise" },
		[VERDICT_UP] = { "slower", "more" }, [VERDICT_DOWN] = { "faster", "fewer" },
		[VERDICT_NEW] = { "new", "new" }, [VERDICT_GONE] = { "gone", "gone" },
		[VERDICT_PARTIAL] = { "partial", "partial" },
	};
	static const enum style styles[] = {
		[VERDICT_NOISE] = STYLE_DIM, [VERDICT_UP] = STYLE_RED, [VERDICT_DOWN] = STYLE_GREEN,
		[VERDICT_NEW] = STYLE_YELLOW, [VERDICT_GONE] = STYLE_YELLOW,
		[VERDICT_PARTIAL] = STYLE_DIM,
	};
	struct diff *diff = data;
	const struct change *change = &diff->changes[row];
	const struct function *function = funcprof_changed(change);
	struct cell before = value_cell(change->before, diff->metric);
	s64 delta = (s64)min_u64(change->size, LLONG_MAX) * (change->rose ? 1 : -1);
	enum style style = styles[change->verdict];
	const struct cell cells[] = {
		{ .text = function->name },
		{ .text = function->module, .missing = diff->after->stock },
		{ .number = function->offset, .missing = diff->after->stock },
		{ .text = funcprof_metric_names[diff->metric] },
		{ .text = verdicts[change->verdict][is_count(diff)], .style = style },
		before,
		value_cell(change->after, diff->metric),
		{ .change = delta, .style = style },
		{ .real = 100.0 * delta / (before.number ?: 1),
		  .missing = !before.number || !change->after },
		{ .number = round_sat(change->noise), .missing = change->noise < 0 },
		value_cell(change->before, METRIC_HITS),
		value_cell(change->after, METRIC_HITS),
	};

	*cell = cells[diff->keys[column]];
	if (diff->keys[column] == DIFF_FUNCTION &&
	    (diff->format == FORMAT_TABLE || diff->section)) {
		free(diff->text);
		diff->text = funcprof_display_name(function);
		cell->text = diff->text;
	}
}

static void print_heading(const struct diff *diff)
{
	size_t verdicts[NR_VERDICTS] = {};

	for (size_t i = 0; i < diff->count; i++)
		verdicts[diff->changes[i].verdict]++;
	funcprof_print_comment(STYLE_DIM, "%s%s%s from %s to %s", diff->section ?: "",
			       diff->section ? ": " : "", funcprof_metric_names[diff->metric],
			       diff->before->name, diff->after->name);
	funcprof_print_comment(STYLE_DIM, "%zu up, %zu down, %zu new, %zu gone, %zu %s, %zu same",
			       verdicts[VERDICT_UP], verdicts[VERDICT_DOWN], verdicts[VERDICT_NEW],
			       verdicts[VERDICT_GONE], verdicts[VERDICT_NOISE], "within the noise",
			       verdicts[VERDICT_SAME]);
	if (verdicts[VERDICT_PARTIAL])
		funcprof_print_comment(STYLE_DIM,
				       "%zu partial, and so not judged: --overhead unhooked them part-way.",
				       verdicts[VERDICT_PARTIAL]);
	if (funcprof_is_sampled(diff->before) || funcprof_is_sampled(diff->after))
		funcprof_print_comment(STYLE_DIM, "Sampled: %s",
				       "times are estimates, and the noise includes their error.");
	if (diff->after->stock)
		funcprof_print_comment(STYLE_DIM, "With the stock profiler's figures: %s",
				       "no self time, percentiles or modules.");
	putchar('\n');
}

/* @hidden has a bit for each verdict to leave out. */
static void keep_changes(struct diff *diff, u64 min_change, unsigned int hidden)
{
	size_t kept = 0;

	for (size_t i = 0; i < diff->count; i++)
		if (diff->changes[i].size >= min_change &&
		    !(hidden & BIT(diff->changes[i].verdict)))
			diff->changes[kept++] = diff->changes[i];
	diff->count = kept;
}

/* Prints them, in JSON after the members of @head; or with @quiet, only returns their JSON. */
static json_t *show_changes(struct diff *diff, json_t *head, bool quiet)
{
	static const int for_people[] = {
		DIFF_VERDICT, DIFF_CHANGE, DIFF_PERCENT, DIFF_NOISE, DIFF_BEFORE, DIFF_AFTER,
		DIFF_HITS_BEFORE, DIFF_HITS_AFTER, DIFF_FUNCTION,
	};
	enum cell_type figure = is_count(diff) ? CELL_COUNT : CELL_DURATION;
	const struct column all[NR_DIFF_COLUMNS] = {
		{ diff->section ? "key" : "function", CELL_TEXT },
		{ "module", CELL_TEXT }, { "offset", CELL_COUNT },
		{ "metric", CELL_TEXT }, { "verdict", CELL_TEXT }, { "before", figure },
		{ "after", figure }, { "change", is_count(diff) ? CELL_COUNT_CHANGE : CELL_CHANGE },
		{ "change_percent", CELL_PERCENT_CHANGE }, { "noise", figure },
		{ "hits_before", CELL_COUNT }, { "hits_after", CELL_COUNT },
	};
	bool people = diff->format == FORMAT_TABLE;
	struct column columns[NR_DIFF_COLUMNS];
	int keys[NR_DIFF_COLUMNS];
	struct table table = { .columns = columns, .get = get_cell, .data = diff, .name = "changes",
			       .head = head };
	json_t *rows = NULL;

	for (size_t i = 0; i < (people ? ARRAY_SIZE(for_people) : NR_DIFF_COLUMNS); i++) {
		int key = people ? for_people[i] : (int)i;

		if (diff->section && (key == DIFF_MODULE || key == DIFF_OFFSET))
			continue;
		keys[table.nr_columns] = key;
		columns[table.nr_columns++] = all[key];
	}
	funcprof_start_pager();
	if (people)
		print_heading(diff);
	keep_changes(diff, 0, (people ? BIT(VERDICT_SAME) : 0) |
			      (diff->no_noise ? BIT(VERDICT_NOISE) : 0));
	table.nr_rows = min_u64(diff->count, diff->top ?: U64_MAX);
	diff->keys = keys;
	if (quiet)
		rows = funcprof_table_json(&table);
	else
		funcprof_table_print(&table, diff->format, stdout);
	diff->keys = NULL;
	return rows;
}

static int check_limit(const struct diff *diff)
{
	const struct function *worst = NULL;
	size_t count = 0;

	for (size_t i = 0; i < diff->count && diff->fail_above >= 0; i++) {
		const struct change *change = &diff->changes[i];

		if (change->verdict != VERDICT_UP ||
		    change->size * 100.0 <= diff->fail_above * change->before->value[diff->metric])
			continue;
		worst = worst ?: change->after;
		count++;
	}
	if (!worst)
		return 0;
	funcprof_note("%s rose by more than %g%% in %zu %s%s; most in %s",
		      funcprof_metric_names[diff->metric], diff->fail_above, count,
		      diff->section ? "row" : "function", count == 1 ? "" : "s", worst->name);
	return EXIT_FINDING;
}

static int check_profile(const struct diff *diff, const struct profile *profile)
{
	if (!funcprof_has(profile, diff->metric) ||
	    (!is_count(diff) && !funcprof_is_timed(profile)))
		return funcprof_error("%s has no %s; choose another --metric", profile->name,
				      funcprof_metric_names[diff->metric]);
	/* A job that recorded nothing must not pass for one that got no slower. */
	if (diff->fail_above >= 0 && !profile->nr_functions && !diff->section)
		return funcprof_error("%s has no calls, so --fail-above has nothing to judge",
				      profile->name);
	funcprof_warn_of_losses(profile);
	if (diff->format != FORMAT_TABLE)
		funcprof_note_estimates(profile);
	return 0;
}

static void find_changes(struct diff *diff)
{
	diff->changes = funcprof_diff(diff->before, diff->after, diff->metric, &diff->filter,
				      &diff->count);
}

static void free_results(struct diff *diff)
{
	free(diff->changes);
	free(diff->text);
	funcprof_profile_free(diff->before);
	funcprof_profile_free(diff->after);
}

/* The section @name of the later profile, if both have it and its rows can be compared. */
static const struct section *comparable(const struct diff *diff, const char *name)
{
	const struct section *section = funcprof_section(diff->after, name);

	return section && section->kind && section->kind->keys &&
	       funcprof_section(diff->before, name) ? section : NULL;
}

/* Gives @part, in place of the two profiles, the rows of their sections @name. */
static int take_section(struct diff *part, const struct diff *diff, const char *name)
{
	const struct section *a = funcprof_section(diff->before, name), *b = comparable(diff, name);
	const struct table_kind *kind;
	const struct descriptor *descriptor = funcprof_descriptor_of(name, &kind);
	struct strings keys __free(strings) = {};

	if (funcprof_check_tables(diff->before, descriptor) ||
	    funcprof_check_tables(diff->after, descriptor))
		return -1;
	if (kind == descriptor->tables || diff->section) {
		funcprof_warn_of_collector(diff->before, descriptor);
		funcprof_warn_of_collector(diff->after, descriptor);
	}
	funcprof_common_columns(&keys, kind->keys, a, b);
	*part = *diff;
	part->section = name;
	part->changes = NULL;
	part->text = NULL;
	part->before = funcprof_table_as_profile(diff->before, a, &keys);
	part->after = funcprof_table_as_profile(diff->after, b, &keys);
	return 0;
}

/* Prints the changes in each collector's tables for people, or adds them to @json. */
static int show_sections(const struct diff *diff, json_t *json)
{
	for (size_t i = 0; i < diff->after->nr_sections && !has_filter(diff); i++) {
		const struct section *section = comparable(diff, diff->after->sections[i]->name);
		struct diff part;

		if (!section || section->kind->minor)
			continue;
		if (take_section(&part, diff, section->name))
			return -1;
		if (!diff->metrics.count && !diff->min_change_text)
			part.metric = METRIC_TOTAL;
		if (part.before->metrics & part.after->metrics & BIT(part.metric)) {
			find_changes(&part);
			keep_changes(&part, part.min_change, 0);
			if (!json)
				putchar('\n');
			json_object_set_new(json, section->name, show_changes(&part, NULL, json));
		}
		free_results(&part);
	}
	return 0;
}

static int show_all(struct diff *diff)
{
	json_t *head __free(json) = json_pack("{s{}}", "sections");
	json_t *sections = json_object_get(head, "sections");
	int result = diff->format == FORMAT_JSON ? show_sections(diff, sections) : 0;

	if (!result)
		show_changes(diff, json_object_size(sections) ? head : NULL, false);
	return diff->format == FORMAT_TABLE ? show_sections(diff, NULL) : result;
}

static int choose_section(struct diff *diff)
{
	const char *names[PROFILE_MAX_SECTIONS + 1] = {};
	struct diff part;
	size_t count = 0;

	for (size_t i = 0; i < diff->after->nr_sections; i++)
		if (comparable(diff, diff->after->sections[i]->name))
			names[count++] = diff->after->sections[i]->name;
	if (!count)
		return funcprof_error("no collector has data in both profiles; %s",
				      "record both with --locks, --waits, --irqs or the like");
	if (funcprof_choose("--section", diff->section, names) < 0 ||
	    take_section(&part, diff, diff->section))
		return -1;
	free_results(diff);
	*diff = part;
	return 0;
}

static int compare(struct diff *diff)
{
	diff->before = funcprof_load(diff->files[0]);
	diff->after = diff->before ? funcprof_load(diff->files[1]) : NULL;
	if (!diff->after || (diff->section && choose_section(diff)))
		return -1;
	diff->metric = funcprof_is_timed(diff->before) && funcprof_is_timed(diff->after) ?
		       METRIC_TOTAL : METRIC_HITS;
	if (diff->metrics.count)
		diff->metric = diff->metrics.items[0];
	if (check_profile(diff, diff->before) || check_profile(diff, diff->after))
		return -1;
	if (diff->min_change_text &&
	    (is_count(diff) ?
	     funcprof_parse_number("--min-change", diff->min_change_text, 0, U64_MAX,
				   &diff->min_change) :
	     funcprof_parse_duration("--min-change", diff->min_change_text, NSEC_PER_USEC,
				     &diff->min_change)))
		return -1;
	if (!is_count(diff) && funcprof_get_u64(&diff->before->status, "compensate") !=
			       funcprof_get_u64(&diff->after->status, "compensate"))
		funcprof_warn("only one of the profiles has the profiler's own cost taken out");

	funcprof_align(&diff->before, &diff->after);
	find_changes(diff);
	if (!diff->count && funcprof_require_matches(diff->after, &diff->filter))
		return -1;
	keep_changes(diff, diff->min_change, 0);
	return show_all(diff) ?: check_limit(diff);
}

static int run(int argc, char **argv)
{
	struct diff diff = { .fail_above = -1 };
	int result = funcprof_parse_args(&argp, argc, argv, &diff) ?: compare(&diff);

	free_results(&diff);
	funcprof_filter_free(&diff.filter);
	return result;
}

FUNCPROF_VERB(diff, "Show what changed between two profiles", &argp, run, funcprof_key_values);
