// SPDX-License-Identifier: GPL-2.0
/*
 * The function profiler as a collector: the steps of its life, and the kernel parameter.
 */
#define pr_fmt(fmt) "funcprof: " fmt

#include <linux/security.h>

#include "collectors/functions/control.h"
#include "hook/frame.h"
#include "hook/stacks.h"
#include "hook/tables/tally.h"

struct funcprof_settings funcprof_settings = {
	.mode = IS_ENABLED(CONFIG_FUNCPROF_TIME) ? FUNCPROF_MODE_TIME : FUNCPROF_MODE_COUNT,
	.compensate = true,
};

const char * const funcprof_mode_names[] = {
	[FUNCPROF_MODE_TIME]	= "time",
	[FUNCPROF_MODE_COUNT]	= "count",
	[FUNCPROF_MODE_PATHS]	= "paths",
	[FUNCPROF_MODE_SAMPLE]	= "sample",
	NULL
};

static int profile_prepare(struct funcprof_collection *collection)
{
	size_t position;
	int err;

	to_profile(collection)->settings = funcprof_settings;
	if (funcprof_settings.tree_calls && funcprof_settings.mode != FUNCPROF_MODE_TIME &&
	    funcprof_settings.mode != FUNCPROF_MODE_PATHS)
		return funcprof_fail(collection, -EINVAL,
				     "Trees need every call timed; write 0 to funcprof/slow_tree_calls or change funcprof/mode");
	if (!funcprof_scope.subtree)
		return 0;
	if (funcprof_settings.mode == FUNCPROF_MODE_COUNT)
		return funcprof_fail(collection, -EINVAL,
				     "Count mode cannot follow a subtree; clear funcprof/subtree or change funcprof/mode");

	/* A module with roots in it may have been loaded again, elsewhere. */
	err = funcprof_scope_set_subtree(funcprof_scope_get_subtree(), &position);
	if (err == -EINVAL)
		return funcprof_fail(collection, err,
				     "A root in funcprof/subtree is gone; load its module, or change that file");
	return err;
}

static struct funcprof_store *tables_create(struct funcprof_collection *collection, int cpu)
{
	struct funcprof_tables *tables;

	tables = funcprof_tables_create(cpu, to_profile(collection)->settings.mode,
					collection->max_memory_kb);
	return tables ? &tables->base : NULL;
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
	/* The hooks may read it meanwhile, but take no call yet. */
	data_race(funcprof_run.subtree = funcprof_scope.subtree);
	err = profile->settings.tree_calls ? funcprof_scope_detour_roots() : 0;
	return err ?: funcprof_hook_for(profile->settings.mode)->start(0);
}

/* Bring each CPU into the profile, measure the hook, and patch the kernel. */
static int profile_hook(struct funcprof_collection *collection)
{
	struct funcprof_profile *profile = to_profile(collection);
	int err;

	funcprof_run.profile = profile;
	funcprof_run.settings = profile->settings;
	funcprof_run.clock = profile->base.clock;
	funcprof_run.subtree = false;
	memset(funcprof_run.fixed_costs, 0, sizeof(funcprof_run.fixed_costs));
	funcprof_run.graph_return = 0;
	funcprof_run.full_entry = 0;
	funcprof_conditions_begin();

	if (funcprof_scope_start())
		return funcprof_fail(collection, -EINVAL,
				     "The instance in funcprof/instance is gone; make it again, or change that file");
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
	if (err == -ENOMEM)
		return err;
	return funcprof_fail(collection, err,
			     "ftrace would not take the profiler's hook; see the kernel log");
}

/* Once it is off no hook writes to a table. The calls that are open stay so. */
static void profile_record(struct funcprof_collection *collection, bool on)
{
	if (on) {
		funcprof_overhead_begin();
		funcprof_busy_begin();
		scoped_guard(preempt)
			WRITE_ONCE(funcprof_run.start, funcprof_now());
	}
	WRITE_ONCE(funcprof_run.recording, on);
	funcprof_refresh();
	if (!on) {
		to_profile(collection)->conditions = funcprof_conditions_now();
		to_profile(collection)->last_route = funcprof_current_route();
	}
}

static void retire_table(struct funcprof_table *table, const struct funcprof_going *going)
{
	struct funcprof_record *record;
	struct funcprof_node *node;

	for (record = funcprof_table_records(table); record; record = record->older)
		funcprof_retire(going, &record->ip);

	for (node = funcprof_table_nodes(table); node; node = node->older) {
		if (node->type != FUNCPROF_NODE_CALL)
			continue;
		funcprof_retire(going, &node->key.ip);
		funcprof_retire(going, &node->key.site);
	}
}

static void profile_retire(const struct funcprof_going *going)
{
	struct funcprof_store *store;
	int cpu;

	for (cpu = 0; (store = funcprof_next_store(going->collection, &cpu)); cpu++) {
		retire_table(&to_tables(store)->normal, going);
		retire_table(&to_tables(store)->nmi, going);
	}
	funcprof_tallies_retire(to_profile(going->collection), going);
}

static void profile_unhook(struct funcprof_collection *collection)
{
	struct funcprof_profile *profile = to_profile(collection);

	funcprof_hook_for(profile->settings.mode)->stop();
	if (funcprof_sampling())
		funcprof_turns_stop(profile);
	funcprof_tallies_fold(profile);
	profile->overhead_ns = funcprof_overhead_ns();
	funcprof_cpus_stop();
	funcprof_contexts_stop();
	funcprof_stacks_stop();
	funcprof_scope_stop();
}

static void profile_release(struct funcprof_collection *collection)
{
	funcprof_tallies_destroy(to_profile(collection));
}

struct funcprof_collector funcprof_profiler = {
	.busy		= "The profiler is running; write 0 to function_profile_enabled first",
	.mutex		= __MUTEX_INITIALIZER(funcprof_profiler.mutex),
	.steps = {
		.prepare	= profile_prepare,
		.create_store	= tables_create,
		.hook		= profile_hook,
		.record		= profile_record,
		.suspend	= funcprof_last_cpu_suspend,
		.retire		= profile_retire,
		.unhook		= profile_unhook,
		.destroy_store	= funcprof_tables_destroy,
		.release	= profile_release,
	},
	.collection_size = sizeof(struct funcprof_profile),
	.controls	= funcprof_profiler_controls,
	.views		= funcprof_function_views,
	.show_status	= funcprof_profiler_status,
	.max_memory_kb	= 32768,
};

/* It may be running already, but no module can have been loaded yet. */
static int __init profiler_init(void)
{
	int err = funcprof_register(&funcprof_profiler);

	if (err || !funcprof_profiler.dir)
		return err;
	return funcprof_add_views(&funcprof_profiler, funcprof_profiler.dir, funcprof_path_views) ?:
	       funcprof_stock_files_create();
}
fs_initcall_sync(profiler_init);

static bool start_at_boot __initdata;

static int __init funcprof_setup(char *value)
{
	int mode = match_string(funcprof_mode_names, -1, value ?: "");

	if (mode < 0 || (!IS_ENABLED(CONFIG_FUNCPROF_TIME) && mode != FUNCPROF_MODE_COUNT)) {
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
	if (!start_at_boot)
		return;

	guard(mutex)(&funcprof_profiler.mutex);
	/* Under lockdown there would be no file to stop it with. */
	err = security_locked_down(LOCKDOWN_TRACEFS) ?: funcprof_start(&funcprof_profiler);
	if (err)
		pr_err("could not start at boot: %pe\n", ERR_PTR(err));
	else
		funcprof_profile()->at_boot = true;
}
