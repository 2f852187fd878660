// SPDX-License-Identifier: GPL-2.0
/* The calls of a sampled profile, as paths from each caller to each of its callees. */
#include "profile/tree.h"

#define UNKNOWN_CALLER "[unknown]"

static struct function *copy_symbol(struct profile *to, const struct function *symbol)
{
	struct function *copy = funcprof_intern(to, symbol->name, symbol->module, symbol->offset);

	copy->ambiguous = symbol->ambiguous;
	return copy;
}

/* For each symbol, the sum of its calls from all callers. Free it. */
static struct path *add_up_calls(const struct profile *profile)
{
	struct path *sums = funcprof_calloc(profile->nr_symbols, sizeof(*sums));

	for (size_t i = 1; i <= profile->nr_paths; i++)
		funcprof_add_path_figures(&sums[profile->paths[i].function->index],
					  &profile->paths[i]);
	return sums;
}

static u64 share(u64 whole, u64 part, u64 sum)
{
	return sum ? round_sat((double)whole * part / sum) : 0;
}

/* A function's row is the better estimate, so its calls only share that out. */
static void share_out(struct path *to, const struct path *call, const struct path *sum)
{
	const u64 *row = call->function->value;

	to->hits = share(row[METRIC_HITS], call->hits, sum->hits);
	to->total_ns = share(row[METRIC_SUM], call->total_ns, sum->total_ns);
	to->self_ns = share(row[METRIC_SELF], call->self_ns, sum->self_ns);
	to->sleep_ns = share(row[METRIC_SLEEP], call->sleep_ns, sum->sleep_ns);
	to->irq_ns = share(row[METRIC_IRQ], call->irq_ns, sum->irq_ns);
	to->runq_ns = share(row[METRIC_RUNQ], call->runq_ns, sum->runq_ns);
}

static u32 add_root(struct profile *pairs, const struct function *caller, bool with_figures)
{
	u32 index = funcprof_add_path(pairs, 0, caller ? copy_symbol(pairs, caller) :
				      funcprof_intern(pairs, UNKNOWN_CALLER, "", 0));
	struct path *root = &pairs->paths[index];

	if (caller && with_figures) {
		root->hits = caller->value[METRIC_HITS];
		root->total_ns = caller->value[METRIC_TOTAL];
		root->self_ns = caller->value[METRIC_SELF];
		root->sleep_ns = caller->value[METRIC_SLEEP];
		root->irq_ns = caller->value[METRIC_IRQ];
		root->runq_ns = caller->value[METRIC_RUNQ];
	}
	return index;
}

struct profile *funcprof_call_pairs(const struct profile *profile, const struct tree_query *query)
{
	/* By the caller's index; the last is for an unknown one. */
	u32 *roots __free(free) = funcprof_calloc(profile->nr_symbols + 1, sizeof(*roots));
	struct profile *pairs = funcprof_profile_new(profile->name);
	struct path *sums __free(free) = add_up_calls(profile);

	for (size_t i = 1; i <= profile->nr_paths; i++) {
		const struct path *call = &profile->paths[i];
		u32 *root = &roots[call->caller ? call->caller->index : profile->nr_symbols];
		u32 index;

		if (!*root)
			*root = add_root(pairs, call->caller, query->direction == TREE_CALLEES);
		index = funcprof_add_path(pairs, *root, copy_symbol(pairs, call->function));
		share_out(&pairs->paths[index], call, &sums[call->function->index]);
	}
	return pairs;
}
