// SPDX-License-Identifier: GPL-2.0
/* Running the kernel's interrupt collectors, and reading them. */
#include <stdlib.h>
#include <string.h>

#include "capture/changes.h"
#include "capture/irqs.h"
#include "capture/profiler.h"

#define PATH_SIZE 64

/* The build ids of the modules that were there at the start or at the end. */
static struct profile *modules;

static const char *path_of(char buffer[PATH_SIZE], enum irq_kind kind, const char *file)
{
	snprintf(buffer, PATH_SIZE, "funcprof/%s/%s", funcprof_irq_kinds[kind].name, file);
	return buffer;
}

static void note_modules(void)
{
	if (!modules)
		modules = funcprof_profile_new("");
	funcprof_note_modules(&modules->build_ids);
}

int funcprof_irq_find(enum irq_kind kind)
{
	char path[PATH_SIZE];

	if (funcprof_tracefs_open(true))
		return -1;
	if (funcprof_tracefs_has(path_of(path, kind, "enable")))
		return 0;
	return funcprof_error("this kernel has no %s collector: %s/%s is missing\n%s %s.",
			      funcprof_irq_kinds[kind].name, funcprof_tracefs_path(), path,
			      "Boot one built with", funcprof_irq_kinds[kind].needs);
}

int funcprof_irq_claim(enum irq_kind kind)
{
	char path[PATH_SIZE], what[PATH_SIZE];

	snprintf(what, sizeof(what), "the %s collector", funcprof_irq_kinds[kind].name);
	return funcprof_tracefs_claim(path_of(path, kind, "enable"), what);
}

int funcprof_irq_configure(enum irq_kind kind, const struct irq_settings *settings)
{
	const char *const files[][2] = {
		{ "threshold", settings->threshold }, { "limits", settings->limits },
		{ "range", settings->range }, { "top", settings->top },
		{ "max_memory_kb", settings->max_memory_kb },
	};
	char path[PATH_SIZE];

	for (size_t i = 0; i < ARRAY_SIZE(files); i++)
		if (funcprof_set_or_default(path_of(path, kind, files[i][0]), files[i][1]))
			return -1;
	return 0;
}

int funcprof_irq_start(enum irq_kind kind)
{
	char path[PATH_SIZE];

	note_modules();
	return funcprof_tracefs_set(path_of(path, kind, "enable"), "1");
}

int funcprof_irq_stop(enum irq_kind kind)
{
	char path[PATH_SIZE];

	if (funcprof_tracefs_is(path_of(path, kind, "enable"), "0"))
		funcprof_warn("somebody else stopped the %s collector, so its data ends early",
			      funcprof_irq_kinds[kind].name);
	return funcprof_tracefs_write(path, "0");
}

static int read_section(enum irq_kind kind, const char *file, struct profile *profile)
{
	char path[PATH_SIZE], name[IRQ_SECTION_MAX];
	char *text = funcprof_tracefs_read(path_of(path, kind, file));

	if (!text)
		return -1;
	funcprof_set_section(profile, funcprof_irq_section(name, kind, file), text);
	return 0;
}

static void keep_build_ids(enum irq_kind kind, const char *file, const char *column,
			   struct profile *profile)
{
	struct rows rows;

	if (!funcprof_irq_rows(profile, kind, file, &rows))
		return;
	for (size_t i = 0; i < rows.nr_rows; i++) {
		const char *module = funcprof_rows_text(&rows, i, column);
		const char *id = funcprof_get(&modules->build_ids, module);

		if (id)
			funcprof_set(&profile->build_ids, module, "%s", id);
	}
	funcprof_rows_free(&rows);
}

int funcprof_irq_read(enum irq_kind kind, struct profile *profile)
{
	if (read_section(kind, "status", profile))
		return -1;
	for (const char *const *file = funcprof_irq_kinds[kind].tables; *file; file++)
		if (read_section(kind, *file, profile))
			return -1;

	note_modules();
	keep_build_ids(kind, "worst", "start_module", profile);
	keep_build_ids(kind, "worst", "end_module", profile);
	keep_build_ids(kind, "stacks", "frame_module", profile);
	return 0;
}

struct profile *funcprof_irq_empty_profile(void)
{
	static const char *const keys[] = { "kernel", "arch", "build_id" };
	char *status = funcprof_tracefs_read("funcprof/status");
	struct profile *profile, *all;

	if (!status)
		return NULL;
	profile = funcprof_profile_new("the kernel's data");
	profile->metrics = BIT(METRIC_HITS);
	all = funcprof_parse_status(status);
	for (size_t i = 0; i < ARRAY_SIZE(keys); i++)
		funcprof_set(&profile->status, keys[i], "%s",
			     funcprof_get(&all->status, keys[i]) ?: "none");
	funcprof_describe_machine(profile, NULL);
	funcprof_profile_free(all);
	free(status);
	return profile;
}
