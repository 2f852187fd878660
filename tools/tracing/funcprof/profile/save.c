// SPDX-License-Identifier: GPL-2.0
/* Writing a profile in the format of funcprof-data(5). */
#include <string.h>

#include "base/output.h"
#include "profile/tables.h"

static void write_pairs(FILE *out, const char *name, const struct pairs *pairs)
{
	fprintf(out, "==> %s <==\n", name);
	for (size_t i = 0; i < pairs->count; i++)
		fprintf(out, "%s: %s\n", pairs->items[i].key, pairs->items[i].value);
}

/* A profile from trace_stat has only names. */
static void write_symbol(FILE *out, const struct profile *profile, const struct function *symbol)
{
	fputs(symbol ? symbol->name : "-", out);
	if (!profile->stock)
		fprintf(out, " %s %llu", symbol && *symbol->module ? symbol->module : "-",
			symbol ? symbol->offset : 0);
}

static void write_header(FILE *out, const struct profile *profile, enum own_table kind)
{
	fprintf(out, "==> %s <==\n%sfunction%s", funcprof_table_names[kind],
		kind == TABLE_PATHS ? "id parent " : "", profile->stock ? "" : " module offset");
	for (int metric = 0; metric < NR_METRICS; metric++)
		if (funcprof_has(profile, metric) && kind <= TABLE_PER_CPU)
			fprintf(out, " %s", funcprof_metric_names[metric]);
}

static void write_row(FILE *out, const struct profile *profile, const struct function *function,
		      const u64 *value)
{
	write_symbol(out, profile, function);
	for (int metric = 0; metric < NR_METRICS; metric++)
		if (funcprof_has(profile, metric))
			fprintf(out, " %llu", value[metric]);
}

static void write_functions(FILE *out, const struct profile *profile)
{
	write_header(out, profile, TABLE_FUNCTIONS);
	putc('\n', out);
	for (size_t i = 0; i < profile->nr_functions; i++) {
		write_row(out, profile, profile->functions[i], profile->functions[i]->value);
		putc('\n', out);
	}
}

static void write_per_cpu(FILE *out, const struct profile *profile)
{
	write_header(out, profile, TABLE_PER_CPU);
	fputs(" cpu\n", out);
	for (size_t i = 0; i < profile->nr_functions; i++) {
		const struct function *function = profile->functions[i];

		for (size_t j = 0; j < function->nr_cpus; j++) {
			write_row(out, profile, function, function->cpus[j].value);
			fprintf(out, " %u\n", function->cpus[j].cpu);
		}
	}
}

static void write_histograms(FILE *out, const struct profile *profile)
{
	write_header(out, profile, TABLE_HISTOGRAMS);
	fputs(" low_ns high_ns count\n", out);
	for (size_t i = 0; i < profile->nr_functions; i++) {
		const struct function *function = profile->functions[i];

		for (size_t j = 0; j < function->nr_buckets; j++) {
			const struct bucket *bucket = &function->buckets[j];

			write_symbol(out, profile, function);
			fprintf(out, " %llu %llu %llu\n", bucket->low_ns, bucket->high_ns,
				bucket->count);
		}
	}
}

static void write_paths(FILE *out, const struct profile *profile)
{
	write_header(out, profile, TABLE_PATHS);
	fprintf(out, " caller%s site hits total_ns self_ns sleep_ns irq_ns%s\n",
		profile->stock ? "" : " caller_module caller_offset",
		profile->paths_have_runq ? " runq_ns" : "");
	for (size_t id = 1; id <= profile->nr_paths; id++) {
		const struct path *path = &profile->paths[id];

		fprintf(out, "%zu %u ", id, path->parent);
		write_symbol(out, profile, path->function);
		putc(' ', out);
		write_symbol(out, profile, path->caller);
		fprintf(out, " %llu %llu %llu %llu %llu %llu", path->site, path->hits,
			path->total_ns, path->self_ns, path->sleep_ns, path->irq_ns);
		if (profile->paths_have_runq)
			fprintf(out, " %llu", path->runq_ns);
		putc('\n', out);
	}
}

void funcprof_write(const struct profile *profile, FILE *file)
{
	FILE *out = funcprof_open_gzip(file, true);

	fprintf(out, "%s%d\n", PROFILE_MAGIC, PROFILE_VERSION);
	write_pairs(out, "settings", &profile->settings);
	write_pairs(out, "build_ids", &profile->build_ids);
	write_pairs(out, "status", &profile->status);
	write_functions(out, profile);
	write_per_cpu(out, profile);
	write_histograms(out, profile);
	write_paths(out, profile);
	for (size_t i = 0; i < profile->nr_sections; i++) {
		const struct section *section = profile->sections[i];
		size_t length = strlen(section->text);

		fprintf(out, "==> %s <==\n%s%s", section->name, section->text,
			length && section->text[length - 1] != '\n' ? "\n" : "");
	}
	fputs("==> end <==\n", out);
	fclose(out);
}

int funcprof_save(const struct profile *profile, const char *file)
{
	struct output output;

	if (funcprof_output_open(&output, file))
		return -1;
	funcprof_write(profile, output.file);
	return funcprof_output_commit(&output);
}
