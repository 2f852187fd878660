// SPDX-License-Identifier: GPL-2.0
/*
 * funcprof/status.
 */
#include <linux/buildid.h>
#include <linux/sizes.h>
#include <linux/timekeeping.h>
#include <linux/utsname.h>

#include "collectors/functions/control.h"
#include "core/files.h"
#include "hook/hook.h"
#include "hook/stacks.h"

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

/* The lines that the status of every collector has: why memory was short, and a bad clock. */
void funcprof_show_health(struct seq_file *m, const struct funcprof_usage *usage,
			  bool clock_unstable)
{
	seq_printf(m, "memory_limit_reached: %d\n", usage->at_limit);
	seq_printf(m, "memory_failures: %lu\n", usage->failures);
	seq_printf(m, "clock_unstable: %d\n", clock_unstable);
}

static void show_profile(struct seq_file *m, const struct funcprof_profile *profile)
{
	const struct funcprof_settings *settings = &funcprof_settings;
	enum funcprof_route route = FUNCPROF_ROUTE_FAST;
	u64 cost = 0, inside = 0, duration = 0;

	if (profile) {
		settings = &profile->settings;
		route = funcprof_running ? funcprof_current_route() : profile->last_route;
		cost = funcprof_ticks_to_ns(profile->costs[route].total, profile->clock.khz);
		inside = funcprof_ticks_to_ns(profile->costs[route].inside, profile->clock.khz);
		duration = funcprof_running ? ktime_get_ns() - profile->start_ns :
					      profile->duration_ns;
	}

	seq_printf(m, "state: %s\n", funcprof_running ? "running" : profile ? "stopped" : "off");
	seq_printf(m, "mode: %s\n", funcprof_mode_names[settings->mode]);
	seq_printf(m, "hook: %s\n", profile ? hook_name(settings->mode, route) : "none");
	seq_printf(m, "clock: %s\n", profile ? profile->clock.name : "none");
	seq_printf(m, "clock_khz: %u\n", profile ? profile->clock.khz : 0);
	seq_printf(m, "compensate: %u\n", settings->compensate);
	seq_printf(m, "cost_ns: %llu\n", cost);
	seq_printf(m, "cost_inside_ns: %llu\n", inside);
	seq_printf(m, "cost_outside_ns: %llu\n", cost - inside);
	seq_printf(m, "duration_ns: %llu\n", duration);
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

static int status_show(struct seq_file *m, const struct funcprof_control *control)
{
	struct funcprof_conditions conditions = {};
	struct funcprof_totals totals = {};
	u64 overhead = 0;
	unsigned int i;

	guard(mutex)(&funcprof_mutex);
	if (funcprof_profile) {
		funcprof_snapshot_totals(&totals);
		overhead = funcprof_running ? funcprof_overhead_ns() :
					      funcprof_profile->overhead_ns;
		conditions = funcprof_running ? funcprof_conditions_now(funcprof_profile) :
						funcprof_profile->conditions;
	}

	show_profile(m, funcprof_profile);
	seq_printf(m, "clamped: %llu\n", totals.clamped);
	seq_printf(m, "memory_kb: %zu\n", DIV_ROUND_UP(totals.usage.bytes, SZ_1K));
	seq_printf(m, "task_stacks_kb: %zu\n", funcprof_stacks_bytes() / SZ_1K);
	for (i = 0; i < FUNCPROF_LOSSES; i++)
		seq_printf(m, "lost_%s: %llu\n", loss_names[i], totals.lost[i]);
	show_kernel(m);
	funcprof_show_health(m, &totals.usage, conditions.clock_unstable);
	seq_printf(m, "ftrace_disabled: %d\n", conditions.ftrace_disabled);
	seq_printf(m, "steal_ns: %llu\n", conditions.steal_ns);
	seq_printf(m, "guest_ns: %llu\n", conditions.guest_ns);
	seq_printf(m, "busy_ns: %llu\n", conditions.busy_ns);
	seq_printf(m, "overhead_ns: %llu\n", overhead);
	return 0;
}

static const struct funcprof_control status_control = {
	.name	= "status",
	.show	= status_show,
};

void __init funcprof_status_create(struct dentry *dir)
{
	funcprof_create_control(dir, &status_control);
}
