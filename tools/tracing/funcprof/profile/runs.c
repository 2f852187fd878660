// SPDX-License-Identifier: GPL-2.0
/* Several runs of the same work, each with a profile. */
#include <string.h>

#include "profile/merge.h"
#include "profile/runs.h"
#include "profile/stats.h"

void funcprof_runs_add(struct runs *runs, struct profile *profile)
{
	runs->items = funcprof_grow(runs->items, runs->count, sizeof(*runs->items));
	runs->items[runs->count++] = profile;
}

void funcprof_runs_free(struct runs *runs)
{
	for (size_t i = 0; i < runs->count; i++)
		funcprof_profile_free(runs->items[i]);
	free(runs->items);
	funcprof_profile_free(runs->mean);
	*runs = (struct runs){};
}

static u64 length_of(const struct profile *run)
{
	return funcprof_get_u64(&run->status, "duration_ns");
}

static int compare_lengths(const void *a, const void *b)
{
	return cmp_u64(*(const u64 *)a, *(const u64 *)b);
}

u64 funcprof_keep_like_intervals(struct runs *runs)
{
	u64 *lengths __free(free) = funcprof_calloc(runs->count, sizeof(*lengths));
	size_t kept = 0;
	u64 usual;

	for (size_t i = 0; i < runs->count; i++)
		lengths[i] = length_of(runs->items[i]);
	qsort(lengths, runs->count, sizeof(*lengths), compare_lengths);
	usual = lengths[runs->count / 2];
	for (size_t i = 0; i < runs->count; i++) {
		if (funcprof_are_like_lengths(length_of(runs->items[i]), usual)) {
			runs->items[kept++] = runs->items[i];
			continue;
		}
		funcprof_note("%s is left out, being shorter or longer than the other intervals",
			      runs->items[i]->name);
		funcprof_profile_free(runs->items[i]);
	}
	runs->count = kept;
	return usual;
}

const struct function *funcprof_find_row(const struct profile *profile, const struct function *like)
{
	const struct function *found = funcprof_find(profile, like->name, like->module,
						     like->offset);

	return found && found->has_row ? found : NULL;
}

static bool counts_in_mean(const struct function *row, enum metric metric)
{
	if (row && row->stalled)
		return false;
	return !(METRICS_PER_CALL & BIT(metric)) || (row && funcprof_completed(row->value));
}

bool funcprof_value_in(const struct profile *run, const struct function *like, enum metric metric,
		       double *value)
{
	const struct function *row = funcprof_find_row(run, like);

	*value = row ? row->value[metric] : 0;
	return counts_in_mean(row, metric);
}

/* Whole numbers all through, so that the mean of one run, or of equal ones, is exact. */
static void average_row(const struct runs *runs, struct function *mean)
{
	const struct function *rows[MAX_RUNS];

	for (size_t i = 0; i < runs->count; i++)
		rows[i] = funcprof_find_row(runs->items[i], mean);
	for (enum metric metric = 0; metric < NR_METRICS; metric++) {
		u64 count = 0, rest = 0;

		for (size_t i = 0; i < runs->count; i++)
			count += counts_in_mean(rows[i], metric);
		for (size_t i = 0; i < runs->count && count; i++) {
			if (!rows[i] || !counts_in_mean(rows[i], metric))
				continue;
			mean->value[metric] += rows[i]->value[metric] / count;
			rest += rows[i]->value[metric] % count;
		}
		/* What happened in any run must not be rounded away. */
		if (rest)
			mean->value[metric] = max_u64(mean->value[metric] +
						      (rest + count / 2) / count, 1);
	}
}

void funcprof_runs_average(struct runs *runs)
{
	char *name __free(free) = funcprof_asprintf(runs->count == 1 ? "%s" : "%s and %zu more",
						    runs->items[0]->name, runs->count - 1);
	const struct profile *first = runs->items[0];
	struct profile *mean = funcprof_profile_new(name);

	mean->stock = first->stock;
	mean->metrics = ~0U;
	for (size_t i = 0; i < runs->count; i++) {
		const struct profile *run = runs->items[i];

		mean->metrics &= run->metrics;
		for (size_t j = 0; j < run->nr_functions; j++) {
			const struct function *row = run->functions[j];

			funcprof_add_row(mean, funcprof_intern(mean, row->name, row->module,
							       row->offset));
		}
	}
	for (size_t i = 0; i < mean->nr_functions; i++)
		average_row(runs, mean->functions[i]);
	funcprof_mark_ambiguous(mean);
	runs->mean = mean;
}

void funcprof_align_sides(struct runs sides[NR_SIDES])
{
	size_t before = sides[BEFORE].count, after = sides[AFTER].count;
	struct profile **all __free(free) = funcprof_calloc(before + after, sizeof(*all));

	memcpy(all, sides[BEFORE].items, before * sizeof(*all));
	memcpy(all + before, sides[AFTER].items, after * sizeof(*all));
	funcprof_align(all, before + after);
	memcpy(sides[BEFORE].items, all, before * sizeof(*all));
	memcpy(sides[AFTER].items, all + before, after * sizeof(*all));
}
