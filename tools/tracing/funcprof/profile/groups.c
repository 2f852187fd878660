// SPDX-License-Identifier: GPL-2.0
/* The rows of a collector's tables, grouped by key, and the durations of such a group. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/units.h"
#include "profile/groups.h"
#include "profile/stats.h"

#define METRICS_OF_ROWS (BIT(METRIC_TOTAL) | (METRICS_PER_CALL & ~BIT(METRIC_STDDEV)))

static char *key_of(const struct rows *rows, size_t row, const struct strings *columns)
{
	struct strings cells __free(strings) = {};

	for (size_t i = 0; i < columns->count; i++)
		if (funcprof_rows_column(rows, columns->items[i]) >= 0)
			funcprof_strings_add(&cells,
					     funcprof_rows_text(rows, row, columns->items[i]));
	return funcprof_strings_join(&cells, " ");
}

static int compare_members(const void *left, const void *right)
{
	const struct member *a = left, *b = right;

	return strcmp(a->key, b->key) ?: cmp_u64(a->row, b->row);
}

static void add_rows(struct members *members, const struct linked *table, const struct rows *rows,
		     const struct strings *keys)
{
	for (size_t row = 0; row < rows->nr_rows; row++) {
		members->items = funcprof_grow(members->items, members->count,
					       sizeof(*members->items));
		members->items[members->count++] = (struct member){ key_of(rows, row, keys), table,
								    row };
	}
	if (members->count)
		qsort(members->items, members->count, sizeof(*members->items), compare_members);
}

void funcprof_add_members(struct members *members, const struct linked *table,
			  const struct strings *keys)
{
	add_rows(members, table, &table->section->rows, keys);
}

void funcprof_members_free(struct members *members)
{
	for (size_t i = 0; i < members->count; i++)
		free(members->items[i].key);
	free(members->items);
}

size_t funcprof_group_size(const struct members *members, size_t first)
{
	size_t end = first;

	while (end < members->count && !strcmp(members->items[end].key, members->items[first].key))
		end++;
	return end - first;
}

static struct strings link_columns(const struct table_kind *kind)
{
	struct strings columns = {};

	funcprof_strings_split(&columns, kind->id ?: kind->keys ?: "", " ");
	return columns;
}

void funcprof_link(struct linked *table, const struct profile *profile,
		   const struct section *section)
{
	const struct table_kind *kind;
	const struct descriptor *descriptor = funcprof_descriptor_of(section->name, &kind);
	struct strings columns __free(strings) = link_columns(kind);

	*table = (struct linked){ section, funcprof_part(profile, descriptor, kind->histograms),
				  funcprof_part(profile, descriptor, kind->details), {}, {} };
	if (table->detail_section)
		add_rows(&table->details, table, &table->detail_section->rows, &columns);
	funcprof_strings_add(&columns, "kind");
	if (table->bar_section)
		add_rows(&table->bars, table, &table->bar_section->rows, &columns);
}

void funcprof_unlink(struct linked *table)
{
	funcprof_members_free(&table->bars);
	funcprof_members_free(&table->details);
}

struct members funcprof_parts_of(const struct linked *table, const struct members *parts,
				 size_t row, const char *name)
{
	struct strings columns __free(strings) = link_columns(table->section->kind);
	char *link __free(free) = key_of(&table->section->rows, row, &columns);
	char *key __free(free) = funcprof_asprintf("%s%s%s", link, *name ? " " : "", name);
	size_t first = 0, end = parts->count;
	struct members found = {};

	while (first < end) {
		size_t middle = first + (end - first) / 2;

		if (strcmp(parts->items[middle].key, key) < 0)
			first = middle + 1;
		else
			end = middle;
	}
	if (first < parts->count && !strcmp(parts->items[first].key, key))
		found = (struct members){ parts->items + first, funcprof_group_size(parts, first) };
	return found;
}

enum metric funcprof_figure_in(const struct durations *durations, const char *column)
{
	size_t length = strlen(durations->name);

	if (length && (strncmp(column, durations->name, length) || column[length++] != '_'))
		return NR_METRICS;
	for (enum metric metric = 0; metric < NR_METRICS; metric++)
		if (METRICS_OF_ROWS & BIT(metric) &&
		    !strcmp(column + length, funcprof_metric_names[metric]))
			return metric;
	return NR_METRICS;
}

static struct bucket bucket_in(const struct rows *bars, size_t row)
{
	return (struct bucket){ funcprof_rows_number(bars, row, "low_ns"),
				funcprof_rows_number(bars, row, "high_ns") ?: U64_MAX,
				funcprof_rows_number(bars, row, "count") };
}

static void read_figures(const struct member *member, const struct durations *durations,
			 u64 value[NR_METRICS])
{
	const struct rows *rows = &member->table->section->rows;
	const char *event_ns = member->table->section->kind->event_ns;

	value[METRIC_HITS] = 1;
	if (!event_ns)
		value[METRIC_HITS] =
			sub_sat(funcprof_rows_number(rows, member->row, durations->count),
				funcprof_rows_number(rows, member->row, durations->less ?: ""));
	for (enum metric metric = 0; metric < NR_METRICS; metric++)
		if (event_ns && METRICS_OF_ROWS & BIT(metric))
			value[metric] = funcprof_rows_number(rows, member->row, event_ns);
		else if (METRICS_PERCENTILES & BIT(metric))
			value[metric] = UNKNOWN_NS;

	for (size_t i = 0; i < rows->nr_columns && !event_ns; i++) {
		enum metric metric = funcprof_figure_in(durations, rows->names[i]);
		u64 ns;

		if (metric != NR_METRICS &&
		    funcprof_scan_u64(funcprof_rows_cell(rows, member->row, i), &ns))
			value[metric] = ns;
	}
	value[METRIC_SUM] = value[METRIC_TOTAL];
}

/* The kernel gives none for these tables. Each bucket is taken to be filled evenly. */
static u64 deviation_of_buckets(const struct function *sum)
{
	double squares = 0, count = 0;

	for (size_t i = 0; i < sum->nr_buckets; i++) {
		const struct bucket *bucket = &sum->buckets[i];
		double low = max_u64(bucket->low_ns, sum->value[METRIC_MIN]);
		double width = fmax(min_u64(bucket->high_ns, sum->value[METRIC_MAX]) - low, 0);
		double distance = low + width / 2 - sum->value[METRIC_AVG];

		squares += bucket->count * (distance * distance + width * width / 12);
		count += bucket->count;
	}
	return count > 1 ? round_sat(sqrt(squares / (count - 1))) : 0;
}

void funcprof_add_up(const struct member *group, size_t count, const struct durations *durations,
		     struct function *sum)
{
	const struct table_kind *kind = group->table->section->kind;
	bool all_have_bars = true;
	size_t nr_timed = 0;

	for (const struct member *member = group; member < group + count; member++) {
		const struct linked *table = member->table;
		struct members bars = funcprof_parts_of(table, &table->bars, member->row,
							durations->name);
		u64 value[NR_METRICS] = {};

		read_figures(member, durations, value);
		funcprof_combine(sum->value, value);
		nr_timed += !!value[METRIC_HITS];
		all_have_bars &= !!table->bar_section;
		for (size_t i = 0; i < bars.count; i++)
			funcprof_add_bucket(sum, bucket_in(&table->bar_section->rows,
							   bars.items[i].row));
	}
	funcprof_tidy_buckets(sum, kind->fixed_limits);

	if (nr_timed > 1 || (nr_timed && !sum->value[METRIC_AVG]))
		sum->value[METRIC_AVG] = sum->value[METRIC_TOTAL] / sum->value[METRIC_HITS];
	if (!kind->event_ns)
		sum->value[METRIC_STDDEV] = deviation_of_buckets(sum);
	for (enum metric metric = 0; metric < NR_METRICS && nr_timed > 1; metric++)
		if (METRICS_PERCENTILES & BIT(metric))
			sum->value[metric] = UNKNOWN_NS;
	if (nr_timed > 1 && all_have_bars && !kind->fixed_limits)
		funcprof_set_percentiles(sum);
}

void funcprof_common_columns(struct strings *common, const char *list, const struct section *a,
			     const struct section *b)
{
	for (size_t i = 0; i < a->rows.nr_columns; i++) {
		const char *name = a->rows.names[i];

		if ((!list || funcprof_lists(list, name)) &&
		    funcprof_rows_column(&b->rows, name) >= 0)
			funcprof_strings_add(common, name);
	}
}

struct profile *funcprof_table_as_profile(const struct profile *profile,
					  const struct section *section,
					  const struct strings *keys)
{
	const struct table_kind *kind = section->kind;
	struct profile *rows = funcprof_profile_new(profile->name);
	struct members members = {};
	struct linked table;

	funcprof_link(&table, profile, section);
	funcprof_add_members(&members, &table, keys);
	rows->metrics = BIT(METRIC_HITS) | METRICS_OF_ROWS;
	if (kind->event_ns || table.bar_section)
		rows->metrics |= BIT(METRIC_STDDEV);
	else
		rows->metrics &= ~BIT(METRIC_MIN);
	if (kind->event_ns)
		rows->metrics &= ~METRICS_PERCENTILES;

	for (size_t at = 0, size; (size = funcprof_group_size(&members, at)); at += size) {
		for (size_t i = 0; kind->durations[i].name; i++) {
			const char *which = kind->durations[i].name;
			char *name = funcprof_asprintf("%s%s%s", members.items[at].key,
						       *which ? " " : "", which);
			struct function *sum = funcprof_intern(rows, name, "-", 0);

			funcprof_add_row(rows, sum);
			funcprof_add_up(members.items + at, size, &kind->durations[i], sum);
			if (sum->value[METRIC_P50] == UNKNOWN_NS)
				rows->metrics &= ~METRICS_PERCENTILES;
			free(name);
		}
	}
	funcprof_members_free(&members);
	funcprof_unlink(&table);
	return rows;
}

static int check_numbers(const struct profile *profile, const struct section *section)
{
	const struct table_kind *kind = section->kind;
	const struct rows *rows = &section->rows;
	const char *count = kind->event_ns ?: kind->durations->count;

	if (count && funcprof_rows_column(rows, count) < 0)
		return funcprof_error("%s: damaged: %s has no column %s", profile->name,
				      section->name, count);
	for (size_t i = 0; i < rows->nr_columns; i++) {
		if (!funcprof_ends_with(rows->names[i], "_ns") &&
		    strcmp(rows->names[i], count ?: "count"))
			continue;
		for (size_t row = 0; row < rows->nr_rows && section->is_text[i]; row++)
			if (!funcprof_is_figure(funcprof_rows_cell(rows, row, i)))
				return funcprof_error("%s: bad %s in row %zu of %s", profile->name,
						      rows->names[i], row + 1, section->name);
	}
	return 0;
}

static int check_bars(const struct profile *profile, const struct section *section)
{
	struct linked table;
	int result = 0;

	funcprof_link(&table, profile, section);
	for (size_t i = 1; i < table.bars.count && !result; i++) {
		const struct member *bar = &table.bars.items[i];
		const struct rows *rows = &table.bar_section->rows;

		if (!strcmp(bar->key, bar[-1].key) &&
		    bucket_in(rows, bar->row).low_ns < bucket_in(rows, bar[-1].row).high_ns)
			result = funcprof_error("%s: damaged: %s has overlapping buckets",
						profile->name, table.bar_section->name);
	}
	funcprof_unlink(&table);
	return result;
}

int funcprof_check_tables(const struct profile *profile, const struct descriptor *descriptor)
{
	for (const struct table_kind *kind = descriptor->tables; kind->file; kind++) {
		const struct section *section = funcprof_part(profile, descriptor, kind->file);

		if (section && !section->rows.nr_columns)
			return funcprof_error("%s: damaged: %s is not a table", profile->name,
					      section->name);
		if (section && (check_numbers(profile, section) || check_bars(profile, section)))
			return -1;
	}
	return 0;
}
