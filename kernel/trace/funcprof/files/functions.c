// SPDX-License-Identifier: GPL-2.0
/*
 * funcprof/functions, funcprof/per_cpu and funcprof/histograms.
 */
#include "files.h"
#include "format.h"

#define COLUMNS									\
	"function module offset hits open untimed total_ns sleep_ns irq_ns "	\
	"runq_ns self_ns min_ns avg_ns max_ns stddev_ns p50_ns p90_ns p99_ns "	\
	"sum_ns overhead_ns"

static void put_columns(struct seq_file *m, const struct funcprof_row *row, u32 khz)
{
	const struct funcprof_summary *summary = &row->summary;
	const struct funcprof_moments *moments = &summary->moments;

	funcprof_put_symbol(m, row->symbol);
	funcprof_put_number(m, row->hits);
	funcprof_put_number(m, row->hits - row->untimed - moments->count);
	funcprof_put_number(m, row->untimed);
	funcprof_put_ticks(m, row->total, khz);
	funcprof_put_ticks(m, row->sleep, khz);
	funcprof_put_ticks(m, row->irq, khz);
	funcprof_put_ticks(m, row->runq, khz);
	funcprof_put_ticks(m, row->self, khz);
	funcprof_put_ticks(m, summary->min, khz);
	funcprof_put_number(m, funcprof_mean_ns(moments, khz));
	funcprof_put_ticks(m, summary->max, khz);
	funcprof_put_number(m, funcprof_u128_sqrt(funcprof_variance_ns(moments, khz)));
	funcprof_put_ticks(m, funcprof_summary_percentile(summary, 50), khz);
	funcprof_put_ticks(m, funcprof_summary_percentile(summary, 90), khz);
	funcprof_put_ticks(m, funcprof_summary_percentile(summary, 99), khz);
	funcprof_put_ticks(m, moments->sum, khz);
	funcprof_put_ticks(m, funcprof_elapsed(moments->sum, row->raw), khz);
}

static void functions_show(struct seq_file *m, const struct funcprof_snapshot *snapshot,
			   const void *row)
{
	put_columns(m, row, snapshot->khz);
	seq_putc(m, '\n');
}

static void per_cpu_show(struct seq_file *m, const struct funcprof_snapshot *snapshot,
			 const void *data)
{
	const struct funcprof_row *row = data;

	put_columns(m, row, snapshot->khz);
	funcprof_put_number(m, row->cpu);
	seq_putc(m, '\n');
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

static int take_merged(struct funcprof_snapshot *snapshot, const struct funcprof_view *view)
{
	return funcprof_snapshot_merged(snapshot);
}

static int take_per_cpu(struct funcprof_snapshot *snapshot, const struct funcprof_view *view)
{
	return funcprof_snapshot_per_cpu(snapshot);
}

static const struct funcprof_view functions_view = {
	.take	= take_merged,
	.header	= COLUMNS "\n",
	.show	= functions_show,
};

static const struct funcprof_view per_cpu_view = {
	.take	= take_per_cpu,
	.header	= COLUMNS " cpu\n",
	.show	= per_cpu_show,
};

static const struct funcprof_view histograms_view = {
	.take	= take_merged,
	.header	= "function module offset low_ns high_ns count\n",
	.show	= histograms_show,
};

void __init funcprof_functions_create(struct dentry *dir)
{
	funcprof_create_view("functions", dir, &functions_view);
	funcprof_create_view("per_cpu", dir, &per_cpu_view);
	funcprof_create_view("histograms", dir, &histograms_view);
}
