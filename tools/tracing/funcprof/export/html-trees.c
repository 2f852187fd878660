// SPDX-License-Identifier: GPL-2.0
/* The HTML report's trees of slow calls: each as the terminal shows it, under a line to open it. */
#include "base/text.h"
#include "base/units.h"
#include "export/html.h"
#include "export/quote.h"
#include "view/trees.h"

static void put_tree(FILE *out, const struct step *root)
{
	char *text __free(free) = NULL, *comm __free(free) = funcprof_unescape(root->comm);
	FILE *memory = funcprof_open_text(&text, NULL);
	struct strings lines __free(strings) = {};
	char duration[UNITS_MAX];

	funcprof_print_tree(&(struct stream){ memory, FORMAT_TABLE }, root, FOLD_USUAL);
	fclose(memory);
	funcprof_strings_split(&lines, text, "\n");

	fprintf(out, "<details><summary>%s: ",
		funcprof_format_duration(duration, root->duration_ns));
	funcprof_put_markup(out, root->function);
	fputs(", by ", out);
	funcprof_put_markup(out, comm);
	fputs("</summary><pre>", out);
	for (size_t i = 0; i < lines.count; i++) {
		funcprof_put_markup(out, lines.items[i]);
		putc('\n', out);
	}
	fputs("</pre></details>\n", out);
}

static int compare_trees(const void *a, const void *b)
{
	return cmp_u64((*(const struct step *const *)b)->duration_ns,
		       (*(const struct step *const *)a)->duration_ns);
}

int funcprof_html_trees(const struct export *export, FILE *out)
{
	const struct step **roots __free(free) = NULL;
	struct steps steps __free(steps) = {};
	size_t count = 0;

	if (!funcprof_section(export->profile, TREES_SECTION))
		return 0;
	if (funcprof_read_steps(&steps, export->profile))
		return -1;
	funcprof_html_heading(out, "Inside the slow calls",
			      steps.count ? "The slowest first." :
					    "No outermost call was slow enough.");
	roots = funcprof_calloc(steps.count, sizeof(*roots));
	for (size_t i = 0; i < steps.count; i += steps.items[i].size)
		roots[count++] = &steps.items[i];
	qsort(roots, count, sizeof(*roots), compare_trees);

	fputs("<div class=\"trees\">\n", out);
	for (size_t i = 0; i < count; i++)
		put_tree(out, roots[i]);
	fputs("</div>\n<script>addTrees();</script>\n</section>\n", out);
	return 0;
}
