// SPDX-License-Identifier: GPL-2.0
/* What the status of the profiler, or of a collector, says went wrong during a run. */
#include <string.h>

#include "base/units.h"
#include "profile/stats.h"
#include "profile/trouble.h"

#define AT_LIMIT "memory_limit_reached"
#define FAILURES "memory_failures"
/* Time that went elsewhere is worth a warning above this share of the run. */
#define NOTABLE_PERCENT 1

static const char *const flags[] = { AT_LIMIT, "ftrace_disabled", "clock_unstable" };

static const char *memory_cause(const struct pairs *status)
{
	bool at_limit = funcprof_get_u64(status, AT_LIMIT);
	bool failures = funcprof_get_u64(status, FAILURES);

	/* An older kernel does not tell the causes apart. */
	if (!funcprof_get(status, AT_LIMIT))
		return "raise --max-memory, or free some if the machine is short of it";
	if (at_limit && failures)
		return "the machine and the limit both ran out; free some, and raise --max-memory";
	if (at_limit)
		return "the limit was reached; raise --max-memory";
	if (failures)
		return "the machine had none to give; free some and try again";
	return "a burst with interrupts off used up the spare pages; narrow the run";
}

static void describe_time(const struct pairs *status, const char *key, const char *prefix,
			  const char *meaning, struct strings *lines)
{
	u64 ns = funcprof_get_u64(status, key);
	char time[UNITS_MAX];

	if (ns > funcprof_get_u64(status, "duration_ns") / 100 * NOTABLE_PERCENT)
		funcprof_strings_addf(lines, "%s%s: %s, over all CPUs, %s", prefix, key,
				      funcprof_format_duration(time, ns), meaning);
}

static const char *explain(const struct phrase *losses, const char *key)
{
	while (losses->key && strcmp(losses->key, key))
		losses++;
	return losses->text;
}

void funcprof_describe_trouble(const struct pairs *status, const char *prefix,
			       const struct phrase *losses, struct strings *lines)
{
	static const struct phrase usual[] = {
		{ "lost_memory", "were not recorded in full, for lack of memory: " },
		{ "lost_events", "events of --threshold were not emitted; the tables have them" },
		{ "lost_cpus", "CPUs were not watched: there was no memory when they came online" },
		{ NULL, "were lost" }
	};

	for (size_t i = 0; i < status->count; i++) {
		const char *key = status->items[i].key;
		const char *text = explain(losses, key) ?: explain(usual, key);
		u64 count;

		if (!strncmp(key, "lost_", strlen("lost_")) &&
		    funcprof_scan_u64(status->items[i].value, &count) && count)
			funcprof_strings_addf(lines, "%s%s: %llu %s%s", prefix, key, count, text,
					      funcprof_ends_with(text, ": ") ?
					      memory_cause(status) : "");
	}
	if (funcprof_get_u64(status, "ftrace_disabled"))
		funcprof_strings_addf(lines, "%sftrace_disabled: %s; %s", prefix,
				      "no call was seen while kernel.ftrace_enabled was 0",
				      "keep it at 1");
	if (funcprof_get_u64(status, "clock_unstable"))
		funcprof_strings_addf(lines, "%sclock_unstable: %s; %s", prefix,
				      "Linux found the TSC unstable, so times may be wrong",
				      "the next run takes the local clock");
	describe_time(status, "steal_ns", prefix,
		      "was taken by the hypervisor, and is inside the times", lines);
	describe_time(status, "guest_ns", prefix,
		      "ran KVM guests, and is self time of the function that enters them", lines);
}

static bool is_trouble(const char *key)
{
	const struct strings list = { (char **)flags, ARRAY_SIZE(flags) };

	return funcprof_strings_has(&list, key) || !strcmp(key, FAILURES);
}

void funcprof_merge_status(struct pairs *sum, const struct pairs *from)
{
	for (size_t i = sum->count; i--;) {
		const struct pair *pair = &sum->items[i];
		const char *other = funcprof_get(from, pair->key);

		if (!funcprof_is_counter(pair->key) && !is_trouble(pair->key) &&
		    (!other || strcmp(other, pair->value)))
			funcprof_unset(sum, pair->key);
	}
	for (size_t i = 0; i < from->count; i++) {
		const char *key = from->items[i].key;

		if (funcprof_is_counter(key))
			funcprof_set(sum, key, "%llu", add_sat(funcprof_get_u64(sum, key),
							       funcprof_get_u64(from, key)));
	}
	/* A flag is set if either run set it, and clear only if both say so. */
	for (size_t i = 0; i < ARRAY_SIZE(flags); i++) {
		if (funcprof_get_u64(from, flags[i]))
			funcprof_set(sum, flags[i], "1");
		else if (!funcprof_get(from, flags[i]) && !funcprof_get_u64(sum, flags[i]))
			funcprof_unset(sum, flags[i]);
	}
	if (funcprof_get(from, FAILURES))
		funcprof_set(sum, FAILURES, "%llu", add_sat(funcprof_get_u64(sum, FAILURES),
							    funcprof_get_u64(from, FAILURES)));
}
