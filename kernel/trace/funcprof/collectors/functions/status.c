// SPDX-License-Identifier: GPL-2.0
/*
 * funcprof/status.
 */
#include <linux/buildid.h>
#include <linux/sizes.h>
#include <linux/utsname.h>

#include "collectors/functions/snapshot.h"
#include "hook/hook.h"
#include "hook/stacks.h"
#include "hook/tables/tally.h"

static const char * const loss_names[FUNCPROF_LOSSES] = {
	[FUNCPROF_LOST_MEMORY]		= "memory",
	[FUNCPROF_LOST_DEPTH]		= "depth",
	[FUNCPROF_LOST_NO_STACK]	= "no_stack",
	[FUNCPROF_LOST_NESTED_NMI]	= "nested_nmi",
	[FUNCPROF_LOST_CPU_OFFLINE]	= "cpu_offline",
	[FUNCPROF_LOST_PATHS]		= "paths",
};

static const char *hook_name(enum funcprof_mode mode, enum funcprof_route route)
{
	if (mode == FUNCPROF_MODE_COUNT)
		return "count";
	return route == FUNCPROF_ROUTE_SHARED ? "shared" : "fused";
}

struct losses {
	const struct funcprof_tables	*tables;
	u64				clamped;
	u64				lost[FUNCPROF_LOSSES];
};

static void copy_losses(void *data)
{
	struct losses *copy = data;
	unsigned int i;

	copy->clamped = copy->tables->normal.clamped + copy->tables->nmi.clamped;
	for (i = 0; i < FUNCPROF_LOSSES; i++)
		copy->lost[i] = copy->tables->normal.lost[i] + copy->tables->nmi.lost[i];
}

static void add_losses(struct losses *sum, struct funcprof_profile *profile)
{
	struct losses copy;
	unsigned int i;
	int cpu;

	sum->lost[FUNCPROF_LOST_CPU_OFFLINE] = atomic_long_read(&profile->lost_cpu_offline);
	for (cpu = 0; funcprof_next_store(&profile->base, &cpu); cpu++) {
		copy.tables = funcprof_tables_of(profile, cpu);
		funcprof_tables_read(cpu, copy_losses, &copy);
		sum->clamped += copy.clamped;
		for (i = 0; i < FUNCPROF_LOSSES; i++)
			sum->lost[i] += copy.lost[i];
	}
}

static void show_hook(struct seq_file *m, const struct funcprof_profile *profile)
{
	const struct funcprof_settings *settings = &funcprof_settings;
	enum funcprof_route route = FUNCPROF_ROUTE_FAST;
	u64 cost = 0, inside = 0;
	u32 khz = 0;

	if (profile) {
		settings = &profile->settings;
		khz = profile->base.clock.khz;
		route = funcprof_profiler.running ? funcprof_current_route() : profile->last_route;
		cost = funcprof_ticks_to_ns(profile->costs[route].total, khz);
		inside = funcprof_ticks_to_ns(profile->costs[route].inside, khz);
	}

	seq_printf(m, "mode: %s\n", funcprof_mode_names[settings->mode]);
	seq_printf(m, "hook: %s\n", profile ? hook_name(settings->mode, route) : "none");
	seq_printf(m, "clock: %s\n", profile ? profile->base.clock.name : "none");
	seq_printf(m, "clock_khz: %u\n", khz);
	seq_printf(m, "compensate: %u\n", settings->compensate);
	seq_printf(m, "cost_ns: %llu\n", cost);
	seq_printf(m, "cost_inside_ns: %llu\n", inside);
	seq_printf(m, "cost_outside_ns: %llu\n", cost - inside);
}

static void show_kernel(struct seq_file *m)
{
	unsigned char build_id[BUILD_ID_SIZE_MAX];

	seq_printf(m, "kernel: %s\n", init_utsname()->release);
	seq_printf(m, "arch: %s\n", init_utsname()->machine);
	if (build_id_parse_buf(__start_notes, build_id, __stop_notes - __start_notes))
		seq_puts(m, "build_id: none\n");
	else
		seq_printf(m, "build_id: %*phN\n", (int)sizeof(build_id), build_id);
}

int funcprof_profiler_status(struct seq_file *m, const struct funcprof_control *control)
{
	struct funcprof_status status = funcprof_status_of(&funcprof_profiler);
	struct funcprof_profile *profile = funcprof_profile();
	bool running = funcprof_profiler.running;
	struct funcprof_conditions conditions = {};
	struct losses losses = {};
	u64 overhead = 0;
	unsigned int i;

	if (profile) {
		add_losses(&losses, profile);
		status.usage.bytes += funcprof_tallies_bytes(profile);
		overhead = running ? funcprof_overhead_ns() : profile->overhead_ns;
		conditions = running ? funcprof_conditions_now() : profile->conditions;
	}

	seq_printf(m, "state: %s\n", status.state);
	show_hook(m, profile);
	seq_printf(m, "duration_ns: %llu\n", status.duration_ns);
	seq_printf(m, "clamped: %llu\n", losses.clamped);
	seq_printf(m, "memory_kb: %zu\n", DIV_ROUND_UP(status.usage.bytes, SZ_1K));
	seq_printf(m, "task_stacks_kb: %zu\n", funcprof_stacks_bytes() / SZ_1K);
	for (i = 0; i < FUNCPROF_LOSSES; i++)
		seq_printf(m, "lost_%s: %llu\n", loss_names[i], losses.lost[i]);
	show_kernel(m);
	funcprof_show_health(m, &status);
	seq_printf(m, "ftrace_disabled: %d\n", conditions.ftrace_disabled);
	seq_printf(m, "steal_ns: %llu\n", conditions.steal_ns);
	seq_printf(m, "guest_ns: %llu\n", conditions.guest_ns);
	seq_printf(m, "busy_ns: %llu\n", conditions.busy_ns);
	seq_printf(m, "overhead_ns: %llu\n", overhead);
	return 0;
}
