// SPDX-License-Identifier: GPL-2.0
/* The HTML report's tables of interrupt latency. */
#include <stdlib.h>

#include "export/html.h"
#include "view/irqs.h"

/* A table whose rows have histograms. Its data is &picked. */
struct drawn {
	struct picked picked;
	struct rows histograms;
	const char *which;
	struct bucket *buckets;
};

struct part {
	const char *title, *file;
	const struct pick *picks;
	size_t sort;
	const char *histograms, *which;
};

/* The titles are those that get a mark in the histograms. */
static const struct pick delay_picks[] = {
	PICK_TEXT("irq"), PICK_TEXT("name"), PICK_COUNT("hits"),
	PICK_DURATION_AS("delay_avg_ns", "avg_ns"), PICK_DURATION_AS("delay_p50_ns", "p50_ns"),
	PICK_DURATION_AS("delay_p99_ns", "p99_ns"), PICK_DURATION_AS("delay_max_ns", "max_ns"),
	PICK_COUNT("cpu"), PICK_TEXT("call_time"), {}
};

static const struct pick run_picks[] = {
	PICK_TEXT("irq"), PICK_TEXT("name"), PICK_COUNT("hits"), PICK_COUNT("unhandled"),
	PICK_DURATION_AS("run_avg_ns", "avg_ns"), PICK_DURATION_AS("run_p50_ns", "p50_ns"),
	PICK_DURATION_AS("run_p99_ns", "p99_ns"), PICK_DURATION_AS("run_max_ns", "max_ns"),
	PICK_DURATION_AS("run_total_ns", "total_ns"), {}
};

static const struct part section_parts[] = {
	{ "all sections", "summary", funcprof_summary_picks, 1, "histogram", NULL },
	{ "the worst sections", "worst", funcprof_worst_picks, 1, NULL, NULL },
	{}
};

static const struct part dispatch_parts[] = {
	{ "from the entry to the handler", "handlers", delay_picks, 6, "histograms", "delay" },
	{ "in the handler", "handlers", run_picks, 7, "histograms", "run" },
	{}
};

static size_t get_histogram(void *data, size_t row, const struct bucket **buckets)
{
	struct drawn *drawn = data;
	size_t count;

	free(drawn->buckets);
	count = funcprof_irq_buckets(&drawn->histograms, &drawn->picked.rows, row, drawn->which,
				     &drawn->buckets);
	*buckets = drawn->buckets;
	return count;
}

static void put_part(FILE *out, const struct profile *profile, enum irq_kind kind,
		     const struct part *part, const char *note)
{
	struct drawn drawn = { .which = part->which };
	char *title;

	if (!funcprof_pick(&drawn.picked, profile, kind, part->file, part->picks))
		return;
	if (part->histograms)
		funcprof_irq_rows(profile, kind, part->histograms, &drawn.histograms);
	title = funcprof_asprintf("%s: %s", funcprof_irq_kinds[kind].title, part->title);
	funcprof_html_table(out, &(struct html_table){
		.title = title,
		.note = note,
		.table = &drawn.picked.table,
		.sort = part->sort,
		.histogram = part->histograms ? get_histogram : NULL,
	});
	free(title);
	free(drawn.buckets);
	funcprof_rows_free(&drawn.histograms);
	funcprof_picked_free(&drawn.picked);
}

int funcprof_html_irqs(const struct export *export, FILE *out)
{
	for (int kind = 0; kind < NR_IRQ_KINDS; kind++) {
		const struct part *parts = kind == IRQ_DISPATCH ? dispatch_parts : section_parts;
		char *run = funcprof_describe_irq_run(export->profile, kind), *note;
		struct strings sentences = {};

		funcprof_irq_losses(export->profile, kind, &sentences);
		funcprof_strings_add(&sentences, run);
		note = funcprof_strings_join(&sentences, ". ");
		for (const struct part *part = parts; part->title; part++)
			put_part(out, export->profile, kind, part, part == parts ? note : NULL);
		free(note);
		free(run);
		funcprof_strings_free(&sentences);
	}
	return 0;
}
