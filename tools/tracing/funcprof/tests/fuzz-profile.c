// SPDX-License-Identifier: GPL-2.0
/* Whatever loads can be shown, exported, added up, saved, and loaded with the same calls. */
#include <stdlib.h>

#include "profile/merge.h"
#include "profile/stats.h"
#include "profile/tree.h"
#include "tests/fuzz.h"
#include "view/functions.h"
#include "view/histogram.h"
#include "view/sections.h"
#include "view/summary.h"

static const exporter exporters[] = {
	funcprof_export_folded, funcprof_export_svg, funcprof_export_html, funcprof_export_pprof,
	funcprof_export_prometheus,
};

static void show(const struct profile *profile, enum format format)
{
	struct function_view view = { .format = format };
	struct tree_query query = { .direction = format % 2, .sort = METRIC_TOTAL, .max_depth = 9 };
	struct function_table table;
	struct tree tree = {};

	funcprof_print_summary(profile, format);
	if (!funcprof_function_table(&table, profile, &view))
		funcprof_function_table_print(&table);
	funcprof_function_table_free(&table);
	funcprof_print_histograms(profile, "*", format);
	json_decref(funcprof_sections_json(profile));
	funcprof_tree(&tree, profile, &query);
	free(tree.nodes);
}

static struct profile *save_and_load(const struct profile *profile)
{
	struct profile *copy;
	size_t size;
	char *saved;
	FILE *out = open_memstream(&saved, &size);

	funcprof_write(profile, out);
	fclose(out);
	copy = funcprof_load_memory("copy", saved, size);
	free(saved);
	if (!copy || copy->nr_paths != profile->nr_paths ||
	    funcprof_sum(copy, METRIC_HITS) != funcprof_sum(profile, METRIC_HITS))
		abort();
	return copy;
}

int LLVMFuzzerTestOneInput(const unsigned char *data, size_t size)
{
	struct profile *profile;

	funcprof_mute(true);
	profile = funcprof_load_memory("input", data, size);
	if (!profile)
		return 0;
	show(profile, size % 3);
	export_to_nowhere(profile, exporters[size % ARRAY_SIZE(exporters)], size % NR_WEIGHTS);
	funcprof_merge(&profile, save_and_load(profile));
	funcprof_profile_free(profile);
	return 0;
}
