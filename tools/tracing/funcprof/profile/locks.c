// SPDX-License-Identifier: GPL-2.0
/* The lock waits of a profile, which three of its sections hold. */
#include <stdlib.h>
#include <string.h>

#include "base/units.h"
#include "profile/locks.h"

struct bar {
	u64 id;
	struct bucket bucket;
};

/* A section that is there must be a table with a number in each of the NULL-ended @columns. */
static int parse_section(struct rows *rows, const struct profile *profile, const char *name,
			 const char *const *columns)
{
	const struct section *section = funcprof_section(profile, name);
	u64 number;

	if (!section)
		return 0;
	if (!funcprof_rows_parse(rows, section->text))
		return funcprof_error("%s: damaged: %s is not a table", profile->name, name);
	for (; *columns; columns++) {
		int index = funcprof_rows_column(rows, *columns);

		if (index < 0)
			return funcprof_error("%s: damaged: %s has no column %s", profile->name,
					      name, *columns);
		for (size_t row = 0; row < rows->nr_rows; row++)
			if (!funcprof_scan_u64(funcprof_rows_cell(rows, row, index), &number))
				return funcprof_error("%s: bad %s in row %zu of %s",
						      profile->name, *columns, row + 1, name);
	}
	return 0;
}

static int compare_bars(const void *left, const void *right)
{
	const struct bar *a = left, *b = right;

	return cmp_u64(a->id, b->id) ?: cmp_u64(a->bucket.low_ns, b->bucket.low_ns);
}

static int index_buckets(struct lock_waits *locks, const struct rows *rows, const char *file)
{
	struct bar *bars = funcprof_calloc(rows->nr_rows + 1, sizeof(*bars));
	bool sound = true;

	for (size_t i = 0; i < rows->nr_rows; i++)
		bars[i] = (struct bar){ funcprof_rows_number(rows, i, "id"),
					{ funcprof_rows_number(rows, i, "low_ns"),
					  funcprof_rows_number(rows, i, "high_ns"),
					  funcprof_rows_number(rows, i, "count") } };
	qsort(bars, rows->nr_rows, sizeof(*bars), compare_bars);

	locks->nr_buckets = rows->nr_rows;
	locks->buckets = funcprof_calloc(rows->nr_rows + 1, sizeof(*locks->buckets));
	locks->ids = funcprof_calloc(rows->nr_rows + 1, sizeof(*locks->ids));
	for (size_t i = 0; i < rows->nr_rows; i++) {
		const struct bucket *bucket = &bars[i].bucket;

		sound &= bucket->count && bucket->low_ns < bucket->high_ns;
		if (i && bars[i - 1].id == bars[i].id)
			sound &= bars[i - 1].bucket.high_ns <= bucket->low_ns;
		locks->ids[i] = bars[i].id;
		locks->buckets[i] = *bucket;
	}
	free(bars);
	return sound ? 0 : funcprof_error("%s: damaged: %s has empty or overlapping buckets", file,
					  LOCK_HISTOGRAMS);
}

int funcprof_locks_load(struct lock_waits *locks, const struct profile *profile)
{
	static const char *const of_waits[] = {
		"id", "count", "failed", "total_ns", "min_ns", "avg_ns", "max_ns", "p50_ns",
		"p90_ns", "p99_ns", NULL
	};
	static const char *const of_bars[] = { "id", "low_ns", "high_ns", "count", NULL };
	static const char *const of_status[] = { "filtered", NULL };
	struct rows bars = {};
	int result;

	*locks = (struct lock_waits){};
	if (!funcprof_section(profile, LOCK_WAITS))
		return funcprof_error("%s has no lock waits; use funcprof record --locks",
				      profile->name);
	result = parse_section(&locks->waits, profile, LOCK_WAITS, of_waits) ?:
		 parse_section(&locks->status, profile, LOCK_STATUS, of_status) ?:
		 parse_section(&bars, profile, LOCK_HISTOGRAMS, of_bars) ?:
		 index_buckets(locks, &bars, profile->name);
	funcprof_rows_free(&bars);
	return result;
}

void funcprof_locks_set_status(struct profile *profile, char *text)
{
	struct strings keys = {}, values = {};
	struct fields fields;
	char *header, *row;

	for (char *rest = text; rest;) {
		funcprof_split_fields(strsep(&rest, "\n"), &fields);
		if (fields.count != 2 || !funcprof_is_number(fields.items[1]))
			continue;
		funcprof_strings_split(&keys, fields.items[0], ":");
		funcprof_strings_add(&values, fields.items[1]);
	}
	header = funcprof_strings_join(&keys, " ");
	row = funcprof_strings_join(&values, " ");
	if (*row)
		funcprof_set_section(profile, LOCK_STATUS,
				     funcprof_asprintf("%s\n%s\n", header, row));

	funcprof_strings_free(&keys);
	funcprof_strings_free(&values);
	free(header);
	free(row);
	free(text);
}

void funcprof_locks_free(struct lock_waits *locks)
{
	funcprof_rows_free(&locks->waits);
	funcprof_rows_free(&locks->status);
	free(locks->buckets);
	free(locks->ids);
}

size_t funcprof_locks_histogram(const struct lock_waits *locks, size_t row,
				const struct bucket **buckets)
{
	u64 id = funcprof_rows_number(&locks->waits, row, "id");
	size_t first = 0, end = locks->nr_buckets;

	while (first < end) {
		size_t middle = first + (end - first) / 2;

		if (locks->ids[middle] < id)
			first = middle + 1;
		else
			end = middle;
	}
	while (end < locks->nr_buckets && locks->ids[end] == id)
		end++;
	*buckets = locks->buckets + first;
	return end - first;
}
