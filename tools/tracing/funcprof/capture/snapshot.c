// SPDX-License-Identifier: GPL-2.0
/* Reading the profile that the kernel holds. */
#include <string.h>

#include "base/units.h"
#include "capture/profiler.h"
#include "capture/tracefs.h"

int funcprof_find_profiler(bool may_mount, bool *stock)
{
	if (funcprof_tracefs_open(may_mount))
		return -1;
	if (!funcprof_tracefs_has(PROFILER_SWITCH))
		return funcprof_error("this kernel has no function profiler: %s/%s is missing\n%s",
				      funcprof_tracefs_path(), PROFILER_SWITCH,
				      "Boot one built with CONFIG_FUNCPROF or CONFIG_FUNCTION_PROFILER.");
	*stock = !funcprof_tracefs_has("funcprof/status");
	return 0;
}

int funcprof_parse_cpus(const char *list, bool *cpus)
{
	char *copy __free(free) = funcprof_strdup(list);
	bool valid = true;

	for (char *rest = copy; rest && valid;) {
		char *last = strsep(&rest, ","), *first = strsep(&last, "-");
		u64 from, to;

		valid = funcprof_scan_u64(first, &from) && funcprof_scan_u64(last ?: first, &to) &&
			from <= to && to < PROFILE_MAX_CPUS;
		while (valid && from <= to)
			cpus[from++] = true;
	}
	return valid ? 0 : funcprof_error("'%s' is not a list of CPUs such as 0-3,8", list);
}

static int copy_file(const char *file, FILE *text)
{
	fprintf(text, "==> %s <==\n", file);
	return funcprof_tracefs_copy(file, text);
}

static int copy_tables(enum snapshot_parts parts, FILE *text)
{
	if (copy_file("funcprof/status", text) || copy_file("funcprof/functions", text))
		return -1;
	if (parts & SNAPSHOT_HISTOGRAMS && copy_file("funcprof/histograms", text))
		return -1;
	if (parts & SNAPSHOT_PER_CPU && copy_file("funcprof/per_cpu", text))
		return -1;
	return parts & SNAPSHOT_PATHS ? copy_file("funcprof/paths", text) : 0;
}

/* The stock profiler records every CPU; choosing is a matter of which files to read. */
static int copy_stock_tables(const char *cpu_list, FILE *text)
{
	bool cpus[PROFILE_MAX_CPUS] = {};
	char file[64];
	int cpu, copied = 0;

	if (cpu_list && funcprof_parse_cpus(cpu_list, cpus))
		return -1;
	for (cpu = 0; cpu < PROFILE_MAX_CPUS; cpu++) {
		snprintf(file, sizeof(file), "trace_stat/function%d", cpu);
		if (!funcprof_tracefs_has(file))
			break;
		if (cpu_list && !cpus[cpu])
			continue;
		if (copy_file(file, text))
			return -1;
		copied++;
	}
	if (!copied)
		return funcprof_error("none of those CPUs is among the %d in trace_stat", cpu);
	return 0;
}

static struct profile *read_tables(const struct profiler *profiler, bool stock,
				   enum snapshot_parts parts)
{
	char *data __free(free) = NULL;
	size_t size = 0;
	FILE *text = funcprof_open_text(&data, &size);
	int result;

	result = stock ? copy_stock_tables(profiler ? profiler->cpus : NULL, text) :
			 copy_tables(parts, text);
	fclose(text);
	return result ? NULL : funcprof_load_memory("the kernel's profile", data, size);
}

struct profile *funcprof_snapshot_status(void)
{
	char *status __free(free) = funcprof_tracefs_read("funcprof/status");
	char *text __free(free) = NULL;

	if (!status)
		return NULL;
	/* A profile must have a table of functions. */
	text = funcprof_asprintf("%s\nfunction module offset hits total_ns\n", status);
	return funcprof_load_memory("the kernel's status", text, strlen(text));
}

static void add_notes(struct profile *profile, const struct profiler *profiler)
{
	funcprof_copy_pairs(&profile->settings, &profiler->notes->settings);
	funcprof_drop_excluded(profiler, profile);
	funcprof_budget_mark(profiler, profile);
	if (!profile->stock)
		return;
	funcprof_set(&profile->status, "duration_ns", "%llu",
		     (profiler->stopped_ns ?: funcprof_now_ns()) - profiler->started_ns);
	if (profiler->count)
		funcprof_keep_metrics(profile, BIT(METRIC_HITS));
}

/* The table has rows only while the kernel holds the profile of its boot. */
static void add_boot(struct profile *profile)
{
	static const char file[] = "funcprof/boot";
	char *text = funcprof_tracefs_has(file) ? funcprof_tracefs_read(file) : NULL;

	if (!text || !strchr(text, '\n')) {
		free(text);
		return;
	}
	funcprof_set_section(profile, "boot_steps", text);
	if (!funcprof_tracefs_is("funcprof/boot_lost", "0"))
		funcprof_set(&profile->status, "lost_boot_steps", "1");
}

struct profile *funcprof_snapshot(const struct profiler *profiler, enum snapshot_parts parts)
{
	struct profile *profile;
	bool stock;

	if (funcprof_find_profiler(true, &stock))
		return NULL;
	profile = read_tables(profiler, stock, parts);
	if (!profile)
		return NULL;
	/* The stock profiler, and an older funcprof, do not note this themselves. */
	if (!funcprof_get(&profile->status, "ftrace_disabled") && funcprof_ftrace_is_disabled() &&
	    (profiler || funcprof_tracefs_is(PROFILER_SWITCH, "1")))
		funcprof_set(&profile->status, "ftrace_disabled", "1");
	if (profiler) {
		add_notes(profile, profiler);
	} else if (!profile->nr_functions && funcprof_tracefs_is(PROFILER_SWITCH, "0")) {
		funcprof_print_error("the kernel holds no profile; 'funcprof record' makes one");
		funcprof_profile_free(profile);
		return NULL;
	}
	if (parts == SNAPSHOT_ALL && !profiler)
		add_boot(profile);
	if (parts == SNAPSHOT_ALL)
		funcprof_describe_machine(profile, profiler ? &profiler->notes->build_ids : NULL);
	return profile;
}
