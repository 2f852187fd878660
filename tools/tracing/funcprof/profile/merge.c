// SPDX-License-Identifier: GPL-2.0
/* Bringing profiles together. */
#include <stdlib.h>
#include <string.h>

#include "profile/merge.h"
#include "profile/stats.h"
#include "profile/trouble.h"

/* The stock profiler cuts names to this length. */
#define STOCK_NAME_MAX 30

/* What to leave out of a function's identity. */
struct blur {
	bool modules, long_names;
	struct profile *offsets;	/* as a set: a symbol named for each such module */
};

static bool blurs_offsets(const struct blur *blur, const char *module)
{
	return blur->modules || (blur->offsets && funcprof_find(blur->offsets, module, "", 0));
}

static struct function *intern_blurred(struct profile *into, const struct function *symbol,
				       const struct blur *blur)
{
	char name[STOCK_NAME_MAX + 1] = "";

	memcpy(name, symbol->name, strnlen(symbol->name, STOCK_NAME_MAX));
	return funcprof_intern(into, blur->long_names ? name : symbol->name,
			       blur->modules ? "" : symbol->module,
			       blurs_offsets(blur, symbol->module) ? 0 : symbol->offset);
}

void funcprof_add_function(struct profile *into, struct function *to, const struct function *from)
{
	if (!from->has_row)
		return;
	funcprof_add_row(into, to);
	funcprof_combine(to->value, from->value);
	for (size_t i = 0; i < from->nr_buckets; i++)
		funcprof_add_bucket(to, from->buckets[i]);
	for (size_t i = 0; i < from->nr_cpus; i++)
		funcprof_add_cpu_row(to, from->cpus[i].cpu, from->cpus[i].value);
	funcprof_tidy(to);
	if (funcprof_completed(to->value) != funcprof_completed(from->value))
		funcprof_set_percentiles(to);
}

/* A hash table of path indices, by parent, function and call site. */
struct path_table {
	u32 *slots;
	size_t mask;
};

static u32 *find_path(const struct path_table *table, const struct profile *profile,
		      const struct path *key)
{
	u64 hash = ((u64)key->parent << 32 ^ key->function->index ^ key->site << 20) *
		   0x9e3779b97f4a7c15ULL;

	for (hash ^= hash >> 32;; hash++) {
		u32 *slot = &table->slots[hash & table->mask];
		const struct path *path = &profile->paths[*slot];

		if (!*slot || (path->parent == key->parent && path->function == key->function &&
			       path->caller == key->caller && path->site == key->site))
			return slot;
	}
}

static void add_paths(struct profile *into, const struct profile *from, struct function **symbols,
		      const struct blur *blur)
{
	u32 *indices __free(free) = funcprof_calloc(from->nr_paths + 1, sizeof(*indices));
	struct path_table table = { .mask = 1 };

	while (table.mask < 2 * (into->nr_paths + from->nr_paths))
		table.mask = table.mask * 2 + 1;
	table.slots = funcprof_calloc(table.mask + 1, sizeof(*table.slots));
	into->paths_have_runq = from->paths_have_runq && (into->paths_have_runq || !into->nr_paths);
	for (size_t i = 1; i <= into->nr_paths; i++)
		*find_path(&table, into, &into->paths[i]) = i;

	for (size_t i = 1; i <= from->nr_paths; i++) {
		const struct path *path = &from->paths[i];
		bool has_site = path->caller && !blurs_offsets(blur, path->caller->module);
		struct path *to, key = {
			.parent = indices[path->parent],
			.function = symbols[path->function->index],
			.caller = has_site ? symbols[path->caller->index] : NULL,
			.site = has_site ? path->site : 0,
		};
		u32 *slot = find_path(&table, into, &key);

		if (!*slot)
			*slot = funcprof_add_path(into, key.parent, key.function);
		indices[i] = *slot;
		to = &into->paths[*slot];
		to->caller = key.caller;
		to->site = key.site;
		funcprof_add_path_figures(to, path);
	}
	free(table.slots);
}

static void add_tables(struct profile *into, const struct profile *from, const struct blur *blur)
{
	struct function **symbols __free(free) = funcprof_calloc(from->nr_symbols, sizeof(void *));

	for (size_t i = 0; i < from->nr_symbols; i++) {
		symbols[i] = intern_blurred(into, from->symbols[i], blur);
		funcprof_add_function(into, symbols[i], from->symbols[i]);
	}
	add_paths(into, from, symbols, blur);
	funcprof_mark_ambiguous(into);
}

static void apply_blur(struct profile **profile, const struct blur *blur)
{
	struct profile *old __free(profile) = *profile, *new = funcprof_profile_new(old->name);

	new->metrics = old->metrics;
	new->stock = blur->modules;
	add_tables(new, old, blur);
	new->status = old->status;
	new->settings = old->settings;
	old->status = (struct pairs){};
	old->settings = (struct pairs){};
	funcprof_swap_sections(new, old);
	for (size_t i = 0; i < old->build_ids.count; i++)
		if (!blurs_offsets(blur, old->build_ids.items[i].key))
			funcprof_set(&new->build_ids, old->build_ids.items[i].key, "%s",
				     old->build_ids.items[i].value);
	if (blurs_offsets(blur, "vmlinux"))
		funcprof_unset(&new->status, "build_id");
	*profile = new;
}

static bool has_cut_names(const struct profile *profile)
{
	size_t longest = 0;

	for (size_t i = 0; i < profile->nr_symbols; i++)
		longest = max_u64(longest, strlen(profile->symbols[i]->name));
	return profile->stock && longest == STOCK_NAME_MAX;
}

/* Without build ids, it is a function that has moved which gives another build away. */
static void find_other_builds(struct profile *modules, const struct profile *a,
			      const struct profile *b)
{
	struct profile *names __free(profile) = funcprof_profile_new("");

	for (size_t i = 0; i < a->nr_functions; i++)
		funcprof_intern(names, a->functions[i]->name, a->functions[i]->module, 0);
	for (size_t i = 0; i < b->nr_functions; i++) {
		const struct function *function = b->functions[i];
		const char *a_id = funcprof_build_id(a, function->module);
		const char *b_id = funcprof_build_id(b, function->module);

		if (a_id && b_id ? strcmp(a_id, b_id) :
		    !funcprof_find(a, function->name, function->module, function->offset) &&
		    funcprof_find(names, function->name, function->module, 0))
			funcprof_intern(modules, function->module, "", 0);
	}
}

void funcprof_align(struct profile **profiles, size_t count)
{
	struct blur blur = { .offsets = funcprof_profile_new("") };
	bool mixed = false;

	for (size_t i = 0; i < count; i++) {
		blur.modules |= profiles[i]->stock;
		blur.long_names |= has_cut_names(profiles[i]);
		mixed |= profiles[i]->stock != profiles[0]->stock;
	}
	/* The first may lack a module that the others have. */
	for (size_t i = 1; i < count && !blur.modules; i++) {
		find_other_builds(blur.offsets, profiles[i - 1], profiles[i]);
		if (i > 1)
			find_other_builds(blur.offsets, profiles[0], profiles[i]);
	}
	for (size_t i = 0; i < count && (mixed || blur.long_names || blur.offsets->nr_symbols); i++)
		apply_blur(&profiles[i], &blur);
	funcprof_profile_free(blur.offsets);
}

static void align_pair(struct profile **a, struct profile **b)
{
	struct profile *pair[] = { *a, *b };

	funcprof_align(pair, ARRAY_SIZE(pair));
	*a = pair[0];
	*b = pair[1];
}

static void merge_keys(struct profile *sum, const struct profile *from)
{
	double a = funcprof_sum(sum, METRIC_HITS), b = funcprof_sum(from, METRIC_HITS);
	double a_cost = funcprof_cost_ns(sum), b_cost = funcprof_cost_ns(from);
	u64 runs = add_sat(funcprof_get_u64(&sum->settings, "runs") ?: 1,
			   funcprof_get_u64(&from->settings, "runs") ?: 1);
	u64 overhead = add_sat(funcprof_overhead_ns(sum), funcprof_overhead_ns(from));
	bool all_busy = funcprof_get(&sum->status, "busy_ns") &&
			funcprof_get(&from->status, "busy_ns");

	funcprof_copy_pairs(&sum->build_ids, &from->build_ids);
	funcprof_merge_status(&sum->status, &from->status);
	/* A profile of an older kernel has neither of these. */
	if (funcprof_get(&sum->status, "overhead_ns"))
		funcprof_set(&sum->status, "overhead_ns", "%llu", overhead);
	if (!all_busy)
		funcprof_unset(&sum->status, "busy_ns");
	funcprof_merge_status(&sum->settings, &from->settings);
	funcprof_set(&sum->settings, "runs", "%llu", runs);
	if (a_cost && b_cost && a + b)
		funcprof_set(&sum->status, "cost_ns", "%llu",
			     round_sat((a * a_cost + b * b_cost) / (a + b)));
}

enum { PART_PATHS = 1, PART_HISTOGRAMS = 2, PART_CPUS = 4, PART_CALLERS = 8 };

static u32 parts_of(const struct profile *profile)
{
	u32 parts = 0;

	if (profile->nr_paths)
		parts = funcprof_has_stacks(profile) ? PART_PATHS : PART_CALLERS;
	for (size_t i = 0; i < profile->nr_functions; i++)
		parts |= (profile->functions[i]->nr_buckets ? PART_HISTOGRAMS : 0) |
			 (profile->functions[i]->nr_cpus ? PART_CPUS : 0);
	return parts;
}

static void keep_only(struct profile *profile, u32 parts, u32 metrics)
{
	static const char *const names[] = {
		"call paths", "histograms", "per-CPU rows", "sampled callers",
	};
	u32 dropped = parts_of(profile) & ~parts;

	for (size_t i = 0; i < ARRAY_SIZE(names); i++)
		if (dropped & BIT(i))
			funcprof_warn("%s are left out: not every profile has them", names[i]);
	if (profile->nr_functions && profile->metrics & ~metrics)
		funcprof_warn("some columns are left out: not every profile has them");
	if (dropped & (PART_PATHS | PART_CALLERS)) {
		profile->nr_paths = 0;
		profile->paths[0].first_child = 0;
	}
	for (size_t i = 0; i < profile->nr_functions; i++) {
		if (dropped & PART_HISTOGRAMS)
			profile->functions[i]->nr_buckets = 0;
		if (dropped & PART_CPUS)
			profile->functions[i]->nr_cpus = 0;
	}
	funcprof_keep_metrics(profile, metrics);
}

int funcprof_merge(struct profile **sum, struct profile *from)
{
	bool both = (*sum)->nr_functions && from->nr_functions;
	u32 parts = both ? parts_of(*sum) & parts_of(from) : ~0U;
	u32 optional = ((*sum)->metrics | from->metrics) & METRICS_OPTIONAL;
	u32 metrics = ((*sum)->metrics & from->metrics) | optional;
	bool sampled = ((*sum)->nr_functions && funcprof_is_sampled(*sum)) ||
		       (from->nr_functions && funcprof_is_sampled(from));
	int result = 0;

	if (funcprof_merge_sections(*sum, from)) {
		funcprof_profile_free(from);
		return -1;
	}
	/* A profile of only a collector's data has no say in the columns of functions. */
	if (!both && (*sum)->nr_functions + from->nr_functions)
		metrics = ((*sum)->nr_functions ? *sum : from)->metrics;
	(*sum)->metrics |= both ? optional : metrics;
	if (both && funcprof_is_timed(*sum) != funcprof_is_timed(from))
		metrics &= BIT(METRIC_HITS);
	if (!(parts & PART_HISTOGRAMS))
		metrics &= ~METRICS_PERCENTILES;
	if (both && funcprof_get_u64(&(*sum)->status, "compensate") !=
		    funcprof_get_u64(&from->status, "compensate"))
		funcprof_warn("not every profile has the profiler's own cost taken out");
	keep_only(*sum, parts, metrics);
	keep_only(from, parts, metrics);
	align_pair(sum, &from);
	merge_keys(*sum, from);
	if (sampled && metrics & BIT(METRIC_TOTAL))
		funcprof_set(&(*sum)->status, "mode", "sample");
	add_tables(*sum, from, &(struct blur){});
	if ((*sum)->nr_paths > PROFILE_MAX_PATHS || (*sum)->nr_symbols >= PROFILE_MAX_FUNCTIONS)
		result = funcprof_error("with %s, the sum passes the limit of %d %s or %d paths",
					from->name, PROFILE_MAX_FUNCTIONS, "functions",
					PROFILE_MAX_PATHS);
	funcprof_profile_free(from);
	return result;
}
