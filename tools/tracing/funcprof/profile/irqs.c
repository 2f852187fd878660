// SPDX-License-Identifier: GPL-2.0
/* The interrupt collectors' part of a profile. */
#include <stdlib.h>
#include <string.h>

#include "base/units.h"
#include "profile/irqs.h"
#include "profile/trouble.h"

const struct irq_kind_info funcprof_irq_kinds[NR_IRQ_KINDS] = {
	[IRQ_IRQSOFF] = { "irqsoff", "Interrupts off", "CONFIG_FUNCPROF_IRQSOFF",
			  { "worst", "summary", "histogram", "stacks" } },
	[IRQ_PREEMPTOFF] = { "preemptoff", "Preemption off",
			     "CONFIG_FUNCPROF_IRQSOFF and CONFIG_PREEMPT_TRACER",
			     { "worst", "summary", "histogram", "stacks" } },
	[IRQ_DISPATCH] = { "irqs", "Interrupt dispatch", "CONFIG_FUNCPROF_IRQS",
			   { "handlers", "per_cpu", "histograms" } },
};

char *funcprof_irq_section(char buffer[IRQ_SECTION_MAX], enum irq_kind kind, const char *file)
{
	snprintf(buffer, IRQ_SECTION_MAX, "%s_%s", funcprof_irq_kinds[kind].name, file);
	return buffer;
}

bool funcprof_is_irq_folder(const char *folder, size_t length)
{
	for (int kind = 0; kind < NR_IRQ_KINDS; kind++) {
		const char *name = funcprof_irq_kinds[kind].name;

		if (strlen(name) == length && !strncmp(name, folder, length))
			return true;
	}
	return false;
}

static const char *section_text(const struct profile *profile, enum irq_kind kind, const char *file)
{
	char name[IRQ_SECTION_MAX];
	const struct section *section = funcprof_section(profile,
							 funcprof_irq_section(name, kind, file));

	return section ? section->text : "";
}

bool funcprof_has_irq_data(const struct profile *profile, enum irq_kind kind)
{
	return *section_text(profile, kind, funcprof_irq_kinds[kind].tables[0]);
}

bool funcprof_irq_rows(const struct profile *profile, enum irq_kind kind, const char *file,
		       struct rows *rows)
{
	return funcprof_rows_parse(rows, section_text(profile, kind, file));
}

struct profile *funcprof_parse_status(const char *text)
{
	struct profile *holder = funcprof_profile_new("");
	struct strings lines = {};

	funcprof_strings_split(&lines, text, "\n");
	for (size_t i = 0; i < lines.count && i < PROFILE_MAX_KEYS; i++) {
		char *value = lines.items[i], *key = strsep(&value, ":");

		if (value)
			funcprof_set(&holder->status, key, "%s", value + strspn(value, " "));
	}
	funcprof_strings_free(&lines);
	return holder;
}

struct profile *funcprof_irq_status(const struct profile *profile, enum irq_kind kind)
{
	return funcprof_parse_status(section_text(profile, kind, "status"));
}

void funcprof_irq_losses(const struct profile *profile, enum irq_kind kind, struct strings *lines)
{
	static const char *const reasons[][2] = {
		{ "lost_no_start", "sections were not timed: their start was not seen" },
		{ "lost_no_end", "sections were not timed: their end was not seen" },
		{ "lost_no_entry", "handlers have no delay: no interrupt entry came before them" },
		{ "lost_depth", "handlers were not counted: they were nested too deeply" },
		{ "lost_memory", "were not recorded in full, for lack of memory: " },
		{ "lost_unseen", "interrupts were not timed: their handlers have no tracepoint" },
		{ "lost_events", "events of --threshold were not emitted; the tables have them" },
		{ "lost_cpus", "CPUs were not watched: there was no memory when they came online" },
	};
	struct profile *holder = funcprof_irq_status(profile, kind);
	char *prefix = funcprof_asprintf("%s ", funcprof_irq_kinds[kind].name);

	for (size_t i = 0; i < ARRAY_SIZE(reasons); i++) {
		u64 count = funcprof_get_u64(&holder->status, reasons[i][0]);

		if (count)
			funcprof_strings_addf(lines, "%s%s: %llu %s%s", prefix, reasons[i][0],
					      count, reasons[i][1],
					      strcmp(reasons[i][0], "lost_memory") ? "" :
					      funcprof_memory_cause(&holder->status));
	}
	funcprof_describe_doubts(&holder->status, prefix, lines);
	free(prefix);
	funcprof_profile_free(holder);
}

static void add_unknown_column(struct profile *profile, const char *file, const char *column)
{
	char name[IRQ_SECTION_MAX], *text = NULL;
	struct rows rows;
	FILE *out;

	if (!funcprof_irq_rows(profile, IRQ_DISPATCH, file, &rows))
		return;
	if (funcprof_rows_column(&rows, column) < 0 && rows.nr_columns + 1 < FIELDS_MAX) {
		out = funcprof_open_text(&text, NULL);
		for (size_t i = 0; i < rows.nr_columns; i++)
			fprintf(out, "%s ", rows.names[i]);
		fprintf(out, "%s\n", column);
		for (size_t row = 0; row < rows.nr_rows; row++) {
			for (size_t i = 0; i < rows.nr_columns; i++)
				fprintf(out, "%s ", funcprof_rows_cell(&rows, row, i));
			fputs("-\n", out);
		}
		fclose(out);
		funcprof_set_section(profile, funcprof_irq_section(name, IRQ_DISPATCH, file), text);
	}
	funcprof_rows_free(&rows);
}

void funcprof_irq_add_newer_columns(struct profile *profile)
{
	add_unknown_column(profile, "handlers", "unhandled");
	add_unknown_column(profile, "per_cpu", "unhandled");
}

static bool is_owner(const struct rows *histograms, size_t bucket, const struct rows *owners,
		     size_t row, const char *which)
{
	static const char *const of_handler[] = { "irq", "position", "name", NULL };
	static const char *const of_cpu[] = { "cpu", NULL };

	for (const char *const *key = which ? of_handler : of_cpu; *key; key++)
		if (strcmp(funcprof_rows_text(histograms, bucket, *key),
			   funcprof_rows_text(owners, row, *key)))
			return false;
	return !which || !strcmp(funcprof_rows_text(histograms, bucket, "kind"), which);
}

size_t funcprof_irq_buckets(const struct rows *histograms, const struct rows *owners, size_t row,
			    const char *which, struct bucket **buckets)
{
	size_t count = 0;

	*buckets = NULL;
	for (size_t i = 0; i < histograms->nr_rows; i++) {
		struct bucket bucket;

		if (!is_owner(histograms, i, owners, row, which))
			continue;
		bucket = (struct bucket){
			.low_ns = funcprof_rows_number(histograms, i, "low_ns"),
			.high_ns = funcprof_rows_number(histograms, i, "high_ns") ?: U64_MAX,
			.count = funcprof_rows_number(histograms, i, "count"),
		};
		/* What is drawn must rise, whatever the file holds. */
		if (!bucket.count || bucket.low_ns >= bucket.high_ns ||
		    (count && bucket.low_ns < (*buckets)[count - 1].high_ns))
			continue;
		*buckets = funcprof_grow(*buckets, count, sizeof(bucket));
		(*buckets)[count++] = bucket;
	}
	return count;
}
