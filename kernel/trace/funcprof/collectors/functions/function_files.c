// SPDX-License-Identifier: GPL-2.0
/*
 * funcprof/functions, funcprof/per_cpu and funcprof/histograms.
 */
#include "collectors/functions/figures.h"
#include "core/files.h"
#include "core/format.h"

#define COLUMNS	"function module offset " FUNCPROF_FIGURE_NAMES

static void put_row(struct seq_file *m, const struct funcprof_symbol *symbol,
		    const union funcprof_figures *figures, bool with_cpu)
{
	unsigned int i;

	funcprof_put_symbol(m, symbol);
	for (i = 0; i < ARRAY_SIZE(figures->all) - !with_cpu; i++)
		funcprof_put_number(m, figures->all[i]);
	seq_putc(m, '\n');
}

static void functions_show(struct seq_file *m, const struct funcprof_snapshot *snapshot,
			   const void *data)
{
	const struct funcprof_row *row = data;
	union funcprof_figures figures = funcprof_row_figures(row, snapshot->khz);

	put_row(m, row->symbol, &figures, false);
}

static void per_cpu_show(struct seq_file *m, const struct funcprof_snapshot *snapshot,
			 const void *data)
{
	const struct funcprof_packed_row *row = data;
	union funcprof_figures figures = funcprof_row_unpack(row);

	put_row(m, row->symbol, &figures, true);
}

static void histograms_show(struct seq_file *m, const struct funcprof_snapshot *snapshot,
			    const void *data)
{
	const struct funcprof_row *row = data;
	struct funcprof_bar bar = {};

	while (funcprof_summary_next_bar(&row->summary, snapshot->khz, &bar)) {
		funcprof_put_symbol(m, row->symbol);
		funcprof_put_number(m, bar.low_ns);
		funcprof_put_number(m, bar.high_ns);
		funcprof_put_number(m, bar.count);
		seq_putc(m, '\n');
	}
}

const struct funcprof_view funcprof_function_views[] = {
	{ "functions", funcprof_snapshot_merged, COLUMNS "\n", functions_show },
	{ "per_cpu", funcprof_snapshot_per_cpu, COLUMNS " cpu\n", per_cpu_show },
	{ "histograms", funcprof_snapshot_merged, "function module offset low_ns high_ns count\n",
	  histograms_show },
	{}
};
