// SPDX-License-Identifier: GPL-2.0
/*
 * Starting, stopping and freeing the profile, and the kernel parameter.
 */
#define pr_fmt(fmt) "funcprof: " fmt

#include <linux/security.h>
#include <linux/timekeeping.h>

#include "collectors/functions/control.h"
#include "hook/frame.h"
#include "hook/stacks.h"
#include "hook/tables/tally.h"
#include "lib/memory.h"

/* control.h says what it guards. */
DEFINE_MUTEX(funcprof_mutex);

struct funcprof_settings funcprof_settings = {
	.mode = IS_ENABLED(CONFIG_FUNCPROF_TIME) ? FUNCPROF_MODE_TIME : FUNCPROF_MODE_COUNT,
	.compensate = true,
	.max_memory_kb = 32768,
};

struct funcprof_profile *funcprof_profile;
bool funcprof_running;

const char * const funcprof_mode_names[] = {
	[FUNCPROF_MODE_TIME]	= "time",
	[FUNCPROF_MODE_COUNT]	= "count",
	[FUNCPROF_MODE_PATHS]	= "paths",
	[FUNCPROF_MODE_SAMPLE]	= "sample",
	NULL
};

static void profile_destroy(struct funcprof_profile *profile)
{
	int cpu;

	if (!profile)
		return;

	for_each_possible_cpu(cpu)
		funcprof_store_destroy(profile->stores[cpu]);
	funcprof_tallies_destroy(profile);
	funcprof_symtab_free(&profile->retired);
	kvfree(profile);
}

static int calibrate_and_hook(struct funcprof_profile *profile)
{
	int err;

	funcprof_scope_mark_roots(NULL);
	err = funcprof_calibrate(profile);
	if (err)
		return err;

	/* Only now, so that the forks that were under way at the start have ended. */
	funcprof_stacks_give();
	funcprof_tallies_clear(profile);
	funcprof_scope_mark_roots(funcprof_scope.subtree);
	funcprof_run.subtree = funcprof_scope.subtree;
	return funcprof_hook_for(profile->settings.mode)->start(0);
}

/* Give every CPU a store in @profile, and measure the hook. */
static int profile_prepare(struct funcprof_profile *profile)
{
	int err;

	profile->settings = funcprof_settings;
	funcprof_clock_choose(&profile->clock, !profile->settings.local_clock);

	funcprof_run.profile = profile;
	funcprof_run.settings = profile->settings;
	funcprof_run.clock = profile->clock;
	funcprof_run.subtree = false;
	memset(funcprof_run.fixed_costs, 0, sizeof(funcprof_run.fixed_costs));
	funcprof_run.graph_return = 0;
	funcprof_conditions_begin();

	err = funcprof_scope_start();
	if (err)
		return err;
	err = funcprof_stacks_start() ?: funcprof_contexts_start();
	if (err)
		goto no_contexts;
	err = funcprof_cpus_start();
	if (err)
		goto no_cpus;
	/* After the stores, since a run can do without. */
	funcprof_tallies_create(profile);
	err = calibrate_and_hook(profile);
	if (!err)
		return 0;

	funcprof_cpus_stop();
no_cpus:
	funcprof_contexts_stop();
no_contexts:
	funcprof_stacks_stop();
	funcprof_scope_stop();
	return err;
}

/* Replace the last profile with a new, running one. On failure the last one stays. */
int funcprof_start(void)
{
	struct funcprof_profile *profile;
	int err;

	lockdep_assert_held(&funcprof_mutex);
	if (funcprof_running)
		return 0;

	profile = funcprof_alloc(struct_size(profile, stores, nr_cpu_ids));
	if (!profile)
		return -ENOMEM;
	err = profile_prepare(profile);
	if (err) {
		profile_destroy(profile);
		return err;
	}

	profile_destroy(funcprof_profile);
	funcprof_profile = profile;
	funcprof_running = true;

	/* Last, so that the profile holds none of the work of patching the kernel. */
	funcprof_overhead_begin();
	funcprof_busy_begin();
	profile->start_ns = ktime_get_ns();
	scoped_guard(preempt)
		WRITE_ONCE(funcprof_run.start, funcprof_now());
	WRITE_ONCE(funcprof_run.recording, true);
	funcprof_refresh();
	return 0;
}

void funcprof_stop(void)
{
	struct funcprof_profile *profile = funcprof_profile;
	int cpu;

	lockdep_assert_held(&funcprof_mutex);
	if (!funcprof_running)
		return;

	/* After this no hook writes to a table. The calls that are open stay so. */
	WRITE_ONCE(funcprof_run.recording, false);
	funcprof_refresh();
	profile->duration_ns = ktime_get_ns() - profile->start_ns;
	profile->conditions = funcprof_conditions_now(profile);
	profile->last_route = funcprof_current_route();

	funcprof_hook_for(profile->settings.mode)->stop();
	if (funcprof_sampling())
		funcprof_turns_stop(profile);
	funcprof_tallies_fold(profile);
	profile->overhead_ns = funcprof_overhead_ns();
	funcprof_cpus_stop();
	funcprof_contexts_stop();
	funcprof_stacks_stop();
	funcprof_scope_stop();
	for_each_possible_cpu(cpu) {
		if (profile->stores[cpu])
			funcprof_pool_settle(&profile->stores[cpu]->pool);
	}
	funcprof_running = false;
}

/* Discard the profile, which must be stopped. */
void funcprof_free(void)
{
	lockdep_assert_held(&funcprof_mutex);
	if (WARN_ON_ONCE(funcprof_running))
		return;

	profile_destroy(funcprof_profile);
	funcprof_profile = NULL;
}

static bool start_at_boot __initdata;

static int __init funcprof_setup(char *value)
{
	int mode = match_string(funcprof_mode_names, -1, value ?: "");

	if (mode < 0 || !funcprof_mode_is_built(mode)) {
		pr_err("not starting: funcprof=%s is no mode; use %s\n", value ?: "",
		       IS_ENABLED(CONFIG_FUNCPROF_TIME) ? "time, count, paths or sample" : "count");
		return 0;
	}
	funcprof_settings.mode = mode;
	start_at_boot = true;
	return 0;
}
early_param("funcprof", funcprof_setup);

/* Called just before the initcalls. */
void __init funcprof_boot(void)
{
	int err;

	funcprof_fused_init();
	funcprof_cpus_init();
	funcprof_modules_init();
	if (!start_at_boot)
		return;

	guard(mutex)(&funcprof_mutex);
	/* Under lockdown there would be no file to stop it with. */
	err = security_locked_down(LOCKDOWN_TRACEFS) ?: funcprof_start();
	if (err)
		pr_err("could not start at boot: %pe\n", ERR_PTR(err));
}
