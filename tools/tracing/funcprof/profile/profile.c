// SPDX-License-Identifier: GPL-2.0
/* A profile in memory: its symbols, paths and keys. */
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include "base/units.h"
#include "profile/profile.h"

const char *const funcprof_metric_names[NR_METRICS + 1] = {
	"hits", "open", "untimed", "total_ns", "sleep_ns", "irq_ns", "runq_ns", "self_ns",
	"min_ns", "avg_ns", "max_ns", "stddev_ns", "p50_ns", "p90_ns", "p99_ns", "sum_ns",
	"overhead_ns", "total_error_ns", "partial",
};

struct slot {
	u64 hash;
	struct function *symbol;
};

struct profile *funcprof_profile_new(const char *name)
{
	struct profile *profile = funcprof_calloc(1, sizeof(*profile));

	profile->name = funcprof_strdup(name);
	profile->paths = funcprof_grow(NULL, 0, sizeof(*profile->paths));
	profile->nr_slots = 64;
	profile->slots = funcprof_calloc(profile->nr_slots, sizeof(*profile->slots));
	return profile;
}

void funcprof_pairs_free(struct pairs *pairs)
{
	for (size_t i = 0; i < pairs->count; i++) {
		free(pairs->items[i].key);
		free(pairs->items[i].value);
	}
	free(pairs->items);
}

void funcprof_profile_free(struct profile *profile)
{
	if (!profile)
		return;
	for (size_t i = 0; i < profile->nr_symbols; i++) {
		free(profile->symbols[i]->buckets);
		free(profile->symbols[i]->cpus);
		free(profile->symbols[i]->source);
		free(profile->symbols[i]);
	}
	for (size_t i = 0; i < profile->nr_sections; i++)
		funcprof_section_free(profile->sections[i]);
	funcprof_pairs_free(&profile->status);
	funcprof_pairs_free(&profile->settings);
	funcprof_pairs_free(&profile->build_ids);
	free(profile->sections);
	free(profile->functions);
	free(profile->symbols);
	free(profile->slots);
	free(profile->paths);
	free(profile->name);
	free(profile);
}

/* FNV-1a */
static u64 hash_text(u64 hash, const char *text)
{
	for (; *text; text++)
		hash = (hash ^ (unsigned char)*text) * 0x100000001b3ULL;
	return hash;
}

static u64 hash_symbol(const char *name, const char *module, u64 offset)
{
	u64 hash = hash_text(hash_text(offset * 0x9e3779b97f4a7c15ULL, name), module);

	return hash ^ hash >> 32;
}

static struct slot *find_slot(const struct profile *profile, u64 hash, const char *name,
			      const char *module, u64 offset)
{
	for (u64 at = hash;; at++) {
		struct slot *slot = &profile->slots[at & (profile->nr_slots - 1)];
		const struct function *symbol = slot->symbol;

		if (!symbol || (slot->hash == hash && symbol->offset == offset &&
				!strcmp(symbol->name, name) && !strcmp(symbol->module, module)))
			return slot;
	}
}

static void rehash(struct profile *profile)
{
	size_t count = profile->nr_slots * 2;
	struct slot *slots = funcprof_calloc(count, sizeof(*slots));

	for (size_t i = 0; i < profile->nr_slots; i++) {
		size_t at = profile->slots[i].hash & (count - 1);

		if (!profile->slots[i].symbol)
			continue;
		while (slots[at].symbol)
			at = (at + 1) & (count - 1);
		slots[at] = profile->slots[i];
	}
	free(profile->slots);
	profile->slots = slots;
	profile->nr_slots = count;
}

struct function *funcprof_find(const struct profile *profile, const char *name,
			       const char *module, u64 offset)
{
	return find_slot(profile, hash_symbol(name, module, offset), name, module, offset)->symbol;
}

struct function *funcprof_intern(struct profile *profile, const char *name, const char *module,
				 u64 offset)
{
	u64 hash = hash_symbol(name, module, offset);
	struct slot *slot = find_slot(profile, hash, name, module, offset);
	struct function *symbol = slot->symbol;
	size_t name_size, module_size;

	if (symbol)
		return symbol;
	name_size = strlen(name) + 1;
	module_size = strlen(module) + 1;
	symbol = funcprof_calloc(1, sizeof(*symbol) + name_size + module_size);
	symbol->name = memcpy(symbol + 1, name, name_size);
	symbol->module = memcpy((char *)(symbol + 1) + name_size, module, module_size);
	symbol->offset = offset;
	symbol->index = profile->nr_symbols;
	*slot = (struct slot){ hash, symbol };

	profile->symbols = funcprof_grow(profile->symbols, symbol->index, sizeof(symbol));
	profile->symbols[profile->nr_symbols++] = symbol;
	if (profile->nr_symbols > profile->nr_slots / 2)
		rehash(profile);
	return symbol;
}

void funcprof_add_row(struct profile *profile, struct function *function)
{
	if (function->has_row)
		return;
	function->has_row = true;
	profile->functions = funcprof_grow(profile->functions, profile->nr_functions,
					   sizeof(function));
	profile->functions[profile->nr_functions++] = function;
}

u32 funcprof_add_path(struct profile *profile, u32 parent, struct function *function)
{
	u32 index = ++profile->nr_paths;

	profile->paths = funcprof_grow(profile->paths, index, sizeof(*profile->paths));
	profile->paths[index] = (struct path){
		.function = function,
		.parent = parent,
		.next_sibling = profile->paths[parent].first_child,
		.depth = profile->paths[parent].depth + 1,
	};
	profile->paths[parent].first_child = index;
	return index;
}

void funcprof_add_path_figures(struct path *to, const struct path *from)
{
	to->hits = add_sat(to->hits, from->hits);
	to->total_ns = add_sat(to->total_ns, from->total_ns);
	to->self_ns = add_sat(to->self_ns, from->self_ns);
	to->sleep_ns = add_sat(to->sleep_ns, from->sleep_ns);
	to->irq_ns = add_sat(to->irq_ns, from->irq_ns);
	to->runq_ns = add_sat(to->runq_ns, from->runq_ns);
}

void funcprof_mark_ambiguous(struct profile *profile)
{
	struct function **seen __free(free) = funcprof_calloc(profile->nr_slots, sizeof(*seen));
	size_t mask = profile->nr_slots - 1;

	for (size_t i = 0; i < profile->nr_functions; i++) {
		struct function *function = profile->functions[i];
		u64 hash = hash_text(0, function->name);
		size_t at = (hash ^ hash >> 32) & mask;

		while (seen[at] && strcmp(seen[at]->name, function->name))
			at = (at + 1) & mask;
		function->ambiguous = seen[at];
		if (seen[at])
			seen[at]->ambiguous = true;
		seen[at] = function;
	}
}

void funcprof_keep_metrics(struct profile *profile, u32 metrics)
{
	for (int metric = 0; metric < NR_METRICS; metric++) {
		if (!(profile->metrics & ~metrics & BIT(metric)))
			continue;
		for (size_t i = 0; i < profile->nr_functions; i++) {
			struct function *function = profile->functions[i];

			function->value[metric] = 0;
			for (size_t cpu = 0; cpu < function->nr_cpus; cpu++)
				function->cpus[cpu].value[metric] = 0;
		}
	}
	profile->metrics &= metrics;
}

static bool mode_is(const struct profile *profile, const char *mode)
{
	return !strcmp(funcprof_get(&profile->status, "mode") ?: "", mode);
}

bool funcprof_is_sampled(const struct profile *profile)
{
	for (size_t i = 0; i < profile->nr_functions; i++)
		if (profile->functions[i]->value[METRIC_ERROR])
			return true;
	return mode_is(profile, "sample");
}

bool funcprof_has_stacks(const struct profile *profile)
{
	return profile->nr_paths && !funcprof_is_sampled(profile);
}

bool funcprof_is_timed(const struct profile *profile)
{
	if (!funcprof_has(profile, METRIC_TOTAL) || mode_is(profile, "count"))
		return false;
	for (size_t i = 0; i < profile->nr_functions; i++)
		if (profile->functions[i]->value[METRIC_TOTAL])
			return true;
	return funcprof_get(&profile->status, "mode") || !profile->nr_functions;
}

const char *funcprof_build_id(const struct profile *profile, const char *module)
{
	const char *id = strcmp(module, "vmlinux") ? funcprof_get(&profile->build_ids, module) :
						     funcprof_get(&profile->status, "build_id");

	return id && *id ? id : NULL;
}

void funcprof_swap_sections(struct profile *a, struct profile *b)
{
	struct profile old = *a;

	a->sections = b->sections;
	a->nr_sections = b->nr_sections;
	b->sections = old.sections;
	b->nr_sections = old.nr_sections;
}

static struct pair *find_pair(const struct pairs *pairs, const char *key)
{
	for (size_t i = 0; i < pairs->count; i++)
		if (!strcmp(pairs->items[i].key, key))
			return &pairs->items[i];
	return NULL;
}

const char *funcprof_get(const struct pairs *pairs, const char *key)
{
	const struct pair *pair = find_pair(pairs, key);

	return pair ? pair->value : NULL;
}

u64 funcprof_get_u64(const struct pairs *pairs, const char *key)
{
	const char *text = funcprof_get(pairs, key);
	u64 value;

	return text && funcprof_scan_u64(text, &value) ? value : 0;
}

void funcprof_set(struct pairs *pairs, const char *key, const char *format, ...)
{
	/* Cut to what a line of a saved profile can hold. */
	char value[PROFILE_MAX_LINE / 4];
	struct pair *pair = find_pair(pairs, key);
	va_list args;

	va_start(args, format);
	vsnprintf(value, sizeof(value), format, args);
	va_end(args);
	for (char *end = strpbrk(value, "\r\n"); end; end = strpbrk(end, "\r\n"))
		*end = ' ';

	if (!pair) {
		pairs->items = funcprof_grow(pairs->items, pairs->count, sizeof(*pair));
		pair = &pairs->items[pairs->count++];
		pair->key = funcprof_strdup(key);
	}
	free(pair->value);
	pair->value = funcprof_strdup(value);
}

void funcprof_set_list(struct pairs *pairs, const char *key, const struct strings *words)
{
	char *text __free(free) = funcprof_strings_join(words, " ");

	if (words->count)
		funcprof_set(pairs, key, "%s", text);
}

void funcprof_copy_pairs(struct pairs *to, const struct pairs *from)
{
	for (size_t i = 0; i < from->count; i++)
		funcprof_set(to, from->items[i].key, "%s", from->items[i].value);
}

void funcprof_unset(struct pairs *pairs, const char *key)
{
	struct pair *pair = find_pair(pairs, key);

	if (!pair)
		return;
	free(pair->key);
	free(pair->value);
	pairs->count--;
	memmove(pair, pair + 1, (pairs->items + pairs->count - pair) * sizeof(*pair));
}
