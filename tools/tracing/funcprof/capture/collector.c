// SPDX-License-Identifier: GPL-2.0
/* Running one of the kernel's collectors, and reading it. */
#include <string.h>

#include "capture/changes.h"
#include "capture/collector.h"
#include "capture/profiler.h"

/* The build ids of the modules that were there at the start or at the end. */
static struct pairs modules;

int funcprof_collector_find(const struct descriptor *descriptor)
{
	const char *path = path_of(descriptor, "enable");

	if (funcprof_tracefs_open(true))
		return -1;
	if (funcprof_tracefs_has(path))
		return 0;
	return funcprof_error("this kernel has no %s collector: %s/%s is missing\n%s %s.",
			      descriptor->folder, funcprof_tracefs_path(), path,
			      "Boot one built with", descriptor->needs);
}

/* A collector takes the profiler's clock, which cannot be set while the profiler runs. */
static int set_clock(void)
{
	if (!funcprof_tracefs_is(PROFILER_SWITCH, "1"))
		return funcprof_set_or_default("funcprof/clock", NULL);
	if (!funcprof_tracefs_is("funcprof/clock", "auto"))
		funcprof_note("the times are by the clock of the profiler that is running");
	return 0;
}

static u64 least_memory_kb;

void funcprof_collectors_raise_memory(u64 kb)
{
	least_memory_kb = kb;
}

static int set_one(const struct descriptor *descriptor, const struct phrase *usual,
		   const char *given)
{
	char *raised __free(free) = NULL;

	if (!strcmp(usual->key, "max_memory_kb") &&
	    least_memory_kb > strtoull(usual->text, NULL, 10))
		raised = funcprof_asprintf("%llu", least_memory_kb);
	return funcprof_set_or_default(path_of(descriptor, usual->key), given ?: raised);
}

int funcprof_collector_prepare(const struct descriptor *descriptor, const struct pairs *settings)
{
	char what[SECTION_NAME_MAX];

	snprintf(what, sizeof(what), "the %s collector", descriptor->folder);
	if (funcprof_collector_find(descriptor) ||
	    funcprof_tracefs_claim(path_of(descriptor, "enable"), what))
		return -1;
	if (descriptor->needs_times && !funcprof_tracefs_is("funcprof/mode", "time") &&
	    !funcprof_tracefs_is("funcprof/mode", "paths"))
		return funcprof_error("%s needs every call timed; leave out %s", what,
				      "--count, --sample and --overhead");
	for (const struct phrase *setting = descriptor->defaults; setting->key; setting++)
		if (set_one(descriptor, setting, funcprof_get(settings, setting->key)))
			return -1;
	return set_clock();
}

int funcprof_collector_start(const struct descriptor *descriptor)
{
	funcprof_note_modules(&modules);
	return funcprof_tracefs_set(path_of(descriptor, "enable"), "1");
}

int funcprof_collector_stop(const struct descriptor *descriptor)
{
	const char *path = path_of(descriptor, "enable");

	if (funcprof_tracefs_is(path, "0"))
		funcprof_warn("somebody else stopped the %s collector, so its data ends early",
			      descriptor->folder);
	return funcprof_tracefs_write(path, "0");
}

static void keep_build_ids(struct profile *profile, const struct rows *rows)
{
	for (size_t i = 0; i < rows->nr_rows * rows->nr_columns; i++) {
		const char *id = funcprof_ends_with(rows->names[i % rows->nr_columns], "module") ?
				 funcprof_get(&modules, rows->cells[i]) : NULL;

		if (id)
			funcprof_set(&profile->build_ids, rows->cells[i], "%s", id);
	}
}

static int read_file(const struct descriptor *descriptor, const char *file, struct profile *profile)
{
	char name[SECTION_NAME_MAX], *text = funcprof_tracefs_read(path_of(descriptor, file));

	if (!text)
		return -1;
	funcprof_set_section(profile, funcprof_section_name(name, descriptor, file), text);
	keep_build_ids(profile, funcprof_part_rows(profile, descriptor, file));
	return 0;
}

int funcprof_collector_read(const struct descriptor *descriptor, struct profile *profile)
{
	funcprof_note_modules(&modules);
	for (const struct table_kind *kind = descriptor->tables; kind->file; kind++)
		if (read_file(descriptor, kind->file, profile))
			return -1;
	return read_file(descriptor, "status", profile);
}

struct profile *funcprof_collector_profile(const struct descriptor *descriptor)
{
	char *text __free(free) = funcprof_tracefs_read("funcprof/status");
	static const char *const keys[] = { "kernel", "arch", "build_id" };
	struct pairs status __free(pairs) = {};
	struct profile *profile;

	if (!text)
		return NULL;
	profile = funcprof_profile_new("the kernel's data");
	profile->metrics = BIT(METRIC_HITS);
	funcprof_parse_pairs(&status, text);
	for (size_t i = 0; i < ARRAY_SIZE(keys); i++)
		funcprof_set(&profile->status, keys[i], "%s",
			     funcprof_get(&status, keys[i]) ?: "none");
	funcprof_describe_machine(profile, NULL);
	if (!funcprof_collector_read(descriptor, profile))
		return profile;
	funcprof_profile_free(profile);
	return NULL;
}
