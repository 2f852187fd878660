// SPDX-License-Identifier: GPL-2.0
/* funcprof graph: the call tree, and one function's callers and callees. */
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/text.h"
#include "base/units.h"
#include "cmd/cmd.h"
#include "profile/folder.h"
#include "profile/pattern.h"
#include "profile/tree.h"
#include "view/summary.h"

#define DEFAULT_MIN_PERCENT 0.5

struct options {
	const char *input;
	const char *words[2];		/* the function and the file, in either order */
	enum format format;
	struct tree_query query;
	bool callers, callees, sort_given;
};

struct graph {
	struct tree tree;
	struct profile *pairs[2];	/* by direction: what sampled trees point into */
	enum metric sort;
	size_t first;			/* the node in the table's first row */
	bool has_runq;
	char *text;
};

enum { OPTION_CALLERS = OPTION_LONG_ONLY, OPTION_CALLEES, OPTION_DEPTH, OPTION_MIN_PERCENT };

static int parse_sort(struct options *options, const char *word)
{
	static const char *const names[] = { "total", "self", "sleep", "irq", "hits", NULL };
	static const enum metric metrics[] = {
		METRIC_TOTAL, METRIC_SELF, METRIC_SLEEP, METRIC_IRQ, METRIC_HITS
	};
	int choice = 0;

	while (names[choice] && strcmp(word, funcprof_metric_names[metrics[choice]]))
		choice++;
	if (!names[choice])
		choice = funcprof_choose("--sort key", word, names);
	if (choice < 0)
		return -1;
	options->query.sort = metrics[choice];
	options->sort_given = true;
	return 0;
}

static int one_function(const char *word)
{
	return funcprof_error("'%s': give one function, or a glob in quotes", word);
}

static error_t parse(int key, char *arg, struct argp_state *state)
{
	struct options *options = state->input;

	switch (key) {
	case ARGP_KEY_INIT:
		state->child_inputs[0] = &options->format;
		return 0;
	case 'i':
		options->input = arg;
		return 0;
	case 's':
		return parse_sort(options, arg);
	case OPTION_CALLERS:
		options->callers = true;
		return 0;
	case OPTION_CALLEES:
		options->callees = true;
		return 0;
	case OPTION_DEPTH:
		return funcprof_parse_number("--depth", arg, 0, U64_MAX, &options->query.max_depth);
	case OPTION_MIN_PERCENT:
		return funcprof_parse_percent("--min-percent", arg, &options->query.min_percent);
	case ARGP_KEY_ARG:
		if (options->words[1])
			return one_function(arg);
		options->words[!!options->words[0]] = arg;
		return 0;
	case 'f':
		if (options->query.pattern)
			return one_function(arg);
		options->query.pattern = arg;
		return 0;
	}
	return ARGP_ERR_UNKNOWN;
}

static const struct argp argp = {
	.options = (const struct argp_option[]){
		{ "input", 'i', "FILE", 0, "The profile (" PROFILE_DEFAULT_FILE ")", 0 },
		{ "function", 'f', "GLOB", 0, "The same as FUNCTION", 0 },
		{ "top-down", OPTION_CALLEES, NULL, 0, "Show what each function calls", 0 },
		{ "callees", 0, NULL, OPTION_ALIAS, NULL, 0 },
		{ "bottom-up", OPTION_CALLERS, NULL, 0, "Show what calls each function", 0 },
		{ "callers", 0, NULL, OPTION_ALIAS, NULL, 0 },
		{ "sort", 's', "total|self|sleep|irq|hits", 0, "The figure to go by", 0 },
		{ "depth", OPTION_DEPTH, "N", 0, "Show N levels below each root", 0 },
		{ "min-percent", OPTION_MIN_PERCENT, "PERCENT", 0,
		  "Hide smaller branches (0.5 in a table, else 0)", 0 },
		{}
	},
	.parser = parse,
	.args_doc = "[FILE] [FUNCTION]",
	.doc = "Print the call tree, or FUNCTION's callers and callees.\vExamples:\n"
	       "  funcprof graph --depth 3\n"
	       "  funcprof graph --bottom-up        who causes the most CPU time?\n"
	       "  funcprof graph --sort sleep       where do tasks wait?\n"
	       "  funcprof graph vfs_read",
	.children = (const struct argp_child[]){ { .argp = &funcprof_format_argp }, {} },
};

/* The name, after the lines that tie it to its parent. */
static char *draw_branch(const struct tree *tree, const struct tree_node *node)
{
	char *name __free(free) = funcprof_display_name(node->function);
	char *text = funcprof_asprintf("%*s%s", (int)node->depth * 3, "", name);

	for (const struct tree_node *at = node; at->depth; at = &tree->nodes[at->parent - 1]) {
		char *place = text + (at->depth - 1) * 3;

		if (at == node) {
			place[0] = at->last ? '`' : '|';
			place[1] = '-';
		} else if (!at->last) {
			place[0] = '|';
		}
	}
	return text;
}

/* What is left of the total after sleep and interrupts. */
static u64 cpu_ns(const struct tree_node *node)
{
	return sub_sat(node->total_ns, add_sat(node->sleep_ns, node->irq_ns));
}

static void get_drawn_cell(void *data, size_t row, size_t column, struct cell *cell)
{
	struct graph *graph = data;
	const struct tree_node *node = &graph->tree.nodes[graph->first + row];
	double value = funcprof_node_value(node, graph->sort);
	const struct cell figures[] = {
		{ .real = 100 * value / (graph->tree.whole ?: 1) },
		{ .number = node->total_ns }, { .number = node->self_ns },
		{ .number = node->sleep_ns },
		{ .number = node->hits, .missing = !node->hits },
		{ .number = node->runq_ns, .missing = !graph->has_runq },
		{ .number = cpu_ns(node) },
	};

	if (column < ARRAY_SIZE(figures)) {
		*cell = figures[column];
		return;
	}
	free(graph->text);
	graph->text = draw_branch(&graph->tree, node);
	cell->text = graph->text;
}

static void print_drawn(struct graph *graph, const char *pattern)
{
	static const char *const shares[NR_METRICS] = {
		[METRIC_HITS] = "hits%", [METRIC_TOTAL] = "total%", [METRIC_SELF] = "self%",
		[METRIC_SLEEP] = "sleep%", [METRIC_IRQ] = "irq%",
	};
	const struct column columns[] = {
		{ shares[graph->sort], CELL_PERCENT }, { "total_ns", CELL_DURATION },
		{ "self_ns", CELL_DURATION }, { "sleep_ns", CELL_DURATION }, { "hits", CELL_COUNT },
		{ "runq_ns", CELL_DURATION }, { "cpu_ns", CELL_DURATION },
		{ "function", CELL_TEXT },
	};
	struct table table = { .columns = columns, .nr_columns = ARRAY_SIZE(columns),
			       .get = get_drawn_cell, .data = graph };

	for (; graph->first < graph->tree.count; graph->first += table.nr_rows) {
		const struct tree_node *nodes = graph->tree.nodes + graph->first;

		for (table.nr_rows = 0; graph->first + table.nr_rows < graph->tree.count &&
		     nodes[table.nr_rows].direction == nodes->direction;)
			table.nr_rows++;
		putchar('\n');
		if (nodes->direction == TREE_CALLERS)
			funcprof_print_comment(STYLE_BOLD, "Callers of %s, with the part of it %s",
					       pattern ?: "each function", "that each caused");
		else if (pattern)
			funcprof_print_comment(STYLE_BOLD, "Callees of %s", pattern);
		funcprof_table_print(&table, FORMAT_TABLE, stdout);
	}
}

static void get_listed_cell(void *data, size_t row, size_t column, struct cell *cell)
{
	const struct graph *graph = data;
	const struct tree_node *node = &graph->tree.nodes[row];
	const struct cell cells[] = {
		{ .number = row + 1 }, { .number = node->parent }, { .number = node->depth },
		{ .text = node->direction == TREE_CALLERS ? "callers" : "callees" },
		{ .text = node->function->name }, { .text = node->function->module },
		{ .number = node->function->offset }, { .number = node->hits },
		{ .number = node->total_ns }, { .number = node->self_ns },
		{ .number = node->sleep_ns }, { .number = node->irq_ns },
		{ .number = node->runq_ns, .missing = !graph->has_runq },
		{ .number = cpu_ns(node) },
	};

	*cell = cells[column];
}

static void print_listed(struct graph *graph, enum format format)
{
	static const struct column columns[] = {
		{ "id", CELL_COUNT }, { "parent", CELL_COUNT }, { "depth", CELL_COUNT },
		{ "tree", CELL_TEXT }, { "function", CELL_TEXT }, { "module", CELL_TEXT },
		{ "offset", CELL_COUNT }, { "hits", CELL_COUNT }, { "total_ns", CELL_DURATION },
		{ "self_ns", CELL_DURATION }, { "sleep_ns", CELL_DURATION },
		{ "irq_ns", CELL_DURATION }, { "runq_ns", CELL_DURATION },
		{ "cpu_ns", CELL_DURATION },
	};
	struct table table = { .columns = columns, .nr_columns = ARRAY_SIZE(columns),
			       .nr_rows = graph->tree.count, .get = get_listed_cell, .data = graph,
			       .name = "nodes" };

	funcprof_table_print(&table, format, stdout);
}

static int add_tree(struct graph *graph, const struct profile *profile, struct tree_query *query,
		    enum direction direction)
{
	query->direction = direction;
	query->pairs = !funcprof_has_stacks(profile);
	if (query->pairs)
		graph->pairs[direction] = funcprof_call_pairs(profile, query);
	return funcprof_tree(&graph->tree, graph->pairs[direction] ?: profile, query);
}

static int build(struct graph *graph, const struct profile *profile, struct options *options)
{
	struct tree_query *query = &options->query;

	if (!profile->nr_paths)
		return funcprof_error("%s has no call paths; %s", profile->name, profile->stock ?
				      "they need a kernel with CONFIG_FUNCPROF" :
				      "record with --paths, or for callers with --sample");
	if (!options->callers && !options->callees) {
		options->callers = query->pattern;
		options->callees = true;
	}
	if (!funcprof_has_stacks(profile) && options->callees && !query->pattern)
		return funcprof_error("%s has no call tree: %s\n%s", profile->name,
				      NO_STACKS_REASON,
				      "Name a function, use --callers, or record with --paths.");
	if (!options->sort_given)
		query->sort = query->pattern || options->callees ? METRIC_TOTAL : METRIC_SELF;
	if (query->min_percent < 0)
		query->min_percent = options->format == FORMAT_TABLE ? DEFAULT_MIN_PERCENT : 0;
	graph->sort = query->sort;
	graph->has_runq = profile->paths_have_runq;

	if ((options->callers && add_tree(graph, profile, query, TREE_CALLERS)) ||
	    (options->callees && add_tree(graph, profile, query, TREE_CALLEES)))
		return -1;
	if (query->pairs && !options->callers && !graph->tree.count && !graph->tree.nr_pruned)
		return funcprof_require_match(profile, query->pattern) ?:
		       funcprof_error("no timed call in %s was made by '%s'; try --callers",
				      profile->name, query->pattern);
	if (query->pattern && !graph->tree.count && !graph->tree.nr_pruned)
		return funcprof_require_match(profile, query->pattern) ?:
		       funcprof_error("'%s' is on no path that %s holds; raise --max-memory",
				      query->pattern, profile->name);
	return 0;
}

/* A file that happens to have the name of a function does not hide that. */
static bool is_file(const char *word, bool alone)
{
	struct profile *usual __free(profile) = NULL;
	bool is_function;

	if (strchr(word, '/') || !strcmp(word, "-") || funcprof_ends_with(word, ".data"))
		return true;
	if (access(word, F_OK))
		return false;
	funcprof_mute(true);
	usual = alone ? funcprof_load(PROFILE_DEFAULT_FILE) : NULL;
	is_function = usual && !funcprof_require_match(usual, word);
	funcprof_mute(false);
	return !is_function;
}

static int sort_words(struct options *options)
{
	for (size_t i = 0; i < ARRAY_SIZE(options->words) && options->words[i]; i++) {
		const char *word = options->words[i];

		if (!options->input && is_file(word, !options->words[1] && !options->query.pattern))
			options->input = word;
		else if (!options->query.pattern)
			options->query.pattern = word;
		else
			return one_function(word);
	}
	return 0;
}

static int run(int argc, char **argv)
{
	struct options options = { .query = { .min_percent = -1, .max_depth = U64_MAX } };
	struct graph graph = {};
	struct profile *profile __free(profile) = NULL;
	int result;

	if (funcprof_parse_args(&argp, argc, argv, &options) || sort_words(&options))
		return -1;
	profile = funcprof_load_all(options.input ?: PROFILE_DEFAULT_FILE);
	if (!profile)
		return -1;
	result = build(&graph, profile, &options);
	if (!result) {
		funcprof_start_pager();
		funcprof_print_summary(profile, options.format);
		if (graph.tree.nr_pruned && options.format == FORMAT_TABLE)
			funcprof_print_comment(STYLE_DIM, "Under %g%% and hidden: %zu; %s",
					       options.query.min_percent, graph.tree.nr_pruned,
					       "see --min-percent.");
		if (options.format == FORMAT_TABLE)
			print_drawn(&graph, options.query.pattern);
		else
			print_listed(&graph, options.format);
	}
	free(graph.tree.nodes);
	free(graph.text);
	funcprof_profile_free(graph.pairs[TREE_CALLERS]);
	funcprof_profile_free(graph.pairs[TREE_CALLEES]);
	return result;
}

FUNCPROF_VERB(graph, "Print the call tree, or a function's callers and callees", &argp, run, NULL);
