// SPDX-License-Identifier: GPL-2.0
/* Prometheus's text format. */
#include <ctype.h>
#include <string.h>

#include "base/text.h"
#include "base/units.h"
#include "export/quote.h"
#include "export/series.h"
#include "profile/stats.h"

#define LOSS_PREFIX "lost_"
#define OWN_LABELS "function module offset reason kernel arch build_id mode le quantile"

int funcprof_add_label(struct export *export, const char *text)
{
	char *name __free(free) = NULL;
	size_t length = 0;
	bool taken;

	while (isalnum((unsigned char)text[length]) || text[length] == '_')
		length++;
	if (!length || text[length] != '=' || isdigit((unsigned char)*text))
		return funcprof_error("--label: '%s' is not NAME=VALUE, with a name such as disk_2",
				      text);
	name = funcprof_strndup(text, length);
	taken = !strncmp(name, "__", 2) || funcprof_lists(OWN_LABELS, name);
	if (taken || funcprof_strings_has(&export->label_names, name))
		return funcprof_error("--label: the name '%s' is taken; choose another", name);
	funcprof_strings_add(&export->label_names, name);
	funcprof_strings_add(&export->label_values, text + length + 1);
	return 0;
}

void funcprof_put_help(struct writer *writer, const char *name, const char *help)
{
	fprintf(writer->out, "# HELP funcprof_%s %s\n# TYPE funcprof_%s %s\n", name, help, name,
		funcprof_ends_with(name, "_total") ? "counter" : "gauge");
}

void funcprof_put_label(struct writer *writer, const char *name, const char *value)
{
	if (!value || !*value)
		return;
	fprintf(writer->out, "%c%s=", writer->labelled ? ',' : '{', name);
	funcprof_put_label_value(writer->out, value);
	writer->labelled = true;
}

/* One whose name --label can have taken. */
static void put_own_label(struct writer *writer, const char *name, const char *value)
{
	char *own __free(free) = funcprof_asprintf("row_%s", name);
	const struct strings *taken = &writer->export->label_names;

	funcprof_put_label(writer, funcprof_strings_has(taken, name) ? own : name, value);
}

void funcprof_start_line(struct writer *writer, const char *name)
{
	const struct export *export = writer->export;

	fprintf(writer->out, "funcprof_%s", name);
	writer->labelled = false;
	for (size_t i = 0; i < export->label_names.count; i++)
		funcprof_put_label(writer, export->label_names.items[i],
				   export->label_values.items[i]);
}

void funcprof_end_line(struct writer *writer, u64 value, bool is_ns)
{
	fputs(writer->labelled ? "} " : " ", writer->out);
	if (is_ns && value)
		fprintf(writer->out, "%llu.%09llu\n", value / NSEC_PER_SEC, value % NSEC_PER_SEC);
	else
		fprintf(writer->out, "%llu\n", value);
}

void funcprof_put_single(struct writer *writer, const char *name, const char *help, u64 value,
			 bool is_ns)
{
	funcprof_put_help(writer, name, help);
	funcprof_start_line(writer, name);
	funcprof_end_line(writer, value, is_ns);
}

void funcprof_put_info(struct writer *writer)
{
	static const char *const keys[] = { "kernel", "arch", "build_id", "mode" };
	const struct pairs *status = &writer->export->profile->status;

	funcprof_put_help(writer, "profile_info", "Always 1; the labels say what was profiled.");
	funcprof_start_line(writer, "profile_info");
	for (size_t i = 0; i < ARRAY_SIZE(keys); i++)
		funcprof_put_label(writer, keys[i], funcprof_get(status, keys[i]));
	funcprof_end_line(writer, 1, false);
}

void funcprof_put_losses(struct writer *writer, const struct family *family,
			 const struct pairs *status, const char *collector, size_t *lines)
{
	for (size_t i = 0; i < status->count; i++) {
		const struct pair *pair = &status->items[i];
		u64 count;

		if (strncmp(pair->key, LOSS_PREFIX, strlen(LOSS_PREFIX)) ||
		    !funcprof_scan_u64(pair->value, &count))
			continue;
		if (!(*lines)++)
			funcprof_put_help(writer, family->name, family->help);
		funcprof_start_line(writer, family->name);
		put_own_label(writer, "collector", collector);
		funcprof_put_label(writer, "reason", pair->key + strlen(LOSS_PREFIX));
		funcprof_end_line(writer, count, false);
	}
}

/* A duration of single calls says nothing if none was completed: it has no series, not 0. */
static bool is_known(const struct function *function, enum metric metric)
{
	return !(BIT(metric) & METRICS_PER_CALL) || funcprof_completed(function->value);
}

void funcprof_put_function_labels(struct writer *writer, const struct function *function)
{
	char offset[UNITS_MAX];

	funcprof_put_label(writer, "function", function->name);
	funcprof_put_label(writer, "module", function->module);
	/* It changes with every build, so only where the name will not do. */
	if (function->ambiguous) {
		snprintf(offset, sizeof(offset), "%llu", function->offset);
		funcprof_put_label(writer, "offset", offset);
	}
}

static void put_row_labels(struct writer *writer, const struct function *row)
{
	struct strings cells __free(strings) = {};

	funcprof_strings_split(&cells, row->name, " ");
	for (size_t i = 0; i < cells.count && i < writer->keys.count; i++) {
		char *text __free(free) = funcprof_unescape(cells.items[i]);

		put_own_label(writer, writer->keys.items[i], text);
	}
}

void funcprof_put_family(struct writer *writer, const struct family *family,
			 struct function *const *rows, size_t count)
{
	funcprof_put_help(writer, family->name, family->help);
	for (size_t i = 0; i < count; i++) {
		if (!is_known(rows[i], family->metric))
			continue;
		funcprof_start_line(writer, family->name);
		if (writer->keys.count)
			put_row_labels(writer, rows[i]);
		else
			funcprof_put_function_labels(writer, rows[i]);
		funcprof_end_line(writer, rows[i]->value[family->metric],
				  !(BIT(family->metric) & METRICS_COUNTS));
	}
}

static int compare_rank(const void *left, const void *right, void *data)
{
	const struct function *a = *(struct function *const *)left;
	const struct function *b = *(struct function *const *)right;
	enum metric metric = *(enum metric *)data;

	return cmp_u64(b->value[metric], a->value[metric]) ?: cmp_u64(a->index, b->index);
}

struct function **funcprof_rank_by(const struct profile *profile, enum metric metric)
{
	struct function **ranked = funcprof_calloc(profile->nr_functions, sizeof(*ranked));

	for (size_t i = 0; i < profile->nr_functions; i++)
		ranked[i] = profile->functions[i];
	qsort_r(ranked, profile->nr_functions, sizeof(*ranked), compare_rank, &metric);
	return ranked;
}
