// SPDX-License-Identifier: GPL-2.0
/*
 * Matching functions across builds that cloned them differently. A compiler names a clone by
 * adding to the function's name, after a dot: f.isra.0, f.constprop.2, f.part.0, f.llvm.1234.
 */
#include <string.h>

#include "profile/merge.h"
#include "profile/runs.h"

/* What is noted of a name, in its symbol's hits: a bit for each side that has it, and this. */
#define DIFFERS BIT(NR_SIDES)
#define ON_BOTH_SIDES (BIT(BEFORE) | BIT(AFTER))

static struct function *plain(struct profile *set, const struct function *clone)
{
	char *name __free(free) = funcprof_strdup(clone->name);

	funcprof_cut_clone(name);
	return funcprof_intern(set, name, clone->module, 0);
}

/* Alignment has left offsets only within one build, where a clone can really come and go. */
static bool may_differ(const struct function *row)
{
	return !row->offset && !funcprof_is_label(row);
}

static void note_names(struct profile *names, const struct runs *runs, enum side side)
{
	for (size_t i = 0; i < runs->count; i++) {
		for (size_t j = 0; j < runs->items[i]->nr_functions; j++) {
			const struct function *row = runs->items[i]->functions[j];

			if (may_differ(row))
				funcprof_intern(names, row->name, row->module,
						0)->value[METRIC_HITS] |= BIT(side);
		}
	}
}

static bool is_to_join(const struct function *family, const struct filter *filter)
{
	return family->value[METRIC_HITS] == (ON_BOTH_SIDES | DIFFERS) &&
	       funcprof_filter_passes(filter, family->name, family->module);
}

/* A piece is called by the rest of its function, whose times then include it. */
static bool is_piece(const struct function *row)
{
	return strstr(row->name, ".part.") || strstr(row->name, ".cold");
}

static void join_row(struct profile *run, struct function *row, bool only_pieces)
{
	struct function *whole = plain(run, row);

	if (whole == row)
		return;
	if (is_piece(row) && !only_pieces)
		whole->value[METRIC_SELF] = add_sat(whole->value[METRIC_SELF],
						    row->value[METRIC_SELF]);
	else
		funcprof_add_function(run, whole, row);
	row->has_row = false;
}

static void join_in(struct profile *run, struct profile *families, const struct filter *filter)
{
	struct profile *entered __free(profile) = funcprof_profile_new("");
	size_t count = run->nr_functions, kept = 0;

	for (size_t i = 0; i < count; i++)
		if (!is_piece(run->functions[i]))
			plain(entered, run->functions[i])->value[METRIC_HITS] = 1;
	for (size_t i = 0; i < count; i++) {
		struct function *row = run->functions[i];

		if (may_differ(row) && is_to_join(plain(families, row), filter))
			join_row(run, row, !plain(entered, row)->value[METRIC_HITS]);
	}
	for (size_t i = 0; i < run->nr_functions; i++)
		if (run->functions[i]->has_row)
			run->functions[kept++] = run->functions[i];
	run->nr_functions = kept;
}

size_t funcprof_join_clones(struct runs sides[NR_SIDES], const struct filter *filter)
{
	struct profile *names __free(profile) = funcprof_profile_new("");
	struct profile *families __free(profile) = funcprof_profile_new("");
	size_t joined = 0;

	note_names(names, &sides[BEFORE], BEFORE);
	note_names(names, &sides[AFTER], AFTER);
	for (size_t i = 0; i < names->nr_symbols; i++) {
		u64 seen = names->symbols[i]->value[METRIC_HITS];

		plain(families, names->symbols[i])->value[METRIC_HITS] |=
			seen == ON_BOTH_SIDES ? seen : seen | DIFFERS;
	}
	for (size_t i = 0; i < families->nr_symbols; i++)
		joined += is_to_join(families->symbols[i], filter);

	for (enum side side = BEFORE; side < NR_SIDES && joined; side++)
		for (size_t i = 0; i < sides[side].count; i++)
			join_in(sides[side].items[i], families, filter);
	return joined;
}
