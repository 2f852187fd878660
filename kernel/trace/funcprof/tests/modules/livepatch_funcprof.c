// SPDX-License-Identifier: GPL-2.0
/*
 * A livepatch for funcprof_workload. It makes "arguments" give 42; with
 * blockers=1 it also replaces the function that calls fpw_block().
 */
#include <linux/livepatch.h>
#include <linux/module.h>

static bool blockers;
module_param(blockers, bool, 0);

static u64 patched_arguments(long a, long b, long c, long d, long e, long f, long g)
{
	return 42;
}

static int patched_blocker(void *unused)
{
	return 0;
}

static struct klp_func funcs[] = {
	{ .old_name = "fpw_arguments", .new_func = patched_arguments },
	{ .old_name = "blocker", .new_func = patched_blocker },
	{}
};

static struct klp_object objects[] = { { .name = "funcprof_workload", .funcs = funcs }, {} };
static struct klp_patch patch = { .mod = THIS_MODULE, .objs = objects };

static int __init patch_init(void)
{
	if (!blockers)
		funcs[1] = (struct klp_func){};
	return klp_enable_patch(&patch);
}
module_init(patch_init);

static void __exit patch_exit(void)
{
}
module_exit(patch_exit);

MODULE_DESCRIPTION("A livepatch with a known effect, for testing funcprof");
MODULE_LICENSE("GPL");
MODULE_INFO(livepatch, "Y");
