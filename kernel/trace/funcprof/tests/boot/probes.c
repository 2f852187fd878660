// SPDX-License-Identifier: GPL-2.0
/*
 * Known answers for funcprof/boot, with funcprof_boot_test on the command line: an initcall that
 * starts two asynchronous probes. One runs while it sleeps anyway; it waits for the other. A second
 * initcall takes a known time, during which x86 gives up its TSC.
 */
#include <linux/delay.h>
#include <linux/moduleparam.h>
#include <linux/platform_device.h>
#include <linux/timex.h>

#define NAME		"fpb_sleeper"
#define INITCALL_US	40000

enum { BESIDE, AWAITED };

static bool wanted;
core_param(funcprof_boot_test, wanted, bool, 0);

static int sleeper_probe(struct platform_device *device)
{
	unsigned long us = device->id == BESIDE ? 20000 : 30000;

	usleep_range(us, us + 1);
	return 0;
}

static struct platform_driver driver = {
	.probe	= sleeper_probe,
	.driver	= { .name = NAME, .probe_type = PROBE_PREFER_ASYNCHRONOUS },
};

static int __init add_device(int id)
{
	return PTR_ERR_OR_ZERO(platform_device_register_simple(NAME, id, NULL, 0));
}

static int __init fpb_initcall(void)
{
	int err;

	if (!wanted)
		return 0;
	err = platform_driver_register(&driver) ?: add_device(BESIDE);
	usleep_range(INITCALL_US, INITCALL_US + 1);
	err = err ?: add_device(AWAITED);
	wait_for_device_probe();
	return err;
}
late_initcall_sync(fpb_initcall);

static int __init fpb_distrust_tsc(void)
{
	if (!wanted)
		return 0;
#ifdef CONFIG_X86_TSC
	mark_tsc_unstable("funcprof_boot_test");
#endif
	usleep_range(INITCALL_US, INITCALL_US + 1);
	return 0;
}
late_initcall_sync(fpb_distrust_tsc);
