// SPDX-License-Identifier: GPL-2.0
/* The table that a before-and-after report leads with: what changed most, as diff has it. */
#include "export/html.h"
#include "view/changes.h"

/* A comparison takes its profiles over, and changes them. */
static struct profile *copy_rows(const struct profile *profile)
{
	struct profile *copy = funcprof_profile_new(profile->name);

	copy->metrics = profile->metrics;
	copy->stock = profile->stock;
	funcprof_copy_pairs(&copy->status, &profile->status);
	funcprof_copy_pairs(&copy->build_ids, &profile->build_ids);
	for (size_t i = 0; i < profile->nr_functions; i++) {
		const struct function *from = profile->functions[i];
		struct function *to = funcprof_intern(copy, from->name, from->module, from->offset);

		funcprof_add_row(copy, to);
		for (int metric = 0; metric < NR_METRICS; metric++)
			to->value[metric] = from->value[metric];
	}
	funcprof_mark_ambiguous(copy);
	return copy;
}

/* By total time, a slower function would tie with all that call it. */
static enum metric choose_metric(const struct export *export)
{
	enum metric before = funcprof_ranking_metric(export->base);
	enum metric after = funcprof_ranking_metric(export->profile);

	if (before == METRIC_HITS || after == METRIC_HITS)
		return METRIC_HITS;
	return before == after ? after : METRIC_TOTAL;
}

static void put_table(const struct table *table, void *out)
{
	funcprof_html_rows(out, &(struct html_table){ .table = table, .sort = table->nr_columns });
}

int funcprof_html_changes(const struct export *export, FILE *out)
{
	struct comparison comparison = { .filter = &(struct filter){} };
	struct strings sentences __free(strings) = {};
	char *note __free(free) = NULL;

	if (!export->base)
		return 0;
	comparison.metric = choose_metric(export);
	funcprof_runs_add(&comparison.sides[BEFORE], copy_rows(export->base));
	funcprof_runs_add(&comparison.sides[AFTER], copy_rows(export->profile));
	funcprof_compare(&comparison);

	funcprof_strings_addf(&sentences, "Each function's %s, over all its callers.",
			      comparison.metric == METRIC_HITS ? "calls" :
			      comparison.metric == METRIC_SELF ? "self time" : "total time");
	funcprof_describe_doubts(&comparison, &sentences);
	note = funcprof_strings_join(&sentences, " ");
	funcprof_html_heading(out, "Largest changes", note);
	funcprof_use_changes(&comparison, &(struct change_view){ .format = FORMAT_TABLE },
			     put_table, out);
	funcprof_comparison_free(&comparison);
	return 0;
}
