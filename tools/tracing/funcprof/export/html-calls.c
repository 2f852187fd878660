// SPDX-License-Identifier: GPL-2.0
/* For the HTML report: each function's callers and callees, as funcprof graph gives them. */
#include "export/html.h"
#include "export/quote.h"
#include "profile/tree.h"
#include "view/summary.h"

/* A sampled tree has symbols of its own. */
static const struct function *own_symbol(const struct profile *profile, const struct function *like)
{
	return funcprof_find(profile, like->name, like->module, like->offset);
}

/* A function is the number of its row; what has no row is a name. */
static void put_node(FILE *out, const struct profile *profile, const struct tree_node *node,
		     const size_t *row_of)
{
	const struct function *function = own_symbol(profile, node->function);

	if (function && function->has_row) {
		fprintf(out, "[%zu", row_of[function->index]);
	} else {
		char *name __free(free) = funcprof_display_name(node->function);

		putc('[', out);
		funcprof_put_script_string(out, name);
	}
	fprintf(out, ",%llu,%llu,%llu,%llu]", node->hits, node->total_ns, node->self_ns,
		node->sleep_ns);
}

/* A list for each function, which starts with the function itself. */
static int put_lists(FILE *out, const struct profile *profile, enum direction direction,
		     const size_t *row_of)
{
	const struct tree_query query = {
		.direction = direction, .sort = METRIC_TOTAL, .max_depth = 1, .every_root = true,
		.pairs = !funcprof_has_stacks(profile),
	};
	struct profile *pairs __free(profile) = query.pairs ? funcprof_call_pairs(profile, &query) :
							      NULL;
	struct tree tree = {};
	int result = funcprof_tree(&tree, pairs ?: profile, &query);

	fputs("[[", out);
	for (size_t i = 0; i < tree.count && !result; i++) {
		fputs(!i ? "" : tree.nodes[i].depth ? "," : "],\n[", out);
		put_node(out, profile, &tree.nodes[i], row_of);
	}
	fputs("]]", out);
	free(tree.nodes);
	return result;
}

int funcprof_html_calls(const struct export *export, FILE *out)
{
	size_t *row_of __free(free) = funcprof_calloc(export->profile->nr_symbols, sizeof(*row_of));
	const struct profile *profile = export->profile;

	if (!profile->nr_paths)
		return 0;
	for (size_t i = 0; i < profile->nr_functions; i++)
		row_of[profile->functions[i]->index] = i;
	fputs("<script type=\"application/json\" id=\"calls\">{\"Callers\":", out);
	if (put_lists(out, profile, TREE_CALLERS, row_of))
		return -1;
	fputs(",\n\"Callees\":", out);
	if (put_lists(out, profile, TREE_CALLEES, row_of))
		return -1;
	fputs("}</script>\n", out);
	return 0;
}
