// SPDX-License-Identifier: GPL-2.0
/* Adding up the collectors' tables, as their descriptors say. */
#include <stdlib.h>
#include <string.h>

#include "base/units.h"
#include "profile/groups.h"
#include "profile/merge.h"

/* A row of the sum. */
struct sum {
	const struct member *group, *example;
	size_t count;
	u64 rank;
	struct function durations[2];
};

/* A table that is being written, with the columns that both profiles have in it. */
struct writing {
	struct strings columns;
	char *text;
	FILE *out;
};

static void begin(struct writing *writing, const struct section *a, const struct section *b)
{
	*writing = (struct writing){};
	if (!a || !b)
		return;
	funcprof_common_columns(&writing->columns, NULL, a, b);
	if (writing->columns.count < max_u64(a->rows.nr_columns, b->rows.nr_columns))
		funcprof_warn("some columns of %s are left out: not every profile has them",
			      a->name);
	writing->out = funcprof_open_text(&writing->text, NULL);
	for (size_t i = 0; i < writing->columns.count; i++)
		fprintf(writing->out, "%s%s", i ? " " : "", writing->columns.items[i]);
	putc('\n', writing->out);
}

static void end(struct writing *writing, struct profile *into, const struct section *like)
{
	if (writing->out) {
		fclose(writing->out);
		funcprof_set_section(into, like->name, writing->text);
	}
	funcprof_strings_free(&writing->columns);
}

static const char *cell_of(const struct member *member, const char *column)
{
	return funcprof_rows_text(&member->table->section->rows, member->row, column);
}

static void add_number(struct strings *fields, u64 number, bool known)
{
	funcprof_strings_addf(fields, known ? "%llu" : "-", number);
}

static void add_cell(struct strings *fields, const struct sum *sum, const char *column)
{
	const struct table_kind *kind = sum->group->table->section->kind;
	bool numbers = true;
	u64 total = 0, number;

	for (size_t i = 0; kind->durations[i].name; i++) {
		enum metric metric = funcprof_figure_in(&kind->durations[i], column);

		if (metric != NR_METRICS && !kind->event_ns)
			return add_number(fields, sum->durations[i].value[metric],
					  sum->durations[i].value[metric] != UNKNOWN_NS);
	}
	if (sum->count == 1 || funcprof_lists(kind->keys, column) ||
	    funcprof_lists(kind->run_keys, column) || funcprof_lists(kind->example, column))
		return funcprof_strings_add(fields, cell_of(sum->example, column));

	for (size_t i = 0; i < sum->count && numbers; i++) {
		numbers = funcprof_scan_u64(cell_of(&sum->group[i], column), &number);
		total = numbers ? add_sat(total, number) : 0;
	}
	add_number(fields, total, numbers);
}

/* A line of the table or of a part: @id, the cells of @own, and for other columns @sum's. */
static void put_line(struct writing *writing, const struct sum *sum, size_t id,
		     const struct pairs *own)
{
	const char *id_column = sum->group->table->section->kind->id;
	struct strings fields = {};

	for (size_t i = 0; i < writing->columns.count; i++) {
		const char *column = writing->columns.items[i], *text = funcprof_get(own, column);

		if (id_column && !strcmp(column, id_column))
			add_number(&fields, id, true);
		else if (text)
			funcprof_strings_add(&fields, text);
		else if (*cell_of(sum->example, column))
			add_cell(&fields, sum, column);
		else
			funcprof_strings_add(&fields, "-");
	}
	if (writing->out)
		funcprof_put_fields(writing->out, &fields);
}

static void put_bars(struct writing *writing, const struct sum *sum, size_t id)
{
	const struct table_kind *kind = sum->group->table->section->kind;
	struct pairs own __free(pairs) = {};

	for (size_t i = 0; i < ARRAY_SIZE(sum->durations); i++) {
		for (size_t j = 0; j < sum->durations[i].nr_buckets; j++) {
			const struct bucket *bucket = &sum->durations[i].buckets[j];

			funcprof_set(&own, "kind", "%s", *kind->durations[i].name ?
							 kind->durations[i].name : "-");
			funcprof_set(&own, "low_ns", "%llu", bucket->low_ns);
			funcprof_set(&own, "high_ns", bucket->high_ns == U64_MAX ? "-" : "%llu",
				     bucket->high_ns);
			funcprof_set(&own, "count", "%llu", bucket->count);
			put_line(writing, sum, id, &own);
		}
	}
}

static void put_details(struct writing *writing, const struct sum *sum, size_t id)
{
	const struct linked *table = sum->example->table;
	struct members details = funcprof_parts_of(table, &table->details, sum->example->row, "");
	struct pairs own __free(pairs) = {};

	for (size_t i = 0; i < details.count; i++) {
		const struct rows *rows = &table->detail_section->rows;

		for (size_t j = 0; j < rows->nr_columns; j++)
			funcprof_set(&own, rows->names[j], "%s",
				     funcprof_rows_cell(rows, details.items[i].row, j));
		put_line(writing, sum, id, &own);
	}
}

/* The longer is the better example. A tie goes by the text, so that no order of files wins. */
static bool is_better_example(const struct member *a, const struct member *b)
{
	const struct table_kind *kind = a->table->section->kind;
	const struct rows *rows = &a->table->section->rows;
	int order = 0;

	for (size_t i = 0; i < rows->nr_columns && !order; i++)
		if (funcprof_figure_in(kind->durations, rows->names[i]) == METRIC_MAX)
			order = strverscmp(cell_of(a, rows->names[i]), cell_of(b, rows->names[i]));
	for (size_t i = 0; i < rows->nr_columns && !order; i++)
		if (funcprof_lists(kind->example, rows->names[i]))
			order = strcmp(cell_of(a, rows->names[i]), cell_of(b, rows->names[i]));
	return order > 0;
}

static struct sum add_group(const struct member *group, size_t count)
{
	const struct table_kind *kind = group->table->section->kind;
	struct sum sum = { .group = group, .example = group, .count = count };

	for (size_t i = 1; i < count; i++)
		if (is_better_example(&group[i], sum.example))
			sum.example = &group[i];
	for (size_t i = 0; kind->durations[i].name; i++)
		funcprof_add_up(group, count, &kind->durations[i], &sum.durations[i]);
	if (kind->order == ORDER_BY_KEY)
		sum.rank = !strcmp(group->key, "all");
	else
		sum.rank = sum.durations->value[kind->order == ORDER_BY_MAX ? METRIC_MAX :
									      METRIC_TOTAL];
	return sum;
}

static int compare_sums(const void *left, const void *right)
{
	const struct sum *a = left, *b = right;

	return cmp_u64(b->rank, a->rank) ?: strverscmp(a->group->key, b->group->key);
}

/* Events are never added up: each stays a row. */
static struct sum *add_groups(struct members *members, const struct linked *a,
			      const struct linked *b, size_t *count)
{
	const struct table_kind *kind = a->section->kind;
	struct strings keys __free(strings) = {};
	struct sum *sums;

	funcprof_common_columns(&keys, kind->event_ns ? NULL : kind->keys, a->section, b->section);
	funcprof_common_columns(&keys, kind->run_keys ?: "", a->section, b->section);
	funcprof_add_members(members, a, &keys);
	funcprof_add_members(members, b, &keys);

	sums = funcprof_calloc(members->count + 1, sizeof(*sums));
	*count = 0;
	for (size_t at = 0; at < members->count; at += sums[(*count)++].count)
		sums[*count] = add_group(members->items + at,
					 kind->event_ns ? 1 : funcprof_group_size(members, at));
	qsort(sums, *count, sizeof(*sums), compare_sums);
	return sums;
}

static void merge_table(struct profile *into, const struct linked *a, const struct linked *b)
{
	struct writing rows, bars, details;
	struct members members = {};
	size_t count;
	struct sum *sums __free(free) = add_groups(&members, a, b, &count);

	begin(&rows, a->section, b->section);
	begin(&bars, a->bar_section, b->bar_section);
	begin(&details, a->detail_section, b->detail_section);
	for (size_t i = 0; i < count; i++) {
		put_line(&rows, &sums[i], i + 1, &(struct pairs){});
		put_bars(&bars, &sums[i], i + 1);
		put_details(&details, &sums[i], i + 1);
		free(sums[i].durations[0].buckets);
		free(sums[i].durations[1].buckets);
	}
	end(&rows, into, a->section);
	end(&bars, into, a->bar_section);
	end(&details, into, a->detail_section);
	funcprof_members_free(&members);
}

static void merge_collector(struct profile *into, const struct profile *a, const struct profile *b,
			    const struct descriptor *descriptor)
{
	char name[SECTION_NAME_MAX];
	struct pairs status __free(pairs) = {};

	for (const struct table_kind *kind = descriptor->tables; kind->file; kind++) {
		const struct section *of_a = funcprof_part(a, descriptor, kind->file);
		const struct section *of_b = funcprof_part(b, descriptor, kind->file);
		struct linked tables[2];

		if (!kind->keys || !of_a || !of_b)
			continue;
		funcprof_link(&tables[0], a, of_a);
		funcprof_link(&tables[1], b, of_b);
		merge_table(into, &tables[0], &tables[1]);
		funcprof_unlink(&tables[0]);
		funcprof_unlink(&tables[1]);
	}

	funcprof_copy_pairs(&status, funcprof_part_status(a, descriptor));
	funcprof_merge_status(&status, funcprof_part_status(b, descriptor));
	if (status.count)
		funcprof_set_section(into, funcprof_section_name(name, descriptor, "status"),
				     funcprof_status_text(&status, descriptor->status_is_table));
}

/* The data of a collector that ran in only one of the two stays as it is. */
static void keep_the_rest(struct profile *into, const struct profile *profile,
			  const struct profile *other)
{
	for (size_t i = 0; i < profile->nr_sections; i++) {
		const struct section *section = profile->sections[i];
		const struct table_kind *kind;
		const struct descriptor *descriptor = funcprof_descriptor_of(section->name, &kind);

		if (descriptor && funcprof_has_data(profile, descriptor) &&
		    !funcprof_has_data(other, descriptor))
			funcprof_set_section(into, section->name, funcprof_strdup(section->text));
		else if (!funcprof_section(into, section->name))
			funcprof_warn("%s: '%s' is left out: %s", profile->name, section->name,
				      descriptor ? "not every profile has it" :
						   "it cannot be added up");
	}
}

int funcprof_merge_sections(struct profile *sum, const struct profile *from)
{
	const struct descriptor *descriptor;
	struct profile *merged __free(profile) = NULL;

	for (int i = 0; (descriptor = funcprof_descriptor(i)); i++)
		if (funcprof_check_tables(sum, descriptor) ||
		    funcprof_check_tables(from, descriptor))
			return -1;

	merged = funcprof_profile_new("");
	for (int i = 0; (descriptor = funcprof_descriptor(i)); i++)
		if (funcprof_has_data(sum, descriptor) && funcprof_has_data(from, descriptor))
			merge_collector(merged, sum, from, descriptor);
	keep_the_rest(merged, sum, from);
	keep_the_rest(merged, from, sum);
	funcprof_swap_sections(sum, merged);
	return 0;
}
