// SPDX-License-Identifier: GPL-2.0
/* What funcprof irqsoff and funcprof irqs print. */
#include <string.h>

#include "base/text.h"
#include "view/histogram.h"
#include "view/irqs.h"
#include "view/sections.h"

#define HANDLER_BARS 16
#define HANDLER_COLUMNS "irq name hits delay_avg_ns delay_p99_ns delay_max_ns cpu call_time " \
			"run_avg_ns run_max_ns run_total_ns unhandled"

static void print_columns(const struct profile *profile, const struct section *section,
			  const char *columns)
{
	struct section_table table;

	if (!section)
		return;
	funcprof_section_table(&table, profile, section, columns, NULL);
	putchar('\n');
	funcprof_table_print(&table.table, FORMAT_TABLE, stdout);
	funcprof_section_table_free(&table);
}

static void print_histogram(struct section_table *table, size_t row)
{
	char *name __free(free) = NULL;
	const struct rows *owners = &table->linked.section->rows;
	const char *which = table->durations->name;
	const struct bucket *buckets;
	size_t count = funcprof_section_histogram(table, row, &buckets);

	if (!count)
		return;
	name = funcprof_unescape(funcprof_rows_text(owners, row, *which ? "name" : "cpu"));
	putchar('\n');
	if (*which)
		funcprof_print_comment(STYLE_BOLD, "%s %s: %s",
				       funcprof_rows_text(owners, row, "irq"), name, which);
	else
		funcprof_print_comment(STYLE_BOLD, "CPU %s", name);
	funcprof_print_bars(buckets, count, *which ? HANDLER_BARS : BARS_AS_GIVEN);
}

/* Those of the first @most CPUs or handlers. */
static void print_histograms(const struct profile *profile, const struct section *owners,
			     size_t most)
{
	const struct durations *durations = owners ? owners->kind->durations : NULL;
	struct section_table table;

	if (!owners)
		return;
	funcprof_section_table(&table, profile, owners, NULL, durations->name);
	for (size_t row = 0; row < owners->rows.nr_rows && row < most; row++) {
		for (size_t i = 0; durations[i].name; i++) {
			table.durations = &durations[i];
			print_histogram(&table, row);
		}
	}
	funcprof_section_table_free(&table);
}

static void print_for_people(const struct profile *profile, const struct descriptor *descriptor,
			     const char *file)
{
	const struct section *summary = funcprof_part(profile, descriptor, "summary");
	const struct section *chosen = funcprof_part(profile, descriptor, file ?: "handlers");

	if (!file || !strcmp(file, "summary"))
		print_columns(profile, summary, SUMMARY_COLUMNS);
	if (!file)
		print_histograms(profile, summary, 1);
	else if (funcprof_lists("histogram histograms", file))
		print_histograms(profile, summary ?: funcprof_part(profile, descriptor, "handlers"),
				 SIZE_MAX);
	if (!file || funcprof_lists("worst stacks", file))
		print_columns(profile, funcprof_part(profile, descriptor, "worst"), WORST_COLUMNS);
	if (file && !strcmp(file, "stacks"))
		print_columns(profile, chosen, "rank depth frame module=frame_module");
	if (!file || funcprof_lists("handlers per_cpu", file))
		print_columns(profile, chosen, HANDLER_COLUMNS);
}

/* One object: the status and the table @first, and with @all the other tables before it. */
static void print_json(const struct profile *profile, const struct descriptor *descriptor,
		       const struct section *first, bool all)
{
	struct section_table table;

	funcprof_section_table(&table, profile, first, NULL, NULL);
	table.table.name = first->kind->file;
	table.table.head = funcprof_status_json(profile, descriptor);
	for (const struct table_kind *kind = descriptor->tables + 1; all && kind->file; kind++) {
		const struct section *section = funcprof_part(profile, descriptor, kind->file);

		if (section)
			json_object_set_new(table.table.head, kind->file,
					    funcprof_section_json(profile, section));
	}
	funcprof_table_print(&table.table, FORMAT_JSON, stdout);
	json_decref(table.table.head);
	funcprof_section_table_free(&table);
}

int funcprof_print_irq_data(const struct profile *profile, const struct descriptor *descriptor,
			    const char *file, enum format format)
{
	char name[SECTION_NAME_MAX], *run __free(free) = NULL;
	const struct section *first;
	struct strings losses __free(strings) = {};

	funcprof_section_name(name, descriptor, file ?: descriptor->tables->file);
	first = funcprof_section(profile, name);
	if (!first || !first->rows.nr_columns)
		return funcprof_error("%s has no table %s; 'funcprof record --%s' saves it",
				      profile->name, name, descriptor->folder);

	funcprof_start_pager();
	if (format != FORMAT_TABLE)
		funcprof_warn_of_collector(profile, descriptor);
	if (format == FORMAT_CSV)
		return funcprof_print_section(profile, name, &(struct filter){}, format, 0);
	if (format == FORMAT_JSON) {
		print_json(profile, descriptor, first, !file);
		return 0;
	}
	funcprof_collector_losses(profile, descriptor, &losses);
	for (size_t i = 0; i < losses.count; i++)
		funcprof_print_comment(STYLE_RED, "%s", losses.items[i]);
	run = funcprof_describe_run(profile, descriptor);
	funcprof_print_comment(STYLE_DIM, "%s", run);
	print_for_people(profile, descriptor, file);
	return 0;
}
